//! Modules, functions, global variables and execution modes, and the ops that name them.

use super::bodies::{Owner, lower_nested};
use super::build::Build;
use super::groups::BUILTIN_ATTRS;
use super::state::{Lowering, Source, inherit, stored_type};
use super::{constants, places};
use spirula_ir::grammar::{EnumKind, function_control, storage_class};
use spirula_ir::llvm::names::{ADDR_SPACE, ALWAYS_INLINE, CONSTANT, GLOBAL_TYPE, LINKAGE, PASSTHROUGH};
use spirula_ir::llvm::{self, Linkage, Signature};
use spirula_ir::operands::Word;
use spirula_ir::{Attr, Body, NamedAttr, NewOp, Op, Str, Type, Value, builtin, names, op, symbols};
use spirula_rewrite::conversion::{Refusal, Rewriter, Rewritten};

pub fn module(lowering: &mut Lowering<'_>, op: Op) -> Rewritten {
    let is_spirv = lowering.body.kind(op) == op::Module;
    lower_nested(lowering, op, Owner::Module(lowering.body.symbol_name(op).filter(|_| is_spirv)))?;
    lowering.body.set_kind(op, builtin::Module);
    lowering.body.retain_attrs(op, |entry| !is_spirv || entry.name == names::SYM_NAME);
    Ok(())
}

fn build_function(lowering: &mut Lowering<'_>, name: Str, ty: Type, attrs: &[NamedAttr], body: Body) {
    let own =
        [NamedAttr::new(names::SYM_NAME, Attr::string(name)), NamedAttr::new(names::FUNCTION_TYPE, Attr::of_type(ty))];
    let function = lowering.create(NewOp::new(llvm::Func).attrs(&[&own, attrs].concat()));
    lowering.body.set_nested(function, body);
}

/// Builds at the front of the module.
fn at_front(lowering: &mut Lowering<'_>, build: impl FnOnce(&mut Lowering<'_>)) {
    let front = lowering.body.entry().map_or(lowering.point, |block| lowering.start_of(block));
    lowering.at(front, build);
}

/// In a module's body, declares the built-ins that have been called since the last time.
pub fn declare_builtins(lowering: &mut Lowering<'_>) {
    if lowering.conversion.current.is_module {
        for (name, ty) in std::mem::take(&mut lowering.conversion.globals.undeclared) {
            at_front(lowering, |lowering| build_function(lowering, name, ty, &BUILTIN_ATTRS, Body::new()));
        }
    }
}

pub fn function(lowering: &mut Lowering<'_>, op: Op) -> Rewritten {
    let context = lowering.context;
    let parts = symbols::signature(context, lowering.body, op).zip(lowering.body.symbol_name(op));
    let ((inputs, results), name) = parts.ok_or(Refusal::NoPattern)?;
    let mut convert_all =
        |types: &[Type]| types.iter().map(|&ty| lowering.convert_type(ty)).collect::<Rewritten<Vec<_>>>();
    let (inputs, results) = (&convert_all(inputs)?, &convert_all(results)?);
    let passed_through = |word| NamedAttr::new(PASSTHROUGH, context.array(&[context.string_attr(word)]));
    let control = match lowering.view(op).enumerant(names::FUNCTION_CONTROL, EnumKind::FunctionControl) {
        Some(function_control::Inline) => Some(NamedAttr::new(ALWAYS_INLINE, Attr::UNIT)),
        Some(function_control::DontInline) => Some(NamedAttr::new(names::NO_INLINE, Attr::UNIT)),
        Some(function_control::Pure) => Some(passed_through("readonly")),
        Some(function_control::Const) => Some(passed_through("readnone")),
        _ => None,
    };
    lower_nested(lowering, op, Owner::Function)?;
    let body = lowering.body.nested_mut(op).map(std::mem::take).unwrap_or_default();
    let ty = llvm::function_type(context, Signature { inputs, results, is_variadic: false });
    build_function(lowering, name, ty, control.as_slice(), body);
    lowering.erase(op);
    Ok(())
}

pub fn call(lowering: &mut Lowering<'_>, source: &Source) -> Rewritten<Option<Value>> {
    let [Word::Id(callee), ..] = *source.words else { return Err(Refusal::NoPattern) };
    let arguments = lowering.operands(source.op)?;
    let call = lowering.call(callee, &arguments, source.ty, &[]);
    inherit(lowering, source.op, Some(call));
    Ok(lowering.body.result(call))
}

pub fn address_of(lowering: &mut Lowering<'_>, op: Op) -> Rewritten<Value> {
    let variable =
        lowering.body.attr(op, names::VARIABLE).and_then(|symbol| lowering.conversion.globals.variable(symbol));
    let variable = variable.ok_or(Refusal::NoPattern)?;
    let ty = lowering.convert_type(variable.pointer)?;
    Ok(lowering.address_of(Attr::symbol(variable.name), ty))
}

