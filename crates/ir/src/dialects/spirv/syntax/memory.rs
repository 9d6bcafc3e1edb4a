//! Variables, loads, stores and copies.

use crate::syntax::function::{parse_visibility, print_mlir24_visibility};
use crate::syntax::{OpState, Parsed, Reader, Use, Writer, only_if};
use crate::{Attr, Context, OpView, Str, Type, TypeKind, Value, names};
use smallvec::SmallVec;
use spirula_grammar::{EnumKind, memory_access};

/// The attributes of one memory access: its mask and its alignment.
const ACCESS: [Str; 2] = [names::MEMORY_ACCESS, names::ALIGNMENT];
const SOURCE_ACCESS: [Str; 2] = [names::SOURCE_MEMORY_ACCESS, names::SOURCE_ALIGNMENT];

/// The attributes that have been printed in a place of their own.
type Placed = SmallVec<[Str; 6]>;

/// The pointee and the storage class of a pointer that they describe in full.
#[inline]
fn plain_pointer(context: &Context, ty: Type) -> Option<(Type, u32)> {
    match context[ty] {
        TypeKind::Pointer { pointee, storage, stride: 0, extra: None } => Some((pointee, storage)),
        _ => None,
    }
}

fn parse_variable_decorations<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    if reader.eat_token("bind") {
        let (set, (), binding) =
            reader.within(b"()", |reader| Ok((reader.i32_attr()?, reader.expect(b',')?, reader.i32_attr()?)))?;
        state.set(names::DESCRIPTOR_SET, set);
        state.set(names::BINDING, binding);
    }
    if reader.eat_token("built_in") {
        state.set(names::BUILT_IN, Attr::string(reader.within(b"()", Reader::interned_string)?));
    }
    reader.optional_attrs(state)
}

/// `: type`, where that is a pointer, with its pointee and storage class.
fn parse_variable_type<'a>(reader: &mut impl Reader<'a>) -> Parsed<(Type, (Type, u32))> {
    let ((), position, ty) = (reader.expect(b':')?, reader.position(), reader.ty()?);
    match reader.context().pointee(ty) {
        Some(parts) => Ok((ty, parts)),
        None => reader.fail_at(position, format!("a variable's type is a pointer, not '{}'", reader.describe(ty))),
    }
}

pub fn parse_variable<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let initializer = if reader.eat_token("init") { Some(reader.within(b"()", Reader::operand)?) } else { None };
    parse_variable_decorations(reader, state)?;
    let (ty, (pointee, storage)) = parse_variable_type(reader)?;
    if let Some(initializer) = initializer {
        state.operands.push(reader.resolve(initializer, pointee)?);
    }
    state.set(names::STORAGE_CLASS, Attr::enumerant(EnumKind::StorageClass, storage));
    state.results.push(ty);
    Ok(())
}

pub fn parse_global_variable<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    parse_visibility(reader, state);
    reader.symbol_name(state)?;
    if reader.eat_token("initializer") {
        state.set(names::INITIALIZER, reader.within(b"()", Reader::symbol_attr)?);
    }
    parse_variable_decorations(reader, state)?;
    state.set(names::TYPE, Attr::of_type(parse_variable_type(reader)?.0));
    Ok(())
}

/// `"Storage" %pointer`
#[inline]
fn parse_pointer<'a>(reader: &mut impl Reader<'a>) -> Parsed<(u32, Use)> {
    Ok((reader.quoted_enumerant(EnumKind::StorageClass)?, reader.operand()?))
}

#[inline]
fn add_pointer<'a>(
    reader: &mut impl Reader<'a>,
    state: &mut OpState,
    (storage, pointer): (u32, Use),
    pointee: Type,
) -> Parsed {
    let (context, defined) = (reader.context(), reader.defined(pointer));
    let is_right = |&value: &Value| plain_pointer(context, reader.body().type_of(value)) == Some((pointee, storage));
    let value = match defined.filter(is_right) {
        Some(value) => value,
        None => reader.resolve(pointer, reader.context().pointer_type(pointee, storage))?,
    };
    state.operands.push(value);
    Ok(())
}

