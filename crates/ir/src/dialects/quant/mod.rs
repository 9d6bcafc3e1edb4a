//! The one type of the quant dialect that TOSA models use: `!quant.uniform<i8:f32, 0.5:-3>`, an integer that stands for
//! `(integer - zero point) * scale`. TOSA computes with the integers, so the rest is only carried along.

use super::Definition;
use crate::define::{TypeDef, TypeName, definitions};
use crate::syntax::{Parsed, Reader, Writer};
use crate::{Attr, Context, OpDef, Signedness, Type, TypeKind};

definitions! {
    Quant, TYPES: [TypeDef] as TypeName;
    /// Its parameters are the stored type, its range, the type that it stands for, the axis or `unit`, the scales and
    /// the zero points.
    QuantUniform = TypeDef { mnemonic: "uniform" };
}

/// The integer that a quantized type is stored as; any other type itself.
pub fn storage_type(context: &Context, ty: Type) -> Type {
    context.parameters(ty, TypeName::QuantUniform).and_then(|parameters| parameters[0].as_type()).unwrap_or(ty)
}

pub(super) struct Hooks;

impl Definition for Hooks {
    const OPS: &[OpDef] = &[];
    const OP_COUNT: usize = 0;
    const TYPES: &[TypeDef] = TYPES;

    fn parse_type<'a>(reader: &mut impl Reader<'a>, _: usize, mnemonic: &[u8]) -> Option<Parsed<Type>> {
        (mnemonic == b"uniform").then(|| reader.within(b"<>", parse_uniform))
    }

    fn print_type(out: &mut impl Writer, context: &Context, ty: Type) {
        print_uniform(out, context, ty);
    }
}

fn full_range(width: u32, is_unsigned: bool) -> [i64; 2] {
    if is_unsigned { [0, (1 << width) - 1] } else { [-1 << (width - 1), (1 << (width - 1)) - 1] }
}

/// A positive float. As an attribute, it would take the colon after it for the start of its type.
fn parse_scale<'a>(reader: &mut impl Reader<'a>) -> Parsed<f64> {
    let (start, mut text) = (reader.position(), String::new());
    while reader.position() == start + text.len()
        && matches!(reader.peek(), b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-')
    {
        text.push(reader.peek().into());
        reader.seek(reader.position() + 1);
    }
    match text.parse::<f64>() {
        Ok(scale) if scale > 0.0 && scale.is_finite() => Ok(scale),
        _ => reader.fail_at(start, "expected a scale, which is a positive number"),
    }
}

fn parse_uniform<'a>(reader: &mut impl Reader<'a>) -> Parsed<Type> {
    let (context, start, word) = (reader.context(), reader.position(), reader.word("an integer type")?);
    let (prefix, digits) = word.split_at(word.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    let width = std::str::from_utf8(digits).ok().and_then(|digits| digits.parse::<u32>().ok());
    let (b"i" | b"si" | b"u" | b"ui", Some(width @ 1..=32)) = (prefix, width) else {
        return reader.fail_at(start, "a quantized type is stored as an integer of at most 32 bits, such as i8 or u8");
    };
    let is_unsigned = prefix[0] == b'u';
    let full = full_range(width, is_unsigned);
    let mut range = full;
    if reader.peek() == b'<' {
        range = reader.within(b"<>", |reader| {
            let (low, (), high) = (reader.word64()?, reader.expect(b':')?, reader.word64()?);
            Ok([low as i64, high as i64])
        })?;
    }
    if range[0] < full[0] || range[0] >= range[1] || range[1] > full[1] {
        return reader.fail_at(start, "the range is empty, or does not fit the integer type");
    }
    let expressed = reader.colon_type()?;
    if !matches!(context[expressed], TypeKind::Float(_)) {
        return reader.fail_at(start, "a quantized type stands for a float");
    }
    let axis = if reader.eat(b':') { reader.i32_attr()? } else { Attr::UNIT };
    reader.expect(b',')?;
    let (mut scales, mut zero_points) = (Vec::new(), Vec::new());
    let mut parse_pair = |reader: &mut _| {
        scales.push(context.scalar(Type::F64, parse_scale(reader)?.to_bits()));
        zero_points.push(if Reader::eat(reader, b':') { Reader::word64(reader)? as i64 } else { 0 });
        Ok(())
    };
    match axis {
        Attr::UNIT => parse_pair(reader)?,
        _ => reader.within(b"{}", |reader| reader.comma_separated(parse_pair))?,
    }
    let storage = context.int_type(width, if is_unsigned { Signedness::Unsigned } else { Signedness::Signless });
    let (range, zero_points) = (context.integer_array(Type::I64, range), context.integer_array(Type::I64, zero_points));
    let parameters =
        [Attr::of_type(storage), range, Attr::of_type(expressed), axis, context.array(&scales), zero_points];
    Ok(context.dialect_type(TypeName::QuantUniform, &parameters))
}

fn print_uniform(out: &mut impl Writer, context: &Context, ty: Type) -> Option<()> {
    let &[storage, range, expressed, axis, scales, zero_points] = context.parameters(ty, TypeName::QuantUniform)?
    else {
        return None;
    };
    let TypeKind::Int { width, signedness } = context[storage.as_type()?] else { return None };
    let (is_unsigned, range) = (signedness == Signedness::Unsigned, context.integers(range)?.collect::<Vec<_>>());
    out.put(if is_unsigned { "!quant.uniform<u" } else { "!quant.uniform<i" }).number(width);
    if range != full_range(width, is_unsigned) {
        out.put("<").number(range[0]).put(":").number(range[1]).put(">");
    }
    out.put(":").ty(expressed.as_type()?);
    match axis.as_u32() {
        Some(axis) => out.put(":").number(axis).put(", {"),
        None => out.put(", "),
    };
    for (index, (&scale, zero_point)) in context.items(scales)?.iter().zip(context.integers(zero_points)?).enumerate() {
        out.put(if index == 0 { "" } else { "," }).item(scale);
        if zero_point != 0 {
            out.put(":").number(zero_point);
        }
    }
    out.put(if axis == Attr::UNIT { ">" } else { "}>" });
    Some(())
}
