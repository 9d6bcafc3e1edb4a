//! The rules that relate an op to a symbol, or to the construct, the function or the module around it.

use crate::rules::{Checked, Surroundings, fail, function, require, require_types};
use crate::{Attr, OpKind, OpView, Record, Traits, Type, decorations, names, op, structured, symbols};
use spirula_grammar::{EnumKind, addressing_model, storage_class};
use std::iter::once;

#[inline]
pub fn check(op: &OpView<'_>, around: &mut Surroundings<'_>) -> Checked {
    let (traits, parent) = (op.kind.def().traits, around.parent);
    if traits.contains(Traits::ISOLATED) {
        return if traits.contains(Traits::FUNCTION) { function::check_header(op) } else { Ok(()) };
    }
    let is_in_graph = || around.function_kind() == Some(op::GraphARM);
    let needs_graph = traits.contains(Traits::IN_GRAPH) || crate::spirv::mlir24::is_tosa(op.kind);
    require(!needs_graph || is_in_graph(), "it must be inside a graph", &[])?;
    match op.kind {
        op::Return | op::ReturnValue if is_in_graph() => fail("a graph cannot return"),
        op::Return | op::ReturnValue if around.function_kind() == Some(op::Func) => function::check_return(op, around),
        op::GraphOutputsARM => function::check_return(op, around),
        op::Merge => require(structured::is_construct(parent), "it must end a selection or a loop", &[]),
        op::Yield => require(parent == op::SpecConstantOperation, "it must end a specialization operation", &[]),
        op::ContinueTarget => {
            require(parent == op::Loop && op.body.previous_op(op.id).is_none(), "it must start a block of a loop", &[])
        }
        op::AddressOf => {
            let is_variable = |kind| kind == op::GlobalVariable;
            let variable = around.resolve(op.attr(names::VARIABLE), "a spirv.GlobalVariable", is_variable)?;
            require_value_type(("result", op.result), &variable)
        }
        op::ReferenceOf => check_reference(op, around),
        op::FunctionCall => function::check_call(op, around, op::Func),
        op::GlobalVariable if op.attr(names::INITIALIZER).is_some() => {
            around.resolve(op.attr(names::INITIALIZER), "a constant or a variable", is_value).map(drop)
        }
        op::SpecConstantComposite | op::EXTSpecConstantCompositeReplicate => check_constituents(op, around),
        op::ConvertPtrToU => check_physical(op.operand_type(0), around),
        op::ConvertUToPtr => check_physical(op.result, around),
        op::GroupNonUniformBroadcast if minor_version(around).is_some_and(|minor| minor < 5) => {
            let source = op.body.defining_op(op.operands[1]).map(|source| op.body.kind(source));
            let is_constant = matches!(source, Some(op::Constant | op::ReferenceOf | op::SpecConstantOperation));
            require(is_constant, "before SPIR-V 1.5 the lane must be a constant", &[])
        }
        _ => Ok(()),
    }?;
    let names_symbols = op.body.attrs(op.id).iter().any(|entry| op.context.has_symbols(entry.value));
    if names_symbols { check_named_ids(op, around) } else { Ok(()) }
}

/// Checks that each symbol is defined which an attribute names in place of an id.
#[inline(never)]
fn check_named_ids(op: &OpView<'_>, around: &mut Surroundings<'_>) -> Checked {
    let context = op.context;
    for entry in op.body.attrs(op.id).iter().filter(|entry| context.has_symbols(entry.value)) {
        // As in MLIR, an attribute that means nothing to the op may name anything.
        let is_id = op.kind.is(Traits::EXTENSION | Traits::CONSTANT) || entry.name == names::INITIAL_VALUE;
        let is_decoration =
            || decorations::named(context, entry.name).is_some() && !op.kind.def().is_inherent(entry.name);
        if is_id && !context.bytes(entry.name).contains(&b'.') || is_decoration() {
            let (table, mut missing) = (around.scope.symbols, None);
            let mut note = |name| missing = missing.or(table.get(name).is_none().then_some(name));
            around.symbol_uses.in_attr(entry.value, &mut note);
            if let Some(name) = missing {
                around.resolve(Some(Attr::symbol(name)), "defined", |_| true)?;
            }
        }
    }
    Ok(())
}

fn is_value(kind: OpKind) -> bool {
    !kind.is(Traits::ISOLATED)
}

fn require_value_type((what, ty): (&str, Type), symbol: &OpView<'_>) -> Checked {
    let declared = symbols::value_type(symbol.context, symbol.body, symbol.id).unwrap_or(Type::VOID);
    require_types((what, once(ty)), ("the symbol", once(declared)))
}

fn check_reference(op: &OpView<'_>, around: &Surroundings<'_>) -> Checked {
    let name = op.attr(names::SPEC_CONST);
    let symbol = around.resolve(name, "a value; use spirv.mlir.addressof", |kind| kind != op::GlobalVariable)?;
    match symbols::signature(op.context, symbol.body, symbol.id) {
        // In a binary, the id of a function has the type that the function returns.
        Some((_, results)) => {
            let returned = results.first().copied().unwrap_or(Type::VOID);
            require_types(("result", once(op.result)), ("the symbol", once(returned)))
        }
        None => require_value_type(("result", op.result), &symbol),
    }
}

fn check_constituents(op: &OpView<'_>, around: &Surroundings<'_>) -> Checked {
    let ty = symbols::value_type(op.context, op.body, op.id).unwrap_or(Type::NONE);
    for (index, name) in op.items(names::CONSTITUENTS).iter().copied().chain(op.attr(names::CONSTITUENT)).enumerate() {
        let part = around.resolve(Some(name), "a constant", |kind| is_value(kind) && kind != op::GlobalVariable)?;
        require_value_type(("element", op.context.element_type(ty, index).unwrap_or(Type::NONE)), &part)?;
    }
    Ok(())
}

/// The highest minor version that the modules around declare or target. `None` if the modules are not known.
fn minor_version(around: &Surroundings<'_>) -> Option<u32> {
    let first_field = |attr: Option<Attr>, record: Record| around.context.fields(attr?, record)?[0];
    let version = |triple: Option<Attr>| first_field(triple, Record::Vce)?.as_enum(EnumKind::Version);
    let highest = |module: &OpView<'_>| {
        let target = first_field(module.attr(names::SPIRV_TARGET_ENV), Record::TargetEnv);
        version(target).max(version(module.attr(names::VCE_TRIPLE))).unwrap_or(0)
    };
    around.scope.modules().map(highest).max()
}

fn check_physical(pointer: Type, around: &Surroundings<'_>) -> Checked {
    let model_of = |module: &OpView<'_>| module.enumerant(names::ADDRESSING_MODEL, EnumKind::AddressingModel);
    let has_address = match around.scope.modules().find_map(model_of) {
        Some(addressing_model::Logical) => false,
        Some(addressing_model::PhysicalStorageBuffer64) => {
            around.context.pointee(pointer).unzip().1 == Some(storage_class::PhysicalStorageBuffer)
        }
        _ => true,
    };
    require(has_address, "under the module's addressing model, this pointer has no address", &[])
}
