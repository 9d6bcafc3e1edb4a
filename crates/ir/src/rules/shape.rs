//! The rules that an op's [`Shape`] states: how many operands, results, regions and successors it has, what each
//! operand, result and attribute may be, and which types follow from others.

use super::violation::{Checked, Violation, broken, fail, require, require_type, require_types};
use crate::define::outline::{Outline, RESULT_SLOT, SLOTS};
use crate::define::{Arg, AttrClass, Derivation, InferResults, Role, Shape};
use crate::{Attr, AttrKind, Context, OpView, Traits, Type, TypeClass, TypeKind, Value};
use smallvec::SmallVec;
use spirula_grammar::Quantifier;

#[inline]
pub fn is_of_class(context: &Context, attr: Attr, class: AttrClass) -> bool {
    let all = |holds: &dyn Fn(Attr) -> bool| context.items(attr).is_some_and(|all| all.iter().all(|&one| holds(one)));
    match class {
        AttrClass::Any => true,
        AttrClass::Unit => attr == Attr::UNIT,
        AttrClass::Bool => attr.as_bool().is_some(),
        AttrClass::I32 => attr.as_i32().is_some(),
        AttrClass::I64 => matches!(context.attr(attr), AttrKind::Int { ty: Type::I64, .. }),
        AttrClass::Index => matches!(context.attr(attr), AttrKind::Int { ty: Type::INDEX, .. }),
        AttrClass::Alignment => attr.as_i32().is_some_and(|bytes| bytes.is_power_of_two() && bytes < 1 << 31),
        AttrClass::String => attr.as_string().is_some(),
        AttrClass::Symbol => attr.as_symbol().is_some(),
        AttrClass::Type => attr.as_type().is_some(),
        AttrClass::Enum(kind) => attr.as_enum(kind).is_some(),
        AttrClass::Case(kind) => attr.as_case(kind).is_some_and(|value| kind.def().names_of(value).is_some()),
        AttrClass::Record(record) => context.fields(attr, record).is_some(),
        AttrClass::Array => context.items(attr).is_some(),
        AttrClass::I32Array => all(&|item| item.as_i32().is_some()),
        AttrClass::SymbolArray => all(&|item| item.as_symbol().is_some()),
        AttrClass::DictionaryArray => all(&|item| context.entries(item).is_some()),
        AttrClass::Dense => matches!(context.attr(attr), AttrKind::Dense { ty, .. }
            if matches!(context[context.scalar_of(ty)], TypeKind::Int { .. })),
        AttrClass::DenseArray(ty) => {
            matches!(context.attr(attr), AttrKind::DenseArray { element, .. } if element == ty)
        }
        AttrClass::Test(test) => (test.holds)(context, attr),
    }
}

#[cold]
fn wrong_attr(name: &'static str, class: AttrClass) -> Violation {
    let wanted = match class {
        AttrClass::Enum(kind) => &format!("a #spirv.{} attribute", kind.info().mnemonic),
        AttrClass::Record(record) => &format!("a #{}.{} attribute", record.dialect.name(), record.def().mnemonic),
        AttrClass::Case(kind) => &format!("a case of {}.{}", kind.dialect.name(), kind.def().mnemonic),
        AttrClass::DenseArray(ty) => return broken(name, "must be a dense array of {}", &[ty]),
        AttrClass::Test(test) => test.description,
        AttrClass::Any => "an attribute",
        AttrClass::Unit => "a unit attribute",
        AttrClass::Bool => "true or false",
        AttrClass::I32 => "an i32",
        AttrClass::I64 => "an i64",
        AttrClass::Index => "an index",
        AttrClass::Alignment => "an i32 that is a power of two",
        AttrClass::String => "a string",
        AttrClass::Symbol => "a symbol",
        AttrClass::Type => "a type",
        AttrClass::Array => "an array",
        AttrClass::I32Array => "an array of i32",
        AttrClass::SymbolArray => "an array of symbols",
        AttrClass::DictionaryArray => "an array of dictionaries",
        AttrClass::Dense => "dense integers",
    };
    broken(name, format!("must be {wanted}"), &[])
}

#[cold]
fn wrong_type(arg: &'static Arg, wanted: &dyn std::fmt::Display, ty: Type) -> Violation {
    broken(arg.name.text(), format!("must be {wanted}, not {{}}"), &[ty])
}

