//! Decides which selection or loop each block belongs to, in one traversal.
//!
//! A binary has a flat list of blocks, in which a header names the block where its construct ends. The IR nests a
//! construct's blocks in a region. This module works out that nesting, and builds nothing yet.

use super::blocks::{BinaryBlocks, NONE};
use spirula_ir::grammar::opcode::{Branch, BranchConditional, Switch};
use spirula_ir::{OpKind, limits, op};

/// The function's own region.
pub const ROOT: u32 = 0;

/// A selection, a loop, or the root. A parent has a lower index than its children.
#[derive(Clone, Copy)]
pub struct Construct {
    pub parent: u32,
    pub depth: u32,
    pub header: u32,
    pub merge: u32,
    /// `NONE` unless it is a loop.
    pub continue_target: u32,
    /// The block that branches back to a loop's header.
    pub back_edge: u32,
    /// Whether a branch leaves an inner construct for its continue target.
    is_continued: bool,
    /// The innermost loop, which may be itself.
    enclosing_loop: u32,
    /// The innermost switch within that loop.
    enclosing_switch: u32,
}

#[derive(Clone, Copy)]
pub struct BlockRole {
    /// The construct in which the block starts. For a header, that is the parent of the one it heads.
    pub owner: u32,
    pub heads: u32,
    pub merges: u32,
    /// How many edges lead to it from its owner, and where the last of them is from.
    pub entries: u32,
    predecessor: u32,
}

/// How a branch reaches its target.
#[derive(Clone, Copy, PartialEq)]
pub enum Edge {
    /// To a block of the same region.
    Plain,
    /// To the merge block of the branch's own construct.
    Merge,
    /// To the header of the branch's own loop.
    Back,
    /// Out of nested constructs, with this op.
    Exit(OpKind),
}

#[derive(Default)]
pub struct Nesting {
    pub constructs: Vec<Construct>,
    pub roles: Vec<BlockRole>,
    pending: Vec<u32>,
}

impl Construct {
    pub fn is_loop(&self) -> bool {
        self.continue_target != NONE
    }
}

impl Nesting {
    fn reset(&mut self, cfg: &BinaryBlocks, owner: u32) {
        self.constructs.clear();
        self.constructs.push(Construct {
            parent: NONE,
            depth: 0,
            header: NONE,
            merge: NONE,
            continue_target: NONE,
            back_edge: NONE,
            is_continued: false,
            enclosing_loop: NONE,
            enclosing_switch: NONE,
        });
        self.roles.clear();
        self.roles
            .resize(cfg.blocks.len(), BlockRole { owner, heads: NONE, merges: NONE, entries: 0, predecessor: NONE });
        self.pending.clear();
    }

    /// Puts every block in the root.
    pub fn flatten(&mut self, cfg: &BinaryBlocks) {
        self.reset(cfg, ROOT);
    }

    /// Finds the constructs. False if they do not nest as regions must.
    pub fn nest(&mut self, cfg: &BinaryBlocks) -> bool {
        self.reset(cfg, NONE);
        for block in 0..cfg.blocks.len() as u32 {
            // Past the first, these are the blocks that nothing reaches.
            if self.roles[block as usize].owner == NONE {
                self.claim(block, if block == 0 { ROOT } else { self.home_of_unreachable(cfg, block) });
                while let Some(next) = self.pending.pop() {
                    if self.visit(cfg, next).is_none() {
                        return false;
                    }
                }
            }
        }
        self.fits_regions()
    }

    fn fits_regions(&self) -> bool {
        // A loop's last block but one must hold its back edge, so a header that holds it must be alone.
        let has_lone_header =
            |index: u32| self.constructs[index as usize].back_edge == self.constructs[index as usize].header;
        // The code of a merge block continues that of its header, so it must be read after it.
        self.constructs[1..]
            .iter()
            .all(|construct| construct.header < construct.merge && construct.is_loop() == (construct.back_edge != NONE))
            && self.roles.iter().all(|role| role.owner == ROOT || !has_lone_header(role.owner))
    }

    fn home_of_unreachable(&self, cfg: &BinaryBlocks, block: u32) -> u32 {
        let by_target =
            cfg.successors(block).iter().map(|&next| self.roles[next as usize]).filter(|role| role.owner != NONE);
        let by_target = by_target.map(|role| if role.merges == NONE { role.owner } else { role.merges }).max();
        by_target.unwrap_or(self.roles[block as usize - 1].owner)
    }

    /// `None` if the block already has an owner.
    fn claim(&mut self, block: u32, owner: u32) -> Option<()> {
        let role = &mut self.roles[block as usize];
        (role.owner == NONE).then(|| {
            role.owner = owner;
            self.pending.push(block);
        })
    }

