//! `dense_resource<name>`, and the section between `{-#` and `#-}` that holds the data.

use super::{Parser, Result};
use spirula_ir::syntax::Reader;
use spirula_ir::{Attr, Map, Record, Str, Type};

#[derive(Clone, Default)]
pub(super) struct Resources {
    blobs: Map<Str, Attr>,
    /// The end of each section that has been read, by its start.
    sections: Map<usize, usize>,
    has_looked_ahead: bool,
    /// A thread that reads ahead leaves the data to the main parser, so that it is decoded once.
    is_off_limits: bool,
}

impl Resources {
    pub fn for_another_thread(&self) -> Self {
        Self { is_off_limits: !self.has_looked_ahead, ..self.clone() }
    }
}

impl Parser<'_> {
    pub(super) fn dense_resource_attr(&mut self, given: Option<Type>) -> Result<Attr> {
        if self.resources.is_off_limits {
            return self.fail("the resources have not been read yet");
        }
        self.eat_token("dense_resource");
        let (name, (ty, _)) =
            (self.within(b"<>", |this| this.name("the name of a resource"))?, self.type_of_elements(given)?);
        self.read_sections_ahead();
        let data = self.resources.blobs.get(&name).copied();
        Ok(self.context.record(Record::DenseResource, &[Some(Attr::string(name)), Some(Attr::of_type(ty)), data]))
    }

    /// An attribute holds its data, but the sections usually come last in the file.
    fn read_sections_ahead(&mut self) {
        if std::mem::replace(&mut self.resources.has_looked_ahead, true) {
            return;
        }
        let resume = self.position;
        while let Some(distance) = memchr::memchr3(b'{', b'"', b'/', self.rest()) {
            self.position += distance;
            let found = self.position;
            // An error is reported when the parser comes to it in order.
            let is_passed = match self.peek() {
                b'"' => self.string().is_ok(),
                b'{' if self.is_at("{-#") => self.resource_section().is_ok(),
                _ => {
                    self.skip();
                    self.position = self.position.max(found + 1);
                    true
                }
            };
            if !is_passed {
                break;
            }
        }
        self.position = resume;
    }

    pub(super) fn resource_section(&mut self) -> Result {
        let start = self.position;
        if let Some(&end) = self.resources.sections.get(&start) {
            self.position = end;
            return Ok(());
        }
        self.expect_token("{-#")?;
        if !self.is_at("#-}") {
            self.resource_key("dialect_resources")?;
            self.list(b"{}", |this| this.resource_key("builtin").and_then(|()| this.list(b"{}", Self::blob)))?;
        }
        self.expect_token("#-}")?;
        self.resources.sections.insert(start, self.position);
        Ok(())
    }

    fn resource_key(&mut self, key: &str) -> Result {
        if !self.eat_token(key) {
            return self.fail(format!("'{}' is not supported here, only '{key}'", self.peek_word().escape_ascii()));
        }
        self.expect(b':')
    }

    fn blob(&mut self) -> Result {
        let name = self.name("the name of a resource")?;
        self.expect(b':')?;
        let (position, data) = (self.position, self.hex_string()?);
        if !data.first_chunk().is_some_and(|&alignment| u32::from_le_bytes(alignment).is_power_of_two()) {
            return self.fail_at(position, "a resource starts with its alignment: a power of two, in 4 bytes");
        }
        self.resources.blobs.insert(name, self.context.dense_array(Type::I8, &data));
        Ok(())
    }
}
