//! The patterns: for each op of a source dialect, the SPIR-V ops that it becomes.
//!
//! They build what MLIR builds, in its order and with the constants that it leaves unused, so that the text is the
//! same. Where MLIR's result is wrong they differ, and `docs/compatibility.md` says how.

mod arith;
pub mod casts;
pub mod constants;
mod control_flow;
pub mod divisions;
pub mod gpu;
mod math;
pub mod matrices;
pub mod memref;
mod vector;

use crate::emit::Emit;
use crate::state::{Converter, Sources, ToSpirv};
use spirula_ir::{Context, Dialect, Op, OpKind, Signedness, Type, TypeKind, Value, builtin, complex, op, tensor, ub};
use spirula_rewrite::conversion::{Conversion, Refusal, Rewriter, Rewritten, Standing};
use spirula_rewrite::source_folds::{self, Folded};

/// The flag of an op's dialect. It is empty if there is no conversion for that.
fn source_of(kind: OpKind) -> Sources {
    match kind.dialect() {
        Dialect::Arith => Sources::ARITH,
        Dialect::Math => Sources::MATH,
        Dialect::Func => Sources::FUNC,
        Dialect::Scf => Sources::SCF,
        Dialect::Cf => Sources::CF,
        Dialect::Memref => Sources::MEMREF,
        Dialect::Vector => Sources::VECTOR,
        Dialect::Gpu => Sources::GPU,
        Dialect::Index => Sources::INDEX,
        Dialect::Ub => Sources::UB,
        Dialect::Complex => Sources::COMPLEX,
        Dialect::Tensor => Sources::TENSOR,
        _ => Sources::empty(),
    }
}

impl Conversion for ToSpirv<'_> {
    #[inline]
    fn convert_type(&mut self, _: &Context, ty: Type) -> Rewritten<Type> {
        self.convert(ty)
    }

    #[inline]
    fn standing(converter: &mut Rewriter<'_, Self>, op: Op) -> Rewritten<Standing> {
        let (kind, must_take) = (converter.body.kind(op), converter.conversion.scope.must_take);
        if kind.dialect() == Dialect::Spirv {
            return converter.conversion.require_op(converter.body, op).map(|()| Standing::Legal);
        }
        Ok(match kind {
            // An op with a body of its own has had its turn.
            _ if converter.body.nested(op).is_some() => Standing::Legal,
            _ if must_take.is_all() || must_take.intersects(source_of(kind)) => Standing::Illegal,
            builtin::UnrealizedCast => Standing::Legal,
            _ => Standing::Optional,
        })
    }

    fn rewrite(converter: &mut Rewriter<'_, Self>, op: Op) -> Rewritten {
        if fold(converter, op) {
            return Ok(());
        }
        let kind = converter.body.kind(op);
        if !converter.conversion.scope.takes.intersects(source_of(kind)) {
            return Err(Refusal::NoPattern);
        }
        let value = match kind.dialect() {
            _ if source_folds::is_source_constant(kind) || kind == complex::Constant => {
                constants::constant(converter, op)?
            }
            Dialect::Arith | Dialect::Index => return arith::convert(converter, op),
            Dialect::Math => math::convert(converter, op)?,
            Dialect::Func | Dialect::Scf | Dialect::Cf => return control_flow::convert(converter, op),
            Dialect::Memref => return memref::convert(converter, op),
            Dialect::Vector => return vector::convert(converter, op),
            Dialect::Gpu => return gpu::convert(converter, op),
            _ if kind == ub::Unreachable => return control_flow::convert(converter, op),
            _ => other(converter, op)?,
        };
        converter.replace(op, &[value]);
        Ok(())
    }

    /// Narrows an integer that was loaded as part of a word, if the device has its type.
    fn convert_back(converter: &mut Rewriter<'_, Self>, value: Value, ty: Type) -> Option<Value> {
        let (context, wide) = (converter.context, converter.type_of(value));
        let (TypeKind::Int { width: from, .. }, TypeKind::Int { width, signedness }) = (&context[wide], &context[ty])
        else {
            return None;
        };
        if ty == Type::I1 {
            let one = converter.int(wide, 1);
            return Some(converter.test(op::IEqual, &[value, one]));
        }
        let kind = if *signedness == Signedness::Signed { op::SConvert } else { op::UConvert };
        (from > width && converter.conversion.require_type(ty).is_ok()).then(|| converter.cast(kind, value, ty))
    }
}

/// Folds an op for as long as that changes it. True if it is gone.
#[inline]
fn fold(converter: &mut Converter<'_, '_>, op: Op) -> bool {
    // Code that nothing reaches may close a chain of casts to a circle.
    const ROUNDS: usize = 8;
    for _ in 0..ROUNDS {
        match source_folds::fold(&converter.view(op)) {
            None => break,
            Some(Folded::Values(values)) => {
                converter.replace(op, &values);
                return true;
            }
            Some(Folded::Constant(value)) => {
                let ty = converter.view(op).result;
                let (kind, attrs) = source_folds::constant_op(converter.body.kind(op), value, ty);
                let replace = |converter: &mut Converter<'_, '_>| {
                    let constant = converter.build_with(kind, &[], &attrs, ty);
                    converter.replace(op, &[constant]);
                    Ok(())
                };
                return converter.attempt(replace).is_ok();
            }
            // The op means what it did, so this need not be undone.
            Some(Folded::Edited(operands, attr)) => {
                converter.body.set_operands(op, &operands);
                attr.into_iter().for_each(|attr| converter.body.set_attr(op, attr.name, attr.value));
            }
        }
    }
    false
}

fn other(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten<Value> {
    let kind = converter.body.kind(op);
    if !matches!(kind, ub::Poison | complex::Create | complex::Re | complex::Im | tensor::Extract) {
        return Err(Refusal::NoPattern);
    }
    let (operands, ty) = (converter.operands(op)?, converter.result_type(op)?);
    Ok(match kind {
        ub::Poison => converter.build(op::Undef, &[], ty),
        complex::Create => converter.build(op::CompositeConstruct, &operands, ty),
        tensor::Extract => memref::tensor_element(converter, op, &operands)?,
        _ => converter.extract(operands[0], usize::from(kind == complex::Im)),
    })
}
