//! Rewrites of one op that need no more than a look at its operands.
//!
//! Each keeps the result bit for bit, for infinities and signed zeros too. So `x * 1.0` becomes `x`, but `x * 0.0` and
//! `x + 0.0` stay, and floats are never regrouped. An op with a decoration that demands something, such as
//! `NoContraction` or `NonUniform`, is neither rewritten nor looked through.

mod arithmetic;
mod composites;
pub mod constants;
mod logic;
mod vectors;

pub use composites::literals;

use crate::function::{COPY_OBJECT, Function, Values};
use smallvec::SmallVec;
use spirula_ir::grammar::{opcode, storage_class};
use spirula_ir::{Op, OpKind, Traits, Type, TypeClass, Value, op};

/// Where a component comes from. An undefined one counts as zero.
#[derive(Clone, Copy)]
enum Lane {
    Bits(u64),
    Scalar(Value),
    /// A component of a vector that was computed whole, and the extract of it that was met on the way.
    Of {
        vector: Value,
        index: u32,
        scalar: Option<Value>,
    },
}

/// Replaces an op by something simpler, which it may build before the op. Says whether it did.
pub fn apply(function: &mut Function, op: Op) -> bool {
    let kind = function.kind(op);
    let Some(ty) = function.body.result_type(op).filter(|_| kind.is(Traits::PURE) || kind == op::Load) else {
        return false;
    };
    if !function.is_plain(op) {
        return false;
    }
    let (mut operands, old) = (Values::from(function.body.operands(op)), function.result(op));
    if let [x, y] = &mut operands[..]
        && kind.is(Traits::COMMUTATIVE)
        && function.is_defined_by(*x, op::Constant)
    {
        std::mem::swap(x, y);
    }
    let mut folder = Folder { function, op, kind, ty };
    let new = folder
        .on_constants()
        .or_else(|| folder.simplify(&operands))
        .filter(|&new| new != old && function.type_of(new) == ty);
    new.map(|new| function.replace_op(op, new)).is_some()
}

/// A branch on `not c` becomes one on `c`.
pub fn branch(function: &mut Function, branch: Op) {
    if let Some([condition]) = function.operands_of(function.operand(branch, 0), op::LogicalNot)
        && function.body.attr(branch, spirula_ir::names::BRANCH_WEIGHTS).is_none()
    {
        let mut edges = function.edges(branch);
        edges.reverse();
        function.body.operands_mut(branch)[0] = condition;
        function.set_edges(branch, &edges);
    }
}

/// The op that is being folded.
struct Folder<'f, 'a> {
    function: &'f mut Function<'a>,
    op: Op,
    /// MLIR's op, if the instruction has two.
    kind: OpKind,
    ty: Type,
}

impl Folder<'_, '_> {
    fn on_constants(&mut self) -> Option<Value> {
        let function = &mut *self.function;
        let operands: SmallVec<[_; 4]> =
            function.body.operands(self.op).iter().map(|&it| function.constant(it)).collect::<Option<_>>()?;
        Some(function.make_constant(constants::evaluate(function, self.op, &operands)?))
    }

    fn simplify(&mut self, operands: &[Value]) -> Option<Value> {
        let class = self.function.context.class_of(self.ty);
        match (self.kind, operands) {
            (op::Load, &[pointer]) => self.load_component(pointer),
            (op::AccessChain, _) => self.access_chain(operands),
            (COPY_OBJECT, &[original]) => self.exactly(original),
            (op::Image, &[sampled]) => {
                self.exactly(self.function.operands_of::<2>(sampled, OpKind::of_opcode(opcode::SampledImage))?[0])
            }
            _ if class.intersects(TypeClass::COOPERATIVE | TypeClass::TENSOR)
                || !self.function.facts.is_plain_data(self.ty) =>
            {
                None
            }
            (op::CompositeExtract, &[whole]) => self.extract(whole),
            (op::CompositeInsert | op::CompositeConstruct | op::VectorShuffle, _)
                if class.contains(TypeClass::VECTOR) =>
            {
                self.rebuild_vector()
            }
            (op::CompositeConstruct, _) => self.construct(operands),
            (op::VectorExtractDynamic | op::VectorInsertDynamic, _) => self.dynamic_index(operands),
            (op::Select, &[condition, x, y]) => self.select(condition, x, y),
            (op::Bitcast, &[x]) => self.bitcast(x),
            _ if class.contains(TypeClass::BOOL) => self.logic(operands),
            _ if class.intersects(TypeClass::UNSIGNED) => self.integer(operands),
            _ if class.intersects(TypeClass::FLOAT) && !self.function.facts.has_float_controls => self.float(operands),
            _ => None,
        }
    }

    /// A value that is already there, if it has the op's type.
    fn exactly(&self, value: Value) -> Option<Value> {
        (self.function.type_of(value) == self.ty).then_some(value)
    }

    fn build(&mut self, kind: OpKind, operands: &[Value]) -> Option<Value> {
        Some(self.function.build(self.op, kind, operands, self.ty))
    }

    fn splat(&mut self, bits: u64) -> Option<Value> {
        Some(self.function.make_lanes(&[bits], self.ty))
    }

    fn access_chain(&mut self, operands: &[Value]) -> Option<Value> {
        let [base, indices @ ..] = operands else { return None };
        if indices.is_empty() {
            return self.exactly(*base);
        }
        let (parent, _) = self.function.definition(*base).filter(|&(_, kind)| kind == op::AccessChain)?;
        let mut joined = self.function.operands(parent);
        joined.extend_from_slice(indices);
        self.build(op::AccessChain, &joined)
    }

    /// One load of an input vector serves all its components.
    fn load_component(&mut self, pointer: Value) -> Option<Value> {
        let function = &mut *self.function;
        let [input, index] = function.operands_of(pointer, op::AccessChain)?;
        let vector = function.pointee(input).filter(|&ty| function.context.class_of(ty).contains(TypeClass::VECTOR))?;
        let is_possible = function.storage(input) == Some(storage_class::Input)
            && function.is_defined_by(input, op::AddressOf)
            && function.can_always_run(self.op)
            && function.facts.is_plain_data(vector);
        let index = function.splat(index).filter(|_| is_possible)?;
        let whole = function.load(self.op, input);
        Some(function.build_indexed(self.op, op::CompositeExtract, &[whole], &[index as u32], self.ty))
    }

    fn bitcast(&mut self, x: Value) -> Option<Value> {
        self.exactly(x).or_else(|| {
            let [source] = self.function.operands_of(x, op::Bitcast)?;
            let (context, from) = (self.function.context, self.function.type_of(source));
            let is_alike =
                context.bit_width(context.scalar_of(from))? == context.bit_width(context.scalar_of(self.ty))?;
            self.exactly(source).or_else(|| self.build_if(is_alike, op::Bitcast, &[source]))
        })
    }

    fn build_if(&mut self, holds: bool, kind: OpKind, operands: &[Value]) -> Option<Value> {
        if holds { self.build(kind, operands) } else { None }
    }
}
