//! Which op an op may be taken for.
//!
//! An instruction that MLIR's op cannot hold, such as a sum of mixed signs, is a grammar op, whose types nothing has
//! checked. The optimizer treats it as MLIR's op only where it can see that it has the form that the steps rely on.

use super::Function;
use spirula_ir::grammar::opcode;
use spirula_ir::{Op, OpKind, Traits, Type, TypeClass, Value, op};

impl Function<'_> {
    #[inline]
    pub fn kind(&self, op: Op) -> OpKind {
        let kind = self.body.kind(op);
        if kind.is(Traits::GRAMMAR) && self.is_regular(op, kind.twin()) { kind.twin() } else { kind }
    }

    #[inline]
    pub fn is_access_chain(&self, op: Op) -> bool {
        match self.body.kind(op) {
            op::AccessChain => true,
            kind => {
                matches!(kind.opcode(), Some(opcode::AccessChain | opcode::InBoundsAccessChain))
                    && self.is_regular(op, op::AccessChain)
            }
        }
    }

    /// The type that some indices lead to.
    pub fn type_at(&self, ty: Type, path: &[Value]) -> Option<Type> {
        path.iter().try_fold(ty, |ty, &index| match self.context.struct_body(ty) {
            Some(body) => Some(body.members.get(self.splat(self.resolve(index))? as usize)?.ty),
            None => self.context.element_type(ty, 0),
        })
    }

    fn is_regular(&self, op: Op, twin: OpKind) -> bool {
        let (context, body, result) = (self.context, &self.body, self.body.result_type(op));
        let is_whole_number = |ty: Type| {
            let class = context.class_of(ty);
            class.intersects(TypeClass::SCALAR | TypeClass::VECTOR)
                && class.intersects(TypeClass::UNSIGNED | TypeClass::BOOL)
        };
        let has_only_values = || !body.attrs(op).iter().any(|entry| body.def(op).is_inherent(entry.name));
        match (twin, body.operands(op)) {
            (op::Load, &[pointer]) => result.is_some() && self.pointee(pointer) == result,
            (op::Store, &[pointer, value]) => self.pointee(pointer) == Some(self.type_of(value)),
            (op::AccessChain, &[base, ref path @ ..]) => {
                let reached = self.pointee(base).and_then(|ty| self.type_at(ty, path)).zip(self.storage(base));
                let is_index = |&index: &Value| {
                    context.class_of(self.type_of(index)).contains(TypeClass::SCALAR)
                        && is_whole_number(self.type_of(index))
                };
                has_only_values()
                    && path.iter().all(is_index)
                    && reached.is_some()
                    && reached == result.and_then(|ty| context.pointee(ty))
            }
            (op::CompositeConstruct | op::CompositeExtract | op::CompositeInsert | op::VectorShuffle, _) => false,
            (op::VectorExtractDynamic | op::VectorInsertDynamic | op::Select, _) => false,
            (_, operands) => {
                let is_alike = |ty: Type| {
                    is_whole_number(ty)
                        && result.is_some_and(|it| context.element_count(it) == context.element_count(ty))
                };
                twin.is(Traits::PURE)
                    && has_only_values()
                    && operands.iter().map(|&it| self.type_of(it)).chain(result).all(is_alike)
            }
        }
    }
}
