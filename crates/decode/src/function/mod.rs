//! The third pass: the body of each function and graph.
//!
//! A function is read in steps. `blocks` finds its blocks and edges, and `constructs` decides which selection or loop
//! each block belongs to. `branches` then builds the regions, while `values` turns ordinary instructions into ops.
//! Last, `escapes` connects the values that are used outside the region that defines them.

mod blocks;
mod branches;
mod constructs;
mod escapes;
mod graph;
mod mlir_order;
mod sharing;
mod values;

pub use values::{inline_spec_operation, spec_operand_count};

use crate::Result;
use crate::annotations::Attrs;
use crate::constants::Constants;
use crate::index::{Inst, Routine};
use crate::instruction::Parts;
use crate::reader::Reader;
use blocks::BinaryBlocks;
use branches::BuiltBlocks;
use constructs::Nesting;
use escapes::Escapes;
use rayon::prelude::*;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::storage_class;
use spirula_ir::{Attr, Block, Body, Context, Loc, Origin, Str, Type, TypeKind, Value, names, parallel};

pub struct Read {
    pub body: Body,
    pub argument_attrs: Option<Attr>,
}

/// A place in the function: a block of the binary, and the construct that its ops go into.
#[derive(Clone, Copy, Default)]
struct Site {
    block: u32,
    construct: u32,
}

/// What an id that is defined in the function has become.
#[derive(Clone, Copy)]
enum Local {
    Pending,
    Value(Value, Site),
    /// An op whose void result is made only if something uses it.
    Void(spirula_ir::Op, Site),
}

/// Reads one function after another, reusing its buffers.
struct FunctionReader<'a> {
    reader: &'a Reader<'a>,
    context: &'a Context,
    routine: Routine,
    body: Body,
    cfg: BinaryBlocks,
    plan: Nesting,
    layout: BuiltBlocks,
    escapes: Escapes,
    /// By a third of the distance from the function's start: an instruction with a value has three words or more.
    locals: Vec<Local>,
    place: Site,
    /// Where ops are appended.
    current: Block,
    line: Option<Loc>,
    constants: Constants,
    parts: Parts,
    operands: Vec<Value>,
}

pub fn read_all(reader: &Reader<'_>) -> Result<Vec<Read>> {
    let routines = &reader.index.routines;
    if routines.len() > 1 && parallel::is_worthwhile(reader.index.instruction_count) {
        let read = parallel::in_batches(routines)
            .map_init(|| FunctionReader::new(reader), |worker, &routine| worker.read(routine));
        // Collected whole first, so that the error reported is the earliest.
        return read.collect::<Vec<_>>().into_iter().collect();
    }
    let mut worker = FunctionReader::new(reader);
    routines.iter().map(|&routine| worker.read(routine)).collect()
}

/// The type of a function or a graph, from the id of its `OpTypeFunction` or `OpTypeGraphARM`.
pub fn signature(reader: &Reader<'_>, inst: Inst<'_>, id: u32) -> Result<Type> {
    let (context, definition) = (reader.context, reader.index.definition(id, inst)?);
    let types = |ids: &[u32]| ids.iter().map(|&id| reader.ty(id, definition)).collect::<Result<Box<[Type]>>>();
    match (inst.opcode, definition.opcode, definition.operands()) {
        (Function, TypeFunction, &[result, ref inputs @ ..]) => {
            let result = reader.ty(result, definition)?;
            if result != reader.type_of(inst)? {
                return Err(inst.error("its result type is not the one in its function type"));
            }
            let results = (result != Type::VOID).then_some(result).into_iter().collect();
            Ok(context.intern_type(TypeKind::Function { inputs: types(inputs)?, results }))
        }
        (GraphARM, TypeGraphARM, &[input_count, ref all @ ..]) if input_count as usize <= all.len() => {
            let (inputs, results) = all.split_at(input_count as usize);
            Ok(context.intern_type(TypeKind::Graph { inputs: types(inputs)?, results: types(results)? }))
        }
        _ => Err(inst.error(format!("the id {id} is not the type of such a function"))),
    }
}

/// What a module-level `OpVariable` points at, if `spirv.GlobalVariable` can hold it.
pub fn global_pointee(context: &Context, inst: Inst<'_>, ty: Type) -> Option<(Type, u32)> {
    let is_global = |storage: u32| storage != storage_class::Function && storage != storage_class::Generic;
    context
        .pointee(ty)
        .filter(|&(_, storage)| inst.opcode == Variable && inst.words.get(2) == Some(&storage) && is_global(storage))
}

impl<'a> FunctionReader<'a> {
    fn new(reader: &'a Reader<'a>) -> Self {
        Self {
            reader,
            context: reader.context,
            routine: Routine { start: 0, end: 0, line: None },
            body: Body::new(),
            cfg: BinaryBlocks::default(),
            plan: Nesting::default(),
            layout: BuiltBlocks::default(),
            escapes: Escapes::default(),
            locals: Vec::new(),
            place: Site::default(),
            current: Block::from_index(0),
            line: None,
            constants: Constants::default(),
            parts: Parts::default(),
            operands: Vec::new(),
        }
    }

