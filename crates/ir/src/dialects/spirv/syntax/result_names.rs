//! The names that constants and addresses suggest for their results: `%cst4_i32`, `%data_addr`.

use crate::syntax::result_names::{push_integer_constant, push_number, push_scalar_type};
use crate::{OpView, Type, TypeKind, limits, names, op};

#[inline]
pub fn name(op: &OpView<'_>, out: &mut Vec<u8>) -> Option<()> {
    let context = op.context;
    if op.kind == op::AddressOf {
        let symbol = context.bytes(op.attr(names::VARIABLE)?.as_symbol()?);
        out.extend_from_slice(Some(symbol).filter(|symbol| symbol.len() < limits::REPEATED_NAME)?);
        out.extend_from_slice(b"_addr");
    } else if push_integer_constant(out, b"cst", op).is_none() {
        out.extend_from_slice(b"cst");
        match &context[op.result] {
            &TypeKind::Vector { element, count } => {
                out.extend_from_slice(b"_vec_");
                push_number(out, count);
                push_scalar_type(out, b'x', &context[if element == Type::INDEX { Type::I64 } else { element }]);
            }
            kind => push_scalar_type(out, b'_', kind),
        }
    }
    Some(())
}
