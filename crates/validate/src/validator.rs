//! What every rule asks about a module. An id or an operand that is missing reads as nothing, never as a panic.

use crate::tables::{Contents, Faults, Holds, Names, Reach};
use crate::{Api, Options};
use spirula_decode::Error;
use spirula_decode::annotations::payload;
use spirula_decode::index::{Index, Inst};
use spirula_decode::notes::Annotations;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::words::HEADER_WORDS;
use spirula_ir::grammar::{Class, InstructionSet, Version, addressing_model, decoration};
use spirula_ir::target::{TargetEnv, Vce};
use spirula_ir::{Map, Set};
use std::cell::{OnceCell, RefCell};

const NOTHING: Inst<'static> = Inst { offset: 0, opcode: Nop, words: &[] };

/// An imported set of extended instructions.
#[derive(Clone, Copy, Default)]
pub struct Import {
    pub known: Option<InstructionSet>,
    pub is_non_semantic: bool,
}

/// One decoration of an id or of a member, given directly or through a group.
#[derive(Clone, Copy)]
pub struct Applied<'a> {
    pub member: Option<u32>,
    pub kind: u32,
    /// Its first parameter, or 0.
    pub value: u32,
    pub inst: Inst<'a>,
}

pub struct Validator<'a> {
    pub index: &'a Index<'a>,
    pub options: Options,
    pub declared: TargetEnv,
    pub addressing_model: u32,
    pub memory_model: u32,
    pub imports: Map<u32, Import>,
    /// The pointers that have an `OpTypeForwardPointer`.
    pub forward_pointers: Set<u32>,
    /// The first execution mode of each kind, by its function and that kind.
    pub modes: Map<(u32, u32), Inst<'a>>,
    pub notes: Annotations,
    /// The first decoration of each kind, by its id, its member and that kind.
    applied: Map<(u32, Option<u32>, u32), Applied<'a>>,
    /// Each struct with the kinds of its members' decorations.
    on_members: Set<(u32, u32)>,
    pub contents: Map<u32, Contents>,
    pub held_anywhere: Holds,
    pub reach: Reach<'a>,
    pub names: OnceCell<Names>,
    /// Whether each entry point has an execution mode for its size.
    pub are_all_sized: OnceCell<bool>,
    pub source_lengths: OnceCell<Map<u32, Vec<u32>>>,
    /// For each pair of types that was compared, whether they differ only in decorations.
    pub logical_matches: RefCell<Map<(u32, u32), bool>>,
    pub faults: RefCell<Faults>,
}

/// An operand after the result type and the result, or 0.
#[inline]
pub fn operand(inst: Inst<'_>, position: usize) -> u32 {
    inst.operands().get(position).copied().unwrap_or(0)
}

/// The operands from a position on.
pub fn operands_from<'a>(inst: Inst<'a>, position: usize) -> &'a [u32] {
    inst.operands().get(position..).unwrap_or_default()
}

/// The start of a literal string: as much as a message quotes.
pub fn text(words: &[u32]) -> String {
    const QUOTED_WORDS: usize = 64;
    let bytes = words.iter().take(QUOTED_WORDS).flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
    String::from_utf8_lossy(&bytes.collect::<Vec<_>>()).into_owned()
}

pub fn is_variable(inst: Inst<'_>) -> bool {
    matches!(inst.opcode, Variable | UntypedVariableKHR)
}

pub fn is_pointer(ty: Inst<'_>) -> bool {
    matches!(ty.opcode, TypePointer | TypeUntypedPointerKHR)
}

impl<'a> Validator<'a> {
    pub fn new(index: &'a Index<'a>, options: Options) -> Result<Self, Box<Error>> {
        let mut triple = Vce { version: index.version, ..Vce::default() };
        let mut this = Self {
            index,
            options,
            declared: TargetEnv::new(&triple),
            addressing_model: 0,
            memory_model: 0,
            imports: Map::default(),
            forward_pointers: Set::default(),
            modes: Map::default(),
            notes: Annotations::new(index)?,
            applied: Map::default(),
            on_members: Set::default(),
            contents: Map::default(),
            held_anywhere: Holds::empty(),
            reach: Reach::default(),
            names: OnceCell::new(),
            are_all_sized: OnceCell::new(),
            source_lengths: OnceCell::new(),
            logical_matches: RefCell::default(),
            faults: RefCell::default(),
        };
        for inst in this.globals() {
            match inst.opcode {
                Capability | ConditionalCapabilityINTEL => triple.capabilities.extend(inst.words.last()),
                Extension => triple.extensions.push(text(inst.words)),
                ConditionalExtensionINTEL => triple.extensions.push(text(operands_from(inst, 1))),
                MemoryModel => (this.addressing_model, this.memory_model) = (operand(inst, 0), operand(inst, 1)),
                TypeForwardPointer => _ = this.forward_pointers.insert(operand(inst, 0)),
                ExecutionMode | ExecutionModeId => {
                    _ = this.modes.entry((operand(inst, 0), operand(inst, 1))).or_insert(inst)
                }
                ExtInstImport => {
                    let name = text(inst.operands()).into_bytes();
                    let (known, is_non_semantic) =
                        (InstructionSet::imported_as(&name), InstructionSet::is_non_semantic(&name));
                    this.imports.insert(inst.words[0], Import { known, is_non_semantic });
                }
                _ => {}
            }
        }
        this.declared = TargetEnv::new(&triple);
        (this.applied, this.on_members) = this.index_decorations();
        this.contents = this.find_contents();
        this.held_anywhere = this.contents.values().map(|contents| contents.holds).collect();
        this.reach = this.find_reach();
        Ok(this)
    }

