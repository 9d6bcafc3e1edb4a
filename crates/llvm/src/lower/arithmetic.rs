//! Arithmetic, bits, comparisons and conversions.

use super::{Lowering, composite};
use crate::dialect::Builder;
use spirula_ir::grammar::opcode::*;
use spirula_ir::{Op, Signedness, Type, TypeKind, Value};

fn binary_name(opcode: u16) -> Option<&'static str> {
    Some(match opcode {
        IAdd => "add",
        ISub => "sub",
        IMul => "mul",
        SDiv => "sdiv",
        UDiv => "udiv",
        SRem => "srem",
        UMod => "urem",
        FAdd => "fadd",
        FSub => "fsub",
        FMul => "fmul",
        FDiv => "fdiv",
        FRem => "frem",
        BitwiseAnd | LogicalAnd => "and",
        BitwiseOr | LogicalOr => "or",
        BitwiseXor => "xor",
        _ => return None,
    })
}

fn predicate(opcode: u16) -> Option<&'static str> {
    Some(match opcode {
        IEqual | LogicalEqual => "eq",
        INotEqual | LogicalNotEqual => "ne",
        SGreaterThan => "sgt",
        SGreaterThanEqual => "sge",
        SLessThan => "slt",
        SLessThanEqual => "sle",
        UGreaterThan | FUnordGreaterThan => "ugt",
        UGreaterThanEqual | FUnordGreaterThanEqual => "uge",
        ULessThan | FUnordLessThan => "ult",
        ULessThanEqual | FUnordLessThanEqual => "ule",
        FUnordEqual => "ueq",
        FUnordNotEqual => "une",
        FOrdEqual => "oeq",
        FOrdNotEqual | LessOrGreater => "one",
        FOrdGreaterThan => "ogt",
        FOrdGreaterThanEqual => "oge",
        FOrdLessThan => "olt",
        FOrdLessThanEqual => "ole",
        Ordered => "ord",
        Unordered => "uno",
        _ => return None,
    })
}

/// The instructions that become exactly one op.
fn direct(builder: &mut Builder<'_>, opcode: u16, operands: &[Value], ty: Type) -> Option<Value> {
    Some(match (opcode, operands) {
        (_, &[x, y]) => builder.binary(binary_name(opcode)?, x, y),
        (FNegate, &[x]) => builder.negate(x),
        (BitCount, &[x]) if builder.ty(x) == ty => builder.intrinsic("ctpop", &[x]),
        (BitReverse, &[x]) => builder.intrinsic("bitreverse", &[x]),
        (ConvertFToS, &[x]) => builder.cast("fptosi", x, ty),
        (ConvertFToU, &[x]) => builder.cast("fptoui", x, ty),
        (ConvertSToF, &[x]) => builder.cast("sitofp", x, ty),
        (ConvertUToF, &[x]) => builder.cast("uitofp", x, ty),
        (Bitcast, &[x]) if !builder.types.is_pointer(ty) && !builder.types.is_pointer(builder.ty(x)) => {
            builder.cast("bitcast", x, ty)
        }
        (Select, &[condition, x, y]) => builder.select(condition, x, y),
        _ => return None,
    })
}

/// A cast between pointers, or between a pointer and anything of 64 bits.
fn pointer_cast(builder: &mut Builder<'_>, x: Value, ty: Type) -> Value {
    match (builder.types.is_pointer(builder.ty(x)), builder.types.is_pointer(ty)) {
        _ if builder.ty(x) == ty => x,
        (true, true) => builder.cast("addrspacecast", x, ty),
        (true, false) => {
            let address = builder.cast("ptrtoint", x, Type::I64);
            if builder.lanes(ty) > 1 {
                builder.cast("bitcast", address, ty)
            } else {
                builder.resize("zext", address, ty)
            }
        }
        _ => {
            let address = if builder.lanes(builder.ty(x)) > 1 {
                builder.cast("bitcast", x, Type::I64)
            } else {
                builder.resize("zext", x, Type::I64)
            };
            builder.cast("inttoptr", address, ty)
        }
    }
}

