//! The names that constants and addresses suggest for their results.

use spirula_ir::{AttrKind, Body, Context, Op, Signedness, Type, TypeKind, limits, names, op};

pub fn integer_prefix(signedness: Signedness) -> &'static str {
    match signedness {
        Signedness::Signless => "i",
        Signedness::Signed => "si",
        Signedness::Unsigned => "ui",
    }
}

fn push_number(out: &mut Vec<u8>, number: impl itoa::Integer) {
    itoa::Buffer::new().format(number).bytes().for_each(|digit| out.push(digit));
}

/// Appends a prefix and the type, if that is an integer or a float.
fn push_scalar_type(out: &mut Vec<u8>, prefix: u8, kind: &TypeKind) {
    match *kind {
        TypeKind::Int { width, signedness } => {
            out.push(prefix);
            out.extend_from_slice(integer_prefix(signedness).as_bytes());
            push_number(out, width);
        }
        TypeKind::Float(kind) => {
            out.push(prefix);
            out.extend_from_slice(crate::float::name(kind).as_bytes());
        }
        _ => {}
    }
}

/// Appends the hint of an op with one result. `None`, with nothing appended, if it has none.
#[inline]
pub fn write_hint(context: &Context, body: &Body, op: Op, out: &mut Vec<u8>) -> Option<()> {
    match body.kind(op) {
        op::AddressOf => {
            let symbol = context.bytes(body.attr(op, names::VARIABLE)?.as_symbol()?);
            out.extend_from_slice(Some(symbol).filter(|symbol| symbol.len() < limits::REPEATED_NAME)?);
            out.extend_from_slice(b"_addr");
            Some(())
        }
        op::Constant | op::ArithConstant => write_constant_hint(context, body, op, out),
        _ => None,
    }
}

fn write_constant_hint(context: &Context, body: &Body, op: Op, out: &mut Vec<u8>) -> Option<()> {
    let (value, kind, is_arith) =
        (body.attr(op, names::VALUE)?, &context[body.result_type(op)?], body.kind(op) == op::ArithConstant);
    match (context.attr(value), kind) {
        (AttrKind::Int { bits, .. }, TypeKind::Int { width: 1, .. }) => {
            out.extend_from_slice(if bits == 0 { b"false" } else { b"true" });
        }
        (AttrKind::Int { bits, .. }, TypeKind::Int { .. } | TypeKind::Index) => {
            out.extend_from_slice(if is_arith { b"c" } else { b"cst" });
            match kind {
                TypeKind::Int { signedness: Signedness::Unsigned, .. } => push_number(out, bits),
                _ => push_number(out, context.int_value(value).unwrap_or(0)),
            }
            push_scalar_type(out, b'_', kind);
        }
        _ if is_arith => out.extend_from_slice(b"cst"),
        (_, &TypeKind::Vector { element, count }) => {
            out.extend_from_slice(b"cst_vec_");
            push_number(out, count);
            push_scalar_type(out, b'x', &context[if element == Type::INDEX { Type::I64 } else { element }]);
        }
        _ => {
            out.extend_from_slice(b"cst");
            push_scalar_type(out, b'_', kind);
        }
    }
    Some(())
}
