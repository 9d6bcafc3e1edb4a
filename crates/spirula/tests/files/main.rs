//! File tests. Each `.mlir` file in a folder here starts with `// RUN:` and the program's arguments, and what the
//! program prints for it must equal the `.out` file beside it. `BLESS=1 cargo test --test files` rewrites those.
//!
//! The file is the standard input of the first command, and ` | ` pipes one command into the next. Errors and
//! a failing exit code are a part of the expected text. Single quotes keep an argument with spaces together.

use libtest_mimic::{Arguments, Failed, Trial};
use spirula_ir::define::Syntax;
use spirula_ir::{OpKind, func};
use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files")
}

fn inputs(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let within = |path: PathBuf| if path.is_dir() { inputs(&path) } else { vec![path] };
    paths.into_iter().flat_map(within).filter(|path| path.extension().is_some_and(|end| end == "mlir")).collect()
}

fn arguments(command: &str) -> Vec<&str> {
    let pieces = command.split('\'').enumerate();
    pieces
        .flat_map(|(index, piece)| if index % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() })
        .collect()
}

fn output_of(input: &str) -> Result<String, Failed> {
    let commands = input.lines().next().and_then(|line| line.strip_prefix("// RUN:")).ok_or("no RUN line")?;
    let (mut data, mut errors) = (input.as_bytes().to_vec(), String::new());
    for command in commands.split(" | ") {
        let mut file = tempfile::tempfile()?;
        file.write_all(&data)?;
        file.rewind()?;
        let done = Command::new(env!("CARGO_BIN_EXE_spirula")).args(arguments(command)).stdin(file).output()?;
        data = done.stdout;
        errors += &String::from_utf8(done.stderr)?;
        if !done.status.success() {
            errors += &format!("exit {}\n", done.status.code().ok_or("the program was killed")?);
            break;
        }
    }
    Ok(String::from_utf8(data)? + &errors)
}

fn check(path: &Path) -> Result<(), Failed> {
    let (actual, beside) = (output_of(&fs::read_to_string(path)?)?, path.with_extension("out"));
    if std::env::var_os("BLESS").is_some() {
        return Ok(fs::write(beside, actual)?);
    }
    let expected = fs::read_to_string(beside)?;
    let pairs = actual.split('\n').chain(["(the end)"]).zip(expected.split('\n').chain(["(the end)"]));
    match (1..).zip(pairs).find(|(_, (actual, expected))| actual != expected) {
        Some((line, (actual, expected))) => {
            Err(format!("line {line} differs\n  expected: {expected}\n    actual: {actual}").into())
        }
        None => Ok(()),
    }
}

/// Each op with a custom form is printed in it by a test that runs with `--verify-roundtrip`.
fn every_custom_form_round_trips() -> Result<(), Failed> {
    let mut printed = String::new();
    for path in inputs(&root()) {
        if fs::read_to_string(&path)?.lines().next().is_some_and(|run| run.contains("--verify-roundtrip")) {
            printed += &Some(fs::read_to_string(path.with_extension("out"))?)
                .filter(|out| !out.contains("\nexit "))
                .unwrap_or_default();
        }
    }
    let after_results =
        |line: &'_ str| if line.trim().starts_with('%') { line.find(" = ").map_or(0, |at| at + 3) } else { 0 };
    let names: Vec<_> =
        printed.lines().filter_map(|line| line[after_results(line)..].trim().split([' ', '(']).next()).collect();
    let is_printed = |kind: OpKind| {
        let short = kind.name().strip_prefix("builtin.").or(kind.name().strip_prefix("func."));
        // Its custom form is that of later versions, which is only read.
        let quoted = (kind == spirula_ir::tosa::Const).then_some("\"tosa.const\"");
        names
            .iter()
            .any(|&name| name == kind.name() || Some(name) == quoted || Some(name) == short && kind != func::Func)
    };
    let untested: Vec<_> =
        OpKind::all().filter(|&kind| kind.def().shape.syntax != Syntax::Generic && !is_printed(kind)).collect();
    if untested.is_empty() { Ok(()) } else { Err(format!("no round-trip test prints {untested:?}").into()) }
}

/// What a test of the lowering to LLVM prints reads back as the same text, as it is and by way of the generic form.
fn lowering_reads_back(path: &Path) -> Result<(), Failed> {
    let expected = fs::read_to_string(path.with_extension("out"))?;
    let printed = expected.split("<stdin>:").next().unwrap_or_default();
    for run in ["opt --split-input-file", "opt --split-input-file --mlir-print-op-generic | opt --split-input-file"] {
        let again = output_of(&format!("// RUN: {run}\n{printed}"))?;
        // A part that was refused is empty, and reads as an empty module.
        if !printed.contains("llvm.") || again.replace("// -----\nmodule {\n}\n\n", "// -----\n") != printed {
            return Err(format!("`{run}` prints:\n{again}").into());
        }
    }
    Ok(())
}

fn main() {
    let trial =
        |path: PathBuf| Trial::test(path.strip_prefix(root()).unwrap().display().to_string(), move || check(&path));
    let mut trials: Vec<_> = inputs(&root()).into_iter().map(trial).collect();
    trials.push(Trial::test("every_custom_form_round_trips", every_custom_form_round_trips));
    let lowers = |path: &PathBuf| fs::read_to_string(path).unwrap().contains("--convert-spirv-to-llvm");
    for path in inputs(&root().join("llvm")).into_iter().filter(lowers) {
        let name = format!("{} reads back", path.strip_prefix(root()).unwrap().display());
        trials.push(Trial::test(name, move || lowering_reads_back(&path)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
