//! Input that stands for far more than it is, or that contains itself: it works, or an error names the cause.

use crate::Folder;
use spirula_ir::grammar::opcode::*;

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
    folder.fails(&["llvm", "in"], "limit");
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
