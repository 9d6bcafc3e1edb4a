//! The second pass: everything at module scope.
//!
//! Variables, functions and specialization constants are always symbols. Plain constants, simple
//! specialization operations and graph constants are repeated at each use, as in MLIR, and become symbols
//! only when they are annotated or something at module scope refers to them.

mod naming;
mod symbol_ops;

use crate::annotations::{Attrs, Spelling};
use crate::constants::{Constants, is_constant};
use crate::index::{Index, Inst, is_continuation};
use crate::reader::{Import, Reader};
use crate::symbols::Namer;
use crate::{Options, Result, error_at, function};
use smallvec::smallvec;
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{EnumKind, InstructionSet};
use spirula_ir::{
    Attr, Body, Context, Loc, Map, NamedAttr, NewOp, Op, OpKind, Origin, Record, Set, Str, Type, names, op,
};

/// What the reading of type declarations remembers.
#[derive(Default)]
pub struct Types {
    pub identifiers: Namer,
    /// The ids of the structs that a forward pointer leads to. They are identified, so that they can recur.
    pub forward: Set<u32>,
    /// For each type so far: how many look-alikes it has had, and whether it has a name.
    pub seen: Map<Type, (u32, bool)>,
    pub depth: usize,
}

pub struct Globals<'a> {
    pub reader: Reader<'a>,
    pub constants: Constants,
    pub types: Types,
    body: Body,
    /// Each op with the offset that orders it.
    ops: Vec<(usize, Op)>,
    /// The op of each routine.
    routines: Vec<Op>,
    symbols: Namer,
    /// The offset that the pass has reached.
    position: usize,
    /// Instructions behind that offset which have since become symbols.
    overdue: Vec<Inst<'a>>,
    /// The first entry point's name for each function and graph.
    entry_names: Map<u32, Str>,
    line: Option<Loc>,
    capabilities: Vec<Attr>,
    extensions: Vec<Attr>,
    models: Option<[u32; 2]>,
}

/// The attributes and the body of the `spirv.module`.
pub fn read_module(context: &Context, index: &Index<'_>, options: Options) -> Result<(Attrs, Body)> {
    let mut globals = Globals {
        reader: Reader::new(context, index, options)?,
        constants: Constants::default(),
        types: Types::default(),
        body: Body::new(),
        ops: Vec::new(),
        routines: Vec::new(),
        symbols: Namer::default(),
        position: 0,
        overdue: Vec::new(),
        entry_names: Map::default(),
        line: None,
        capabilities: Vec::new(),
        extensions: Vec::new(),
        models: None,
    };
    globals.prepare()?;
    globals.read_all()?;
    globals.check_type_depth()?;
    globals.finish()
}

/// The function or graph of an entry point, its name and its interface.
fn entry_point<'a>(inst: Inst<'a>) -> Result<(u32, Vec<u8>, &'a [u32])> {
    let ([target], rest) = match inst.opcode {
        EntryPoint => inst.split().map(|([_, target], rest)| ([target], rest))?,
        _ => inst.split()?,
    };
    let (name, interface) = inst.string(rest)?;
    Ok((target, name, interface))
}

impl<'a> Globals<'a> {
    fn globals(&self) -> impl Iterator<Item = Inst<'a>> + use<'a> {
        let index = self.reader.index;
        index.globals.iter().map(|&offset| index.at(offset as usize))
    }

    pub fn add(&mut self, inst: Inst<'_>, kind: OpKind, attrs: &[NamedAttr]) -> Op {
        let has_line = matches!(inst.opcode, Variable | UntypedVariableKHR | Function | GraphARM);
        let origin = Origin::at(inst.offset).with_loc(self.line.filter(|_| has_line));
        let op = self.body.create(NewOp::new(kind).attrs(attrs).at(origin));
        // As in MLIR, entry points and their modes come last.
        let is_last = matches!(inst.opcode, EntryPoint | ExecutionMode | ExecutionModeId);
        let position = match self.reader.index.routines.first() {
            _ if is_last => inst.offset + self.reader.index.words.len(),
            // It may stand in a function, but is written among the constants.
            Some(first) if inst.opcode == Undef => inst.offset.min(first.start - 1),
            _ => inst.offset,
        };
        self.ops.push((position, op));
        op
    }

