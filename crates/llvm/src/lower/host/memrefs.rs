//! Memrefs. One of known rank is a *descriptor*: a struct of the allocated and the aligned address, an offset, and an
//! array each of sizes and of strides. One of unknown rank is its rank and the address of such a descriptor.

use super::{Lowering, lowered_type};
use crate::lower::build::{Access, Build};
use spirula_ir::builtin::shaped::{MemRef, dynamic_product};
use spirula_ir::llvm::names::{ELEM_TYPE, NO_WRAP_FLAGS, OVERFLOW_FLAGS};
use spirula_ir::llvm::{self, Index};
use spirula_ir::{Attr, Context, Enumeration, NamedAttr, Op, Type, Value, memref, names};
use spirula_rewrite::conversion::{Refusal, Rewritten};
use spirula_rewrite::source_folds::integer_of;

pub const ALLOCATED: u32 = 0;
const ALIGNED: u32 = 1;
const OFFSET: u32 = 2;
const SIZES: u32 = 3;
const STRIDES: u32 = 4;

/// `nsw, nuw` and `inbounds|nuw`.
const NO_OVERFLOW: NamedAttr = NamedAttr::new(OVERFLOW_FLAGS, Attr::case(Enumeration::LlvmOverflow, 3));
const IN_BOUNDS: Attr = Attr::case(Enumeration::LlvmNoWrap, 7);

pub fn descriptor_type(context: &Context, memref: MemRef<'_>) -> Type {
    let pointer = llvm::pointer_type(context, 0);
    let Some(shape) = memref.shape else { return llvm::struct_type(context, [Type::I64, pointer], false) };
    let lists = [llvm::array_type(context, Type::I64, shape.len() as u64); 2].into_iter().filter(|_| !shape.is_empty());
    llvm::struct_type(context, [pointer, pointer, Type::I64].into_iter().chain(lists), false)
}

/// Where each field lies in a descriptor.
fn paths(memref: MemRef<'_>) -> Vec<Vec<u32>> {
    let list = |list| (0..memref.rank() as u32).map(move |dimension| vec![list, dimension]);
    let scalars = if memref.shape.is_some() { 0..SIZES } else { 0..2 };
    scalars.map(|field| vec![field]).chain(list(SIZES)).chain(list(STRIDES)).collect()
}

pub fn field_types(context: &Context, memref: MemRef<'_>) -> Vec<Type> {
    let pointer = llvm::pointer_type(context, 0);
    match memref.shape {
        None => vec![Type::I64, pointer],
        Some(shape) => [vec![pointer; 2], vec![Type::I64; 1 + 2 * shape.len()]].concat(),
    }
}

pub fn fields<'a>(builder: &mut impl Build<'a>, memref: MemRef<'_>, descriptor: Value) -> Vec<Value> {
    paths(memref).iter().map(|path| builder.extract_value(descriptor, path)).collect()
}

pub fn from_fields<'a>(builder: &mut impl Build<'a>, memref: MemRef<'_>, fields: &[Value]) -> Value {
    // As in MLIR, each size is followed by its stride.
    let mut parts: Vec<_> = paths(memref).into_iter().zip(fields).collect();
    parts.sort_by_key(|(path, _)| path.get(1).copied());
    let start = builder.filler(llvm::Poison, descriptor_type(builder.context(), memref));
    parts.into_iter().fold(start, |whole, (path, &field)| builder.insert_value(whole, field, &path))
}

fn index<'a>(builder: &mut impl Build<'a>, number: i64) -> Value {
    builder.constant(builder.context().scalar(Type::INDEX, number as u64), Type::I64)
}

/// Stores a value in the function's frame, and gives its address.
pub fn on_stack<'a>(builder: &mut impl Build<'a>, value: Value) -> Value {
    let (one, ty) = (index(builder, 1), NamedAttr::new(ELEM_TYPE, Attr::of_type(builder.ty(value))));
    let address = builder.value(llvm::Alloca, &[one], &[ty], llvm::pointer_type(builder.context(), 0));
    builder.store(value, address, Access::default());
    address
}

