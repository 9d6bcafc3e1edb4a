//! The rules of spirv ops that their rows cannot state. They are MLIR's rules, which are narrower than the
//! specification's: what breaks them in a binary is read as a grammar op.
//!
//! The files named after a family of instructions check one op alone. The others need its surroundings.

pub(super) mod arithmetic;
pub(super) mod attributes;
mod composite;
pub(super) mod constant;
mod control_flow;
mod grammar;
mod group;
mod image;
pub(super) mod in_place;
pub(super) mod memory;
pub(super) mod module;
pub(super) mod regions;
mod structure;

pub use constant::check_constant;

use super::ops::op;
use crate::rules::Checked;
use crate::{OpView, Traits};
use spirula_grammar::Class;

#[inline]
pub(super) fn check_alone(subject: &OpView<'_>) -> Checked {
    let (kind, def) = (subject.kind, subject.kind.def());
    if def.traits.contains(Traits::GRAMMAR) {
        return grammar::check(subject, kind);
    }
    match (kind, def.instruction.map(|instruction| instruction.class)) {
        (op::Constant | op::EXTConstantCompositeReplicate | op::GlobalConstant, _) => constant::check(subject, kind),
        (op::BranchConditional | op::Switch | op::Decorate, _) => control_flow::check(subject, kind),
        (op::KHRCooperativeMatrixLength | op::KHRCooperativeMatrixMulAdd, _) => composite::check(subject, kind),
        (op::INTELSubgroupBlockRead | op::INTELSubgroupBlockWrite | op::EXTEmitMeshTasks, _) => {
            memory::check(subject, kind)
        }
        (op::INTELMaskedGather | op::INTELMaskedScatter, _) => memory::check_lanes(subject),
        _ if def.traits.intersects(Traits::SYMBOL | Traits::IN_MODULE) => structure::check(subject, kind),
        (_, Some(Class::Memory | Class::Atomic | Class::Barrier)) => memory::check(subject, kind),
        (_, Some(Class::Composite)) => composite::check(subject, kind),
        (_, Some(Class::Image)) => image::check(subject, kind),
        (_, Some(Class::Group | Class::NonUniform)) => group::check(subject, kind),
        _ => arithmetic::check(subject, kind),
    }
}
