//! Arithmetic, bits, comparisons and conversions.

use super::build::{Build, Comparison};
use super::composite;
use super::state::{Lowering, Source, inherit};
use spirula_ir::grammar::opcode::*;
use spirula_ir::llvm::{self, FloatPredicate, IntPredicate};
use spirula_ir::{OpKind, Signedness, Type, TypeKind, Value};

fn binary_kind(opcode: u16) -> Option<OpKind> {
    Some(match opcode {
        IAdd => llvm::Add,
        ISub => llvm::Sub,
        IMul => llvm::Mul,
        SDiv => llvm::SDiv,
        UDiv => llvm::UDiv,
        SRem => llvm::SRem,
        UMod => llvm::URem,
        FAdd => llvm::FAdd,
        FSub => llvm::FSub,
        FMul => llvm::FMul,
        FDiv => llvm::FDiv,
        FRem => llvm::FRem,
        BitwiseAnd | LogicalAnd => llvm::And,
        BitwiseOr | LogicalOr => llvm::Or,
        BitwiseXor => llvm::Xor,
        _ => return None,
    })
}

fn comparison(opcode: u16) -> Option<Comparison> {
    Some(match opcode {
        IEqual | LogicalEqual => IntPredicate::Eq.into(),
        INotEqual | LogicalNotEqual => IntPredicate::Ne.into(),
        SGreaterThan => IntPredicate::Sgt.into(),
        SGreaterThanEqual => IntPredicate::Sge.into(),
        SLessThan => IntPredicate::Slt.into(),
        SLessThanEqual => IntPredicate::Sle.into(),
        UGreaterThan => IntPredicate::Ugt.into(),
        UGreaterThanEqual => IntPredicate::Uge.into(),
        ULessThan => IntPredicate::Ult.into(),
        ULessThanEqual => IntPredicate::Ule.into(),
        FOrdGreaterThan => FloatPredicate::Ogt.into(),
        FOrdGreaterThanEqual => FloatPredicate::Oge.into(),
        FOrdLessThan => FloatPredicate::Olt.into(),
        FOrdLessThanEqual => FloatPredicate::Ole.into(),
        FUnordGreaterThan => FloatPredicate::Ugt.into(),
        FUnordGreaterThanEqual => FloatPredicate::Uge.into(),
        FUnordLessThan => FloatPredicate::Ult.into(),
        FUnordLessThanEqual => FloatPredicate::Ule.into(),
        FOrdEqual => FloatPredicate::Oeq.into(),
        FOrdNotEqual | LessOrGreater => FloatPredicate::One.into(),
        FUnordEqual => FloatPredicate::Ueq.into(),
        FUnordNotEqual => FloatPredicate::Une.into(),
        Ordered => FloatPredicate::Ord.into(),
        Unordered => FloatPredicate::Uno.into(),
        _ => return None,
    })
}

/// The instructions that become exactly one op.
fn direct(builder: &mut Lowering<'_>, opcode: u16, operands: &[Value], ty: Type) -> Option<Value> {
    Some(match (opcode, operands) {
        (_, &[x, y]) => builder.binary(binary_kind(opcode)?, x, y),
        (FNegate, &[x]) => builder.negate(x),
        (BitCount, &[x]) if builder.ty(x) == ty => builder.apply(llvm::CtPop, &[x]),
        (BitReverse, &[x]) => builder.apply(llvm::BitReverse, &[x]),
        (ConvertFToS, &[x]) => builder.convert(llvm::FPToSI, x, ty),
        (ConvertFToU, &[x]) => builder.convert(llvm::FPToUI, x, ty),
        (ConvertSToF, &[x]) => builder.convert(llvm::SIToFP, x, ty),
        (ConvertUToF, &[x]) => builder.convert(llvm::UIToFP, x, ty),
        (Bitcast, &[x]) if !builder.is_pointer(ty) && !builder.is_pointer(builder.ty(x)) => {
            builder.convert(llvm::Bitcast, x, ty)
        }
        (Select, &[condition, x, y]) => builder.select(condition, x, y),
        _ => return None,
    })
}

