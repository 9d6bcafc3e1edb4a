//! Constants. SPIR-V's attribute is first spelled out with LLVM's types, and then built as one op or as several.

use super::build::Build;
use super::state::{Lowering, inherit};
use spirula_ir::llvm::{self, Form};
use spirula_ir::operands::Word;
use spirula_ir::{
    Attr, AttrKind, Container, Context, Map, Op, Record, Type, TypeKind, Value, constants, grow_stack, limits, names,
    op,
};
use spirula_rewrite::conversion::{Refusal, Rewriter, Rewritten, refuse};

/// An array of more scalars than this is one dense constant in MLIR's flavor.
const INSERTED_SCALARS: usize = 64;

pub fn constant_op(lowering: &mut Lowering<'_>, op: Op) -> Rewritten<Value> {
    let view = lowering.view(op);
    let (ty, value) = (view.result, view.attr(names::VALUE).or(view.attr(names::SPEC_CONST)));
    match value {
        Some(value) if view.kind == op::EXTConstantCompositeReplicate => {
            constant(lowering, constants::replicated(lowering.context, ty, value).ok_or(Refusal::NoPattern)?, ty)
        }
        Some(value) => constant(lowering, value, ty),
        None => {
            let ty = lowering.convert_type(ty)?;
            let undefined = lowering.filler(llvm::Undef, ty);
            inherit(lowering, op, lowering.body.defining_op(undefined));
            Ok(undefined)
        }
    }
}

/// A constant of an old type.
pub fn constant(lowering: &mut Lowering<'_>, value: Attr, ty: Type) -> Rewritten<Value> {
    let ty = lowering.convert_type(ty)?;
    let value = spell(lowering, value, ty)?;
    if lowering.conversion.is_exact() {
        Ok(build_whole(lowering, value, ty))
    } else {
        build_in_parts(lowering, value, ty)
    }
}

fn build_whole<C>(builder: &mut Rewriter<'_, C>, value: Attr, ty: Type) -> Value {
    match builder.context.attr(value) {
        AttrKind::Record(Record::LlvmUndef, _) => builder.filler(llvm::Undef, ty),
        AttrKind::Record(..) => builder.filler(llvm::Zero, ty),
        AttrKind::Symbol(_) => builder.address_of(value, ty),
        _ => builder.constant(value, ty),
    }
}

/// Builds an aggregate up from its elements, as MLIR's tools expect.
pub fn build_in_parts<C>(builder: &mut Rewriter<'_, C>, value: Attr, ty: Type) -> Rewritten<Value> {
    build_part(builder, value, ty, &mut Map::default())
}

/// `built` has the aggregates so far.
fn build_part<C>(
    builder: &mut Rewriter<'_, C>,
    value: Attr,
    ty: Type,
    built: &mut Map<(Attr, Type), Value>,
) -> Rewritten<Value> {
    let context = builder.context;
    let Some(items) = context.items(value) else { return Ok(build_whole(builder, value, ty)) };
    if let Some(&known) = built.get(&(value, ty)) {
        return Ok(known);
    }
    let whole = match builder.form(ty) {
        Form::Array(element, _)
            if items.len() > INSERTED_SCALARS && items.iter().all(|&item| bits(context, item).is_some()) =>
        {
            let (shape, trailer) = (Some([items.len() as i64].into()), Box::default());
            let tensor =
                context.intern_type(TypeKind::Shaped { container: Container::Tensor, element, shape, trailer });
            builder.constant(context.dense_from_bits(tensor, items.iter().filter_map(|&item| bits(context, item))), ty)
        }
        _ if items.len() as u64 > limits::LLVM_SCALARS => {
            return refuse(format!("a constant is past the limit of {} parts", limits::LLVM_SCALARS), &[]);
        }
        _ => {
            let build =
                |(&item, index)| grow_stack(|| build_part(builder, item, builder.element_type(ty, index), built));
            let elements: Vec<Value> = items.iter().zip(0..).map(build).collect::<Rewritten<_>>()?;
            builder.compose(ty, &elements)
        }
    };
    built.insert((value, ty), whole);
    Ok(whole)
}

/// Counts the scalars or parts that come of repeating one.
fn count_repeats(lowering: &mut Lowering<'_>, count: u64) -> Rewritten {
    const LIMIT: u64 = limits::LLVM_CONSTANT_SCALARS;
    lowering.conversion.repeated_scalars += count;
    if lowering.conversion.repeated_scalars > LIMIT {
        return refuse(format!("the constants that repeat a value are past the limit of {LIMIT} scalars"), &[]);
    }
    Ok(())
}