    fn open(&mut self, cfg: &BinaryBlocks, header: u32) -> Option<u32> {
        let (block, parent) = (&cfg.blocks[header as usize], self.roles[header as usize].owner);
        let (index, outer) = (self.constructs.len() as u32, self.constructs[parent as usize]);
        let (enclosing_loop, enclosing_switch) = match (block.continue_target, block.opcode) {
            (NONE, Switch) => (outer.enclosing_loop, index),
            (NONE, BranchConditional) => (outer.enclosing_loop, outer.enclosing_switch),
            (NONE, _) => return None,
            (_, Branch | BranchConditional) => (index, NONE),
            _ => return None,
        };
        // Room is left for the modules around the function and for a wrapped op.
        let depth = Some(outer.depth + 1).filter(|&depth| depth as usize + 8 < limits::REGION_DEPTH)?;
        let (merge, continue_target) = (block.merge, block.continue_target);
        self.constructs.push(Construct {
            parent,
            depth,
            header,
            merge,
            continue_target,
            back_edge: NONE,
            is_continued: false,
            enclosing_loop,
            enclosing_switch,
        });
        self.roles[header as usize].heads = index;
        self.claim(merge, parent)?;
        self.roles[merge as usize].merges = index;
        if continue_target != NONE && continue_target != header {
            self.claim(continue_target, index)?;
        }
        Some(index)
    }

    fn visit(&mut self, cfg: &BinaryBlocks, block: u32) -> Option<()> {
        let is_header = cfg.blocks[block as usize].merge != NONE;
        let from = if is_header { self.open(cfg, block)? } else { self.roles[block as usize].owner };
        for &target in cfg.successors(block) {
            match self.edge(from, target) {
                Edge::Back => {
                    let construct = &mut self.constructs[from as usize];
                    let is_only = construct.back_edge == NONE || construct.back_edge == block;
                    construct.back_edge = is_only.then_some(block)?;
                }
                Edge::Plain => {
                    self.claim(target, from);
                    let role = &mut self.roles[target as usize];
                    (target != 0 && role.owner == from && role.merges == NONE).then_some(())?;
                    (role.entries, role.predecessor) = (role.entries + 1, block);
                }
                Edge::Exit(op::Continue) => {
                    let around = self.constructs[from as usize].enclosing_loop;
                    self.constructs[around as usize].is_continued = true;
                }
                Edge::Merge | Edge::Exit(_) => {}
            }
        }
        Some(())
    }

    /// How a branch in a construct reaches a block.
    #[inline]
    pub fn edge(&self, from: u32, target: u32) -> Edge {
        let here = &self.constructs[from as usize];
        let outer = |index: u32| self.constructs.get(index as usize).filter(|_| index != from);
        let (outer_loop, outer_switch) = (outer(here.enclosing_loop), outer(here.enclosing_switch));
        if target == here.merge {
            Edge::Merge
        } else if here.is_loop() && target == here.header {
            Edge::Back
        } else if outer_loop.is_some_and(|outer| target == outer.merge) {
            Edge::Exit(op::Break)
        } else if outer_loop.is_some_and(|outer| target == outer.continue_target && target != outer.header) {
            Edge::Exit(op::Continue)
        } else if outer_switch.is_some_and(|outer| target == outer.merge) {
            Edge::Exit(op::SwitchBreak)
        } else {
            Edge::Plain
        }
    }

    /// Whether a block is a loop's header whose loop op can follow the code of its one predecessor.
    pub fn follows_predecessor(&self, cfg: &BinaryBlocks, block: u32) -> bool {
        let role = self.roles[block as usize];
        role.heads != NONE
            && self.constructs[role.heads as usize].is_loop()
            && role.entries == 1
            && role.predecessor < block
            && self.constructs[role.owner as usize].continue_target != block
            && matches!(
                cfg.blocks[role.predecessor as usize],
                super::blocks::BinaryBlock { opcode: Branch, merge: NONE, .. }
            )
    }

    /// Whether the block that holds a loop's back edge could be its continue target just as well.
    pub fn can_move_continue_target(&self, cfg: &BinaryBlocks, index: u32) -> bool {
        let construct = self.constructs[index as usize];
        let Some(role) = self.roles.get(construct.continue_target as usize) else { return false };
        !construct.is_continued
            && role.entries == 1
            && (role.predecessor == construct.header || cfg.blocks[role.predecessor as usize].opcode == Branch)
    }

    /// Whether ops in `inner` can see the values of `outer`.
    #[inline]
    pub fn encloses(&self, outer: u32, inner: u32) -> bool {
        outer == inner || outer == ROOT || self.ancestor_at(inner, self.constructs[outer as usize].depth) == outer
    }

    /// The construct around `inner` that has this depth, or `inner` if it is not that deep.
    pub fn ancestor_at(&self, mut inner: u32, depth: u32) -> u32 {
        while self.constructs[inner as usize].depth > depth {
            inner = self.constructs[inner as usize].parent;
        }
        inner
    }
}