/// A cast between pointers, or between a pointer and anything of 64 bits.
fn pointer_cast(builder: &mut Lowering<'_>, x: Value, ty: Type) -> Value {
    match (builder.is_pointer(builder.ty(x)), builder.is_pointer(ty)) {
        _ if builder.ty(x) == ty => x,
        (true, true) => builder.convert(llvm::AddrSpaceCast, x, ty),
        (true, false) => {
            let address = builder.convert(llvm::PtrToInt, x, Type::I64);
            if builder.lanes(ty) > 1 {
                builder.convert(llvm::Bitcast, address, ty)
            } else {
                builder.resize(llvm::ZExt, address, ty)
            }
        }
        _ => {
            let address = if builder.lanes(builder.ty(x)) > 1 {
                builder.convert(llvm::Bitcast, x, Type::I64)
            } else {
                builder.resize(llvm::ZExt, x, Type::I64)
            };
            builder.convert(llvm::IntToPtr, address, ty)
        }
    }
}

/// The sum, difference or product of two integers, and what does not fit in it.
fn extended(builder: &mut Lowering<'_>, opcode: u16, x: Value, y: Value, ty: Type) -> Value {
    let (narrow, width) = (builder.ty(x), builder.width(builder.ty(x)));
    let low = match opcode {
        IAddCarry => builder.binary(llvm::Add, x, y),
        ISubBorrow => builder.binary(llvm::Sub, x, y),
        _ => builder.binary(llvm::Mul, x, y),
    };
    let high = match opcode {
        IAddCarry => builder.compare(IntPredicate::Ult, low, x),
        ISubBorrow => builder.compare(IntPredicate::Ult, x, y),
        _ => {
            let wide = builder.shaped(narrow, builder.context.int_type(2 * width, Signedness::Signless));
            let [x, y] = [x, y].map(|factor| {
                builder.convert(if opcode == SMulExtended { llvm::SExt } else { llvm::ZExt }, factor, wide)
            });
            let (product, amount) = (builder.binary(llvm::Mul, x, y), builder.int(narrow, width.into()));
            let amount = builder.convert(llvm::ZExt, amount, wide);
            builder.binary(llvm::LShr, product, amount)
        }
    };
    let high = builder.resize(llvm::ZExt, high, narrow);
    builder.compose(ty, &[low, high])
}

fn integer_dot(builder: &mut Lowering<'_>, opcode: u16, operands: &[Value], ty: Type) -> Value {
    let signs = [!matches!(opcode, UDot | UDotAccSat), matches!(opcode, SDot | SDotAccSat)];
    let [x, y] = [0, 1].map(|side| {
        let is_packed = builder.lanes(builder.ty(operands[side])) == 1;
        let vector = if is_packed {
            builder.convert(llvm::Bitcast, operands[side], builder.context.vector_type(Type::I8, 4))
        } else {
            operands[side]
        };
        builder.resize(
            if signs[side] { llvm::SExt } else { llvm::ZExt },
            vector,
            builder.shaped(builder.ty(vector), ty),
        )
    });
    let products = builder.binary(llvm::Mul, x, y);
    let sum = builder.reduce(llvm::Add, products);
    operands
        .get(2)
        .map_or(sum, |&start| builder.apply(if signs[0] { llvm::SAddSat } else { llvm::UAddSat }, &[sum, start]))
}

