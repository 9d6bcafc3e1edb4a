//! The rules that an op's [`Shape`](crate::ops::Shape) states.

use super::{Checked, Subject, broken, require, require_type};
use crate::ops::{Arg, AttrClass, Derivation, Role};
use crate::{Attr, AttrKind, Context, OpDef, Traits, Type, TypeClass, TypeKind};
use spirula_grammar::Quantifier;

fn is_i32(attr: Attr) -> bool {
    attr.as_u32().is_some_and(|bits| attr == Attr::i32(bits))
}

#[inline]
fn is_of_class(context: &Context, attr: Attr, class: AttrClass) -> bool {
    let all = |holds: &dyn Fn(Attr) -> bool| context.items(attr).is_some_and(|all| all.iter().all(|&one| holds(one)));
    match class {
        AttrClass::Any => true,
        AttrClass::Bool => attr.as_bool().is_some(),
        AttrClass::I32 => is_i32(attr),
        AttrClass::Alignment => {
            is_i32(attr) && attr.as_u32().is_some_and(|bytes| bytes.is_power_of_two() && bytes < 1 << 31)
        }
        AttrClass::String => attr.as_string().is_some(),
        AttrClass::Symbol => attr.as_symbol().is_some(),
        AttrClass::Type => attr.as_type().is_some(),
        AttrClass::Enum(kind) => attr.as_enum(kind).is_some(),
        AttrClass::Record(record) => context.fields(attr, record).is_some(),
        AttrClass::Array => context.items(attr).is_some(),
        AttrClass::I32Array => all(&is_i32),
        AttrClass::SymbolArray => all(&|item| item.as_symbol().is_some()),
        AttrClass::DictionaryArray => all(&|item| context.entries(item).is_some()),
        AttrClass::Dense => matches!(context.attr(attr), AttrKind::Dense { ty, .. }
            if matches!(context[context.scalar_of(ty)], TypeKind::Int { .. })),
    }
}

#[cold]
fn describe_attr_class(class: AttrClass) -> String {
    match class {
        AttrClass::Enum(kind) => return format!("must be a #spirv.{} attribute", kind.info().mnemonic),
        AttrClass::Record(record) => return format!("must be a #spirv.{} attribute", record.mnemonic()),
        AttrClass::Any => "must be an attribute",
        AttrClass::Bool => "must be true or false",
        AttrClass::I32 => "must be an i32",
        AttrClass::Alignment => "must be an i32 that is a power of two",
        AttrClass::String => "must be a string",
        AttrClass::Symbol => "must be a symbol",
        AttrClass::Type => "must be a type",
        AttrClass::Array => "must be an array",
        AttrClass::I32Array => "must be an array of i32",
        AttrClass::SymbolArray => "must be an array of symbols",
        AttrClass::DictionaryArray => "must be an array of dictionaries",
        AttrClass::Dense => "must be dense integers",
    }
    .into()
}

/// Whether a type is the one that follows from `source`. A boolean vector is compared without being interned.
#[inline]
fn check_derived(subject: &Subject, arg: &Arg, derivation: Derivation, source: Type, found: Type) -> Checked {
    let is_boolean = || subject.context.scalar_of(found) == Type::I1;
    if derivation == Derivation::Boolean && is_boolean() && subject.components(found) == subject.components(source) {
        return Ok(());
    }
    match derivation.apply(subject.context, source) {
        Some(wanted) => require_type(arg.name, found, wanted),
        None => Err(broken(arg.name, "cannot follow from {}", &[source])),
    }
}

fn check_same_shape(subject: &Subject) -> Checked {
    let shape_of = |ty: Type| match subject.context[ty] {
        TypeKind::CooperativeMatrix { rows, columns, .. } => (rows, Some(columns)),
        _ => (subject.components(ty), None),
    };
    subject.operands.iter().map(|&operand| subject.body.type_of(operand)).try_for_each(|ty| {
        require(shape_of(ty) == shape_of(subject.result), "{} and {} must have the same shape", &[ty, subject.result])
    })
}

