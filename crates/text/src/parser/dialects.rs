//! What starts with `!` or `#`: a type or an attribute of a dialect, an alias, or something that spirula does not know.

use super::{Parser, Result};
use spirula_ir::define::Spelling;
use spirula_ir::syntax::Reader;
use spirula_ir::{Attr, Diagnostic, Dialect, Enumeration, Str, Type, TypeKind};

impl Parser<'_> {
    pub(super) fn dialect_type(&mut self) -> Result<Type> {
        self.dialect_symbol(
            |this, dialect, start, mnemonic, _| dialect.parse_type(this, start, mnemonic),
            |this, name| this.definitions.types.get(name).copied(),
            |this, text| Ok(this.context.intern_type(TypeKind::Opaque(text))),
        )
    }

    pub(super) fn dialect_attr(&mut self) -> Result<Attr> {
        self.dialect_symbol(
            |this, dialect, start, mnemonic, is_enclosed| match Enumeration::with_mnemonic(dialect, mnemonic) {
                Some(kind) if kind.def().spelling == Spelling::Bracketed => {
                    Some(this.within(b"<>", |this| this.case(kind)))
                }
                Some(kind) if kind.def().spelling == Spelling::Keyword && is_enclosed => Some(this.case(kind)),
                _ => dialect.parse_attr(this, start, mnemonic),
            },
            |this, name| this.definitions.attrs.get(name).copied(),
            |this, text| this.optional_type().map(|ty| this.opaque_attr(text, ty)),
        )
    }

    /// A dialect's own is written `!dialect.mnemonic…`, or enclosed: `!dialect<mnemonic…>`. `own` is told which.
    fn dialect_symbol<T: Copy>(
        &mut self,
        own: impl FnOnce(&mut Self, Dialect, usize, &[u8], bool) -> Option<Result<T>>,
        alias: impl FnOnce(&Self, &[u8]) -> Option<T>,
        foreign: impl FnOnce(&mut Self, Str) -> Result<T>,
    ) -> Result<T> {
        let (start, name) = (self.position, self.prefixed_name()?);
        let (open, has_body, spelled) = (self.position, self.peek() == b'<', &self.text[start..self.position]);
        if !has_body && !name.contains(&b'.') {
            self.skip();
            let undefined = || self.fail_at(start, format!("the alias '{}' is not defined", spelled.escape_ascii()));
            return alias(self, name).map_or_else(undefined, Ok);
        }
        let what = if spelled[0] == b'!' { "type" } else { "attribute" };
        let known = match (Dialect::split(name), Dialect::named(name)) {
            (Some((dialect, mnemonic)), _) => {
                self.skip();
                Some((dialect, mnemonic, false))
            }
            (_, Some(dialect)) => {
                self.expect(b'<')?;
                let mnemonic = self.peek_word();
                self.seek(self.position + mnemonic.len());
                Some((dialect, mnemonic, true))
            }
            _ => None,
        };
        if let Some((dialect, mnemonic, is_enclosed)) = known {
            match own(self, dialect, start, mnemonic, is_enclosed) {
                Some(Ok(read)) => return if is_enclosed { self.expect(b'>').map(|()| read) } else { Ok(read) },
                Some(Err(fault)) => return Err(self.blame_brackets(open, fault)),
                None if dialect.is_complete() => {
                    let (sigil, mnemonic) = (char::from(spelled[0]), mnemonic.escape_ascii());
                    return self.fail_at(start, format!("unknown {what} '{sigil}{}.{mnemonic}'", dialect.name()));
                }
                None => self.position = open,
            }
        }
        self.check_foreign(start, what, spelled)?;
        let text = self.opaque_text(start)?;
        foreign(self, text)
    }

    /// MLIR matches the brackets before it reads what is in them, so a missing one is the error that it shows.
    #[cold]
    fn blame_brackets(&mut self, open: usize, fault: Box<Diagnostic>) -> Box<Diagnostic> {
        const OUTERMOST_LEVELS: usize = 4;
        self.position = open;
        let is_checked = self.peek() == b'<' && self.nesting <= OUTERMOST_LEVELS && fault.notes.is_empty();
        match is_checked.then(|| self.skip_brackets()) {
            Some(Err(unbalanced)) => unbalanced.with_note(fault.origin, fault.message),
            _ => fault,
        }
    }

    /// Checks that each named type that an alias only refers to has got its parts, and that they do not nest too deep.
    pub(super) fn check_references_ahead(&self) -> Result {
        match self.references_ahead.iter().find(|&&(ty, _)| self.context.struct_body(ty).is_none()) {
            Some(&(_, position)) => self.fail_at(position, "the members of this struct are given nowhere"),
            None => self
                .references_ahead
                .first()
                .map_or(Ok(()), |&(_, position)| self.check_nesting(position, self.context.greatest_type_depth())),
        }
    }
}
