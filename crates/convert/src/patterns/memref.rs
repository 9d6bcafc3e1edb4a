//! Loads, stores, atomics, allocations and casts of memrefs.
//!
//! An integer that is narrower than the elements of its SPIR-V array shares a word with its neighbours. A load shifts
//! it out of that word. A store clears and sets its bits with atomics, since other invocations may write the rest.

use crate::emit::{Emit, enumerant};
use crate::globals::Global;
use crate::state::Converter;
use crate::types::storage_of;
use smallvec::SmallVec;
use spirula_analysis::constants::lanes;
use spirula_ir::builtin::shaped::{MemRef, Strides};
use spirula_ir::builtin::type_tests::{is_number, is_signless};
use spirula_ir::grammar::{EnumKind, memory_access, memory_semantics, scope, storage_class};
use spirula_ir::memref::attributes::{KIND, NONTEMPORAL, STATIC_OFFSETS};
use spirula_ir::{Attr, Enumeration, NamedAttr, Op, OpKind, Type, TypeKind, Value, memref, names, op};
use spirula_rewrite::conversion::{Refusal, Rewritten, refuse};

/// MLIR copies a tensor into a variable for each element that is read, and so takes only small ones.
const TENSOR_BITS: u64 = 512;

pub fn convert(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten {
    let value = match converter.body.kind(op) {
        memref::Load => Some(load(converter, op)?),
        memref::Store => store(converter, op).map(|()| None)?,
        memref::AtomicRmw => Some(atomic(converter, op)?),
        memref::Alloc => {
            let pointer = allocated(converter, converter.view(op).result, storage_class::Workgroup)?;
            Some(converter.address_of(Global::Workgroup, pointer))
        }
        memref::Alloca => {
            let pointer = allocated(converter, converter.view(op).result, storage_class::Function)?;
            Some(converter.variable(converter.context.pointee(pointer).map_or(pointer, |found| found.0)))
        }
        memref::Dealloc => {
            allocated(converter, converter.view(op).operand_type(0), storage_class::Workgroup).map(|_| None)?
        }
        memref::Cast | memref::ReinterpretCast => Some(reinterpret(converter, op)?),
        memref::MemorySpaceCast => Some(change_space(converter, op)?),
        memref::ExtractAlignedPointerAsIndex => {
            let (operands, ty) = (converter.operands(op)?, converter.result_type(op)?);
            Some(converter.build(op::ConvertPtrToU, &operands, ty))
        }
        _ => return Err(Refusal::NoPattern),
    };
    converter.replace(op, value.as_slice());
    Ok(())
}

/// The pointer type of an allocation, which must be of static size and in this storage class.
fn allocated(converter: &mut Converter<'_, '_>, ty: Type, storage: u32) -> Rewritten<Type> {
    let context = converter.context;
    let holds_numbers = |memref: MemRef<'_>| match context[memref.element] {
        TypeKind::Complex(_) => true,
        _ => is_number(context, context.scalar_of(memref.element)),
    };
    match context.memref(ty) {
        Some(memref) if memref.has_static_shape() && holds_numbers(memref) && storage_of(context, ty)? == storage => {
            converter.convert_type(ty)
        }
        _ => refuse(
            format!("it takes a static size and the storage class {}", EnumKind::StorageClass.describe(storage)),
            &[],
        ),
    }
}

fn linearize(converter: &mut Converter<'_, '_>, indices: &[Value], layout: &Strides) -> Value {
    let ty = converter.conversion.types.options.index;
    let offset = converter.int(ty, layout.offset);
    indices.iter().zip(&layout.strides).fold(offset, |sum, (&index, &stride)| {
        let stride = converter.int(ty, stride);
        let step = converter.folded(op::IMul, index, stride);
        converter.folded(op::IAdd, step, sum)
    })
}

/// The indices that lead from a converted memref to an element. The last one counts the elements.
fn path_to(converter: &mut Converter<'_, '_>, memref: Type, indices: &[Value]) -> Rewritten<SmallVec<[Value; 2]>> {
    let (context, types) = (converter.context, converter.conversion.types);
    let is_static = |layout: &Strides| layout.offset != Type::DYNAMIC && !layout.strides.contains(&Type::DYNAMIC);
    let Some(layout) = context.memref(memref).and_then(|memref| memref.strides(context)).filter(is_static) else {
        return refuse("the strides and the offset of {} are not static", &[memref]);
    };
    let member = (!types.device.is_opencl()).then(|| converter.int(types.options.index, 0));
    let element = match member {
        Some(zero) if indices.is_empty() => zero,
        None if indices.is_empty() => converter.int(types.options.index, 0),
        _ => linearize(converter, indices, &layout),
    };
    Ok(member.into_iter().chain([element]).collect())
}

