//! Short ways to build SPIR-V ops, for the patterns and the compiler alike.

use crate::globals::{Global, Request};
use crate::state::Converter;
use spirula_analysis::constants::{lanes, scalar};
use spirula_ir::grammar::{EnumKind, storage_class};
use spirula_ir::{Attr, Block, Context, NamedAttr, NewOp, OpKind, Str, Successor, Traits, Type, Value, names, op};
use spirula_rewrite::source_folds::constant_of;

pub fn enumerant(name: Str, kind: EnumKind, value: u32) -> NamedAttr {
    NamedAttr::new(name, Attr::enumerant(kind, value))
}

pub trait Emit<'a, 'b> {
    fn converter(&mut self) -> &mut Converter<'a, 'b>;

    fn context(&mut self) -> &'a Context {
        self.converter().conversion.types.context
    }

    fn value_type(&mut self, value: Value) -> Type {
        self.converter().type_of(value)
    }

    fn constant(&mut self, value: Attr, ty: Type) -> Value {
        self.converter().build_with(op::Constant, &[], &[NamedAttr::new(names::VALUE, value)], ty)
    }

    /// A constant of a number type with these bits, or a vector of it.
    fn int(&mut self, ty: Type, bits: i64) -> Value {
        let context = self.context();
        self.constant(lanes::splat(context, ty, bits as u64 & lanes::ones(lanes::width(context, ty))), ty)
    }

    fn float(&mut self, ty: Type, value: f64) -> Value {
        let context = self.context();
        self.int(ty, lanes::from_float(context, context.scalar_of(ty), value).unwrap_or(0) as i64)
    }

    /// 0 or 1, of any type of numbers.
    fn small(&mut self, ty: Type, value: u8) -> Value {
        let context = self.context();
        self.int(ty, lanes::from_float(context, context.scalar_of(ty), value.into()).unwrap_or(value.into()) as i64)
    }

    /// The bits of a scalar constant.
    fn known(&mut self, value: Value) -> Option<u64> {
        let converter = self.converter();
        converter.context.int_bits(constant_of(converter.body, value)?)
    }

    /// An op whose result has the type of its first operand.
    fn apply(&mut self, kind: OpKind, operands: &[Value]) -> Value {
        let ty = self.value_type(operands[0]);
        self.converter().build(kind, operands, ty)
    }

    /// An op that gives a boolean for each lane.
    fn test(&mut self, kind: OpKind, operands: &[Value]) -> Value {
        let ty = self.value_type(operands[0]);
        let ty = self.context().with_scalar(ty, Type::I1);
        self.converter().build(kind, operands, ty)
    }

    fn cast(&mut self, kind: OpKind, value: Value, ty: Type) -> Value {
        if self.value_type(value) == ty { value } else { self.converter().build(kind, &[value], ty) }
    }

    fn select(&mut self, condition: Value, x: Value, y: Value) -> Value {
        let ty = self.value_type(x);
        self.converter().build(op::Select, &[condition, x, y], ty)
    }

    /// 1 or 0.
    fn bool_to_number(&mut self, condition: Value, ty: Type) -> Value {
        let (zero, one) = (self.small(ty, 0), self.small(ty, 1));
        self.select(condition, one, zero)
    }

    /// An op on two integer scalars, unless their being constants tells the result.
    fn folded(&mut self, kind: OpKind, x: Value, y: Value) -> Value {
        let (ty, left, right) = (self.value_type(x), self.known(x), self.known(y));
        let width = lanes::width(self.context(), ty);
        let narrow_mask = {
            let converter = self.converter();
            let widened = converter.body.defining_op(x).filter(|&found| converter.body.kind(found) == op::UConvert);
            widened.map_or(u64::MAX, |found| {
                lanes::ones(converter.view(found).width(converter.view(found).operand_type(0)))
            })
        };
        match (kind, left, right) {
            (
                op::IAdd | op::ISub | op::ShiftLeftLogical | op::ShiftRightArithmetic | op::ShiftRightLogical,
                _,
                Some(0),
            ) => x,
            (op::IMul | op::SDiv | op::UDiv, _, Some(1)) => x,
            (op::IMul | op::BitwiseAnd, _, Some(0)) => y,
            (op::BitwiseAnd, _, Some(mask)) if narrow_mask & !mask == 0 => x,
            (_, Some(left), Some(right)) if let Ok(bits) = scalar::integer(kind, left, right, width) => {
                self.int(ty, bits as i64)
            }
            (_, Some(_), None) if kind.is(Traits::COMMUTATIVE) => self.apply(kind, &[y, x]),
            _ => self.apply(kind, &[x, y]),
        }
    }

    fn extract(&mut self, composite: Value, index: usize) -> Value {
        let (context, ty) = (self.context(), self.value_type(composite));
        let indices = [NamedAttr::new(names::INDICES, context.i32_array(&[index as u32]))];
        let element = context.element_type(ty, index).unwrap_or(ty);
        self.converter().build_with(op::CompositeExtract, &[composite], &indices, element)
    }

    fn insert(&mut self, value: Value, composite: Value, index: usize) -> Value {
        let indices = [NamedAttr::new(names::INDICES, self.context().i32_array(&[index as u32]))];
        let ty = self.value_type(composite);
        self.converter().build_with(op::CompositeInsert, &[value, composite], &indices, ty)
    }

    fn variable(&mut self, ty: Type) -> Value {
        let storage = [enumerant(names::STORAGE_CLASS, EnumKind::StorageClass, storage_class::Function)];
        let pointer = self.context().pointer_type(ty, storage_class::Function);
        self.converter().build_with(op::Variable, &[], &storage, pointer)
    }

    /// The type that a pointer points at, and its storage class.
    fn target_of(&mut self, pointer: Value) -> (Type, u32) {
        let ty = self.value_type(pointer);
        self.context().pointee(ty).expect("only pointers are followed")
    }

    /// A pointer into what another points at. Any struct on the way has one member.
    fn access(&mut self, pointer: Value, indices: &[Value]) -> Value {
        let ((whole, storage), context) = (self.target_of(pointer), self.context());
        let part = indices.iter().fold(whole, |ty, _| context.element_type(ty, 0).unwrap_or(ty));
        let operands: smallvec::SmallVec<[Value; 4]> = [pointer].into_iter().chain(indices.iter().copied()).collect();
        self.converter().build(op::AccessChain, &operands, context.pointer_type(part, storage))
    }

    fn load(&mut self, pointer: Value, attrs: &[NamedAttr]) -> Value {
        let (ty, _) = self.target_of(pointer);
        self.converter().build_with(op::Load, &[pointer], attrs, ty)
    }

    fn store(&mut self, pointer: Value, value: Value, attrs: &[NamedAttr]) {
        self.converter().create(NewOp::new(op::Store).operands(&[pointer, value]).attrs(attrs));
    }

    fn atomic(&mut self, kind: OpKind, pointer: Value, value: Value, scope: u32, semantics: u32) -> Value {
        let scope = enumerant(names::MEMORY_SCOPE, EnumKind::Scope, scope);
        let (attrs, ty) =
            ([scope, enumerant(names::SEMANTICS, EnumKind::MemorySemantics, semantics)], self.value_type(value));
        self.converter().build_with(kind, &[pointer, value], &attrs, ty)
    }

    /// A barrier for the invocations of a workgroup.
    fn barrier(&mut self, semantics: u32) {
        let scope = |name| enumerant(name, EnumKind::Scope, spirula_ir::grammar::scope::Workgroup);
        let semantics = enumerant(names::MEMORY_SEMANTICS, EnumKind::MemorySemantics, semantics);
        self.converter().create(NewOp::new(op::ControlBarrier).attrs(&[
            scope(names::EXECUTION_SCOPE),
            scope(names::MEMORY_SCOPE),
            semantics,
        ]));
    }

    /// An op of a subgroup, whose result has the type of its first operand.
    fn in_subgroup(&mut self, kind: OpKind, operands: &[Value]) -> Value {
        let (ty, scope) = (self.value_type(operands[0]), spirula_ir::grammar::scope::Subgroup);
        self.converter().build_with(kind, operands, &[enumerant(names::EXECUTION_SCOPE, EnumKind::Scope, scope)], ty)
    }

    fn address_of(&mut self, global: Global, pointer: Type) -> Value {
        let converter = self.converter();
        let address = converter.create(NewOp::new(op::AddressOf).results(&[pointer]));
        converter.conversion.requests.push(Request { address, global });
        converter.body.result(address).expect("it was given a result")
    }

    fn built_in(&mut self, built_in: u32, ty: Type) -> Value {
        let pointer = self.context().pointer_type(ty, storage_class::Input);
        let address = self.address_of(Global::BuiltIn(built_in), pointer);
        self.load(address, &[])
    }

    /// A terminator with its own operands, and a successor for each edge.
    fn branch(&mut self, kind: OpKind, own: &[Value], edges: &[(Block, &[Value])], attrs: &[NamedAttr]) {
        let operands: smallvec::SmallVec<[Value; 8]> =
            own.iter().chain(edges.iter().flat_map(|edge| edge.1)).copied().collect();
        let successor =
            |&(block, arguments): &(Block, &[Value])| Successor { block, argument_count: arguments.len() as u32 };
        let successors: smallvec::SmallVec<[Successor; 2]> = edges.iter().map(successor).collect();
        self.converter().create(NewOp::new(kind).operands(&operands).successors(&successors).attrs(attrs));
    }
}

impl<'a, 'b> Emit<'a, 'b> for Converter<'a, 'b> {
    #[inline]
    fn converter(&mut self) -> &mut Self {
        self
    }
}
