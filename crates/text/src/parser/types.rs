//! Builtin types, aliases, and the cache that makes a repeated type cost one lookup.

use super::{Parser, Result};
use crate::chars;
use spirula_grammar::opcode::TypeVector;
use spirula_ir::syntax::Reader;
use spirula_ir::syntax::Types;
use spirula_ir::{Attr, AttrKind, Container, FloatKind, Signedness, Type, TypeKind};

/// The floats that SPIR-V has no use for. They pass through as text.
const OTHER_FLOATS: [&[u8]; 12] = [
    b"tf32",
    b"f80",
    b"f128",
    b"f4E2M1FN",
    b"f6E2M3FN",
    b"f6E3M2FN",
    b"f8E3M4",
    b"f8E4M3",
    b"f8E4M3FNUZ",
    b"f8E4M3B11FNUZ",
    b"f8E5M2FNUZ",
    b"f8E8M0FNU",
];

/// The widest integer type that MLIR has.
const WIDEST: u32 = (1 << 24) - 1;

fn simple_type(word: &[u8]) -> Option<TypeKind> {
    let (signedness, digits) = match word {
        b"none" => return Some(TypeKind::None),
        b"index" => return Some(TypeKind::Index),
        [b'i', digits @ ..] => (Signedness::Signless, digits),
        [b's', b'i', digits @ ..] => (Signedness::Signed, digits),
        [b'u', b'i', digits @ ..] => (Signedness::Unsigned, digits),
        _ => return FloatKind::ALL.into_iter().find(|kind| kind.name().as_bytes() == word).map(TypeKind::Float),
    };
    let width = std::str::from_utf8(digits).ok()?.parse().ok().filter(|&width| width <= WIDEST)?;
    Some(TypeKind::Int { width, signedness })
}

impl<'a> Parser<'a> {
    #[inline(always)]
    pub fn ty(&mut self) -> Result<Type> {
        let (ty, length) = match *self.rest() {
            [b'f', b'3', b'2', next, ..] if !chars::is_in_word(next) => (Type::F32, 3),
            [b'i', b'3', b'2', next, ..] if !chars::is_in_word(next) => (Type::I32, 3),
            [b's', b'i', b'3', b'2', next, ..] if !chars::is_in_word(next) => (Type::SI32, 4),
            [b'i', b'1', next, ..] if !chars::is_in_word(next) => (Type::I1, 2),
            _ => return self.cached_type(),
        };
        self.seek(self.position + length);
        Ok(ty)
    }

