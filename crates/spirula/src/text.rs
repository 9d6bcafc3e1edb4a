//! Reading and writing text.

use crate::error::Source;
use crate::internal::{self, Lines};
use crate::{Error, ErrorKind, Module};
use spirula_text::Locations;

/// How text is read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ParseOptions {
    /// Wraps the top-level ops in a `builtin.module`, as `mlir-opt` does. Without it there must be exactly one.
    pub implicit_module: bool,
    /// Takes the types, attributes and generic-form ops of other dialects, and passes them through.
    pub allow_unregistered_dialects: bool,
}

/// How text is written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PrintOptions {
    /// Prints every op in generic form. Off by default.
    pub generic: bool,
    /// Prints `loc(...)` after each op that has a source line. On by default.
    pub locations: bool,
}

impl Default for PrintOptions {
    fn default() -> Self {
        Self { generic: false, locations: true }
    }
}

impl PrintOptions {
    fn inner(&self) -> spirula_text::PrintOptions {
        let locations = if self.locations { Locations::Explicit } else { Locations::None };
        spirula_text::PrintOptions { generic: self.generic, locations, local_scope: false, lossless: true }
    }
}

impl Module {
    /// Reads MLIR text. It does not verify the module.
    pub fn from_text(text: impl AsRef<[u8]>, options: &ParseOptions) -> Result<Self, Error> {
        let text = internal::without_byte_order_mark(text.as_ref());
        let options = spirula_text::ParseOptions {
            implicit_module: options.implicit_module,
            allow_unregistered: options.allow_unregistered_dialects,
            locate_in: None,
        };
        let source = Source::Text(Lines::new(text));
        match internal::parse(text, 0..text.len(), &options) {
            Ok(ir) => Ok(Self { ir, source }),
            Err(fault) => Err(source.error(ErrorKind::Syntax, *fault)),
        }
    }

    /// The module as MLIR text, whether it verifies or not.
    pub fn to_text(&self, options: &PrintOptions) -> String {
        spirula_text::print_to_string(&self.ir, &options.inner())
    }

    /// Writes the same text in large chunks, without ever holding all of it.
    pub fn write_text(&self, options: &PrintOptions, mut writer: impl std::io::Write) -> std::io::Result<()> {
        spirula_text::print(&self.ir, &options.inner(), &mut writer)
    }
}
