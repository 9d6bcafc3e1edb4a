//! Building and taking apart composites, and matrix arithmetic. A matrix is an array of its columns.

use crate::dialect::Builder;
use crate::types::Form;
use spirula_ir::grammar::opcode::*;
use spirula_ir::{Attr, Type, TypeKind, Value, grow_stack, limits};

fn is_vector(builder: &Builder<'_>, ty: Type) -> bool {
    matches!(builder.context[ty], TypeKind::Vector { .. })
}

/// Splits a path where it enters a vector, which `extractvalue` cannot do.
fn split_path<'p>(builder: &Builder<'_>, ty: Type, path: &'p [u32]) -> (&'p [u32], Option<u32>) {
    let Some((&last, outer)) = path.split_last() else { return (path, None) };
    let holder = outer.iter().fold(ty, |ty, &index| builder.types.element(builder.context, ty, index.into()).0);
    if is_vector(builder, holder) { (outer, Some(last)) } else { (path, None) }
}

fn extract(builder: &mut Builder<'_>, composite: Value, path: &[u32]) -> Value {
    let (outer, component) = split_path(builder, builder.ty(composite), path);
    let part = if outer.is_empty() { composite } else { builder.extract_value(composite, outer) };
    component.map_or(part, |component| builder.element(part, component))
}

fn insert(builder: &mut Builder<'_>, composite: Value, mut part: Value, path: &[u32]) -> Value {
    let (outer, component) = split_path(builder, builder.ty(composite), path);
    if let Some(component) = component {
        let vector = extract(builder, composite, outer);
        part = builder.with_element(vector, component, part);
    }
    if outer.is_empty() { part } else { builder.insert_value(composite, part, outer) }
}

fn shuffle(builder: &mut Builder<'_>, x: Value, y: Value, components: &[u32], ty: Type) -> Value {
    let split = builder.lanes(builder.ty(x));
    if builder.ty(x) == builder.ty(y) {
        let (data, signed): (Vec<Attr>, Vec<i32>) =
            components.iter().map(|&component| (Attr::i32(component), component as i32)).unzip();
        return builder.value("shufflevector", &format!(" $0, $1 {signed:?} : #0 "), &data, &[x, y], ty);
    }
    let mut vector = builder.special("poison", ty);
    for (&component, position) in components.iter().zip(0..).filter(|&(&component, _)| component != u32::MAX) {
        let position = builder.int(Type::I32, position);
        let element =
            if component < split { builder.element(x, component) } else { builder.element(y, component - split) };
        vector = builder.insert_at(vector, element, position);
    }
    vector
}

/// The same value in a type that has other decorations.
fn copy_logical(builder: &mut Builder<'_>, value: Value, ty: Type) -> Value {
    if builder.ty(value) == ty
        || !matches!(*builder.types.form(builder.context, ty), Form::Array(..) | Form::Struct { .. })
    {
        return value;
    }
    let mut parts = builder.elements(value);
    parts.truncate(builder.types.count(builder.context, ty) as usize);
    for (part, index) in parts.iter_mut().zip(0..) {
        *part = grow_stack(|| copy_logical(builder, *part, builder.types.element(builder.context, ty, index).0));
    }
    builder.compose(ty, &parts)
}

pub fn lower(builder: &mut Builder<'_>, opcode: u16, operands: &[Value], literals: &[u32], ty: Type) -> Option<Value> {
    let is_small = builder.types.extent(builder.context, ty).parts <= limits::LLVM_SCALARS;
    if let (CompositeExtract | CompositeInsert, Some(&composite)) = (opcode, operands.last()) {
        // An array's length may have been a specialization constant, which no index was held to.
        let (types, context) = (&*builder.types, builder.context);
        let step = |ty, &index: &u32| {
            (u64::from(index) < types.count(context, ty)).then(|| types.element(context, ty, index.into()).0)
        };
        literals.iter().try_fold(builder.ty(composite), step)?;
    }
    Some(match (opcode, operands) {
        (CompositeExtract, &[composite]) => extract(builder, composite, literals),
        (CompositeInsert, &[part, composite]) => insert(builder, composite, part, literals),
        (VectorShuffle, &[x, y]) => shuffle(builder, x, y, literals, ty),
        (VectorExtractDynamic, &[vector, index]) => builder.extract_at(vector, index),
        (VectorInsertDynamic, &[vector, element, index]) => builder.insert_at(vector, element, index),
        (CompositeConstruct, _) if is_vector(builder, ty) => {
            let elements: Vec<Value> = operands.iter().flat_map(|&part| builder.elements(part)).collect();
            builder.compose(ty, &elements)
        }
        (CompositeConstruct, _) => builder.compose(ty, operands),
        (CompositeConstructReplicateEXT, &[element]) if is_small => {
            builder.compose(ty, &vec![element; builder.types.count(builder.context, ty) as usize])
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
pub fn scalars(builder: &mut Builder<'_>, matrix: Value) -> Vec<Vec<Value>> {
    builder.elements(matrix).into_iter().map(|column| builder.elements(column)).collect()
}

/// The matrix that has `scalar(column, row)` in each place.
pub fn from_scalars(
    builder: &mut Builder<'_>,
    ty: Type,
    mut scalar: impl FnMut(&mut Builder<'_>, usize, usize) -> Option<Value>,
) -> Option<Value> {
    let (column_type, mut columns) = (builder.types.element(builder.context, ty, 0).0, Vec::new());
    for column in 0..builder.types.count(builder.context, ty).min(16) as usize {
        let scalars: Vec<Value> =
            (0..builder.lanes(column_type) as usize).map(|row| scalar(builder, column, row)).collect::<Option<_>>()?;
        columns.push(builder.compose(column_type, &scalars));
    }
    Some(builder.compose(ty, &columns))
}

fn matrix_times_vector(builder: &mut Builder<'_>, matrix: Value, vector: Value) -> Value {
    let (columns, factors) = (builder.elements(matrix), builder.elements(vector));
    let terms: Vec<Value> =
        columns.into_iter().zip(factors).map(|(column, factor)| builder.scale(column, factor)).collect();
    terms.into_iter().reduce(|sum, term| builder.binary("fadd", sum, term)).unwrap_or(vector)
}

/// The products that give one part of the result for each element of an operand.
pub fn product(builder: &mut Builder<'_>, opcode: u16, x: Value, y: Value, ty: Type) -> Value {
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
pub fn cofactor(builder: &mut Builder<'_>, matrix: &[Vec<Value>], column: usize, row: usize) -> Value {
    let without =
        |values: &Vec<Value>| values.iter().enumerate().filter(|&(at, _)| at != row).map(|(_, &value)| value).collect();
    let minor: Vec<Vec<Value>> =
        matrix.iter().enumerate().filter(|&(at, _)| at != column).map(|(_, values)| without(values)).collect();
    let value = determinant(builder, &minor);
    if (column + row).is_multiple_of(2) { value } else { builder.negate(value) }
}

pub fn determinant(builder: &mut Builder<'_>, matrix: &[Vec<Value>]) -> Value {
    if let [only] = matrix {
        return only[0];
    }
    let mut term = |row: usize| {
        let cofactor = cofactor(builder, matrix, 0, row);
        builder.binary("fmul", matrix[0][row], cofactor)
    };
    let terms: Vec<Value> = (0..matrix.len()).map(&mut term).collect();
    terms[1..].iter().fold(terms[0], |sum, &term| builder.binary("fadd", sum, term))
}
