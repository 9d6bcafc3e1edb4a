//! Builtin attributes and aliases.

use super::number::Magnitude;
use super::{Parser, Result};
use smallvec::SmallVec;
use spirula_ir::syntax::Reader;
use spirula_ir::{Attr, NamedAttr, Record, Str, Type, TypeKind};

impl Parser<'_> {
    #[inline]
    pub fn attr(&mut self) -> Result<Attr> {
        if matches!(self.peek(), b'0'..=b'9' | b'-') {
            return self.number_attr();
        }
        let (start, attr) = (self.position, self.nested(Self::compound_attr)?);
        self.check_nesting(start, self.context.attr_depth(attr))?;
        Ok(attr)
    }

    fn number_attr(&mut self) -> Result<Attr> {
        let number = self.number()?;
        let (end, default) =
            (self.position, if matches!(number.magnitude, Magnitude::Float(_)) { Type::F64 } else { Type::I64 });
        let ty = if self.eat(b':') { self.ty()? } else { default };
        if let (Type::F32, Magnitude::Float(size)) = (ty, number.magnitude) {
            return Ok(Attr::f32(if number.is_negative { -size } else { size } as f32));
        }
        match &self.context[ty] {
            // Numbers that do not fit 64 bits pass through as text.
            TypeKind::Int { width: 65.., .. } | TypeKind::Opaque(_) => {
                let text = self.text[number.position..end].split(|&byte| byte == b'/').next().unwrap_or_default();
                Ok(self.opaque_attr(self.context.string(text.trim_ascii()), Some(ty)))
            }
            // MLIR reports this at the token after the type.
            kind if matches!(number.magnitude, Magnitude::Float(_)) && !matches!(kind, TypeKind::Float(_)) => {
                self.fail(format!("a float cannot have the type '{}'", self.describe(ty)))
            }
            kind => Ok(self.context.scalar(ty, self.bits_of(number, ty, kind)?)),
        }
    }

    pub(super) fn opaque_attr(&self, text: Str, ty: Option<Type>) -> Attr {
        self.context.record(Record::Opaque, &[Some(Attr::string(text)), ty.map(Attr::of_type)])
    }

    pub(super) fn optional_type(&mut self) -> Result<Option<Type>> {
        if self.eat(b':') { self.ty().map(Some) } else { Ok(None) }
    }

    fn compound_attr(&mut self) -> Result<Attr> {
        let start = self.position;
        match self.peek() {
            b'[' => {
                let mut items = SmallVec::<[Attr; 8]>::new();
                self.list(b"[]", |this| this.attr().map(|item| items.push(item)))?;
                Ok(self.context.array(&items))
            }
            b'{' => self.dictionary(),
            b'"' => {
                let text = Attr::string(self.interned_string()?);
                Ok(match self.optional_type()? {
                    None | Some(Type::NONE) => text,
                    ty => self.opaque_attr(self.context.string(crate::printer::whole_attr(self.context, text)), ty),
                })
            }
            b'@' => self.symbol_path(),
            b'#' => self.dialect_attr(),
            b'!' | b'(' => self.ty().map(Attr::of_type),
            _ => match self.peek_word() {
                word @ (b"true" | b"false" | b"unit") => {
                    self.seek(start + word.len());
                    Ok(if word == b"unit" { Attr::UNIT } else { Attr::bool(word == b"true") })
                }
                b"dense" => self.dense_attr(None),
                b"dense_resource" => self.dense_resource_attr(None),
                b"array" => self.dense_array_attr(),
                b"loc" => {
                    self.eat_token("loc");
                    self.within(b"()", Self::location)
                }
                word @ (b"affine_map" | b"strided") => {
                    self.seek(start + word.len());
                    self.within(b"<>", if word == b"strided" { Self::strided_layout } else { Self::bare_affine_map })
                }
                word @ (b"affine_set" | b"sparse" | b"distinct") => {
                    self.seek(start + word.len());
                    if word == b"distinct" && self.peek() == b'[' {
                        self.skip_brackets()?;
                    }
                    if self.peek() != b'<' {
                        return Err(self.missing("'<'"));
                    }
                    let (text, ty) =
                        (self.opaque_text(start)?, if word == b"sparse" { self.optional_type()? } else { None });
                    Ok(self.opaque_attr(text, ty))
                }
                word if Self::is_type_word(word) => self.ty().map(Attr::of_type),
                _ => Err(self.missing("an attribute")),
            },
        }
    }

    fn symbol_path(&mut self) -> Result<Attr> {
        let first = Attr::symbol(self.symbol()?);
        if !self.is_at("::") {
            return Ok(first);
        }
        let mut path = vec![first];
        while self.eat_token("::") {
            path.push(Attr::symbol(self.symbol()?));
        }
        Ok(self.context.record(Record::NestedSymbol, &[Some(self.context.array(&path))]))
    }

    pub fn dictionary(&mut self) -> Result<Attr> {
        let mut entries = SmallVec::new();
        self.entries(&mut entries)?;
        Ok(self.context.dictionary(&mut entries))
    }

    /// Appends the entries of `{name = value, flag}`.
    pub(super) fn entries(&mut self, entries: &mut SmallVec<[NamedAttr; 4]>) -> Result {
        let (start, first) = (self.position, entries.len());
        self.list(b"{}", |this| {
            if this.peek() != b'"' && !crate::chars::starts_word(this.peek()) {
                return Err(this.missing("the name of an attribute"));
            }
            let (position, name) = (this.position, this.name("the name of an attribute")?);
            // Names that start with a NUL are the IR's own.
            if matches!(this.context.bytes(name), [] | [0, ..]) {
                return this.fail_at(position, "expected the name of an attribute");
            }
            entries.push(NamedAttr { name, value: if this.eat(b'=') { this.attr()? } else { Attr::UNIT } });
            if entries.len() - first < 16 { this.check_attr_names(position, &entries[first..]) } else { Ok(()) }
        })?;
        self.check_attr_names(start, &entries[first..])
    }
}
