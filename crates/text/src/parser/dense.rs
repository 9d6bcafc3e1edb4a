//! `dense<…>` and `array<…>`, read straight into packed bytes.

use super::{Parser, Result};
use crate::chars;
use spirula_ir::syntax::Reader;
use spirula_ir::{Attr, Context, Type, TypeKind};

/// Where the elements of a literal go.
struct Elements<'a> {
    ty: Type,
    kind: &'a TypeKind,
    size: usize,
    mask: u64,
    data: Vec<u8>,
}

impl<'a> Elements<'a> {
    /// `None` unless the type is an integer or a float of at most 64 bits.
    fn new(context: &'a Context, ty: Type) -> Option<Self> {
        let mask = u64::MAX >> (64 - context.bit_width(ty).filter(|width| (1..=64).contains(width))?);
        Some(Self { ty, kind: &context[ty], size: context.element_bytes(ty), mask, data: Vec::new() })
    }
}

impl Parser<'_> {
    #[inline]
    fn dense_element(&mut self, elements: &mut Elements<'_>) -> Result {
        let bits = match self.peek() {
            b't' if elements.mask == 1 && self.eat_token("true") => 1,
            b'f' if elements.mask == 1 && self.eat_token("false") => 0,
            _ => {
                let number = self.number()?;
                self.bits_of(number, elements.ty, elements.kind)?
            }
        };
        let length = elements.data.len();
        elements.data.extend_from_slice(&(bits & elements.mask).to_le_bytes());
        elements.data.truncate(length + elements.size);
        Ok(())
    }

    /// `array<i32: 1, 2>`
    pub(super) fn dense_array_attr(&mut self) -> Result<Attr> {
        self.eat_token("array");
        self.within(b"<>", |this| {
            let (position, ty) = (this.position, this.ty()?);
            let is_whole = |elements: &Elements<'_>| elements.mask == 1 || elements.mask.count_ones().is_multiple_of(8);
            let Some(mut elements) = Elements::new(this.context, ty).filter(is_whole) else {
                return this.fail_at(position, format!("an array cannot hold '{}'", this.describe(ty)));
            };
            if this.eat(b':') {
                this.comma_separated(|this| this.dense_element(&mut elements))?;
            }
            Ok(this.context.dense_array(ty, &elements.data))
        })
    }

    /// `: type`, for a type that dense elements may have, and its sizes. Nothing is read if the type is `given`.
    pub(super) fn type_of_elements(&mut self, given: Option<Type>) -> Result<(Type, crate::printer::Shape)> {
        given.map_or_else(|| self.expect(b':'), |_| Ok(()))?;
        let (position, ty) = (self.position, given.map_or_else(|| self.ty(), Ok)?);
        match crate::printer::static_shape(self.context, ty) {
            Some(shape) => Ok((ty, shape)),
            None => {
                self.fail_at(position, format!("elements need a type with known sizes, not '{}'", self.describe(ty)))
            }
        }
    }

    /// The type follows the elements, so this passes over them first and then comes back.
    pub(super) fn dense_attr(&mut self, given: Option<Type>) -> Result<Attr> {
        let start = self.position;
        self.eat_token("dense");
        self.expect(b'<')?;
        self.check_nesting(self.position, self.rest().iter().take_while(|&&byte| byte == b'[').count())?;
        let (first, close) = (self.position, self.pass_elements()?);
        let ((ty, shape), end) = (self.type_of_elements(given)?, self.position);
        let Some(mut elements) = Elements::new(self.context, self.context.scalar_of(ty)) else {
            return Ok(self.opaque_attr(self.context.string(&self.text[start..=close]), Some(ty)));
        };
        let count = shape.iter().fold(1usize, |count, &size| count.saturating_mul(size as usize));

        self.position = first;
        match self.peek() {
            b'"' => elements.data = self.packed_elements(&elements, count)?,
            b'[' => self.element_list(&mut elements, &shape, start)?,
            b'>' if count == 0 => {}
            _ => self.dense_element(&mut elements)?,
        }
        self.expect(b'>')?;
        self.position = end;
        if count == 0 {
            elements.data.clear();
        }
        Ok(self.context.dense(ty, elements.data))
    }

    /// Goes past the `>` that ends the elements, and gives its offset.
    fn pass_elements(&mut self) -> Result<usize> {
        let first = self.position;
        loop {
            let rest = self.rest();
            self.position += memchr::memchr3(b'>', b'"', b'/', rest).unwrap_or(rest.len());
            let found = self.position;
            match self.peek() {
                b'"' => drop(self.string()?),
                b'>' => return self.expect(b'>').map(|()| found),
                _ if self.rest().starts_with(b"//") => self.skip(),
                _ => return self.fail_at(first, "the elements have no closing '>'"),
            }
        }
    }

    fn element_list(&mut self, elements: &mut Elements<'_>, shape: &[i64], start: usize) -> Result {
        let mismatch = |this: &Self| this.fail_at(start, "the elements do not have the shape of their type");
        let Some((&size, inner)) = shape.split_first() else { return mismatch(self) };
        let mut count = 0;
        self.list(b"[]", |this| {
            count += 1;
            match (this.peek() == b'[', inner.is_empty()) {
                (false, true) => this.dense_element(elements),
                (true, false) => this.nested(|this| this.element_list(elements, inner, start)),
                _ => mismatch(this),
            }
        })?;
        if count == size { Ok(()) } else { mismatch(self) }
    }

    /// `"0x0102"`
    pub(super) fn hex_string(&mut self) -> Result<Vec<u8>> {
        let (position, text) = (self.position, self.string()?);
        match text.strip_prefix(b"0x").and_then(chars::from_hex) {
            Some(data) => Ok(data),
            None => self.fail_at(position, "expected \"0x\" and pairs of hexadecimal digits"),
        }
    }

    fn packed_elements(&mut self, elements: &Elements<'_>, count: usize) -> Result<Vec<u8>> {
        let (position, mut data) = (self.position, self.hex_string()?);
        if elements.mask == 1 {
            // Booleans are packed eight to a byte. After MLIR 22, each has its own.
            match *data {
                [all @ (0 | 0xFF)] => return Ok(vec![all & 1]),
                _ if data.len() == count.div_ceil(8) => {
                    return Ok((0..count).map(|at| data[at / 8] >> (at % 8) & 1).collect());
                }
                _ if data.len() == count && data.iter().all(|&byte| byte <= 1) => return Ok(data),
                _ => {}
            }
        } else if data.len() == elements.size || Some(data.len()) == count.checked_mul(elements.size) {
            let top = (elements.mask >> (8 * (elements.size - 1))) as u8;
            if top != 0xFF {
                data.iter_mut().skip(elements.size - 1).step_by(elements.size).for_each(|byte| *byte &= top);
            }
            return Ok(data);
        }
        self.fail_at(
            position,
            format!("{} bytes are not {count} elements of '{}'", data.len(), self.describe(elements.ty)),
        )
    }
}