    fn reset(&mut self) -> Result<()> {
        let words = self.routine.end - self.routine.start;
        self.body.clear();
        self.body.reserve(words / 4);
        self.escapes.clear();
        self.locals.clear();
        self.locals.resize(words / 3 + 1, Local::Pending);
        self.place = Site::default();
        self.line =
            self.routine.line.map(|offset| self.reader.line(self.reader.index.at(offset))).transpose()?.flatten();
        Ok(())
    }

    #[inline]
    fn origin(&self, inst: Inst<'_>) -> Origin {
        Origin::at(inst.offset).with_loc(self.line)
    }

    #[inline]
    fn define(&mut self, inst: Inst<'_>, local: Local) {
        self.locals[(inst.offset - self.routine.start) / 3] = local;
    }

    fn read(&mut self, routine: Routine) -> Result<Read> {
        self.routine = routine;
        let header = self.reader.index.at(routine.start);
        let arguments = if header.opcode == GraphARM { self.read_graph(header)? } else { self.read_function(header)? };
        let mut dictionaries = Vec::new();
        if arguments.iter().any(|&id| !self.reader.is_plain_value(id)) {
            for &id in &arguments {
                let mut attrs: Attrs = self.reader.argument_attrs(id, &mut self.constants)?;
                dictionaries.push(self.context.dictionary(&mut attrs));
            }
        }
        let has_any = dictionaries.iter().any(|&dictionary| self.context.entries(dictionary) != Some(&[]));
        Ok(Read { body: self.body.take_compact(), argument_attrs: has_any.then(|| self.context.array(&dictionaries)) })
    }

    /// Gives the ids of the parameters.
    fn read_function(&mut self, header: Inst<'a>) -> Result<Vec<u32>> {
        let reader = self.reader;
        self.cfg.scan(reader, self.routine)?;
        let parameters = || self.cfg.parameters.iter().map(|&offset| reader.index.at(offset as usize));
        let declared = &reader.index.definition(header.words[3], header)?.words[2..];
        if !parameters().map(|inst| reader.entity(inst.words[0])).eq(declared.iter().map(|&ty| reader.entity(ty))) {
            return Err(header.error("its parameters are not those of its function type"));
        }
        let ids = parameters().map(|inst| inst.words[1]).collect();
        if self.cfg.blocks.is_empty() {
            self.body.clear();
        } else if !(reader.options.structurize && self.plan.nest(&self.cfg) && self.read_blocks()?) {
            self.plan.flatten(&self.cfg);
            self.read_blocks()?;
        }
        if reader.options.share_constants {
            sharing::share_constants(&mut self.body);
        }
        Ok(ids)
    }

    /// Reads the debug instructions from an offset up to the next label. They stand in no block, which `mark` records.
    fn read_strays(&mut self, offset: usize, mark: Str) -> Result<()> {
        for inst in self.reader.index.between(offset, self.routine.end).take_while(|inst| inst.opcode != Label) {
            if inst.opcode == ExtInst
                && let Some(op) = self.instruction(inst)?
            {
                self.body.set_attr(op, mark, Attr::UNIT);
                self.body.set_origin(op, Origin::at(inst.offset));
            }
        }
        Ok(())
    }

    /// Builds the body as the plan says. False if a value cannot be carried to where it is used.
    fn read_blocks(&mut self) -> Result<bool> {
        self.reset()?;
        self.start_layout()?;
        let index = self.reader.index;
        let (mut blocks, mut terminator) = (0, 0);
        for inst in index.between(index.at(self.routine.start).end(), self.routine.end) {
            match inst.opcode {
                Label => {
                    self.enter_block(blocks, inst)?;
                    if blocks == 0 {
                        self.read_strays(self.routine.start, names::BEFORE_BLOCKS)?;
                    }
                    terminator = self.cfg.blocks[blocks as usize].terminator as usize;
                    blocks += 1;
                }
                Line => self.line = self.reader.line(inst)?,
                NoLine => self.line = None,
                SelectionMerge | LoopMerge => self.layout.merge_origin = self.origin(inst),
                FunctionParameter | Phi | Undef => {}
                ExtInst if blocks == 0 || inst.offset > terminator => {}
                _ if inst.offset == terminator => {
                    self.read_strays(inst.end(), names::AFTER_TERMINATOR)?;
                    self.leave_block(inst)?;
                    self.line = None;
                }
                _ => drop(self.instruction(inst)?),
            }
        }
        if self.reader.options.mlir_compatible {
            self.order_as_mlir();
        }
        self.finish_layout();
        self.resolve_escapes()
    }
}
