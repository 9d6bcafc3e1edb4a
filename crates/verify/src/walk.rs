//! The walk over the ops of one body, with the rules that hold in every dialect.

use crate::definitions::{Definitions, RegionState};
use crate::errors::{Errors, Options, Stopped};
use crate::{following, symbols};
use rayon::prelude::*;
use spirula_analysis::Segment;
use spirula_ir::rules::{self, Checked, Scope, Surroundings, Violation, broken, fail, require, require_types};
use spirula_ir::structured::ExitTargets;
use spirula_ir::symbols::SymbolTable;
use spirula_ir::{
    Block, Body, Diagnostic, Dialect, Op, OpKind, OpView, Region, Traits, Value, builtin, grow_stack, parallel,
};

type Walked<T = ()> = Result<T, Stopped>;

/// Verifies an op that is isolated from above, with all that it holds.
pub(crate) fn check_isolated(options: &Options, scope: Scope<'_>, op: &OpView<'_>) -> Vec<Diagnostic> {
    let mut errors = Errors { options, list: Vec::new() };
    let _ = errors.note(op, check_header(op, scope));
    let Some(body) = op.body.nested(op.id).filter(|_| errors.list.is_empty()) else { return errors.list };
    let symbols = op.kind.is(Traits::SYMBOL_TABLE).then(|| SymbolTable::new(body));
    let inner = match &symbols {
        Some(symbols) => Scope { module: Some((op, &scope)), ..Scope::top(body, symbols) },
        None => {
            let (_, results) = spirula_ir::symbols::signature(op.context, op.body, op.id).unwrap_or_default();
            Scope { function: op.kind.is(Traits::FUNCTION).then_some((op, results)), ..scope }
        }
    };
    body.fetch();
    let is_known_valid = match op.kind.is(Traits::FUNCTION) && !body.has_nested() {
        true if options.only_uses => has_sound_uses(options, inner, body, op),
        true => parallel::is_worthwhile(body.op_count()) && passes_in_parallel(options, inner, body, op),
        false => false,
    };
    if is_known_valid {
        return errors.list;
    }
    <Walker>::new(errors, inner, body, op, op.kind).run(op.kind)
}

/// Verifies a top-level op whose regions are not isolated.
pub(crate) fn check_as_if_in_module(options: &Options, scope: Scope<'_>, op: &OpView<'_>) -> Vec<Diagnostic> {
    <Walker>::new(Errors { options, list: Vec::new() }, scope, op.body, op, builtin::Module).run(builtin::Module)
}

#[inline(always)]
fn check_alone(op: &OpView<'_>) -> Checked {
    if op.body.attrs(op.id).iter().any(|entry| entry.name.may_have_prefix()) {
        check_dialect_attributes(op)?;
    }
    rules::check_alone(op)
}

#[inline(never)]
fn check_dialect_attributes(op: &OpView<'_>) -> Checked {
    for &entry in op.body.attrs(op.id).iter().filter(|entry| entry.name.may_have_prefix()) {
        if let Some((dialect, _)) = Dialect::split(op.context.bytes(entry.name)) {
            dialect.check_attribute(op, entry)?;
        }
    }
    Ok(())
}

/// Checks an isolated op without what it holds.
fn check_header(op: &OpView<'_>, scope: Scope<'_>) -> Checked {
    check_alone(op)?;
    let Some(body) = op.body.nested(op.id) else {
        return require(!op.kind.is(Traits::ISOLATED), "it needs a region", &[]);
    };
    let is_plain = matches!(body.blocks(Body::ROOT), &[block] if body.arguments(block).is_empty());
    require(is_plain || !op.kind.is(Traits::SYMBOL_TABLE), "it must have one block, without arguments", &[])?;
    let parent = scope.module.map_or(builtin::Module, |(module, _)| module.kind);
    op.kind.dialect().check_in_place(op, &mut Surroundings::new(op.context, scope, parent))
}

#[cold]
fn bad_use(op: &OpView<'_>, value: Value, problem: &str) -> Violation {
    let position = op.body.operands(op.id).iter().position(|&operand| operand == value).unwrap_or(0);
    let violation = broken("", format!("operand {position} {problem}"), &[]);
    match op.body.defining_op(value) {
        Some(definition) => violation.with_note(op.body.origin(definition), "it is defined here"),
        None => violation,
    }
}