    /// A guess at the text of the next type: a name, and the angle brackets right after it.
    fn type_text(&self) -> Option<&'a [u8]> {
        const LONGEST: usize = 1 << 14;
        let rest = self.rest();
        let name = 1 + rest.get(1..)?.iter().position(|&byte| !chars::is_in_local_name(byte))?;
        if rest[name] != b'<' {
            return Some(&rest[..name]);
        }
        // Eight bytes at a time: `<` and `>` differ in one bit, and each leaves a top bit set in `brackets`.
        const ONES: u64 = u64::from_le_bytes([1; 8]);
        let mut depth = 0;
        for (index, &chunk) in rest[name..rest.len().min(LONGEST).max(name)].as_chunks().0.iter().enumerate() {
            let others = (u64::from_le_bytes(chunk) | (ONES * 2)) ^ (ONES * u64::from(b'>'));
            let mut brackets = !(((others & (ONES * 0x7F)) + ONES * 0x7F) | others) & (ONES * 0x80);
            while brackets != 0 {
                let at = brackets.trailing_zeros() as usize / 8;
                depth += if chunk[at] == b'<' { 1 } else { -1 };
                if depth == 0 {
                    return Some(&rest[..=name + index * 8 + at]);
                }
                brackets &= brackets - 1;
            }
        }
        None
    }

    #[inline(never)]
    fn cached_type(&mut self) -> Result<Type> {
        // Deep inside another type, the guess would scan the same text again at each level.
        let is_cacheable = self.nesting < 2 && self.open_types.is_empty() && !self.is_in_alias && self.peek() != b'(';
        let (start, text) = (self.position, if is_cacheable { self.type_text() } else { None });
        if let Some((text, &ty)) = text.and_then(|text| self.type_cache.get_key_value(text)) {
            self.seek(start + text.len());
            return Ok(ty);
        }
        let ty = self.nested(Self::uncached_type)?;
        self.check_nesting(start, self.context.type_depth(ty))?;
        if let Some(text) = text {
            let end = self.position;
            self.seek(start + text.len());
            if self.position == end {
                self.type_cache.insert(text, ty);
            }
            self.position = end;
        }
        Ok(ty)
    }

    /// Whether a word starts a builtin type.
    pub(super) fn is_type_word(word: &[u8]) -> bool {
        matches!(word, b"vector" | b"tensor" | b"memref" | b"complex" | b"tuple")
            || simple_type(word).is_some()
            || OTHER_FLOATS.contains(&word)
    }

    fn uncached_type(&mut self) -> Result<Type> {
        let (start, word) = (self.position, self.peek_word());
        let kind = match self.peek() {
            b'!' => return self.dialect_type(),
            b'(' => {
                let (mut inputs, mut results) = (Types::new(), Types::new());
                self.signature(&mut inputs, &mut results)?;
                return Ok(self.context.function_type(&inputs, &results));
            }
            _ if !Self::is_type_word(word) => return Err(self.missing("a type")),
            _ => {
                self.seek(start + word.len());
                match word {
                    b"vector" => self.vector_type(start)?,
                    b"tensor" => self.within(b"<>", |this| this.shaped_type(Container::Tensor))?,
                    b"memref" => self.within(b"<>", |this| this.shaped_type(Container::MemRef))?,
                    b"complex" => TypeKind::Complex(self.within(b"<>", Self::builtin_element)?),
                    b"tuple" => {
                        let mut types = Vec::new();
                        self.list(b"<>", |this| this.ty().map(|ty| types.push(ty)))?;
                        TypeKind::Tuple(types.into())
                    }
                    _ => simple_type(word).unwrap_or_else(|| TypeKind::Opaque(self.context.string(word))),
                }
            }
        };
        Ok(self.context.intern_type(kind))
    }

    /// `(inputs) -> result` or `(inputs) -> (results)`.
    pub(super) fn signature(&mut self, inputs: &mut Types, results: &mut Types) -> Result {
        self.list(b"()", |this| this.ty().map(|ty| inputs.push(ty)))?;
        self.expect_token("->")?;
        if self.peek() == b'(' {
            return self.list(b"()", |this| this.ty().map(|ty| results.push(ty)));
        }
        self.ty().map(|ty| results.push(ty))
    }

    /// The text from `start` to the position, with the angle brackets that open right there.
    pub(super) fn opaque_text(&mut self, start: usize) -> Result<spirula_ir::Str> {
        let end = if self.peek() == b'<' { self.skip_brackets()? } else { self.position };
        self.skip();
        Ok(self.context.string(&self.text[start..end]))
    }

    /// The `x` after a size, which may be the start of a longer word.
    pub(super) fn times(&mut self) -> Result {
        if self.eat(b'x') { Ok(()) } else { Err(self.missing("'x' after the size")) }
    }

    /// `2x?x`: any number of sizes, each with its `x`.
    pub(super) fn dimensions(&mut self, may_be_dynamic: bool) -> Result<Vec<i64>> {
        let mut sizes = Vec::new();
        loop {
            let mut size = 0;
            let end = self.digits(self.position, &mut size);
            match end - self.position {
                0 if may_be_dynamic && self.eat(b'?') => sizes.push(Type::DYNAMIC),
                0 if self.peek() == b'?' => return self.fail("this type's sizes must be known"),
                0 => return Ok(sizes),
                1..20 if i64::try_from(size).is_ok() => {
                    sizes.push(size as i64);
                    self.seek(end);
                }
                _ => return self.fail("the size does not fit 63 bits"),
            }
            self.times()?;
        }
    }

    /// `*x`, or sizes.
    pub(super) fn shape(&mut self) -> Result<Option<Box<[i64]>>> {
        if self.eat(b'*') { self.times().map(|()| None) } else { Ok(Some(self.dimensions(true)?.into())) }
    }

    fn builtin_element(&mut self) -> Result<Type> {
        let (position, ty) = (self.position, self.ty()?);
        self.check_builtin_element(position, ty)
    }

    fn check_builtin_element(&self, position: usize, ty: Type) -> Result<Type> {
        match self.context[ty] {
            TypeKind::Int { .. } | TypeKind::Float(_) | TypeKind::Index | TypeKind::Opaque(_) => Ok(ty),
            // A vector may hold the pointers of another dialect.
            TypeKind::Dialect(..) => Ok(ty),
            _ => self.fail_at(position, format!("expected an integer or a float type, not '{}'", self.describe(ty))),
        }
    }

    fn vector_type(&mut self, start: usize) -> Result<TypeKind> {
        let open = self.position;
        self.expect(b'<')?;
        let shape = self.dimensions(false)?;
        if self.peek() == b'[' {
            // A scalable vector.
            self.position = open;
            return self.opaque_text(start).map(TypeKind::Opaque);
        }
        let (position, element) = (self.position, self.ty()?);
        if let (TypeKind::Pointer { .. }, &[count @ 1..=0xFFFF_FFFF]) = (&self.context[element], &*shape) {
            let operands = [Attr::of_type(element), Attr::i32(count as u32)].into();
            return self.expect(b'>').map(|()| TypeKind::Grammar { opcode: TypeVector, operands, extra: None });
        }
        self.check_builtin_element(position, element)?;
        self.expect(b'>')?;
        match *shape {
            _ if shape.contains(&0) => self.fail_at(start, "a vector cannot have a size of 0"),
            [count @ ..=0xFFFF_FFFF] => Ok(TypeKind::Vector { element, count: count as u32 }),
            _ => Ok(TypeKind::Shaped {
                container: Container::Vector,
                element,
                shape: Some(shape.into()),
                trailer: [].into(),
            }),
        }
    }

    fn shaped_type(&mut self, container: Container) -> Result<TypeKind> {
        let (shape, position, element) = (self.shape()?, self.position, self.ty()?);
        if matches!(self.context[element], TypeKind::None | TypeKind::Function { .. } | TypeKind::Tuple(_)) {
            return self.fail_at(position, format!("'{}' cannot be an element", self.describe(element)));
        }
        let mut trailer = Vec::new();
        while self.eat(b',') {
            let attr = self.attr()?;
            // A memref leaves out the default memory space and layout.
            let is_default = match self.context.attr(attr) {
                AttrKind::Int { bits, .. } => bits == 0,
                _ => self.context.affine_map(attr).is_some_and(|map| map.is_identity(self.context)),
            };
            let rank = self.context.affine_map(attr).map(|map| map.dimensions as usize);
            let rank = rank.or_else(|| Some(self.context.strided(attr)?.strides.len()));
            if container == Container::MemRef && rank.is_some() && rank != shape.as_ref().map(|shape| shape.len()) {
                return self.fail_at(position, "the layout must have as many dimensions as the memref");
            }
            trailer.extend(Some(attr).filter(|_| container != Container::MemRef || !is_default));
        }
        Ok(TypeKind::Shaped { container, element, shape, trailer: trailer.into() })
    }
}
