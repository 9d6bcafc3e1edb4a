//! The ops on vectors of one dimension. A vector of one element has become a scalar.

use super::arith::for_device;
use super::memref::{access_attrs, element_pointer};
use crate::emit::Emit;
use crate::state::Converter;
use spirula_analysis::constants::lanes;
use spirula_ir::builtin::type_tests::is_float;
use spirula_ir::vector::attributes::{KIND, MASK, OFFSETS, STATIC_POSITION};
use spirula_ir::{Enumeration, NamedAttr, Op, Type, TypeKind, Value, arith, names, op, vector};
use spirula_rewrite::conversion::{Refusal, Rewritten, refuse};

fn length(converter: &Converter<'_, '_>, ty: Type) -> usize {
    if let TypeKind::Vector { count, .. } = converter.context[ty] { count as usize } else { 1 }
}

fn lane(converter: &mut Converter<'_, '_>, vector: Value, index: usize) -> Value {
    if length(converter, converter.type_of(vector)) == 1 { vector } else { converter.extract(vector, index) }
}

fn construct(converter: &mut Converter<'_, '_>, lanes: &[Value], ty: Type) -> Value {
    if length(converter, ty) == 1 { lanes[0] } else { converter.build(op::CompositeConstruct, lanes, ty) }
}

/// Picks lanes from two vectors, which are numbered in a row. -1 leaves a lane undefined.
fn shuffle(
    converter: &mut Converter<'_, '_>,
    sources: [Value; 2],
    picks: impl Iterator<Item = i64>,
    ty: Type,
) -> Value {
    let [first, second] = sources.map(|source| length(converter, converter.type_of(source)));
    if first > 1 && second > 1 && length(converter, ty) > 1 {
        let components = converter.context.i32_array(&picks.map(|pick| pick as u32).collect::<Vec<_>>());
        return converter.build_with(op::VectorShuffle, &sources, &[NamedAttr::new(names::COMPONENTS, components)], ty);
    }
    let pick = |pick: i64| match pick.max(0) as usize {
        index if index < first => lane(converter, sources[0], index),
        index => lane(converter, sources[1], index - first),
    };
    let lanes: Vec<_> = picks.map(pick).collect();
    construct(converter, &lanes, ty)
}

pub fn convert(converter: &mut Converter<'_, '_>, op: Op) -> Rewritten {
    let (context, kind, operands) = (converter.context, converter.body.kind(op), converter.operands(op)?);
    if kind == vector::Store {
        let (pointer, attrs) = vector_pointer(converter, op, &operands, 1, converter.type_of(operands[0]))?;
        converter.store(pointer, operands[0], &attrs);
        converter.erase(op);
        return Ok(());
    }
    let ty = converter
        .result_type(op)
        .map_err(|refusal| if converter.body.result(op).is_some() { refusal } else { Refusal::NoPattern })?;
    let count = length(converter, ty) as i64;
    let offset = converter.view(op).items(OFFSETS).first().and_then(|&offset| context.int_value(offset)).unwrap_or(0);
    let value = match (kind, &operands[..]) {
        (vector::ShapeCast, &[source]) if converter.type_of(source) == ty => source,
        (vector::BitCast, &[source]) => {
            let bits = |ty: Type| lanes::width(context, ty) as usize * length(converter, ty);
            if bits(converter.type_of(source)) != bits(ty) {
                return refuse("{} and {} differ in size", &[converter.type_of(source), ty]);
            }
            converter.cast(op::Bitcast, source, ty)
        }
        (vector::Broadcast, &[source]) if length(converter, converter.type_of(source)) == 1 => {
            construct(converter, &vec![source; count as usize], ty)
        }
        (vector::FromElements, _) => construct(converter, &operands, ty),
        (vector::Step, _) => {
            let steps: Vec<_> = (0..count).map(|step| converter.int(context.scalar_of(ty), step)).collect();
            construct(converter, &steps, ty)
        }
        (vector::Extract | vector::Insert, _) => at_position(converter, op, &operands, ty)?,
        (vector::ExtractStridedSlice, &[source]) => shuffle(converter, [source; 2], offset..offset + count, ty),
        (vector::InsertStridedSlice, &[part, whole]) => match length(converter, converter.type_of(part)) as i64 {
            1 => converter.insert(part, whole, offset as usize),
            size => {
                let picks = (0..count)
                    .map(|index| if (offset..offset + size).contains(&index) { count + index - offset } else { index });
                shuffle(converter, [whole, part], picks, ty)
            }
        },
        (vector::Shuffle, &[x, y]) => shuffle(converter, [x, y], converter.view(op).integers(MASK).into_iter(), ty),
        (vector::Interleave, &[x, y]) => {
            shuffle(converter, [x, y], (0..count).map(|index| index % 2 * (count / 2) + index / 2), ty)
        }
        (vector::Deinterleave, &[source]) => {
            let halves =
                [0, 1].map(|first| shuffle(converter, [source; 2], (0..count).map(|index| 2 * index + first), ty));
            converter.replace(op, &halves);
            return Ok(());
        }
        (vector::ToElements, &[source]) => {
            for (index, result) in converter.body.results(op).enumerate() {
                if converter.conversion.is_used(converter.body, result) {
                    let value = lane(converter, source, index);
                    converter.replace_value(result, value);
                }
            }
            converter.erase(op);
            return Ok(());
        }
        (vector::Fma, _) => converter.build(for_device(converter, op::GLFma), &operands, ty),
        (vector::Reduction, _) => reduce(converter, op, operands[0], operands.get(1).copied(), ty)?,
        (vector::Load, _) => {
            let (pointer, attrs) = vector_pointer(converter, op, &operands, 0, ty)?;
            converter.load(pointer, &attrs)
        }
        _ => return Err(Refusal::NoPattern),
    };
    converter.replace(op, &[value]);
    Ok(())
}

