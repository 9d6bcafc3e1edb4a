//! What MLIR 24 adds to the spirv dialect, and what it spells in another way.
//!
//! Its new ops are instructions that the IR already holds as grammar ops, and they stay so: passes see one op for an
//! instruction, whichever text it came from. `forms` gives such an op a second shape, with MLIR 24's syntax and types.
//! That shape is narrower than the instruction, so it binds only the text that uses it. An op that is read in it is
//! held to `rules` at once, and an op is printed in it only if it keeps them:
//!
//! ```text
//! %0 = spirv.AtomicLoad <Device> <None> %p : !spirv.ptr<i32, Workgroup>
//! %0 = "spirv.AtomicLoad"(%p) <{memory = #spirv.scope<Device>, semantics = …}> : (!spirv.ptr<i32, Workgroup>) -> i32
//! ```

pub(super) mod forms;
pub(super) mod matrices;
pub(super) mod rules;
mod settings;
pub(super) mod syntax;
mod tosa_rules;

use crate::define::{Enumeration, EnumerationDef, Spelling, definitions};
use crate::rules::{Checked, fail};
use crate::{Attr, Body, Context, NamedAttr, NewOp, Op, OpKind, OpView, Type, names, op};
use spirula_grammar::{EnumKind, InstructionSet, capability, linkage_type};

definitions! {
    Spirv, ENUMERATIONS: [EnumerationDef] as Enumeration;
    QuadSwapDirection = EnumerationDef::new("quad_swap_direction", Spelling::Bracketed, &[("Horizontal", 0), ("Vertical", 1), ("Diagonal", 2)]);
    TosaAccumulator = EnumerationDef::new("tosa_ext_acc_type", Spelling::Bracketed, &[("INT32", 1), ("FP16", 2), ("FP32", 3), ("INT48", 4)]);
    TosaNanMode = EnumerationDef::new("tosa_ext_nan_propagation_mode_type", Spelling::Bracketed, &[("Propagate", 1), ("Ignore", 2)]);
    TosaResizeMode = EnumerationDef::new("tosa_ext_resize_mode_type", Spelling::Bracketed, &[("NearestNeighbor", 1), ("Bilinear", 2)]);
    TosaRounding = EnumerationDef::new("tosa_ext_rounding_mode_type", Spelling::Bracketed, &[("SingleRound", 1), ("InexactRound", 2), ("DoubleRound", 3)]);
}

/// The enumerants that MLIR 24 has other names for.
pub const ENUMERANTS: [(EnumKind, u32, &str); 2] = [
    (EnumKind::Capability, capability::LongConstantCompositeINTEL, "LongCompositesINTEL"),
    (EnumKind::LinkageType, linkage_type::WeakAMD, "Weak"),
];

/// The extension that MLIR 24 knows under another name, and that name.
pub(super) const RENAMED_EXTENSION: [&str; 2] = ["SPV_INTEL_long_constant_composite", "SPV_INTEL_long_composites"];

pub(super) fn is_tosa(kind: OpKind) -> bool {
    matches!(kind.extended(), Some((InstructionSet::Tosa, _)))
}

/// Turns an op that has been read into what the IR holds, and checks it if its text was MLIR 24's.
pub(super) fn adopt(context: &Context, body: &mut Body, op: Op, mut is_mlir24: bool) -> Checked {
    let kind = body.kind(op);
    if kind == op::GroupNonUniformQuadSwap {
        return make_direction_an_operand(body, op);
    }
    for &(spelled, held) in kind.def().mlir24.map_or(&[][..], |form| form.properties) {
        if let Some(value) = body.remove_attr(op, spelled) {
            body.set_attr(op, held, value);
            is_mlir24 = true;
        }
    }
    for (name, enumeration) in settings::modes(kind) {
        if let Some(number) = body.attr(op, name).and_then(|mode| mode.as_case(enumeration)) {
            body.set_attr(op, name, Attr::i32(number));
            is_mlir24 = true;
        }
    }
    if is_mlir24 { rules::check(&OpView::new(context, body, op)) } else { Ok(()) }
}

fn make_direction_an_operand(body: &mut Body, op: Op) -> Checked {
    let (&[value], Some(direction)) = (body.operands(op), body.attr(op, names::DIRECTION)) else { return Ok(()) };
    let Some(direction) = direction.as_case(Enumeration::QuadSwapDirection) else {
        return fail("'direction' must be a #spirv.quad_swap_direction attribute");
    };
    let (attrs, origin) = ([NamedAttr::new(names::VALUE, Attr::i32(direction))], body.origin(op));
    let constant = body.create(NewOp::new(op::Constant).attrs(&attrs).results(&[Type::I32]).at(origin));
    body.insert_before(op, constant);
    body.remove_attr(op, names::DIRECTION);
    body.set_operands(op, &[value, body.result(constant).expect("it was given a result")]);
    Ok(())
}

/// The direction of a quad swap, if it is a constant that MLIR 24 has a name for.
pub(super) fn direction(op: &OpView<'_>) -> Option<u32> {
    let &[_, direction] = op.operands else { return None };
    let number = super::rules::constant::integer(op, direction).filter(|_| op.kind == op::GroupNonUniformQuadSwap);
    number.filter(|number| (0..3).contains(number)).map(|number| number as u32)
}

/// Changes an op's properties to those of MLIR 24's generic form.
pub(super) fn respell(op: &OpView<'_>, properties: &mut impl Extend<NamedAttr>, held: &[NamedAttr]) {
    let form = op.kind.def().mlir24.filter(|_| rules::check(op).is_ok());
    let respelled = |&NamedAttr { name, value }: &NamedAttr| {
        let renamed = form.and_then(|form| form.properties.iter().find(|names| names.1 == name));
        let mode = form.and_then(|_| settings::modes(op.kind).find(|mode| mode.0 == name));
        let value = match mode.zip(value.as_i32()) {
            Some(((_, enumeration), number)) => Attr::case(enumeration, number),
            None if op.kind == op::Constant => matrices::as_dense(op.context, value, op.result),
            None => value,
        };
        NamedAttr::new(renamed.map_or(name, |names| names.0), value)
    };
    properties.extend(held.iter().map(respelled));
    let direction = direction(op).map(|number| Attr::case(Enumeration::QuadSwapDirection, number));
    properties.extend(direction.map(|direction| NamedAttr::new(names::DIRECTION, direction)));
}

/// MLIR 24 wants the attributes of a parameter as a list, even if there is only one.
pub(super) fn respell_on_parameter(context: &Context, entry: NamedAttr) -> NamedAttr {
    match entry.name == names::SPIRV_FUNC_PARAM_ATTR && context.items(entry.value).is_none() {
        true => NamedAttr::new(entry.name, context.array(&[entry.value])),
        false => entry,
    }
}
