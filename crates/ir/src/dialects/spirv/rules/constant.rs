//! Whether an attribute is a constant of a type.

use crate::rules::{Checked, Violation, broken, require, require_type};
use crate::{
    Attr, AttrKind, Body, Context, OpKind, OpView, Record, Set, Type, TypeClass, TypeKind, Value, grow_stack, names, op,
};

#[inline]
pub(super) fn check(subject: &OpView<'_>, kind: OpKind) -> Checked {
    let &OpView { context, result, .. } = subject;
    let value = subject.attr(names::VALUE).unwrap_or(Attr::UNIT);
    match kind {
        op::Constant => check_constant(context, value, result),
        op::GlobalConstant => {
            check_constant(context, value, subject.attr(names::RESULT_TYPE).and_then(Attr::as_type).unwrap_or(result))
        }
        _ => check_replicated(context, value, result),
    }
}

/// The value of an integer `spirv.Constant`.
#[inline]
pub fn integer(user: &OpView<'_>, value: Value) -> Option<i64> {
    let definition = user.body.defining_op(value).filter(|&found| user.body.kind(found) == op::Constant)?;
    user.context.int_value(user.body.attr(definition, names::VALUE)?)
}

/// Whether a constant instruction gives the value. It may be a specialization constant.
pub(super) fn is_constant(body: &Body, value: Value) -> bool {
    let kinds = [op::Constant, op::ReferenceOf, op::SpecConstantOperation, op::EXTConstantCompositeReplicate];
    body.defining_op(value).is_some_and(|found| kinds.contains(&body.kind(found)))
}

/// The value must be an element of the result, at some depth.
fn check_replicated(context: &Context, value: Attr, result: Type) -> Checked {
    let is_tensor = |ty: Type| context.class_of(ty) == TypeClass::TENSOR;
    let fits = |ty: Type| match (context.type_of_attr(value), context.items(value)) {
        (Some(own), _) if matches!(context[own], TypeKind::Matrix { .. }) => check_constant(context, value, ty).is_ok(),
        (Some(own), _) => {
            own == ty || is_tensor(own) && is_tensor(result) && own != result && context.scalar_of(own) == ty
        }
        (_, Some(items)) => {
            context.element_count(ty).is_none_or(|count| count == items.len() as u64)
                && check_constant(context, value, ty).is_ok()
        }
        _ => matches!(context.attr(value), AttrKind::Record(Record::Null | Record::Undef | Record::Replicate, _)),
    };
    let mut levels = std::iter::successors(context.element_type(result, 0), |&ty| context.element_type(ty, 0));
    require(levels.by_ref().take(crate::limits::TYPE_DEPTH).any(fits), "the value is not an element of {}", &[result])
}

/// Checks that an attribute is a constant of a type. The types of the symbols in it are not known here.
#[inline]
pub fn check_constant(context: &Context, value: Attr, ty: Type) -> Result<(), Violation> {
    match context.attr(value) {
        AttrKind::Int { ty: own, .. } | AttrKind::Float { ty: own, .. } => require_type("value", own, ty),
        AttrKind::Dense { ty: own, .. }
            if own == ty && !context.class_of(ty).intersects(TypeClass::COOPERATIVE | TypeClass::MATRIX) =>
        {
            Ok(())
        }
        _ if context.sound_constants.read().is_ok_and(|sound| sound.contains(&(value, ty))) => Ok(()),
        _ => {
            let mut constants = Constants { context, seen: Set::default(), elements: 0 };
            constants.check(value, ty)?;
            if constants.elements > LARGE
                && let Ok(mut sound) = context.sound_constants.write()
            {
                sound.insert((value, ty));
            }
            Ok(())
        }
    }
}

/// A constant with more elements is remembered once it is checked.
const LARGE: usize = 64;

struct Constants<'a> {
    context: &'a Context,
    /// Shared parts are checked once.
    seen: Set<(Attr, Type)>,
    elements: usize,
}

