//! What the library and the program share. It is no part of the API, and may change in any release.

use spirula_grammar::words::is_binary;
use spirula_ir::{Diagnostic, Origin};

/// Where each line of a text starts.
pub struct Lines(Vec<u32>);

impl Lines {
    pub fn new(text: &[u8]) -> Self {
        Self([0].into_iter().chain(memchr::memchr_iter(b'\n', text).map(|end| end as u32 + 1)).collect())
    }

    /// Both count from 1.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let line = self.0.partition_point(|&start| start as usize <= offset);
        (line, offset - self.0[line - 1] as usize + 1)
    }
}

pub fn without_byte_order_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text)
}

/// What an input is, if it is neither MLIR text nor a SPIR-V binary.
fn other_format(bytes: &[u8]) -> Option<&'static str> {
    let start = &bytes[..bytes.len().min(1 << 14)];
    let has_line =
        |test: fn(&[u8]) -> bool| start.split(|&byte| byte == b'\n').any(|line| test(line.trim_ascii_start()));
    Some(match without_byte_order_mark(start).trim_ascii() {
        [] if start.len() == bytes.len() => "the file is empty",
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [1..0x80, 0, 1..0x80, 0, ..] | [0, 1..0x80, 0, 1..0x80, ..] => {
            "this is UTF-16 text; save it as UTF-8"
        }
        [b'M', b'L', 0xEF, b'R', ..] => "this is MLIR bytecode; mlir-opt turns it into text",
        _ if has_line(|line| {
            line.starts_with(b"OpCapability ") || line.starts_with(b"OpMemoryModel ") || line.starts_with(b"; SPIR-V")
        }) =>
        {
            "this is SPIR-V assembly; spirv-as turns it into a binary"
        }
        _ if has_line(|line| line.starts_with(b"#version ") || line.starts_with(b"void main(")) => {
            "this is GLSL source; glslang or glslc compiles it to a binary"
        }
        _ => return None,
    })
}

/// What an input is instead, if it is not a SPIR-V binary.
pub fn why_not_binary(bytes: &[u8]) -> Option<&'static str> {
    if is_binary(bytes) {
        return None;
    }
    let is_mlir = || memchr::memmem::find(bytes, b"spirv.").is_some() && !bytes.contains(&0);
    other_format(bytes)
        .or_else(|| is_mlir().then_some("this is MLIR text, not a SPIR-V binary; 'spirula export' turns it into one"))
}

/// Replaces a parse error by a better one if the input is not MLIR text at all.
pub fn explain_syntax_error(text: &[u8], fault: Diagnostic) -> Diagnostic {
    let binary = is_binary(text).then_some("this is a SPIR-V binary, not text; 'spirula import' turns it into text");
    binary.or_else(|| other_format(text)).map_or(fault, |cause| *Diagnostic::new(Origin::at(0), cause))
}

/// Options with which the verifier names types as the text does.
#[cfg(feature = "verify")]
pub fn verify_options(all_errors: bool) -> spirula_verify::Options<'static> {
    #[cfg(feature = "text")]
    let describe = Some(&spirula_text::type_to_string as spirula_verify::Describe<'_>);
    #[cfg(not(feature = "text"))]
    let describe = None;
    spirula_verify::Options { all_errors, describe }
}

#[cfg(feature = "verify")]
pub fn verify(module: &spirula_ir::Module, all_errors: bool) -> Vec<Diagnostic> {
    spirula_verify::verify(module, &verify_options(all_errors))
}

/// The `spirv.module` that a module is, or holds as its only content, and the body that it is in.
pub fn spirv_module(module: &spirula_ir::Module) -> Result<(&spirula_ir::Body, spirula_ir::Op), Box<Diagnostic>> {
    use spirula_ir::op;
    let (mut body, mut current) = (&module.top, module.root());
    while let Some(inner) = body.nested(current).filter(|_| body.kind(current) == op::BuiltinModule) {
        let mut ops = inner.top_ops();
        match (ops.next(), ops.next()) {
            (Some(only), None) => (body, current) = (inner, only),
            (Some(_), Some(second)) => {
                return Err(Diagnostic::new(
                    inner.origin(second),
                    "a binary holds one 'spirv.module', and nothing beside it",
                ));
            }
            (None, _) => break,
        }
    }
    match body.kind(current) {
        op::Module => Ok((body, current)),
        _ => Err(Diagnostic::new(body.origin(current), "expected a 'spirv.module'")),
    }
}

#[cfg(feature = "encode")]
pub fn encode(module: &spirula_ir::Module, options: &spirula_encode::Options) -> Result<Vec<u32>, Box<Diagnostic>> {
    let (parent, op) = spirv_module(module)?;
    spirula_encode::encode(&module.context, parent, op, options)
}

#[cfg(feature = "encode")]
pub fn little_endian(words: &[u32]) -> std::borrow::Cow<'_, [u8]> {
    match cfg!(target_endian = "little") {
        true => bytemuck::cast_slice(words).into(),
        false => words.iter().flat_map(|word| word.to_le_bytes()).collect(),
    }
}

/// Saves a binary under a name that no file has: the prefix, six hexadecimal digits and `.spv`.
#[cfg(feature = "encode")]
pub fn save_for_validation(prefix: &std::path::Path, bytes: &[u8]) -> Result<(), String> {
    use std::hash::BuildHasher;
    use std::io::{ErrorKind, Write};
    let random = std::hash::RandomState::new();
    let attempt = |count: u32| {
        let mut path = prefix.as_os_str().to_owned();
        path.push(format!("{:06x}.spv", random.hash_one(count) & 0xFF_FFFF));
        std::fs::File::create_new(&path)?.write_all(bytes).inspect_err(|_| _ = std::fs::remove_file(&path))
    };
    let outcome = (0..1000)
        .map(attempt)
        .find(|outcome| !outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::AlreadyExists));
    let outcome = outcome.unwrap_or(Err(ErrorKind::AlreadyExists.into()));
    outcome.map_err(|error| format!("cannot save a validation file with the prefix '{}': {error}", prefix.display()))
}
