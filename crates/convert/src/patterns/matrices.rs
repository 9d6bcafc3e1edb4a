//! The matrices that a subgroup shares, as `SPV_KHR_cooperative_matrix` has them.

use super::memref::element_pointer;
use crate::emit::{Emit, enumerant};
use crate::state::Converter;
use spirula_ir::gpu::attributes::{A_TRANSPOSE, B_TRANSPOSE, LEAD_DIMENSION, OP_TYPE, TRANSPOSE};
use spirula_ir::grammar::{EnumKind, cooperative_matrix_layout};
use spirula_ir::{Enumeration, NamedAttr, NewOp, Op, OpKind, OpView, Value, gpu, names, op};
use spirula_rewrite::conversion::{Refusal, Rewritten, refuse};

/// The distance between the rows of a matrix in memory, and the attribute that says how it lies there.
pub fn layout_of(access: &OpView<'_>) -> (i64, NamedAttr) {
    let layout = match access.attr(TRANSPOSE) {
        Some(_) => cooperative_matrix_layout::ColumnMajor,
        None => cooperative_matrix_layout::RowMajor,
    };
    let stride = access.attr(LEAD_DIMENSION).and_then(|stride| access.context.int_value(stride)).unwrap_or(0);
    (stride, enumerant(names::MATRIX_LAYOUT, EnumKind::CooperativeMatrixLayout, layout))
}

/// The op that does the work of a `gpu.subgroup_mma_elementwise`.
pub fn elementwise(op: &OpView<'_>) -> Rewritten<OpKind> {
    Ok(match op.case_name(OP_TYPE, Enumeration::MatrixElementwise) {
        "addf" => op::FAdd,
        "addi" => op::IAdd,
        "subf" => op::FSub,
        "subi" => op::ISub,
        "mulf" => op::FMul,
        "muli" => op::IMul,
        "divf" => op::FDiv,
        "divs" => op::SDiv,
        "divu" => op::UDiv,
        "negatef" => op::FNegate,
        "negates" => op::SNegate,
        "extf" => op::FConvert,
        name => return refuse(format!("SPIR-V has no '{name}' of matrices"), &[]),
    })
}

pub fn convert(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten<Option<Value>> {
    let (kind, operands) = (converter.body.kind(op), converter.operands(op)?);
    if matches!(kind, gpu::MatrixLoad | gpu::MatrixStore) {
        let pointer = element_pointer(converter, op, &operands, usize::from(kind == gpu::MatrixStore))?;
        let (stride, layout) = layout_of(&converter.view(op));
        let stride = converter.int(spirula_ir::Type::I32, stride);
        if kind == gpu::MatrixStore {
            converter.create(
                NewOp::new(op::KHRCooperativeMatrixStore).operands(&[pointer, operands[0], stride]).attrs(&[layout]),
            );
            return Ok(None);
        }
        let ty = converter.result_type(op)?;
        return Ok(Some(converter.build_with(op::KHRCooperativeMatrixLoad, &[pointer, stride], &[layout], ty)));
    }
    let ty = converter.result_type(op)?;
    let place = |converter: &mut Converter<'_, '_>, indices: &[Value]| match indices {
        &[index] if let Some(known) = converter.known(index) => Ok(known as usize),
        _ => refuse("it needs one index, which is a constant", &[]),
    };
    Ok(Some(match kind {
        gpu::MatrixCompute
            if [A_TRANSPOSE, B_TRANSPOSE].iter().any(|&name| converter.body.attr(op, name).is_some()) =>
        {
            return refuse("SPIR-V transposes a matrix only as it is loaded", &[]);
        }
        gpu::MatrixCompute => converter.build(op::KHRCooperativeMatrixMulAdd, &operands, ty),
        gpu::MatrixConstant => converter.build(op::CompositeConstruct, &operands, ty),
        gpu::MatrixExtract => place(converter, &operands[1..]).map(|index| converter.extract(operands[0], index))?,
        gpu::MatrixInsert => {
            place(converter, &operands[2..]).map(|index| converter.insert(operands[0], operands[1], index))?
        }
        gpu::MatrixElementwise => {
            let (kind, body) = (elementwise(&converter.view(op))?, &*converter.body);
            let splat = |side: usize| {
                let construct =
                    body.defining_op(*operands.get(side)?).filter(|&it| body.kind(it) == op::CompositeConstruct)?;
                Some([*operands.get(1 - side)?, body.operands(construct)[0]])
            };
            match splat(0).or_else(|| splat(1)).filter(|_| kind == op::FMul) {
                Some(factors) => converter.build(op::MatrixTimesScalar, &factors, ty),
                None => converter.build(kind, &operands, ty),
            }
        }
        _ => return Err(Refusal::NoPattern),
    }))
}