/// A constant of a new type as a scalar, a dense vector, an address, zero, undefined, or an array of such.
pub fn spell(lowering: &mut Lowering<'_>, value: Attr, ty: Type) -> Rewritten<Attr> {
    spell_part(lowering, value, ty, 0)
}

fn spell_part(lowering: &mut Lowering<'_>, value: Attr, ty: Type, depth: usize) -> Rewritten<Attr> {
    let (context, conversion, form) = (lowering.context, &lowering.conversion, lowering.form(ty));
    let (value, leaves) = (conversion.globals.resolved(value), conversion.layouts.extent(context, ty).parts);
    let parts: Vec<Attr> = match (context.attr(value), form) {
        (AttrKind::Int { bits, .. } | AttrKind::Float { bits, .. }, Form::Int(_) | Form::Float(_)) => {
            return Ok(context.scalar(ty, bits));
        }
        (AttrKind::Record(Record::Null, _), _) => return Ok(context.record(Record::LlvmZero, &[])),
        (AttrKind::Record(Record::Undef, _), _) => return Ok(context.record(Record::LlvmUndef, &[])),
        (_, Form::Pointer(_)) if let Some(variable) = conversion.globals.variable(value) => {
            return Ok(Attr::symbol(variable.name));
        }
        _ if depth > limits::TYPE_DEPTH || leaves > limits::LLVM_CONSTANT_SCALARS => {
            return refuse(format!("a constant is past the limit of {} scalars", limits::LLVM_CONSTANT_SCALARS), &[]);
        }
        _ if let Some(&known) = conversion.constants.get(&(value, ty)) => return Ok(known),
        (AttrKind::Record(Record::Constant, &[Some(inner), _]), _) => {
            return spell_part(lowering, inner, ty, depth + 1);
        }
        (AttrKind::Record(Record::Replicate, &[Some(inner)]), _) => {
            count_repeats(lowering, form.count()).map(|()| vec![inner; form.count() as usize])?
        }
        (AttrKind::Array(items), _) if items.len() as u64 == form.count() => items.to_vec(),
        (AttrKind::Dense { ty: own, data }, _) if !data.is_empty() => {
            let scalars = context.dense_bits(own, data);
            count_repeats(lowering, if form.is_aggregate() { leaves.saturating_sub(scalars.len() as u64) } else { 0 })?;
            let spelled = spell_dense(context, ty, &mut scalars.cycle());
            return Ok(*lowering.conversion.constants.entry((value, ty)).or_insert(spelled));
        }
        _ => return refuse("LLVM has no such constant", &[]),
    };
    let spell = |(part, index)| grow_stack(|| spell_part(lowering, part, lowering.element_type(ty, index), depth + 1));
    let parts: Vec<Attr> = parts.into_iter().zip(0..).map(spell).collect::<Rewritten<_>>()?;
    Ok(*lowering.conversion.constants.entry((value, ty)).or_insert(composite(context, ty, &parts)))
}

fn spell_dense(context: &Context, ty: Type, scalars: &mut dyn Iterator<Item = u64>) -> Attr {
    let form = Form::of(context, ty);
    if form.count() == 0 && !form.is_aggregate() {
        return context.scalar(ty, scalars.next().unwrap_or(0));
    }
    let elements = (0..form.count()).filter_map(|index| form.element(index));
    let parts: Vec<Attr> = elements.map(|element| grow_stack(|| spell_dense(context, element, scalars))).collect();
    composite(context, ty, &parts)
}

fn composite(context: &Context, ty: Type, parts: &[Attr]) -> Attr {
    match Form::of(context, ty) {
        Form::Vector(..) => context.dense_from_bits(ty, parts.iter().map(|&part| bits(context, part).unwrap_or(0))),
        _ => context.array(parts),
    }
}

fn bits(context: &Context, scalar: Attr) -> Option<u64> {
    match context.attr(scalar) {
        AttrKind::Int { bits, .. } | AttrKind::Float { bits, .. } => Some(bits),
        _ => None,
    }
}

/// Any operand as a value: a literal or an enumerant becomes a constant.
pub fn operand(lowering: &mut Lowering<'_>, word: Word) -> Rewritten<Value> {
    match word {
        Word::Value(value) => lowering.converted(value),
        Word::Literal(bits) | Word::Enum(_, bits) => Ok(lowering.int(Type::I32, bits.into())),
        Word::Id(attr) if let AttrKind::Enum(kind, value) = lowering.context.attr(attr) => {
            operand(lowering, Word::Enum(kind, value))
        }
        Word::Id(attr) if let Some(ty) = lowering.context.type_of_attr(attr) => constant(lowering, attr, ty),
        Word::Id(_) | Word::String(_) => refuse("one of its operands is not a value", &[]),
    }
}
