//! The arithmetic and the comparisons of `arith` and `index`.

use super::{casts, divisions};
use crate::emit::Emit;
use crate::state::{Converter, Sources};
use smallvec::SmallVec;
use spirula_analysis::constants::lanes;
use spirula_ir::arith::attributes::{FASTMATH, OVERFLOW_FLAGS, fast_math, overflow};
use spirula_ir::{
    Attr, Dialect, Enumeration, NamedAttr, Op, OpKind, StructBody, Traits, Type, TypeKind, Value, arith, index, op,
};
use spirula_rewrite::conversion::{Refusal, Rewritten, refuse};
use spirula_rewrite::source_folds::counterpart;

/// OpenCL's twin of one of GLSL's ops, if the device takes that.
pub fn for_device(converter: &Converter<'_, '_>, kind: OpKind) -> OpKind {
    match kind {
        _ if !converter.conversion.types.device.is_opencl() => kind,
        op::GLSMax => op::CLSMax,
        op::GLUMax => op::CLUMax,
        op::GLSMin => op::CLSMin,
        op::GLUMin => op::CLUMin,
        op::GLFMax => op::CLFMax,
        op::GLFMin => op::CLFMin,
        op::GLSAbs => op::CLSAbs,
        op::GLFma => op::CLFma,
        _ => kind,
    }
}

