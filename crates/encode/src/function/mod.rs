//! Functions and graphs.
//!
//! A function's blocks are written to a buffer first. Its variables must open the first block, and a block's phis must
//! list every edge that leads there, and neither is known until the last block has been written. The three are joined
//! at the end.

mod control_flow;
mod order;
mod phis;
mod values;

use crate::Result;
use crate::sections::Section;
use crate::writer::{Writer, set_line};
use control_flow::{BlockState, Merge};
use phis::PhiEdge;
use spirula_ir::grammar::EnumKind;
use spirula_ir::grammar::opcode::*;
use spirula_ir::operands::Word;
use spirula_ir::structured::ExitTargets;
use spirula_ir::{Attr, Block, Body, NamedAttr, Op, Origin, SideTable, Type, Value, names, op};

/// Buffers that one function after another uses.
#[derive(Default)]
pub struct Scratch {
    /// 0 until a value has an id.
    ids: SideTable<Value, u32>,
    blocks: SideTable<Block, BlockState>,
    edges: Vec<PhiEdge>,
    /// The values that the edges pass. By the time that phis are written, the ops of a long function have left the cache.
    passed: Vec<Value>,
    /// The positions of the arguments that are written as phis, block after block.
    phis: Vec<u32>,
    /// The blocks that have phis, and where in `code` those go.
    phi_sites: Vec<(Block, usize)>,
    /// The function from its first label on, without its variables and phis.
    code: Vec<u32>,
    variables: Vec<u32>,
    /// Debug instructions that stand before the first block, and after the current one.
    before_blocks: Vec<u32>,
    after_terminator: Vec<u32>,
    operands: Vec<Word>,
}

struct FunctionWriter<'w, 'a> {
    writer: &'w mut Writer<'a>,
    body: &'a Body,
    scratch: &'w mut Scratch,
    /// The block of the binary that is being written.
    label: u32,
    /// The merge instruction that waits for the next branch.
    merge: Option<Merge>,
    exits: ExitTargets,
    line: Option<[u32; 3]>,
    variable_line: Option<[u32; 3]>,
    /// Up to this op, all goes among the variables.
    last_variable: Option<Op>,
    /// Whether the table of constants has room for this function's.
    has_reserved: bool,
}

impl<'a> Writer<'a> {
    /// Writes a function or a graph, and gives the section that it went to.
    pub fn write_routine(&mut self, op: Op, scratch: &mut Scratch) -> Result<Section> {
        let (context, module) = (self.context, self.module);
        let ty = module.attr(op, names::FUNCTION_TYPE).and_then(Attr::as_type);
        let parts = ty.and_then(|ty| Some((ty, context.signature(ty)?, module.nested(op)?)));
        let (ty, (inputs, results), body) = parts.ok_or_else(|| self.unwritable(module, op))?;
        // MLIR names a graph after its id when it reads one back, so ids are taken in its order.
        self.id_of_global(op);
        let (is_graph, type_id) = (module.kind(op) == op::GraphARM, self.type_id(ty)?);
        let section = match body.entry() {
            None if is_graph => return Err(self.error("a graph without a body cannot be written to a binary")),
            None => Section::Declarations,
            Some(_) if is_graph => Section::Graphs,
            Some(_) => Section::Definitions,
        };
        let origin = if self.options.mlir_compatible { Origin::NONE } else { module.origin(op) };
        let (id, line) = (self.annotate_symbol(op)?, self.line_of(origin)?);
        let result_attrs =
            module.attr(op, names::RES_ATTRS).and_then(|list| context.entries(*context.items(list)?.first()?));
        let is_decoration = |entry: &NamedAttr| !is_graph && entry.name == names::SPIRV_FUNC_PARAM_ATTR;
        self.annotate(id, result_attrs.unwrap_or_default().iter().copied().filter(is_decoration), false)?;
        match section {
            // No line may stand among graphs, but one that ends the declarations reaches the first.
            Section::Graphs if self.symbols.latest_routine != Some(section) => {
                set_line(&mut self.sections[Section::GraphLine], &mut None, line)
            }
            Section::Graphs => {}
            _ => set_line(&mut self.sections[section], &mut None, line),
        }
        body.fetch();
        scratch.reset(body);
        let argument_attrs = module.attr(op, names::ARG_ATTRS).and_then(|list| context.items(list)).unwrap_or_default();
        let attrs_of = |position: usize| {
            argument_attrs.get(position).and_then(|&attrs| context.entries(attrs)).unwrap_or_default()
        };
        let mut function = FunctionWriter {
            writer: self,
            body,
            scratch,
            label: 0,
            merge: None,
            exits: ExitTargets::default(),
            line,
            variable_line: line,
            last_variable: values::last_leading_variable(body),
            has_reserved: false,
        };
        if is_graph {
            function.writer.emit(section, GraphARM, &[type_id, id])?;
            function.write_graph(attrs_of)?;
        } else {
            let control =
                module.attr(op, names::FUNCTION_CONTROL).and_then(|control| control.as_enum(EnumKind::FunctionControl));
            let result = function.writer.type_id(results.first().copied().unwrap_or(Type::VOID))?;
            function.writer.emit(section, Function, &[result, id, control.unwrap_or(0), type_id])?;
            for (position, &input) in inputs.iter().enumerate() {
                let argument = body.entry().and_then(|entry| body.arguments(entry).get(position).copied());
                let words = [function.writer.type_id(input)?, function.define_argument(argument, attrs_of(position))?];
                function.writer.emit(section, FunctionParameter, &words)?;
            }
            function.write_blocks(section, line)?;
            self.emit(section, FunctionEnd, &[])?;
        }
        Ok(section)
    }
}