fn build_global(lowering: &mut Lowering<'_>, name: Str, ty: Type, space: u32, attrs: &[NamedAttr], initializer: Body) {
    let own = [
        NamedAttr::new(names::SYM_NAME, Attr::string(name)),
        NamedAttr::new(GLOBAL_TYPE, Attr::of_type(ty)),
        NamedAttr::new(ADDR_SPACE, Attr::i32(space)),
    ];
    let global = lowering.create(NewOp::new(llvm::Global).attrs(&[&own, attrs].concat()));
    lowering.body.set_nested(global, initializer);
}

/// A body that returns the value which `make` builds.
fn initializer(
    lowering: &Lowering<'_>,
    make: impl FnOnce(&mut Rewriter<'_, ()>) -> Rewritten<Value>,
) -> Rewritten<Body> {
    let (mut body, _) = Body::with_block();
    let mut builder = Rewriter::new(lowering.context, &mut body, ());
    builder.origin = lowering.origin;
    let value = make(&mut builder)?;
    builder.create(NewOp::new(llvm::Return).operands(&[value]));
    Ok(body)
}

pub fn global_variable(lowering: &mut Lowering<'_>, op: Op) -> Rewritten {
    let (context, globals) = (lowering.context, &lowering.conversion.globals);
    let variable = lowering.body.symbol_name(op).and_then(|name| globals.variable(Attr::symbol(name)));
    let (variable, (pointee, storage)) =
        variable.and_then(|variable| Some((variable, context.pointee(variable.pointer)?))).ok_or(Refusal::NoPattern)?;
    let (initial_value, space) =
        (globals.initial_value(variable, pointee), lowering.conversion.types.address_space(storage));
    let ty = match places::is_descriptor_array(context, variable.pointer) {
        true => {
            llvm::array_type(context, llvm::pointer_type(context, space), context.element_count(pointee).unwrap_or(0))
        }
        false => stored_type(lowering, pointee)?,
    };
    let value = initial_value.map(|value| constants::spell(lowering, value, ty)).transpose()?;
    let (value, body) = match value.filter(|_| !lowering.conversion.is_exact()) {
        Some(value) => (None, initializer(lowering, |builder| constants::build_in_parts(builder, value, ty))?),
        None => (value, Body::new()),
    };
    let is_private = matches!(storage, storage_class::Private | storage_class::Workgroup);
    let is_constant = matches!(storage, storage_class::Input | storage_class::UniformConstant);
    let location = lowering.body.attr(op, names::LOCATION).and_then(|location| context.int_bits(location));
    let attrs = [
        (names::VALUE, value),
        (LINKAGE, is_private.then_some(Linkage::Private.attr())),
        (CONSTANT, is_constant.then_some(Attr::UNIT)),
        (names::LOCATION, location.map(|location| Attr::i32(location as u32))),
    ];
    let attrs: Vec<_> = attrs.into_iter().filter_map(|(name, value)| Some(NamedAttr::new(name, value?))).collect();
    build_global(lowering, variable.name, ty, space, &attrs, body);
    lowering.erase(op);
    Ok(())
}

/// A constant global that holds the mode and its values.
pub fn execution_mode(lowering: &mut Lowering<'_>, op: Op) -> Rewritten {
    let (context, view, globals) = (lowering.context, lowering.view(op), &lowering.conversion.globals);
    let mode = view.enumerant(names::EXECUTION_MODE, EnumKind::ExecutionMode);
    let (mode, function) = mode.zip(view.attr(names::FN).and_then(Attr::as_symbol)).ok_or(Refusal::NoPattern)?;
    let values: Vec<u32> =
        view.items(names::VALUES).iter().filter_map(|&value| globals.resolved(value).as_u32()).collect();
    let array = (!values.is_empty()).then(|| llvm::array_type(context, Type::I32, values.len() as u64));
    let ty = llvm::struct_type(context, [Type::I32].into_iter().chain(array), false);
    let module = globals.module_name.map_or(Vec::new(), |module| [b"_", context.bytes(module)].concat());
    let suffix = format!("_execution_mode_info_{mode}");
    // A mode may be given twice, for two float widths.
    let name = [b"__spv_", &*module, b"_", context.bytes(function), suffix.as_bytes()].concat();
    let name = lowering.conversion.globals.fresh(context, &name);
    let body = initializer(lowering, |builder| {
        let paths = [vec![0]].into_iter().chain((0..).map(|position| vec![1, position]));
        let start = builder.filler(llvm::Poison, ty);
        Ok([mode].iter().chain(&values).zip(paths).fold(start, |info, (&number, path)| {
            let number = builder.int(Type::I32, number.into());
            builder.insert_value(info, number, &path)
        }))
    })?;
    at_front(lowering, |lowering| build_global(lowering, name, ty, 0, &[NamedAttr::new(CONSTANT, Attr::UNIT)], body));
    lowering.erase(op);
    Ok(())
}
