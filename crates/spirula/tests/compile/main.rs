//! Compiles kernels and runs them.
//!
//! The kernel of each `.mlir` file here gets the numbers 0 to 63, and a buffer of zeros in which it must leave the words
//! after `// OUT:`. It is compiled for Vulkan, and for a device with no optional capability unless it says
//! `// NEEDS CAPABILITIES`.

mod numbers;

use libtest_mimic::{Arguments, Trial};
use spirula::run::Dispatch;
use spirula::{CompileOptions, Module, Optimization};
use std::path::Path;

const PLAIN: &str = "#spirv.vce<v1.3, [Shader], []>";

/// Runs one workgroup on these buffers.
fn run(text: &str, target: &str, buffers: &mut [&mut [u8]]) {
    let mut options = CompileOptions::default();
    (options.target_env, options.optimization) = (Some(target.parse().unwrap()), Optimization::Speed);
    let source = Module::from_text(text, &Default::default()).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let compiled = source.compile(&options).unwrap_or_else(|error| panic!("{target}: {error}"));
    let dispatch =
        (0..).zip(buffers).fold(Dispatch::new(), |dispatch, (binding, bytes)| dispatch.buffer((0, binding), bytes));
    compiled.dispatch(dispatch).unwrap_or_else(|error| panic!("{target}: {error}"));
}

fn check(path: &Path) {
    let text = std::fs::read_to_string(path).unwrap();
    let line = text.lines().find_map(|line| line.strip_prefix("// OUT:")).expect("an OUT line");
    let expected: Vec<i32> = line.split_whitespace().map(|word| word.parse().unwrap()).collect();
    for target in ["vulkan1.2", PLAIN].into_iter().filter(|&it| it != PLAIN || !text.contains("// NEEDS CAPABILITIES"))
    {
        let (mut input, mut output) =
            ((0..64i32).flat_map(i32::to_le_bytes).collect::<Vec<_>>(), vec![0; 4 * expected.len()]);
        run(&text, target, &mut [&mut input, &mut output]);
        let words: Vec<_> = output.as_chunks().0.iter().map(|&word| i32::from_le_bytes(word)).collect();
        assert_eq!(words, expected, "{target}");
    }
}

fn trial(name: String, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        test();
        Ok(())
    })
}

fn main() {
    let folder = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compile")).unwrap();
    let paths =
        folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|end| end == "mlir"));
    let mut trials: Vec<_> =
        paths.map(|path| trial(path.file_name().unwrap().display().to_string(), move || check(&path))).collect();
    trials.extend(
        [8, 16, 32, 64].map(|width| trial(format!("integers of {width} bits"), move || numbers::integers(width))),
    );
    trials.extend([32, 64].map(|width| trial(format!("functions of {width} bits"), move || numbers::functions(width))));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
