//! The `#spirv.…` attributes, and enumerants.

use super::{Parser, Result};
use crate::chars;
use crate::records::{self, Field};
use smallvec::{SmallVec, smallvec};
use spirula_grammar::{EnumKind, Instruction};
use spirula_ir::{Attr, Record, Type};

type Fields = SmallVec<[Option<Attr>; 9]>;

/// The value of a name, or of a number that the grammar has no name for.
#[inline]
fn value_of(kind: EnumKind, name: &[u8]) -> Option<u32> {
    let number = || std::str::from_utf8(name).ok()?.parse().ok().filter(|&value| !kind.is_known(value));
    kind.named(name).map(|found| found.value).or_else(number)
}

impl Parser<'_> {
    fn unknown_enumerant<T>(&self, position: usize, kind: EnumKind, name: &[u8]) -> Result<T> {
        match name {
            [] => self.fail_at(position, format!("expected a value of {}", kind.info().name)),
            _ => {
                let hint = spirula_ir::did_you_mean(name, kind.info().enumerants.iter().map(|known| known.name));
                self.fail_at(position, format!("unknown {} '{}'{hint}", kind.info().name, name.escape_ascii()))
            }
        }
    }

    /// `Name`; for a mask also `Name|Name`.
    pub fn enumerant(&mut self, kind: EnumKind) -> Result<u32> {
        let mut value = 0;
        loop {
            let (start, end) = (self.position, self.end_of(self.position, chars::is_in_word));
            let name = &self.text[start..end];
            value |= value_of(kind, name).map_or_else(|| self.unknown_enumerant(start, kind, name), Ok)?;
            self.seek(end);
            if !(kind.info().is_mask && self.eat(b'|')) {
                return Ok(value);
            }
        }
    }

    /// `"Name"`; for a mask also `"Name|Name"`.
    pub fn quoted_enumerant(&mut self, kind: EnumKind) -> Result<u32> {
        let position = self.position;
        if self.peek() != b'"' {
            return self.fail(format!("expected a value of {}, in quotes", kind.info().name));
        }
        let text = self.string()?;
        let value = match kind.info().is_mask {
            true => {
                text.split(|&byte| byte == b'|').try_fold(0, |all, part| Some(all | value_of(kind, part.trim_ascii())?))
            }
            false => value_of(kind, &text),
        };
        value.map_or_else(|| self.unknown_enumerant(position, kind, &text), Ok)
    }

    pub fn quoted_enum(&mut self, kind: EnumKind) -> Result<Attr> {
        Ok(Attr::enumerant(kind, self.quoted_enumerant(kind)?))
    }

    pub fn bare_enum(&mut self, kind: EnumKind) -> Result<Attr> {
        Ok(Attr::enumerant(kind, self.enumerant(kind)?))
    }

    fn any_enum(&mut self, kind: EnumKind) -> Result<Attr> {
        if self.peek() == b'"' { self.quoted_enum(kind) } else { self.bare_enum(kind) }
    }

    /// `<Name>`, or the attribute in full.
    pub(super) fn bracketed_enum(&mut self, kind: EnumKind) -> Result<Attr> {
        match self.peek() {
            b'#' => self.checked_attr(kind.info().name, |_, attr| attr.as_enum(kind).is_some()),
            _ => self.within(b"<>", |this| this.any_enum(kind)),
        }
    }

    pub fn record_attr(&mut self, record: Record) -> Result<Attr> {
        let what = format!("a '#spirv.{}'", record.mnemonic());
        self.checked_attr(&what, |this, attr| this.context.fields(attr, record).is_some())
    }

    /// The rest of an attribute that starts at `start`, after its name.
    pub(super) fn spirv_attr(&mut self, start: usize, mnemonic: &[u8]) -> Result<Attr> {
        if let Some(kind) = EnumKind::with_mnemonic(mnemonic) {
            return self.within(b"<>", |this| this.any_enum(kind));
        }
        let is_named = |record: &&Record| !mnemonic.is_empty() && record.mnemonic().as_bytes() == mnemonic;
        match Record::ALL.iter().find(is_named) {
            Some(&record) if record.fields().is_empty() => Ok(self.context.record(record, &[])),
            Some(&record) => {
                let fields = self.within(b"<>", |this| this.record_fields(record))?;
                Ok(self.context.record(record, &fields))
            }
            None if matches!(mnemonic, b"ext" | b"opcode") => {
                let name = self.within(b"<>", |this| this.word("a name"))?;
                let is_known = match mnemonic {
                    b"ext" => spirula_grammar::is_known_extension(name),
                    _ => name.strip_prefix(b"Op").and_then(Instruction::core_named).is_some(),
                };
                if !is_known {
                    return self.fail_at(start, format!("unknown name '{}'", name.escape_ascii()));
                }
                Ok(self.opaque_attr(self.context.string([b"#spirv.", mnemonic, b"<", name, b">"].concat()), None))
            }
            None => self.fail_at(start, format!("unknown attribute '#spirv.{}'", mnemonic.escape_ascii())),
        }
    }

    fn record_fields(&mut self, record: Record) -> Result<Fields> {
        if let Some((syntax, are_optional)) = records::keyed_fields(record) {
            return self.keyed_fields(record, syntax, are_optional);
        }
        Ok(match record {
            Record::Vce => self.vce_fields()?,
            Record::TargetEnv => self.target_env_fields()?,
            Record::InterfaceVarAbi => {
                let (set, (), binding) =
                    self.within(b"()", |this| Ok((this.i32_attr()?, this.expect(b',')?, this.i32_attr()?)))?;
                let storage = if self.eat(b',') { Some(self.bare_enum(EnumKind::StorageClass)?) } else { None };
                smallvec![Some(set), Some(binding), storage]
            }
            Record::Constant => {
                let (value, (), ty) = (self.attr()?, self.expect(b',')?, self.ty()?);
                smallvec![Some(value), Some(Attr::of_type(ty))]
            }
            Record::Anchor | Record::InstructionSet => smallvec![Some(Attr::string(self.interned_string()?))],
            _ => smallvec![Some(self.attr()?)],
        })
    }

    fn vce_fields(&mut self) -> Result<Fields> {
        let (version, mut capabilities, mut extensions) = (self.bare_enum(EnumKind::Version)?, Vec::new(), Vec::new());
        self.expect(b',')?;
        self.list(b"[]", |this| this.bare_enum(EnumKind::Capability).map(|capability| capabilities.push(capability)))?;
        self.expect(b',')?;
        self.list(b"[]", |this| {
            let word = this.peek_word();
            if !word.is_empty() && !spirula_grammar::is_known_extension(word) {
                let hint = spirula_ir::did_you_mean(word, spirula_grammar::EXTENSIONS.iter().copied());
                let hint = if hint.is_empty() { "; in quotes, any name is taken" } else { &hint };
                return this.fail(format!("unknown extension '{}'{hint}", word.escape_ascii()));
            }
            this.name("an extension").map(|name| extensions.push(Attr::string(name)))
        })?;
        Ok(smallvec![Some(version), Some(self.context.array(&capabilities)), Some(self.context.array(&extensions))])
    }

    fn target_env_fields(&mut self) -> Result<Fields> {
        let known = |this: &mut Self, kind| {
            this.bare_enum(kind).map(|attr| Some(attr).filter(|attr| attr.as_enum(kind) != Some(u32::MAX)))
        };
        let (vce, mut api, mut vendor, mut device, mut id) = (self.record_attr(Record::Vce)?, None, None, None, None);
        self.expect(b',')?;
        if self.eat_token("api") {
            self.expect(b'=')?;
            api = known(self, EnumKind::ClientAPI)?;
            self.expect(b',')?;
        }
        if !self.peek_word().is_empty() {
            vendor = known(self, EnumKind::Vendor)?;
            if self.eat(b':') {
                device = known(self, EnumKind::DeviceType)?;
                if self.eat(b':') {
                    id = Some(self.i32_attr()?).filter(|&id| id != Attr::i32(i32::MAX as u32));
                }
            }
            self.expect(b',')?;
        }
        Ok(smallvec![Some(vce), api, vendor, device, id, Some(self.record_attr(Record::ResourceLimits)?)])
    }

    fn keyed_fields(&mut self, record: Record, syntax: &[Field], are_optional: bool) -> Result<Fields> {
        let mut fields: Fields = smallvec![None; syntax.len()];
        if self.peek() != b'>' {
            self.comma_separated(|this| {
                let (position, key) = (this.position, this.word("the name of a field")?);
                match record.fields().iter().position(|name| name.as_bytes() == key) {
                    Some(index) if fields[index].is_none() => {
                        this.expect(b'=')?;
                        this.field(syntax[index]).map(|value| fields[index] = Some(value))
                    }
                    Some(_) => this.fail_at(position, format!("the field '{}' is given twice", key.escape_ascii())),
                    None => this.fail_at(
                        position,
                        format!("'#spirv.{}' has no field '{}'", record.mnemonic(), key.escape_ascii()),
                    ),
                }
            })?;
        }
        if let Some(index) = fields.iter().position(Option::is_none).filter(|_| !are_optional) {
            return Err(self.missing(&format!("the field '{}'", record.fields()[index])));
        }
        if record == Record::ResourceLimits {
            for (field, default) in fields.iter_mut().zip(records::default_limits(self.context)) {
                field.take_if(|value| *value == default);
            }
        }
        Ok(fields)
    }

    fn field(&mut self, syntax: Field) -> Result<Attr> {
        match syntax {
            Field::Signed | Field::Unsigned => self.i32_attr(),
            Field::Numbers => {
                let mut data = Vec::new();
                self.list(b"[]", |this| this.word32().map(|word| data.extend(word.to_le_bytes())))?;
                Ok(self.context.dense_array(Type::I32, &data))
            }
            Field::Bool => self.checked_attr("'true' or 'false'", |_, attr| attr.as_bool().is_some()),
            Field::Array => self.checked_attr("an array", |this, attr| this.context.items(attr).is_some()),
            Field::String => self.checked_attr("a string", |_, attr| attr.as_string().is_some()),
            Field::Type => self.ty().map(Attr::of_type),
            Field::Enum(kind) => self.bracketed_enum(kind),
            Field::BareEnum(kind) => self.any_enum(kind),
        }
    }
}
