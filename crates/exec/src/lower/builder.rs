//! Appends instructions to a program. It folds constants, reuses what the block has computed, and applies the entry
//! point's float modes, so the rest of the lowering can write formulas as they come.

use crate::lanes::floats::{self, Rounding};
use crate::lanes::math::Math;
use crate::lanes::*;
use smallvec::SmallVec;
use spirula_analysis::constants::scalar::ones;
use spirula_ir::{Map, OpKind, Origin, op};

/// A value, and the type that its bits are taken as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leaf {
    pub value: Value,
    pub ty: Scalar,
}

pub type Leaves = SmallVec<[Leaf; 4]>;

impl Leaf {
    pub fn cast(self, ty: Scalar) -> Self {
        Self { ty, ..self }
    }

    pub fn width(self) -> u32 {
        bits_of(self.ty)
    }

    pub fn bits(self) -> Self {
        self.cast(Scalar::Int(self.width()))
    }
}

#[derive(Default)]
pub struct Builder {
    pub program: Program,
    pub origin: Origin,
    /// The widths of the floats that round toward zero, and of those whose denormals are flushed.
    pub truncated_widths: Vec<u32>,
    pub flushed_widths: Vec<u32>,
    /// An operation had no meaning for its types.
    pub has_unknown: bool,
    fixed: Map<ValueInfo, Value>,
    computed: Map<(Operation, SmallVec<[Value; 4]>), Value>,
}

impl Builder {
    pub fn fresh(&mut self, ty: Scalar) -> Leaf {
        let info = ValueInfo { is_wide: bits_of(ty) > 32, definition: Definition::Computed };
        Leaf { value: self.program.values.push(info), ty }
    }

    fn fixed(&mut self, ty: Scalar, definition: Definition) -> Leaf {
        let info = ValueInfo { is_wide: bits_of(ty) > 32, definition };
        Leaf { value: *self.fixed.entry(info).or_insert_with(|| self.program.values.push(info)), ty }
    }

    pub fn constant(&mut self, ty: Scalar, bits: u64) -> Leaf {
        self.fixed(ty, Definition::Constant(bits & ones(bits_of(ty))))
    }

    pub fn word(&mut self, bits: u32) -> Leaf {
        self.constant(I32, bits.into())
    }

    /// A number of the type of another value.
    pub fn like(&mut self, other: Leaf, number: f64) -> Leaf {
        match other.ty {
            Scalar::Float(kind) => self.constant(other.ty, floats::nearest(kind, number)),
            Scalar::Int(_) => self.constant(other.ty, number as i64 as u64),
        }
    }

    pub fn input(&mut self, input: Input) -> Leaf {
        self.fixed(I32, Definition::Input(input))
    }

    pub fn known(&self, leaf: Leaf) -> Option<u64> {
        self.program.constant(leaf.value)
    }

    /// Drops what is known of the code so far, as the next instruction may run for other lanes.
    pub fn forget(&mut self) {
        self.computed = Map::default();
    }

    pub fn emit(&mut self, kind: Kind, inputs: &[Leaf], outputs: &[Scalar]) -> Leaves {
        let outputs: Leaves = outputs.iter().map(|&ty| self.fresh(ty)).collect();
        self.emit_into(kind, inputs, &outputs);
        outputs
    }

    pub fn emit_into(&mut self, kind: Kind, inputs: &[Leaf], outputs: &[Leaf]) {
        if kind.starts_block() {
            self.forget();
        }
        let (inputs, outputs) =
            (inputs.iter().map(|it| it.value).collect(), outputs.iter().map(|it| it.value).collect());
        self.program.code.push(Instruction { kind, inputs, outputs, origin: self.origin });
    }

    pub fn operation(&self, function: Function, from: Scalar, to: Scalar) -> Operation {
        let is_among = |ty: Scalar, widths: &[u32]| {
            function != Function::Select && [F16, F32, F64].contains(&ty) && widths.contains(&bits_of(ty))
        };
        let mode = Mode {
            rounding: is_among(to, &self.truncated_widths).then_some(Rounding::TowardZero),
            flushes_operands: is_among(from, &self.flushed_widths),
            flushes_result: is_among(to, &self.flushed_widths),
            saturates: false,
        };
        Operation { mode, ..Operation::new(function, from, to) }
    }

