//! Building and taking apart composites, and matrix arithmetic. A matrix is an array of its columns.

use super::build::Build;
use super::state::{Lowering, Source};
use spirula_ir::grammar::opcode::*;
use spirula_ir::llvm::names::MASK;
use spirula_ir::operands::Word;
use spirula_ir::{NamedAttr, Type, Value, grow_stack, limits, llvm};

/// Splits a path where it enters a vector, which `extractvalue` cannot do.
fn split_path<'p>(builder: &Lowering<'_>, ty: Type, path: &'p [u32]) -> (&'p [u32], Option<u32>) {
    let Some((&last, outer)) = path.split_last() else { return (path, None) };
    let holder = outer.iter().fold(ty, |ty, &index| builder.element_type(ty, index.into()));
    if builder.is_vector(holder) { (outer, Some(last)) } else { (path, None) }
}

fn extract(builder: &mut Lowering<'_>, composite: Value, path: &[u32]) -> Value {
    let (outer, component) = split_path(builder, builder.ty(composite), path);
    let part = if outer.is_empty() { composite } else { builder.extract_value(composite, outer) };
    component.map_or(part, |component| builder.element(part, component))
}

fn insert(builder: &mut Lowering<'_>, composite: Value, mut part: Value, path: &[u32]) -> Value {
    let (outer, component) = split_path(builder, builder.ty(composite), path);
    if let Some(component) = component {
        let vector = extract(builder, composite, outer);
        part = builder.with_element(vector, component, part);
    }
    if outer.is_empty() { part } else { builder.insert_value(composite, part, outer) }
}

fn shuffle(builder: &mut Lowering<'_>, x: Value, y: Value, components: &[u32], ty: Type) -> Value {
    let split = builder.lanes(builder.ty(x));
    if builder.ty(x) == builder.ty(y) {
        // The component that SPIR-V leaves undefined is -1 in both.
        let mask = builder.context.integer_array(Type::I32, components.iter().map(|&component| component.into()));
        return builder.value(llvm::ShuffleVector, &[x, y], &[NamedAttr::new(MASK, mask)], ty);
    }
    let mut vector = builder.filler(llvm::Poison, ty);
    for (&component, position) in components.iter().zip(0..).filter(|&(&component, _)| component != u32::MAX) {
        let position = builder.int(Type::I32, position);
        let element =
            if component < split { builder.element(x, component) } else { builder.element(y, component - split) };
        vector = builder.insert_at(vector, element, position);
    }
    vector
}

/// The same value in a type that has other decorations.
fn copy_logical(builder: &mut Lowering<'_>, value: Value, ty: Type) -> Value {
    if builder.ty(value) == ty || !builder.form(ty).is_aggregate() {
        return value;
    }
    let mut parts = builder.elements(value);
    parts.truncate(builder.form(ty).count() as usize);
    for (part, index) in parts.iter_mut().zip(0..) {
        *part = grow_stack(|| copy_logical(builder, *part, builder.element_type(ty, index)));
    }
    builder.compose(ty, &parts)
}

pub fn lower(builder: &mut Lowering<'_>, source: &Source, operands: &[Value], ty: Type) -> Option<Value> {
    let literal = |&word: &Word| if let Word::Literal(literal) = word { Some(literal) } else { None };
    let (opcode, literals): (_, &Vec<u32>) = (source.opcode, &source.words.iter().filter_map(literal).collect());
    let is_small = builder.conversion.layouts.extent(builder.context, ty).parts <= limits::LLVM_SCALARS;
    if let (CompositeExtract | CompositeInsert, Some(&composite)) = (opcode, operands.last()) {
        // An array's length may have been a specialization constant, which no index was held to.
        let step = |ty, &index: &u32| {
            builder.form(ty).element(index.into()).filter(|_| u64::from(index) < builder.form(ty).count())
        };
        literals.iter().try_fold(builder.ty(composite), step)?;
    }
    Some(match (opcode, operands) {
        (CompositeExtract, &[composite]) => extract(builder, composite, literals),
        (CompositeInsert, &[part, composite]) => insert(builder, composite, part, literals),
        (VectorShuffle, &[x, y]) => shuffle(builder, x, y, literals, ty),
        (VectorExtractDynamic, &[vector, index]) => builder.extract_at(vector, index),
        (VectorInsertDynamic, &[vector, element, index]) => builder.insert_at(vector, element, index),
        (CompositeConstruct, _) if builder.is_vector(ty) => {
            let elements: Vec<Value> = operands.iter().flat_map(|&part| builder.elements(part)).collect();
            builder.compose(ty, &elements)
        }
        (CompositeConstruct, _) => builder.compose(ty, operands),
        (CompositeConstructReplicateEXT, &[element]) if is_small => {
            builder.compose(ty, &vec![element; builder.form(ty).count() as usize])
        }
        (CopyObject, &[value]) => value,
        (CopyLogical, &[value]) if is_small => copy_logical(builder, value, ty),
        (Transpose, &[matrix]) => {
            let columns = scalars(builder, matrix);
            from_scalars(builder, ty, |_, column, row| columns.get(row)?.get(column).copied())?
        }
        _ => return None,
    })
}

