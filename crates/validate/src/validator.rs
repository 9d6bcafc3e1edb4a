//! What every rule asks about a module. An id or an operand that is missing reads as nothing, never as a panic.

use crate::contents::{self, Contents};
use spirula_decode::Error;
use spirula_decode::annotations::Annotations;
use spirula_decode::index::{Index, Inst};
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::words::HEADER_WORDS;
use spirula_ir::target::{TargetEnv, Vce};
use spirula_ir::{Map, Set};
use std::cell::RefCell;

const NOTHING: Inst<'static> = Inst { offset: 0, opcode: Nop, words: &[] };

pub struct Validator<'a> {
    pub index: &'a Index<'a>,
    pub annotations: Annotations,
    pub declared: TargetEnv,
    pub addressing_model: u32,
    /// The pointers that have an `OpTypeForwardPointer`.
    pub forward_pointers: Set<u32>,
    pub contents: Map<u32, Contents>,
    pub decorated: Set<(u32, u32)>,
    errors: RefCell<Vec<Error>>,
}

/// An operand after the result type and the result, or 0.
pub fn operand(inst: Inst<'_>, position: usize) -> u32 {
    inst.operands().get(position).copied().unwrap_or(0)
}

/// The operands from a position on.
pub fn operands_from<'a>(inst: Inst<'a>, position: usize) -> &'a [u32] {
    inst.operands().get(position..).unwrap_or_default()
}

impl<'a> Validator<'a> {
    pub fn new(index: &'a Index<'a>) -> Result<Self, Box<Error>> {
        let mut triple = Vce { version: index.version, ..Vce::default() };
        let (mut addressing_model, mut forward_pointers) = (0, Set::default());
        for inst in index.globals.iter().map(|&offset| index.at(offset as usize)) {
            match inst.opcode {
                Capability | ConditionalCapabilityINTEL => triple.capabilities.extend(inst.words.last()),
                MemoryModel => addressing_model = operand(inst, 0),
                TypeForwardPointer => _ = forward_pointers.insert(operand(inst, 0)),
                _ => {}
            }
        }
        let (annotations, declared) = (Annotations::new(index)?, TargetEnv::new(&triple));
        let (contents, decorated, errors) = Default::default();
        let validator =
            Self { index, annotations, declared, addressing_model, forward_pointers, contents, decorated, errors };
        let contents = contents::find(validator.globals(), &validator.declared);
        Ok(Self { contents, decorated: validator.find_decorated(), ..validator })
    }

    pub fn contents(&self, ty: u32) -> Contents {
        self.contents.get(&ty).copied().unwrap_or_default()
    }

    pub fn into_errors(self) -> Vec<Error> {
        let mut errors = self.errors.into_inner();
        errors.sort_by_key(|error| error.word_offset);
        errors.dedup_by_key(|error| error.word_offset);
        errors
    }

    #[cold]
    pub fn fail(&self, inst: Inst<'_>, message: impl Into<std::string::String>) {
        self.errors.borrow_mut().push(*inst.error(message));
    }

    #[inline]
    pub fn require(&self, holds: bool, inst: Inst<'_>, message: &str) {
        if !holds {
            self.fail(inst, message);
        }
    }

    pub fn has_any(&self, capabilities: &[u32]) -> bool {
        capabilities.iter().any(|&capability| self.declared.has_capability(capability))
    }

    pub fn instructions(&self) -> impl Iterator<Item = Inst<'a>> {
        self.index.between(HEADER_WORDS, self.index.words.len())
    }

    /// The instructions at module scope, annotations aside, with the first of each function and graph.
    pub fn globals(&self) -> impl Iterator<Item = Inst<'a>> {
        self.index.globals.iter().map(|&offset| self.index.at(offset as usize))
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

    /// The value of an integer constant that cannot be specialized.
    pub fn integer(&self, id: u32) -> Option<u64> {
        let constant = Some(self.def(id)).filter(|_| self.type_of(id).opcode == TypeInt)?;
        match constant.opcode {
            Constant => Some(u64::from(operand(constant, 1)) << 32 | u64::from(operand(constant, 0))),
            ConstantNull => Some(0),
            _ => None,
        }
    }

    /// Whether an id is a constant of a signed type, and below zero.
    pub fn is_negative(&self, id: u32) -> bool {
        let ty = self.type_of(id);
        let sign_bit = if operand(ty, 0) > 32 { 63 } else { 31 };
        operand(ty, 1) == 1 && self.integer(id).is_some_and(|value| value >> sign_bit == 1)
    }

    /// Whether a constant instruction gives an id. It may be specialized.
    pub fn is_constant(&self, id: u32) -> bool {
        let name = self.def(id).grammar().name();
        name.starts_with("Constant") || name.starts_with("SpecConstant")
    }

    pub fn is_scalar(&self, ty: u32) -> bool {
        matches!(self.def(ty).opcode, TypeBool | TypeInt | TypeFloat)
    }

    /// The element of an array, sized or not.
    pub fn array_element(&self, ty: u32) -> Option<u32> {
        let array = self.def(ty);
        matches!(array.opcode, TypeArray | TypeRuntimeArray).then(|| operand(array, 0))
    }

    /// What is left of a type without the arrays around it.
    pub fn without_arrays(&self, ty: u32) -> u32 {
        let inward = std::iter::successors(Some(ty), |&outer| self.array_element(outer));
        inward.take(spirula_ir::limits::TYPE_DEPTH).last().unwrap_or(ty)
    }
}