    /// An operand that the operation would give back as it is.
    fn unchanged(&self, operation: &Operation, inputs: &[Leaf]) -> Option<Leaf> {
        let known = |index: usize| self.known(*inputs.get(index)?);
        match (operation.function, known(0), known(1)) {
            (Function::Select, ..) => known(2).map(|choice| inputs[usize::from(choice == 0)]),
            (
                Function::Core(op::IAdd | op::ISub | op::BitwiseOr | op::ShiftLeftLogical | op::ShiftRightLogical),
                _,
                Some(0),
            )
            | (Function::Core(op::IMul | op::UDiv), _, Some(1))
            | (Function::Index { limit: 1.., .. } | Function::Advance { .. }, _, Some(0)) => Some(inputs[0]),
            (Function::Core(op::IAdd | op::BitwiseOr), Some(0), _) => inputs.get(1).copied(),
            _ => None,
        }
    }

    pub fn apply(&mut self, operation: Operation, inputs: &[Leaf]) -> Leaf {
        self.has_unknown |= !operation.is_known();
        let known: Option<SmallVec<[u64; 3]>> = inputs.iter().map(|&input| self.known(input)).collect();
        let operands = known.map(|known| [0, 1, 2].map(|index| known[index.min(known.len() - 1)]));
        if let Some(operands) = operands.filter(|&[x, y, _]| !(operation.is_written && operation.is_undefined(x, y))) {
            return self.constant(operation.to, operation.evaluate(operands));
        }
        if let Some(same) = self.unchanged(&operation, inputs) {
            return same.cast(operation.to);
        }
        let key = (operation, inputs.iter().map(|input| input.value).collect());
        if let Some(&value) = self.computed.get(&key) {
            return Leaf { value, ty: operation.to };
        }
        let result = self.emit(Kind::Compute(operation), inputs, &[operation.to])[0];
        self.computed.insert(key, result.value);
        result
    }

    pub fn call_as(&mut self, function: Function, inputs: &[Leaf], to: Scalar) -> Leaf {
        self.apply(self.operation(function, inputs[0].ty, to), inputs)
    }

    /// A function whose result has the type of its first operand.
    pub fn call(&mut self, function: Function, inputs: &[Leaf]) -> Leaf {
        self.call_as(function, inputs, inputs[0].ty)
    }

    pub fn math(&mut self, function: Math, inputs: &[Leaf]) -> Leaf {
        self.call(Function::Math(function), inputs)
    }

    pub fn unary(&mut self, kind: OpKind, x: Leaf) -> Leaf {
        self.call(Function::Core(kind), &[x])
    }

    pub fn binary(&mut self, kind: OpKind, x: Leaf, y: Leaf) -> Leaf {
        self.call(Function::Core(kind), &[x, y])
    }

    pub fn with(&mut self, kind: OpKind, x: Leaf, number: impl Into<f64>) -> Leaf {
        let y = self.like(x, number.into());
        self.binary(kind, x, y)
    }

    pub fn compare(&mut self, kind: OpKind, x: Leaf, y: Leaf) -> Leaf {
        self.call_as(Function::Core(kind), &[x, y], BOOL)
    }

    pub fn compare_with(&mut self, kind: OpKind, x: Leaf, number: impl Into<f64>) -> Leaf {
        let y = self.like(x, number.into());
        self.compare(kind, x, y)
    }

    pub fn select(&mut self, condition: Leaf, x: Leaf, y: Leaf) -> Leaf {
        self.call(Function::Select, &[x, y, condition])
    }

    pub fn select_number(&mut self, condition: Leaf, number: f64, y: Leaf) -> Leaf {
        let x = self.like(y, number);
        self.select(condition, x, y)
    }

    /// The same number in another type. Integers are taken as signed or not.
    pub fn convert(&mut self, x: Leaf, to: Scalar, is_signed: bool) -> Leaf {
        let [unsigned, signed] = match (x.ty, to) {
            _ if x.ty == to => return x,
            (Scalar::Int(_), Scalar::Int(_)) => [op::UConvert, op::SConvert],
            (Scalar::Int(_), Scalar::Float(_)) => [op::ConvertUToF, op::ConvertSToF],
            (Scalar::Float(_), Scalar::Int(_)) => [op::ConvertFToU, op::ConvertFToS],
            (Scalar::Float(_), Scalar::Float(_)) => [op::FConvert; 2],
        };
        self.call_as(Function::Core(if is_signed { signed } else { unsigned }), &[x], to)
    }

