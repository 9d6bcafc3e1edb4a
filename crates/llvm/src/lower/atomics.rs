//! Atomic instructions. Each becomes sequentially consistent, which meets any scope and semantics.

use super::build::{Access, Build};
use super::constants::operand;
use super::state::{Lowering, Source};
use spirula_ir::grammar::opcode::*;
use spirula_ir::llvm::names::{BIN_OP, FAILURE_ORDERING, ORDERING, SUCCESS_ORDERING};
use spirula_ir::llvm::{self, AtomicOperation, Ordering};
use spirula_ir::{NamedAttr, Str, Type, Value};
use spirula_rewrite::conversion::{Refusal, Rewritten};

fn operation(opcode: u16) -> Option<AtomicOperation> {
    Some(match opcode {
        AtomicExchange => AtomicOperation::Exchange,
        AtomicIAdd | AtomicIIncrement => AtomicOperation::Add,
        AtomicISub | AtomicIDecrement => AtomicOperation::Sub,
        AtomicSMin => AtomicOperation::Min,
        AtomicUMin => AtomicOperation::UMin,
        AtomicSMax => AtomicOperation::Max,
        AtomicUMax => AtomicOperation::UMax,
        AtomicAnd => AtomicOperation::And,
        AtomicOr => AtomicOperation::Or,
        AtomicXor => AtomicOperation::Xor,
        AtomicFAddEXT => AtomicOperation::FAdd,
        AtomicFMinEXT => AtomicOperation::FMin,
        AtomicFMaxEXT => AtomicOperation::FMax,
        _ => return None,
    })
}

fn sequential(name: Str) -> NamedAttr {
    NamedAttr::new(name, Ordering::Sequential.attr())
}

fn access(lowering: &Lowering<'_>, ty: Type) -> Access {
    Access { is_atomic: true, alignment: Some(lowering.width(ty) / 8 * lowering.lanes(ty)), ..Access::default() }
}

pub fn lower(lowering: &mut Lowering<'_>, source: &Source) -> Rewritten<Option<Value>> {
    let is_comparing = matches!(source.opcode, AtomicCompareExchange | AtomicCompareExchangeWeak);
    // The scope and the semantics follow the pointer.
    let wanted = source.words.iter().take(1).chain(source.words.iter().skip(if is_comparing { 4 } else { 3 }));
    let operands: Vec<Value> = wanted.map(|&word| operand(lowering, word)).collect::<Rewritten<_>>()?;
    Ok(match (source.opcode, &*operands, source.ty) {
        (AtomicLoad, &[pointer], Some(ty)) => Some(lowering.load(pointer, ty, access(lowering, ty))),
        (AtomicStore, &[pointer, value], _) => {
            lowering.store(value, pointer, access(lowering, lowering.ty(value)));
            None
        }
        (_, &[pointer, value, expected], Some(ty)) if is_comparing => {
            let pair = llvm::struct_type(lowering.context, [ty, Type::I1], false);
            let orderings = [SUCCESS_ORDERING, FAILURE_ORDERING].map(sequential);
            let pair = lowering.value(llvm::CmpXchg, &[pointer, expected, value], &orderings, pair);
            Some(lowering.extract_value(pair, &[0]))
        }
        (_, &[pointer, ref given @ ..], Some(ty)) if let Some(operation) = operation(source.opcode) => {
            let value = given.first().copied().unwrap_or_else(|| lowering.int(ty, 1));
            let attrs = [NamedAttr::new(BIN_OP, operation.attr()), sequential(ORDERING)];
            Some(lowering.value(llvm::AtomicRmw, &[pointer, value], &attrs, ty))
        }
        _ => return Err(Refusal::NoPattern),
    })
}