/// `["Aligned", 4]`, if it is there.
#[inline]
fn parse_access<'a>(
    reader: &mut impl Reader<'a>,
    state: &mut OpState,
    [mask_name, alignment_name]: [Str; 2],
) -> Parsed {
    if !reader.eat(b'[') {
        return Ok(());
    }
    let mask = reader.quoted_enumerant(EnumKind::MemoryAccess)?;
    state.set(mask_name, Attr::enumerant(EnumKind::MemoryAccess, mask));
    if mask & memory_access::Aligned != 0 {
        reader.expect(b',')?;
        state.set(alignment_name, reader.i32_attr()?);
    }
    reader.expect(b']')
}

pub fn parse_load<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let pointer = parse_pointer(reader)?;
    parse_access(reader, state, ACCESS)?;
    reader.optional_attrs(state)?;
    let ty = reader.colon_type()?;
    state.results.push(ty);
    add_pointer(reader, state, pointer, ty)
}

pub fn parse_store<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let (pointer, (), value) = (parse_pointer(reader)?, reader.expect(b',')?, reader.operand()?);
    parse_access(reader, state, ACCESS)?;
    let ty = reader.colon_type()?;
    add_pointer(reader, state, pointer, ty)?;
    state.operands.push(reader.resolve(value, ty)?);
    reader.optional_attrs(state)
}

pub fn parse_copy_memory<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let (target, (), source) = (parse_pointer(reader)?, reader.expect(b',')?, parse_pointer(reader)?);
    parse_access(reader, state, ACCESS)?;
    if reader.eat(b',') {
        parse_access(reader, state, SOURCE_ACCESS)?;
    }
    // MLIR prints the attributes before the type, and reads them after it.
    reader.optional_attrs(state)?;
    let ty = reader.colon_type()?;
    reader.optional_attrs(state)?;
    add_pointer(reader, state, target, ty)?;
    add_pointer(reader, state, source, ty)
}

/// MLIR 22 reads a storage class here, and prints none.
pub fn parse_block_write<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let storage = if reader.peek() == b'%' { None } else { Some(reader.quoted_enumerant(EnumKind::StorageClass)?) };
    let (pointer, (), value, ty) = (reader.operand()?, reader.expect(b',')?, reader.operand()?, reader.colon_type()?);
    match (storage, reader.defined(pointer)) {
        (Some(storage), _) => add_pointer(reader, state, (storage, pointer), reader.context().scalar_of(ty))?,
        (None, Some(pointer)) => state.operands.push(pointer),
        (None, None) => {
            return reader.fail_at(pointer.position(), "a pointer that is not defined yet needs its storage class");
        }
    }
    state.operands.push(reader.resolve(value, ty)?);
    Ok(())
}

fn print_variable_decorations(out: &mut impl Writer, op: &OpView<'_>, mut placed: Placed) {
    let number = |name| op.attr(name).and_then(Attr::as_i32);
    if let Some((set, binding)) = number(names::DESCRIPTOR_SET).zip(number(names::BINDING)) {
        out.put(" bind(").number(set as i32).put(", ").number(binding as i32).put(")");
        placed.extend([names::DESCRIPTOR_SET, names::BINDING]);
    }
    if let Some(name) = op.attr(names::BUILT_IN).and_then(Attr::as_string) {
        out.put(" built_in(").string(name).put(")");
        placed.push(names::BUILT_IN);
    }
    out.attrs_except(op.id, &placed);
}

pub fn print_variable(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let ty = op.body.result_type(op.id).filter(|_| op.body.results(op.id).len() == 1)?;
    let (pointee, storage) = op.context.pointee(ty)?;
    only_if(op.enumerant(names::STORAGE_CLASS, EnumKind::StorageClass) == Some(storage))?;
    match *op.body.operands(op.id) {
        [] => &mut *out,
        [initializer] if op.type_of(initializer) == pointee => out.put(" init(").value(initializer).put(")"),
        _ => return None,
    };
    print_variable_decorations(out, op, Placed::from_slice(&[names::STORAGE_CLASS]));
    out.put(" : ").ty(ty);
    Some(())
}