/// A matrix's scalars, column by column.
pub fn scalars(builder: &mut Lowering<'_>, matrix: Value) -> Vec<Vec<Value>> {
    builder.elements(matrix).into_iter().map(|column| builder.elements(column)).collect()
}

/// The matrix that has `scalar(column, row)` in each place.
pub fn from_scalars(
    builder: &mut Lowering<'_>,
    ty: Type,
    mut scalar: impl FnMut(&mut Lowering<'_>, usize, usize) -> Option<Value>,
) -> Option<Value> {
    let (column_type, mut columns) = (builder.element_type(ty, 0), Vec::new());
    for column in 0..builder.form(ty).count().min(16) as usize {
        let scalars: Vec<Value> =
            (0..builder.lanes(column_type) as usize).map(|row| scalar(builder, column, row)).collect::<Option<_>>()?;
        columns.push(builder.compose(column_type, &scalars));
    }
    Some(builder.compose(ty, &columns))
}

fn matrix_times_vector(builder: &mut Lowering<'_>, matrix: Value, vector: Value) -> Value {
    let (columns, factors) = (builder.elements(matrix), builder.elements(vector));
    let terms: Vec<Value> =
        columns.into_iter().zip(factors).map(|(column, factor)| builder.scale(column, factor)).collect();
    terms.into_iter().reduce(|sum, term| builder.binary(llvm::FAdd, sum, term)).unwrap_or(vector)
}

/// The products that give one part of the result for each element of an operand.
pub fn product(builder: &mut Lowering<'_>, opcode: u16, x: Value, y: Value, ty: Type) -> Value {
    let parts: Vec<Value> = match opcode {
        MatrixTimesVector => return matrix_times_vector(builder, x, y),
        MatrixTimesScalar => builder.elements(x).into_iter().map(|column| builder.scale(column, y)).collect(),
        VectorTimesMatrix => builder.elements(y).into_iter().map(|column| builder.dot(x, column)).collect(),
        MatrixTimesMatrix => {
            builder.elements(y).into_iter().map(|column| matrix_times_vector(builder, x, column)).collect()
        }
        _ => builder.elements(y).into_iter().map(|factor| builder.scale(x, factor)).collect(),
    };
    builder.compose(ty, &parts)
}

/// The determinant of a square matrix without one column and one row, with the sign of that place.
pub fn cofactor(builder: &mut Lowering<'_>, matrix: &[Vec<Value>], column: usize, row: usize) -> Value {
    let without =
        |values: &Vec<Value>| values.iter().enumerate().filter(|&(at, _)| at != row).map(|(_, &value)| value).collect();
    let minor: Vec<Vec<Value>> =
        matrix.iter().enumerate().filter(|&(at, _)| at != column).map(|(_, values)| without(values)).collect();
    let value = determinant(builder, &minor);
    if (column + row).is_multiple_of(2) { value } else { builder.negate(value) }
}

pub fn determinant(builder: &mut Lowering<'_>, matrix: &[Vec<Value>]) -> Value {
    if let [only] = matrix {
        return only[0];
    }
    let mut term = |row: usize| {
        let cofactor = cofactor(builder, matrix, 0, row);
        builder.binary(llvm::FMul, matrix[0][row], cofactor)
    };
    let terms: Vec<Value> = (0..matrix.len()).map(&mut term).collect();
    terms[1..].iter().fold(terms[0], |sum, &term| builder.binary(llvm::FAdd, sum, term))
}
