//! The core instructions that compute: arithmetic, bits, comparisons and conversions.

use super::builder::{Builder, Leaf, Leaves};
use super::state::{Call, Lowering};
use crate::Result;
use crate::lanes::floats::{Rounding, fraction_bits};
use crate::lanes::{Function, Operation, Scalar, bits_of};
use smallvec::smallvec;
use spirula_analysis::constants::scalar::ones;
use spirula_analysis::globals;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{EnumKind, decoration};
use spirula_ir::op;

/// An integer, clamped to the range of another integer type.
fn saturate(build: &mut Builder, x: Leaf, is_signed: bool, to: Scalar, to_signed: bool) -> Leaf {
    let most = ones(bits_of(to)) >> u32::from(to_signed);
    let mut x = x;
    if is_signed && (!to_signed || bits_of(to) < x.width()) {
        let least = build.constant(x.ty, if to_signed { !most } else { 0 });
        x = build.call(Function::SMax, &[x, least]);
    }
    let most = build.constant(x.ty, most.min(ones(x.width()) >> u32::from(is_signed)));
    let x = build.call(if is_signed { Function::SMin } else { Function::UMin }, &[x, most]);
    build.convert(x, to, is_signed)
}

/// A mask of the lowest `count` bits, which may be all of them.
fn low_bits(build: &mut Builder, count: Leaf) -> Leaf {
    let one = build.like(count, 1.0);
    let bit = build.binary(op::ShiftLeftLogical, one, count);
    let (some, is_all) =
        (build.binary(op::ISub, bit, one), build.compare_with(op::UGreaterThanEqual, count, count.width()));
    build.select_number(is_all, -1.0, some)
}

fn extract_field(build: &mut Builder, [base, offset, count]: [Leaf; 3], is_signed: bool) -> Leaf {
    let [offset, count] = [offset, count].map(|number| build.convert(number, base.ty, false));
    let (shifted, mask) = (build.binary(op::ShiftRightLogical, base, offset), low_bits(build, count));
    let field = build.binary(op::BitwiseAnd, shifted, mask);
    if !is_signed {
        return field;
    }
    let below = build.with(op::ShiftRightLogical, mask, 1);
    let sign = build.binary(op::BitwiseXor, mask, below);
    let flipped = build.binary(op::BitwiseXor, field, sign);
    build.binary(op::ISub, flipped, sign)
}

fn insert_field(build: &mut Builder, [base, insert, offset, count]: [Leaf; 4]) -> Leaf {
    let [offset, count] = [offset, count].map(|number| build.convert(number, base.ty, false));
    let mask = low_bits(build, count);
    let [mask, insert] = [mask, insert].map(|bits| build.binary(op::ShiftLeftLogical, bits, offset));
    merge_bits(build, base, insert, mask)
}

/// The bits of `y` where the mask has ones, and else those of `x`.
pub fn merge_bits(build: &mut Builder, x: Leaf, y: Leaf, mask: Leaf) -> Leaf {
    let inverse = build.unary(op::Not, mask);
    let (old, new) = (build.binary(op::BitwiseAnd, x, inverse), build.binary(op::BitwiseAnd, y, mask));
    build.binary(op::BitwiseOr, old, new)
}

/// The rows of a matrix that is given by its columns.
fn rows(matrix: &[Leaf], count: usize) -> Vec<Leaves> {
    (0..count).map(|row| matrix.iter().skip(row).step_by(count).copied().collect()).collect()
}

