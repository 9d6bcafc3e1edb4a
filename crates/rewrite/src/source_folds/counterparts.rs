//! The SPIR-V op that computes the same as an op of `arith` or `index`, lane by lane.

use spirula_ir::{Context, Enumeration, OpKind, OpView, Type, arith, index, op};

/// By the number of an integer predicate.
const INTEGER_COMPARISONS: [OpKind; 10] = [
    op::IEqual,
    op::INotEqual,
    op::SLessThan,
    op::SLessThanEqual,
    op::SGreaterThan,
    op::SGreaterThanEqual,
    op::ULessThan,
    op::ULessThanEqual,
    op::UGreaterThan,
    op::UGreaterThanEqual,
];

/// By the number of a float predicate, less one: `false` and `true` have no op.
const FLOAT_COMPARISONS: [OpKind; 14] = [
    op::FOrdEqual,
    op::FOrdGreaterThan,
    op::FOrdGreaterThanEqual,
    op::FOrdLessThan,
    op::FOrdLessThanEqual,
    op::FOrdNotEqual,
    op::Ordered,
    op::FUnordEqual,
    op::FUnordGreaterThan,
    op::FUnordGreaterThanEqual,
    op::FUnordLessThan,
    op::FUnordLessThanEqual,
    op::FUnordNotEqual,
    op::Unordered,
];

/// The number of a comparison's predicate.
pub fn predicate(comparison: &OpView<'_>) -> Option<u32> {
    match comparison.kind {
        arith::CmpI => comparison.case(arith::attributes::PREDICATE, Enumeration::IntegerPredicate),
        arith::CmpF => comparison.case(arith::attributes::PREDICATE, Enumeration::FloatPredicate),
        _ => comparison.case(index::attributes::PRED, Enumeration::IndexPredicate),
    }
}

/// The counterpart of an op on numbers, if one op does its work. Of minima and maxima it gives GLSL's.
pub fn counterpart(source: &OpView<'_>) -> Option<OpKind> {
    Some(match source.kind {
        arith::CmpI | index::Cmp => INTEGER_COMPARISONS[predicate(source)? as usize],
        arith::CmpF => *FLOAT_COMPARISONS.get(predicate(source)?.checked_sub(1)? as usize)?,
        arith::AddI | index::Add => op::IAdd,
        arith::SubI | index::Sub => op::ISub,
        arith::MulI | index::Mul => op::IMul,
        arith::DivSI | index::DivS => op::SDiv,
        arith::DivUI | index::DivU => op::UDiv,
        arith::RemSI | index::RemS => op::SRem,
        arith::RemUI | index::RemU => op::UMod,
        arith::AndI | index::And => op::BitwiseAnd,
        arith::OrI | index::Or => op::BitwiseOr,
        arith::XOrI | index::XOr => op::BitwiseXor,
        arith::ShLI | index::Shl => op::ShiftLeftLogical,
        arith::ShRSI | index::ShrS => op::ShiftRightArithmetic,
        arith::ShRUI | index::ShrU => op::ShiftRightLogical,
        arith::MaxSI | index::MaxS => op::GLSMax,
        arith::MaxUI | index::MaxU => op::GLUMax,
        arith::MinSI | index::MinS => op::GLSMin,
        arith::MinUI | index::MinU => op::GLUMin,
        arith::AddF => op::FAdd,
        arith::SubF => op::FSub,
        arith::MulF => op::FMul,
        arith::DivF => op::FDiv,
        arith::RemF => op::FRem,
        arith::NegF => op::FNegate,
        arith::ExtSI | arith::TruncI | arith::IndexCast | index::CastS => op::SConvert,
        arith::ExtUI | arith::IndexCastUI | index::CastU => op::UConvert,
        arith::ExtF | arith::TruncF => op::FConvert,
        arith::SIToFP => op::ConvertSToF,
        arith::UIToFP => op::ConvertUToF,
        arith::FPToSI => op::ConvertFToS,
        arith::FPToUI => op::ConvertFToU,
        arith::Bitcast => op::Bitcast,
        _ => return None,
    })
}

/// The op of `arith` that a reduction or an atomic of this name combines two values of a type with.
pub fn combiner(context: &Context, name: &str, ty: Type) -> Option<OpKind> {
    let of_floats = spirula_ir::builtin::type_tests::is_float(context, ty);
    Some(match name {
        "add" | "addf" if of_floats => arith::AddF,
        "mul" | "mulf" if of_floats => arith::MulF,
        "add" | "addi" => arith::AddI,
        "mul" | "muli" => arith::MulI,
        "and" | "andi" => arith::AndI,
        "or" | "ori" => arith::OrI,
        "xor" | "xori" => arith::XOrI,
        "minui" | "minu" => arith::MinUI,
        "minsi" | "mins" => arith::MinSI,
        "maxui" | "maxu" => arith::MaxUI,
        "maxsi" | "maxs" => arith::MaxSI,
        "minnumf" => arith::MinNumF,
        "maxnumf" => arith::MaxNumF,
        "minimumf" => arith::MinimumF,
        "maximumf" => arith::MaximumF,
        _ => return None,
    })
}
