//! The logical layout: the order of a module's sections, and of the instructions in a block.

use crate::validator::Validator;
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

fn needs_block(inst: Inst<'_>) -> bool {
    use Class::*;
    match inst.grammar().class {
        Memory => !matches!(inst.opcode, Variable | UntypedVariableKHR),
        Arithmetic | Atomic | Barrier | Bit | Composite | ControlFlow | Conversion | Derivative => true,
        Group | Image | NonUniform | Primitive | RelationalAndLogical | Tensor | DeviceSideEnqueue => true,
        _ => matches!(inst.opcode, Nop | FunctionCall | FunctionParameter | GraphInputARM | GraphSetOutputARM),
    }
}

fn ends_block(inst: Inst<'_>) -> bool {
    matches!(inst.opcode, Branch | BranchConditional | Switch | Return | ReturnValue | Kill | Unreachable)
        || matches!(
            inst.opcode,
            TerminateInvocation | IgnoreIntersectionKHR | TerminateRayKHR | EmitMeshTasksEXT | AbortKHR
        )
}

impl Validator<'_> {
    pub(super) fn check_sections(&self) {
        let mut models = self.globals().filter(|inst| inst.opcode == MemoryModel);
        match (models.next(), self.instructions().next()) {
            (Some(_), _) => models.for_each(|inst| self.fail(inst, "a module has only one")),
            (None, first) => self.fail_also(first.unwrap_or(self.def(0)), "the module has no OpMemoryModel".into()),
        }
        let mut previous = Nop;
        let (mut latest, mut routines) = (None::<(LayoutSection, Inst<'_>)>, self.index.routines.iter().peekable());
        for inst in self.instructions() {
            while routines.next_if(|routine| routine.end < inst.offset).is_some() {}
            let routine = routines.peek().filter(|routine| routine.start <= inst.offset);
            if routine.is_some_and(|routine| routine.start < inst.offset) {
                self.require(section_of(inst).is_none(), inst, "it cannot stand in a function or a graph");
                continue;
            }
            self.require(!needs_block(inst), inst, "it cannot stand outside a function");
            let continues = matches!(std::mem::replace(&mut previous, inst.opcode), Source | SourceContinued);
            self.require(continues || inst.opcode != SourceContinued, inst, "it must follow an OpSource");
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
                self.require(self.describes_code(inst) != Some(true), inst, "it cannot stand outside a function");
            }
        }
        self.routines(Function).for_each(|(_, body)| self.check_blocks(body));
    }

    /// For a debug instruction, whether it is about the code around it, and not about a declaration.
    fn describes_code(&self, inst: Inst<'_>) -> Option<bool> {
        use spirula_ir::grammar::shader_debug::*;
        let number =
            self.extended(inst, InstructionSet::ShaderDebug).or(self.extended(inst, InstructionSet::CLDebug))?;
        Some(matches!(
            number,
            DebugScope | DebugNoScope | DebugDeclare | DebugValue | DebugLine | DebugNoLine | DebugFunctionDefinition
        ))
    }

    fn check_blocks<'a>(&self, body: impl Iterator<Item = Inst<'a>>) {
        let (mut blocks, mut previous, mut merge) = (0, Function, None::<Inst<'_>>);
        let mut open = None;
        for inst in body {
            match inst.opcode {
                Label => self.require_closed(open.replace(inst)),
                FunctionParameter => self.require(blocks == 0, inst, "the parameters must come before the first block"),
                Line | NoLine => {}
                _ if self.describes_code(inst) == Some(false) => {
                    self.fail(inst, "it must stand among the types, not in a function")
                }
                _ if open.is_none() => {
                    self.require(self.describes_code(inst).is_some(), inst, "it must be in a block, after an OpLabel");
                }
                _ if ends_block(inst) => open = None,
                _ => {}
            }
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
        self.require_closed(open);
    }

    fn require_closed(&self, open: Option<Inst<'_>>) {
        if let Some(label) = open {
            self.fail(label, "its block must end in a branch, a return or another terminator");
        }
    }
}
