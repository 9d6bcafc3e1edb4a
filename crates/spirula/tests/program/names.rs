//! Names stay text: in MLIR, LLVM IR, JSON, HTML, DOT, diffs and errors.

use crate::Folder;
use serde_json::Value;

const NAME: &str = "\"a'\\N\n\r\t\x1B[2J\u{9B}</script><!-- &lt; \u{2028}\u{202E}\u{FFFF} %0 @b // {🐚";

/// As a string of MLIR. A number keeps names apart, and the last byte is not UTF-8.
fn spelled(number: usize) -> String {
    let bytes: String = NAME.bytes().map(|byte| format!("\\{byte:02X}")).collect();
    format!("\"{bytes}{number}\\FF\"")
}

fn read_back(number: usize) -> String {
    format!("{NAME}{number}\u{FFFD}")
}

/// A folder with `odd.mlir` and `odd.spv`, in which everything that can have a name has an odd one.
fn folder() -> Folder {
    let [main, buffer, block, member, constant, file] = [0, 1, 2, 3, 4, 5].map(spelled);
    let ty = format!("!spirv.struct<{block}, (i32 [0]), Block>");
    let text = format!(
        r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {{
          "spirv.Name"() <{{members = [{member}], target = {ty}}}> : () -> ()
          spirv.GlobalVariable @{buffer} bind(0, 0) : !spirv.ptr<{ty}, StorageBuffer>
          spirv.SpecConstant @{constant} spec_id(0) = 41 : i32
          spirv.func @{main}() "None" {{
            %0 = spirv.mlir.addressof @{buffer} : !spirv.ptr<{ty}, StorageBuffer>
            %1 = spirv.mlir.referenceof @{constant} : i32
            %2 = spirv.CompositeConstruct %1 : (i32) -> {ty}
            spirv.Store "StorageBuffer" %0, %2 : {ty} loc({file}:1:2)
            spirv.Return
          }}
          spirv.EntryPoint "GLCompute" @{main}
          spirv.ExecutionMode @{main} "LocalSize", 1, 1, 1
        }}"#
    );
    let folder = Folder::new();
    folder.write("odd.mlir", text);
    folder.output(&["export", "odd.mlir", "-o", "odd.spv"]);
    folder
}

/// The output as text, once it is known to have nothing in it that a terminal would act on.
#[track_caller]
fn harmless(output: Vec<u8>) -> String {
    let text = String::from_utf8(output).unwrap();
    let acts = |letter: char| letter.is_control() && letter != '\n' || "\u{2028}\u{202E}\u{FFFF}".contains(letter);
    assert!(!text.contains(acts) && !text.contains("N\n"), "{text:?}");
    text
}

#[test]
fn in_a_round_trip() {
    let folder = folder();
    folder.write("again.mlir", harmless(folder.output(&["import", "odd.spv"])));
    let binary = folder.output(&["export", "again.mlir"]);
    assert_eq!(binary, folder.read("odd.spv"));
    for number in 0..6 {
        let name = [format!("{NAME}{number}").as_bytes(), b"\xFF\0"].concat();
        assert!(binary.windows(name.len()).any(|bytes| bytes == name), "{number}");
    }
}

#[test]
fn in_llvm_ir() {
    let text = harmless(folder().output(&["llvm", "odd.spv"]));
    assert!(text.contains(r#"@"\22a'\"#) && text.lines().all(|line| line.matches('"').count() % 2 == 0), "{text}");
}

#[test]
fn in_tables_and_json() {
    let folder = folder();
    assert_eq!(harmless(folder.output(&["info", "odd.spv"])).matches(r"\N\n\r\t\u{1b}[2J").count(), 5);
    let json: Value = serde_json::from_slice(&folder.output(&["info", "--format=json", "odd.spv"])).unwrap();
    let places = [
        "entry_points/0/name",
        "bindings/0/name",
        "bindings/0/type",
        "bindings/0/members/0/name",
        "spec_constants/0/name",
    ];
    for (number, place) in places.into_iter().enumerate() {
        assert_eq!(json.pointer(&format!("/{place}")), Some(&read_back(number).into()));
    }
}

#[test]
fn in_a_page_and_a_graph() {
    let folder = folder();
    let page = harmless(folder.output(&["view", "odd.spv"]));
    assert!(page.contains("&lt;/script&gt;&lt;!-- &amp;lt;"));
    assert_eq!((page.matches("</script>").count(), page.matches("<!--").count()), (1, 0));
    let graph = harmless(folder.output(&["view", "--format=dot", "odd.spv"]));
    assert!(graph.contains(r#"label="@\"a'\\N\\n"#), "{graph}");
    for line in graph.lines().filter(|line| line.contains("label=")) {
        assert_eq!(line.replace(r"\\", "").replace(r#"\""#, "").matches('"').count(), 2, "{line}");
    }
}

#[test]
fn in_a_diff() {
    let folder = folder();
    folder.output(&["diff", "odd.mlir", "odd.spv"]);
    let text = String::from_utf8(folder.read("odd.mlir")).unwrap();
    for (from, to) in [("= 41", "= 42"), (r"1\FF", r"1\FE"), (r"2\FF", r"2\FE"), (r"3\FF", r"3\FE")] {
        folder.write("other.mlir", text.replace(from, to));
        let done = folder.run(&["diff", "odd.spv", "other.mlir"]);
        assert!(done.status.code() == Some(1) && harmless(done.stdout).contains(to), "{to}");
    }
}

#[test]
fn in_errors() {
    let folder = folder();
    let text = String::from_utf8(folder.read("odd.mlir")).unwrap();
    folder.write("unknown.mlir", text.replace("SpecConstant @\"", "SpecConstant @\"x"));
    folder.write("located.mlir", text.replace("Store \"StorageBuffer\" %0, %2", "Store \"StorageBuffer\" %0, %1"));
    folder.write("op.mlir", format!("{}() : () -> () // {}", spelled(0), NAME.replace(['\n', '\r'], "")));
    let commands = [
        &["check", "unknown.mlir"][..],
        &["opt", "unknown.mlir"],
        &["opt", "located.mlir"],
        &["export", "op.mlir"],
        &["link", "odd.spv", "odd.mlir"],
        &["run", "odd.spv", "--entry", NAME],
    ];
    for command in commands {
        let done = folder.run(command);
        assert!(done.status.code() == Some(1) && harmless(done.stderr).contains("error: "), "{command:?}");
    }
}

#[cfg(unix)]
#[test]
fn of_files() {
    let (folder, name) = (folder(), NAME.replace('/', "") + ".mlir");
    let [absent, nowhere] = [format!("{name}x"), format!("nowhere/{name}")];
    folder.write(&name, "oops");
    for command in [
        &["export", &name][..],
        &["check", "."],
        &["info", &absent],
        &["export", "odd.mlir", "-o", &nowhere],
        &["export", ".", "--out-dir=out"],
    ] {
        assert!(harmless(folder.run(command).stderr).contains(r"\N\n\r\t\u{1b}[2J"), "{command:?}");
    }
    let json: Value = serde_json::from_slice(&folder.run(&["check", "--format=json", &name]).stdout).unwrap();
    assert_eq!(json["files"][0]["path"], name);
    folder.write(&name, crate::SHADER);
    assert!(harmless(folder.run(&["diff", &name, "odd.spv"]).stdout).lines().nth(1) == Some("+++ odd.spv"));
    assert!(harmless(folder.output(&["view", &name])).contains("&lt;script&gt;&lt;!--"));
}
