//! A function in *open form*, on which every step of the optimizer works.
//!
//! The IR's rules suit text: a value cannot be used outside its region, and a branch cannot leave one. They would make
//! each change to control flow a chore, so [`open`] lifts them, and [`seal`] restores them at the end. In between:
//!
//! - A value may be used wherever it dominates. Constructs have no results.
//! - A break or a continue is a plain edge to a block of an outer region.
//! - A selection's header holds only its branch, and each loop's continue target is marked.
//! - Constants, addresses of globals and variables are in no block. Equal constants are one value.
//! - A replaced value stays in its users' operands until [`Function::commit`], so operands are read through
//!   [`Function::operand`]. That saves keeping use lists.

mod build;
pub mod copy;
pub mod edges;
mod kinds;
mod open;
mod seal;

use crate::facts::Facts;
use smallvec::SmallVec;
use spirula_analysis::constants::Constant;
use spirula_analysis::constants::lanes::{self, Lanes};
use spirula_analysis::effects;
use spirula_ir::grammar::opcode;
use spirula_ir::{Attr, Block, Body, Context, Map, Op, OpKind, Region, SideTable, Str, Type, Value, names, op};

pub const RELAXED_PRECISION: Str = names::name("relaxed_precision");
pub const COPY_OBJECT: OpKind = OpKind::of_opcode(opcode::CopyObject);

pub type Values = SmallVec<[Value; 4]>;

pub struct Function<'a> {
    pub facts: &'a Facts<'a>,
    pub context: &'a Context,
    pub body: Body,
    /// Its control flow must stay as it is, and so it takes part in no inlining.
    pub is_rigid: bool,
    /// The ops that stand for something at module scope, each after those that it uses.
    pool: Vec<Op>,
    pooled: Map<(OpKind, Attr, Type), Value>,
    /// None has an initializer: that is a store.
    pub variables: Vec<Op>,
    /// The `spirv.mlir.decorate` ops of block arguments.
    pub decorations: Map<Value, Op>,
    replacements: SideTable<Value, Option<Value>>,
    has_replacements: bool,
}

