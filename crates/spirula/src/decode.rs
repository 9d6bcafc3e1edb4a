//! Reading binaries.

use crate::source::Source;
use crate::{Error, ErrorKind, Input, Module, mistakes};
use spirula_ir::{Diagnostic, Origin};

/// How a binary is read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DecodeOptions {
    /// Keeps names, source lines and debug instructions. On by default.
    pub debug_info: bool,
    /// Gives a function one op for each constant and global that it uses, and not one for each use. The text is shorter.
    pub share_constants: bool,
    pub(crate) as_mlir: bool,
    pub(crate) structurize: bool,
}

impl Default for DecodeOptions {
    fn default() -> Self {
        Self { debug_info: true, share_constants: false, as_mlir: false, structurize: true }
    }
}

/// If the bytes are no binary at all, the error says what they are.
fn decode(bytes: &[u8], options: &DecodeOptions, source: Source) -> Result<Module, Error> {
    let DecodeOptions { debug_info, share_constants, as_mlir, structurize } = *options;
    let options = spirula_decode::Options { debug_info, mlir_compatible: as_mlir, structurize, share_constants };
    match spirula_decode::decode(bytes, &options) {
        Ok(ir) => Ok(Module::new(ir, source)),
        Err(fault) => {
            let origin = Origin::at(fault.word_offset);
            let cause = mistakes::in_binary(bytes, fault.word_offset).map(|cause| *Diagnostic::new(origin, cause));
            Err(source.error(ErrorKind::Malformed, cause.unwrap_or_else(|| fault.into())))
        }
    }
}

impl Module {
    /// Reads a SPIR-V binary in either byte order. It must be well formed, but need not be valid.
    pub fn from_binary(bytes: &[u8], options: &DecodeOptions) -> Result<Self, Error> {
        let mut module = decode(bytes, options, Source::Binary)?;
        module.known.binary = cfg!(feature = "check").then(|| Input::new("", bytes.to_vec()));
        Ok(module)
    }

    /// The same as [`Self::from_binary`], for an input that has a name. With the feature `graph`, it also reads a
    /// `.vgf` or a `.tosa` file.
    pub fn decode(input: &Input, options: &DecodeOptions) -> Result<Self, Error> {
        #[cfg(feature = "graph")]
        if let Some(model) = crate::graph::files::read(input) {
            return model;
        }
        let mut module = decode(input.bytes(), options, Source::Input(input.clone()))?;
        module.known.binary = Some(input.clone());
        Ok(module)
    }

    /// Reads a binary or a text, whichever the input is. A text's ops are put in a `builtin.module`, unless it is one.
    ///
    /// It does not verify the module: one that is nearly valid is worth looking at.
    #[cfg(feature = "text")]
    pub fn read(input: &Input, options: &DecodeOptions) -> Result<Self, Error> {
        if input.is_binary() {
            return Self::decode(input, options);
        }
        // A blank text is a mistake, not an empty module.
        let implicit_module = !input.bytes().trim_ascii_start().is_empty();
        Self::parse(input, &crate::ParseOptions { implicit_module, ..Default::default() })
    }

    /// The same as [`Self::read`], but a text of one `spirv.module` gives just that, as its binary would.
    #[cfg(feature = "text")]
    pub fn read_bare(input: &Input, options: &DecodeOptions) -> Result<Self, Error> {
        // The search spares a large model of `tosa` ops from being parsed twice.
        let may_be_bare = !input.is_binary() && memchr::memmem::find(input.bytes(), b"spirv.module").is_some();
        match may_be_bare.then(|| Self::parse(input, &Default::default())) {
            Some(Ok(module)) if matches!(&*module.root().name(), "spirv.module" | "builtin.module") => Ok(module),
            _ => Self::read(input, options),
        }
    }
}
