//! The ops of the arith dialect that are one op of the llvm dialect. Promises such as `fastmath` are dropped.

use super::Lowering;
use crate::lower::build::Build;
use spirula_ir::llvm::names::PREDICATE;
use spirula_ir::{Attr, Enumeration, NamedAttr, Op, OpKind, Value, arith, llvm, names};
use spirula_rewrite::conversion::{Refusal, Rewritten};

#[rustfmt::skip]
const TWINS: &[(OpKind, OpKind)] = &[
    (arith::AddI, llvm::Add), (arith::SubI, llvm::Sub), (arith::MulI, llvm::Mul), (arith::DivSI, llvm::SDiv),
    (arith::DivUI, llvm::UDiv), (arith::RemSI, llvm::SRem), (arith::RemUI, llvm::URem), (arith::AndI, llvm::And),
    (arith::OrI, llvm::Or), (arith::XOrI, llvm::Xor), (arith::ShLI, llvm::Shl), (arith::ShRSI, llvm::AShr),
    (arith::ShRUI, llvm::LShr), (arith::MaxSI, llvm::SMax), (arith::MaxUI, llvm::UMax), (arith::MinSI, llvm::SMin),
    (arith::MinUI, llvm::UMin), (arith::AddF, llvm::FAdd), (arith::SubF, llvm::FSub), (arith::MulF, llvm::FMul),
    (arith::DivF, llvm::FDiv), (arith::RemF, llvm::FRem), (arith::NegF, llvm::FNeg), (arith::MaxNumF, llvm::MaxNum),
    (arith::MinNumF, llvm::MinNum), (arith::ExtSI, llvm::SExt), (arith::ExtUI, llvm::ZExt), (arith::TruncI, llvm::Trunc),
    (arith::ExtF, llvm::FPExt), (arith::TruncF, llvm::FPTrunc), (arith::SIToFP, llvm::SIToFP),
    (arith::UIToFP, llvm::UIToFP), (arith::FPToSI, llvm::FPToSI), (arith::FPToUI, llvm::FPToUI),
    (arith::Bitcast, llvm::Bitcast), (arith::Select, llvm::Select),
];

pub fn lower(lowering: &mut Lowering<'_, '_>, op: Op) -> Rewritten<Value> {
    let (kind, ty, operands) = (lowering.body.kind(op), lowering.result_type(op)?, lowering.operands(op)?);
    let view = lowering.view(op);
    // The two dialects number their predicates alike.
    let predicate = |from, to| view.case(PREDICATE, from).map(|case| NamedAttr::new(PREDICATE, Attr::case(to, case)));
    let (twin, attr) = match kind {
        _ if view.attr(arith::attributes::ROUNDING_MODE).is_some() => return Err(Refusal::NoPattern),
        arith::Constant => (llvm::Constant, view.attr(names::VALUE).map(|value| NamedAttr::new(names::VALUE, value))),
        arith::CmpI => (llvm::ICmp, predicate(Enumeration::IntegerPredicate, Enumeration::LlvmIntPredicate)),
        arith::CmpF => (llvm::FCmp, predicate(Enumeration::FloatPredicate, Enumeration::LlvmFloatPredicate)),
        arith::IndexCast => return Ok(lowering.resize(llvm::SExt, operands[0], ty)),
        arith::IndexCastUI => return Ok(lowering.resize(llvm::ZExt, operands[0], ty)),
        _ => (TWINS.iter().find(|twins| twins.0 == kind).ok_or(Refusal::NoPattern)?.1, None),
    };
    Ok(lowering.value(twin, &operands, attr.as_slice(), ty))
}
