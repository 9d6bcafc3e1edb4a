//! What an op gives on constants, where a device would surely give the same or the result is at least as exact.

use crate::function::Function;
use spirula_analysis::constants::{self, Constant, functions};
use spirula_ir::{AttrKind, Op, Record, Traits, TypeClass, names, op};

pub fn evaluate(function: &Function, op: Op, operands: &[Constant]) -> Option<Constant> {
    let (context, body, kind) = (function.context, &function.body, function.kind(op));
    let ty = body.result_type(op).filter(|_| kind.is(Traits::PURE) && !operands.is_empty() && function.is_plain(op))?;
    let forms = TypeClass::SCALAR | TypeClass::VECTOR | TypeClass::MATRIX | TypeClass::ARRAY | TypeClass::STRUCT;
    let is_data = |ty| context.class_of(ty).intersects(forms);
    if !is_data(ty) || !operands.iter().all(|operand| is_data(operand.ty)) || !function.facts.is_plain_data(ty) {
        return None;
    }
    let constant = match kind {
        op::CompositeExtract | op::VectorShuffle => {
            let literals = body.attr(op, names::INDICES).or(body.attr(op, names::COMPONENTS));
            constants::compute(context, kind, operands, Some(literals?), ty)?
        }
        op::CompositeConstruct if !context.class_of(ty).contains(TypeClass::VECTOR) => {
            Constant::compose(context, operands, ty, false)?
        }
        op::Select | op::Bitcast => constants::compute(context, kind, operands, None, ty)?,
        _ if function.facts.has_float_controls
            && operands
                .iter()
                .map(|it| it.ty)
                .chain([ty])
                .any(|ty| !context.class_of(ty).intersects(TypeClass::BOOL | TypeClass::UNSIGNED)) =>
        {
            return None;
        }
        _ => functions::compute(context, kind, operands, ty)?,
    };
    let is_spelt_alone =
        !matches!(context.attr(constant.value), AttrKind::Symbol(_) | AttrKind::Record(Record::Replicate, _));
    (is_spelt_alone && spirula_ir::spirv::check_constant(context, constant.value, ty).is_ok()).then_some(constant)
}