/// The sizes, the strides and the size in bytes of a buffer without gaps.
pub struct Extent {
    sizes: Vec<Value>,
    strides: Vec<Value>,
    pub bytes: Value,
}

/// `unknown` gives the size of a dimension that the type leaves open.
fn extent(
    lowering: &mut Lowering<'_, '_>,
    memref: MemRef<'_>,
    mut unknown: impl FnMut(&mut Lowering<'_, '_>, u32) -> Option<Value>,
) -> Rewritten<Extent> {
    let (shape, element) = (memref.shape.ok_or(Refusal::NoPattern)?, lowered_type(lowering.context, memref.element)?);
    let size = |(&size, dimension)| {
        if size == Type::DYNAMIC { unknown(lowering, dimension) } else { Some(index(lowering, size)) }
    };
    let sizes: Vec<_> = shape
        .iter()
        .zip(0..)
        .map(size)
        .collect::<Option<_>>()
        .filter(|_| memref.layout.is_none())
        .ok_or(Refusal::NoPattern)?;
    let (mut strides, mut count, mut known) = (Vec::new(), index(lowering, 1), 1);
    for (&size, &value) in shape.iter().zip(&sizes).rev() {
        strides.push(count);
        let product = dynamic_product(known, size);
        count = match (known, product) {
            (1, _) => value,
            (_, Type::DYNAMIC) => lowering.binary(llvm::Mul, count, value),
            _ => index(lowering, product),
        };
        known = product;
    }
    strides.reverse();
    let null = lowering.filler(llvm::Zero, llvm::pointer_type(lowering.context, 0));
    let end = lowering.address(null, element, &[Index::Value(count)]);
    Ok(Extent { sizes, strides, bytes: lowering.convert(llvm::PtrToInt, end, Type::I64) })
}

pub fn extent_of(lowering: &mut Lowering<'_, '_>, memref: MemRef<'_>, descriptor: Value) -> Rewritten<Extent> {
    extent(lowering, memref, |lowering, dimension| Some(lowering.extract_value(descriptor, &[SIZES, dimension])))
}

fn allocate(lowering: &mut Lowering<'_, '_>, memref: MemRef<'_>, given: &[Value]) -> Rewritten<Value> {
    let (context, mut given) = (lowering.context, given.iter().copied());
    let Extent { sizes, strides, bytes } = extent(lowering, memref, |_, _| given.next())?;
    let pointer = llvm::pointer_type(context, 0);
    let malloc = lowering.conversion.declare_function(context, b"malloc", &[Type::I64], &[pointer]);
    let call = lowering.call(malloc, &[bytes], Some(pointer), &[]);
    let address = lowering.body.result(call).ok_or(Refusal::NoPattern)?;
    let start = lowering.filler(llvm::Poison, descriptor_type(context, memref));
    let start =
        [ALLOCATED, ALIGNED].into_iter().fold(start, |whole, field| lowering.insert_value(whole, address, &[field]));
    let rest = [vec![index(lowering, 0)], sizes, strides].concat();
    Ok(paths(memref)[OFFSET as usize..]
        .iter()
        .zip(rest)
        .fold(start, |whole, (path, part)| lowering.insert_value(whole, part, path)))
}

