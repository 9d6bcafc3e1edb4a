//! The logical layout: the order of a module's sections, and of the instructions in a block.

use crate::validator::{Validator, operand};
use spirula_decode::index::Inst;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{Class, InstructionSet};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum LayoutSection {
    Capabilities,
    Extensions,
    Imports,
    Model,
    SamplerAddressing,
    EntryPoints,
    Modes,
    Sources,
    Names,
    Processes,
    Annotations,
    Globals,
    Declarations,
    Definitions,
    Graphs,
}

/// The section of an instruction that cannot stand in a function.
fn section_of(inst: Inst<'_>) -> Option<LayoutSection> {
    Some(match (inst.opcode, inst.grammar().class) {
        (Capability | ConditionalCapabilityINTEL, _) => LayoutSection::Capabilities,
        (Extension | ConditionalExtensionINTEL, _) => LayoutSection::Extensions,
        (ExtInstImport, _) => LayoutSection::Imports,
        (MemoryModel, _) => LayoutSection::Model,
        (SamplerImageAddressingModeNV, _) => LayoutSection::SamplerAddressing,
        (EntryPoint | ConditionalEntryPointINTEL, _) => LayoutSection::EntryPoints,
        (ExecutionMode | ExecutionModeId, _) => LayoutSection::Modes,
        (String | Source | SourceContinued | SourceExtension, _) => LayoutSection::Sources,
        (Name | MemberName, _) => LayoutSection::Names,
        (ModuleProcessed, _) => LayoutSection::Processes,
        (_, Class::Annotation) => LayoutSection::Annotations,
        (_, Class::TypeDeclaration | Class::ConstantCreation) => LayoutSection::Globals,
        (GraphEntryPointARM | GraphARM, _) => LayoutSection::Graphs,
        _ => return None,
    })
}

/// Whether an instruction only annotates a module, and so belongs to its start.
pub fn is_preamble(inst: Inst<'_>) -> bool {
    section_of(inst).is_some_and(|section| section < LayoutSection::Globals)
}

pub fn needs_block(inst: Inst<'_>) -> bool {
    use Class::*;
    match inst.grammar().class {
        Memory => !matches!(inst.opcode, Variable | UntypedVariableKHR),
        Arithmetic | Atomic | Barrier | Bit | Composite | ControlFlow | Conversion | Derivative => true,
        Group | Image | NonUniform | Primitive | RelationalAndLogical | Tensor => true,
        _ => matches!(inst.opcode, FunctionCall | FunctionParameter | GraphInputARM | GraphSetOutputARM),
    }
}

impl Validator<'_> {
    pub fn check_layout(&self) {
        let (mut latest, mut routines) = (None::<(LayoutSection, Inst<'_>)>, self.index.routines.iter().peekable());
        for inst in self.instructions() {
            while routines.next_if(|routine| routine.end < inst.offset).is_some() {}
            let routine = routines.peek().filter(|routine| routine.start <= inst.offset);
            if routine.is_some_and(|routine| routine.start < inst.offset) {
                self.require(section_of(inst).is_none(), inst, "it cannot stand in a function or a graph");
                continue;
            }
            self.require(!needs_block(inst), inst, "it cannot stand outside a function");
            let section = match (section_of(inst), routine) {
                (Some(section), _) => section,
                (None, Some(routine)) => {
                    let has_blocks = self.index.between(inst.offset, routine.end).any(|inner| inner.opcode == Label);
                    if has_blocks { LayoutSection::Definitions } else { LayoutSection::Declarations }
                }
                // Decorations may name these, so they may stand among them.
                _ if matches!(inst.opcode, AliasDomainDeclINTEL..=AliasScopeListDeclINTEL) => continue,
                _ if self.is_debug(inst) && latest.is_some_and(|(section, _)| section > LayoutSection::Globals) => {
                    continue;
                }
                _ => LayoutSection::Globals,
            };
            match latest {
                Some((reached, _))
                    if section == LayoutSection::Declarations && reached == LayoutSection::Definitions =>
                {
                    self.fail(inst, "a function without a body must come before those that have one");
                }
                Some((reached, first)) if section < reached => {
                    self.fail(inst, format!("it must come before every Op{}", first.grammar().name()));
                }
                Some((reached, _)) if section == reached => {}
                _ => latest = Some((section, inst)),
            }
            if matches!(inst.opcode, ExtInst | ExtInstWithForwardRefsKHR) {
                self.require(self.is_debug(inst), inst, "only a non-semantic one can stand outside a function");
            }
        }
        self.routines(Function).for_each(|(_, body)| self.check_blocks(body));
    }

    /// Whether an instruction is a line, debug information or otherwise without semantics.
    fn is_debug(&self, inst: Inst<'_>) -> bool {
        if !matches!(inst.opcode, ExtInst | ExtInstWithForwardRefsKHR) {
            return matches!(inst.opcode, Line | NoLine);
        }
        let name = self.set_name(operand(inst, 0));
        InstructionSet::is_non_semantic(&name)
            || InstructionSet::imported_as(&name).is_some_and(InstructionSet::is_descriptive)
    }

    /// The start of an imported set's name, which is enough to tell the known sets apart.
    pub fn set_name(&self, id: u32) -> Vec<u8> {
        let words = self.def(id).operands().iter().take(16);
        words.flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect()
    }

    fn check_blocks<'a>(&self, body: impl Iterator<Item = Inst<'a>>) {
        let (mut blocks, mut previous, mut merge) = (0, Function, None::<Inst<'_>>);
        for inst in body {
            match merge.take().map(|merge| (merge, merge.opcode, inst.opcode)) {
                None | Some((_, _, BranchConditional) | (_, LoopMerge, Branch) | (_, SelectionMerge, Switch)) => {}
                Some((merge, LoopMerge, _)) => self.fail(merge, "an OpBranch or an OpBranchConditional must follow it"),
                Some((merge, ..)) => self.fail(merge, "an OpBranchConditional or an OpSwitch must follow it"),
            }
            match inst.opcode {
                Label => blocks += 1,
                SelectionMerge | LoopMerge => merge = Some(inst),
                Phi => self.require(matches!(previous, Label | Phi), inst, "the phis must come first in their block"),
                Variable | UntypedVariableKHR => self.require(
                    blocks == 1 && matches!(previous, Label | Variable | UntypedVariableKHR),
                    inst,
                    "a function's variables must come first in its first block",
                ),
                _ if self.is_debug(inst) => continue,
                _ => {}
            }
            previous = inst.opcode;
        }
    }
}
