//! The identities of integers and floats.

use super::Folder;
use spirula_analysis::constants::lanes::{self, Lanes};
use spirula_analysis::constants::scalar;
use spirula_ir::{OpKind, TypeClass, Value, op};
use spirula_rewrite::identities::{self, Identity};

impl Folder<'_, '_> {
    /// An integer that is already there, under the op's sign.
    fn same_bits(&mut self, value: Value) -> Option<Value> {
        self.exactly(value).or_else(|| self.build(op::Bitcast, &[value]))
    }

    /// The identities that integers and booleans share.
    pub(super) fn identity(&mut self, x: Value, y: Value) -> Option<Value> {
        let ones = lanes::ones(lanes::width(self.function.context, self.function.type_of(y)));
        let with_constant = self.function.splat(y).and_then(|bits| identities::with_constant(self.kind, bits, ones));
        match with_constant.or(identities::of_equal_operands(self.kind).filter(|_| x == y))? {
            Identity::Left => self.same_bits(x),
            Identity::Right => self.same_bits(y),
            Identity::Bits(bits) => self.splat(bits),
        }
    }

    pub(super) fn integer(&mut self, operands: &[Value]) -> Option<Value> {
        let function = &*self.function;
        match (self.kind, operands) {
            (op::SNegate | op::Not, &[x]) => self.same_bits(function.operands_of::<1>(x, self.kind)?[0]),
            (op::UConvert | op::SConvert, &[x]) => {
                // Widening and then narrowing again gives the original.
                let [source] = function.operands_of(x, op::UConvert).or(function.operands_of(x, op::SConvert))?;
                let width = |value| lanes::width(function.context, function.type_of(value));
                self.exactly(source).filter(|_| width(source) < width(x))
            }
            (_, &[x, y]) => self.identity(x, y).or_else(|| self.cancel(x, y)).or_else(|| self.regroup(x, y)),
            _ => None,
        }
    }

    fn cancel(&mut self, x: Value, y: Value) -> Option<Value> {
        let function = &*self.function;
        let is_typed = |value: &Value| function.type_of(*value) == self.ty;
        let negated = |value| function.operands_of::<1>(value, op::SNegate).map(|[it]| it).filter(is_typed);
        match self.kind {
            op::ISub if function.splat(y) == Some(0) => self.same_bits(x),
            op::ISub
                if let Some([a, b]) = function.operands_of(x, op::IAdd)
                    && (a == y || b == y) =>
            {
                self.same_bits(if a == y { b } else { a })
            }
            op::IAdd
                if let Some([a, b]) = function.operands_of(x, op::ISub)
                    && b == y =>
            {
                self.same_bits(a)
            }
            op::IAdd
                if let Some([a, b]) = function.operands_of(y, op::ISub)
                    && b == x =>
            {
                self.same_bits(a)
            }
            op::ISub if let Some(y) = negated(y) => self.build(op::IAdd, &[x, y]),
            op::IAdd if let Some(y) = negated(y) => self.build(op::ISub, &[x, y]),
            op::IAdd if let Some(x) = negated(x) => self.build(op::ISub, &[y, x]),
            op::GLSMin | op::GLSMax | op::GLUMin | op::GLUMax if x == y => self.same_bits(x),
            _ => None,
        }
    }