/// `is_exact` also meets a count of 0 or of all bits, and stray bits in what is inserted.
fn bit_field(builder: &mut Lowering<'_>, opcode: u16, operands: &[Value], ty: Type, is_exact: bool) -> Option<Value> {
    let (&[base, ref inserted @ ..], &[offset, count]) = operands.split_last_chunk()? else { return None };
    let [offset, count] = [offset, count].map(|amount| {
        let amount = builder.broadcast(amount, ty);
        builder.resize(llvm::ZExt, amount, ty)
    });
    let width = builder.width(ty).into();
    let (field, when_empty) = if opcode == BitFieldSExtract {
        let (size, end) = (builder.int(ty, width), builder.binary(llvm::Add, count, offset));
        let left = builder.binary(llvm::Sub, size, end);
        let (raised, right) = (builder.binary(llvm::Shl, base, left), builder.binary(llvm::Add, offset, left));
        (builder.binary(llvm::AShr, raised, right), None)
    } else {
        let ones = builder.int(ty, u64::MAX);
        let mask = if is_exact {
            let size = builder.int(ty, width);
            let unused = builder.binary(llvm::Sub, size, count);
            builder.binary(llvm::LShr, ones, unused)
        } else {
            let above = builder.binary(llvm::Shl, ones, count);
            builder.binary(llvm::Xor, above, ones)
        };
        if let &[insert] = inserted {
            let field = builder.binary(llvm::Shl, mask, offset);
            let outside = builder.binary(llvm::Xor, field, ones);
            let (kept, moved) = (builder.binary(llvm::And, base, outside), builder.binary(llvm::Shl, insert, offset));
            let moved = if is_exact { builder.binary(llvm::And, moved, field) } else { moved };
            (builder.binary(llvm::Or, kept, moved), Some(base))
        } else {
            let lowered = builder.binary(llvm::LShr, base, offset);
            (builder.binary(llvm::And, lowered, mask), None)
        }
    };
    if !is_exact {
        return Some(field);
    }
    let (is_empty, when_empty) =
        (builder.compare_zero(IntPredicate::Eq, count), when_empty.unwrap_or_else(|| builder.int(ty, 0)));
    Some(builder.select(is_empty, when_empty, field))
}

fn unary(builder: &mut Lowering<'_>, opcode: u16, x: Value, ty: Type) -> Option<Value> {
    let compare_size = |builder: &mut Lowering<'_>, predicate: FloatPredicate, limit: f64| {
        let (size, limit) = (builder.apply(llvm::FAbs, &[x]), builder.float(builder.ty(x), limit));
        builder.compare(predicate, size, limit)
    };
    Some(match opcode {
        Not | LogicalNot => builder.with_int(llvm::Xor, x, u64::MAX),
        SNegate => {
            let zero = builder.int(ty, 0);
            builder.binary(llvm::Sub, zero, x)
        }
        SConvert => builder.resize(llvm::SExt, x, ty),
        UConvert => builder.resize(llvm::ZExt, x, ty),
        FConvert => {
            // Between the two 16-bit formats there is no one step.
            let x = if builder.width(builder.ty(x)) == builder.width(ty) {
                builder.resize(llvm::FPExt, x, builder.shaped(ty, Type::F32))
            } else {
                x
            };
            builder.resize(llvm::FPExt, x, ty)
        }
        BitCount => {
            let count = builder.apply(llvm::CtPop, &[x]);
            builder.resize(llvm::ZExt, count, ty)
        }
        Bitcast | ConvertPtrToU | ConvertUToPtr | PtrCastToGeneric | GenericCastToPtr | GenericCastToPtrExplicit => {
            pointer_cast(builder, x, ty)
        }
        ConvertFToBF16INTEL => {
            let short = builder.convert(llvm::FPTrunc, x, builder.shaped(ty, Type::BF16));
            builder.convert(llvm::Bitcast, short, ty)
        }
        ConvertBF16ToFINTEL => {
            let short = builder.convert(llvm::Bitcast, x, builder.shaped(ty, Type::BF16));
            builder.convert(llvm::FPExt, short, ty)
        }
        Any => builder.reduce(llvm::Or, x),
        All => builder.reduce(llvm::And, x),
        IsNan => builder.compare(FloatPredicate::Uno, x, x),
        IsInf => compare_size(builder, FloatPredicate::Oeq, f64::INFINITY),
        IsFinite => compare_size(builder, FloatPredicate::One, f64::INFINITY),
        QuantizeToF16 => {
            let (is_tiny, half) = (
                compare_size(builder, FloatPredicate::Olt, 2f64.powi(-14)),
                builder.convert(llvm::FPTrunc, x, builder.shaped(ty, Type::F16)),
            );
            let (rounded, zero) = (builder.convert(llvm::FPExt, half, ty), builder.with_float(llvm::FMul, x, 0.0));
            builder.select(is_tiny, zero, rounded)
        }
        _ => return None,
    })
}