/// Whether a type passes as text and may have parts, so that nothing can be told of what follows from it.
#[cold]
fn is_uninterpreted(context: &Context, ty: Type) -> bool {
    matches!(context[ty], TypeKind::Opaque(text) if context.bytes(text).contains(&b'<'))
}

#[inline]
fn check_derived(context: &Context, arg: &'static Arg, derivation: Derivation, source: Type, found: Type) -> Checked {
    if derivation.gives(context, source, found) {
        return Ok(());
    }
    match derivation.apply(context, source) {
        _ if is_uninterpreted(context, source) && !matches!(derivation, Derivation::Same | Derivation::Fixed(_)) => {
            Ok(())
        }
        Some(wanted) => require_type(arg.name.text(), found, wanted),
        None => Err(broken(arg.name.text(), "cannot follow from {}", &[source])),
    }
}

#[inline(never)]
fn check_same_shape(op: &OpView<'_>) -> Checked {
    let shape_of = |ty: Type| match op.context[ty] {
        TypeKind::CooperativeMatrix { rows, columns, .. } => (rows, Some(columns)),
        _ => (op.components(ty), None),
    };
    op.operand_types().try_for_each(|ty| {
        require(shape_of(ty) == shape_of(op.result), "{} and {} must have the same shape", &[ty, op.result])
    })
}

#[inline(never)]
fn check_inferred(op: &OpView<'_>, infer: InferResults) -> Checked {
    let operands: SmallVec<[Type; 4]> = op.operand_types().collect();
    match infer(op.context, &operands, op.body.attrs(op.id)) {
        Some(wanted) => require_types(("result", op.result_types()), ("the op", wanted.into_iter())),
        None if operands.iter().any(|&ty| is_uninterpreted(op.context, ty)) => Ok(()),
        None => fail("no result type follows from its operands and attributes"),
    }
}

/// A quick way to the answer of [`check_args`] for most ops that pass it. False decides nothing.
#[inline(always)]
fn fits_outline(op: &OpView<'_>, shape: &'static Shape, outline: &Outline) -> bool {
    let &OpView { context, body, id, operands, .. } = op;
    let (fixed, results) = (usize::from(shape.fixed_operands), body.results(id));
    if !(fixed..=outline.most_operands as usize).contains(&operands.len())
        || !(outline.fewest_results..=outline.most_results).contains(&(results.len() as u32))
    {
        return false;
    }
    // Most ops work in one type, or have no values at all.
    if outline.special_args == 0 && results.len() <= 1 && op.operand_types().all(|ty| ty == op.result) {
        let has_no_values = operands.is_empty() && results.len() == 0;
        if has_no_values || outline.class_of_all.contains(context.class_of(op.result)) {
            return true;
        }
    }
    let (mut types, mut last, mut changes) = ([Type::NONE; SLOTS], (Type::NONE, TypeClass::VOID), 0);
    let mut fill = |slot: usize, value: Value| {
        let ty = body.type_of(value);
        if ty != last.0 || changes == 0 {
            (last, changes) = ((ty, context.class_of(ty)), changes + 1);
        }
        types[slot % SLOTS] = ty;
        outline.classes[slot % SLOTS].contains(last.1)
    };
    if !operands.iter().enumerate().all(|(index, &operand)| fill(index.min(fixed), operand))
        || !results.into_iter().all(|result| fill(RESULT_SLOT, result))
    {
        return false;
    }
    let is_same = |slot: usize| types[slot % SLOTS] == types[outline.same_as[slot % SLOTS] as usize % SLOTS];
    let mut fits = changes <= 1 || (0..fixed).all(is_same) && is_same(RESULT_SLOT);
    let mut special = outline.special_args;
    while special != 0 {
        let (index, type_of) =
            (special.trailing_zeros() as usize, |arg: usize| types[outline.slot_of_arg[arg] as usize]);
        let arg = &shape.args()[index];
        fits &= match arg.role {
            Role::Attr(name, class) => {
                op.attr(name).map_or(arg.is_variable(), |attr| is_of_class(context, attr, class))
            }
            _ => {
                arg.test.is_none_or(|test| (test.def().holds)(context, type_of(index)))
                    && arg
                        .derived
                        .is_none_or(|(how, source)| fits && how.gives(context, type_of(source), type_of(index)))
            }
        };
        special &= special - 1;
    }
    fits
}

