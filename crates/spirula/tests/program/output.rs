//! Output is whole or absent.

use crate::{Folder, SHADER};

#[test]
fn a_failure_leaves_the_old_file_and_no_other() {
    let folder = Folder::new();
    folder.write("bad.mlir", format!("{SHADER}// -----\nspirv.Nothing"));
    folder.write("out", "old");
    folder.fails(&["opt", "--split-input-file", "bad.mlir", "-o", "out"], "bad.mlir:9:1: error");
    folder.fails(&["export", "bad.mlir", "-o", "new"], "bad.mlir:9:1: error");
    assert_eq!(folder.read("out"), b"old");
    assert_eq!(folder.names(), ["bad.mlir", "out", "shader.mlir"]);
}

#[test]
fn the_output_may_be_the_input() {
    let folder = Folder::new();
    for copies in [1, 3000] {
        folder.write("shader.mlir", SHADER.repeat(copies));
        let expected = folder.output(&["opt", "shader.mlir"]);
        folder.output(&["opt", "shader.mlir", "-o", "shader.mlir"]);
        assert!(folder.read("shader.mlir") == expected);
        assert_eq!(folder.names(), ["shader.mlir"]);
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    folder.write("real", "old");
    std::fs::set_permissions(folder.path("real"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real", folder.path("link")).unwrap();
    folder.output(&["export", "shader.mlir", "-o", "link"]);
    assert_eq!(folder.read("real"), folder.output(&["export", "shader.mlir"]));
    assert_eq!(folder.path("real").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(target_os = "linux")]
#[test]
fn devices_are_written_in_place() {
    let folder = Folder::new();
    assert_eq!(folder.output(&["opt", "shader.mlir", "-o", "/dev/null"]), b"");
    assert_eq!(folder.output(&["opt", "shader.mlir", "-o", "/dev/stdout"]), folder.output(&["opt", "shader.mlir"]));
    folder.fails(&["export", "shader.mlir", "-o", "/dev/full"], "cannot write '/dev/full'");
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    assert_eq!(folder.command(&["opt", "shader.mlir"]).stdout(full).output().unwrap().status.code(), Some(1));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (folder, (reader, writer)) = (Folder::new(), std::io::pipe().unwrap());
    drop(reader);
    let done = folder.command(&["opt", "shader.mlir"]).stdout(writer).output().unwrap();
    assert_eq!((done.status.code(), done.stderr), (Some(0), Vec::new()));
}

#[test]
fn each_part_gets_a_validation_file() {
    let folder = Folder::new();
    let serialize = |prefix| {
        [
            "translate",
            "--serialize-spirv",
            "--split-input-file",
            "three.mlir",
            "-o",
            "all",
            "--spirv-save-validation-files-with-prefix",
            prefix,
        ]
    };
    folder.write("three.mlir", [SHADER; 3].join("// -----\n"));
    folder.fails(&serialize("nowhere/part-"), "nowhere/part-");
    assert_eq!(folder.names(), ["shader.mlir", "three.mlir"]);

    folder.output(&serialize("part-"));
    let parts: Vec<_> = folder
        .names()
        .into_iter()
        .filter(|name| name.starts_with("part-") && name.len() == "part-123abc.spv".len())
        .collect();
    assert_eq!(parts.len(), 3);
    assert_eq!(parts.iter().map(|name| folder.read(name)).collect::<Vec<_>>().join(&b'\n'), folder.read("all"));
}
