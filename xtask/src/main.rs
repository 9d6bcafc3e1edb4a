//! `cargo xtask [--check] [GRAMMAR_FOLDER]` regenerates `crates/grammar/src/generated`.
//!
//! The folder is `include/spirv/unified1` of SPIRV-Headers, and defaults to `$SPIRV_GRAMMAR`.
//! `--check` writes nothing, and fails if the checked-in tables differ.

mod emit;
mod model;
mod naming;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn regenerate() -> Outcome<()> {
    let (flags, folders): (Vec<String>, Vec<String>) = std::env::args().skip(1).partition(|arg| arg == "--check");
    let folder: PathBuf = match folders.first() {
        Some(folder) => folder.into(),
        None => std::env::var_os("SPIRV_GRAMMAR").ok_or("name the grammar folder, or set SPIRV_GRAMMAR")?.into(),
    };
    let home = Path::new(env!("CARGO_MANIFEST_DIR"));
    let grammar = model::Grammar::load(&folder, home)?;
    for (name, text) in emit::files(&grammar) {
        let path = home.join("../crates/grammar/src/generated").join(name);
        if flags.is_empty() {
            std::fs::write(path, text)?;
        } else if std::fs::read_to_string(path)? != text {
            return Err(format!("{name} is out of date; run `cargo xtask`").into());
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    match regenerate() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
