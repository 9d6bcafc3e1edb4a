//! Reading and writing text.

use crate::lines::{Lines, without_byte_order_mark};
use crate::source::Source;
use crate::{Error, ErrorKind, Input, Module, mistakes};
use spirula_ir::{Diagnostic, MlirVersion, Origin};
use spirula_text::Locations;
use std::ops::Range;

/// How text is read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ParseOptions {
    /// Wraps the top-level ops in a `builtin.module`, as `mlir-opt` does. Without it there must be exactly one.
    pub implicit_module: bool,
    /// Takes the types, attributes and generic-form ops of other dialects, and passes them through.
    pub allow_unregistered_dialects: bool,
    pub(crate) as_mlir: bool,
}

/// How text is written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PrintOptions {
    /// Prints every op in generic form. Off by default.
    pub generic: bool,
    /// Prints `loc(...)` after each op that has a source line. On by default.
    pub locations: bool,
    /// Spells each struct, pointer, array and image type once, as an alias that is named after it. Off by default.
    pub aliases: bool,
    /// The release of MLIR whose text to print. MLIR 22 by default.
    pub mlir_version: MlirVersion,
    pub(crate) as_mlir: bool,
    pub(crate) local_scope: bool,
}

impl Default for PrintOptions {
    fn default() -> Self {
        Self {
            generic: false,
            locations: true,
            aliases: false,
            mlir_version: MlirVersion::V22,
            as_mlir: false,
            local_scope: false,
        }
    }
}

impl PrintOptions {
    pub(crate) fn inner(&self) -> spirula_text::PrintOptions {
        let Self { generic, locations, aliases: named_aliases, mlir_version: version, as_mlir, local_scope } = *self;
        let locations = match (locations, as_mlir) {
            (false, _) => Locations::None,
            (true, false) => Locations::Explicit,
            (true, true) => Locations::All,
        };
        spirula_text::PrintOptions {
            generic,
            locations,
            local_scope,
            lossless: !as_mlir,
            named_aliases,
            version,
            is_shallow: false,
        }
    }
}

/// Reads a part of a text. If the whole is not MLIR text at all, the error says what it is.
///
/// A text of no bytes is what a failed tool leaves, so it is refused. An empty part is a module, as in MLIR.
pub(crate) fn parse(
    text: &[u8],
    part: Range<usize>,
    options: &ParseOptions,
    locate_in: Option<&str>,
    source: Source,
) -> Result<Module, Error> {
    let ParseOptions { implicit_module, allow_unregistered_dialects: allow_unregistered, as_mlir } = *options;
    let options = spirula_text::ParseOptions { implicit_module, allow_unregistered, as_mlir, locate_in };
    let at_start = |cause| Diagnostic::new(Origin::at(0), cause);
    // A file of several parts is MLIR text, and looking at all of it for each part would be quadratic.
    let is_whole = part.len() == text.len();
    let cause = || is_whole.then(|| mistakes::in_text(text)).flatten();
    let parsed = match text {
        [] => Err(at_start(mistakes::EMPTY)),
        _ => spirula_text::parse_part(text, part, &options).map_err(|fault| cause().map_or(fault, at_start)),
    };
    match parsed {
        Ok(ir) => Ok(Module::new(ir, source)),
        Err(fault) => Err(source.error(ErrorKind::Syntax, *fault)),
    }
}

impl Module {
    /// Reads MLIR text. It does not verify the module.
    pub fn from_text(text: impl AsRef<[u8]>, options: &ParseOptions) -> Result<Self, Error> {
        let text = without_byte_order_mark(text.as_ref());
        parse(text, 0..text.len(), options, None, Source::Text(Lines::new(text)))
    }

    /// The same as [`Self::from_text`], for an input that has a name. With the feature `graph`, it also reads a
    /// `.tosa` or a `.vgf` file.
    pub fn parse(input: &Input, options: &ParseOptions) -> Result<Self, Error> {
        #[cfg(feature = "graph")]
        if let Some(model) = crate::graph::files::read(input) {
            return model;
        }
        parse(input.bytes(), 0..input.bytes().len(), options, None, Source::Input(input.clone()))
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
