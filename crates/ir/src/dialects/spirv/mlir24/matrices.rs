//! Matrix constants. The IR holds a list of columns, and MLIR 24 writes dense elements, column after column.

use crate::{Attr, AttrKind, Context, Map, Type, TypeClass, TypeKind, grow_stack};

/// Converts the value of one matrix, if it is in the other spelling.
type Convert = fn(&Context, Attr, Type) -> Option<Attr>;

/// Converts each matrix in a constant of this type. `known` keeps shared parts from being visited again.
fn convert(context: &Context, (value, ty): (Attr, Type), each: Convert, known: &mut Map<(Attr, Type), Attr>) -> Attr {
    let holder = TypeClass::MATRIX | TypeClass::ARRAY | TypeClass::STRUCT;
    let items = match context[ty] {
        TypeKind::Matrix { .. } => return each(context, value, ty).unwrap_or(value),
        TypeKind::Array { element, .. } if !context.class_of(element).intersects(holder) => None,
        _ => context.items(value),
    };
    let Some(items) = items else { return value };
    if let Some(&converted) = known.get(&(value, ty)) {
        return converted;
    }
    let item = |(index, &item): (usize, &Attr)| match context.element_type(ty, index) {
        Some(element) => grow_stack(|| convert(context, (item, element), each, known)),
        None => item,
    };
    let converted = context.array(&items.iter().enumerate().map(item).collect::<Vec<_>>());
    known.insert((value, ty), converted);
    converted
}

fn columns(context: &Context, value: Attr, matrix: Type) -> Option<Attr> {
    let (TypeKind::Matrix { column, count }, AttrKind::Dense { ty, data }) = (&context[matrix], context.attr(value))
    else {
        return None;
    };
    let (rows, mut elements) = (context.element_count(*column)? as usize, context.dense_bits(ty, data).cycle());
    let columns: Vec<_> = (0..*count).map(|_| context.dense_from_bits(*column, elements.by_ref().take(rows))).collect();
    (ty == matrix).then(|| context.array(&columns))
}

fn dense(context: &Context, value: Attr, matrix: Type) -> Option<Attr> {
    let column = context.element_type(matrix, 0)?;
    let columns = context.items(value).filter(|items| context.element_count(matrix) == Some(items.len() as u64))?;
    let (rows, mut elements) = (context.element_count(column)? as usize, Vec::new());
    for &item in columns {
        match context.attr(item) {
            AttrKind::Dense { ty, data } if ty == column => {
                elements.extend(context.dense_bits(ty, data).cycle().take(rows))
            }
            _ => return None,
        }
    }
    Some(context.dense_from_bits(matrix, elements))
}

pub fn as_columns(context: &Context, value: Attr, ty: Type) -> Attr {
    convert(context, (value, ty), columns, &mut Map::default())
}

pub fn as_dense(context: &Context, value: Attr, ty: Type) -> Attr {
    convert(context, (value, ty), dense, &mut Map::default())
}
