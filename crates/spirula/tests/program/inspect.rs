//! `check` on folders, and `diff`.

use crate::{Folder, SHADER};

const DECLARATIONS: [&str; 6] = [
    "spirv.GlobalVariable @spirv_var_0 : !spirv.ptr<i32, Private>",
    "spirv.GlobalVariable @spirv_var_1 : !spirv.ptr<i32, Private>",
    "spirv.GlobalVariable @data bind(0, 1) : !spirv.ptr<!spirv.struct<Data, (i32 [0]), Block>, StorageBuffer>",
    r#"spirv.func @main() "None" {
      %a = spirv.mlir.addressof @spirv_var_0 : !spirv.ptr<i32, Private>
      %x = spirv.Load "Private" %a : i32
      %b = spirv.mlir.addressof @spirv_var_1 : !spirv.ptr<i32, Private>
      %y = spirv.Load "Private" %b : i32
      %c = spirv.Constant 41 : i32
      %d = spirv.ISub %x, %y : i32
      %e = spirv.IMul %d, %c : i32
      spirv.Store "Private" %a, %e : i32
      spirv.Return
    }"#,
    r#"spirv.EntryPoint "GLCompute" @main"#,
    r#"spirv.ExecutionMode @main "LocalSize", 8, 1, 1"#,
];

fn module(declarations: &[&str]) -> String {
    format!("spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {{\n{}\n}}", declarations.join("\n"))
}

/// The lines that are removed and added.
fn changes(flags: &[&str], old: &str, new: &str) -> Vec<String> {
    let folder = Folder::new();
    folder.write("old.mlir", old);
    folder.write("new.mlir", new);
    let done = folder.run(&[&["diff", "old.mlir", "new.mlir"], flags].concat());
    let text = String::from_utf8(done.stdout).unwrap();
    let changed = text.lines().skip(2).filter(|line| line.starts_with(['+', '-']));
    let changed: Vec<_> = changed.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(done.status.code(), Some(i32::from(!changed.is_empty())), "{}", String::from_utf8_lossy(&done.stderr));
    changed
}

#[test]
fn diff_ignores_order_and_made_up_names() {
    let (old, mut declarations) = (module(&DECLARATIONS), DECLARATIONS);
    declarations.reverse();
    assert_eq!(changes(&[], &old, &module(&declarations).replace("var_0", "var_9")), [""; 0]);
}

#[test]
fn diff_ignores_names_on_request() {
    let old = module(&DECLARATIONS);
    let new = old.replace("@data", "@buffer").replace("Data", "Buffer").replace("%y : i32", "%y : i32 loc(\"a\":1:2)");
    assert_eq!(changes(&["--ignore-debug"], &old, &new), [""; 0]);
    assert_ne!(changes(&[], &old, &new), [""; 0]);
}

