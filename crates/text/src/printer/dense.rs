//! `dense<…>` and `array<…>`, printed straight from packed bytes.

use super::{CHUNK, Printer};
use crate::chars;
use smallvec::{SmallVec, smallvec};
use spirula_ir::syntax::Writer;
use spirula_ir::{Context, Type, TypeKind};

/// MLIR prints more elements than this as a hexadecimal string.
const MOST_DECIMAL_ELEMENTS: usize = 100;

pub type Shape = SmallVec<[i64; 4]>;

/// The sizes of a type that dense elements may have.
pub fn static_shape(context: &Context, ty: Type) -> Option<Shape> {
    match context[ty] {
        TypeKind::Vector { count, .. } => Some(smallvec![count.into()]),
        TypeKind::CooperativeMatrix { rows, columns, .. } => Some(smallvec![rows.into(), columns.into()]),
        TypeKind::Matrix { column, count } => Some(smallvec![context.element_count(column)? as i64, count.into()]),
        TypeKind::Shaped { shape: Some(ref shape), .. } if !shape.contains(&Type::DYNAMIC) => Some((**shape).into()),
        _ => None,
    }
}

impl Printer<'_> {
    fn element(&mut self, ty: Type, bits: u64) -> &mut Self {
        match self.context[ty] {
            TypeKind::Float(_) => _ = self.float(ty, bits),
            TypeKind::Int { width: 1, .. } => _ = self.integer(Type::I1, bits),
            _ => _ = self.integer(ty, bits),
        }
        self
    }

    pub(super) fn dense_array(&mut self, element: Type, data: &[u8]) -> &mut Self {
        self.put("array<").ty(element).put(if data.is_empty() { "" } else { ": " });
        self.list(self.context.dense_bits(element, data), |this, bits| this.element(element, bits)).put(">")
    }

    pub(super) fn dense(&mut self, ty: Type, data: &[u8]) -> &mut Self {
        let (scalar, elements) = (self.context.scalar_of(ty), self.context.dense_bits(ty, data));
        self.put("dense<");
        match elements.len() {
            ..=1 => self.list(elements, |this, bits| this.element(scalar, bits)),
            2..=MOST_DECIMAL_ELEMENTS => {
                // A bracket opens at each multiple of the number of elements in a row, a plane, and so on.
                let shape = static_shape(self.context, ty).unwrap_or_default();
                let spans = shape.iter().rev().scan(1usize, |span, &size| {
                    *span = span.saturating_mul(size as usize).max(1);
                    Some(*span)
                });
                let brackets = |index: usize| spans.clone().filter(|&span| index.is_multiple_of(span)).count();
                self.list(elements.enumerate(), |this, (index, bits)| {
                    this.out.resize(this.out.len() + brackets(index), b'[');
                    this.element(scalar, bits);
                    this.out.resize(this.out.len() + brackets(index + 1), b']');
                    this
                })
            }
            _ if self.context.bit_width(scalar) == Some(1) && !self.is_mlir24() => {
                let packed = data.chunks(8).map(|bits| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit));
                self.hex_string(&packed.collect::<Vec<_>>())
            }
            _ => self.hex_string(data),
        };
        self.put(">")
    }

    pub(super) fn hex_string(&mut self, data: &[u8]) -> &mut Self {
        self.put("\"0x");
        for chunk in data.chunks(CHUNK) {
            let start = self.out.len();
            if start > self.shared.limit || self.has_failed {
                break;
            }
            self.out.resize(start + 2 * chunk.len(), 0);
            for (digits, &byte) in self.out[start..].as_chunks_mut().0.iter_mut().zip(chunk) {
                *digits = chars::to_hex(byte);
            }
            self.flush_if_full();
        }
        self.put("\"")
    }
}