    #[allow(clippy::type_complexity, reason = "they are the types of two fields")]
    fn index_decorations(&self) -> (Map<(u32, Option<u32>, u32), Applied<'a>>, Set<(u32, u32)>) {
        let (mut applied, mut on_members) = (Map::default(), Set::default());
        for id in self.annotated_ids() {
            for it in self.decorations(id) {
                applied.entry((id, it.member, it.kind)).or_insert(it);
                on_members.extend(it.member.map(|_| (id, it.kind)));
            }
        }
        (applied, on_members)
    }

    #[inline]
    pub fn has(&self, capability: u32) -> bool {
        self.declared.has_capability(capability)
    }

    pub fn has_any(&self, capabilities: &[u32]) -> bool {
        capabilities.iter().any(|&capability| self.has(capability))
    }

    /// Whether the module is SPIR-V 1.`minor` or later.
    pub fn is_since(&self, minor: u8) -> bool {
        self.index.version >= Version::new(1, minor)
    }

    #[inline]
    pub fn is_vulkan(&self) -> bool {
        matches!(self.options.target.api, Api::Vulkan(_))
    }

    /// Whether the target is a Vulkan before 1.`minor`.
    pub fn is_vulkan_before(&self, minor: u8) -> bool {
        matches!(self.options.target.api, Api::Vulkan(version) if version.minor < minor)
    }

    pub fn is_opencl(&self) -> bool {
        matches!(self.options.target.api, Api::OpenCl { .. })
    }

    /// The width of a kernel's pointers, and of its `size_t`.
    pub fn address_width(&self) -> Option<u32> {
        match self.addressing_model {
            addressing_model::Physical32 => Some(32),
            addressing_model::Physical64 => Some(64),
            _ => None,
        }
    }

    pub fn instructions(&self) -> impl Iterator<Item = Inst<'a>> + use<'a> {
        self.index.between(HEADER_WORDS, self.index.words.len())
    }

    /// The instructions at module scope, annotations aside, with the first of each function and graph.
    pub fn globals(&self) -> impl Iterator<Item = Inst<'a>> + use<'a> {
        let index = self.index;
        index.globals.iter().map(|&offset| index.at(offset as usize))
    }