    /// Reads what any later instruction may depend on, wherever it stands.
    fn prepare(&mut self) -> Result<()> {
        let context = self.reader.context;
        let (mut versions, mut entries) = (Map::default(), Vec::new());
        for inst in self.globals() {
            match inst.opcode {
                String => self.reader.set_entity(inst.words[0], context.string_attr(inst.string(inst.operands())?.0)),
                ExtInstImport => {
                    let name = context.string(inst.string(inst.operands())?.0);
                    // The ops of a set stand for one of its versions; a second one is read as an unknown set.
                    let known = InstructionSet::imported_as(context.bytes(name))
                        .filter(|&set| *versions.entry(set).or_insert(name) == name);
                    self.reader.imports.insert(inst.words[0], Import { name, known });
                    let attr = context.record(Record::InstructionSet, &[Some(Attr::string(name))]);
                    self.reader.set_entity(inst.words[0], attr);
                }
                DecorationGroup => self.reader.set_entity(inst.words[0], context.record(Record::DecorationGroup, &[])),
                TypeForwardPointer => self.expect_forward(inst)?,
                EntryPoint | GraphEntryPointARM => {
                    let (target, name, _) = entry_point(inst)?;
                    self.entry_names.entry(target).or_insert(context.string(name));
                    entries.push((target, inst));
                }
                _ => {}
            }
        }
        // Entry points have the first pick of names.
        entries.into_iter().try_for_each(|(target, inst)| self.id_attr(target, inst).map(drop))
    }

    fn read_all(&mut self) -> Result<()> {
        let mut unused_graph_constants = Set::default();
        let (mut has_inline_symbols, mut checked_type) = (false, None);
        for inst in self.globals() {
            self.position = inst.offset;
            if is_constant(inst.opcode) && checked_type != Some(inst.words[0]) {
                self.type_with_id(inst.words[0], inst)?;
                checked_type = Some(inst.words[0]);
            }
            if inst.opcode != Constant || self.reader.annotations.has_any(inst.words[1]) {
                self.read_global(inst)?;
                self.catch_up()?;
            }
            has_inline_symbols |= matches!(inst.opcode, SpecConstantOp | GraphConstantARM);
            if inst.opcode == GraphConstantARM {
                unused_graph_constants.insert(inst.words[1]);
            }
        }
        self.position = usize::MAX;
        let index = self.reader.index;
        for routine in index.routines.iter().filter(|routine| index.at(routine.start).opcode == GraphARM) {
            for inst in index.between(routine.start, routine.end) {
                let ids = inst.operands().get(if inst.opcode == ExtInst { 2 } else { 0 }..).unwrap_or_default();
                ids.iter().for_each(|id| _ = unused_graph_constants.remove(id));
            }
        }
        // Functions are read later and cannot add symbols, so whatever they will refer to by name gets one now.
        for inst in self.globals().filter(|_| has_inline_symbols) {
            match inst.opcode {
                GraphConstantARM if unused_graph_constants.contains(&inst.words[1]) => {
                    self.force(inst.words[1], inst)?
                }
                ConstantComposite | ConstantCompositeReplicateEXT => self.force_parts(inst)?,
                _ => {}
            }
        }
        for inst in index.annotations.iter().map(|&offset| index.at(offset as usize)) {
            Reader::decoration_ids(inst).iter().try_for_each(|&id| self.force(id, inst))?;
        }
        self.anchor_named_labels()?;
        self.catch_up()
    }

    fn catch_up(&mut self) -> Result<()> {
        while let Some(inst) = self.overdue.pop() {
            self.read_symbol(inst)?;
        }
        Ok(())
    }

    fn finish(mut self) -> Result<(Attrs, Body)> {
        let (context, index) = (self.reader.context, self.reader.index);
        let [addressing, memory] =
            self.models.ok_or_else(|| error_at(index.words.len(), "the module has no OpMemoryModel"))?;
        for (&op, routine) in self.routines.iter().zip(function::read_all(&self.reader)?) {
            if let Some(argument_attrs) = routine.argument_attrs {
                self.body.set_attr(op, names::ARG_ATTRS, argument_attrs);
            }
            self.body.set_nested(op, routine.body);
        }
        let block = self.body.add_block(Body::ROOT);
        self.ops.sort_by_key(|&(offset, _)| offset);
        self.ops.iter().for_each(|&(_, op)| self.body.append(block, op));
        let mut seen = Set::default();
        self.capabilities.retain(|&capability| seen.insert(capability));
        self.extensions.retain(|&extension| seen.insert(extension));
        let version = Attr::enumerant(EnumKind::Version, index.version.minor.into());
        let vce = [version, context.array(&self.capabilities), context.array(&self.extensions)].map(Some);
        let attrs = smallvec![
            NamedAttr::new(names::ADDRESSING_MODEL, Attr::enumerant(EnumKind::AddressingModel, addressing)),
            NamedAttr::new(names::MEMORY_MODEL, Attr::enumerant(EnumKind::MemoryModel, memory)),
            NamedAttr::new(names::VCE_TRIPLE, context.record(Record::Vce, &vce)),
        ];
        Ok((attrs, self.body))
    }

