//! Text that is large, deep or shared many times over.

use crate::Folder;

fn function(index: usize) -> String {
    let adds: String =
        (1..40).map(|at| format!("  %{at} = spirv.IAdd %{}, %k_{index} : i32 loc(#late)\n", at - 1)).collect();
    format!(
        "spirv.func @f{index}(%0: i32) \"None\" {{\n  %k_{index} = spirv.Constant {index} : i32\n{adds}  spirv.Return\n}}\n"
    )
}

#[test]
fn threads_change_neither_the_text_nor_the_error() {
    let folder = Folder::new();
    let functions: String = (0..700).map(function).collect();
    let text = format!("spirv.module Logical GLSL450 {{\n{functions}}}\n#late = loc(\"a\":1:2)");
    folder.write("many.mlir", &text);
    folder.write("bad.mlir", text.replace("Constant 650", "Constant x").replace("Constant 300", "Constant y"));
    for args in [
        &["many.mlir"][..],
        &["many.mlir", "--mlir-print-op-generic"],
        &["many.mlir", "--mlir-print-debuginfo"],
        &["bad.mlir"],
    ] {
        let [one, four] = ["1", "4"].map(|threads| folder.run(&[&["opt", "--threads", threads], args].concat()));
        assert_eq!(one.status.success(), args[0] == "many.mlir");
        assert!(one == four, "{args:?}");
    }
}

#[test]
fn a_module_that_is_written_while_it_is_verified_gives_the_same_binary_or_error() {
    let folder = Folder::new();
    let functions: String = (0..700).map(function).collect();
    let good = format!(
        "spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {{\n{functions}}}\n#late = loc(\"a\":1:2)"
    );
    let constant = |index: usize| format!("spirv.Constant {index} : i32\n");
    let add = |text: &str, index: usize, op: &str| text.replace(&constant(index), &(constant(index) + op + "\n"));
    let (broken, unwritable) = ("%b = \"spirv.FNegate\"(%0) : (i32) -> i32", "%u = spirv.SNegate %0 {odd} : i32");
    for (text, error) in [
        (good.clone(), ""),
        (add(&good, 0, broken), "'spirv.FNegate' op"),
        (add(&add(&good, 699, broken), 350, broken), "'spirv.FNegate' op"),
        (add(&good, 2, unwritable), "'odd' is not a decoration"),
        (add(&add(&good, 699, broken), 2, unwritable), "'spirv.FNegate' op"),
        (good.replace("@f699", "@f1"), "@f1 is already defined"),
    ] {
        folder.write("many.mlir", text);
        let [one, four] = ["1", "4"].map(|threads| folder.run(&["export", "--threads", threads, "many.mlir"]));
        let said = String::from_utf8_lossy(&one.stderr);
        assert!(one.status.success() == error.is_empty() && said.contains(error), "{error}: {said}");
        assert!(one == four, "{error}");
    }
}

/// One function of about a megabyte: `first` stands near its start, and `last` near its end.
fn long_function(first: &str, last: &str) -> String {
    let step = |at: usize| {
        let next = at + 1;
        format!(
            "  %r_{at} = spirv.mlir.selection -> i32 {{
    spirv.BranchConditional %c, ^yes, ^merge(%{at} : i32)
  ^yes:
    %inner = spirv.IAdd %{at}, %x : i32 loc(#late)
    spirv.Branch ^merge(%inner : i32)
  ^merge(%phi: i32):
    spirv.mlir.merge %phi : i32
  }}
  spirv.BranchConditional %c, ^bb{next}(%r_{at} : i32), ^end(%x : i32)
^bb{next}(%{next}: i32 loc(\"b\":{at}:1)):\n"
        )
    };
    let steps: String = (0..4500).map(step).collect();
    format!(
        "spirv.func @f(%x: i32, %c: i1) -> i32 \"None\" {{\n  %0 = spirv.Constant 1 : i32\n{first}\n{steps}{last}
  spirv.Branch ^end(%4500 : i32)\n^end(%result: i32):\n  spirv.ReturnValue %result : i32\n}}\n#late = loc(\"a\":1:2)"
    )
}

