//! The names that ops suggest for their results: those in their shapes, and pieces of names such as `%c4_i32`.

use crate::define::Role;
use crate::{AttrKind, OpView, Signedness, TypeKind, names};

/// Appends the name that the op's shape gives a result. Of a repeated result, only the first has it.
pub fn push_declared(op: &OpView<'_>, index: usize, out: &mut Vec<u8>) -> Option<()> {
    let declared = op.kind.def().shape.args().iter().filter(|arg| matches!(arg.role, Role::Result(_))).nth(index)?;
    out.extend_from_slice(declared.name.bytes());
    Some(())
}

pub fn push_number(out: &mut Vec<u8>, number: impl itoa::Integer) {
    itoa::Buffer::new().format(number).bytes().for_each(|digit| out.push(digit));
}

/// Appends a prefix and the type, if that is an integer or a float.
pub fn push_scalar_type(out: &mut Vec<u8>, prefix: u8, kind: &TypeKind) {
    match *kind {
        TypeKind::Int { width, signedness } => {
            out.push(prefix);
            out.extend_from_slice(signedness.prefix().as_bytes());
            push_number(out, width);
        }
        TypeKind::Float(kind) => {
            out.push(prefix);
            out.extend_from_slice(kind.name().as_bytes());
        }
        _ => {}
    }
}

/// Appends `true`, `false`, or the stem with the value and the type. `None` if the constant is no integer.
#[inline]
pub fn push_integer_constant(out: &mut Vec<u8>, stem: &[u8], constant: &OpView<'_>) -> Option<()> {
    let (context, value) = (constant.context, constant.attr(names::VALUE)?);
    let AttrKind::Int { bits, .. } = context.attr(value) else { return None };
    match &context[constant.result] {
        TypeKind::Int { width: 1, .. } => out.extend_from_slice(if bits == 0 { b"false" } else { b"true" }),
        kind @ (TypeKind::Int { .. } | TypeKind::Index) => {
            out.extend_from_slice(stem);
            match kind {
                TypeKind::Int { signedness: Signedness::Unsigned, .. } => push_number(out, bits),
                _ => push_number(out, context.int_value(value).unwrap_or(0)),
            }
            push_scalar_type(out, b'_', kind);
        }
        _ => return None,
    }
    Some(())
}