    /// `(x + 1) + 2` becomes `x + 3`, and likewise for the other ops whose grouping does not matter.
    fn regroup(&mut self, x: Value, y: Value) -> Option<Value> {
        let function = &*self.function;
        let (outer, (inner_op, inner_kind)) = (function.lanes(y)?, function.definition(x)?);
        let &[mut a, mut b] = &function.operands(inner_op)[..] else { return None };
        if inner_kind != op::ISub && inner_kind.is(spirula_ir::Traits::COMMUTATIVE) && function.lanes(a).is_some() {
            (a, b) = (b, a);
        }
        let (inner, width) = (function.lanes(b)?, lanes::width(function.context, self.ty));
        let is_shift = matches!(self.kind, op::ShiftLeftLogical | op::ShiftRightLogical | op::ShiftRightArithmetic);
        // The op that takes `a`, and the one that joins the two constants.
        let (kind, join): (OpKind, OpKind) = match (inner_kind, self.kind) {
            (op::IAdd, op::IAdd) | (op::ISub, op::ISub) => (inner_kind, op::IAdd),
            (op::IAdd, op::ISub) | (op::ISub, op::IAdd) => (inner_kind, op::ISub),
            (op::IMul | op::BitwiseAnd | op::BitwiseOr | op::BitwiseXor, _) if inner_kind == self.kind => {
                (inner_kind, inner_kind)
            }
            _ if is_shift && inner_kind == self.kind => {
                let is_short = lanes::pairs(&inner, &outer).all(|(x, y)| x.saturating_add(y) < width.into());
                is_short.then_some((inner_kind, op::IAdd))?
            }
            _ => return None,
        };
        let joined = |(x, y)| Some(scalar::integer(join, x, y, width).ok()? & lanes::ones(width));
        let bits: Lanes = lanes::pairs(&inner, &outer).map(joined).collect::<Option<_>>()?;
        (function.type_of(a) == self.ty).then_some(())?;
        let constant = self.function.make_lanes(&bits, self.ty);
        self.build(kind, &[a, constant])
    }

    pub(super) fn float(&mut self, operands: &[Value]) -> Option<Value> {
        let function = &*self.function;
        let is = |value: Value, number: f64| {
            let known =
                function.splat(value).and_then(|bits| lanes::to_float(function.context, function.type_of(value), bits));
            known.is_some_and(|known| known.to_bits() == number.to_bits())
        };
        let negated = |value: Value| function.operands_of::<1>(value, op::FNegate).map(|[it]| it);
        let is_matrix = function.context.class_of(self.ty).contains(TypeClass::MATRIX);
        match (self.kind, operands) {
            (op::FNegate, &[x]) => negated(x),
            (op::FMul | op::FDiv | op::VectorTimesScalar | op::MatrixTimesScalar, &[x, y]) if is(y, 1.0) => Some(x),
            (op::Transpose, &[x]) => self.exactly(function.operands_of::<1>(x, op::Transpose)?[0]),
            _ if is_matrix => None,
            (op::FAdd, &[x, y]) if is(y, -0.0) => Some(x),
            (op::FSub, &[x, y]) if is(y, 0.0) => Some(x),
            (op::FMul | op::FDiv | op::VectorTimesScalar, &[x, y]) if is(y, -1.0) => self.build(op::FNegate, &[x]),
            (op::FAdd, &[x, y]) if let Some(y) = negated(y) => self.build(op::FSub, &[x, y]),
            (op::FAdd, &[x, y]) if let Some(x) = negated(x) => self.build(op::FSub, &[y, x]),
            (op::FSub, &[x, y]) if let Some(y) = negated(y) => self.build(op::FAdd, &[x, y]),
            (op::FMul | op::FDiv, &[x, y]) if let (Some(x), Some(y)) = (negated(x), negated(y)) => {
                self.build(self.kind, &[x, y])
            }
            (op::FMul, &[x, y]) if let Some(factor) = self.repeated(y) => {
                self.build(op::VectorTimesScalar, &[x, factor])
            }
            (op::FMul, &[x, y]) if let Some(factor) = self.repeated(x) => {
                self.build(op::VectorTimesScalar, &[y, factor])
            }
            (op::GLFAbs, &[x]) if let Some(x) = negated(x) => self.build(op::GLFAbs, &[x]),
            (op::GLFAbs | op::GLFloor | op::GLCeil, &[x]) => function.operands_of::<1>(x, self.kind).map(|_| x),
            _ => None,
        }
    }

    /// The scalar that a vector was built from, in all its components.
    fn repeated(&self, vector: Value) -> Option<Value> {
        let (construct, _) = self.function.definition(vector).filter(|&(_, kind)| kind == op::CompositeConstruct)?;
        let parts = self.function.operands(construct);
        let is_scalar = self.function.type_of(parts[0]) == self.function.context.scalar_of(self.ty);
        (is_scalar && parts.iter().all(|&part| part == parts[0])).then_some(parts[0])
    }
}