/// The sum, difference or product of two integers, and what does not fit in it.
fn extended(builder: &mut Builder<'_>, opcode: u16, x: Value, y: Value, ty: Type) -> Value {
    let (narrow, width) = (builder.ty(x), builder.width(builder.ty(x)));
    let low = builder.binary(
        if opcode == IAddCarry {
            "add"
        } else if opcode == ISubBorrow {
            "sub"
        } else {
            "mul"
        },
        x,
        y,
    );
    let high = match opcode {
        IAddCarry => builder.compare("ult", low, x),
        ISubBorrow => builder.compare("ult", x, y),
        _ => {
            let wide = builder.shaped(narrow, builder.context.int_type(2 * width, Signedness::Signless));
            let [x, y] =
                [x, y].map(|factor| builder.cast(if opcode == SMulExtended { "sext" } else { "zext" }, factor, wide));
            let (product, amount) = (builder.binary("mul", x, y), builder.int(narrow, width.into()));
            let amount = builder.cast("zext", amount, wide);
            builder.binary("lshr", product, amount)
        }
    };
    let high = builder.resize("zext", high, narrow);
    builder.compose(ty, &[low, high])
}

fn integer_dot(builder: &mut Builder<'_>, opcode: u16, operands: &[Value], ty: Type) -> Value {
    let signs = [!matches!(opcode, UDot | UDotAccSat), matches!(opcode, SDot | SDotAccSat)];
    let [x, y] = [0, 1].map(|side| {
        let is_packed = builder.lanes(builder.ty(operands[side])) == 1;
        let vector = if is_packed {
            builder.cast("bitcast", operands[side], builder.context.vector_type(Type::I8, 4))
        } else {
            operands[side]
        };
        builder.resize(if signs[side] { "sext" } else { "zext" }, vector, builder.shaped(builder.ty(vector), ty))
    });
    let products = builder.binary("mul", x, y);
    let sum = builder.reduce("add", products);
    operands
        .get(2)
        .map_or(sum, |&start| builder.intrinsic(if signs[0] { "sadd.sat" } else { "uadd.sat" }, &[sum, start]))
}

/// `is_exact` also meets a count of 0 or of all bits, and stray bits in what is inserted.
fn bit_field(builder: &mut Builder<'_>, opcode: u16, operands: &[Value], ty: Type, is_exact: bool) -> Option<Value> {
    let (&[base, ref inserted @ ..], &[offset, count]) = operands.split_last_chunk()? else { return None };
    let [offset, count] = [offset, count].map(|amount| {
        let amount = builder.broadcast(amount, ty);
        builder.resize("zext", amount, ty)
    });
    let width = builder.width(ty).into();
    let (field, when_empty) = if opcode == BitFieldSExtract {
        let (size, end) = (builder.int(ty, width), builder.binary("add", count, offset));
        let left = builder.binary("sub", size, end);
        let (raised, right) = (builder.binary("shl", base, left), builder.binary("add", offset, left));
        (builder.binary("ashr", raised, right), None)
    } else {
        let ones = builder.int(ty, u64::MAX);
        let mask = if is_exact {
            let size = builder.int(ty, width);
            let unused = builder.binary("sub", size, count);
            builder.binary("lshr", ones, unused)
        } else {
            let above = builder.binary("shl", ones, count);
            builder.binary("xor", above, ones)
        };
        if let &[insert] = inserted {
            let field = builder.binary("shl", mask, offset);
            let outside = builder.binary("xor", field, ones);
            let (kept, moved) = (builder.binary("and", base, outside), builder.binary("shl", insert, offset));
            let moved = if is_exact { builder.binary("and", moved, field) } else { moved };
            (builder.binary("or", kept, moved), Some(base))
        } else {
            let lowered = builder.binary("lshr", base, offset);
            (builder.binary("and", lowered, mask), None)
        }
    };
    if !is_exact {
        return Some(field);
    }
    let (is_empty, when_empty) = (builder.compare_zero("eq", count), when_empty.unwrap_or_else(|| builder.int(ty, 0)));
    Some(builder.select(is_empty, when_empty, field))
}

