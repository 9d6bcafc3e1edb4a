//! Variables, access chains, loads and stores.

use super::build::{Access, Build};
use super::groups::call_builtin;
use super::places::{is_descriptor_array, is_natural, place_of, step};
use super::state::{Lowering, Place, Source, stored_type};
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{EnumKind, memory_access};
use spirula_ir::llvm::names::ELEM_TYPE;
use spirula_ir::llvm::{self, Index, IntPredicate};
use spirula_ir::operands::Word;
use spirula_ir::{Attr, NamedAttr, Type, TypeKind, Value, grow_stack, limits, names, op};
use spirula_rewrite::conversion::{Refusal, Rewritten, refuse};

pub fn lower(lowering: &mut Lowering<'_>, source: &Source) -> Rewritten<Option<Value>> {
    let (operands, result) = (&lowering.body.operands(source.op).to_vec(), lowering.body.result(source.op));
    match (source.opcode, &*source.words, result.zip(source.ty)) {
        (Variable, _, Some((result, ty))) => variable(lowering, result, operands.first().copied(), ty).map(Some),
        (Load, &[Word::Value(pointer), ref rest @ ..], Some(_)) => {
            load_from(lowering, pointer, access(rest).0).map(Some)
        }
        (Store, &[Word::Value(pointer), Word::Value(value), ref rest @ ..], _) => {
            // MLIR casts the pointer first.
            let (_, value) = (lowering.converted(pointer)?, lowering.converted(value)?);
            store_to(lowering, pointer, value, access(rest).0).map(|()| None)
        }
        (CopyMemory, &[Word::Value(target), Word::Value(from), ref rest @ ..], _) => {
            let (of_target, rest) = access(rest);
            let value = load_from(lowering, from, if rest.is_empty() { of_target } else { access(rest).0 })?;
            store_to(lowering, target, value, of_target).map(|()| None)
        }
        (AccessChain | InBoundsAccessChain, [Word::Value(_), ..], Some((result, _))) => {
            access_chain(lowering, result, operands, false).map(Some)
        }
        (PtrAccessChain | InBoundsPtrAccessChain, [Word::Value(_), Word::Value(_), ..], Some((result, _))) => {
            access_chain(lowering, result, operands, true).map(Some)
        }
        (ArrayLength, &[Word::Value(pointer), Word::Literal(member)], Some((_, ty))) => {
            array_length(lowering, pointer, member, ty).map(Some)
        }
        (PtrEqual | PtrNotEqual, [Word::Value(_), Word::Value(_)], Some(_)) => {
            let [x, y] =
                lowering.operand_array(source.op)?.map(|pointer| lowering.convert(llvm::PtrToInt, pointer, Type::I64));
            Ok(Some(lowering.compare(
                if source.opcode == PtrEqual { IntPredicate::Eq } else { IntPredicate::Ne },
                x,
                y,
            )))
        }
        _ => Err(Refusal::NoPattern),
    }
}

/// The memory operands at the start of some words, and the words after them.
fn access(words: &[Word]) -> (Access, &[Word]) {
    let &[Word::Enum(EnumKind::MemoryAccess, mask), ref rest @ ..] = words else { return (Access::default(), words) };
    let alignment = if let Some(&Word::Literal(alignment)) = rest.first() { Some(alignment) } else { None };
    let (is_volatile, is_nontemporal) = (mask & memory_access::Volatile != 0, mask & memory_access::Nontemporal != 0);
    let rest = rest.get(EnumKind::MemoryAccess.parameters_of(mask).count()..).unwrap_or_default();
    (Access { is_volatile, is_nontemporal, alignment, is_atomic: false }, rest)
}

/// A buffer may align a value less than LLVM assumes, so the exact flavor promises only what the op does.
fn as_promised(lowering: &Lowering<'_>, access: Access) -> Access {
    Access { alignment: access.alignment.or(lowering.conversion.is_exact().then_some(1)), ..access }
}

