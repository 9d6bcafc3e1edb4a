//! What is known about the module as a whole: its index, and what its ids at module scope have become.
//!
//! It is complete before any function is read, so the threads that read functions can share it.

use crate::index::{Index, Inst};
use crate::notes::Annotations;
use crate::{Options, Result};
use spirula_ir::grammar::InstructionSet;
use spirula_ir::{Attr, Context, Loc, Map, Str, Type, limits};

/// An imported instruction set.
#[derive(Clone, Copy)]
pub struct Import {
    pub name: Str,
    pub known: Option<InstructionSet>,
}

pub struct Reader<'a> {
    pub context: &'a Context,
    pub index: &'a Index<'a>,
    pub options: Options,
    pub annotations: Annotations,
    pub imports: Map<u32, Import>,
    /// Whether anything at module scope refers to a value inside a function.
    pub has_anchors: bool,
    /// By id, the attribute that stands for a type, a string, a symbol or an anchored value. Plain constants
    /// have none: they are read from the words where they are used.
    entities: Vec<Option<Attr>>,
}

impl<'a> Reader<'a> {
    pub fn new(context: &'a Context, index: &'a Index<'a>, options: Options) -> Result<Self> {
        let annotations = Annotations::new(index)?;
        Ok(Self {
            context,
            index,
            options,
            annotations,
            imports: Map::default(),
            has_anchors: false,
            entities: vec![None; index.bound()],
        })
    }

    #[inline]
    pub fn entity(&self, id: u32) -> Option<Attr> {
        *self.entities.get(id as usize)?
    }

    /// `id` must be defined.
    pub fn set_entity(&mut self, id: u32, entity: Attr) {
        self.entities[id as usize] = Some(entity);
    }

    #[inline]
    pub fn ty(&self, id: u32, user: Inst<'_>) -> Result<Type> {
        self.entity(id).and_then(Attr::as_type).ok_or_else(|| user.error(format!("the id {id} is not a type")))
    }

    /// The type of the value that an instruction defines.
    #[inline]
    pub fn type_of(&self, inst: Inst<'_>) -> Result<Type> {
        self.ty(inst.result_type().ok_or_else(|| inst.error("its result is used as a value, and is not one"))?, inst)
    }

    pub fn import(&self, id: u32, user: Inst<'_>) -> Result<Import> {
        self.imports
            .get(&id)
            .copied()
            .ok_or_else(|| user.error(format!("the id {id} is not an imported instruction set")))
    }

    /// The location that an `OpLine` gives.
    pub fn line(&self, inst: Inst<'_>) -> Result<Option<Loc>> {
        let [file, line, column] = inst.exactly()?;
        let file = self
            .entity(file)
            .and_then(Attr::as_string)
            .ok_or_else(|| inst.error(format!("the id {file} is not a string")))?;
        let length = self.context.bytes(file).len();
        if length > limits::REPEATED_NAME
            && length.saturating_mul(self.index.instruction_count) > limits::REPEATED_FILE_BYTES
        {
            let limit = limits::REPEATED_FILE_BYTES;
            return Err(inst.error(format!("its file's name, repeated on each op, is past the limit of {limit} bytes")));
        }
        Ok(self.options.debug_info.then(|| self.context.file_loc(file, line, column)))
    }
}