    fn read_global(&mut self, inst: Inst<'a>) -> Result<()> {
        let (context, options) = (self.reader.context, self.reader.options);
        match inst.opcode {
            Capability => self.capabilities.push(Attr::enumerant(EnumKind::Capability, inst.exactly::<1>()?[0])),
            Extension => self.extensions.push(context.string_attr(inst.string(inst.words)?.0)),
            MemoryModel if self.models.is_some() => return Err(inst.error("the module already has one")),
            MemoryModel => self.models = Some(inst.exactly()?),
            Line => self.line = self.reader.line(inst)?,
            NoLine => self.line = None,
            String | ExtInstImport => self.read_string_or_import(inst)?,
            EntryPoint | GraphEntryPointARM => self.read_entry_point(inst)?,
            ExecutionMode | ExecutionModeId => self.read_execution_mode(inst)?,
            Source | SourceExtension | ModuleProcessed if !options.all_debug_info() => {}
            SourceContinued | TypeForwardPointer | DecorationGroup => {}
            opcode if is_continuation(opcode) => {}
            _ if inst.grammar().declares_type() => self.declare_type(inst)?,
            _ if inst.result().is_none_or(|id| self.reader.entity(id).is_some()) || self.is_always_symbol(inst)? => {
                self.read_symbol(inst)?
            }
            // Constants are read where they are used, but a cycle or a missing part is an error in an unused one too.
            ConstantComposite | ConstantCompositeReplicateEXT
                if inst.operands().iter().any(|&id| !(1..inst.offset).contains(&self.reader.index.offset_of(id))) =>
            {
                self.reader.constant(inst, &mut self.constants)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn read_string_or_import(&mut self, inst: Inst<'a>) -> Result<()> {
        let id = inst.words[0];
        let import = self.reader.imports.get(&id).copied();
        let target = match import {
            Some(import) => NamedAttr::new(names::INSTRUCTION_SET, Attr::string(import.name)),
            None => NamedAttr::new(names::TARGET, self.id_attr(id, inst)?),
        };
        if let Some(Import { name, known: Some(set) }) = import
            && self.reader.context.bytes(name) != set.import_name().as_bytes()
            && (self.reader.options.all_debug_info() || !set.is_descriptive())
        {
            self.add(inst, op::ExtInstImport, &[target]);
        }
        let mut attrs: Attrs =
            self.reader.debug_name(id)?.map(|name| NamedAttr::new(names::NAME, name)).into_iter().collect();
        self.push_inert_decorations(id, &mut attrs)?;
        if !attrs.is_empty() {
            attrs.push(target);
            self.add(inst, op::Name, &attrs);
        }
        Ok(())
    }

    /// Appends the decorations of a string, an import or the bool type. They mean nothing, and so go with its names.
    pub fn push_inert_decorations(&mut self, id: u32, attrs: &mut Attrs) -> Result<()> {
        if self.reader.options.all_debug_info() {
            self.force_decoration_ids(id)?;
            let decorations = self.reader.decorations_of(id, Spelling::Attribute, &mut self.constants)?;
            self.reader.push_decorations(&decorations, |name| op::Name.def().is_inherent(name), attrs);
        }
        Ok(())
    }

    fn symbol_attr(&mut self, id: u32, user: Inst<'_>) -> Result<Attr> {
        let attr = self.id_attr(id, user)?;
        attr.as_symbol().map(|_| attr).ok_or_else(|| user.error(format!("the id {id} is not a function or a variable")))
    }

    fn read_entry_point(&mut self, inst: Inst<'a>) -> Result<()> {
        let context = self.reader.context;
        let (target, name, interface) = entry_point(inst)?;
        let (target, name) = (self.symbol_attr(target, inst)?, context.string(name));
        let interface: Vec<Attr> = interface.iter().map(|&id| self.symbol_attr(id, inst)).collect::<Result<_>>()?;
        let mut attrs: Attrs =
            smallvec![NamedAttr::new(names::FN, target), NamedAttr::new(names::INTERFACE, context.array(&interface))];
        if target != Attr::symbol(name) {
            attrs.push(NamedAttr::new(names::NAME, Attr::string(name)));
        }
        if inst.opcode == EntryPoint {
            attrs
                .push(NamedAttr::new(names::EXECUTION_MODEL, Attr::enumerant(EnumKind::ExecutionModel, inst.words[0])));
        }
        self.add(inst, if inst.opcode == EntryPoint { op::EntryPoint } else { op::GraphEntryPointARM }, &attrs);
        Ok(())
    }

    fn read_execution_mode(&mut self, inst: Inst<'a>) -> Result<()> {
        let ([target, mode], rest) = inst.split()?;
        let takes_ids = inst.opcode == ExecutionModeId;
        let values: Vec<Attr> = rest
            .iter()
            .map(|&word| if takes_ids { self.id_attr(word, inst) } else { Ok(Attr::i32(word)) })
            .collect::<Result<_>>()?;
        let attrs = [
            NamedAttr::new(names::FN, self.symbol_attr(target, inst)?),
            NamedAttr::new(names::EXECUTION_MODE, Attr::enumerant(EnumKind::ExecutionMode, mode)),
            NamedAttr::new(names::VALUES, self.reader.context.array(&values)),
        ];
        self.add(inst, if takes_ids { op::ExecutionModeId } else { op::ExecutionMode }, &attrs);
        Ok(())
    }
}