impl Lowering<'_> {
    /// An op that constant folding knows too.
    fn plain(&mut self, call: &Call) -> Result<Leaves> {
        let (kind, to) = (call.op.kind.twin(), self.component(call.op.result)?);
        let mut operation = self.build.operation(Function::Core(kind), self.leaves(call, 0)?[0].ty, to);
        let decorated = |kind| globals::decoration(self.context, call.op.body, call.op.id, kind);
        if let Some(mode) = decorated(decoration::FPRoundingMode) {
            let rounding = mode.as_enum(EnumKind::FPRoundingMode).and_then(Rounding::from_number);
            operation.mode.rounding = Some(rounding.map_or_else(|| self.refuse("this FPRoundingMode"), Ok)?);
        }
        operation.mode.saturates = decorated(decoration::SaturatedToLargestFloat8NormalConversionEXT).is_some();
        if matches!(kind, op::SConvert | op::UConvert) && decorated(decoration::SaturatedConversion).is_some() {
            return self.each(call, |build, [x]| saturate(build, x, kind == op::SConvert, to, kind == op::SConvert));
        }
        if !operation.is_known() {
            return self.refuse_op(call);
        }
        let operation = Operation { is_written: self.request.checks, ..operation };
        if call.operands.len() == 1 {
            return self.each(call, |build, [x]| build.apply(operation, &[x]));
        }
        self.each(call, |build, [x, y]| {
            // A shift's count may have another width. One that is too long must stay so.
            let most = build.like(y, 127.0);
            let y = if y.width() > x.width() { build.call(Function::UMin, &[y, most]) } else { y };
            let y = build.convert(y, x.ty, false);
            build.apply(operation, &[x, y])
        })
    }

    /// A product of matrices, in which a vector is one row on the left, or one column on the right.
    fn product(&mut self, call: &Call, inner: usize) -> Result<Leaves> {
        let (left, right) = (self.leaves(call, 0)?, self.leaves(call, 1)?);
        if inner == 0 || left.len() % inner != 0 {
            return Err(self.malformed(call));
        }
        let rows = rows(left, left.len() / inner);
        let pairs = right.chunks(inner).flat_map(|column| rows.iter().map(move |row| (row, column)));
        Ok(pairs.map(|(row, column)| self.build.dot(row, column)).collect())
    }

    fn columns(&self, call: &Call) -> Result<usize> {
        Ok(self.context.element_count(self.operand(call, 0)?.ty).ok_or_else(|| self.malformed(call))? as usize)
    }

    fn integer_dot(&mut self, call: &Call, code: u16) -> Result<Leaves> {
        let signs = [!matches!(code, UDot | UDotAccSat), matches!(code, SDot | SDotAccSat)];
        let (to, mut factors) = (self.component(call.op.result)?, [Leaves::new(), Leaves::new()]);
        for (index, factors) in factors.iter_mut().enumerate() {
            let given = self.leaves(call, index)?;
            let components = if given.len() == 1 { self.build.repack(given, Scalar::Int(8)) } else { given.into() };
            factors.extend(components.into_iter().map(|component| self.build.convert(component, to, signs[index])));
        }
        let products: Leaves =
            factors[0].iter().zip(&factors[1]).map(|(&x, &y)| self.build.binary(op::IMul, x, y)).collect();
        let sum = self.build.fold(op::IAdd, &products);
        if matches!(code, SDot | UDot | SUDot) {
            return Ok(smallvec![sum]);
        }
        let (one, accumulator) = (self.build.constant(to, 1), self.scalar(call, 2)?);
        let function = if signs[0] { Function::SMulAddClamped } else { Function::UMulAddClamped };
        Ok(smallvec![self.build.call(function, &[sum, one, accumulator])])
    }

    /// An op whose result is a struct of a low and a high half.
    fn extended(&mut self, call: &Call, code: u16) -> Result<Leaves> {
        let kind = [op::IAdd, op::ISub, op::IMul, op::IMul][usize::from(code - IAddCarry)];
        let mut halves = self.each(call, |build, [x, y]| build.binary(kind, x, y))?;
        halves.extend(self.each(call, |build, [x, y]| {
            let (less, more) = match code {
                UMulExtended => return build.call(Function::UMulHigh, &[x, y]),
                SMulExtended => return build.call(Function::SMulHigh, &[x, y]),
                IAddCarry => (build.binary(kind, x, y), x),
                _ => (x, y),
            };
            let carries = build.compare(op::ULessThan, less, more);
            build.convert(carries, x.ty, false)
        })?);
        Ok(halves)
    }

    pub fn arithmetic(&mut self, call: &Call, code: u16) -> Result<Leaves> {
        if (IAddCarry..=SMulExtended).contains(&code) {
            return self.extended(call, code);
        }
        let Ok(to) = self.component(call.op.result) else { return self.refuse_op(call) };
        match code {
            VectorTimesScalar | MatrixTimesScalar => {
                let kind = if matches!(to, Scalar::Int(_)) { op::IMul } else { op::FMul };
                self.each(call, |build, [x, y]| build.binary(kind, x, y))
            }
            Dot | VectorTimesMatrix => self.product(call, self.leaves(call, 0)?.len()),
            MatrixTimesVector | MatrixTimesMatrix => self.product(call, self.columns(call)?),
            OuterProduct => self.product(call, 1),
            Transpose => {
                let matrix = self.leaves(call, 0)?;
                Ok(rows(matrix, matrix.len() / self.columns(call)?.max(1)).into_iter().flatten().collect())
            }
            SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat => self.integer_dot(call, code),
            FmaKHR => self.each(call, |build, operands: [_; 3]| build.call(Function::Fma, &operands)),
            Any | All => {
                let components = self.leaves(call, 0)?;
                Ok(smallvec![self.build.fold(if code == Any { op::LogicalOr } else { op::LogicalAnd }, components)])
            }
            LessOrGreater => self.each(call, |build, [x, y]| build.compare(op::FOrdNotEqual, x, y)),
            SignBitSet => self.each(call, |build, [x]| build.compare_with(op::SLessThan, x.bits(), 0)),
            IsNormal => self.each(call, |build, [x]| {
                let fraction = if let Scalar::Float(kind) = x.ty { fraction_bits(kind) } else { 0 };
                let (magnitude, least) = (build.magnitude(x).bits(), build.constant(x.bits().ty, 1 << fraction));
                let tests = [build.compare(op::UGreaterThanEqual, magnitude, least), build.compare(op::IsFinite, x, x)];
                build.fold(op::LogicalAnd, &tests)
            }),
            BitCount => self.each(call, |build, [x]| build.call_as(Function::BitCount, &[x], to)),
            BitReverse => self.each(call, |build, [x]| build.call(Function::BitReverse, &[x])),
            BitFieldInsert => self.each(call, insert_field),
            BitFieldSExtract | BitFieldUExtract => {
                self.each(call, |build, operands| extract_field(build, operands, code == BitFieldSExtract))
            }
            SatConvertSToU | SatConvertUToS => {
                self.each(call, |build, [x]| saturate(build, x, code == SatConvertSToU, to, code == SatConvertUToS))
            }
            _ => self.plain(call),
        }
    }
}
