//! That the attribute of a constant or a global spells a value of its type.

use crate::llvm::types::Form;
use crate::rules::{Checked, broken};
use crate::{Attr, AttrKind, Context, Record, Set, Type, grow_stack};

pub(super) fn check(context: &Context, value: Attr, ty: Type) -> Checked {
    check_part(context, value, ty, &mut Set::default())
}

/// `seen` has the aggregates that were checked before, so that a part which is shared costs once.
fn check_part(context: &Context, value: Attr, ty: Type, seen: &mut Set<(Attr, Type)>) -> Checked {
    let fits = match (context.attr(value), Form::of(context, ty)) {
        (_, Form::Unknown) | (AttrKind::Int { .. }, Form::Int(_)) | (AttrKind::Symbol(_), Form::Pointer(_)) => true,
        (AttrKind::Record(Record::LlvmZero | Record::LlvmUndef | Record::LlvmPoison | Record::Opaque, _), _) => true,
        (AttrKind::Float { ty: own, .. }, form) => own == ty || context.bit_width(own).map(Form::Int) == Some(form),
        (AttrKind::String(text), form) => form == Form::Array(Type::I8, context.bytes(text).len() as u64),
        (AttrKind::Dense { .. } | AttrKind::Record(Record::DenseResource, _), _) => {
            context.type_of_attr(value).is_some_and(|own| has_same_scalars(context, own, ty))
        }
        (AttrKind::Array(items), form) if form.is_aggregate() && form.count() == items.len() as u64 => {
            if seen.insert((value, ty)) {
                for (&item, part) in items.iter().zip((0..).map_while(|index| form.element(index))) {
                    grow_stack(|| check_part(context, item, part, seen))?;
                }
            }
            true
        }
        _ => false,
    };
    if fits { Ok(()) } else { Err(broken("value", "has something else where it needs a constant of {}", &[ty])) }
}

/// Whether arrays and vectors within each other hold as many scalars as dense elements do, and of their kind.
fn has_same_scalars(context: &Context, dense: Type, mut ty: Type) -> bool {
    let (own, mut count) = (context.scalar_of(dense), 1u64);
    loop {
        match Form::of(context, ty) {
            form @ (Form::Array(element, _) | Form::Vector(element, _)) => {
                (ty, count) = (element, count.saturating_mul(form.count()));
            }
            Form::Unknown => return true,
            form => {
                let is_alike = own == ty || context.bit_width(own).map(Form::Int) == Some(form);
                return is_alike && context.element_count(dense) == Some(count);
            }
        }
    }
}
