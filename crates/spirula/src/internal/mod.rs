//! What the library and the program share. It is no part of the API, and may change in any release.

#[allow(dead_code, reason = "each feature uses a part")]
mod mistakes;

use spirula_ir::Diagnostic;

/// Where each line of a text starts.
pub struct Lines(Vec<u32>);

impl Lines {
    pub fn new(text: &[u8]) -> Self {
        let starts = memchr::memchr_iter(b'\n', text).map_while(|end| u32::try_from(end + 1).ok());
        Self([0].into_iter().chain(starts).collect())
    }

    /// Both count from 1.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let line = self.0.partition_point(|&start| start as usize <= offset);
        (line, offset - self.0[line - 1] as usize + 1)
    }
}

/// A binary keeps its mark, which is damage: no driver would take it.
pub fn without_byte_order_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{FEFF}".as_bytes()).filter(|rest| !spirula_grammar::words::is_binary(rest)).unwrap_or(text)
}

/// Reads a part of a text. If the whole is not MLIR text at all, the error says what it is.
///
/// A text of no bytes is what a failed tool leaves, so it is refused. An empty part is a module, as in MLIR.
#[cfg(feature = "text")]
pub fn parse(
    text: &[u8],
    part: std::ops::Range<usize>,
    options: &spirula_text::ParseOptions<'_>,
) -> Result<spirula_ir::Module, Box<Diagnostic>> {
    let at_start = |cause| Diagnostic::new(spirula_ir::Origin::at(0), cause);
    if text.is_empty() {
        return Err(at_start(mistakes::EMPTY));
    }
    // A file of several parts is MLIR text, and looking at all of it for each part would be quadratic.
    let is_whole = part.len() == text.len();
    let cause = || is_whole.then(|| mistakes::in_text(text)).flatten();
    spirula_text::parse_part(text, part, options).map_err(|fault| cause().map_or(fault, at_start))
}

/// Reads a binary. If it is none, the error says what it is.
#[cfg(feature = "decode")]
pub fn decode(bytes: &[u8], options: &spirula_decode::Options) -> Result<spirula_ir::Module, Box<Diagnostic>> {
    spirula_decode::decode(bytes, options).map_err(|fault| match mistakes::in_binary(bytes, fault.word_offset) {
        Some(cause) => Diagnostic::new(spirula_ir::Origin::at(fault.word_offset), cause),
        None => Box::new(fault.into()),
    })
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
    while let Some(inner) = body.nested(current).filter(|_| body.kind(current) == spirula_ir::builtin::Module) {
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

#[cfg(feature = "reflect")]
pub fn reflect(module: &spirula_ir::Module) -> Result<spirula_inspect::reflect::Reflection, Box<Diagnostic>> {
    let (parent, op) = spirv_module(module)?;
    spirula_inspect::reflect::reflect(&module.context, parent, op)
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