#[test]
fn diff_ignores_the_debug_instructions_of_graphs_on_request() {
    let note = r#""spirv.ExtInst"() <{instruction = 2 : i32, instruction_set = "NonSemantic.Graph.DebugInfo.1",
        operands = ["model.mlir:2:3", #spirv.anchor<"difference">], sym_name = "note"}> : () -> ()"#;
    let new =
        module(&[&DECLARATIONS[..], &[note]].concat()).replace("%x, %y", r#"%x, %y {debug.anchor = "difference"}"#);
    assert_eq!(changes(&["--ignore-debug"], &module(&DECLARATIONS), &new), [""; 0]);
    assert_ne!(changes(&[], &module(&DECLARATIONS), &new), [""; 0]);
}

#[test]
fn diff_shows_one_change_as_one() {
    let old = module(&DECLARATIONS);
    assert_eq!(
        changes(&[], &old, &old.replace("41", "42")),
        ["- %5 = spirv.Constant 41 : i32", "+ %5 = spirv.Constant 42 : i32"]
    );
    assert_eq!(
        changes(&[], &old, &old.replace("%b =", "%z = spirv.Not %x : i32\n%b =")),
        ["+ %new0 = spirv.Not %1 : i32"]
    );
    let used_twice = old.replace("%x, %y", "%x, %c");
    assert_eq!(changes(&[], &used_twice, &used_twice.replace("41", "42")).len(), 2);
}

#[test]
fn diff_of_large_modules_looks_into_equal_bodies_if_their_names_differ_in_meaning() {
    let function = |number: usize| {
        let (variable, pointer) = (number % 2, "!spirv.ptr<i32, Private>");
        let stores = "spirv.Store \"Private\" %p, %x : i32\n".repeat(40);
        format!(
            "spirv.func @f{number}() \"None\" {{\n%p = spirv.mlir.addressof @spirv_var_{variable} : {pointer}\n\
             %x = spirv.Constant {number} : i32\n{stores}spirv.Return\n}}"
        )
    };
    let variables = |first: &str, second: &str| {
        format!(
            "spirv.GlobalVariable @spirv_var_0 {first} : !spirv.ptr<i32, Private>\nspirv.GlobalVariable @spirv_var_1 {second} : !spirv.ptr<i32, Private>"
        )
    };
    let functions = (0..200).map(function).collect::<Vec<_>>().join("\n");
    let old = module(&[&variables("{volatile}", ""), &functions]);
    assert_eq!(changes(&[], &old, &old.replace("Constant 77 ", "Constant 777 ")).len(), 2);
    assert_eq!(changes(&[], &old, &old.replace("spirv_var_1", "spirv_var_2")), [""; 0]);
    assert_ne!(changes(&[], &old, &module(&[&variables("", "{volatile}"), &functions])), [""; 0]);
}

#[test]
fn deep_nesting_costs_no_more_for_each_level() {
    let nested = |depth: usize, innermost: &str| {
        let open = "spirv.mlir.selection {\nspirv.BranchConditional %c, ^then, ^merge\n^then:\n".repeat(depth);
        let close = "spirv.Branch ^merge\n^merge:\nspirv.mlir.merge\n}\n".repeat(depth);
        module(&[&format!("spirv.func @f(%c: i1) \"None\" {{\n{open}{innermost}\n{close}spirv.Return\n}}")])
    };
    let added = changes(&[], &nested(200, ""), &nested(200, "%not = spirv.LogicalNot %c : i1"));
    assert!(matches!(&added[..], [only] if only.starts_with("+ %new0 = spirv.LogicalNot")), "{added:?}");
    let [low, middle, high] = [100, 200, 300].map(|depth| {
        let folder = Folder::new();
        folder.write("deep.mlir", nested(depth, ""));
        folder.output(&["view", "deep.mlir"]).len()
    });
    assert!(low < middle && high - middle < (middle - low) * 11 / 10, "{low}, {middle}, {high}");
}

#[test]
fn diff_finds_each_change_of_meaning() {
    let writable = module(&DECLARATIONS);
    let without_version = writable.replace("requires #spirv.vce<v1.3, [Shader], []>", "");
    let edits = [
        ("%x, %y", "%y, %x"),
        ("%a, %e", "%b, %e"),
        ("addressof @spirv_var_1", "addressof @spirv_var_0"),
        ("bind(0, 1)", "bind(1, 0)"),
        ("[0]", "[4]"),
        ("@main", "@other"),
        ("8, 1", "1, 8"),
        ("ISub %x, %y", "ISub %x, %y {no_signed_wrap}"),
    ];
    for old in [writable, without_version] {
        for (from, to) in edits {
            assert_ne!(changes(&["--ignore-debug"], &old, &old.replace(from, to)), [""; 0], "{from} to {to}");
        }
    }
}

#[test]
fn diff_exits_with_2_on_trouble() {
    let folder = Folder::new();
    folder.write("bad.mlir", "spirv.module {");
    for other in ["bad.mlir", "absent.spv"] {
        assert_eq!(folder.run(&["diff", "shader.mlir", other]).status.code(), Some(2));
    }
}

#[test]
fn check_searches_folders_and_goes_on_after_errors() {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.path("deep/empty")).unwrap();
    (0..10).for_each(|number| folder.write(&format!("deep/{number}.mlir"), SHADER));
    folder.write("notes.txt", "not a module");
    folder.output(&["export", "shader.mlir", "-o", "shader.spv"]);
    assert_eq!(folder.output(&["check", "."]), b"12 files checked: no errors\n");

    folder.write("cut.spv", &folder.read("shader.spv")[..24]);
    folder.write("deep/3.mlir", "spirv.nonsense");
    let done = folder.run(&["check", ".", "absent.spv"]);
    assert_eq!((done.status.code(), &*done.stdout), (Some(1), &b"14 files checked: 3 errors in 3 files\n"[..]));
    folder.fails(&["check", "deep/empty"], "no .spv or .mlir or .vgf or .tosa files");
}

#[test]
fn text_that_a_module_shares_is_not_repeated_without_end() {
    let (folder, long) = (Folder::new(), "x".repeat(200_000));
    let doubling = |name: &str| {
        let steps: String = (0..64).map(|at| format!("!t{} = !spirv.struct<(!t{at}, !t{at})>\n", at + 1)).collect();
        let variable = "spirv.GlobalVariable @a bind(0, 0) : !spirv.ptr<!spirv.struct<(!t12, !t64)>, Uniform>";
        format!("!t0 = !spirv.struct<{name}, (i32)>\n{steps}{}", module(&[variable]))
    };
    folder.write("long.mlir", doubling(&long));
    folder.fails(&["info", "long.mlir"], "reflection exceeds the limit");
    folder.write("short.mlir", doubling("S"));
    assert!(folder.output(&["view", "short.mlir"]).len() < 1 << 20);
    assert!(!changes(&[], &doubling("S"), &doubling("S").replace("bind(0, 0)", "bind(0, 1)")).is_empty());

    // Each line has a location of its own, and each of those spells out the name of the file.
    let nots: String = (1..400).map(|at| format!("%{at} = spirv.Not %x : i32 loc(\"file\":{at}:1)\n")).collect();
    folder.write("lines.mlir", module(&[&format!("spirv.func @f(%x: i32) \"None\" {{ {nots} spirv.Return }}")]));
    let binary = folder.output(&["export", "lines.mlir"]);
    let at = binary.windows(4).position(|word| word == b"file").unwrap();
    let first_word = spirula_ir::grammar::words::first_word(spirula_ir::grammar::opcode::String, 4 + long.len() / 4);
    folder.write(
        "lines.spv",
        [&binary[..at - 8], &first_word.to_le_bytes(), &binary[at - 4..at], long.as_bytes(), &binary[at..]].concat(),
    );
    folder.fails(&["view", "lines.spv"], "text exceeds the limit");
}
