//! Kernels written as text: odd names, and input that stands for far more than it is.

use crate::{bytes, run_file};

fn run(aliases: &str, entry: &str, globals: &str, code: &str, flags: &[&str]) -> Result<Vec<u8>, String> {
    let text = format!(
        r#"{aliases}
        spirv.module Logical GLSL450 {{
          {globals}
          spirv.func @{entry}() "None" {{ {code} spirv.Return }}
          spirv.EntryPoint "GLCompute" @{entry}
          spirv.ExecutionMode @{entry} "LocalSize", 1, 1, 1
        }}"#
    );
    let flags = [flags, &["--buffer", "0.0=zeros:4", "--out", "0.0=out"]].concat();
    run_file("in.mlir".as_ref(), &flags, &[("in.mlir", text.as_bytes())], "out")
}

pub fn names_stay_text() {
    let buffer = r#"@"\22 -o x\0A\5C</script>\FF\C3\A9""#;
    let globals = format!(
        r#"spirv.GlobalVariable {buffer} bind(0, 0) : !buffer
        spirv.SpecConstant @"$(seven)" = 0 : i32
        spirv.func @memcpy() -> i32 "None" {{ %x = spirv.mlir.referenceof @"$(seven)" : i32 spirv.ReturnValue %x : i32 }}
        spirv.func @llvm.trap() -> i32 "None" {{ %x = spirv.FunctionCall @memcpy() : () -> i32 spirv.ReturnValue %x : i32 }}
        spirv.func @main() -> i32 "None" {{ %x = spirv.FunctionCall @llvm.trap() : () -> i32 spirv.ReturnValue %x : i32 }}"#
    );
    let code = format!(
        r#"%zero = spirv.Constant 0 : i32
        %base = spirv.mlir.addressof {buffer} : !buffer
        %p = spirv.AccessChain %base[%zero] : !buffer, i32 -> !spirv.ptr<i32, StorageBuffer>
        %x = spirv.FunctionCall @main() : () -> i32
        spirv.Store "StorageBuffer" %p, %x : i32"#
    );
    let aliases = "!buffer = !spirv.ptr<!spirv.struct<(i32 [0])>, StorageBuffer>";
    let flags = ["--entry=--version; \"\n", "--spec", "$(seven)=7"];
    assert_eq!(run(aliases, r#""--version; \22\0A""#, &globals, &code, &flags), Ok(bytes(&[7])));
}

pub fn calls_that_double_stop_at_a_limit() {
    let function = |level: usize| {
        let calls = format!("spirv.FunctionCall @f{}() : () -> ()\n", level + 1).repeat(if level < 64 { 2 } else { 0 });
        format!("spirv.func @f{level}() \"None\" {{ {calls} spirv.Return }}\n")
    };
    let functions: String = (0..=64).map(function).collect();
    let said = run("", "main", &functions, "spirv.FunctionCall @f0() : () -> ()", &[]).unwrap_err();
    assert!(said.contains("with its calls inlined, the kernel is past the limit"), "{said}");
}

pub fn large_copies_stop_at_a_limit() {
    let rows = "!spirv.array<60000 x !spirv.array<60000 x !spirv.struct<()>, stride=16>, stride=960000>";
    let pairs: String =
        (0..15).map(|level| format!("!t{} = !spirv.struct<(!t{level}, !t{level})>\n", level + 1)).collect();
    for (array, cause) in [(rows, "65536 scalars"), ("!t15", "1048576 ops")] {
        let aliases = format!(
            "!t0 = f32\n{pairs}!data = !spirv.struct<({array} [0])>\n!buffer = !spirv.ptr<!data, StorageBuffer>"
        );
        let load = "%p = spirv.mlir.addressof @b : !buffer\n%x = spirv.Load \"StorageBuffer\" %p : !data\n";
        let code = load.to_owned() + &"spirv.Store \"StorageBuffer\" %p, %x : !data\n".repeat(1000);
        let said = run(&aliases, "main", "spirv.GlobalVariable @b bind(0, 0) : !buffer", &code, &[]).unwrap_err();
        assert!(said.contains(cause), "{said}");
    }
}

pub fn what_is_not_implemented_is_refused_by_name() {
    let store = |decorations: &str| {
        format!(
            r#"%zero = spirv.Constant 0 : i32
            %x = spirv.IAdd %zero, %zero {decorations} : i32"#
        )
    };
    let clock = r#"%scope = spirv.Constant 3 : i32
        %time = "spirv.ReadClockKHR"(%scope) : (i32) -> i64"#;
    for (globals, code, name) in [
        ("", clock.to_owned(), "'spirv.ReadClockKHR' cannot be run"),
        ("", store("{saturated_conversion}"), "the decoration SaturatedConversion"),
        (r#"spirv.ExecutionMode @main "RoundingModeRTZ", 64"#, store(""), "the execution mode RoundingModeRTZ 64"),
    ] {
        let said = run("", "main", globals, &code, &[]).unwrap_err();
        assert!(said.contains(name), "{said}");
    }
}
