//! What an input is instead, once it has failed to read. Nothing here decides whether an input is accepted.

use crate::lines::without_byte_order_mark;
use spirula_grammar::words::is_binary;

pub const EMPTY: &str = "the file is empty";

fn has_line(text: &[u8], openings: &[&str]) -> bool {
    let mut lines =
        without_byte_order_mark(text).split(|&byte| byte == b'\n' || byte == b'\r').map(<[u8]>::trim_ascii_start);
    lines.any(|line| openings.iter().any(|opening| line.starts_with(opening.as_bytes())))
}

/// Formats that their first bytes give away.
fn by_signature(bytes: &[u8]) -> Option<&'static str> {
    Some(match bytes {
        [0xEF, 0xBB, 0xBF, 3, 2, b'#', 7, ..] | [0xFF, 0xFE, 3, 0, 2, 0, b'#', 0, ..] => {
            "this is a SPIR-V binary that was saved as text, as PowerShell's > does; write it again with -o"
        }
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => "this is UTF-32 text; save it as UTF-8",
        [b'\t'..0x7F, 0, 0, 0, b'\t'..0x7F, 0, 0, 0, ..] | [0, 0, 0, b'\t'..0x7F, 0, 0, 0, b'\t'..0x7F, ..] => {
            "this is UTF-32 text; save it as UTF-8"
        }
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [1..0x80, 0, 1..0x80, 0, ..] | [0, 1..0x80, 0, 1..0x80, ..] => {
            "this is UTF-16 text; save it as UTF-8"
        }
        [b'M', b'L', 0xEF, b'R', ..] => "this is MLIR bytecode; mlir-opt turns it into text",
        [b'B', b'C', 0xC0, 0xDE, ..] | [0xDE, 0xC0, 0x17, 0x0B, ..] => {
            "this is LLVM bitcode; llvm-spirv turns it into a SPIR-V binary"
        }
        [b'D', b'X', b'B', b'C', ..] => "this is a DirectX shader; dxc -spirv compiles its source to a SPIR-V binary",
        [0x7F, b'E', b'L', b'F', ..] => "this is an ELF file, not a SPIR-V module",
        [0x1F, 0x8B, ..] | [b'P', b'K', 3, 4, ..] | [0x28, 0xB5, 0x2F, 0xFD, ..] | [0xFD, b'7', b'z', b'X', ..] => {
            "this is a compressed file or an archive; unpack it first"
        }
        _ if bytes.starts_with(b"version https://git-lfs") => {
            "this is a Git LFS pointer; git lfs pull fetches the file"
        }
        _ => return None,
    })
}

/// Other languages, by how one of their lines starts.
const LANGUAGES: &[(&[&str], &str)] = &[
    (&["OpCapability ", "OpMemoryModel ", "; SPIR-V"], "this is SPIR-V assembly; spirv-as turns it into a binary"),
    (&["#version "], GLSL),
    (
        &["[numthreads", "[shader(", "cbuffer ", "RWStructuredBuffer<", "float4 main(", "Texture2D"],
        "this is HLSL or Slang source; dxc -spirv or slangc compiles it to a binary",
    ),
    (&["@compute", "@vertex", "@fragment", "@group("], "this is WGSL source; naga or tint compiles it to a binary"),
    (&["__kernel ", "kernel void "], "this is OpenCL C source; clang --target=spirv64 compiles it to a binary"),
    (&["; ModuleID", "target triple"], "this is LLVM IR; llvm-as and llvm-spirv turn it into a binary"),
    (&["void main(", "layout(", "layout ("], GLSL),
];
const GLSL: &str = "this is GLSL source; glslang or glslc compiles it to a binary";

/// The magic number as arrays in source code and hex dumps spell it, without white space.
const SPELLED_MAGIC: [&str; 5] = ["0x07230203", "0x7230203", "0x03,0x02,0x23,0x07", "03022307", "02030723"];

/// What an input is, if it is neither MLIR text nor a SPIR-V binary.
fn other_format(bytes: &[u8]) -> Option<&'static str> {
    let start = without_byte_order_mark(&bytes[..bytes.len().min(1 << 14)]);
    let language = || {
        let found = LANGUAGES.iter().find(|(openings, _)| has_line(start, openings));
        found.filter(|_| !is_mlir(start)).map(|&(_, cause)| cause)
    };
    let is_dump = || {
        let packed: Vec<u8> = start.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
        !is_mlir(start) && SPELLED_MAGIC.iter().any(|magic| memchr::memmem::find(&packed, magic.as_bytes()).is_some())
    };
    let is_data = || !is_mlir(start) && start.iter().any(|&byte| byte < b'\t');
    by_signature(bytes)
        .or_else(|| is_blank(bytes).then_some(EMPTY))
        .or_else(language)
        .or_else(|| is_dump().then_some("this is a SPIR-V binary spelled in hexadecimal; save its bytes instead"))
        .or_else(|| is_data().then_some("this is neither MLIR text nor a SPIR-V binary"))
}

fn is_mlir(text: &[u8]) -> bool {
    has_line(text, &["spirv.", "\"spirv.", "func.func ", "module {", "module @", "module attributes"])
}

fn is_blank(text: &[u8]) -> bool {
    without_byte_order_mark(text).trim_ascii_start().is_empty()
}

/// A better cause than the decoder's, which gave up at this word.
pub fn in_binary(bytes: &[u8], word: usize) -> Option<&'static str> {
    if !is_binary(bytes) {
        let text = "this is MLIR text, not a SPIR-V binary; 'spirula export' turns it into one";
        return other_format(bytes).or_else(|| is_mlir(bytes).then_some(text));
    }
    match bytes.get(word * 4..)? {
        [b'\n'] | [b'\r', b'\n'] => Some("a line break follows the binary: a tool has taken it for text"),
        [_] | [_, _] | [_, _, _] => Some(
            "the binary ends in the middle of a word: it is cut short, or a tool has changed it as if it were text",
        ),
        rest @ [_, ..] if word > spirula_grammar::words::HEADER_WORDS && rest.iter().all(|&byte| byte == 0) => {
            Some("the binary is padded with zeros from here on")
        }
        _ => None,
    }
}

/// A better cause than the parser's.
pub fn in_text(bytes: &[u8]) -> Option<&'static str> {
    let binary = is_binary(bytes).then_some("this is a SPIR-V binary, not text; 'spirula import' turns it into text");
    binary.or_else(|| other_format(bytes))
}