impl Constants<'_> {
    fn check(&mut self, value: Attr, ty: Type) -> Checked {
        let context = self.context;
        match context.attr(value) {
            AttrKind::Int { ty: own, .. } | AttrKind::Float { ty: own, .. } => require_type("value", own, ty),
            AttrKind::Dense { ty: own, data } => {
                let is_splat = data.len() <= context.element_bytes(context.scalar_of(own));
                let is_cooperative = context.class_of(ty).contains(TypeClass::COOPERATIVE);
                require(is_splat || !is_cooperative, "all elements of {} must be equal", &[ty])?;
                self.check_dense(own, ty)
            }
            AttrKind::Record(Record::DenseResource, _) => {
                self.check_dense(context.type_of_attr(value).unwrap_or(Type::NONE), ty)
            }
            AttrKind::Symbol(_) | AttrKind::Record(Record::Null | Record::Undef, _) => Ok(()),
            AttrKind::Record(Record::Constant, &[Some(inner), _]) => {
                let own = context.type_of_attr(value).unwrap_or(Type::NONE);
                if context.class_of(ty) != TypeClass::TENSOR {
                    require_type("value", own, ty)?;
                }
                grow_stack(|| self.check(inner, own))
            }
            AttrKind::Record(Record::Replicate, &[Some(inner)]) => self.check_element(inner, ty, 0),
            AttrKind::Array(items) if self.seen.insert((value, ty)) => self.check_list(items, ty),
            AttrKind::Array(_) => Ok(()),
            _ => Err(broken("value", "is not a constant of {}", &[ty])),
        }
    }

    /// Dense data also stands for nested arrays of as many scalars.
    fn check_dense(&self, own: Type, ty: Type) -> Checked {
        let is_matrix = self.context.class_of(own).contains(TypeClass::MATRIX);
        require(!is_matrix, "the elements of {} cannot stand here; list its columns", &[own])?;
        if own == ty {
            return Ok(());
        }
        let (mut element, mut count) = (ty, Some(1u64));
        while let TypeKind::Array { element: inner, .. } = self.context[element] {
            count =
                count.zip(self.context.element_count(element)).and_then(|(outer, length)| outer.checked_mul(length));
            element = inner;
        }
        let fits = element != ty && element == self.context.scalar_of(own) && count == self.context.element_count(own);
        require(fits, "the elements of {} do not make a {}", &[own, ty])
    }

    fn check_element(&mut self, value: Attr, composite: Type, index: usize) -> Checked {
        match self.context.element_type(composite, index) {
            // The parts of a tensor, and of a type that only the grammar knows, may have types that it does not spell.
            _ if self.context.class_of(composite).intersects(TypeClass::TENSOR | TypeClass::GRAMMAR) => Ok(()),
            Some(element) => grow_stack(|| self.check(value, element)),
            None => Err(broken("value", "has elements that {} lacks", &[composite])),
        }
    }

    fn check_list(&mut self, items: &[Attr], ty: Type) -> Checked {
        self.elements += items.len();
        let class = self.context.class_of(ty);
        let is_plain = |&item: &Attr| matches!(self.context.attr(item), AttrKind::Int { .. } | AttrKind::Float { .. });
        require(!class.contains(TypeClass::VECTOR) || !items.iter().all(is_plain), "write {} as dense<…>", &[ty])?;
        let is_unsized = matches!(self.context[ty], TypeKind::RuntimeArray { .. });
        require(!is_unsized, "{} has no length, and so no constants", &[ty])?;
        // MLIR does not count the elements of an array. The writer does.
        let is_whole = class.intersects(TypeClass::ARRAY | TypeClass::TENSOR | TypeClass::GRAMMAR)
            || class.contains(TypeClass::COOPERATIVE) && items.len() == 1
            || self.context.element_count(ty) == Some(items.len() as u64);
        require(is_whole, "this list does not make a {}", &[ty])?;
        // Weights are long arrays of plain numbers.
        if let TypeKind::Array { element, .. } = self.context[ty]
            && items.iter().all(|item| item.small_scalar().is_some_and(|(own, _)| own == element))
        {
            return Ok(());
        }
        items.iter().enumerate().try_for_each(|(index, &item)| self.check_element(item, ty, index))
    }
}