fn variable(lowering: &mut Lowering<'_>, result: Value, initializer: Option<Value>, ty: Type) -> Rewritten<Value> {
    let place = place_of(lowering, result)?;
    let (stored, one) = (stored_type(lowering, place.stored.ty)?, lowering.int(Type::I32, 1));
    let variable = lowering.value(llvm::Alloca, &[one], &[NamedAttr::new(ELEM_TYPE, Attr::of_type(stored))], ty);
    if let Some(initializer) = initializer {
        let value = lowering.converted(initializer)?;
        store_at(lowering, place, variable, value, Access::default())?;
    }
    Ok(variable)
}

/// Whether a value can be loaded or stored at a place in one piece.
fn is_whole(lowering: &mut Lowering<'_>, place: Place) -> Rewritten<bool> {
    let ty = lowering.convert_type(place.stored.ty)?;
    let is_whole = is_natural(lowering, place)? && stored_type(lowering, place.stored.ty)? == ty;
    if !is_whole && lowering.conversion.layouts.extent(lowering.context, ty).parts > limits::LLVM_SCALARS {
        return refuse(format!("it copies a value past the limit of {} scalars", limits::LLVM_SCALARS), &[]);
    }
    Ok(is_whole)
}

fn offset(lowering: &mut Lowering<'_>, pointer: Value, bytes: u64) -> Value {
    let index = match bytes {
        0 => return pointer,
        // MLIR keeps a constant index in 29 bits.
        1..0x1000_0000 => Index::Constant(bytes as i32),
        _ => Index::Value(lowering.int(Type::I64, bytes)),
    };
    lowering.address(pointer, Type::I8, &[index])
}

/// Each element of a composite: its place and its address.
fn parts(lowering: &mut Lowering<'_>, place: Place, pointer: Value) -> Rewritten<Vec<(Place, Value)>> {
    let indices = 0..lowering.context.element_count(place.stored.ty).unwrap_or(0);
    indices
        .map(|index| step(lowering, place, index).map(|(inner, at)| (inner, offset(lowering, pointer, at))))
        .collect()
}

fn load_at(lowering: &mut Lowering<'_>, place: Place, pointer: Value, access: Access) -> Rewritten<Value> {
    let ty = lowering.convert_type(place.stored.ty)?;
    if is_whole(lowering, place)? {
        return Ok(lowering.load(pointer, ty, as_promised(lowering, access)));
    }
    let (parts, access) = (parts(lowering, place, pointer)?, Access { alignment: Some(1), ..access });
    let load = |(inner, address)| grow_stack(|| load_at(lowering, inner, address, access));
    let elements: Vec<Value> = parts.into_iter().map(load).collect::<Rewritten<_>>()?;
    Ok(lowering.compose(ty, &elements))
}

fn store_at(lowering: &mut Lowering<'_>, place: Place, pointer: Value, value: Value, access: Access) -> Rewritten {
    if is_whole(lowering, place)? {
        lowering.store(value, pointer, as_promised(lowering, access));
        return Ok(());
    }
    for ((inner, address), index) in parts(lowering, place, pointer)?.into_iter().zip(0..) {
        let element = lowering.element(value, index);
        grow_stack(|| store_at(lowering, inner, address, element, Access { alignment: Some(1), ..access }))?;
    }
    Ok(())
}

fn load_from(lowering: &mut Lowering<'_>, pointer: Value, access: Access) -> Rewritten<Value> {
    let address = lowering.converted(pointer)?;
    load_at(lowering, place_of(lowering, pointer)?, address, access)
}

/// Stores a new value through an old pointer.
pub fn store_to(lowering: &mut Lowering<'_>, pointer: Value, value: Value, access: Access) -> Rewritten {
    let address = lowering.converted(pointer)?;
    store_at(lowering, place_of(lowering, pointer)?, address, value, access)
}

/// The value of an old index, if it is a constant.
fn constant_index(lowering: &Lowering<'_>, index: Value) -> Option<u64> {
    let definition = lowering.view(lowering.body.defining_op(index)?);
    let value = definition.attr(names::VALUE).or(definition.attr(names::SPEC_CONST))?;
    lowering.context.int_value(lowering.conversion.globals.resolved(value)).map(|value| value as u64)
}

