//! Barriers, group operations and OpenCL's library. They become calls of the built-ins of SPIR-V's representation in LLVM IR.

use super::{Builtin, Lowering, Result};
use spirula_ir::grammar::Instruction;
use spirula_ir::operands::Word;
use spirula_ir::{Attr, Body, Context, FloatKind, Op, Traits, Type, TypeKind, Value, builtin};

const ATTRIBUTES: &str = "{convergent, no_unwind, will_return}";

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

impl Lowering<'_> {
    /// Any operand as a value: a literal or an enumerant becomes a constant.
    pub(super) fn operand(&mut self, word: Word) -> Result<Value> {
        match word {
            Word::Value(value) => self.value(value),
            Word::Literal(bits) | Word::Enum(_, bits) => Ok(self.build(|builder| builder.int(Type::I32, bits.into()))),
            Word::Id(attr) => match self.context.attr(attr) {
                spirula_ir::AttrKind::Enum(kind, value) => self.operand(Word::Enum(kind, value)),
                _ => self.constant(
                    attr,
                    self.context.type_of_attr(attr).ok_or_else(|| self.error("an operand here is not a value"))?,
                ),
            },
            Word::String(_) => Err(self.error("a string has no lowering to LLVM")),
        }
    }

    pub(super) fn group_call(
        &mut self,
        op: Op,
        instruction: &Instruction,
        words: &[Word],
        ty: Option<Type>,
    ) -> Result<Option<Value>> {
        if instruction.name().contains("Async") || instruction.name().contains("Block") {
            return Err(self.unsupported(op));
        }
        let arguments: Vec<Value> = words.iter().map(|&word| self.operand(word)).collect::<Result<_>>()?;
        let name = format!("__spirv_{}", instruction.name());
        let mut symbol = format!("_Z{}{name}", name.len());
        for (&argument, operand) in arguments.iter().zip(instruction.operands) {
            let is_enumerant = operand.kind != spirula_ir::grammar::OperandKind::Id;
            symbol += &if is_enumerant { "i".to_owned() } else { mangled(self.context, self.new.type_of(argument)) };
        }
        Ok(self.call_builtin(&symbol, Builtin::Instruction(instruction.opcode), &arguments, ty))
    }

    /// A function of OpenCL.std that takes and gives numbers alone, and that LLVM has no intrinsic for.
    pub(super) fn opencl_call(
        &mut self,
        op: Op,
        instruction: &Instruction,
        arguments: &[Value],
        ty: Type,
    ) -> Option<Value> {
        self.old.kind(op).is(Traits::PURE).then_some(())?;
        let (name, mut vectors) = (format!("__spirv_ocl_{}", instruction.name().trim_start_matches("CL.")), Vec::new());
        let mut symbol = format!("_Z{}{name}", name.len());
        for own in arguments.iter().map(|&argument| self.new.type_of(argument)) {
            // A vector type that comes again is written as a reference to its first mention.
            symbol += &match vectors.iter().position(|&earlier| earlier == own) {
                Some(0) => "S_".to_owned(),
                Some(later) => format!("S{}_", later - 1),
                None => {
                    vectors.extend(self.context.element_count(own).map(|_| own));
                    mangled(self.context, own)
                }
            };
        }
        self.call_builtin(&symbol, Builtin::OpenCl, arguments, Some(ty))
    }

    pub(super) fn call_builtin(
        &mut self,
        symbol: &str,
        builtin: Builtin,
        arguments: &[Value],
        ty: Option<Type>,
    ) -> Option<Value> {
        let inputs: Vec<Type> = arguments.iter().map(|&argument| self.new.type_of(argument)).collect();
        let signature = self.context.function_type(&inputs, ty.as_slice());
        let symbol = self.shared.names.of_builtin(self.context, symbol, signature, builtin);
        let template = format!(" spir_funccc @0($*) {ATTRIBUTES} : (#*) -> {}", if ty.is_some() { "#r" } else { "()" });
        let call = self.build(|builder| {
            builder.op(builtin::Unregistered, "call", &template, &[Attr::symbol(symbol)], arguments, ty)
        });
        self.new.result(call)
    }

    /// In a module's body, declares the built-ins that have been called since the last time.
    pub(super) fn declare_builtins(&mut self) {
        if std::ptr::eq(self.old, self.scope.body) {
            for (symbol, ty) in std::mem::take(&mut self.shared.names.undeclared) {
                let function = self.function_op(" spir_funccc", symbol, ty, ATTRIBUTES, Body::new());
                self.move_to_front(function);
            }
        }
    }
}
