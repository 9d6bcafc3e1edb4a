//! Files as people save them.

use crate::{Folder, READ_BINARY, READ_EITHER, READ_TEXT, SHADER};

/// Checks that each verb does with each variant what it does with the clean file, from a path and from standard input.
fn assert_same(clean: &str, variants: &[Vec<u8>], own_verbs: &[&[&str]]) {
    const NAME: &str = "größe 1";
    let folder = Folder::with_binary();
    // `run` has nothing to run here.
    for verb in READ_EITHER.iter().chain(own_verbs).filter(|verb| verb[0] != "run") {
        let results = |content: &[u8]| {
            folder.write(NAME, content);
            [folder.run(&[verb, &[NAME][..]].concat()), folder.run_on(verb, NAME)]
        };
        let expected = results(&folder.read(clean));
        assert!(expected.iter().all(|done| done.status.success()), "{verb:?}: {expected:?}");
        variants.iter().for_each(|variant| assert_eq!(results(variant), expected, "{verb:?}"));
    }
}

#[test]
fn other_ways_to_save_text_give_the_same_result() {
    let variants = [
        SHADER.replace('\n', "\r\n"),
        SHADER.replace('\n', "\r"),
        format!("\u{FEFF}{SHADER}"),
        SHADER.replace(' ', "\t"),
        SHADER.trim().into(),
    ];
    assert_same("shader.mlir", &variants.map(String::into_bytes), &READ_TEXT);
}

#[test]
fn split_markers_may_end_in_crlf() {
    let (folder, text) = (Folder::new(), format!("{SHADER}// -----\n{SHADER}"));
    folder.write("lf.mlir", &text);
    folder.write("crlf.mlir", text.replace('\n', "\r\n"));
    assert_eq!(
        folder.output(&["opt", "--split-input-file", "crlf.mlir"]),
        folder.output(&["opt", "--split-input-file", "lf.mlir"])
    );
}

#[test]
fn a_big_endian_binary_gives_the_same_result() {
    let swapped =
        Folder::with_binary().read("shader.spv").chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    assert_same("shader.spv", &[swapped], &READ_BINARY);
}

/// Checks that each verb refuses the file `wrong` and names the cause, from a path and from standard input.
#[track_caller]
fn assert_refused(folder: &Folder, verbs: &[&[&str]], cause: &str) {
    for verb in verbs {
        for done in [folder.run(&[verb, &["wrong"][..]].concat()), folder.run_on(verb, "wrong")] {
            let error = String::from_utf8_lossy(&done.stderr);
            assert_eq!(done.status.code(), Some(if verb[0] == "diff" { 2 } else { 1 }), "{verb:?}, {cause}: {error}");
            assert!(error.contains(cause), "{verb:?}, {cause}: {error}");
        }
    }
}

#[test]
fn every_verb_names_the_wrong_kind_of_file() {
    let folder = Folder::with_binary();
    let utf16: Vec<u8> = format!("\u{FEFF}{SHADER}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases: [(&[u8], &str); 5] = [
        (b"", "the file is empty"),
        (&utf16, "UTF-16"),
        (b"; comment\n  OpCapability Shader\n", "spirv-as"),
        (b"// comment\n#version 450\nvoid main() {}\n", "glslang"),
        (b"ML\xEFR\x0D", "MLIR bytecode"),
    ];
    let all = [&READ_EITHER[..], &READ_TEXT, &READ_BINARY].concat();
    for (content, cause) in cases {
        folder.write("wrong", content);
        assert_refused(&folder, &all, cause);
    }
    folder.write("wrong", folder.read("shader.spv").repeat(2));
    assert_refused(&folder, &[&READ_EITHER[..], &READ_BINARY].concat(), "several binaries");
    assert_refused(&folder, &READ_TEXT, "spirula import");
    folder.write("wrong", SHADER);
    assert_refused(&folder, &READ_BINARY, "spirula export");
    folder.write("text.spv", SHADER);
    folder.fails(&["check", "text.spv"], "spirula export");
    for verb in all.iter().filter(|verb| !matches!(verb[0], "check" | "diff")) {
        folder.fails(&[verb, &["."][..]].concat(), "is a folder");
        folder.fails(&[verb, &["missing"][..]].concat(), "cannot read 'missing'");
    }
}