impl Function<'_> {
    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(next) = self.replacements[value] {
            value = next;
        }
        value
    }

    #[inline]
    pub fn operand(&self, op: Op, position: usize) -> Value {
        self.resolve(self.body.operands(op)[position])
    }

    pub fn operands(&self, op: Op) -> Values {
        let mut operands = Values::from_slice(self.body.operands(op));
        operands.iter_mut().for_each(|operand| *operand = self.resolve(*operand));
        operands
    }

    /// Writes the replacements into one op's operands.
    #[inline]
    pub fn refresh(&mut self, op: Op) {
        for position in 0..self.body.operands(op).len() {
            self.body.operands_mut(op)[position] = self.operand(op, position);
        }
    }

    /// Gives all uses of `old` to `new`, which must dominate them.
    #[inline]
    pub fn replace(&mut self, old: Value, new: Value) {
        let new = self.resolve(new);
        debug_assert_eq!(self.body.type_of(old), self.body.type_of(new));
        if old != new {
            (self.replacements[old], self.has_replacements) = (Some(new), true);
        }
    }

    /// Erases an op that has one result, in favour of a value.
    pub fn replace_op(&mut self, op: Op, new: Value) {
        self.replace(self.result(op), new);
        self.body.detach(op);
    }

    /// Writes the replacements into all operands.
    pub fn commit(&mut self) {
        if std::mem::take(&mut self.has_replacements) {
            let replacements = &mut self.replacements;
            self.body.map_operands(|value| spirula_rewrite::resolve(replacements, value));
        }
    }

    /// Erases an op and all that it holds.
    pub fn erase(&mut self, op: Op) {
        for index in 0..self.body.regions(op).len() {
            let region = self.body.regions(op)[index];
            for block in self.body.blocks(region).to_vec() {
                spirula_ir::grow_stack(|| self.erase_from(self.body.first_op(block)));
            }
            self.body.set_blocks(region, &[]);
        }
        self.body.detach(op);
    }

    /// Erases an op and those after it in its block.
    pub fn erase_from(&mut self, mut next: Option<Op>) {
        while let Some(op) = next {
            next = self.body.next_op(op);
            self.erase(op);
        }
    }

    /// The result of an op that is known to have one.
    #[inline]
    pub fn result(&self, op: Op) -> Value {
        self.body.result(op).expect("this kind of op has a result")
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.body.type_of(value)
    }

    pub fn entry(&self) -> Block {
        self.body.entry().expect("only a function with a body is opened")
    }

    pub fn terminator(&self, block: Block) -> Op {
        self.body.last_op(block).expect("a block ends in a terminator")
    }

    /// The region of an op that is a selection or a loop.
    #[inline]
    pub fn construct(&self, op: Op) -> Option<Region> {
        matches!(self.body.kind(op), op::Selection | op::Loop).then(|| self.body.regions(op)[0])
    }

    pub fn merge_block(&self, construct: Region) -> Block {
        *self.body.blocks(construct).last().expect("a construct has a merge block")
    }

    /// Whether it has more than one block, or ever had.
    pub fn has_branches(&self) -> bool {
        self.body.block_count() > 1
    }

    /// All ops in blocks, each before those that it holds.
    pub fn ops(&self) -> Vec<Op> {
        let mut ops = Vec::with_capacity(self.body.op_count());
        ops.extend(self.body.walk(Body::ROOT));
        ops
    }

    pub fn size(&self) -> usize {
        self.body.walk(Body::ROOT).count() + self.variables.len()
    }

    /// Whether an op has no decoration that demands anything, so that it may be rewritten or looked through.
    #[inline]
    pub fn is_plain(&self, op: Op) -> bool {
        let is_harmless = |name: Str| matches!(name, RELAXED_PRECISION | names::DEBUG_NAME);
        self.body.attrs(op).iter().all(|entry| is_harmless(entry.name) || self.body.def(op).is_inherent(entry.name))
    }

    /// The op that defines a value, if it is plain, and its kind: MLIR's, if the instruction has two.
    #[inline]
    pub fn definition(&self, value: Value) -> Option<(Op, OpKind)> {
        let op = self.body.defining_op(value).filter(|&op| self.is_plain(op))?;
        Some((op, self.kind(op)))
    }

    /// The operands of the op that defines a value, if it is plain and of this kind.
    #[inline]
    pub fn operands_of<const N: usize>(&self, value: Value, kind: OpKind) -> Option<[Value; N]> {
        let op = self.body.defining_op(value).filter(|&op| self.kind(op) == kind && self.is_plain(op))?;
        <[Value; N]>::try_from(self.body.operands(op)).ok().map(|all| all.map(|operand| self.resolve(operand)))
    }

    #[inline]
    pub fn is_defined_by(&self, value: Value, kind: OpKind) -> bool {
        self.body.defining_op(value).is_some_and(|op| self.body.kind(op) == kind)
    }

    #[inline]
    pub fn constant(&self, value: Value) -> Option<Constant> {
        let op = self.body.defining_op(value).filter(|&op| self.body.kind(op) == op::Constant)?;
        let attr = self.body.attr(op, names::VALUE).filter(|&attr| !self.context.has_symbols(attr))?;
        Some(Constant::new(self.context, attr, self.type_of(value)))
    }

    #[inline]
    pub fn lanes(&self, value: Value) -> Option<Lanes> {
        lanes::of(self.context, self.constant(value)?.value)
    }

    /// The bits of a scalar constant, or of a vector of one value.
    #[inline]
    pub fn splat(&self, value: Value) -> Option<u64> {
        self.lanes(value).filter(|lanes| lanes.len() == 1).map(|lanes| lanes[0])
    }

    /// Whether a block argument has a decoration that no other value could stand in for.
    pub fn is_pinned_argument(&self, argument: Value) -> bool {
        !self.decorations.is_empty()
            && self.decorations.get(&argument).is_some_and(|&op| effects::is_pinned(&self.body, op))
    }

    /// Whether a value is the same everywhere in the function: a constant, or the address of a global or a variable.
    #[inline]
    pub fn is_everywhere(&self, value: Value) -> bool {
        let kind = self.body.defining_op(value).map(|op| self.body.kind(op));
        kind.is_some_and(|kind| kind == op::Variable || spirula_ir::spirv::is_module_level(kind))
    }
}
