//! The device ops of `gpu`: where an invocation stands, and what a subgroup or a workgroup does together.

use super::{control_flow, matrices};
use crate::emit::{Emit, enumerant};
use crate::globals::Global;
use crate::state::Converter;
use spirula_ir::builtin::type_tests::is_float;
use spirula_ir::gpu::attributes::{CLUSTER_SIZE, CLUSTER_STRIDE, DIMENSION, MODE, OFFSET, OP, UNIFORM, WIDTH};
use spirula_ir::grammar::{EnumKind, built_in, capability, group_operation, memory_semantics, scope, storage_class};
use spirula_ir::{Attr, Context, Enumeration, Op, OpKind, Type, Value, gpu, names, op};
use spirula_rewrite::conversion::{Refusal, Rewritten, refuse};

pub fn convert(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten {
    let value = match converter.body.kind(op) {
        gpu::Return => return control_flow::leave_function(converter, op),
        gpu::Barrier => {
            converter.barrier(memory_semantics::AcquireRelease | memory_semantics::WorkgroupMemory);
            None
        }
        kind @ (gpu::Shuffle | gpu::Rotate) => {
            let results = if kind == gpu::Shuffle { shuffle(converter, op)? } else { rotate(converter, op)? };
            converter.replace(op, &results);
            return Ok(());
        }
        gpu::AllReduce | gpu::SubgroupReduce => Some(reduce(converter, op)?),
        gpu::Printf => print(converter, op).map(|()| None)?,
        kind if kind.name().contains("_mma_") => matrices::convert(converter, op)?,
        kind => {
            let axis = converter.view(op).case(DIMENSION, Enumeration::Dimension);
            Some(position(converter, kind, axis).ok_or(Refusal::NoPattern)?)
        }
    };
    converter.replace(op, value.as_slice());
    Ok(())
}

/// An id or a count, along an axis if it has three. `None` if the op gives neither.
pub fn position<'a, 'b>(out: &mut impl Emit<'a, 'b>, kind: OpKind, axis: Option<u32>) -> Option<Value> {
    let (context, types) = (out.context(), out.converter().conversion.types);
    let size = || context.integers(out.converter().conversion.workgroup_size?)?.nth(axis? as usize);
    if let Some(size) = (kind == gpu::BlockDim).then(size).flatten() {
        return Some(out.int(types.options.index, size));
    }
    let built_in = match kind {
        gpu::ThreadId => built_in::LocalInvocationId,
        gpu::BlockId => built_in::WorkgroupId,
        gpu::BlockDim => built_in::WorkgroupSize,
        gpu::GridDim => built_in::NumWorkgroups,
        gpu::GlobalId => built_in::GlobalInvocationId,
        gpu::LaneId => built_in::SubgroupLocalInvocationId,
        gpu::SubgroupId => built_in::SubgroupId,
        gpu::SubgroupSize => built_in::SubgroupSize,
        gpu::NumSubgroups => built_in::NumSubgroups,
        _ => return None,
    };
    let value = match axis {
        None => out.built_in(built_in, Type::I32),
        Some(axis) => {
            // Vulkan's have 32 bits, and OpenCL's those of an address.
            let element = if types.device.has(capability::Shader) { Type::I32 } else { types.options.index };
            let all = out.built_in(built_in, context.vector_type(element, 3));
            out.extract(all, axis as usize)
        }
    };
    Some(out.cast(op::UConvert, value, types.options.index))
}

/// The instruction for a mode of `gpu.shuffle`.
pub fn shuffle_kind(mode: &str) -> OpKind {
    match mode {
        "xor" => op::GroupNonUniformShuffleXor,
        "down" => op::GroupNonUniformShuffleDown,
        "up" => op::GroupNonUniformShuffleUp,
        _ => op::GroupNonUniformShuffle,
    }
}

fn shuffle(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten<[Value; 2]> {
    let ([value, offset, width], size) =
        (converter.operand_array(op)?, converter.conversion.types.device.subgroup_size);
    if converter.known(width) != Some(size.into()) {
        return refuse(format!("its width must be the constant {size}, the target's subgroup size"), &[]);
    }
    let kind = shuffle_kind(converter.view(op).case_name(MODE, Enumeration::ShuffleMode));
    let shuffled = converter.in_subgroup(kind, &[value, offset]);
    if !matches!(kind, op::GroupNonUniformShuffleDown | op::GroupNonUniformShuffleUp) {
        return Ok([shuffled, converter.int(Type::I1, 1)]);
    }
    let lane = converter.built_in(built_in::SubgroupLocalInvocationId, Type::I32);
    let is_valid = if kind == op::GroupNonUniformShuffleDown {
        let source = converter.apply(op::IAdd, &[lane, offset]);
        converter.test(op::ULessThan, &[source, width])
    } else {
        let (source, zero) = (converter.apply(op::ISub, &[lane, offset]), converter.int(Type::I32, 0));
        converter.test(op::SGreaterThanEqual, &[source, zero])
    };
    Ok([shuffled, is_valid])
}

fn rotate(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten<[Value; 2]> {
    let ([value], size) = (converter.operand_array(op)?, converter.conversion.types.device.subgroup_size);
    let numbers = [OFFSET, WIDTH].map(|name| converter.body.attr(op, name).and_then(Attr::as_u32).unwrap_or(0));
    if numbers[1] > size {
        return refuse(format!("its width is over {size}, the target's subgroup size"), &[]);
    }
    let [offset, width] = numbers.map(|number| converter.int(Type::I32, number.into()));
    let rotated = converter.in_subgroup(op::GroupNonUniformRotateKHR, &[value, offset, width]);
    if numbers[1] == size {
        return Ok([rotated, converter.int(Type::I1, 1)]);
    }
    let lane = converter.built_in(built_in::SubgroupLocalInvocationId, Type::I32);
    Ok([rotated, converter.test(op::ULessThan, &[lane, width])])
}

/// The instruction that combines the values of some invocations, and the one that needs them all, if there is one.
pub fn reduction_kinds(context: &Context, name: &str, ty: Type) -> Option<(OpKind, Option<OpKind>)> {
    let (of_some, of_all) = match name {
        "and" | "mul" | "minui" | "maxsi" if ty == Type::I1 => return Some((op::GroupNonUniformLogicalAnd, None)),
        "or" | "maxui" | "minsi" if ty == Type::I1 => return Some((op::GroupNonUniformLogicalOr, None)),
        "xor" | "add" if ty == Type::I1 => return Some((op::GroupNonUniformLogicalXor, None)),
        "and" => return Some((op::GroupNonUniformBitwiseAnd, None)),
        "or" => return Some((op::GroupNonUniformBitwiseOr, None)),
        "xor" => return Some((op::GroupNonUniformBitwiseXor, None)),
        "add" if is_float(context, ty) => (op::GroupNonUniformFAdd, op::GroupFAdd),
        "mul" if is_float(context, ty) => (op::GroupNonUniformFMul, op::GroupFMulKHR),
        "add" => (op::GroupNonUniformIAdd, op::GroupIAdd),
        "mul" => (op::GroupNonUniformIMul, op::GroupIMulKHR),
        "minui" => (op::GroupNonUniformUMin, op::GroupUMin),
        "minsi" => (op::GroupNonUniformSMin, op::GroupSMin),
        "maxui" => (op::GroupNonUniformUMax, op::GroupUMax),
        "maxsi" => (op::GroupNonUniformSMax, op::GroupSMax),
        "minnumf" | "minimumf" => (op::GroupNonUniformFMin, op::GroupFMin),
        "maxnumf" | "maximumf" => (op::GroupNonUniformFMax, op::GroupFMax),
        _ => return None,
    };
    Some((of_some, Some(of_all)))
}

pub fn reduce_in<'a, 'b>(
    out: &mut impl Emit<'a, 'b>,
    scope: u32,
    kind: OpKind,
    value: Value,
    cluster: Option<u32>,
) -> Value {
    let operation = cluster.map_or(group_operation::Reduce, |_| group_operation::ClusteredReduce);
    let attrs = [
        enumerant(names::EXECUTION_SCOPE, EnumKind::Scope, scope),
        enumerant(names::GROUP_OPERATION, EnumKind::GroupOperation, operation),
    ];
    let operands: Vec<_> = [value].into_iter().chain(cluster.map(|size| out.int(Type::I32, size.into()))).collect();
    let ty = out.value_type(value);
    out.converter().build_with(kind, &operands, &attrs, ty)
}

fn reduce(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten<Value> {
    let [value] = converter.operand_array(op)?;
    let (view, ty) = (converter.view(op), converter.type_of(value));
    let cluster = view.attr(CLUSTER_SIZE).and_then(Attr::as_u32);
    if view.components(ty) > 1 || view.attr(CLUSTER_STRIDE).is_some_and(|stride| stride != Attr::i32(1)) {
        return refuse("only scalars are reduced, and only over neighbouring lanes", &[]);
    }
    let kind = match reduction_kinds(view.context, view.case_name(OP, Enumeration::GroupReduction), ty) {
        Some((_, Some(of_all))) if view.attr(UNIFORM).is_some() && cluster.is_none() => of_all,
        Some((of_some, _)) => of_some,
        None => return refuse("SPIR-V cannot reduce with a region", &[]),
    };
    let scope = if view.kind == gpu::AllReduce { scope::Workgroup } else { scope::Subgroup };
    Ok(reduce_in(converter, scope, kind, value, cluster))
}

fn print(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten {
    let (context, mut operands) = (converter.context, converter.operands(op)?);
    let text = converter.body.attr(op, names::FORMAT).and_then(Attr::as_string).ok_or(Refusal::NoPattern)?;
    let letters = context.array_type(Type::I8, context.bytes(text).len() as u32 + 1, 0);
    let [whole, first] = [letters, Type::I8].map(|ty| context.pointer_type(ty, storage_class::UniformConstant));
    let address = converter.address_of(Global::Format(text), whole);
    operands.insert(0, converter.cast(op::Bitcast, address, first));
    converter.build(op::CLPrintf, &operands, Type::I32);
    Ok(())
}
