//! A whole input: one top-level op and the context that it lives in.

use crate::{Body, Context, NewOp, Op};

/// One top-level op, usually `builtin.module` or `spirv.module`, with everything in it.
#[derive(Clone)]
pub struct Module {
    pub context: Context,
    /// One block, which holds [`Self::root`] alone.
    pub top: Body,
}

impl Module {
    /// A module whose top-level op is `root`, with `body` as its region.
    pub fn new(context: Context, root: NewOp<'_>, body: Body) -> Self {
        let (mut top, block) = Body::with_block();
        let root = top.push(block, root);
        top.set_nested(root, body);
        Self { context, top }
    }

    pub fn root(&self) -> Op {
        self.top.top_ops().next().expect("a module has a top-level op")
    }
}
