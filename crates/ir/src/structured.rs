//! Structured control flow: ops whose regions are part of a function's flow, and the exits that leave them early.
//!
//! A *construct* is an op such as `spirv.mlir.loop`. Control enters its region at the first block, and goes on after
//! the op from the last one. An *exit*, such as `spirv.mlir.break`, jumps from deep inside to a block of a construct
//! around it, which an ordinary branch cannot do.

use crate::{Block, Body, Op, OpKind, Traits};

#[inline]
pub fn is_construct(kind: OpKind) -> bool {
    kind.is(Traits::CONSTRUCT)
}

/// An exit's operands become the arguments of the block that it leads to.
#[inline]
pub fn is_exit(kind: OpKind) -> bool {
    kind.is(Traits::EXIT)
}

/// The blocks that exits lead to, at one place in a function. Start from the default, and
/// [`enter`](Self::enter) each op with regions on the way down.
#[derive(Clone, Copy, Debug, Default)]
pub struct ExitTargets(pub(crate) [Option<(OpKind, Block)>; 3]);

impl ExitTargets {
    /// The targets inside the regions of `op`. Only a construct can be left by an exit.
    #[inline]
    pub fn enter(self, body: &Body, op: Op) -> Self {
        body.kind(op).dialect().exit_targets(body, op, self)
    }

    /// Where an exit of this kind goes; `None` if nothing encloses it that it could leave.
    #[inline]
    pub fn of(self, exit: OpKind) -> Option<Block> {
        self.0.iter().find_map(|&target| target.filter(|target| target.0 == exit)).map(|target| target.1)
    }
}
