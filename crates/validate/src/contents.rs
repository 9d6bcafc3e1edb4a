//! What each type holds at any depth, pointers aside. Types share their parts, so this is worked out once.

use spirula_decode::index::Inst;
use spirula_ir::Map;
use spirula_ir::grammar::capability::{Float16, Int8, Int16, Shader};
use spirula_ir::grammar::opcode::*;
use spirula_ir::target::TargetEnv;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Contents {
    pub has_matrix: bool,
    /// It holds a number whose width the capabilities allow in memory, and not in computations.
    pub is_for_storage_only: bool,
    pub struct_depth: usize,
}

/// By the id of each type that holds anything of note.
pub fn find<'a>(globals: impl Iterator<Item = Inst<'a>>, declared: &TargetEnv) -> Map<u32, Contents> {
    let mut found = Map::<u32, Contents>::default();
    for inst in globals.filter(|inst| inst.grammar().declares_type()) {
        let (needed, parts) = match (inst.opcode, inst.operands()) {
            (TypeInt, [8, _]) => (Some(Int8), &[][..]),
            (TypeInt, [16, _]) => (Some(Int16), &[][..]),
            (TypeFloat, [16]) => (Some(Float16), &[][..]),
            (TypeVector | TypeMatrix | TypeArray | TypeRuntimeArray, _) => {
                (None, inst.operands().get(..1).unwrap_or_default())
            }
            (TypeStruct, members) => (None, members),
            _ => continue,
        };
        let mut own = Contents {
            has_matrix: inst.opcode == TypeMatrix,
            is_for_storage_only: needed
                .is_some_and(|needed| declared.has_capability(Shader) && !declared.has_capability(needed)),
            struct_depth: 0,
        };
        for part in parts.iter().filter_map(|part| found.get(part)) {
            own.has_matrix |= part.has_matrix;
            own.is_for_storage_only |= part.is_for_storage_only;
            own.struct_depth = own.struct_depth.max(part.struct_depth);
        }
        // The limit counts only structs that are members of each other.
        own.struct_depth = if inst.opcode == TypeStruct { own.struct_depth + 1 } else { 0 };
        if own != Contents::default() {
            found.insert(inst.words[0], own);
        }
    }
    found
}
