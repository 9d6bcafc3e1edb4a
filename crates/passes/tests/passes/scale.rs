//! Large and deep inputs.

use crate::{optimize, parse, print, run};

/// Functions that each call the one before, `calls` times.
fn chain(length: usize, calls: usize, visibility: &str) -> String {
    let function = |index: usize| {
        let call = format!("spirv.FunctionCall @f{}() : () -> ()\n", index.wrapping_sub(1)).repeat(if index == 0 {
            0
        } else {
            calls
        });
        let visibility = if index + 1 == length { "public" } else { visibility };
        format!(
            "spirv.func @f{index}() \"None\" attributes {{sym_visibility = \"{visibility}\"}} {{\n{call}spirv.EmitVertex\nspirv.Return\n}}\n"
        )
    };
    format!("spirv.module Logical GLSL450 {{\n{}}}", (0..length).map(function).collect::<String>())
}

#[test]
fn a_long_private_chain_becomes_one_function() {
    let text = optimize("inline", &chain(1500, 1, "private"));
    assert_eq!((text.matches("spirv.func").count(), text.matches("EmitVertex").count()), (1, 1500));
}

#[test]
fn inlining_that_doubles_at_each_step_stops_at_the_limit() {
    let mut module = parse(&chain(64, 2, "public"));
    let (_, error) = run("inline{default-pipeline=}", &mut module);
    assert!(error.unwrap().contains("past the limit"));
}

#[test]
fn deep_nesting_takes_no_deep_stack() {
    let open = "spirv.mlir.selection {\nspirv.BranchConditional %c, ^a, ^m\n^a:\n".repeat(1000);
    let close = "spirv.Branch ^m\n^m:\nspirv.mlir.merge\n}\n".repeat(1000);
    let text = format!(
        "spirv.module Logical GLSL450 {{ spirv.func @deep(%c: i1) \"None\" {{\n{open}spirv.EmitVertex\n{close}spirv.Return }}
        spirv.func @main(%c: i1) \"None\" {{ spirv.FunctionCall @deep(%c) : (i1) -> () spirv.Return }} }}"
    );
    let mut module = parse(&text);
    assert_eq!(run("inline,cse,spirv-canonicalize-gl,spirv-repair", &mut module).1, None);
    assert_eq!(print(&module).matches("EmitVertex").count(), 2);
}

/// The module is large enough for threads, and each function alone is not.
#[test]
fn threads_give_what_one_thread_gives() {
    let function = |index: usize| {
        let step = |step: usize| {
            format!(
                "%c{step} = spirv.Constant {} : i32\n%v{} = spirv.IAdd %c{step}, %v{step} : i32\n",
                index * step % 7,
                step + 1
            )
        };
        let steps: String = (0..300).map(step).collect();
        format!("spirv.func @f{index}(%v0: i32) -> i32 \"None\" {{\n{steps}spirv.ReturnValue %v300 : i32\n}}\n")
    };
    let lines = |text: String| text.lines().map(|line| line.trim().to_owned()).collect::<Vec<_>>();
    let body = |functions: String| {
        let all = lines(optimize("canonicalize,cse", &format!("module {{\n{functions}}}")));
        all[1..all.len() - 1].to_vec()
    };
    assert_eq!(body((0..40).map(function).collect()), (0..40).map(function).flat_map(body).collect::<Vec<_>>());
}

#[test]
fn chains_of_inserts_that_share_their_start_do_not_each_repeat_it() {
    let insert = |name: &str, into: usize| {
        format!("%{name} = spirv.CompositeInsert %x, %a{into}[{into} : i32] : i32 into !spirv.array<300 x i32>\n")
    };
    let start: String = (0..299).map(|index| insert(&format!("a{}", index + 1), index)).collect();
    let ends: String = (0..300).map(|index| insert(&format!("b{index}"), 299)).collect();
    let function =
        format!("spirv.func @f(%a0: !spirv.array<300 x i32>, %x: i32) \"None\" {{ {start}{ends} spirv.Return }}");
    let text = optimize("spirv-rewrite-inserts", &format!("spirv.module Logical GLSL450 {{ {function} }}"));
    assert!(text.matches("CompositeConstruct").count() < 40);
}

/// Each variable is alive across all the selections, and each selection writes one.
#[test]
fn a_variable_gets_a_phi_only_where_it_is_written() {
    let each = |line: fn(usize) -> String| (0..2000).map(line).collect::<String>();
    let variables = each(|n| format!("%v{n} = spirv.Variable : !spirv.ptr<i32, Function>\n"));
    let selections = each(|n| {
        format!(
            "spirv.mlir.selection {{ spirv.BranchConditional %c, ^a, ^m
            ^a: spirv.Store \"Function\" %v{n}, %x : i32 spirv.Branch ^m
            ^m: spirv.mlir.merge }}\n"
        )
    });
    let reads = each(|n| format!("%r{n} = spirv.Load \"Function\" %v{n} : i32\n"));
    let function = format!("spirv.func @f(%c: i1, %x: i32) \"None\" {{ {variables}{selections}{reads} spirv.Return }}");
    let text = optimize("spirv-promote-variables", &format!("spirv.module Logical GLSL450 {{ {function} }}"));
    assert_eq!([text.matches("Variable").count(), text.matches("spirv.mlir.selection -> i32 {").count()], [0, 2000]);
}