impl Scratch {
    fn reset(&mut self, body: &Body) {
        self.ids.reset(body.value_count());
        self.blocks.reset(body.block_count());
        self.edges.clear();
        self.passed.clear();
        self.phis.clear();
        self.phi_sites.clear();
        self.code.clear();
        self.code.reserve(4 * body.op_count());
        self.variables.clear();
        self.before_blocks.clear();
    }
}

impl<'a> FunctionWriter<'_, 'a> {
    fn define_argument(&mut self, argument: Option<Value>, attrs: &[NamedAttr]) -> Result<u32> {
        let id = self.define(argument, attrs);
        self.writer.annotate(id, attrs.iter().copied(), false)?;
        Ok(id)
    }

    #[inline(always)]
    fn emit(&mut self, opcode: u16, operands: &[u32]) -> Result<()> {
        self.scratch.code.push(self.writer.first_word(opcode, operands.len())?);
        self.scratch.code.extend_from_slice(operands);
        self.writer.trace(opcode, operands);
        Ok(())
    }

    /// Writes the blocks, and then puts them together with their variables and phis.
    fn write_blocks(&mut self, section: Section, function_line: Option<[u32; 3]>) -> Result<()> {
        if self.body.entry().is_none() {
            return Ok(());
        }
        let entry = self.writer.new_id();
        self.label = entry;
        self.write_region(Body::ROOT, None)?;
        self.scratch.code.append(&mut self.scratch.after_terminator);
        self.writer.sections[section].extend_from_slice(&self.scratch.before_blocks);
        self.writer.emit(section, Label, &[entry])?;
        set_line(&mut self.scratch.variables, &mut self.variable_line, function_line);
        self.writer.sections[section].extend_from_slice(&self.scratch.variables);
        let mut copied = 0;
        for site in 0..self.scratch.phi_sites.len() {
            let (block, position) = self.scratch.phi_sites[site];
            self.writer.sections[section].extend_from_slice(&self.scratch.code[copied..position]);
            self.write_phis(section, block)?;
            copied = position;
        }
        self.writer.sections[section].extend_from_slice(&self.scratch.code[copied..]);
        Ok(())
    }

    fn write_graph(&mut self, attrs_of: impl Fn(usize) -> &'a [NamedAttr]) -> Result<()> {
        let (body, &[block]) = (self.body, self.body.blocks(Body::ROOT)) else {
            return Err(self.writer.error("a graph must have one block"));
        };
        let outputs = body.last_op(block).filter(|&last| body.kind(last) == op::GraphOutputsARM);
        for (position, &argument) in body.arguments(block).iter().enumerate().filter(|_| outputs.is_some()) {
            let (ty, index) = (
                self.writer.type_id(body.type_of(argument))?,
                self.writer.constant_id(Type::I32, Attr::i32(position as u32))?,
            );
            let id = self.define_argument(Some(argument), attrs_of(position))?;
            self.emit(GraphInputARM, &[ty, id, index])?;
        }
        for op in body.ops(block).filter(|&op| Some(op) != outputs) {
            self.write_op(op)?;
        }
        if let Some(outputs) = outputs {
            for (&value, position) in body.operands(outputs).iter().zip(0..) {
                let words = [self.id(value)?, self.writer.constant_id(Type::I32, Attr::i32(position))?];
                self.emit(GraphSetOutputARM, &words)?;
            }
            self.emit(GraphEndARM, &[])?;
        }
        self.writer.sections[Section::Graphs].extend_from_slice(&self.scratch.code);
        Ok(())
    }
}