fn follow(converter: &mut Converter<'_, '_>, base: Value, path: &[Value]) -> Value {
    let (target, _) = converter.target_of(base);
    match path {
        &[index] if !matches!(converter.context[target], TypeKind::Array { .. }) => {
            converter.apply(op::PtrAccessChain, &[base, index])
        }
        _ => converter.access(base, path),
    }
}

/// A pointer to the element that an op reads or writes. Its memref is operand `position`, and the indices follow.
pub fn element_pointer(
    converter: &mut Converter<'_, '_>,
    op: Op,
    operands: &[Value],
    position: usize,
) -> Rewritten<Value> {
    let path = path_to(converter, converter.view(op).operand_type(position), &operands[position + 1..])?;
    Ok(follow(converter, operands[position], &path))
}

/// The memory operands of a load or a store through this pointer.
pub fn access_attrs(converter: &mut Converter<'_, '_>, op: Op, pointer: Value) -> Rewritten<SmallVec<[NamedAttr; 2]>> {
    let (context, (element, storage)) = (converter.context, converter.target_of(pointer));
    let mut alignment = converter.body.attr(op, names::ALIGNMENT).and_then(|given| context.int_bits(given));
    if alignment.is_none() && storage == storage_class::PhysicalStorageBuffer {
        alignment = context.bit_width(element).map(|width| u64::from(width / 8));
    }
    let Ok(alignment) = alignment.map(u32::try_from).transpose() else {
        return refuse("its alignment is too large", &[]);
    };
    let is_nontemporal = converter.body.attr(op, NONTEMPORAL) == Some(Attr::bool(true));
    let access =
        alignment.map_or(0, |_| memory_access::Aligned) | if is_nontemporal { memory_access::Nontemporal } else { 0 };
    let access = (access != 0).then(|| enumerant(names::MEMORY_ACCESS, EnumKind::MemoryAccess, access));
    Ok(access.into_iter().chain(alignment.map(|bytes| NamedAttr::new(names::ALIGNMENT, Attr::i32(bytes)))).collect())
}

/// The width of a memref's integers, and the type of the words that hold several of them.
fn packing(converter: &mut Converter<'_, '_>, memref: Type, base: Value) -> Rewritten<Option<(u32, Type)>> {
    let (context, (mut stored, _)) = (converter.context, converter.target_of(base));
    while matches!(context[stored], TypeKind::Struct(_) | TypeKind::Array { .. } | TypeKind::RuntimeArray { .. }) {
        stored = context.element_type(stored, 0).ok_or(Refusal::NoPattern)?;
    }
    let element = context.scalar_of(memref);
    let width = if element == Type::I1 { 8 } else { lanes::width(context, element) };
    match width < lanes::width(context, stored) {
        false => Ok(None),
        true if is_signless(context, element) && !converter.conversion.types.device.is_opencl() => {
            Ok(Some((width, stored)))
        }
        true => refuse("the target cannot keep {} in this storage class", &[element]),
    }
}

/// The pointer to the word that holds an element of this width.
fn word_pointer(converter: &mut Converter<'_, '_>, base: Value, path: &[Value], width: u32) -> Value {
    let per_word = converter.int(converter.type_of(path[1]), (32 / width).into());
    let word = converter.folded(op::SDiv, path[1], per_word);
    converter.access(base, &[path[0], word])
}

fn first_bit(converter: &mut Converter<'_, '_>, index: Value, width: u32) -> Value {
    let [per_word, width] = [32 / width, width].map(|number| converter.int(converter.type_of(index), number.into()));
    let place = converter.folded(op::UMod, index, per_word);
    converter.folded(op::IMul, place, width)
}

