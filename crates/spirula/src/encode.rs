//! Writing binaries.

use crate::{Error, ErrorKind, Module, internal};
use std::path::PathBuf;

/// How a binary is written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EncodeOptions {
    /// Writes the names of symbols, types and members. On by default.
    pub symbol_names: bool,
    /// Writes an `OpLine` for each op that has a source line. On by default.
    pub debug_info: bool,
    /// Also saves the binary in a new file, whose name is this, six hexadecimal digits and `.spv`.
    pub validation_prefix: Option<PathBuf>,
}

impl Default for EncodeOptions {
    fn default() -> Self {
        Self { symbol_names: true, debug_info: true, validation_prefix: None }
    }
}

impl Module {
    /// Verifies the module and gives its little-endian binary.
    ///
    /// The module must be a `spirv.module`, or a `builtin.module` with exactly one in it.
    pub fn to_binary(&self, options: &EncodeOptions) -> Result<Vec<u8>, Error> {
        self.verify()?;
        let EncodeOptions { symbol_names, debug_info, ref validation_prefix } = *options;
        let words =
            internal::encode(&self.ir, &spirula_encode::Options { symbol_names, debug_info, mlir_compatible: false });
        let bytes = internal::little_endian(&words.map_err(|fault| self.source.error(ErrorKind::Unencodable, *fault))?)
            .into_owned();
        if let Some(prefix) = validation_prefix {
            internal::save_for_validation(prefix, &bytes).map_err(|message| Error {
                kind: ErrorKind::Io,
                position: None,
                message,
            })?;
        }
        Ok(bytes)
    }
}
