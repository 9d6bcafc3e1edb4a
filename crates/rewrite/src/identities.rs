//! What an op on integers or booleans gives whatever its left operand is.

use spirula_ir::{OpKind, op};

#[derive(Clone, Copy)]
pub enum Identity {
    /// The left operand.
    Left,
    /// The right one.
    Right,
    /// This value in each component.
    Bits(u64),
}

/// Where each component of the right operand is `bits`. `ones` is the mask of its width.
pub fn with_constant(kind: OpKind, bits: u64, ones: u64) -> Option<Identity> {
    Some(match (kind, bits) {
        (op::IAdd | op::BitwiseOr | op::BitwiseXor | op::LogicalOr | op::LogicalNotEqual, 0) => Identity::Left,
        (op::ShiftLeftLogical | op::ShiftRightLogical | op::ShiftRightArithmetic, 0) => Identity::Left,
        (op::IMul | op::SDiv | op::UDiv | op::LogicalAnd, 1) => Identity::Left,
        (op::IMul | op::BitwiseAnd, 0) => Identity::Right,
        (op::LogicalAnd, 0) | (op::LogicalOr, 1) => Identity::Bits(bits),
        (op::SMod | op::SRem | op::UMod, 1) => Identity::Bits(0),
        (op::BitwiseAnd, _) if bits == ones => Identity::Left,
        (op::BitwiseOr, _) if bits == ones => Identity::Right,
        _ => return None,
    })
}

/// Where both operands are one value.
pub fn of_equal_operands(kind: OpKind) -> Option<Identity> {
    Some(match kind {
        op::BitwiseAnd | op::BitwiseOr => Identity::Left,
        op::ISub | op::BitwiseXor | op::INotEqual | op::LogicalNotEqual => Identity::Bits(0),
        op::SLessThan | op::SGreaterThan | op::ULessThan | op::UGreaterThan => Identity::Bits(0),
        op::IEqual | op::LogicalEqual => Identity::Bits(1),
        op::SLessThanEqual | op::SGreaterThanEqual | op::ULessThanEqual | op::UGreaterThanEqual => Identity::Bits(1),
        _ => return None,
    })
}