#[cold]
fn wrong_parent(parents: &[OpKind]) -> Checked {
    let names: Vec<_> = parents.iter().map(|parent| parent.name()).collect();
    fail(format!("it must stand directly in a {}", names.join(" or a ")))
}

fn has_sound_uses<'a>(options: &'a Options, scope: Scope<'a>, body: &'a Body, function: &'a OpView<'a>) -> bool {
    let errors = Errors { options, list: Vec::new() };
    Walker::<true, false>::new(errors, scope, body, function, function.kind).run(function.kind).is_empty()
}

/// Whether a large function is valid, found on all cores. If it is not, one walk finds its errors in their order.
fn passes_in_parallel<'a>(options: &'a Options, scope: Scope<'a>, body: &'a Body, function: &'a OpView<'a>) -> bool {
    /// How many ops a walker gets.
    const SHARE: usize = 1 << 10;
    let (kind, errors) = (function.kind, || Errors { options, list: Vec::new() });
    let has_no_empty_block = || body.blocks(Body::ROOT).iter().all(|&block| body.first_op(block).is_some());
    let uses = || has_no_empty_block() && has_sound_uses(options, scope, body, function);
    let ops = |share: usize| {
        let mut walker = Walker::<false, true>::new(errors(), scope, body, function, kind);
        let indexes = share * SHARE..body.op_count().min((share + 1) * SHARE);
        walker.check_outermost(indexes.map(Op::from_index), kind).is_ok() && walker.is_done()
    };
    rayon::join(uses, || parallel::in_batches(0..body.op_count().div_ceil(SHARE)).all(ops)) == (true, true)
}

/// With `USES` it checks that each value is defined before its use, and with `OPS` everything else. The two halves need
/// nothing of each other, so threads can share a large function.
struct Walker<'a, const USES: bool = true, const OPS: bool = true> {
    body: &'a Body,
    /// The op that owns the body, in the body around it.
    owner: &'a OpView<'a>,
    around: Surroundings<'a>,
    definitions: Definitions,
    /// The isolated ops that the walk has passed. They are checked after it.
    isolated: Vec<Op>,
    errors: Errors<'a>,
}

impl<'a, const USES: bool, const OPS: bool> Walker<'a, USES, OPS> {
    fn new(errors: Errors<'a>, scope: Scope<'a>, body: &'a Body, owner: &'a OpView<'a>, kind: OpKind) -> Self {
        let definitions = if USES { Definitions::new(body) } else { Definitions::new(&Body::new()) };
        let around = Surroundings::new(owner.context, scope, kind);
        Self { body, owner, around, definitions, isolated: Vec::new(), errors }
    }

    /// `kind` says which rules hold for the body's root region.
    fn run(mut self, kind: OpKind) -> Vec<Diagnostic> {
        // The errors are in the list.
        let _ = self.check_body(kind);
        self.errors.list
    }

    /// Whether it has found no error, and has nothing left to check.
    fn is_done(&self) -> bool {
        self.errors.list.is_empty() && self.isolated.is_empty()
    }

