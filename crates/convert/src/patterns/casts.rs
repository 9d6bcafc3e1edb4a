//! The casts of `arith` and `index`. A narrow integer may live in a wider one, whose upper bits then mean nothing.

use crate::emit::Emit;
use crate::state::Converter;
use spirula_analysis::constants::lanes;
use spirula_ir::grammar::{EnumKind, fp_rounding_mode};
use spirula_ir::{Attr, Enumeration, NamedAttr, Op, OpKind, Type, Value, arith, op};
use spirula_rewrite::conversion::{Rewritten, refuse};

/// Fills the bits above `width` with copies of the sign, or with zeros.
pub fn extend_within<'a, 'b>(converter: &mut impl Emit<'a, 'b>, value: Value, width: u32, is_signed: bool) -> Value {
    let (ty, context) = (converter.value_type(value), converter.context());
    if !is_signed {
        let mask = converter.int(ty, lanes::ones(width) as i64);
        return converter.apply(op::BitwiseAnd, &[value, mask]);
    }
    let spare = converter.int(ty, (lanes::width(context, ty) - width).into());
    let raised = converter.apply(op::ShiftLeftLogical, &[value, spare]);
    converter.apply(op::ShiftRightArithmetic, &[raised, spare])
}

fn low_bit(converter: &mut Converter<'_, '_>, value: Value, ty: Type) -> Value {
    let one = converter.int(converter.type_of(value), 1);
    let bit = converter.apply(op::BitwiseAnd, &[value, one]);
    let is_set = converter.test(op::IEqual, &[bit, one]);
    converter.bool_to_number(is_set, ty)
}

/// `kind` is the op's counterpart.
pub fn cast(converter: &mut Converter<'_, '_>, op: Op, kind: OpKind, mut value: Value, ty: Type) -> Rewritten<Value> {
    let (context, view) = (converter.context, converter.view(op));
    let (source, from, to) = (view.kind, context.scalar_of(view.operand_type(0)), context.scalar_of(view.result));
    let rounding = view.case(arith::attributes::ROUNDING_MODE, Enumeration::Rounding);
    let is_signed = matches!(kind, op::SConvert | op::ConvertSToF);
    if from == Type::I1 && kind != op::Bitcast {
        if !is_signed {
            return Ok(converter.bool_to_number(value, ty));
        }
        let set = if kind == op::SConvert { converter.int(ty, -1) } else { converter.float(ty, -1.0) };
        let zero = converter.small(ty, 0);
        return Ok(converter.select(value, set, zero));
    } else if to == Type::I1 {
        return match kind {
            op::SConvert | op::UConvert => Ok(low_bit(converter, value, ty)),
            _ => refuse("SPIR-V has no such cast to a boolean", &[]),
        };
    }
    let (held, wanted) = (lanes::width(context, converter.type_of(value)), lanes::width(context, ty));
    let (from_width, to_width) = (lanes::width(context, from), lanes::width(context, to));
    let is_emulated = from_width < held || to_width < wanted;
    let is_float_in_integer = |source: Type, converted: Type| {
        spirula_ir::builtin::type_tests::is_float(context, source)
            && !spirula_ir::builtin::type_tests::is_float(context, context.scalar_of(converted))
    };
    match kind {
        op::Bitcast if is_emulated && from != to && converter.type_of(value) != ty => {
            return refuse(
                "the bits of {} are not kept as they are on this target",
                &[if from_width < held { from } else { to }],
            );
        }
        op::Bitcast => {}
        _ if is_float_in_integer(from, converter.type_of(value)) || is_float_in_integer(to, ty) => {
            return refuse("an 8-bit float is held as its bits alone", &[]);
        }
        _ if source == arith::TruncI && held == wanted => return Ok(extend_within(converter, value, to_width, false)),
        op::SConvert | op::UConvert | op::ConvertSToF | op::ConvertUToF
            if from_width < held && source != arith::TruncI =>
        {
            value = extend_within(converter, value, from_width, is_signed);
        }
        _ => {}
    }
    let Some(rounding) = rounding.filter(|_| converter.type_of(value) != ty) else {
        return Ok(converter.cast(kind, value, ty));
    };
    let modes = [fp_rounding_mode::RTE, fp_rounding_mode::RTN, fp_rounding_mode::RTP, fp_rounding_mode::RTZ];
    let Some(&mode) = modes.get(rounding as usize) else {
        return refuse("SPIR-V cannot round ties away from zero", &[]);
    };
    let mode = NamedAttr::new(context.string("fp_rounding_mode"), Attr::enumerant(EnumKind::FPRoundingMode, mode));
    Ok(converter.build_with(kind, &[value], &[mode], ty))
}