fn stride_by(lowering: &mut Lowering<'_>, pointer: Value, index: Value, stride: u64) -> Rewritten<Value> {
    if let Some(constant) = constant_index(lowering, index) {
        return Ok(offset(lowering, pointer, constant.wrapping_mul(stride)));
    }
    let index = lowering.converted(index)?;
    Ok(lowering.address(pointer, llvm::array_type(lowering.context, Type::I8, stride), &[Index::Value(index)]))
}

/// With `has_element`, the first index steps over whole pointees.
fn access_chain(lowering: &mut Lowering<'_>, result: Value, operands: &[Value], has_element: bool) -> Rewritten<Value> {
    let (context, base, mut indices) = (lowering.context, operands[0], &operands[1..]);
    let (mut place, mut pointer) = (place_of(lowering, base)?, lowering.converted(base)?);
    if has_element && let Some(&element) = indices.split_off_first() {
        let stored = stored_type(lowering, place.stored.ty)?;
        let stride = match context[lowering.type_of(base)] {
            TypeKind::Pointer { stride: stride @ 1.., .. } => stride.into(),
            _ => lowering.conversion.layouts.extent(context, stored).size,
        };
        pointer = stride_by(lowering, pointer, element, stride)?;
    }
    let is_variable = lowering.body.defining_op(base).is_some_and(|source| lowering.body.kind(source) == op::AddressOf);
    if is_variable
        && is_descriptor_array(context, lowering.type_of(base))
        && let Some(&descriptor) = indices.split_off_first()
    {
        let slot = stride_by(lowering, pointer, descriptor, 8)?;
        pointer = lowering.load(slot, lowering.ty(slot), as_promised(lowering, Access::default()));
        place = step(lowering, place, 0)?.0;
    }
    let (pointer, place) = follow(lowering, pointer, place, indices)?;
    lowering.conversion.current.places.insert(result, place);
    Ok(pointer)
}

/// The address and the place that old indices lead to: by one op if LLVM's layout serves, and else byte by byte.
fn follow(
    lowering: &mut Lowering<'_>,
    mut pointer: Value,
    mut place: Place,
    indices: &[Value],
) -> Rewritten<(Value, Place)> {
    let (stored, is_natural, mut path) =
        (stored_type(lowering, place.stored.ty)?, is_natural(lowering, place)?, Vec::new());
    for &index in indices {
        let member = match lowering.context.struct_body(place.stored.ty).map(|_| constant_index(lowering, index)) {
            Some(None) => return refuse("the index of a member must be a constant", &[]),
            member => member.flatten(),
        };
        let bytes;
        (place, bytes) = step(lowering, place, member.unwrap_or(1))?;
        match member {
            Some(member) if is_natural => path.push(Index::Constant(member as i32)),
            Some(_) => pointer = offset(lowering, pointer, bytes),
            None if is_natural => path.push(Index::Value(lowering.converted(index)?)),
            None => pointer = stride_by(lowering, pointer, index, bytes)?,
        }
    }
    if let Some(&first) = indices.first().filter(|_| is_natural) {
        let index_type = lowering.convert_type(lowering.type_of(first))?;
        path.insert(0, Index::Value(lowering.int(index_type, 0)));
        pointer = lowering.address(pointer, stored, &path);
    }
    Ok((pointer, place))
}

fn array_length(lowering: &mut Lowering<'_>, pointer: Value, member: u32, ty: Type) -> Rewritten<Value> {
    let (array, at) = step(lowering, place_of(lowering, pointer)?, member.into())?;
    let (stride, buffer) = (step(lowering, array, 1)?.1, lowering.converted(pointer)?);
    let start = offset(lowering, buffer, at);
    let bytes = call_builtin(lowering, "__spirula_bytes_after", &[start], Some(Type::I64));
    let count = lowering.with_int(llvm::UDiv, bytes.ok_or(Refusal::NoPattern)?, stride.max(1));
    Ok(lowering.resize(llvm::ZExt, count, ty))
}
