//! The rules for names and decorations: what each may be applied to, and which may not be repeated or given together.

use crate::validator::{Validator, operand, operands_from};
use spirula_decode::annotations::payload;
use spirula_decode::index::Inst;
use spirula_ir::grammar::capability::Shader;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{Class, EnumKind, decoration, linkage_type};
use spirula_ir::{Map, Set};

/// Of each pair, an id or a member may have one.
const RIVALS: [[u32; 2]; 4] = [
    [decoration::Block, decoration::BufferBlock],
    [decoration::Restrict, decoration::Aliased],
    [decoration::RestrictPointer, decoration::AliasedPointer],
    [decoration::RowMajor, decoration::ColMajor],
];

fn is_single(kind: u32) -> bool {
    use decoration::*;
    matches!(kind, ArrayStride | Component | Location | MatrixStride | Offset)
}

/// What a decoration of a whole id needs its target to be, if that is not so.
fn misplaced(kind: u32, target: u16) -> Option<&'static str> {
    use decoration::*;
    let (fits, wanted) = match kind {
        Block | BufferBlock => (target == TypeStruct, "a struct type"),
        SpecId => {
            (matches!(target, SpecConstant | SpecConstantTrue | SpecConstantFalse), "a scalar specialization constant")
        }
        Location | Binding | DescriptorSet => (matches!(target, Variable | UntypedVariableKHR), "a variable"),
        _ => return None,
    };
    (!fits).then_some(wanted)
}

impl<'a> Validator<'a> {
    /// The member that each decoration of an id is for, its kind, and its instruction.
    fn decorations(&self, id: u32) -> impl Iterator<Item = (Option<u32>, u32, Inst<'a>)> {
        let notes = self.annotations.of(id).map(|note| (note.member, self.index.at(note.offset as usize)));
        let decorations = notes.filter(|(_, inst)| !matches!(inst.opcode, Name | MemberName));
        decorations.filter_map(|(member, inst)| Some((member, *payload(inst).first()?, inst)))
    }

    /// Whether an id, or a member of it, has a decoration.
    pub fn is_decorated(&self, id: u32, wanted: u32) -> bool {
        self.decorated.contains(&(id, wanted))
    }

    /// Each id with the kinds of its decorations and those of its members.
    pub fn find_decorated(&self) -> Set<(u32, u32)> {
        let ids = self.instructions().filter_map(Inst::result).filter(|&id| self.annotations.has_any(id));
        ids.flat_map(|id| self.decorations(id).map(move |(_, kind, _)| (id, kind))).collect()
    }

    /// The type of an id's linkage, if it has one.
    pub fn linkage(&self, id: u32) -> Option<u32> {
        let (.., inst) = self.decorations(id).find(|&(_, kind, _)| kind == decoration::LinkageAttributes)?;
        inst.words.last().copied()
    }

    pub fn is_built_in_struct(&self, ty: u32) -> bool {
        self.def(ty).opcode == TypeStruct && self.is_decorated(ty, decoration::BuiltIn)
    }

    pub fn check_decorations(&self) {
        for inst in self.index.annotations.iter().map(|&offset| self.index.at(offset as usize)) {
            if matches!(inst.opcode, GroupDecorate | GroupMemberDecorate) {
                let is_group = |&id: &u32| self.def(id).opcode == DecorationGroup;
                self.require(is_group(&operand(inst, 0)), inst, "its first operand must be a decoration group");
                let has_group = inst.opcode == GroupDecorate && operands_from(inst, 1).iter().any(is_group);
                self.require(!has_group, inst, "a group cannot be applied to a group");
            }
        }
        // Each struct that is or holds a block.
        let mut blocks = Set::default();
        for (inst, id) in self.instructions().filter_map(|inst| Some((inst, inst.result()?))) {
            let is_block =
                self.annotations.has_any(id) && inst.opcode != DecorationGroup && self.check_target(inst, id);
            if inst.opcode == TypeStruct {
                let holds_block = inst.operands().iter().any(|&member| blocks.contains(&self.without_arrays(member)));
                self.require(!(is_block && holds_block), inst, "a Block or a BufferBlock cannot hold another");
                let holds_built_ins = inst.operands().iter().any(|&member| self.is_built_in_struct(member));
                self.require(!holds_built_ins, inst, "a struct of built-ins cannot be a member");
                blocks.extend((is_block || holds_block).then_some(id));
            }
        }
    }

    /// Checks the names and decorations of one id. True if they make it a block.
    fn check_target(&self, target: Inst<'a>, id: u32) -> bool {
        let members = if target.opcode == TypeStruct { self.index.continued_operands(target).len() } else { 0 };
        for note in self.annotations.of(id).filter(|note| note.member.is_some_and(|at| at as usize >= members)) {
            self.fail(self.index.at(note.offset as usize), "its target has no such member");
        }
        let mut applied = Map::default();
        for (member, kind, inst) in self.decorations(id) {
            let is_direct = member.is_none() && inst.words[0] == id;
            let name = || EnumKind::Decoration.describe(kind);
            let mut rivals =
                RIVALS.iter().filter(|pair| pair.contains(&kind)).flatten().filter(|&&other| other != kind);
            if let Some(&rival) = rivals.find(|&&rival| applied.contains_key(&(member, rival))) {
                self.fail(inst, format!("{} and {} exclude each other", name(), EnumKind::Decoration.describe(rival)));
            }
            let earlier = applied.insert((member, kind), inst);
            if earlier.is_some_and(|earlier| payload(earlier) != payload(inst)) && is_single(kind) {
                self.fail(inst, format!("its target already has another {}", name()));
            }
            if kind == decoration::FPRoundingMode && self.has_any(&[Shader]) {
                let is_conversion = target.grammar().class == Class::Conversion;
                self.require(is_conversion, inst, "in a shader, FPRoundingMode must decorate a conversion");
            }
            if let Some(wanted) = misplaced(kind, target.opcode).filter(|_| is_direct) {
                self.fail(inst, format!("{} must decorate {wanted}", name()));
            }
        }
        let built_ins =
            applied.keys().filter(|(member, kind)| member.is_some() && *kind == decoration::BuiltIn).count();
        self.require(built_ins == 0 || built_ins >= members, target, "either all members are built-ins, or none is");
        if self.linkage(id) == Some(linkage_type::Import) {
            let is_initialized = target.opcode == Variable && target.operands().len() > 1;
            self.require(!is_initialized, target, "an imported variable cannot have an initializer");
        }
        RIVALS[0].iter().any(|&kind| applied.contains_key(&(None, kind)))
    }
}
