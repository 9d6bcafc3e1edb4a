//! Writing binaries.

use crate::{Error, ErrorKind, Module};
use spirula_ir::Op;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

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
    pub(crate) as_mlir: bool,
}

impl Default for EncodeOptions {
    fn default() -> Self {
        Self { symbol_names: true, debug_info: true, validation_prefix: None, as_mlir: false }
    }
}

fn little_endian(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Saves a binary under a name that no file has.
fn save_for_validation(prefix: &Path, bytes: &[u8]) -> std::io::Result<()> {
    // `tempfile` draws the digits and tries again, but its own names are not hexadecimal.
    let create = |drawn: &Path| {
        let drawn = drawn.as_os_str().as_encoded_bytes();
        let digits: String = drawn.iter().rev().take(6).map(|letter| format!("{:x}", letter % 16)).collect();
        let mut path = prefix.as_os_str().to_owned();
        path.push(digits + ".spv");
        std::fs::File::create_new(&path)?.write_all(bytes).inspect_err(|_| _ = std::fs::remove_file(&path))
    };
    tempfile::Builder::new().disable_cleanup(true).make(create).map(drop)
}

impl Module {
    /// Verifies the module and gives its little-endian binary.
    ///
    /// The module must be a `spirv.module`, or a `builtin.module` with exactly one in it.
    pub fn to_binary(&self, options: &EncodeOptions) -> Result<Vec<u8>, Error> {
        self.to_words(options).map(|words| little_endian(&words))
    }

    /// The same binary as words, which is how Vulkan takes it.
    pub fn to_words(&self, options: &EncodeOptions) -> Result<Vec<u32>, Error> {
        let EncodeOptions { symbol_names, debug_info, ref validation_prefix, as_mlir } = *options;
        let options = spirula_encode::Options { symbol_names, debug_info, mlir_compatible: as_mlir };
        let encode = |verifies: &dyn Fn(Op) -> bool| {
            let (parent, module) = self.spirv_module()?;
            spirula_encode::encode_each_if(&self.ir.context, parent, module, &options, verifies)
        };
        // A large module is written while it is being verified.
        let written = OnceLock::new();
        self.verify_followed_by(Some(&|verifies| _ = written.set(encode(verifies))))?;
        let words = written.into_inner().unwrap_or_else(|| encode(&|_| true));
        let words = words.map_err(|fault| self.error(ErrorKind::Unencodable, *fault))?;
        if let Some(prefix) = validation_prefix {
            save_for_validation(prefix, &little_endian(&words)).map_err(|error| {
                let prefix = prefix.display();
                Error::new(ErrorKind::Io, format!("cannot save a validation file with the prefix '{prefix}': {error}"))
            })?;
        }
        Ok(words)
    }
}