fn unary(builder: &mut Builder<'_>, opcode: u16, x: Value, ty: Type) -> Option<Value> {
    let compare_size = |builder: &mut Builder<'_>, predicate: &str, limit: f64| {
        let (size, limit) = (builder.intrinsic("fabs", &[x]), builder.float(builder.ty(x), limit));
        builder.compare(predicate, size, limit)
    };
    Some(match opcode {
        Not | LogicalNot => builder.with_int("xor", x, u64::MAX),
        SNegate => {
            let zero = builder.int(ty, 0);
            builder.binary("sub", zero, x)
        }
        SConvert => builder.resize("sext", x, ty),
        UConvert => builder.resize("zext", x, ty),
        FConvert => {
            // Between the two 16-bit formats there is no one step.
            let x = if builder.width(builder.ty(x)) == builder.width(ty) {
                builder.resize("fpext", x, builder.shaped(ty, Type::F32))
            } else {
                x
            };
            builder.resize("fpext", x, ty)
        }
        BitCount => {
            let count = builder.intrinsic("ctpop", &[x]);
            builder.resize("zext", count, ty)
        }
        Bitcast | ConvertPtrToU | ConvertUToPtr | PtrCastToGeneric | GenericCastToPtr | GenericCastToPtrExplicit => {
            pointer_cast(builder, x, ty)
        }
        ConvertFToBF16INTEL => {
            let short = builder.cast("fptrunc", x, builder.shaped(ty, Type::BF16));
            builder.cast("bitcast", short, ty)
        }
        ConvertBF16ToFINTEL => {
            let short = builder.cast("bitcast", x, builder.shaped(ty, Type::BF16));
            builder.cast("fpext", short, ty)
        }
        Any => builder.reduce("or", x),
        All => builder.reduce("and", x),
        IsNan => builder.compare("uno", x, x),
        IsInf => compare_size(builder, "oeq", f64::INFINITY),
        IsFinite => compare_size(builder, "one", f64::INFINITY),
        QuantizeToF16 => {
            let (is_tiny, half) = (
                compare_size(builder, "olt", 2f64.powi(-14)),
                builder.cast("fptrunc", x, builder.shaped(ty, Type::F16)),
            );
            let (rounded, zero) = (builder.cast("fpext", half, ty), builder.with_float("fmul", x, 0.0));
            builder.select(is_tiny, zero, rounded)
        }
        _ => return None,
    })
}

fn other_binary(builder: &mut Builder<'_>, opcode: u16, x: Value, y: Value, ty: Type) -> Option<Value> {
    Some(match opcode {
        // The result takes the divisor's sign.
        SMod => {
            let rest = builder.binary("srem", x, y);
            let (signs, is_inexact) = (builder.binary("xor", rest, y), builder.compare_zero("ne", rest));
            let (differs, adjusted) = (builder.compare_zero("slt", signs), builder.binary("add", rest, y));
            let needs_adjusting = builder.binary("and", differs, is_inexact);
            builder.select(needs_adjusting, adjusted, rest)
        }
        FMod => {
            let quotient = builder.binary("fdiv", x, y);
            let whole = builder.intrinsic("floor", &[quotient]);
            let multiple = builder.binary("fmul", y, whole);
            builder.binary("fsub", x, multiple)
        }
        VectorTimesScalar => builder.scale(x, y),
        Dot => builder.dot(x, y),
        MatrixTimesScalar | VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix | OuterProduct => {
            composite::product(builder, opcode, x, y, ty)
        }
        IAddCarry | ISubBorrow | UMulExtended | SMulExtended => extended(builder, opcode, x, y, ty),
        ExpectKHR => x,
        _ => builder.compare(predicate(opcode)?, x, y),
    })
}

impl Lowering<'_> {
    pub(super) fn arithmetic(&mut self, op: Op, opcode: u16, operands: &[Value], ty: Type) -> Option<Value> {
        if let Some(value) = self.build(|builder| direct(builder, opcode, operands, ty)) {
            self.inherit(op, self.new.defining_op(value));
            return Some(value);
        }
        let (context, is_exact) = (self.context, self.is_exact());
        let last_type = self.old.operands(op).last().map(|&last| context.scalar_of(self.old.type_of(last)));
        let is_unsigned = last_type
            .is_some_and(|last| matches!(context[last], TypeKind::Int { signedness: Signedness::Unsigned, .. }));
        self.build(|builder| match (opcode, operands) {
            (ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic, &[x, amount]) => {
                // MLIR extends a signless amount by its sign, which changes only amounts that are too large anyway.
                let amount = builder.resize(if is_unsigned { "zext" } else { "sext" }, amount, ty);
                Some(builder.binary(
                    if opcode == ShiftLeftLogical {
                        "shl"
                    } else if opcode == ShiftRightLogical {
                        "lshr"
                    } else {
                        "ashr"
                    },
                    x,
                    amount,
                ))
            }
            (BitFieldInsert | BitFieldSExtract | BitFieldUExtract, _) => {
                bit_field(builder, opcode, operands, ty, is_exact)
            }
            (SDot..=SUDotAccSat, [_, _, ..]) => Some(integer_dot(builder, opcode, operands, ty)),
            (_, &[x]) => unary(builder, opcode, x, ty),
            (_, &[x, y]) => other_binary(builder, opcode, x, y, ty),
            _ => None,
        })
    }
}