pub fn convert(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten {
    let (kind, operands, ty) = (converter.body.kind(op), converter.operands(op)?, converter.result_type(op)?);
    let takes_rounded =
        kind.dialect() == Dialect::Index || converter.conversion.scope.takes.contains(Sources::ROUNDED_DIVISIONS);
    let value = match (kind, &operands[..]) {
        (arith::AddUIExtended | arith::MulSIExtended | arith::MulUIExtended, _) => {
            return extended(converter, op, &operands);
        }
        (index::SizeOf, _) => converter.int(ty, lanes::width(converter.context, ty).into()),
        (arith::Select, _) => converter.build(op::Select, &operands, ty),
        (arith::MaximumF | arith::MinimumF | arith::MaxNumF | arith::MinNumF, &[x, y]) => {
            float_extreme(converter, op, x, y)
        }
        (arith::RemSI, &[x, y]) => divisions::signed_remainder(converter, for_device(converter, op::GLSAbs), x, y),
        (_, &[x, y]) if takes_rounded && let Some(quotient) = divisions::rounded(converter, kind, x, y) => quotient,
        _ => with_counterpart(converter, op, &operands, ty)?,
    };
    converter.replace(op, &[value]);
    Ok(())
}

fn with_counterpart(converter: &mut Converter<'_, '_>, op: Op, operands: &[Value], ty: Type) -> Rewritten<Value> {
    let (context, view) = (converter.context, converter.view(op));
    let (kind, source) = (counterpart(&view).ok_or(Refusal::NoPattern)?, context.scalar_of(view.operand_type(0)));
    let wraps = view.case(OVERFLOW_FLAGS, Enumeration::Overflow).unwrap_or(0);
    let held = context.scalar_of(converter.type_of(operands[0]));
    match (kind, operands) {
        (op::FNegate, _) => {}
        (_, &[value]) => return casts::cast(converter, op, kind, value, ty),
        (_, &[x, y]) if source == Type::I1 => return on_booleans(converter, kind, x, y),
        (op::Ordered | op::Unordered, &[x, y]) if !converter.conversion.types.device.is_opencl() => {
            return Ok(test_order(converter, op, kind == op::Ordered, [x, y], ty));
        }
        _ if kind.is(Traits::UNSIGNED) && source != Type::INDEX && held != source => {
            return refuse("the target lacks {}, and an unsigned op on it is not emulated", &[source]);
        }
        _ => {}
    }
    let promises = [(overflow::NO_SIGNED_WRAP, "no_signed_wrap"), (overflow::NO_UNSIGNED_WRAP, "no_unsigned_wrap")];
    let kept = promises
        .into_iter()
        .filter(|promise| wraps & promise.0 != 0 && converter.conversion.types.device.has_wrap_decorations());
    let attrs: SmallVec<[NamedAttr; 2]> =
        kept.map(|(_, name)| NamedAttr::new(context.string(name), Attr::UNIT)).collect();
    Ok(converter.build_with(for_device(converter, kind), operands, &attrs, ty))
}

fn on_booleans(converter: &mut Converter<'_, '_>, kind: OpKind, x: Value, y: Value) -> Rewritten<Value> {
    let logical = match kind {
        op::BitwiseAnd | op::IMul => op::LogicalAnd,
        op::BitwiseOr => op::LogicalOr,
        op::BitwiseXor | op::INotEqual | op::IAdd | op::ISub => op::LogicalNotEqual,
        op::IEqual => op::LogicalEqual,
        op::ULessThan | op::ULessThanEqual | op::UGreaterThan | op::UGreaterThanEqual => {
            let numbers = converter.context.with_scalar(converter.type_of(x), Type::I32);
            let operands = [x, y].map(|value| converter.bool_to_number(value, numbers));
            return Ok(converter.test(kind, &operands));
        }
        _ => return refuse("SPIR-V has no such op on booleans", &[]),
    };
    Ok(converter.apply(logical, &[x, y]))
}

fn is_free_of_nans(converter: &Converter<'_, '_>, op: Op) -> bool {
    converter.view(op).case(FASTMATH, Enumeration::FastMath).is_some_and(|flags| flags & fast_math::NO_NAN != 0)
}

fn test_order(converter: &mut Converter<'_, '_>, op: Op, wants_order: bool, operands: [Value; 2], ty: Type) -> Value {
    if is_free_of_nans(converter, op) {
        return converter.int(ty, wants_order.into());
    }
    let are_nans = operands.map(|value| converter.test(op::IsNan, &[value]));
    let is_unordered = converter.apply(op::LogicalOr, &are_nans);
    if wants_order { converter.apply(op::LogicalNot, &[is_unordered]) } else { is_unordered }
}

/// GLSL's minimum and maximum may give anything for a NaN, and OpenCL's give the other operand.
fn float_extreme(converter: &mut Converter<'_, '_>, op: Op, x: Value, y: Value) -> Value {
    let kind = converter.body.kind(op);
    let plain =
        for_device(converter, if matches!(kind, arith::MaximumF | arith::MaxNumF) { op::GLFMax } else { op::GLFMin });
    let (extreme, keeps_nan) = (converter.apply(plain, &[x, y]), matches!(kind, arith::MaximumF | arith::MinimumF));
    if is_free_of_nans(converter, op) || !keeps_nan && converter.conversion.types.device.is_opencl() {
        return extreme;
    }
    let are_nans = [x, y].map(|value| converter.test(op::IsNan, &[value]));
    let answers = if keeps_nan { [x, y] } else { [y, x] };
    are_nans.into_iter().zip(answers).fold(extreme, |so_far, (is_nan, answer)| converter.select(is_nan, answer, so_far))
}

/// The sums and products that give their upper half too.
fn extended(converter: &mut Converter<'_, '_>, op: Op, operands: &[Value]) -> Rewritten {
    let (context, ty, source) = (converter.context, converter.type_of(operands[0]), converter.view(op).result);
    if context.scalar_of(source) != Type::INDEX && context.scalar_of(source) != context.scalar_of(ty) {
        return refuse("the target lacks {}, and its upper half is not emulated", &[source]);
    }
    let kind = match converter.body.kind(op) {
        arith::AddUIExtended => op::IAddCarry,
        arith::MulSIExtended => op::SMulExtended,
        _ => op::UMulExtended,
    };
    let both = converter.build(kind, operands, context.intern_type(TypeKind::Struct(StructBody::plain([ty, ty]))));
    let [low, mut high] = [0, 1].map(|half| converter.extract(both, half));
    if kind == op::IAddCarry {
        let one = converter.int(ty, 1);
        high = converter.test(op::IEqual, &[high, one]);
    }
    converter.replace(op, &[low, high]);
    Ok(())
}