    #[inline(always)]
    fn view(&self, op: Op) -> OpView<'a> {
        OpView::new(self.around.context, self.body, op)
    }

    fn owner_of(&self, region: Region) -> OpView<'a> {
        self.body.owner(region).map_or(*self.owner, |op| self.view(op))
    }

    fn check_body(&mut self, kind: OpKind) -> Walked {
        let (context, options, scope, body) = (self.around.context, self.errors.options, self.around.scope, self.body);
        self.check_region(Body::ROOT, kind, ExitTargets::default(), None)?;
        if options.only_spirv_modules && self.owner.kind == builtin::Module {
            self.isolated.retain(|&op| matches!(body.kind(op), builtin::Module | spirula_ir::op::Module));
        }
        // The follower is for the outermost `spirv.module`.
        let inner = Options { follower: options.follower.filter(|_| self.owner.kind == builtin::Module), ..*options };
        let one = |&op: &Op| grow_stack(|| check_isolated(&inner, scope, &OpView::new(context, body, op)));
        let size = self.isolated.iter().filter_map(|&op| body.nested(op)).map(Body::op_count).sum();
        let is_large = self.isolated.len() > 1 && parallel::is_worthwhile(size);
        // If this fails, the steps after it find the errors in their order.
        if let Some(follower) = options.follower.filter(|_| is_large && self.owner.kind == spirula_ir::op::Module)
            && self.errors.list.is_empty()
            && symbols::is_sound(self.owner, &self.around, options)
            && following::all_pass(&self.isolated, body.op_count(), |op| one(&op).is_empty(), follower)
        {
            return self.check_dominance();
        }
        match is_large {
            true => self.errors.list.par_extend(parallel::in_batches(&self.isolated).flat_map_iter(one)),
            false => self.errors.list.extend(self.isolated.iter().flat_map(one)),
        }
        self.errors.stop_at_any()?;
        if self.owner.kind.is(Traits::SYMBOL_TABLE) {
            symbols::check_table(self.owner, &self.around, &mut self.errors)?;
        }
        self.check_dominance()
    }

    fn check_dominance(&mut self) -> Walked {
        for (op, value) in self.definitions.undominated(self.body) {
            let op = self.view(op);
            self.errors.note(&op, Err(bad_use(&op, value, "is not defined on every path that leads here")))?;
        }
        Ok(())
    }

    /// `within` is the segment that the region counts as a part of, if it is no part of the flow itself.
    fn check_region(&mut self, region: Region, parent: OpKind, exits: ExitTargets, within: Option<Segment>) -> Walked {
        let blocks = self.body.blocks(region);
        // Nothing is known of an unregistered op, so its single block may be a graph of ops, without a terminator.
        let is_unknown = parent == builtin::Unregistered && blocks.len() == 1;
        let is_unordered = is_unknown || parent.is(Traits::UNORDERED);
        for &block in blocks {
            self.set_state(region, if is_unordered { RegionState::OpenUnordered } else { RegionState::OpenAt(block) });
            (self.around.parent, self.around.exits) = (parent, exits);
            self.check_ops(block, within)?;
            if OPS {
                self.check_end(region, block, is_unknown || parent.is(Traits::SYMBOL_TABLE))?;
            }
        }
        self.set_state(region, RegionState::Closed);
        Ok(())
    }

    /// Checks those of some ops that stand directly in a function of this kind, in any order, and the blocks that they end.
    fn check_outermost(&mut self, ops: impl Iterator<Item = Op>, function: OpKind) -> Walked {
        let body = self.body;
        (self.around.parent, self.around.exits) = (function, ExitTargets::default());
        for op in ops {
            if let Some(block) = body.block_of(op).filter(|&block| body.region_of(block) == Some(Body::ROOT))
                && self.check_whole_op(op, &mut Segment::of_block(block), None)?.is_none()
            {
                self.check_end(Body::ROOT, block, false)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn check_end(&mut self, region: Region, block: Block, may_lack_terminator: bool) -> Walked {
        match self.body.last_op(block).map(|last| (last, self.body.kind(last))) {
            Some((last, kind)) if kind.is(Traits::TERMINATOR) || kind == builtin::Unregistered => {
                self.check_edges(region, last).or_else(|wrong| self.errors.note(&self.view(last), Err(wrong)))
            }
            _ if may_lack_terminator => Ok(()),
            Some((last, _)) => self.errors.note(&self.view(last), fail("it ends its block, and is not a terminator")),
            None => {
                let empty = fail("one of its blocks is empty, and so has no terminator");
                self.errors.note(&self.owner_of(region), empty)
            }
        }
    }

    #[inline]
    fn set_state(&mut self, region: Region, state: RegionState) {
        if USES {
            self.definitions.regions[region] = state;
        }
    }

    #[inline]
    fn define(&mut self, values: impl Iterator<Item = Value>, segment: Segment) {
        if USES {
            self.definitions.define(values, segment);
        }
    }

    #[inline]
    fn check_ops(&mut self, block: Block, within: Option<Segment>) -> Walked {
        let (body, mut segment) = (self.body, within.unwrap_or(Segment::of_block(block)));
        self.define(body.arguments(block).iter().copied(), segment);
        let mut next = body.first_op(block);
        while let Some(op) = next {
            next = self.check_whole_op(op, &mut segment, within)?;
        }
        Ok(())
    }

    /// Checks an op with all that it holds, moves `segment` past it, and gives the op after it.
    #[inline(always)]
    fn check_whole_op(&mut self, op: Op, segment: &mut Segment, within: Option<Segment>) -> Walked<Option<Op>> {
        // All that the walk needs of the op is read at once.
        let body = self.body;
        let (results, (regions, successors)) = (body.results(op), body.region_and_successor_counts(op));
        let next = body.next_op(op);
        let mut checked = if USES { self.check_uses(op, *segment) } else { Ok(()) };
        if OPS && checked.is_ok() {
            checked = self.check_op(&self.view(op), successors, next.is_none());
        }
        let is_sound = checked.is_ok() && OPS;
        if checked.is_err() {
            self.errors.note(&self.view(op), checked)?;
        }
        if regions > 0 {
            let (before, after) = (*segment, Segment::after(body, op).filter(|_| within.is_none()));
            grow_stack(|| self.check_regions_of(&self.view(op), is_sound, after.is_none().then_some(before)))?;
            *segment = after.unwrap_or(before);
        }
        self.define(results, *segment);
        Ok(next)
    }

    fn check_regions_of(&mut self, op: &OpView<'_>, is_sound: bool, within: Option<Segment>) -> Walked {
        let (parent, exits) = (self.around.parent, self.around.exits);
        let inside = if OPS { exits.enter(self.body, op.id) } else { exits };
        self.body.regions(op.id).iter().try_for_each(|&region| self.check_region(region, op.kind, inside, within))?;
        (self.around.parent, self.around.exits) = (parent, exits);
        // A dialect's rules count on the op having its shape.
        self.errors.note(op, if is_sound { op.kind.dialect().check_regions(op) } else { Ok(()) })
    }

    #[inline]
    fn check_uses(&mut self, op: Op, segment: Segment) -> Checked {
        let body = self.body;
        match body.operands(op).iter().find(|&&operand| !self.definitions.note_use(body, op, operand, segment)) {
            Some(&hidden) => Err(bad_use(&self.view(op), hidden, "is not visible here")),
            None => Ok(()),
        }
    }

    #[inline(always)]
    fn check_op(&mut self, op: &OpView<'_>, successors: usize, is_last: bool) -> Checked {
        let (body, def, parent) = (self.body, op.kind.def(), self.around.parent);
        if def.traits.intersects(Traits::IN_MODULE | Traits::SYMBOL) {
            let is_placed = parent.is(Traits::SYMBOL_TABLE)
                || !def.traits.contains(Traits::IN_MODULE)
                    && (parent == builtin::Unregistered || op.symbol_name().is_none());
            require(is_placed, "it must stand directly in a module", &[])?;
        }
        if !def.shape.parents.is_empty() && !def.shape.parents.contains(&parent) {
            return wrong_parent(&def.shape.parents);
        }
        if def.traits.contains(Traits::ISOLATED) {
            self.isolated.push(op.id);
            return Ok(());
        }
        check_alone(op)?;
        let is_in_function = self.around.scope.function.is_some();
        require(is_in_function || !def.traits.contains(Traits::IN_FUNCTION), "it must be inside a function", &[])?;
        if def.traits.contains(Traits::TERMINATOR) || successors > 0 {
            require(is_last, "it must be the last op of its block", &[])?;
        }
        if def.traits.contains(Traits::EXIT) {
            let Some(target) = self.around.exits.of(op.kind) else {
                return fail("no construct around it can be left this way");
            };
            require_types(("operand", op.operand_types()), ("the target", op.types_of(body.arguments(target))))?;
        }
        def.dialect.check_in_place(op, &mut self.around)
    }

    /// Checks where a terminator leads.
    fn check_edges(&self, region: Region, op: Op) -> Checked {
        let (body, kind) = (self.body, self.body.kind(op));
        let types_of = |values: &'a [Value]| values.iter().map(|&value| body.type_of(value));
        for (index, (target, arguments)) in body.edges(op).enumerate() {
            require(body.region_of(target) == Some(region), "it branches to a block of another region", &[])?;
            if body.blocks(region).first() == Some(&target) {
                let violation = broken("", "nothing may branch to the first block of its region", &[]);
                return Err(violation.blaming(&self.owner_of(region)));
            }
            if index > 0 && kind.is(Traits::ONE_EDGE) {
                require(arguments.is_empty(), "only its first successor takes arguments", &[])?;
            } else if kind != builtin::Unregistered {
                let wanted = ("the target block", types_of(body.arguments(target)));
                require_types(("block argument", types_of(arguments)), wanted)?;
            }
        }
        Ok(())
    }
}
