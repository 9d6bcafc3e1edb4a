//! Files as people save them.

use crate::{Folder, SHADER};

#[test]
fn other_ways_to_save_text_give_the_same_binary() {
    let folder = Folder::new();
    let clean = folder.output(&["export", "shader.mlir"]);
    for text in
        [SHADER.replace('\n', "\r\n"), format!("\u{FEFF}{SHADER}"), SHADER.replace(' ', "\t"), SHADER.trim().into()]
    {
        folder.write("größe 1.mlir", &text);
        assert_eq!(folder.output(&["export", "größe 1.mlir"]), clean, "{text:?}");
    }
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
fn a_big_endian_binary_gives_the_same_text() {
    let folder = Folder::new();
    folder.output(&["export", "shader.mlir", "-o", "little.spv"]);
    folder.write(
        "big.spv",
        folder.read("little.spv").chunks(4).flat_map(|word| word.iter().rev().copied()).collect::<Vec<_>>(),
    );
    assert_eq!(folder.output(&["import", "big.spv"]), folder.output(&["import", "little.spv"]));
}

#[test]
fn the_wrong_kind_of_file_is_named() {
    let folder = Folder::new();
    let utf16: Vec<u8> = format!("\u{FEFF}{SHADER}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases: [(&[u8], &str); 6] = [
        (b"", "empty"),
        (&utf16, "UTF-16"),
        (&utf16[2..], "UTF-16"),
        (b"; comment\n  OpCapability Shader\n", "spirv-as"),
        (b"// comment\n#version 450\nvoid main() {}\n", "glslang"),
        (b"ML\xEFR\x0D", "MLIR bytecode"),
    ];
    for (content, cause) in cases {
        folder.write("wrong", content);
        folder.fails(&["export", "wrong"], cause);
        folder.fails(&["import", "wrong"], cause);
    }
    let binary = folder.output(&["export", "shader.mlir"]);
    folder.write("one.spv", &binary);
    folder.write("two.spv", binary.repeat(2));
    folder.fails(&["export", "one.spv"], "spirula import");
    folder.fails(&["import", "shader.mlir"], "spirula export");
    folder.fails(&["import", "two.spv"], "several");
    folder.fails(&["import", "."], "folder");
    folder.fails(&["opt", "missing.mlir"], "cannot read 'missing.mlir'");
}

#[test]
fn names_with_any_bytes_survive() {
    let (folder, name) = (Folder::new(), r#"@"\22a\\b\0A</script> \F0\9F\90\9A""#);
    folder.write("odd.mlir", SHADER.replace("@main", name));
    folder.output(&["export", "odd.mlir", "-o", "odd.spv"]);
    assert!(
        String::from_utf8(folder.output(&["import", "odd.spv"])).unwrap().contains(&format!("spirv.func {name}()"))
    );
}

#[test]
fn the_library_says_where_an_error_is() {
    use spirula::{ErrorKind, Module, Position};
    let syntax = Module::from_text(SHADER.replace("Return", "Leave"), &Default::default()).unwrap_err();
    assert_eq!((syntax.kind(), syntax.position()), (ErrorKind::Syntax, Some(Position::Text { line: 4, column: 5 })));
    let invalid =
        Module::from_text(SHADER.replace("\" @main", "\" @other"), &Default::default()).unwrap().verify().unwrap_err();
    assert_eq!((invalid.kind(), invalid.position()), (ErrorKind::Invalid, Some(Position::Text { line: 6, column: 3 })));
    let malformed = Module::from_binary(&[1, 2, 3, 4], &Default::default()).unwrap_err();
    assert_eq!((malformed.kind(), malformed.position()), (ErrorKind::Malformed, Some(Position::Binary { word: 0 })));
}
