//! Making constants, variables and ops in an open function.

use super::{Function, RELAXED_PRECISION};
use spirula_analysis::constants::{Constant, lanes};
use spirula_ir::grammar::{Instruction, opcode, storage_class};
use spirula_ir::{Attr, NamedAttr, NewOp, Op, OpKind, OpView, Str, Type, Value, names, op, rules};

impl Function<'_> {
    /// The one value of an op that stands for something at module scope, and has at most one attribute.
    pub(super) fn intern(&mut self, kind: OpKind, attrs: &[NamedAttr], ty: Type) -> Value {
        let key = (kind, attrs.first().map_or(Attr::UNIT, |entry| entry.value), ty);
        *self.pooled.entry(key).or_insert_with(|| {
            let op = self.body.create(NewOp::new(kind).attrs(attrs).results(&[ty]));
            self.pool.push(op);
            self.body.result(op).expect("it was given a result")
        })
    }

    pub fn make_constant(&mut self, Constant { value, ty }: Constant) -> Value {
        self.intern(op::Constant, &[NamedAttr::new(names::VALUE, value)], ty)
    }

    /// A scalar or a vector. One lane stands for all.
    pub fn make_lanes(&mut self, bits: &[u64], ty: Type) -> Value {
        self.make_constant(Constant { value: lanes::to_attr(self.context, ty, bits), ty })
    }

    pub fn undefined(&mut self, ty: Type) -> Value {
        self.intern(op::Undef, &[], ty)
    }

    /// The value of a symbol that is no variable.
    pub fn reference(&mut self, symbol: Str, ty: Type) -> Value {
        self.intern(op::ReferenceOf, &[NamedAttr::new(names::SPEC_CONST, Attr::symbol(symbol))], ty)
    }

    pub fn add_variable(&mut self, pointee: Type) -> Value {
        let class = Attr::enumerant(spirula_ir::grammar::EnumKind::StorageClass, storage_class::Function);
        let (attrs, pointer) = (
            [NamedAttr::new(names::STORAGE_CLASS, class)],
            self.context.pointer_type(pointee, storage_class::Function),
        );
        let op = self.body.create(NewOp::new(op::Variable).attrs(&attrs).results(&[pointer]));
        self.variables.push(op);
        self.result(op)
    }

    /// Creates an op before `anchor`, on its source line.
    pub fn insert(&mut self, anchor: Op, new: NewOp) -> Op {
        let op = self.body.create(new.at(self.body.origin(anchor)));
        self.body.insert_before(anchor, op);
        self.loosen(op);
        op
    }

    /// MLIR's ops are narrower than their instructions. One that breaks its rules becomes the grammar's op.
    pub fn loosen(&mut self, op: Op) {
        let kind = self.body.kind(op);
        if rules::check_alone(&OpView::new(self.context, &self.body, op)).is_ok() {
            return;
        }
        let Some(index) = kind.opcode().and_then(Instruction::core_index) else { return };
        self.body.set_kind(op, OpKind::grammar_op(index));
        if matches!(kind.opcode(), Some(opcode::CompositeExtract | opcode::CompositeInsert))
            && let Some(path) = self.body.remove_attr(op, names::INDICES)
        {
            self.body.set_attr(op, const { names::name("indexes") }, path);
        }
    }

    /// An op with one result. If that stands in for the anchor's, it has the anchor's precision.
    pub fn build_with(&mut self, anchor: Op, kind: OpKind, operands: &[Value], attrs: &[NamedAttr], ty: Type) -> Value {
        let op = self.insert(anchor, NewOp::new(kind).operands(operands).attrs(attrs).results(&[ty]));
        if self.body.result_type(anchor) == Some(ty) && self.body.attr(anchor, RELAXED_PRECISION).is_some() {
            self.body.set_attr(op, RELAXED_PRECISION, Attr::UNIT);
        }
        self.result(op)
    }

    pub fn build(&mut self, anchor: Op, kind: OpKind, operands: &[Value], ty: Type) -> Value {
        self.build_with(anchor, kind, operands, &[], ty)
    }

    /// An extract, an insert or a shuffle.
    pub fn build_indexed(&mut self, anchor: Op, kind: OpKind, operands: &[Value], path: &[u32], ty: Type) -> Value {
        let name = if kind == op::VectorShuffle { names::COMPONENTS } else { names::INDICES };
        self.build_with(anchor, kind, operands, &[NamedAttr::new(name, self.context.i32_array(path))], ty)
    }

    pub fn pointee(&self, pointer: Value) -> Option<Type> {
        Some(self.context.pointee(self.type_of(pointer))?.0)
    }

    pub fn load(&mut self, anchor: Op, pointer: Value) -> Value {
        let ty = self.pointee(pointer).expect("only a typed pointer is loaded from");
        self.build(anchor, op::Load, &[pointer], ty)
    }

    pub fn store(&mut self, anchor: Op, pointer: Value, value: Value) {
        self.insert(anchor, NewOp::new(op::Store).operands(&[pointer, value]));
    }
}
