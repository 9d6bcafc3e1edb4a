//! Constants, whose values follow their types to another width.

use crate::emit::Emit;
use crate::state::Converter;
use spirula_analysis::constants::lanes;
use spirula_ir::{Attr, AttrKind, Container, Context, Op, Record, Type, TypeKind, Value, names};
use spirula_rewrite::conversion::{Rewritten, refuse};

/// The bits of the same number in another type, if that has it. An 8-bit float keeps its bits.
pub fn retyped(context: &Context, bits: u64, from: Type, to: Type) -> Option<u64> {
    if from == to {
        return Some(bits);
    } else if let Some(value) = lanes::to_float(context, from, bits) {
        return lanes::from_float(context, to, value);
    } else if matches!(context[from], TypeKind::Float(_)) {
        return Some(bits);
    }
    let (value, width) = (lanes::signed(bits, lanes::width(context, from)), lanes::width(context, to));
    let narrow = value as u64 & lanes::ones(width);
    (bits <= lanes::ones(width) || lanes::signed(narrow, width) == value).then_some(narrow)
}

/// The bits of each scalar in a constant, or of the one that it repeats. None if they are kept elsewhere.
pub fn elements_of(context: &Context, value: Attr) -> lanes::Lanes {
    match context.attr(value) {
        AttrKind::Int { bits, .. } | AttrKind::Float { bits, .. } => [bits][..].into(),
        AttrKind::Dense { ty, data } => context.dense_bits(ty, data).collect(),
        AttrKind::Record(Record::DenseResource, &[_, Some(ty), Some(data)])
            if let Some((ty, bytes)) = ty.as_type().zip(data.as_string()) =>
        {
            context.dense_bits(ty, context.bytes(bytes)).collect()
        }
        // The two parts of a complex number.
        AttrKind::Array(parts) => parts.iter().filter_map(|&part| lanes::of(context, part)).flatten().collect(),
        _ => lanes::Lanes::new(),
    }
}

pub fn constant(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten<Value> {
    let (context, ty, source) = (converter.context, converter.result_type(op)?, converter.view(op).result);
    let Some(value) = converter.body.attr(op, names::VALUE) else { return refuse("it has no value", &[]) };
    if ty == source && context.scalar_of(ty) == ty && !matches!(context[ty], TypeKind::Array { .. }) {
        return Ok(converter.constant(value, ty));
    }
    let from = if let TypeKind::Complex(part) = context[source] { part } else { context.scalar_of(source) };
    let elements = elements_of(context, value);
    let (count, to) = (context.element_count(ty).unwrap_or(1), context.element_type(ty, 0).unwrap_or(ty));
    if elements.len() != 1 && elements.len() as u64 != count {
        return refuse("the elements of its value are not at hand", &[]);
    }
    let Some(elements) =
        elements.iter().map(|&bits| retyped(context, bits, from, to)).collect::<Option<lanes::Lanes>>()
    else {
        return refuse("its value does not fit into {}", &[to]);
    };
    let holder = match context[ty] {
        TypeKind::Array { .. } if count == 1 => return Ok(converter.int(to, elements[0] as i64)),
        TypeKind::Array { .. } => context.shaped_type(Container::Tensor, to, &[count as i64]),
        _ => ty,
    };
    Ok(converter.constant(lanes::to_attr(context, holder, &elements), ty))
}
