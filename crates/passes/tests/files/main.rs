//! File tests, in a folder for each pass. An input names its passes in a line `// PASSES: …`, and what they give must
//! equal the `.out` file beside it. `BLESS=1 cargo test -p spirula-passes --test files` rewrites those.

#[path = "../common/mod.rs"]
mod common;

use common::optimize;
use libtest_mimic::{Arguments, Trial};
use spirula_passes::PASSES;
use std::path::Path;

/// Compares a file with what it should hold. With `BLESS=1`, it rewrites the file instead.
fn expect_file(path: &Path, wanted: &str) {
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(path, wanted).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), wanted, "{}", path.display());
}

fn example(text: &str) -> String {
    let passes = text.lines().find_map(|line| line.strip_prefix("// PASSES: ")).expect("an input names its passes");
    optimize(passes, text)
}

/// In the manual, each block of MLIR that names passes is followed by its result.
fn manual() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/passes.md");
    let mut pieces: Vec<_> = std::fs::read_to_string(&path).unwrap().split("```").map(str::to_owned).collect();
    for index in 0..pieces.len() {
        if let Some(input) = pieces[index].strip_prefix("mlir\n").filter(|input| input.starts_with("// PASSES: ")) {
            pieces[index + 2] = format!("mlir\n{}", example(input));
        }
    }
    let manual = pieces.join("```");
    expect_file(&path, &manual);
    for pass in PASSES {
        assert!(manual.contains(&format!("// PASSES: {}", pass.name)), "the manual has no example of {}", pass.name);
    }
}

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files");
    let mut trials = vec![Trial::test("manual", || {
        manual();
        Ok(())
    })];
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|end| end == "mlir") {
            trials.push(Trial::test(path.strip_prefix(&root).unwrap().display().to_string(), move || {
                expect_file(&path.with_extension("out"), &example(&std::fs::read_to_string(&path)?));
                Ok(())
            }));
        }
    }
    assert!(trials.len() > 1, "there are no inputs");
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