#[test]
fn threads_change_nothing_in_one_long_function() {
    let folder = Folder::new();
    for (first, last, error) in [
        ("", "", ""),
        ("", "spirv.BranchConditional %c, ^bb7(%x : i32), ^on\n^on:", ""),
        ("", "%x = spirv.Constant 2 : i32", "'%x' is defined twice"),
        ("", "spirv.mlir.selection {\n%r_3 = spirv.Constant 2 : i32\nspirv.mlir.merge }", "'%r_3' is defined twice"),
        ("", "spirv.Unreachable\n^bb7:", "'^bb7' is defined twice"),
        ("", "spirv.Branch ^nowhere\n^on:", "no block '^nowhere'"),
        ("", "%y = spirv.FNegate %r_2 : f32", "but is used as 'f32'"),
        ("", "%y = spirv.SNegate %missing : i32", "'%missing' is not defined"),
        ("%y = spirv.SNegate %r_4400 : i32", "", "not defined on every path"),
        ("", "%y = \"spirv.FNegate\"(%x) : (i32) -> i32", "must be"),
        ("", "spirv.mlir.selection {\n%y = \"spirv.FNegate\"(%x) : (i32) -> i32\nspirv.mlir.merge }", "must be"),
        ("", "spirv.Branch ^on\n^empty:\n^on:", "blocks is empty"),
        ("", "%y = spirv.SNegate %x : i32\n^on:", "is not a terminator"),
        ("", "spirv.Branch ^on(%c : i1)\n^on(%y: i32):", "block argument"),
    ] {
        folder.write("long.mlir", long_function(first, last));
        let run = |threads| folder.run(&["opt", "--threads", threads, "--mlir-print-debuginfo", "long.mlir"]);
        let [one, four] = ["1", "4"].map(run);
        let said = String::from_utf8_lossy(&one.stderr);
        assert!(one.status.success() == error.is_empty() && said.contains(error), "{last}: {said}");
        assert!(one == four, "{first}{last}");
    }
}

#[test]
fn parts_that_double_at_each_step_print_as_aliases() {
    let folder = Folder::new();
    let steps = |step: fn(usize, usize) -> String| (0..64).map(|at| step(at + 1, at)).collect::<String>();
    let types = steps(|new, old| format!("!t{new} = !spirv.struct<(!t{old}, !t{old})>\n"));
    let attrs = steps(|new, old| format!("#a{new} = [#a{old}, #a{old}]\n"));
    let locations = steps(|new, old| format!("#l{new} = loc(callsite(#l{old} at #l{old}))\n"));
    let first = "!t0 = f32\n#a0 = 1\n#l0 = loc(\"a\")\n";
    folder.write(
        "shared.mlir",
        format!("{first}{types}{attrs}{locations}func.func private @f(!t64) attributes {{a = #a64}} loc(#l64)"),
    );
    assert!(
        folder
            .output(&["opt", "--verify-roundtrip", "--mlir-print-debuginfo", "--mlir-print-local-scope", "shared.mlir"])
            .len()
            < 4 << 20
    );
}

#[test]
fn structs_that_all_point_at_each_other_print_as_aliases() {
    let folder = Folder::new();
    let members: Vec<_> =
        (0..20).map(|at| format!("!spirv.ptr<!spirv.struct<S{at}>, PhysicalStorageBuffer>")).collect();
    let structs: String =
        (0..20).map(|at| format!("!s{at} = !spirv.struct<S{at}, ({})>\n", members.join(", "))).collect();
    folder.write("cyclic.mlir", format!("{structs}func.func private @f(!s0)"));
    assert!(folder.output(&["opt", "--verify-roundtrip", "cyclic.mlir"]).len() < 1 << 16);
}

#[test]
fn nesting_past_the_limits_is_refused() {
    let folder = Folder::new();
    let chain: String = (0..2000).map(|at| format!("!t{} = !spirv.array<1 x !t{at}>\n", at + 1)).collect();
    for text in [
        format!("#a = {}", "[".repeat(100_000)),
        format!("!t = {}", "!spirv.ptr<".repeat(50_000)),
        format!("#l = loc({}", "\"a\"(".repeat(50_000)),
        format!("!t0 = f32\n{chain}"),
        "module {".repeat(100_000),
        "%0 = spirv.SpecConstantOperation wraps \"spirv.Not\"() ({".repeat(10_000),
    ] {
        folder.write("deep.mlir", text);
        folder.fails(&["opt", "deep.mlir"], "deeper than the limit");
    }
}

#[test]
fn a_huge_splat_stays_one_element() {
    let folder = Folder::new();
    folder.write("splat.mlir", "%0 = spirv.Constant dense<7> : !spirv.arm.tensor<2147483648xi32>");
    assert!(String::from_utf8(folder.output(&["opt", "splat.mlir"])).unwrap().contains("dense<7>"));
}
