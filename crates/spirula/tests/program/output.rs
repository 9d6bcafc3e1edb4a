//! Output is whole or absent.

use crate::{Folder, SHADER};

/// Each command that takes `-o`. Its input is the last word.
const WRITERS: [&[&str]; 9] = [
    &["import", "shader.spv"],
    &["export", "shader.mlir"],
    &["opt", "shader.mlir"],
    &["translate", "--serialize-spirv", "shader.mlir"],
    &["translate", "--deserialize-spirv", "shader.spv"],
    &["link", "shader.mlir"],
    &["llvm", "shader.mlir"],
    &["info", "shader.mlir"],
    &["view", "shader.mlir"],
];
/// Those that write only to standard output.
const PRINTERS: [&[&str]; 3] = [&["check", "shader.mlir"], &["completions", "bash"], &["--help"]];

fn to<'a>(command: &[&'a str], output: &'a str) -> Vec<&'a str> {
    [command, &["-o", output]].concat()
}

#[test]
fn an_optimized_binary_stays_a_binary_unless_it_is_named_as_text() {
    let folder = Folder::with_binary();
    for (pass, input, output, is_binary) in [
        ("-O", "shader.spv", "out", true),
        ("-Os", "shader.spv", "out.bin", true),
        ("-O", "shader.spv", "out.mlir", false),
        ("-O", "shader.mlir", "out", false),
        ("--cse", "shader.spv", "out", false),
        ("--pass-pipeline=builtin.module(cse,O)", "shader.spv", "out", true),
        ("--pass-pipeline=builtin.module(spirv.module(-Os))", "shader.spv", "out", true),
        ("--pass-pipeline=builtin.module(cse)", "shader.spv", "out", false),
    ] {
        folder.output(&["opt", pass, input, "-o", output]);
        assert_eq!(folder.read(output).starts_with(&[3, 2, 0x23, 7]), is_binary, "{pass} {input} -o {output}");
    }
}

#[test]
fn every_verb_replaces_its_file_only_on_success() {
    for command in WRITERS {
        let (folder, input) = (Folder::with_binary(), command[command.len() - 1]);
        folder.fails(&to(command, "nowhere/out"), "cannot write 'nowhere/out': its folder does not exist");
        folder.fails(&to(command, "."), "cannot write '.'");
        let expected = folder.output(command);
        folder.output(&to(command, input));
        assert_eq!(folder.read(input), expected, "{command:?}");
        folder.write(input, "broken");
        folder.fails(&to(command, input), "error");
        folder.fails(&to(command, "new"), "error");
        assert_eq!(folder.read(input), b"broken");
        assert_eq!(folder.names(), ["shader.mlir", "shader.spv"]);
    }
}

/// A limit on the size of files stands in for a disk that fills up.
#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_old_file() {
    let folder = Folder::with_binary();
    folder.write("out", "old");
    for command in WRITERS {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_spirula")]);
        let done = shell.args(to(command, "out")).current_dir(&folder.0).output().unwrap();
        assert!(done.status.code() == Some(1) && done.stderr.starts_with(b"error: cannot write 'out'"), "{done:?}");
        assert_eq!(folder.read("out"), b"old");
        assert_eq!(folder.names(), ["out", "shader.mlir", "shader.spv"]);
    }
}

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

