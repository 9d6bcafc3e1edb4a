//! The command lines that a build runs for each shader: a verb, a file, and perhaps `-o` and another.
//!
//! Setting clap up takes a sixth of such a run, so these go past it. Every other line, and every mistake, is clap's.

use super::{Verb, export, import, opt};
use std::ffi::OsString;
use std::path::PathBuf;

/// Whether clap has made the same of a plain line. Debug builds ask it, so that a new flag's default cannot be missed here.
pub fn is_same(plain: &Verb, parsed: &Verb) -> bool {
    let [plain, parsed] = [plain, parsed].map(|verb| match verb {
        Verb::Import(args) => format!("{args:?}"),
        Verb::Export(args) => format!("{args:?}"),
        Verb::Opt(args) => format!("{args:?}"),
        _ => String::new(),
    });
    plain == parsed
}

/// The verb of a plain line. The first word is the program's name, and the passes of `opt` have been taken out.
pub fn verb(words: &[OsString]) -> Option<Verb> {
    let (verb, input, output) = match words {
        [_, verb, input] => (verb, input, None),
        [_, verb, input, flag, output] | [_, verb, flag, output, input] if flag == "-o" => (verb, input, Some(output)),
        _ => return None,
    };
    let is_path = |word: &OsString| word.as_encoded_bytes().first().is_some_and(|&first| first != b'-');
    if !is_path(input) || !output.is_none_or(is_path) {
        return None;
    }
    let (input, output) = (PathBuf::from(input), output.map(PathBuf::from));
    match verb.to_str()? {
        "import" => Some(Verb::Import(import::Args::plain(input, output))),
        "export" => Some(Verb::Export(export::Args::plain(input, output))),
        "opt" => Some(Verb::Opt(opt::Args::plain(input, output))),
        _ => None,
    }
}
