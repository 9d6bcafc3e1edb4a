//! Tests of the program that need more than one input and its text: files, links, pipes and generated input.

mod arrays;
mod checking;
mod comparing;
mod conventions;
mod flags;
mod graphs;
mod input;
mod inspect;
mod large;
mod layering;
mod library;
mod limits;
#[cfg(unix)]
mod manual;
mod names;
mod op_reference;
mod output;
mod walking;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

const SHADER: &str = r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  // The entry point.
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "Vertex" @main
}
"#;

/// The verbs that take a binary or a text, as the words before the file.
const READ_EITHER: [&[&str]; 9] = [
    &["opt"],
    &["opt", "--split-input-file"],
    &["check"],
    &["link"],
    &["llvm"],
    &["run"],
    &["info"],
    &["view"],
    &["diff", "shader.mlir"],
];
const READ_TEXT: [&[&str]; 3] =
    [&["export"], &["translate", "--serialize-spirv"], &["translate", "--split-input-file", "--test-spirv-roundtrip"]];
const READ_BINARY: [&[&str]; 2] = [&["import"], &["translate", "--deserialize-spirv"]];

/// The root of the checkout.
fn project() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A temporary folder to run the program in.
struct Folder(tempfile::TempDir);

impl Folder {
    /// It starts with [`SHADER`] in `shader.mlir`.
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("shader.mlir", SHADER);
        folder
    }

    /// It also has a copy of the project's `examples`.
    fn with_examples() -> Self {
        let folder = Self::new();
        fs::create_dir(folder.path("examples")).unwrap();
        for entry in fs::read_dir(project().join("examples")).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), folder.path("examples").join(entry.file_name())).unwrap();
        }
        folder
    }

    /// It also has the binary, in `shader.spv`.
    fn with_binary() -> Self {
        let folder = Self::new();
        folder.output(&["export", "shader.mlir", "-o", "shader.spv"]);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let mut names: Vec<_> =
            fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_spirula"));
        command.args(args).current_dir(&self.0);
        command
    }

    /// On Linux the program gets 2 GB of address space, so that input which grows without bound fails its test.
    fn run(&self, args: &[&str]) -> Output {
        if !cfg!(target_os = "linux") {
            return self.command(args).output().unwrap();
        }
        let capped = ["-c", r#"ulimit -v 2000000 && exec "$0" "$@""#, env!("CARGO_BIN_EXE_spirula")];
        Command::new("sh").args(capped).args(args).current_dir(&self.0).output().unwrap()
    }

    /// Runs a verb on standard input.
    fn run_on(&self, verb: &[&str], input: &str) -> Output {
        self.command(verb).arg("-").stdin(fs::File::open(self.path(input)).unwrap()).output().unwrap()
    }

    /// What a run that must succeed prints.
    #[track_caller]
    fn output(&self, args: &[&str]) -> Vec<u8> {
        let done = self.run(args);
        assert!(done.status.success(), "{args:?}: {}", String::from_utf8_lossy(&done.stderr));
        done.stdout
    }

    /// Checks that a run exits with 1, and that its error has these words.
    #[track_caller]
    fn fails(&self, args: &[&str], words: &str) {
        let done = self.run(args);
        let error = String::from_utf8_lossy(&done.stderr);
        assert_eq!(done.status.code(), Some(1), "{args:?}: {error}");
        assert!(error.contains(words), "{args:?}: {error}");
    }
}