fn other_binary(builder: &mut Lowering<'_>, opcode: u16, x: Value, y: Value, ty: Type) -> Option<Value> {
    Some(match opcode {
        // The result takes the divisor's sign.
        SMod => {
            let rest = builder.binary(llvm::SRem, x, y);
            let (signs, is_inexact) =
                (builder.binary(llvm::Xor, rest, y), builder.compare_zero(IntPredicate::Ne, rest));
            let (differs, adjusted) =
                (builder.compare_zero(IntPredicate::Slt, signs), builder.binary(llvm::Add, rest, y));
            let needs_adjusting = builder.binary(llvm::And, differs, is_inexact);
            builder.select(needs_adjusting, adjusted, rest)
        }
        FMod => {
            let quotient = builder.binary(llvm::FDiv, x, y);
            let whole = builder.apply(llvm::Floor, &[quotient]);
            let multiple = builder.binary(llvm::FMul, y, whole);
            builder.binary(llvm::FSub, x, multiple)
        }
        VectorTimesScalar => builder.scale(x, y),
        Dot => builder.dot(x, y),
        MatrixTimesScalar | VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix | OuterProduct => {
            composite::product(builder, opcode, x, y, ty)
        }
        IAddCarry | ISubBorrow | UMulExtended | SMulExtended => extended(builder, opcode, x, y, ty),
        ExpectKHR => x,
        _ => builder.compare(comparison(opcode)?, x, y),
    })
}

fn shift(builder: &mut Lowering<'_>, source: &Source, kind: OpKind, x: Value, amount: Value) -> Value {
    let old = builder.context.scalar_of(builder.view(source.op).operand_type(1));
    // MLIR extends a signless amount by its sign, which changes only amounts that are too large anyway.
    let is_unsigned = matches!(builder.context[old], TypeKind::Int { signedness: Signedness::Unsigned, .. });
    let amount = builder.resize(if is_unsigned { llvm::ZExt } else { llvm::SExt }, amount, builder.ty(x));
    builder.binary(kind, x, amount)
}

pub fn lower(builder: &mut Lowering<'_>, source: &Source, operands: &[Value], ty: Type) -> Option<Value> {
    let opcode = source.opcode;
    if let Some(value) = direct(builder, opcode, operands, ty) {
        inherit(builder, source.op, builder.body.defining_op(value));
        return Some(value);
    }
    match (opcode, operands) {
        (ShiftLeftLogical, &[x, amount]) => Some(shift(builder, source, llvm::Shl, x, amount)),
        (ShiftRightLogical, &[x, amount]) => Some(shift(builder, source, llvm::LShr, x, amount)),
        (ShiftRightArithmetic, &[x, amount]) => Some(shift(builder, source, llvm::AShr, x, amount)),
        (BitFieldInsert | BitFieldSExtract | BitFieldUExtract, _) => {
            bit_field(builder, opcode, operands, ty, builder.conversion.is_exact())
        }
        (SDot..=SUDotAccSat, [_, _, ..]) => Some(integer_dot(builder, opcode, operands, ty)),
        (_, &[x]) => unary(builder, opcode, x, ty),
        (_, &[x, y]) => other_binary(builder, opcode, x, y, ty),
        _ => None,
    }
}
