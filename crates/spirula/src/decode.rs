//! Reading binaries.

use crate::error::Source;
use crate::{Error, ErrorKind, Module, internal};

/// How a binary is read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DecodeOptions {
    /// Keeps names, source lines and debug instructions. On by default.
    pub debug_info: bool,
}

impl Default for DecodeOptions {
    fn default() -> Self {
        Self { debug_info: true }
    }
}

impl Module {
    /// Reads a SPIR-V binary in either byte order. It must be well formed, but need not be valid.
    pub fn from_binary(bytes: &[u8], options: &DecodeOptions) -> Result<Self, Error> {
        let options = spirula_decode::Options { debug_info: options.debug_info, ..Default::default() };
        match internal::decode(bytes, &options) {
            Ok(ir) => Ok(Self { ir, source: Source::Binary }),
            Err(fault) => Err(Source::Binary.error(ErrorKind::Malformed, *fault)),
        }
    }
}
