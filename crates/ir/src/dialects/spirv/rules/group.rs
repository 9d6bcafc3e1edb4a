//! Group and subgroup operations.

use crate::rules::{Checked, require};
use crate::{OpKind, OpView, TypeClass, Value, names, op};
use spirula_grammar::{EnumKind, group_operation, scope};

pub(super) fn check(subject: &OpView<'_>, kind: OpKind) -> Checked {
    let Some(scope) = subject.enumerant(names::EXECUTION_SCOPE, EnumKind::Scope) else { return Ok(()) };
    let is_subgroup_only = matches!(
        kind,
        op::GroupNonUniformAll
            | op::GroupNonUniformAny
            | op::GroupNonUniformAllEqual
            | op::GroupNonUniformBallotBitCount
            | op::GroupNonUniformQuadSwap
    );
    require(scope == scope::Subgroup || !is_subgroup_only, "the scope must be Subgroup", &[])?;
    require(scope == scope::Subgroup || scope == scope::Workgroup, "the scope must be Subgroup or Workgroup", &[])?;
    match kind {
        op::GroupBroadcast => {
            let id = subject.operand_type(1);
            require(subject.components(id) <= 3, "a local id has at most three components, unlike {}", &[id])
        }
        op::GroupNonUniformShuffle
        | op::GroupNonUniformShuffleDown
        | op::GroupNonUniformShuffleUp
        | op::GroupNonUniformShuffleXor => {
            let lane = subject.operand_type(1);
            require(!subject.has_any(lane, TypeClass::SIGNED), "the lane must be unsigned, not {}", &[lane])
        }
        op::GroupNonUniformQuadSwap => {
            let is_direction = super::constant::integer(subject, subject.operands[1])
                .is_none_or(|direction| (0..3).contains(&direction));
            require(is_direction, "the direction must be 0, 1 or 2", &[])
        }
        op::GroupNonUniformRotateKHR => subject.operands.get(2).map_or(Ok(()), |&size| check_cluster(subject, size)),
        _ if kind.def().shape.args().iter().any(|arg| arg.name == "cluster") => match subject.operands.get(1) {
            Some(&size) => check_cluster(subject, size),
            None => {
                let operation = subject.enumerant(names::GROUP_OPERATION, EnumKind::GroupOperation);
                require(
                    operation != Some(group_operation::ClusteredReduce),
                    "ClusteredReduce needs a cluster size",
                    &[],
                )
            }
        },
        _ => Ok(()),
    }
}

fn check_cluster(subject: &OpView<'_>, size: Value) -> Checked {
    require(super::constant::is_constant(subject.body, size), "the cluster size must be a constant", &[])?;
    let is_power = super::constant::integer(subject, size).is_none_or(|size| (size as u32).is_power_of_two());
    require(is_power, "the cluster size must be 1, 2, 4 or a higher power of two", &[])
}
