//! The command line.

use crate::Folder;

#[test]
fn flags_take_one_dash_or_two() {
    let folder = Folder::new();
    let generic = folder.output(&["opt", "--mlir-print-op-generic", "shader.mlir"]);
    assert_eq!(folder.output(&["opt", "shader.mlir", "-mlir-print-op-generic=true", "-threads", "1", "-o=-"]), generic);
    assert_ne!(folder.output(&["opt", "shader.mlir", "-mlir-print-op-generic=false"]), generic);
}

#[test]
fn a_bad_command_line_exits_with_2_but_as_in_mlir_with_1() {
    let folder = Folder::new();
    assert_eq!(folder.run(&["import", "--what"]).status.code(), Some(2));
    folder.fails(&["opt", "-what", "shader.mlir"], "what");
    folder.fails(&["translate", "--mlir-to-cpp", "shader.mlir"], "mlir-to-cpp");
    folder.fails(&["translate", "shader.mlir"], "serialize-spirv");
}

#[cfg(unix)]
#[test]
fn a_plain_line_does_what_one_with_a_flag_does() {
    let folder = Folder::with_binary();
    for line in [
        "import shader.spv",
        "import shader.spv -o out",
        "export -o out shader.mlir",
        "opt -O shader.spv -o out",
        "opt shader.mlir --cse -o=out",
        "import missing.spv",
        "import shader.spv -o -",
        "import shader.spv -o --aliases",
        "export shader.mlir shader.mlir out",
    ] {
        let [plain, flagged] = [line.to_owned(), format!("--threads=1 {line}")].map(|line| {
            folder.write("out", "");
            let done = folder.run(&line.split(' ').collect::<Vec<_>>());
            (done.status, done.stdout, done.stderr, std::fs::read(folder.path("out")).unwrap())
        });
        assert_eq!(plain, flagged, "{line}");
    }
}

#[test]
fn links_act_as_mlirs_programs() {
    let folder = Folder::new();
    for (verb, flag) in [("opt", "-split-input-file"), ("translate", "-test-spirv-roundtrip")] {
        let link = folder.path(&format!("mlir-{verb}"));
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_spirula"), &link).unwrap();
        let done = std::process::Command::new(link).arg(flag).arg(folder.path("shader.mlir")).output().unwrap();
        assert_eq!(done.stdout, folder.output(&[verb, flag, "shader.mlir"]));
    }
}

#[test]
fn opt_takes_and_gives_binaries() {
    let folder = Folder::new();
    folder.output(&["opt", "shader.mlir", "-o", "one.spv"]);
    assert_eq!(folder.read("one.spv"), folder.output(&["export", "shader.mlir"]));
    assert_eq!(folder.output(&["opt", "one.spv", "--emit=spirv"]), folder.read("one.spv"));
    assert_eq!(folder.output(&["opt", "one.spv"]), folder.output(&["opt", "shader.mlir"]));
}