#[test]
fn rarer_formats_and_damage_are_named() {
    let folder = Folder::with_binary();
    let binary = folder.read("shader.spv");
    let utf32 = |bytes: fn(u32) -> [u8; 4]| {
        format!("\u{FEFF}{SHADER}").chars().flat_map(|letter| bytes(letter.into())).collect::<Vec<_>>()
    };
    let (little, big) = (utf32(u32::to_le_bytes), utf32(u32::to_be_bytes));
    let cases: &[(&[u8], &str)] = &[
        (b"\xEF\xBB\xBF\r\n", "empty"),
        (b"s\0p\0i\0", "UTF-16"),
        (b"\xFE\xFF\0s", "UTF-16"),
        (&little, "UTF-32"),
        (&little[4..], "UTF-32"),
        (&big, "UTF-32"),
        (&big[4..], "UTF-32"),
        (b"\x1F\x8B\x08\0", "unpack"),
        (b"PK\x03\x04", "unpack"),
        (b"\x7FELF\x02", "ELF"),
        (b"BC\xC0\xDE", "LLVM bitcode"),
        (b"DXBC", "dxc"),
        (b"\x89PNG\r\n\x1A\n\0", "neither"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs"),
        (b"@compute @workgroup_size(1)\nfn main() {}", "WGSL"),
        (b"[numthreads(1, 1, 1)]\nvoid main() {}", "HLSL"),
        (b"__kernel void f() {}", "OpenCL"),
        (b"; ModuleID = 'a'\n", "LLVM IR"),
        (b"const uint32_t a[] = {\n\t0x07230203,0x00010000", "hexadecimal"),
        (b"unsigned char a[] = {\n  0x03, 0x02, 0x23, 0x07,", "hexadecimal"),
        (b"00000000: 0302 2307 0000 0100", "hexadecimal"),
        (&binary[..12], "cut short"),
        (&binary[..binary.len() - 1], "cut short"),
        (&binary[..binary.len() - 4], "cut short"),
        (&[&binary, &b"\n"[..]].concat(), "line break"),
        (&[&binary, &[0; 8][..]].concat(), "padded with zeros"),
        (&[b"\xEF\xBB\xBF", &binary[..]].concat(), "saved as text"),
    ];
    for (content, cause) in cases {
        folder.write("wrong", content);
        assert_refused(&folder, &[&["import"], &["check"]], cause);
    }
}

#[test]
fn a_syntax_error_is_not_taken_for_another_language() {
    let folder = Folder::new();
    folder.write("bad.mlir", SHADER.replace(" @main\n", "\n@vertex 0x07230203\n"));
    folder.fails(&["opt", "bad.mlir"], "bad.mlir:7:8: error: expected an op");
}

#[test]
fn opt_takes_empty_parts_and_a_file_of_comments() {
    let folder = Folder::new();
    for (text, modules) in [("// nothing", 1), ("\n", 1), ("// -----", 2)] {
        folder.write("in.mlir", text);
        let printed = String::from_utf8(folder.output(&["opt", "--split-input-file", "in.mlir"])).unwrap();
        assert_eq!(printed.matches("module {\n}").count(), modules);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn paths_need_not_be_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let (folder, name) = (Folder::new(), std::ffi::OsStr::from_bytes(b"gr\xF6\xDFe.mlir"));
    std::fs::copy(folder.path("shader.mlir"), folder.0.path().join(name)).unwrap();
    let succeeds =
        |command: &mut std::process::Command| assert!(command.output().unwrap().status.success(), "{command:?}");
    for verb in READ_EITHER.iter().chain(&READ_TEXT).filter(|verb| verb[0] != "run") {
        succeeds(folder.command(verb).arg(name));
    }
    succeeds(folder.command(&["opt", "shader.mlir", "-o"]).arg(name));
    folder.output(&["export", ".", "--out-dir", "out"]);
    assert!(folder.path("out").join(name).with_extension("spv").exists());
}

#[cfg(unix)]
#[test]
fn a_search_skips_pipes_and_reports_broken_links() {
    let folder = Folder::new();
    assert!(std::process::Command::new("mkfifo").arg(folder.path("pipe.mlir")).status().unwrap().success());
    assert_eq!(folder.output(&["check", "."]), b"1 file checked: no errors\n");
    std::os::unix::fs::symlink("nowhere", folder.path("link.mlir")).unwrap();
    folder.fails(&["check", "."], "cannot read './link.mlir'");
    folder.fails(&["export", ".", "--out-dir", "out"], "1 of 2 files");
}

/// The program starts anew for a large file, which must lose neither its name nor its standard input.
#[cfg(unix)]
#[test]
fn a_large_input_works_through_a_link_and_beside_standard_input() {
    let folder = Folder::new();
    folder.write("large.mlir", format!("{SHADER}//{}", "x".repeat(1 << 20)));
    assert!(folder.run_on(&["diff", "large.mlir"], "shader.mlir").status.success());
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_spirula"), folder.path("mlir-opt")).unwrap();
    let done = std::process::Command::new(folder.path("mlir-opt")).arg(folder.path("large.mlir")).output().unwrap();
    assert_eq!(done.stdout, folder.output(&["opt", "shader.mlir"]));
}
