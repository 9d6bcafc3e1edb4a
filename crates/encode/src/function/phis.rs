//! Block arguments as phis.
//!
//! In the IR, a branch passes values to the block that it leads to. In a binary, the block's `OpPhi` lists a value for
//! each block that branches to it. So each edge is noted as its branch is written, and the phis are written from those
//! notes.

use super::FunctionWriter;
use super::control_flow::Merge;
use crate::Result;
use crate::sections::Section;
use crate::writer::Words;
use smallvec::{SmallVec, smallvec};
use spirula_ir::grammar::opcode::Phi;
use spirula_ir::spirv::is_module_level;
use spirula_ir::structured::is_exit;
use spirula_ir::{Block, Op, Value, op};

/// An edge to a block that has arguments. The edges to one block are a list, latest first.
#[derive(Clone, Copy)]
pub struct PhiEdge {
    from: u32,
    /// The op that passes the arguments, and where they start in the list of all that are passed.
    op: Op,
    start: u32,
    earlier: Option<u32>,
}

impl FunctionWriter<'_, '_> {
    fn edges_to(&self, block: Block) -> impl Iterator<Item = PhiEdge> {
        let edge = |index: Option<u32>| index.map(|index| self.scratch.edges[index as usize]);
        std::iter::successors(edge(self.scratch.blocks[block].latest_edge), move |later| edge(later.earlier))
    }

    fn passed(&self, edge: PhiEdge, position: usize) -> Value {
        self.scratch.passed[edge.start as usize + position]
    }

    /// Notes an edge from the block with the label `from`. False if that block already passes other values
    /// there: a phi has one value per parent, so the edge needs a block of its own.
    pub(super) fn add_edge(&mut self, from: u32, target: Block, op: Op, start: usize) -> Result<bool> {
        let count = self.body.arguments(target).len();
        if count == 0 {
            return Ok(true);
        }
        let state = self.scratch.blocks[target];
        let Some(values) = self.body.operands(op).get(start..start + count).filter(|_| !state.has_dropped_phis) else {
            return Err(self.writer.error("this branch does not fit the block that it leads to"));
        };
        let latest = self.edges_to(target).next();
        if let Some(latest) = latest.filter(|latest| latest.from == from) {
            for (position, &new) in values.iter().enumerate() {
                let old = self.passed(latest, position);
                if old != new && self.id(old)? != self.id(new)? {
                    return Ok(false);
                }
            }
            return Ok(true);
        }
        self.scratch.blocks[target].latest_edge = Some(self.scratch.edges.len() as u32);
        self.scratch.edges.push(PhiEdge {
            from,
            op,
            start: self.scratch.passed.len() as u32,
            earlier: state.latest_edge,
        });
        self.scratch.passed.extend(values.iter().copied());
        Ok(true)
    }

    /// The one id that all edges pass for an argument, apart from the argument itself, if the function computes it.
    fn only_value(&mut self, edges: &[PhiEdge], position: usize, argument: Value) -> Result<Option<u32>> {
        let mut only = None;
        for &edge in edges {
            let value = self.passed(edge, position);
            let is_constant = self.body.defining_op(value).is_some_and(|op| is_module_level(self.body.kind(op)));
            if is_constant
                || value != argument && only.replace(self.id(value)?).is_some_and(|other| Some(other) != only)
            {
                return Ok(None);
            }
        }
        only.map_or_else(|| self.undefined(self.body.type_of(argument)), Ok).map(Some)
    }

    /// Gives a block's arguments their ids. `ends` is the construct whose merge block or continue target it is.
    ///
    /// Where exits lead, an argument that always has one value becomes that value: such arguments carry values
    /// out of nested constructs, and a phi could not hold some of them.
    pub(super) fn define_arguments(&mut self, block: Block, ends: Option<Merge>) -> Result<()> {
        let body = self.body;
        if body.arguments(block).is_empty() {
            return Ok(());
        }
        let leading = body.ops(block).take_while(|&op| matches!(body.kind(op), op::Decorate | op::ContinueTarget));
        for op in leading.filter(|&op| body.kind(op) == op::Decorate) {
            self.define(body.operands(op).first().copied(), body.attrs(op));
        }
        let edges: SmallVec<[PhiEdge; 4]> = self.edges_to(block).collect();
        let first_phi = self.scratch.phis.len();
        let may_carry = ends.is_some_and(|ends| {
            edges.is_empty()
                || edges.iter().any(|edge| is_exit(body.kind(edge.op)))
                || ends.continue_target.is_some_and(|target| self.scratch.blocks[target].has_dropped_phis)
        });
        for (position, &argument) in body.arguments(block).iter().enumerate() {
            let may_drop = may_carry && self.scratch.ids[argument] == 0;
            match if may_drop { self.only_value(&edges, position, argument)? } else { None } {
                Some(only) => {
                    self.scratch.ids[argument] = only;
                    self.scratch.blocks[block].has_dropped_phis = true;
                }
                None => {
                    self.define(Some(argument), &[]);
                    self.scratch.phis.push(position as u32);
                }
            }
        }
        self.scratch.blocks[block].phis = (first_phi as u32, self.scratch.phis.len() as u32);
        self.scratch.phi_sites.push((block, self.scratch.code.len()));
        Ok(())
    }

    pub(super) fn write_phis(&mut self, section: Section, block: Block) -> Result<()> {
        let edges: SmallVec<[PhiEdge; 4]> = self.edges_to(block).collect();
        edges.first().inspect(|edge| self.writer.origin = self.body.origin(edge.op));
        let (first, end) = self.scratch.blocks[block].phis;
        for phi in first..end {
            let position = self.scratch.phis[phi as usize] as usize;
            let argument = self.body.arguments(block)[position];
            let mut words: Words = smallvec![self.writer.type_id(self.body.type_of(argument))?, self.id(argument)?];
            for &edge in edges.iter().rev() {
                words.extend([self.id(self.passed(edge, position))?, edge.from]);
            }
            self.writer.emit(section, Phi, &words)?;
        }
        Ok(())
    }
}
