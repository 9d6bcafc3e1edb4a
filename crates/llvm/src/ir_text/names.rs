//! The names of globals and functions in LLVM IR, which reserves some that a module may use.

use spirula_ir::{Body, Context, Set, Str, llvm};

pub struct Names<'a> {
    context: &'a Context,
    /// The functions that are only declared. They keep their names, even those of the C library.
    imports: Set<Str>,
}

impl<'a> Names<'a> {
    pub fn new(context: &'a Context, module: &Body) -> Self {
        let is_import = |&op: &_| module.kind(op) == llvm::Func && module.nested(op).and_then(Body::entry).is_none();
        Self { context, imports: module.top_ops().filter(is_import).filter_map(|op| module.symbol_name(op)).collect() }
    }

    /// A global's name, quoted. LLVM allows no NUL in one and no empty one, keeps `llvm.` for itself, and reads a
    /// leading 1 as an order. Such a name, and a definition named as a C function, goes behind `spirv.`.
    pub fn of(&self, name: Str) -> String {
        let bytes = self.context.bytes(name);
        let is_guarded = is_library_function(bytes) && !self.imports.contains(&name)
            || bytes.is_empty()
            || bytes.contains(&0)
            || [&b"llvm."[..], b"spirv.", b"\x01"].iter().any(|start| bytes.starts_with(start));
        let escaped = bytes.iter().map(|&byte| match byte {
            0 => "\\5C0".to_owned(),
            b'\\' if is_guarded => "\\5C\\5C".to_owned(),
            b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).to_string(),
            _ => format!("\\{byte:02X}"),
        });
        format!("@\"{}{}\"", if is_guarded { "spirv." } else { "" }, escaped.collect::<String>())
    }
}

/// Whether LLVM may turn the code that is written here into calls of a C function of this name.
fn is_library_function(name: &[u8]) -> bool {
    const MATH: &str = "acos asin atan atan2 ceil copysign cos cosh exp exp2 exp10 fabs floor fma fmax fmin fmod ldexp \
                        log log2 pow round roundeven sin sincos sinh sqrt tan tanh trunc";
    let is_math = |name: &[u8]| MATH.split(' ').any(|known| known.as_bytes() == name);
    matches!(name, b"memcpy" | b"memmove" | b"memset" | b"memcmp" | b"bcmp" | b"strlen")
        || is_math(name)
        || name.strip_suffix(b"f").is_some_and(is_math)
}
