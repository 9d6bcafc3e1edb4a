//! The greedy driver: it folds ops and applies patterns until nothing changes.
//!
//! The order of its steps is MLIR's, since that decides the order of the constants in the result.

use crate::editor::Editor;
use crate::environment::Environment;
use crate::{dead_code, fold, merge_blocks, source_folds, unreachable};
use spirula_analysis::effects;
use spirula_ir::{
    Attr, Block, Body, Map, Op, OpKind, Origin, Region, SideTable, Type, builtin, grow_stack, names, op, ub,
};

/// Rewrites an op, and says whether it did.
pub type Patterns<'a> = &'a (dyn Fn(&mut Editor, Op) -> bool + Sync);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub enum Simplification {
    Disabled,
    /// Unused block arguments go.
    Normal,
    /// Blocks that are alike are merged too.
    Aggressive,
}

#[derive(Clone, Copy)]
pub struct Config {
    pub top_down: bool,
    pub simplification: Simplification,
    pub max_iterations: usize,
    pub max_rewrites: usize,
}

impl Config {
    /// How MLIR drives the patterns of a pass that is not the canonicalizer.
    pub const PATTERNS: Self = Self {
        top_down: false,
        simplification: Simplification::Aggressive,
        max_iterations: 10,
        max_rewrites: usize::MAX,
    };
}

/// Rewrites one body, without those inside it. Says whether it came to rest.
pub fn greedily(around: Environment, body: &mut Body, config: Config, patterns: Patterns) -> bool {
    let came_to_rest = iterate(around, body, config, patterns);
    crate::indices::hide_negative(around.context, body);
    came_to_rest
}

fn iterate(around: Environment, body: &mut Body, config: Config, patterns: Patterns) -> bool {
    let Some(entry) = body.entry() else { return true };
    let mut editor = Editor::new(around, body);
    let mut pool = Pool::default();
    for _ in 0..config.max_iterations {
        while editor.dequeue().is_some() {}
        pool.start_over();
        pool.seed(&mut editor, Body::ROOT, entry, config.top_down);
        if config.top_down {
            editor.worklist.reverse();
        }
        let mut changed = unreachable::erase(&mut editor);
        changed |= drain(&mut editor, config, patterns);
        if config.simplification >= Simplification::Normal {
            changed |= dead_code::erase(&mut editor);
        }
        if config.simplification == Simplification::Aggressive {
            changed |= merge_blocks::run(&mut editor);
        }
        if !changed {
            return true;
        }
    }
    false
}

/// Folds each op once, as a dialect conversion does: last to first, so that each sees its operands unfolded.
/// A new constant stands where its op stood, and what becomes unused stays.
pub fn fold_once(around: Environment, body: &mut Body) {
    let ops: Vec<_> = body.walk(Body::ROOT).collect();
    let mut editor = Editor::new(around, body);
    for op in ops.into_iter().rev() {
        fold::commute(&mut editor, op);
        if is_free(editor.body, op) {
            fold::fold(&mut editor, op);
        }
    }
}

/// Whether something else may take an op's place. What a specialization operation wraps is for the device to compute.
#[inline]
fn is_free(body: &Body, op: Op) -> bool {
    body.next_op(op).is_none_or(|next| body.kind(next) != op::Yield) && !effects::is_pinned(body, op)
}

fn drain(editor: &mut Editor, config: Config, patterns: Patterns) -> bool {
    let (mut changed, mut rewrites) = (false, 0);
    while let Some(op) = editor.dequeue().filter(|_| rewrites < config.max_rewrites) {
        if editor.is_dead(op) {
            editor.erase(op);
            changed = true;
            continue;
        }
        let is_free = is_free(editor.body, op);
        if is_free && fold::fold(editor, op) || fold::commute(editor, op) {
            changed = true;
        } else if is_free && patterns(editor, op) {
            changed = true;
            rewrites += 1;
        }
    }
    changed
}

/// The constants that have been gathered at the start of a block.
#[derive(Default)]
struct Pool {
    known: Map<(Attr, Type, Block, OpKind), Op>,
    is_pooled: SideTable<Op, bool>,
}

impl Pool {
    fn start_over(&mut self) {
        self.known.clear();
        self.is_pooled.reset(0);
    }

    /// Queues the ops of a region, while its constants are shared and move to `home`.
    fn seed(&mut self, editor: &mut Editor, region: Region, home: Block, top_down: bool) {
        for index in 0..editor.body.blocks(region).len() {
            let mut next = editor.body.first_op(editor.body.blocks(region)[index]);
            while let Some(op) = next {
                next = editor.body.next_op(op);
                let kind = editor.body.kind(op);
                let is_constant = matches!(kind, op::Constant | ub::Poison) || source_folds::is_source_constant(kind);
                if is_constant && !self.keep(editor, op, home) {
                    continue;
                }
                if top_down {
                    editor.enqueue_alone(op);
                }
                for index in 0..editor.body.regions(op).len() {
                    let inner = editor.body.regions(op)[index];
                    // An op of an unknown dialect may be isolated from above.
                    let own = editor.body.blocks(inner).first().copied().filter(|_| kind == builtin::Unregistered);
                    grow_stack(|| self.seed(editor, inner, own.unwrap_or(home), top_down));
                }
                if !top_down {
                    editor.enqueue(op);
                }
            }
        }
    }

    /// False if an equal constant has taken this one's place.
    fn keep(&mut self, editor: &mut Editor, op: Op, home: Block) -> bool {
        let body = &mut *editor.body;
        let (Some(value), Some(ty)) = (body.attr(op, names::VALUE), body.result_type(op)) else { return true };
        if effects::is_pinned(body, op) {
            return true;
        }
        let first = *self.known.entry((value, ty, home, body.kind(op))).or_insert(op);
        if let Some(shared) = body.result(first).filter(|_| first != op) {
            body.set_origin(first, Origin::NONE);
            editor.replace(op, shared);
            return false;
        }
        self.is_pooled[op] = true;
        if body.block_of(op) != Some(home) || body.previous_op(op).is_some_and(|before| !self.is_pooled[before]) {
            body.detach(op);
            body.prepend(home, op);
            body.set_origin(op, Origin::NONE);
        }
        true
    }
}