#[cfg(unix)]
#[test]
fn links_are_followed_to_their_end() {
    let folder = Folder::new();
    for (link, target) in [("first", "second"), ("second", "real"), ("ring", "ring")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    folder.output(&["opt", "shader.mlir", "-o", "first"]);
    assert_eq!(folder.read("real"), folder.output(&["opt", "shader.mlir"]));
    folder.fails(&["opt", "shader.mlir", "-o", "ring"], "cannot write 'ring'");
}

#[test]
fn another_hard_link_keeps_the_old_content() {
    let folder = Folder::new();
    std::fs::hard_link(folder.path("shader.mlir"), folder.path("out")).unwrap();
    folder.output(&["export", "shader.mlir", "-o", "out"]);
    assert_eq!(folder.read("shader.mlir"), SHADER.as_bytes());
}

#[cfg(unix)]
#[test]
fn a_read_only_file_is_refused_and_an_owner_is_kept() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    let (folder, command) = (Folder::new(), ["opt", "shader.mlir", "-o", "out"]);
    folder.write("out", "old");
    std::fs::set_permissions(folder.path("out"), PermissionsExt::from_mode(0o444)).unwrap();
    // Only the superuser can give a file away, and may also write any.
    if chown(folder.path("out"), Some(1234), Some(1234)).is_ok() {
        folder.output(&command);
        let metadata = folder.path("out").metadata().unwrap();
        assert_eq!((metadata.uid(), metadata.gid()), (1234, 1234));
    } else {
        folder.fails(&command, "cannot write 'out'");
        assert_eq!(folder.read("out"), b"old");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn devices_are_written_in_place() {
    let folder = Folder::with_binary();
    for command in WRITERS {
        assert_eq!(folder.output(&to(command, "/dev/null")), b"");
        assert_eq!(folder.output(&to(command, "/dev/stdout")), folder.output(command));
        folder.fails(&to(command, "/dev/full"), "cannot write '/dev/full'");
    }
    for command in WRITERS.iter().chain(&PRINTERS) {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let done = folder.command(command).stdout(full).output().unwrap();
        assert!(done.status.code() == Some(1) && done.stderr.starts_with(b"error: cannot write"), "{command:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn only_an_open_file_is_appended_to() {
    let (folder, command) = (Folder::new(), ["opt", "shader.mlir"]);
    let text = folder.output(&command);
    std::os::unix::fs::symlink("/dev/stdout", folder.path("link")).unwrap();
    folder.write("log", "old");
    let log = std::fs::File::options().append(true).open(folder.path("log")).unwrap();
    assert!(folder.command(&to(&command, "link")).stdout(log).status().unwrap().success());
    assert_eq!(folder.read("log"), [b"old", &text[..]].concat());
    // Build systems name their working folder so.
    folder.output(&to(&command, "/proc/self/cwd/log"));
    assert_eq!(folder.read("log"), text);
}

#[cfg(unix)]
#[test]
fn a_named_pipe_is_written_in_place() {
    let folder = Folder::new();
    let pipe = folder.path("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = std::thread::spawn(|| std::fs::read(pipe).unwrap());
    folder.output(&["export", "shader.mlir", "-o", "pipe"]);
    assert!(!folder.path("pipe").is_file());
    assert_eq!(reader.join().unwrap(), folder.output(&["export", "shader.mlir"]));
}

#[test]
fn a_closed_pipe_ends_quietly_and_hides_no_failure() {
    let folder = Folder::with_binary();
    let run = |command: &[&str]| {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let done = folder.command(command).stdout(writer).output().unwrap();
        (done.status.code(), done.stderr.is_empty())
    };
    WRITERS.iter().chain(&PRINTERS).for_each(|command| assert_eq!(run(command), (Some(0), true), "{command:?}"));
    folder.write("other.mlir", SHADER.replace("Vertex", "Fragment"));
    assert_eq!(run(&["diff", "shader.mlir", "other.mlir"]), (Some(1), true));
    folder.write("bad.mlir", format!("oops\n// -----\n{SHADER}"));
    assert_eq!(run(&["opt", "--split-input-file", "bad.mlir"]), (Some(1), false));
    assert_eq!(run(&["check", "bad.mlir"]), (Some(1), false));
}

#[test]
#[cfg(unix)]
fn messages_for_a_closed_stream_stay_out_of_the_file() {
    let folder = Folder::new();
    folder.write("two.mlir", format!("{SHADER}// -----\n{SHADER}"));
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#""$0" opt --split-input-file --mlir-timing two.mlir -o out.mlir 2>&-"#]);
    assert!(shell.arg(env!("CARGO_BIN_EXE_spirula")).current_dir(folder.path(".")).status().unwrap().success());
    let expected = folder.output(&["opt", "--split-input-file", "two.mlir"]);
    assert_eq!(std::fs::read(folder.path("out.mlir")).unwrap(), expected);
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

/// Starts a run that has written a part of `out.mlir`, and cannot end before its errors are read.
#[cfg(unix)]
fn blocked_while_writing(folder: &Folder, shell_setup: &str) -> std::process::Child {
    folder.write(
        "parts.mlir",
        crate::SHADER.to_owned() + &"// -----\n%this_part_is_wrong_and_is_quoted_in_its_error ?\n".repeat(8000),
    );
    let script = format!(r#"{shell_setup} exec "$0" opt --split-input-file parts.mlir -o out.mlir"#);
    let mut command = std::process::Command::new("sh");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_spirula")]).current_dir(folder.path(""));
    let mut child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    std::io::Read::read_exact(child.stderr.as_mut().unwrap(), &mut [0]).unwrap();
    assert!(folder.names()[0].starts_with(".spirula"));
    child
}

#[cfg(unix)]
fn send(signal: &str, child: &std::process::Child) {
    let script = format!("kill -{signal} {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &script]).status().unwrap().success());
}

#[cfg(unix)]
#[test]
fn a_run_that_is_stopped_leaves_no_file() {
    use std::os::unix::process::ExitStatusExt;
    let folder = Folder::new();
    let mut child = blocked_while_writing(&folder, "");
    send("TERM", &child);
    assert_eq!(child.wait().unwrap().signal(), Some(15));
    assert_eq!(folder.names(), ["parts.mlir", "shader.mlir"]);
}

#[cfg(unix)]
#[test]
fn a_signal_that_is_ignored_stays_so() {
    let folder = Folder::new();
    let child = blocked_while_writing(&folder, "trap '' HUP;");
    send("HUP", &child);
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(1));
}
