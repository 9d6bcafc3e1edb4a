//! The values of enums and masks: those of the SPIR-V grammar, and those that dialects define.

use super::{Parser, Result};
use crate::chars;
use spirula_grammar::EnumKind;
use spirula_ir::spirv::MLIR24_ENUMERANTS;
use spirula_ir::syntax::Reader;
use spirula_ir::{Attr, Diagnostic, Enumeration, Origin, did_you_mean};

/// The value of a name, or of a number that the grammar has no name for.
#[inline]
fn value_of(kind: EnumKind, name: &[u8]) -> Option<u32> {
    let number = || std::str::from_utf8(name).ok()?.parse().ok().filter(|&value| !kind.is_known(value));
    let renamed = || MLIR24_ENUMERANTS.iter().find(|it| it.0 == kind && it.2.as_bytes() == name).map(|it| it.1);
    kind.named(name).map(|found| found.value).or_else(renamed).or_else(number)
}

impl Parser<'_> {
    #[cold]
    fn unknown_value<T>(
        &self,
        position: usize,
        what: &str,
        name: &[u8],
        known: impl Iterator<Item = &'static str>,
    ) -> Result<T> {
        match name {
            [] => self.fail_at(position, format!("expected a value of {what}")),
            _ => {
                self.fail_at(position, format!("unknown {what} '{}'{}", name.escape_ascii(), did_you_mean(name, known)))
            }
        }
    }

    fn unknown_enumerant<T>(&self, position: usize, kind: EnumKind, name: &[u8]) -> Result<T> {
        self.unknown_value(position, kind.info().name, name, kind.info().enumerants.iter().map(|known| known.name()))
    }

    pub(super) fn enumerant(&mut self, kind: EnumKind) -> Result<u32> {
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

    pub(super) fn quoted_enumerant(&mut self, kind: EnumKind) -> Result<u32> {
        let position = self.position;
        if self.peek() != b'"' {
            // MLIR reads any attribute first, so a fault in that decides the line.
            let what = format!("a value of {}, in quotes", kind.info().name);
            let blamed = self.attr().err().map_or(Origin::at(position), |fault| fault.origin);
            return Err(Diagnostic::new(blamed, format!("expected {what}")));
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

    pub(super) fn case(&mut self, enumeration: Enumeration) -> Result<Attr> {
        let (def, mut value) = (enumeration.def(), 0);
        loop {
            let position = self.position;
            let name = if self.peek() == b'"' { self.string()? } else { self.word(def.mnemonic)?.into() };
            let unknown = || self.unknown_value(position, def.mnemonic, &name, def.cases.iter().map(|case| case.0));
            value |= def.named(&name).map_or_else(unknown, Ok)?;
            if !def.separator.is_some_and(|separator| self.eat_token(separator.trim())) {
                return Ok(Attr::case(enumeration, value));
            }
        }
    }
}
