//! How the attribute of a constant lines up with its type.

use crate::{Attr, AttrKind, Container, Context, OpKind, Record, Type, TypeKind, limits, op};

/// Whether an op only stands for something at module scope, and so takes no room in its block.
#[inline]
pub fn is_module_level(kind: OpKind) -> bool {
    matches!(
        kind,
        op::Constant
            | op::AddressOf
            | op::ReferenceOf
            | op::Undef
            | op::EXTConstantCompositeReplicate
            | op::SpecConstantOperation
            | op::GraphConstantARM
    )
}

/// The type and the number of the constituents of a composite constant. A tensor's are its rows; a struct gives its first.
pub fn constituents(context: &Context, ty: Type) -> Option<(Type, Option<u64>)> {
    match &context[ty] {
        TypeKind::Shaped { container: Container::ArmTensor, element, shape: Some(shape), .. } => {
            let (&count, inner) = shape.split_first()?;
            let row = TypeKind::Shaped {
                container: Container::ArmTensor,
                element: *element,
                shape: Some(inner.into()),
                trailer: Box::default(),
            };
            Some((if inner.is_empty() { *element } else { context.intern_type(row) }, count.try_into().ok()))
        }
        TypeKind::CooperativeMatrix { element, .. } => Some((*element, Some(1))),
        TypeKind::Grammar { operands, .. } => Some((operands.first()?.as_type()?, None)),
        _ => Some((context.element_type(ty, 0)?, context.element_count(ty))),
    }
}

/// The type of the value that a replicated composite repeats. A tensor of any rank repeats a scalar, unless it is given a row.
pub fn repeated_type(context: &Context, ty: Type, value: Attr) -> Option<Type> {
    let is_row = matches!(
        context.attr(value),
        AttrKind::Array(_) | AttrKind::Dense { .. } | AttrKind::Record(Record::Replicate, _)
    );
    match context[ty] {
        TypeKind::Shaped { element, .. } if !is_row => Some(element),
        _ => Some(constituents(context, ty)?.0),
    }
}

/// Whether a value is a constant of a type, as far as its first scalar tells.
fn fits(context: &Context, mut value: Attr, mut ty: Type) -> bool {
    while let Some(&first) = context.items(value).and_then(<[_]>::first) {
        let Some((element, _)) = constituents(context, ty) else {
            return matches!(context[ty], TypeKind::Grammar { .. });
        };
        (value, ty) = (first, element);
    }
    context.type_of_attr(value).is_none_or(|own| own == ty)
}

/// The constant that `spirv.EXT.ConstantCompositeReplicate` stands for. Its value may be repeated several levels down.
pub fn replicated(context: &Context, ty: Type, value: Attr) -> Option<Attr> {
    let (mut whole, mut level) = (value, ty);
    for _ in 0..limits::TYPE_DEPTH {
        level = repeated_type(context, level, value)?;
        whole = context.record(Record::Replicate, &[Some(whole)]);
        if fits(context, value, level) {
            return Some(whole);
        }
    }
    None
}
