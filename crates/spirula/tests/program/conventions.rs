//! What users expect of any command-line tool: help, completions, manual pages, colour, hints and many files at once.

use crate::{Folder, SHADER};
use std::fs;

#[test]
fn every_verb_has_examples_completions_and_a_page() {
    let folder = Folder::new();
    let text = |args: &[&str]| String::from_utf8(folder.output(args)).unwrap();
    assert_eq!(text(&["--version"]), format!("spirula {}\n", env!("CARGO_PKG_VERSION")));
    let help = text(&["--help"]);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).map_while(|line| line.strip_prefix("  "));
    let verbs: Vec<_> =
        listed.filter_map(|line| line.split(' ').next()).filter(|verb| !matches!(*verb, "" | "help")).collect();
    assert!(verbs.contains(&"import"), "{help}");
    folder.output(&["man", "--out-dir", "man1"]);
    assert_eq!(folder.read("man1/spirula.1"), folder.output(&["man"]));
    for verb in &verbs {
        let help = text(&[verb, "--help"]);
        assert!(
            help.split_once("Example").is_some_and(|(_, rest)| rest.contains(&format!("spirula {verb} "))),
            "{help}"
        );
        assert_eq!(folder.read(&format!("man1/spirula-{verb}.1")), folder.output(&["man", verb]));
    }
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = text(&["completions", shell]);
        assert!(verbs.iter().chain(&["out-dir", "spirv-update-vce"]).all(|word| script.contains(word)), "{shell}");
    }
}

#[test]
fn colour_is_off_in_a_pipe_and_under_no_color() {
    let folder = Folder::new();
    folder.write("bad.mlir", "oops");
    let is_coloured = |args: &[&str], variables: &[&str]| {
        let mut command = folder.command(args);
        let done = command.env_clear().envs(variables.iter().map(|name| (name, "1"))).output().unwrap();
        [done.stdout, done.stderr].concat().contains(&0x1B)
    };
    for args in [&["export", "bad.mlir"][..], &["--help"]] {
        assert!(!is_coloured(args, &[]));
        assert!(is_coloured(args, &["CLICOLOR_FORCE"]));
        assert!(!is_coloured(args, &["CLICOLOR_FORCE", "NO_COLOR"]));
    }
}

#[test]
fn a_misspelt_name_gets_a_hint() {
    let folder = Folder::new();
    for (right, wrong, hint) in [
        ("spirv.Return", "spirv.Retrun", "spirv.Return"),
        ("spirv.Return", "spirv.Sqrt", "spirv.GL.Sqrt"),
        ("spirv.Return", "\"spirv.Tosa.conv2d\"() : () -> ()", "spirv.Tosa.Conv2D"),
        ("Vertex", "vertx", "Vertex"),
        ("[Shader]", "[Shaders]", "Shader"),
        ("[]", "[SPV_KHR_multview]", "SPV_KHR_multiview"),
    ] {
        folder.write("bad.mlir", SHADER.replace(right, wrong));
        folder.fails(&["export", "bad.mlir"], &format!("; did you mean '{hint}'?"));
    }
    folder.fails(&["opt", "--canonicalise", "shader.mlir"], "did you mean '--canonicalize'?");
    folder.fails(&["opt", "--split-input-files", "shader.mlir"], "did you mean '--split-input-file'?");
    folder.fails(&["opt", "--pass-pipeline=builtin.module(inlin)", "shader.mlir"], "did you mean 'inline'?");
    folder.fails(&["opt", "--make-it-fast", "shader.mlir"], "'--make-it-fast'\n");
}

#[test]
fn a_folder_is_converted_with_its_structure_and_past_bad_files() {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("in/deep")).unwrap();
    for (name, text) in [("a.mlir", "oops"), ("deep/b.vert.mlir", SHADER), ("deep/c.mlir", ""), ("notes.txt", "")] {
        folder.write(&format!("in/{name}"), text);
    }
    let done = folder.run(&["export", "in", "shader.mlir", "--out-dir", "out"]);
    let errors = String::from_utf8(done.stderr).unwrap();
    assert_eq!(done.status.code(), Some(1));
    assert!(errors.find("a.mlir:1:1").unwrap() < errors.find("c.mlir:1:1").unwrap(), "{errors}");
    assert!(errors.ends_with("error: 2 of 4 files could not be converted\n"), "{errors}");
    assert!(!folder.path("out/a.spv").exists());
    assert_eq!(folder.read("out/deep/b.vert.spv"), folder.output(&["export", "shader.mlir"]));
    folder.output(&["import", "out", "--out-dir", "again"]);
    assert_eq!(folder.read("again/deep/b.vert.mlir"), folder.output(&["import", "out/shader.spv"]));
}

#[test]
fn inputs_that_have_no_output_of_their_own_are_refused() {
    let folder = Folder::new();
    folder.write("shader.txt", SHADER);
    folder.fails(&["export", "shader.mlir", "shader.txt", "--out-dir", "out"], "would both be written");
    folder.fails(&["import", ".", "--out-dir", "out"], "has no .spv files");
    for args in
        [&["shader.mlir", "shader.txt"][..], &["-", "--out-dir", "out"], &["shader.mlir", "-o", "a", "--out-dir", "b"]]
    {
        assert_eq!(folder.run(&[&["export"], args].concat()).status.code(), Some(2), "{args:?}");
    }
    assert_eq!(folder.names(), ["shader.mlir", "shader.txt"]);
}