pub fn print_global_variable(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (([], []), name) = (op.parts()?, op.symbol_name()?);
    let ty = op.attr(names::TYPE)?.as_type().filter(|&ty| op.context.pointee(ty).is_some())?;
    let mut placed = Placed::from_slice(&[names::SYM_NAME, names::TYPE]);
    placed.extend(print_mlir24_visibility(out, op));
    out.put(" ").symbol(name);
    if let Some(initializer) = op.attr(names::INITIALIZER).and_then(Attr::as_symbol) {
        out.put(" initializer(").symbol(initializer).put(")");
        placed.push(names::INITIALIZER);
    }
    print_variable_decorations(out, op, placed);
    out.put(" : ").ty(ty);
    Some(())
}

/// ` "Storage" %pointer`, if that and the pointee tell the pointer's type.
#[inline]
fn print_pointer(out: &mut impl Writer, op: &OpView<'_>, pointer: Value, pointee: Type) -> Option<()> {
    let (_, storage) = plain_pointer(op.context, op.type_of(pointer)).filter(|parts| parts.0 == pointee)?;
    out.put(" ").quoted_enumerant(EnumKind::StorageClass, storage).put(" ").value(pointer);
    Some(())
}

#[inline]
fn print_access(out: &mut impl Writer, op: &OpView<'_>, access: [Str; 2], placed: &mut Placed) -> Option<()> {
    let [mask_name, alignment_name] = access;
    let Some(mask) = op.attr(mask_name) else { return Some(()) };
    let mask = mask.as_enum(EnumKind::MemoryAccess)?;
    out.put(" [").quoted_enumerant(EnumKind::MemoryAccess, mask);
    placed.push(mask_name);
    if mask & memory_access::Aligned != 0 {
        out.put(", ").number(op.attr(alignment_name)?.as_i32()?);
        placed.push(alignment_name);
    }
    out.put("]");
    Some(())
}

pub fn print_load(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (([pointer], [ty]), mut placed) = (op.parts()?, Placed::new());
    print_pointer(out, op, pointer, ty)?;
    print_access(out, op, ACCESS, &mut placed)?;
    out.attrs_except(op.id, &placed).put(" : ").ty(ty);
    Some(())
}

pub fn print_store(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (([pointer, value], []), mut placed) = (op.parts()?, Placed::new());
    let ty = op.type_of(value);
    print_pointer(out, op, pointer, ty)?;
    print_access(out.put(", ").value(value), op, ACCESS, &mut placed)?;
    out.put(" : ").ty(ty).attrs_except(op.id, &placed);
    Some(())
}

pub fn print_copy_memory(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (([target, source], []), mut placed) = (op.parts()?, Placed::new());
    let (ty, _) = op.context.pointee(op.type_of(target))?;
    print_pointer(out.put(" "), op, target, ty)?;
    print_pointer(out.put(", "), op, source, ty)?;
    // MLIR 22 repeats the target's access if the source has none, which means the same.
    let is_repeated = op.attr(SOURCE_ACCESS[0]).is_none() && !out.is_lossless() && !out.is_mlir24();
    print_access(out, op, ACCESS, &mut placed)?;
    match (out.is_mlir24(), op.attr(SOURCE_ACCESS[0])) {
        (false, _) => out.put(", "),
        (true, source) => out.put(if source.is_some() { "," } else { "" }),
    };
    print_access(out, op, if is_repeated { ACCESS } else { SOURCE_ACCESS }, &mut placed)?;
    out.attrs_except(op.id, &placed).put(" : ").ty(ty);
    Some(())
}

pub fn print_block_write(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (([pointer, value], []), ()) = (op.parts()?, op.has_only(&[])?);
    if out.is_mlir24() {
        print_pointer(out, op, pointer, op.context.scalar_of(op.type_of(value)))?;
    } else {
        out.put(" ").value(pointer);
    }
    out.put(", ").value(value).put(" : ").types_of(&[value]);
    Some(())
}
