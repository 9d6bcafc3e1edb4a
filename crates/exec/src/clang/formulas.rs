//! Operations as expressions of C on the vectors `x`, `y` and `z`. Those without one are left to the embedded engine.
//!
//! `prelude.c` has the types: `U`, `I` and `F` with the width are unsigned, signed and float. A test gives all ones.

use crate::lanes::math::Math;
use crate::lanes::{BOOL, F32, F64, Function, I32, I64, Mode, Operation, Scalar, bits_of};
use spirula_ir::op;

/// The type that holds a scalar's bits.
pub fn holder(scalar: Scalar) -> &'static str {
    if bits_of(scalar) > 32 { "U64" } else { "U32" }
}

/// The letter of the type that the operands are taken as, and the expression.
fn on_numbers(function: Function, from: Scalar) -> Option<(char, &'static str)> {
    let Function::Core(kind) = function else {
        return Some(match (function, from) {
            (Function::UMin, _) => ('U', "x < y ? x : y"),
            (Function::UMax, _) => ('U', "x > y ? x : y"),
            (Function::SMin, _) => ('I', "x < y ? x : y"),
            (Function::SMax, _) => ('I', "x > y ? x : y"),
            (Function::Fma, F32) => ('F', "EACH(__builtin_fmaf(x[l], y[l], z[l]))"),
            (Function::Math(Math::Sqrt), F32) => ('F', "EACH(__builtin_sqrtf(x[l]))"),
            (Function::Math(Math::Floor), F32) => ('F', "__builtin_elementwise_floor(x)"),
            (Function::Math(Math::Min), F32) => ('F', "(x < y) | (y != y) | (x == y) & ((I32)x < 0) ? x : y"),
            (Function::Math(Math::Max), F32) => ('F', "(x > y) | (y != y) | (x == y) & ((I32)x >= 0) ? x : y"),
            _ => return None,
        });
    };
    Some(match kind {
        op::IAdd => ('U', "x + y"),
        op::ISub => ('U', "x - y"),
        op::IMul => ('U', "x * y"),
        op::UDiv => ('U', "EACH(y[l] ? x[l] / y[l] : 0)"),
        op::UMod => ('U', "EACH(y[l] ? x[l] % y[l] : 0)"),
        op::SRem => ('I', "EACH(y[l] && y[l] != -1 ? x[l] % y[l] : 0)"),
        op::SDiv => ('I', "EACH(y[l] == -1 ? -x[l] : y[l] ? x[l] / y[l] : 0)"),
        op::SNegate => ('U', "-x"),
        op::Not => ('U', "~x"),
        op::BitwiseAnd => ('U', "x & y"),
        op::BitwiseOr => ('U', "x | y"),
        op::BitwiseXor => ('U', "x ^ y"),
        op::ShiftLeftLogical => ('U', "x << (y & LAST_BIT)"),
        op::ShiftRightLogical => ('U', "x >> (y & LAST_BIT)"),
        op::ShiftRightArithmetic => ('I', "x >> (y & LAST_BIT)"),
        op::IEqual => ('U', "x == y"),
        op::INotEqual => ('U', "x != y"),
        op::ULessThan => ('U', "x < y"),
        op::ULessThanEqual => ('U', "x <= y"),
        op::UGreaterThan => ('U', "x > y"),
        op::UGreaterThanEqual => ('U', "x >= y"),
        op::SLessThan => ('I', "x < y"),
        op::SLessThanEqual => ('I', "x <= y"),
        op::SGreaterThan => ('I', "x > y"),
        op::SGreaterThanEqual => ('I', "x >= y"),
        op::FAdd => ('F', "x + y"),
        op::FSub => ('F', "x - y"),
        op::FMul => ('F', "x * y"),
        op::FDiv => ('F', "x / y"),
        op::FNegate => ('F', "-x"),
        op::FOrdEqual => ('F', "x == y"),
        op::FUnordNotEqual => ('F', "x != y"),
        op::FOrdLessThan => ('F', "x < y"),
        op::FOrdLessThanEqual => ('F', "x <= y"),
        op::FOrdGreaterThan => ('F', "x > y"),
        op::FOrdGreaterThanEqual => ('F', "x >= y"),
        _ => return None,
    })
}

/// The types of `x`, `y` and `z`, and an expression of the type that holds the result.
pub fn of(operation: &Operation) -> Option<([String; 3], String)> {
    let &Operation { function, from, to, mode, .. } = operation;
    let (types, value) = match (function, from, to) {
        _ if mode != Mode::default() => return None,
        (Function::Select, ..) => ([holder(to), holder(to), "U32"], format!("CAST(z, {}) != 0 ? x : y", holder(to))),
        (Function::Index { stride, limit }, ..) => (["U32"; 3], format!("INDEX({stride}u, {limit}u)")),
        (Function::Advance { stride }, ..) => (["I32", "I64", "I64"], format!("ADVANCE({stride}ll)")),
        (Function::Core(op::LogicalAnd), BOOL, BOOL) => (["U32"; 3], "x & y".into()),
        (Function::Core(op::LogicalOr), BOOL, BOOL) => (["U32"; 3], "x | y".into()),
        (Function::Core(op::LogicalNot), BOOL, BOOL) => (["U32"; 3], "x ^ 1".into()),
        (Function::Core(op::UConvert), _, I32 | I64) | (Function::Core(op::SConvert), I64, I32) => {
            ([holder(from); 3], format!("CAST(x, {})", holder(to)))
        }
        (Function::Core(op::SConvert), I32, I64) => (["I32"; 3], "CAST(x, U64)".into()),
        (Function::Core(op::ConvertUToF), I32, F32) => (["U32"; 3], "(U32)CAST(x, F32)".into()),
        (Function::Core(op::ConvertSToF), I32, F32) => (["I32"; 3], "(U32)CAST(x, F32)".into()),
        (Function::Core(op::ConvertFToS), F32, I32) => (["F32"; 3], "TO_SIGNED".into()),
        (Function::Core(op::ConvertFToU), F32, I32) => (["F32"; 3], "TO_UNSIGNED".into()),
        (_, I32 | I64 | F32 | F64, _) if to == from || to == BOOL => {
            let (letter, value) = on_numbers(function, from)?;
            let value =
                if to == BOOL { format!("CAST({value}, U32) & 1") } else { format!("({})({value})", holder(to)) };
            return Some(([0; 3].map(|_| format!("{letter}{}", bits_of(from))), value));
        }
        _ => return None,
    };
    Some((types.map(str::to_owned), value))
}