fn load(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten<Value> {
    let (memref, operands) = (converter.view(op).operand_type(0), converter.operands(op)?);
    if storage_of(converter.context, memref)? == storage_class::Image {
        return fetch(converter, memref, &operands);
    }
    let Some((width, word_type)) = packing(converter, memref, operands[0])? else {
        let pointer = element_pointer(converter, op, &operands, 0)?;
        let attrs = access_attrs(converter, op, pointer)?;
        let value = converter.load(pointer, &attrs);
        if converter.view(op).result != Type::I1 {
            return Ok(value);
        }
        let zero = converter.int(converter.type_of(value), 0);
        return Ok(converter.test(op::INotEqual, &[value, zero]));
    };
    let path = path_to(converter, memref, &operands[1..])?;
    let pointer = word_pointer(converter, operands[0], &path, width);
    let attrs = access_attrs(converter, op, pointer)?;
    let (word, first) = (converter.load(pointer, &attrs), first_bit(converter, path[1], width));
    let (lowered, mask) =
        (converter.folded(op::ShiftRightArithmetic, word, first), converter.int(word_type, lanes::ones(width) as i64));
    let value = converter.folded(op::BitwiseAnd, lowered, mask);
    Ok(super::casts::extend_within(converter, value, width, true))
}

fn atomic_scope(converter: &Converter<'_, '_>, memref: Type) -> Rewritten<u32> {
    match storage_of(converter.context, memref)? {
        storage_class::StorageBuffer => Ok(scope::Device),
        storage_class::Workgroup => Ok(scope::Workgroup),
        _ => refuse("atomics are converted for storage buffers and workgroup memory only", &[]),
    }
}

fn store(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten {
    let (memref, operands) = (converter.view(op).operand_type(1), converter.operands(op)?);
    let (value, is_bool) = (operands[0], converter.type_of(operands[0]) == Type::I1);
    if storage_of(converter.context, memref)? == storage_class::Image {
        return refuse("an image is only read", &[]);
    }
    let Some((width, word_type)) = packing(converter, memref, operands[1])? else {
        let pointer = element_pointer(converter, op, &operands, 1)?;
        let (attrs, (stored, _)) = (access_attrs(converter, op, pointer)?, converter.target_of(pointer));
        let value = if is_bool { converter.bool_to_number(value, stored) } else { value };
        if converter.type_of(value) != stored {
            return refuse("it is computed as {} but kept as {}", &[converter.type_of(value), stored]);
        }
        converter.store(pointer, value, &attrs);
        return Ok(());
    };
    let (path, scope) = (path_to(converter, memref, &operands[2..])?, atomic_scope(converter, memref)?);
    let (first, mask) = (first_bit(converter, path[1], width), converter.int(word_type, lanes::ones(width) as i64));
    let own_bits = converter.folded(op::ShiftLeftLogical, mask, first);
    let other_bits = match converter.known(own_bits) {
        Some(bits) => converter.int(word_type, !bits as i64),
        None => converter.apply(op::Not, &[own_bits]),
    };
    let value = if is_bool {
        converter.bool_to_number(value, word_type)
    } else {
        let widened = converter.cast(op::UConvert, value, word_type);
        converter.folded(op::BitwiseAnd, widened, mask)
    };
    let (value, pointer) =
        (converter.folded(op::ShiftLeftLogical, value, first), word_pointer(converter, operands[1], &path, width));
    converter.atomic(op::AtomicAnd, pointer, other_bits, scope, memory_semantics::AcquireRelease);
    converter.atomic(op::AtomicOr, pointer, value, scope, memory_semantics::AcquireRelease);
    Ok(())
}

/// The instruction for a kind of `memref.atomic_rmw` on integers.
pub fn integer_atomic(kind: &str) -> Option<OpKind> {
    Some(match kind {
        "addi" => op::AtomicIAdd,
        "andi" => op::AtomicAnd,
        "maxs" => op::AtomicSMax,
        "maxu" => op::AtomicUMax,
        "mins" => op::AtomicSMin,
        "minu" => op::AtomicUMin,
        "ori" => op::AtomicOr,
        "xori" => op::AtomicXor,
        "assign" => op::AtomicExchange,
        _ => return None,
    })
}

fn atomic(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten<Value> {
    let (memref, name) =
        (converter.view(op).operand_type(1), converter.view(op).case_name(KIND, Enumeration::AtomicKind));
    // MLIR leaves the last two to other lowerings.
    let kind = integer_atomic(name).filter(|&kind| !matches!(kind, op::AtomicXor | op::AtomicExchange));
    let (kind, scope, operands) =
        (kind.ok_or(Refusal::NoPattern)?, atomic_scope(converter, memref)?, converter.operands(op)?);
    if packing(converter, memref, operands[1])?.is_some() {
        return refuse("its integers share their words on this target", &[]);
    }
    let pointer = element_pointer(converter, op, &operands, 1)?;
    Ok(converter.atomic(kind, pointer, operands[0], scope, memory_semantics::AcquireRelease))
}

/// Reads a texel. The last dimension of the layout is the image's first.
fn fetch(converter: &mut Converter<'_, '_>, memref: Type, operands: &[Value]) -> Rewritten<Value> {
    let (context, indices) = (converter.context, &operands[1..]);
    let order = match context.memref(memref).and_then(|memref| memref.layout) {
        None => Some((0..indices.len()).collect()),
        Some(layout) => {
            context.affine_map(layout).and_then(|map| map.projection(context)?.into_iter().collect::<Option<Vec<_>>>())
        }
    };
    let Some(order) = order.filter(|order| order.len() == indices.len()) else {
        return refuse("the layout of an image must be a permutation", &[]);
    };
    let sampled = converter.load(operands[0], &[]);
    let TypeKind::SampledImage(image) = context[converter.type_of(sampled)] else { return Err(Refusal::NoPattern) };
    let image = converter.build(op::Image, &[sampled], image);
    let coordinates: Vec<_> = order.into_iter().rev().map(|dimension| indices[dimension]).collect();
    let place = match coordinates[..] {
        [only] => only,
        _ => converter.build(
            op::CompositeConstruct,
            &coordinates,
            context.vector_type(converter.type_of(indices[0]), indices.len() as u32),
        ),
    };
    let texel = converter.build(op::ImageFetch, &[image, place], context.vector_type(context.scalar_of(memref), 4));
    Ok(converter.extract(texel, 0))
}

fn reinterpret(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten<Value> {
    let (operands, ty) = (converter.operands(op)?, converter.result_type(op)?);
    if converter.type_of(operands[0]) != ty {
        return refuse("it would turn {} into {}", &[converter.type_of(operands[0]), ty]);
    }
    let offset = match converter.view(op).integers(STATIC_OFFSETS).first() {
        None | Some(0) => return Ok(operands[0]),
        Some(&Type::DYNAMIC) if converter.known(operands[1]) == Some(0) => return Ok(operands[0]),
        Some(&Type::DYNAMIC) => operands[1],
        Some(&offset) => converter.int(converter.conversion.types.options.index, offset),
    };
    Ok(converter.apply(op::InBoundsPtrAccessChain, &[operands[0], offset]))
}

fn change_space(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten<Value> {
    if !converter.conversion.types.device.is_opencl() {
        return refuse("only OpenCL has generic pointers", &[]);
    }
    let ([pointer], ty) = (converter.operand_array(op)?, converter.result_type(op)?);
    let (target, _) = converter.target_of(pointer);
    let generic =
        converter.cast(op::PtrCastToGeneric, pointer, converter.context.pointer_type(target, storage_class::Generic));
    Ok(converter.cast(op::GenericCastToPtr, generic, ty))
}

/// Only memory can be indexed by a value, so the tensor is copied into a variable.
pub fn tensor_element(converter: &mut Converter<'_, '_>, op: Op, operands: &[Value]) -> Rewritten<Value> {
    let (context, tensor) = (converter.context, converter.view(op).operand_type(0));
    let bits = context.element_count(tensor).unwrap_or(u64::MAX).saturating_mul(lanes::width(context, tensor).into());
    if bits > TENSOR_BITS || spirula_rewrite::source_folds::constant_of(converter.body, operands[0]).is_none() {
        return refuse("only a constant tensor of up to 64 bytes is converted", &[]);
    }
    let variable = converter.variable(converter.type_of(operands[0]));
    converter.store(variable, operands[0], &[]);
    let index =
        linearize(converter, &operands[1..], &Strides::row_major(&context.sizes_of(tensor).unwrap_or_default()));
    let pointer = converter.access(variable, &[index]);
    Ok(converter.load(pointer, &[]))
}