fn vector_pointer(
    converter: &mut Converter<'_, '_>,
    op: Op,
    operands: &[Value],
    position: usize,
    ty: Type,
) -> Rewritten<(Value, smallvec::SmallVec<[NamedAttr; 2]>)> {
    let element = element_pointer(converter, op, operands, position)?;
    let (attrs, (_, storage)) = (access_attrs(converter, op, element)?, converter.target_of(element));
    Ok((converter.cast(op::Bitcast, element, converter.context.pointer_type(ty, storage)), attrs))
}

/// An extract or an insert.
fn at_position(converter: &mut Converter<'_, '_>, op: Op, operands: &[Value], ty: Type) -> Rewritten<Value> {
    let inserted = (converter.body.kind(op) == vector::Insert).then_some(operands[0]);
    let (whole, dynamic) = (operands[usize::from(inserted.is_some())], operands[operands.len() - 1]);
    let count = length(converter, converter.type_of(whole)) as i64;
    Ok(match (&converter.view(op).integers(STATIC_POSITION)[..], inserted) {
        ([-1], _) => converter.build(op::Undef, &[], ty),
        _ if count == 1 => inserted.unwrap_or(whole),
        ([Type::DYNAMIC], _) => {
            // An index of -1 only gives poison, where SPIR-V would let anything happen.
            let index_type = converter.type_of(dynamic);
            let index = if count.count_ones() == 1 {
                let mask = converter.int(index_type, count - 1);
                converter.folded(op::BitwiseAnd, dynamic, mask)
            } else {
                let poison = converter.int(index_type, -1);
                let (is_poison, zero) = (converter.test(op::IEqual, &[dynamic, poison]), converter.int(index_type, 0));
                converter.select(is_poison, zero, dynamic)
            };
            match inserted {
                Some(value) => converter.build(op::VectorInsertDynamic, &[whole, value, index], ty),
                None => converter.build(op::VectorExtractDynamic, &[whole, index], ty),
            }
        }
        (&[index], Some(value)) => converter.insert(value, whole, index as usize),
        (&[index], None) => converter.extract(whole, index as usize),
        _ => return Err(Refusal::NoPattern),
    })
}

fn reduce(
    converter: &mut Converter<'_, '_>,
    op: Op,
    source: Value,
    start: Option<Value>,
    ty: Type,
) -> Rewritten<Value> {
    let (vector, of_floats) = (converter.type_of(source), is_float(converter.context, ty));
    let kind = match converter.view(op).case_name(KIND, Enumeration::Combining) {
        _ if ty == Type::I1 => return refuse("SPIR-V has no arithmetic on booleans", &[]),
        "add" if of_floats && vector != ty => {
            let product = converter
                .body
                .defining_op(converter.body.operands(op)[0])
                .filter(|&it| converter.body.kind(it) == arith::MulF);
            let factors = match product {
                Some(product) => converter.operand_array(product)?,
                None => [source, converter.float(vector, 1.0)],
            };
            let sum = converter.build(op::Dot, &factors, ty);
            return Ok(start.map_or(sum, |start| converter.apply(op::FAdd, &[start, sum])));
        }
        "add" if of_floats => return Ok(start.map_or(source, |start| converter.apply(op::FAdd, &[start, source]))),
        "mul" if of_floats => op::FMul,
        "add" => op::IAdd,
        "mul" => op::IMul,
        "minui" => op::GLUMin,
        "minsi" => op::GLSMin,
        "maxui" => op::GLUMax,
        "maxsi" => op::GLSMax,
        "minnumf" | "minimumf" => op::GLFMin,
        "maxnumf" | "maximumf" => op::GLFMax,
        _ => return Err(Refusal::NoPattern),
    };
    let (kind, mut terms) = (for_device(converter, kind), Vec::new());
    terms.extend((0..length(converter, vector)).map(|index| lane(converter, source, index)).chain(start));
    Ok(terms[1..].iter().fold(terms[0], |so_far, &term| converter.apply(kind, &[so_far, term])))
}