fn element_address(
    lowering: &mut Lowering<'_, '_>,
    memref: MemRef<'_>,
    descriptor: Value,
    indices: &[Value],
) -> Rewritten<Value> {
    let (layout, element) =
        (memref.strides(lowering.context).ok_or(Refusal::NoPattern)?, lowered_type(lowering.context, memref.element)?);
    let known_or = |lowering: &mut Lowering<'_, '_>, known: i64, path: &[u32]| match known {
        Type::DYNAMIC => lowering.extract_value(descriptor, path),
        _ => index(lowering, known),
    };
    let mut base = lowering.extract_value(descriptor, &[ALIGNED]);
    if layout.offset != 0 {
        let offset = known_or(lowering, layout.offset, &[OFFSET]);
        base = lowering.address(base, element, &[Index::Value(offset)]);
    }
    let mut sum = None;
    for ((&stride, &position), dimension) in layout.strides.iter().zip(indices).zip(0..) {
        let stride = (stride != 1).then(|| known_or(lowering, stride, &[STRIDES, dimension]));
        let term =
            stride.map_or(position, |stride| lowering.value(llvm::Mul, &[position, stride], &[NO_OVERFLOW], Type::I64));
        sum = Some(sum.map_or(term, |sum| lowering.value(llvm::Add, &[sum, term], &[NO_OVERFLOW], Type::I64)));
    }
    let Some(sum) = sum else { return Ok(base) };
    let address = lowering.address(base, element, &[Index::Value(sum)]);
    lowering.body.defining_op(address).inspect(|&step| lowering.body.set_attr(step, NO_WRAP_FLAGS, IN_BOUNDS));
    Ok(address)
}

/// Builds what an op of the memref dialect becomes, and gives its result if it has one.
pub fn lower(lowering: &mut Lowering<'_, '_>, op: Op) -> Rewritten<Option<Value>> {
    let (context, kind) = (lowering.context, lowering.body.kind(op));
    let operand = lowering.body.operands(op).get(usize::from(kind == memref::Store));
    let source = operand.and_then(|&operand| context.memref(lowering.type_of(operand)));
    let result = lowering.body.result_type(op).and_then(|ty| context.memref(ty));
    let ty = lowering.body.result_type(op).map(|ty| lowered_type(context, ty)).transpose()?.unwrap_or(Type::NONE);
    let is_aligned = lowering.body.attr(op, names::ALIGNMENT).is_some();
    Ok(match (kind, source, result, &lowering.operands(op)?[..]) {
        (memref::Alloc, _, Some(result), sizes) if !is_aligned && !lowering.is_vector(result.element) => {
            Some(allocate(lowering, result, sizes)?)
        }
        (memref::Dealloc, Some(MemRef { shape: Some(_), .. }), _, &[descriptor]) => {
            let free = lowering.conversion.declare_function(context, b"free", &[llvm::pointer_type(context, 0)], &[]);
            let address = lowering.extract_value(descriptor, &[ALLOCATED]);
            lowering.call(free, &[address], None, &[]);
            None
        }
        (memref::Load, Some(source), _, &[descriptor, ref indices @ ..]) => {
            let address = element_address(lowering, source, descriptor, indices)?;
            Some(lowering.load(address, ty, Access::default()))
        }
        (memref::Store, Some(source), _, &[value, descriptor, ref indices @ ..]) => {
            let address = element_address(lowering, source, descriptor, indices)?;
            lowering.store(value, address, Access::default());
            None
        }
        (memref::Dim, Some(source), _, &[descriptor, _]) => {
            let dimension = integer_of(context, lowering.body, lowering.body.operands(op)[1]);
            let dimension = dimension.filter(|dimension| (0..source.rank() as i64).contains(dimension));
            Some(lowering.extract_value(descriptor, &[SIZES, dimension.ok_or(Refusal::NoPattern)? as u32]))
        }
        (memref::Cast, Some(source), Some(result), &[descriptor]) => Some(match (source.shape, result.shape) {
            (Some(shape), None) => {
                let address = on_stack(lowering, descriptor);
                let rank = index(lowering, shape.len() as i64);
                from_fields(lowering, result, &[rank, address])
            }
            (None, Some(_)) => {
                let address = lowering.extract_value(descriptor, &[1]);
                lowering.load(address, ty, Access::default())
            }
            _ => descriptor,
        }),
        _ => return Err(Refusal::NoPattern),
    })
}
