//! Barriers, group operations and OpenCL's library. They become calls of the built-ins of SPIR-V's representation in LLVM IR.

use super::build::Build;
use super::constants::operand;
use super::state::{Lowering, Source};
use spirula_ir::grammar::OperandKind;
use spirula_ir::llvm::names::{CCONV, CONVERGENT, NO_UNWIND, WILL_RETURN};
use spirula_ir::llvm::{self, Signature};
use spirula_ir::{Attr, Context, Enumeration, FloatKind, NamedAttr, Traits, Type, TypeKind, Value};
use spirula_rewrite::conversion::{Refusal, Rewritten};

/// What the declaration of a built-in has, and each call of it.
pub const BUILTIN_ATTRS: [NamedAttr; 4] = [
    NamedAttr::new(CCONV, Attr::case(Enumeration::LlvmConvention, llvm::convention::SPIR_FUNCTION)),
    NamedAttr::new(CONVERGENT, Attr::UNIT),
    NamedAttr::new(NO_UNWIND, Attr::UNIT),
    NamedAttr::new(WILL_RETURN, Attr::UNIT),
];

/// A type in Itanium's mangling. As in MLIR, integers count as unsigned.
fn mangled(context: &Context, ty: Type) -> String {
    let code = match context[ty] {
        TypeKind::Vector { element, count } => return format!("Dv{count}_{}", mangled(context, element)),
        TypeKind::Int { width: 1, .. } => "b",
        TypeKind::Int { width: 8, .. } => "c",
        TypeKind::Int { width: 16, .. } => "t",
        TypeKind::Int { width: 32, .. } => "j",
        TypeKind::Int { .. } => "m",
        TypeKind::Float(FloatKind::F16) => "Dh",
        TypeKind::Float(FloatKind::F32) => "f",
        TypeKind::Float(FloatKind::F64) => "d",
        TypeKind::Float(_) => "DF16b",
        _ => "Pv",
    };
    code.to_owned()
}

pub fn group_call(lowering: &mut Lowering<'_>, source: &Source) -> Rewritten<Option<Value>> {
    let name = format!("__spirv_{}", source.instruction.name());
    if name.contains("Async") || name.contains("Block") {
        return Err(Refusal::NoPattern);
    }
    let arguments: Vec<Value> = source.words.iter().map(|&word| operand(lowering, word)).collect::<Rewritten<_>>()?;
    let mut symbol = format!("_Z{}{name}", name.len());
    for (&argument, operand) in arguments.iter().zip(source.instruction.operands()) {
        let is_enumerant = operand.kind != OperandKind::Id;
        symbol += &if is_enumerant { "i".to_owned() } else { mangled(lowering.context, lowering.ty(argument)) };
    }
    Ok(call_builtin(lowering, &symbol, &arguments, source.ty))
}

/// A function of OpenCL.std that takes and gives numbers alone, and that LLVM has no intrinsic for.
pub fn opencl_call(lowering: &mut Lowering<'_>, source: &Source, arguments: &[Value]) -> Option<Value> {
    lowering.body.kind(source.op).is(Traits::PURE).then_some(())?;
    let name = format!("__spirv_ocl_{}", source.instruction.name().trim_start_matches("CL."));
    let (mut symbol, mut vectors) = (format!("_Z{}{name}", name.len()), Vec::new());
    for own in arguments.iter().map(|&argument| lowering.ty(argument)) {
        // A vector type that comes again is written as a reference to its first mention.
        symbol += &match vectors.iter().position(|&earlier| earlier == own) {
            Some(0) => "S_".to_owned(),
            Some(later) => format!("S{}_", later - 1),
            None => {
                vectors.extend(lowering.is_vector(own).then_some(own));
                mangled(lowering.context, own)
            }
        };
    }
    call_builtin(lowering, &symbol, arguments, source.ty)
}

pub fn call_builtin(lowering: &mut Lowering<'_>, symbol: &str, arguments: &[Value], ty: Option<Type>) -> Option<Value> {
    let inputs: &Vec<Type> = &arguments.iter().map(|&argument| lowering.ty(argument)).collect();
    let signature =
        llvm::function_type(lowering.context, Signature { inputs, results: ty.as_slice(), is_variadic: false });
    let name = lowering.conversion.globals.name_of_builtin(lowering.context, symbol, signature);
    let call = lowering.call(Attr::symbol(name), arguments, ty, &BUILTIN_ATTRS);
    lowering.body.result(call)
}
