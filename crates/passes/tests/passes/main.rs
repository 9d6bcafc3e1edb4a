//! The tests of the passes and the linker, in one program.

mod folds;
mod linking;
mod scale;

use spirula_ir::Module;
use spirula_passes::{Event, Message, PASSES, Pipeline};
use std::path::Path;

fn parse(text: &str) -> Module {
    let options = spirula_text::ParseOptions { implicit_module: false, ..Default::default() };
    let module = spirula_text::parse(text.as_bytes(), &options).unwrap_or_else(|error| panic!("{error} in:\n{text}"));
    assert_eq!(spirula_verify::verify(&module, &Default::default()), [], "in:\n{text}");
    module
}

fn print(module: &Module) -> String {
    spirula_text::print_to_string(module, &Default::default()).trim_end().to_owned() + "\n"
}

/// What the passes say, and their first error if there is one.
fn run(passes: &str, module: &mut Module) -> (String, Option<String>) {
    let (mut pipeline, mut said) = (Pipeline::default(), String::new());
    pipeline.add_list(PASSES, passes).unwrap();
    let outcome = pipeline.run(module, Some(&Default::default()), &mut |event| {
        if let Event::Message(Message::Output(text) | Message::Remark(text)) = event {
            said += &format!("// {text}\n");
        }
    });
    (said, outcome.err().map(|errors| format!("// error: {}\n", errors[0])))
}

fn optimize(passes: &str, text: &str) -> String {
    let mut module = parse(text);
    let (said, error) = run(passes, &mut module);
    said + &error.unwrap_or_else(|| print(&module))
}

/// Compares a file with what it should hold. With `BLESS=1`, it rewrites the file instead.
fn expect_file(path: &Path, wanted: &str) {
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(path, wanted).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), wanted, "{}", path.display());
}

/// An input starts with `// PASSES: …`, and its result is the `.out` file beside it.
fn example(text: &str) -> String {
    let passes = text.lines().find_map(|line| line.strip_prefix("// PASSES: ")).expect("an input names its passes");
    optimize(passes, text)
}

#[test]
fn files() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes/files");
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let inputs: Vec<_> = paths.filter(|path| path.extension().is_some_and(|end| end == "mlir")).collect();
    assert!(!inputs.is_empty());
    for input in inputs {
        let results: Vec<_> = std::fs::read_to_string(&input).unwrap().split("// -----\n").map(example).collect();
        expect_file(&input.with_extension("out"), &results.join("// -----\n"));
    }
}

/// In the manual, each block of MLIR that names passes is followed by its result.
#[test]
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

#[test]
fn pipelines_are_checked() {
    let error = |text: &str| Pipeline::parse(PASSES, text).err();
    assert_eq!(
        error("builtin.module(inline{default-pipeline=cse}, spirv.module(any(canonicalize{top-down=0})))"),
        None
    );
    for (text, cause) in [
        ("cse", "stands inside"),
        ("builtin.module(cse", "stands inside"),
        ("builtin.module(cse),builtin.module(cse)", "stands inside"),
        ("builtin.module(ces)", "no pass 'ces'"),
        ("builtin.module(cse{deep})", "no option 'deep'"),
        ("builtin.module(canonicalize{top-down=maybe})", "true or false"),
        ("spirv.IAdd(cse)", "not on 'spirv.IAdd'"),
        ("builtin.module(spirv.func(spirv-update-vce))", "runs on spirv.module"),
    ] {
        assert!(error(text).is_some_and(|message| message.contains(cause)), "{text}: {:?}", error(text));
    }
}