/// Checks each arg by itself, and then against the arg that its type follows from.
#[inline(never)]
fn check_args(op: &OpView<'_>, shape: &'static Shape) -> Checked {
    let &OpView { context, body, id, .. } = op;
    let mut segments = SmallVec::new().into_iter();
    if shape.has_segments() {
        let sizes = shape.group_sizes(context, body.attrs(id), op.operands.len());
        let wrong = || broken("operandSegmentSizes", "must divide the operands among the op's groups", &[]);
        segments = sizes.ok_or_else(wrong)?.into_iter();
    }
    let spare = op.operands.len().saturating_sub(shape.fixed_operands.into());
    let (mut operands, mut results) = (op.operands.iter().copied(), body.results(id));
    // For each arg: the type of its first value, and that of a later value which has another.
    let mut types = SmallVec::<[(Option<Type>, Option<Type>); 16]>::new();
    // Neighbours tend to have one type, whose class is then looked up once.
    let mut last = (Type::NONE, TypeClass::VOID);
    for arg in shape.args() {
        let (mut first, mut other) = (None, None);
        let mut check_value = |allowed: TypeClass, value: Value| {
            let ty = body.type_of(value);
            if ty != last.0 {
                last = (ty, context.class_of(ty));
            }
            match arg.test {
                _ if !allowed.contains(last.1) => return Err(wrong_type(arg, &allowed, ty)),
                Some(test) if !(test.def().holds)(context, ty) => {
                    return Err(wrong_type(arg, &test.def().description, ty));
                }
                _ if *first.get_or_insert(ty) != ty => other = Some(ty),
                _ => {}
            }
            Ok(())
        };
        let most = if arg.quantifier == Quantifier::Many { usize::MAX } else { 1 };
        match arg.role {
            Role::Operand(allowed) => {
                let size = segments.next().unwrap_or(if arg.is_variable() { spare.min(most) } else { 1 });
                operands.by_ref().take(size).try_for_each(|value| check_value(allowed, value))?;
            }
            Role::Result(allowed) => results.by_ref().take(most).try_for_each(|value| check_value(allowed, value))?,
            Role::Attr(name, class) => match op.attr(name) {
                Some(attr) if !is_of_class(context, attr, class) => return Err(wrong_attr(arg.name.text(), class)),
                None if !arg.is_variable() => return Err(broken(arg.name.text(), "is a required attribute", &[])),
                _ => first = Some(Type::NONE),
            },
        }
        if first.is_none() && !arg.is_variable() {
            return Err(broken(arg.name.text(), "is missing", &[]));
        }
        types.push((first, other));
    }
    require(operands.len() == 0, "there are too many operands", &[])?;
    require(results.len() == 0, "there are too many results", &[])?;
    for (arg, &(first, other)) in shape.args().iter().zip(&types) {
        if let (Some((derivation, source)), Some(first)) = (arg.derived, first)
            && let Some(source) = types[source].0
        {
            check_derived(context, arg, derivation, source, first)?;
            other.map_or(Ok(()), |other| require_type(arg.name.text(), other, first))?;
        }
    }
    Ok(())
}

#[inline]
pub(crate) fn check(op: &OpView<'_>, shape: &'static Shape) -> Checked {
    let (&OpView { body, id, .. }, def) = (op, op.kind.def());
    match &shape.outline {
        Some(outline) if fits_outline(op, shape, outline) => debug_assert!(check_args(op, shape).is_ok()),
        _ => check_args(op, shape)?,
    }
    let (regions, successors) = body.region_and_successor_counts(id);
    let regions = regions + usize::from(def.traits.contains(Traits::ISOLATED));
    require(shape.regions.is_none_or(|wanted| wanted == regions), "the number of regions is wrong", &[])?;
    require(shape.successors.is_none_or(|wanted| wanted == successors), "the number of successors is wrong", &[])?;
    if let Some(infer) = shape.infer_results {
        check_inferred(op, infer)?;
    }
    if def.traits.contains(Traits::SAME_SHAPE) { check_same_shape(op) } else { Ok(()) }
}