    /// An unsigned integer in 32 bits. One that is too large for them becomes the largest.
    pub fn narrow_index(&mut self, x: Leaf) -> Leaf {
        let most = self.constant(x.ty, u32::MAX.into());
        let x = if x.width() > 32 { self.call(Function::UMin, &[x, most]) } else { x };
        self.convert(x, I32, false)
    }

    pub fn fold(&mut self, kind: OpKind, leaves: &[Leaf]) -> Leaf {
        leaves[1..].iter().fold(leaves[0], |total, &leaf| self.binary(kind, total, leaf))
    }

    pub fn dot(&mut self, x: &[Leaf], y: &[Leaf]) -> Leaf {
        let products: Leaves = x.iter().zip(y).map(|(&x, &y)| self.binary(op::FMul, x, y)).collect();
        self.fold(op::FAdd, &products)
    }

    /// The one of `choices` that an index names, or zero.
    pub fn pick(&mut self, index: Leaf, choices: &[Leaf]) -> Leaf {
        let zero = self.constant(choices[0].ty, 0);
        choices.iter().zip(0u32..).fold(zero, |other, (&choice, number)| {
            let is_it = self.compare_with(op::IEqual, index, number);
            self.select(is_it, choice, other)
        })
    }

    /// The same bits, cut into scalars of another width. The first scalar has the lowest.
    pub fn repack(&mut self, leaves: &[Leaf], to: Scalar) -> Leaves {
        let (from, width) = (leaves[0].width(), bits_of(to));
        let mut result = Leaves::new();
        for group in leaves.chunks((width / from).max(1) as usize) {
            let mut parts = Leaves::new();
            for (&leaf, position) in group.iter().zip(0..) {
                let wide = self.convert(leaf.bits(), Scalar::Int(width.max(from)), false);
                parts.push(self.with(op::ShiftLeftLogical, wide, position * from));
            }
            let whole = self.fold(op::BitwiseOr, &parts);
            for position in 0..(from / width).max(1) {
                let part = self.with(op::ShiftRightLogical, whole, position * width);
                result.push(self.convert(part, Scalar::Int(width), false).cast(to));
            }
        }
        result
    }

    pub fn magnitude(&mut self, x: Leaf) -> Leaf {
        let mask = self.constant(x.bits().ty, ones(x.width()) >> 1);
        self.binary(op::BitwiseAnd, x.bits(), mask).cast(x.ty)
    }

    pub fn copy_sign(&mut self, x: Leaf, sign: Leaf) -> Leaf {
        let (magnitude, mask) = (self.magnitude(x), self.constant(x.bits().ty, 1 << (x.width() - 1)));
        let sign = self.binary(op::BitwiseAnd, sign.bits(), mask);
        self.binary(op::BitwiseOr, magnitude.bits(), sign).cast(x.ty)
    }

    pub fn clamp(&mut self, [max, min]: [Function; 2], x: Leaf, low: Leaf, high: Leaf) -> Leaf {
        let raised = self.call(max, &[x, low]);
        self.call(min, &[raised, high])
    }

    pub fn clamp_float(&mut self, x: Leaf, low: f64, high: f64) -> Leaf {
        let (low, high) = (self.like(x, low), self.like(x, high));
        self.clamp(FLOAT_BOUNDS, x, low, high)
    }

    pub fn index(&mut self, offset: Leaf, index: Leaf, stride: u32, count: u32) -> Leaf {
        let (index, limit) = (self.narrow_index(index), count.min((OUTSIDE - 1) / stride.max(1) + 1));
        self.call(Function::Index { stride, limit }, &[offset, index])
    }

    pub fn advance(&mut self, offset: Leaf, count: Leaf, stride: u32) -> Leaf {
        let count = self.convert(count, I64, true);
        self.call(Function::Advance { stride }, &[offset, count])
    }
}

pub const FLOAT_BOUNDS: [Function; 2] = [Function::Math(Math::Max), Function::Math(Math::Min)];
pub const SIGNED_BOUNDS: [Function; 2] = [Function::SMax, Function::SMin];
pub const UNSIGNED_BOUNDS: [Function; 2] = [Function::UMax, Function::UMin];