    pub fn annotations(&self) -> impl Iterator<Item = Inst<'a>> {
        self.index.annotations.iter().map(|&offset| self.index.at(offset as usize))
    }

    /// The ids that have a name or a decoration, in the order of their definitions.
    pub fn annotated_ids(&self) -> impl Iterator<Item = u32> {
        self.instructions().filter_map(Inst::result).filter(|&id| self.notes.has_any(id))
    }

    /// The first instruction of each function or graph, and those between that and its end.
    pub fn routines(&self, opcode: u16) -> impl Iterator<Item = (Inst<'a>, impl Iterator<Item = Inst<'a>>)> {
        let all = self.index.routines.iter().map(|routine| (self.index.at(routine.start), routine.end));
        all.filter(move |(header, _)| header.opcode == opcode)
            .map(|(header, end)| (header, self.index.between(header.end(), end)))
    }

    /// The definition of an id; an `OpNop` if it has none.
    #[inline]
    pub fn def(&self, id: u32) -> Inst<'a> {
        match self.index.offset_of(id) {
            0 => NOTHING,
            offset => self.index.at(offset),
        }
    }

    /// The id of a value's type, or 0.
    #[inline]
    pub fn type_id(&self, value: u32) -> u32 {
        self.def(value).result_type().unwrap_or(0)
    }

    #[inline]
    pub fn type_of(&self, value: u32) -> Inst<'a> {
        self.def(self.type_id(value))
    }

    /// The storage class of a value that is a pointer.
    pub fn storage_of(&self, value: u32) -> Option<u32> {
        Some(self.type_of(value)).filter(|&ty| is_pointer(ty)).map(|pointer| operand(pointer, 0))
    }

    /// The type that a value points at, if it is a typed pointer.
    pub fn pointee_of(&self, value: u32) -> Option<u32> {
        Some(self.type_of(value)).filter(|ty| ty.opcode == TypePointer).map(|pointer| operand(pointer, 1))
    }

    /// The type of what a variable holds, or 0.
    pub fn held_by(&self, variable: Inst<'_>) -> u32 {
        match variable.opcode {
            Variable => self.pointee_of(variable.words[1]).unwrap_or(0),
            UntypedVariableKHR => operand(variable, 1),
            _ => 0,
        }
    }

    /// The value of an integer constant that cannot be specialized.
    pub fn integer(&self, id: u32) -> Option<u64> {
        let constant = Some(self.def(id)).filter(|_| self.type_of(id).opcode == TypeInt)?;
        match constant.opcode {
            Constant => Some(u64::from(operand(constant, 1)) << 32 | u64::from(operand(constant, 0))),
            ConstantNull => Some(0),
            _ => None,
        }
    }

    /// The same, if it fits a word.
    pub fn word(&self, id: u32) -> Option<u32> {
        self.integer(id)?.try_into().ok()
    }

    /// Whether an id is a constant of a signed type, and below zero.
    pub fn is_negative(&self, id: u32) -> bool {
        let ty = self.type_of(id);
        let sign_bit = if operand(ty, 0) > 32 { 63 } else { 31 };
        operand(ty, 1) == 1 && self.integer(id).is_some_and(|value| value >> sign_bit == 1)
    }

    /// Whether a constant instruction gives an id. It may be specialized.
    pub fn is_constant(&self, id: u32) -> bool {
        let definition = self.def(id);
        definition.grammar().class == Class::ConstantCreation
            || matches!(definition.opcode, ConstantFunctionPointerINTEL | ConstantStringAMDX | SpecConstantStringAMDX)
            || matches!(definition.opcode, SpecConstantTargetINTEL..=SpecConstantCapabilitiesINTEL)
    }

    pub fn is_specialized(&self, id: u32) -> bool {
        self.def(id).grammar().name().starts_with("SpecConstant")
    }

    pub fn is_type(&self, id: u32) -> bool {
        let grammar = self.def(id).grammar();
        grammar.has_result && !grammar.has_type && grammar.declares_type()
    }

    pub fn is_scalar(&self, ty: u32) -> bool {
        matches!(self.def(ty).opcode, TypeBool | TypeInt | TypeFloat)
    }

    /// The element of an array, sized or not.
    pub fn array_element(&self, ty: u32) -> Option<u32> {
        let array = self.def(ty);
        matches!(array.opcode, TypeArray | TypeRuntimeArray).then(|| operand(array, 0))
    }

    /// The set of an extended instruction.
    #[inline]
    pub fn import_of(&self, inst: Inst<'_>) -> Option<Import> {
        let is_extended = matches!(inst.opcode, ExtInst | ExtInstWithForwardRefsKHR);
        is_extended.then(|| self.imports.get(&operand(inst, 0)).copied())?
    }

    /// The number of an instruction within an extended set, if it is of that set.
    pub fn extended(&self, inst: Inst<'_>, set: InstructionSet) -> Option<u16> {
        self.import_of(inst).filter(|import| import.known == Some(set)).and_then(|_| operand(inst, 1).try_into().ok())
    }

    /// Whether an instruction is a line, debug information or otherwise without semantics.
    #[inline]
    pub fn is_debug(&self, inst: Inst<'_>) -> bool {
        let describes = |it: Import| it.is_non_semantic || it.known.is_some_and(InstructionSet::is_descriptive);
        matches!(inst.opcode, Line | NoLine) || self.import_of(inst).is_some_and(describes)
    }

    /// The decorations of an id and of its members.
    pub fn decorations(&self, id: u32) -> impl Iterator<Item = Applied<'a>> {
        self.notes.of(id).filter_map(|note| {
            let inst =
                Some(self.index.at(note.offset as usize)).filter(|it| !matches!(it.opcode, Name | MemberName))?;
            let (&kind, parameters) = payload(inst).split_first()?;
            Some(Applied { member: note.member, kind, value: parameters.first().copied().unwrap_or(0), inst })
        })
    }

    pub fn applied(&self, id: u32, member: Option<u32>, kind: u32) -> Option<Applied<'a>> {
        self.applied.get(&(id, member, kind)).copied()
    }

    /// The first parameter of a decoration of an id or of a member.
    pub fn decoration(&self, id: u32, member: Option<u32>, kind: u32) -> Option<u32> {
        self.applied(id, member, kind).map(|applied| applied.value)
    }

    /// Whether an id, or a member of it, has a decoration.
    pub fn is_decorated(&self, id: u32, kind: u32) -> bool {
        self.notes.has_any(id)
            && (self.applied.contains_key(&(id, None, kind)) || self.on_members.contains(&(id, kind)))
    }

    /// The type of an id's linkage, if it has one.
    pub fn linkage(&self, id: u32) -> Option<u32> {
        self.applied(id, None, decoration::LinkageAttributes)?.inst.words.last().copied()
    }

    pub fn is_built_in_struct(&self, ty: u32) -> bool {
        self.def(ty).opcode == TypeStruct && self.is_decorated(ty, decoration::BuiltIn)
    }

    pub fn has_mode(&self, function: u32, mode: u32) -> bool {
        self.modes.contains_key(&(function, mode))
    }
}
