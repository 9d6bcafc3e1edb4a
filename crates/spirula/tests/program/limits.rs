//! Input that stands for far more than it is, or that contains itself: it works, or an error names the cause.

use crate::Folder;
use spirula_ir::grammar::opcode::{self, *};

const INT: u32 = 1;
const TWO: u32 = 2;

/// A binary with [`INT`], [`TWO`] and these globals. The last of them, a type, gets a variable if `is_used`.
fn binary(globals: impl IntoIterator<Item = (u16, Vec<u32>)>, is_used: bool) -> Vec<u8> {
    let mut all = vec![
        (Capability, vec![1]),
        (MemoryModel, vec![0, 1]),
        (TypeInt, vec![INT, 32, 0]),
        (Constant, vec![INT, TWO, 2]),
    ];
    all.extend(globals);
    if is_used {
        all.extend([(TypePointer, vec![3, 6, all[all.len() - 1].1[0]]), (Variable, vec![3, 4, 6])]);
    }
    let mut words = vec![0x0723_0203, 0x1_0300, 0, 100_000, 0];
    for (opcode, operands) in all {
        words.push((operands.len() as u32 + 1) << 16 | u32::from(opcode));
        words.extend(operands);
    }
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

/// The id of the type before this one in a chain that starts at 10.
fn previous(id: u32) -> u32 {
    if id == 10 { INT } else { id - 1 }
}

fn holding(content: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    folder.write("in", content);
    folder
}

fn module(aliases: &str, body: &str) -> Folder {
    holding(format!("{aliases}spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {{\n{body}\n}}"))
}

#[test]
fn a_bound_of_four_billion_is_refused() {
    let header = [0x0723_0203, 0x1_0000, 0, 4_000_000_000, 0].map(u32::to_le_bytes);
    holding(header.concat()).fails(&["import", "in"], "id bound 4000000000 exceeds the limit");
}

#[test]
fn a_binary_type_nested_50_000_deep_is_refused() {
    type Instruction = (u16, Vec<u32>);
    let kinds: [fn(u32) -> Instruction; 3] = [
        |id| (TypeArray, vec![id, previous(id), TWO]),
        |id| (TypeStruct, vec![id, previous(id)]),
        |id| (TypePointer, vec![id, 6, previous(id)]),
    ];
    for kind in kinds {
        holding(binary((10..50_010).map(kind), true)).fails(&["import", "in"], "limit of 1024");
        holding(binary((10..265).map(kind), true)).output(&["import", "in"]);
    }
}

#[test]
fn binary_types_that_double_stay_shared() {
    let original = binary((10..74).map(|id| (TypeStruct, vec![id, previous(id), previous(id)])), true);
    let folder = holding(&original);
    folder.output(&["import", "in", "-o", "text"]);
    assert!(folder.output(&["export", "text"]).len() <= original.len());
    assert!(folder.output(&["llvm", "in"]).len() < 1 << 14);
    let lowered = folder.output(&["opt", "--convert-spirv-to-llvm", "text"]);
    assert!(lowered.len() < 1 << 20);
    assert_eq!(holding(&lowered).output(&["opt", "in"]), lowered);
}

#[test]
fn a_splat_of_two_billion_elements_is_not_written_out() {
    let ty = "!spirv.array<2147483648 x i32>";
    let constant = format!("%0 = spirv.Constant dense<7> : tensor<2147483648xi32> : {ty}");
    let folder = module("", &format!("spirv.func @f() -> {ty} \"None\" {{ {constant} spirv.ReturnValue %0 : {ty} }}"));
    folder.output(&["opt", "--canonicalize", "in"]);
    folder.fails(&["export", "in"], "limit");
    folder.fails(&["llvm", "in"], "limit");
}

#[test]
fn recursion_is_not_inlined() {
    let function = |index: usize, callee: usize| {
        let calls = format!("spirv.FunctionCall @f{callee}() : () -> ()\n").repeat(2);
        format!("spirv.func @f{index}() \"None\" {{ {calls} spirv.Return }}\n")
    };
    for length in [1, 64] {
        let ring: String = (0..length).map(|index| function(index, (index + 1) % length)).collect();
        let text = String::from_utf8(module("", &ring).output(&["opt", "--inline", "in"])).unwrap();
        assert_eq!(text.matches("FunctionCall").count(), 2 * length);
    }
}

#[test]
fn cycles_in_a_binary_are_refused() {
    let array = (TypeArray, vec![10, INT, TWO]);
    for cycle in [
        vec![(TypeStruct, vec![10, 11]), (TypeStruct, vec![11, 10])],
        vec![(TypeArray, vec![10, 10, TWO])],
        vec![(TypeArray, vec![10, INT, 11]), (ConstantNull, vec![10, 11])],
        vec![array, (ConstantComposite, vec![10, 11, 12, 12]), (ConstantComposite, vec![10, 12, 11, 11])],
    ] {
        holding(binary(cycle, false)).fails(&["import", "in"], "contains itself");
    }
}

#[test]
fn an_unused_constant_needs_its_type_and_its_parts() {
    for constant in [(Constant, vec![99, 11, 1]), (Undef, vec![99, 11]), (ConstantComposite, vec![10, 11, TWO, 99])] {
        holding(binary([(TypeArray, vec![10, INT, TWO]), constant], false)).fails(&["import", "in"], "nothing defines");
    }
}

#[test]
fn cycles_in_text_are_refused() {
    let variable =
        |name, other| format!("spirv.GlobalVariable @{name} initializer(@{other}) : !spirv.ptr<i32, Private>\n");
    module("", &(variable('a', 'b') + &variable('b', 'a'))).fails(&["export", "in"], "in terms of itself");
    for member in ["!spirv.struct<S>", "!spirv.array<2 x !spirv.struct<S>>"] {
        let folder =
            module("", &format!("spirv.GlobalVariable @a : !spirv.ptr<!spirv.struct<S, ({member})>, Uniform>"));
        folder.fails(&["export", "in"], "contains itself");
        folder.fails(&["opt", "--decorate-spirv-composite-type-layout", "in"], "contains itself");
    }
}

#[test]
fn a_long_ring_of_structs_reads_back() {
    let link =
        |at| format!("!s{at} = !spirv.struct<S{at}, (!spirv.ptr<!spirv.struct<S{}>, Uniform>)>\n", (at + 1) % 3000);
    module(&(0..3000).map(link).collect::<String>(), "spirv.GlobalVariable @a : !spirv.ptr<!s0, Uniform>").output(&[
        "opt",
        "--verify-roundtrip",
        "in",
    ]);
}

#[test]
fn open_brackets_and_regions_are_refused_by_their_limit() {
    for open in ["[", "{a = ", "tuple<", "!spirv.ptr<", "!spirv.struct<(", "() -> (", "#spirv.replicate<"] {
        holding(format!("module attributes {{a.a = {}", open.repeat(100_000))).fails(&["opt", "in"], "limit of 1024");
    }
    holding(format!("#a = dense<{}", "[".repeat(100_000))).fails(&["opt", "in"], "limit of 1024");
    for open in ["module {", "spirv.mlir.selection {"] {
        holding(open.repeat(100_000)).fails(&["opt", "in"], "limit of 2048");
    }
}

#[test]
fn a_text_type_nested_50_000_deep_is_refused() {
    let nested = format!("{}i32{}", "!spirv.array<1 x ".repeat(50_000), ">".repeat(50_000));
    let aliases: String = (0..50_000).map(|at| format!("!t{} = !spirv.array<1 x !t{at}>\n", at + 1)).collect();
    let named_first: String =
        (0..50_000).map(|at| format!("!t{at} = !spirv.struct<S{at}, (!spirv.struct<S{}>)>\n", at + 1)).collect();
    for text in [
        format!("!t = {nested}\n"),
        format!("!t0 = i32\n{aliases}"),
        named_first + "!last = !spirv.struct<S50000, (i32)>\n",
    ] {
        module(&text, "").fails(&["opt", "in"], "limit of 1024");
    }
}

#[test]
fn structs_that_are_linked_by_pointers_do_not_nest() {
    const PHYSICAL: u32 = 5349;
    let (structs, pointer) = (10..3010, |id: u32| id + 10_000);
    let forward = structs.clone().map(|id| (TypeForwardPointer, vec![pointer(id), PHYSICAL]));
    let link = |id| {
        [
            (TypeStruct, vec![id, if id == 10 { INT } else { pointer(id - 1) }]),
            (TypePointer, vec![pointer(id), PHYSICAL, id]),
        ]
    };
    let folder = holding(binary(forward.chain(structs.flat_map(link)), true));
    folder.output(&["import", "in", "-o", "text"]);
    folder.output(&["opt", "text", "-o", "again"]);
    assert!(folder.output(&["export", "again"]).len() > 3000 * 7 * 4);
}

#[test]
fn aliases_that_double_stay_shared() {
    let step = |at| format!("!t{0} = !spirv.array<2 x !t{at}>\n#a{0} = [#a{at}, #a{at}]\n", at + 1);
    let aliases = format!("!t0 = i32\n#a0 = 1 : i32\n{}", (0..64).map(step).collect::<String>());
    let folder = module(&aliases, "spirv.GlobalVariable @a {initial_value = #a64} : !spirv.ptr<!t64, Private>");
    assert!(folder.output(&["opt", "--verify-roundtrip", "in"]).len() < 1 << 20);
    assert!(folder.output(&["export", "in"]).len() < 1 << 12);
}

fn with_string(mut words: Vec<u32>, length: usize) -> Vec<u32> {
    spirula_ir::grammar::words::push_string(&mut words, &vec![b'x'; length]);
    words
}

/// A function that has these instructions, and a variable with the id 20.
fn function(annotation: (u16, Vec<u32>), code: impl IntoIterator<Item = (u16, Vec<u32>)>) -> Folder {
    let start = [
        annotation,
        (TypePointer, vec![19, 6, INT]),
        (Variable, vec![19, 20, 6]),
        (TypeVoid, vec![21]),
        (TypeFunction, vec![22, 21]),
        (Function, vec![21, 23, 0, 22]),
        (Label, vec![24]),
    ];
    holding(binary(start.into_iter().chain(code).chain([(Return, vec![]), (FunctionEnd, vec![])]), false))
}

#[test]
fn a_long_name_is_kept_once() {
    let folder = function((Name, with_string(vec![20], 200_000)), vec![(Store, vec![20, TWO]); 1000]);
    folder.output(&["import", "in", "-o", "text"]);
    assert!(folder.read("text").len() < 2 << 20);
    assert_eq!(folder.output(&["export", "text"]).iter().filter(|&&byte| byte == b'x').count(), 200_000);
}

#[test]
fn long_text_that_would_be_repeated_is_refused() {
    let file = (opcode::String, with_string(vec![30], 200_000));
    let code = |count| [(Line, vec![30, 1, 1])].into_iter().chain(vec![(Store, vec![20, TWO]); count]);
    function(file.clone(), code(10)).output(&["import", "in"]);
    function(file, code(10_000)).fails(&["import", "in"], "limit of 268435456 bytes");
    let group = [
        (DecorateString, with_string(vec![30, 5635], 200_000)),
        (DecorationGroup, vec![30]),
        (GroupDecorate, [vec![30], vec![TWO; 1000]].concat()),
    ];
    holding(binary(group, false)).fails(&["import", "in"], "decoration groups expand past the limit");
}

#[test]
fn the_universal_limits_are_allowed() {
    let (depth, cases) = (100..100 + 1023, 2000..2000 + 16_383);
    let open = |id| [(SelectionMerge, vec![id + 50_000, 0]), (Switch, vec![TWO, id]), (Label, vec![id])];
    let close = |id| [(Branch, vec![id + 50_000]), (Label, vec![id + 50_000])];
    let switch = [TWO, 30].into_iter().chain(cases.clone().flat_map(|id| [id, id])).collect();
    let code = (depth.clone().flat_map(open).chain(depth.rev().flat_map(close)))
        .chain([(SelectionMerge, vec![30, 0]), (Switch, switch)])
        .chain(cases.flat_map(|id| [(Label, vec![id]), (Branch, vec![30])]))
        .chain([(Label, vec![30])]);
    let folder = function((Name, with_string(vec![20], 65_535)), code);
    let text = folder.output(&["import", "in"]);
    assert_eq!(text.windows(20).filter(|window| window == b"spirv.mlir.selection").count(), 1024);
    folder.write("text", text);
    assert!(folder.output(&["export", "text"]).len() >= folder.read("in").len());
    let members = holding(binary([(TypeStruct, [vec![10], vec![INT; 16_383]].concat())], true));
    members.output(&["import", "in", "-o", "text"]);
    assert!(members.output(&["export", "text"]).len() > 4 * 16_383);
}