#[inline]
pub(super) fn check(subject: &Subject, def: &OpDef) -> Checked {
    let &Subject { context, body, op, .. } = subject;
    let (mut operands, mut results) = (subject.operands.iter().copied(), body.results(op));
    let mut types = [None; 8];
    // Neighbours tend to have one type, whose class is then looked up once.
    let mut last = (Type::NONE, TypeClass::VOID);
    for (arg, slot) in def.shape.args().iter().zip(&mut types) {
        let (allowed, is_operand) = match arg.role {
            Role::Operand(allowed) => (allowed, true),
            Role::Result(allowed) => (allowed, false),
            Role::Attr(name, class) => {
                match subject.attr(name) {
                    Some(attr) if !is_of_class(context, attr, class) => {
                        return Err(broken(arg.name, describe_attr_class(class), &[]));
                    }
                    None if arg.quantifier == Quantifier::One => {
                        return Err(broken(arg.name, "is a required attribute", &[]));
                    }
                    _ => continue,
                };
            }
        };
        while let Some(value) = if is_operand { operands.next() } else { results.next() } {
            let ty = body.type_of(value);
            if ty != last.0 {
                last = (ty, context.class_of(ty));
            }
            if !allowed.contains(last.1) {
                return Err(broken(arg.name, format!("must be {allowed}, not {{}}"), &[ty]));
            }
            *slot = Some(ty);
            if arg.quantifier != Quantifier::Many {
                break;
            }
        }
        if slot.is_none() && arg.quantifier == Quantifier::One {
            return Err(broken(arg.name, "is missing", &[]));
        }
    }
    require(operands.len() == 0, "there are too many operands", &[])?;
    require(results.len() == 0, "there are too many results", &[])?;
    for (arg, &found) in def.shape.args().iter().zip(&types) {
        if let (Some((derivation, source)), Some(found)) = (arg.derived, found)
            && let Some(source) = types[source].filter(|&source| source != found || derivation != Derivation::Same)
        {
            check_derived(subject, arg, derivation, source, found)?;
        }
    }
    let regions = body.regions(op).len() + usize::from(def.traits.contains(Traits::ISOLATED));
    require(def.shape.regions.is_none_or(|wanted| wanted == regions), "the number of regions is wrong", &[])?;
    let has_successors = def.shape.successors.is_none_or(|wanted| wanted == body.successors(op).len());
    require(has_successors, "the number of successors is wrong", &[])?;
    if def.traits.contains(Traits::SAME_SHAPE) { check_same_shape(subject) } else { Ok(()) }
}

/// The types that a class allows, for a message: `a scalar or a vector of f16, f32 or f64`.
impl std::fmt::Display for TypeClass {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.contains(Self::SPIRV) {
            return out.write_str("a SPIR-V type");
        }
        let list = |names: &[(Self, &str)]| {
            let names: Vec<_> = names.iter().filter(|name| self.contains(name.0)).map(|name| name.1).collect();
            match names.split_last() {
                Some((last, rest @ [_, ..])) => format!("{} or {last}", rest.join(", ")),
                _ => names.concat(),
            }
        };
        let lengths = list(&[
            (Self::LENGTH_2, "2"),
            (Self::LENGTH_3, "3"),
            (Self::LENGTH_4, "4"),
            (Self::LENGTH_8_OR_16, "8"),
            (Self::LENGTH_8_OR_16, "16"),
        ]);
        out.write_str(&list(&[
            (Self::POINTER, "a pointer"),
            (Self::ARRAY, "an array"),
            (Self::STRUCT, "a struct"),
            (Self::IMAGE, "an image"),
            (Self::SAMPLED_IMAGE, "a sampled image"),
            (Self::TENSOR, "a tensor"),
            (Self::SCALAR, "a scalar"),
            (Self::VECTOR, &format!("a vector (length {lengths})")),
            (Self::MATRIX, "a matrix"),
            (Self::COOPERATIVE, "a cooperative matrix"),
        ]))?;
        if self.contains(Self::ANY_ELEMENT) || !self.intersects(Self::ANY_ELEMENT) {
            return Ok(());
        }
        let elements = list(&[
            (Self::BOOL, "i1"),
            (Self::I8, "i8"),
            (Self::I16, "i16"),
            (Self::I32, "i32"),
            (Self::I64, "i64"),
            (Self::F16, "f16"),
            (Self::BF16, "bf16"),
            (Self::F32, "f32"),
            (Self::F64, "f64"),
        ]);
        let is_unsigned = self.intersects(Self::UNSIGNED) && !self.contains(Self::SIGNED);
        write!(out, " of {}{elements}", if is_unsigned { "unsigned " } else { "" })
    }
}
