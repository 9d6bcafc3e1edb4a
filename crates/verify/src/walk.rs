//! The walk over ops and blocks, and the rules on where an op may stand.

use crate::Options;
use crate::dominance::Flow;
use rayon::prelude::*;
use spirula_ir::structured::{self, ExitTargets};
use spirula_ir::symbols::{SymbolTable, UseFinder};
use spirula_ir::{
    Block, Body, Context, Diagnostic, Op, OpKind, Region, Traits, Type, Value, grow_stack, names, op, parallel, rules,
};

/// What surrounds the body under test.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    /// The body of the nearest symbol table.
    pub table: &'a Body,
    pub symbols: &'a SymbolTable,
    /// The nearest function or graph within that table, and its results.
    pub function: Option<(OpKind, &'a [Type])>,
    /// The addressing model of the enclosing `spirv.module`.
    pub addressing: Option<u32>,
    /// The highest minor version that the modules around declare or target, unless they are not known.
    pub version: Option<u32>,
}

impl<'a> Scope<'a> {
    pub fn top(table: &'a Body, symbols: &'a SymbolTable) -> Self {
        Self { table, symbols, function: None, addressing: None, version: None }
    }
}

/// An error was reported.
pub(crate) struct Failed;
pub(crate) type Checked = Result<(), Failed>;

/// Verifies one body.
pub(crate) struct Verifier<'a> {
    pub context: &'a Context,
    pub options: &'a Options<'a>,
    pub scope: Scope<'a>,
    pub body: &'a Body,
    /// The op that owns the body, in the body around it.
    owner: (&'a Body, Op),
    pub uses: UseFinder<'a>,
    flow: Flow,
    isolated: Vec<Op>,
    errors: Vec<Diagnostic>,
}

impl<'a> Verifier<'a> {
    fn new(
        context: &'a Context,
        options: &'a Options,
        scope: Scope<'a>,
        body: &'a Body,
        owner: (&'a Body, Op),
    ) -> Self {
        let (uses, flow) = (UseFinder::outside_types(context), Flow::default());
        Self { context, options, scope, body, owner, uses, flow, isolated: Vec::new(), errors: Vec::new() }
    }

    /// Verifies an op that is isolated from above, with all that it holds.
    pub fn isolated(context: &Context, options: &Options, scope: Scope, outer: &Body, op: Op) -> Vec<Diagnostic> {
        let mut header = Verifier::new(context, options, scope, outer, (outer, op));
        let is_sound = header.check_alone(op).and_then(|()| header.check_header(op)).is_ok();
        let Some(body) = outer.nested(op).filter(|_| is_sound) else { return header.errors };
        let symbols = outer.kind(op).is(Traits::SYMBOL_TABLE).then(|| SymbolTable::new(body));
        let scope = match &symbols {
            Some(symbols) => header.module_scope(op, body, symbols),
            None => header.function_scope(op),
        };
        let mut verifier = Verifier::new(context, options, scope, body, (outer, op));
        // The errors are in the list.
        let _ = verifier.check_body(outer.kind(op));
        verifier.errors
    }

    /// Verifies a top-level op whose regions are not isolated, as if a module held it.
    pub fn in_place(context: &Context, options: &Options, scope: Scope, top: &Body, op: Op) -> Vec<Diagnostic> {
        let mut verifier = Verifier::new(context, options, scope, top, (top, op));
        let _ = verifier.check_body(op::BuiltinModule);
        verifier.errors
    }

    /// `kind` is that of the op that holds the body.
    fn check_body(&mut self, kind: OpKind) -> Checked {
        let Self { context, options, scope, body, .. } = *self;
        self.flow = Flow::new(body);
        self.check_region(Body::ROOT, kind, ExitTargets::default(), 0)?;
        let one = |&op: &Op| grow_stack(|| Verifier::isolated(context, options, scope, body, op));
        let size = self.isolated.iter().filter_map(|&op| body.nested(op)).map(Body::op_count).sum();
        match self.isolated.len() > 1 && parallel::is_worthwhile(size) {
            true => self.errors.par_extend(self.isolated.par_iter().flat_map_iter(one)),
            false => self.errors.extend(self.isolated.iter().flat_map(one)),
        }
        self.go_on(if self.errors.is_empty() { Ok(()) } else { Err(Failed) })?;
        if kind.is(Traits::SYMBOL_TABLE) {
            self.check_table(kind)?;
        }
        for (op, value) in self.flow.undominated() {
            let failure = self.fail_use(op, value, "is not defined on every path that leads here");
            self.go_on(failure)?;
        }
        Ok(())
    }

    /// Ends the walk at an error, unless all errors are wanted.
    #[inline]
    pub fn go_on(&self, outcome: Checked) -> Checked {
        if self.options.all_errors { Ok(()) } else { outcome }
    }

    #[cold]
    pub fn report(&mut self, (body, op): (&Body, Op), message: &str) -> Checked {
        let name = body.attr(op, names::OP_NAME).and_then(|name| name.as_string());
        let name = name.map_or(body.kind(op).name().into(), |name| self.context.text(name));
        self.errors.push(*Diagnostic::new(body.origin(op), format!("'{name}' op: {message}")));
        Err(Failed)
    }

    #[cold]
    pub fn fail(&mut self, op: Op, message: &str) -> Checked {
        self.report((self.body, op), message)
    }

    #[inline]
    pub fn require(&mut self, holds: bool, op: Op, message: &str) -> Checked {
        if holds { Ok(()) } else { self.fail(op, message) }
    }

    fn fail_owner(&mut self, region: Region, message: &str) -> Checked {
        self.report(self.body.owner(region).map_or(self.owner, |op| (self.body, op)), message)
    }

    #[cold]
    fn fail_use(&mut self, op: Op, value: Value, problem: &str) -> Checked {
        let position = self.body.operands(op).iter().position(|&operand| operand == value).unwrap_or(0);
        let failure = self.fail(op, &format!("operand {position} {problem}"));
        if let (Some(definition), Some(error)) = (self.body.defining_op(value), self.errors.last_mut()) {
            error.notes.push((self.body.origin(definition), "it is defined here".into()));
        }
        failure
    }

    /// Requires that two lists of types are equal. `what` names an item of the first, and `whose` the second.
    #[inline]
    pub fn require_types(
        &mut self,
        op: Op,
        (what, found): (&str, impl ExactSizeIterator<Item = Type>),
        (whose, wanted): (&str, impl ExactSizeIterator<Item = Type>),
    ) -> Checked {
        if found.len() != wanted.len() {
            return self
                .fail(op, &format!("the {what} count is {}, but {whose} calls for {}", found.len(), wanted.len()));
        }
        let Some((index, (found, wanted))) = found.zip(wanted).enumerate().find(|(_, pair)| pair.0 != pair.1) else {
            return Ok(());
        };
        let [found, wanted] = [found, wanted].map(|ty| self.options.name_of(self.context, ty));
        self.fail(op, &format!("{what} {index} is {found}, but {whose} calls for {wanted}"))
    }

    #[inline]
    pub fn types(&self, values: &'a [Value]) -> impl ExactSizeIterator<Item = Type> + use<'a> {
        let body = self.body;
        values.iter().map(move |&value| body.type_of(value))
    }

    #[inline]
    pub fn result_types(&self, op: Op) -> impl ExactSizeIterator<Item = Type> + use<'a> {
        let body = self.body;
        body.results(op).map(move |value| body.type_of(value))
    }

    /// `from` is the node of the flow that enters the region.
    fn check_region(&mut self, region: Region, parent: OpKind, exits: ExitTargets, from: u32) -> Checked {
        let blocks = self.body.blocks(region);
        // In such a region the order of ops has no meaning.
        let is_graph = parent == op::BuiltinModule || parent == op::Unregistered && blocks.len() == 1;
        self.flow.enter(region, blocks.first().copied(), from, is_graph);
        blocks.iter().try_for_each(|&block| self.check_block(region, block, parent, exits))?;
        self.flow.leave(region);
        Ok(())
    }

    fn check_block(&mut self, region: Region, block: Block, parent: OpKind, exits: ExitTargets) -> Checked {
        let body = self.body;
        let mut node = Flow::node_of(block);
        self.flow.define(body.arguments(block).iter().copied(), node);
        for op in body.ops(block) {
            let kind = body.kind(op);
            let checked = self.check_op(op, kind, parent, exits, node);
            self.go_on(checked)?;
            if !body.regions(op).is_empty() {
                node = grow_stack(|| self.check_regions_of(op, exits, node))?;
            }
            self.flow.define(body.results(op), node);
        }
        let may_stay_open =
            parent.is(Traits::SYMBOL_TABLE) || parent == op::Unregistered && body.blocks(region).len() == 1;
        let checked = match body.last_op(block) {
            Some(last) if body.kind(last).is(Traits::TERMINATOR) || body.kind(last) == op::Unregistered => {
                self.check_edges(region, last, exits, node)
            }
            _ if may_stay_open => Ok(()),
            Some(last) => self.fail(last, "it ends its block, and is not a terminator"),
            None => self.fail_owner(region, "one of its blocks is empty, and so has no terminator"),
        };
        self.go_on(checked)
    }

    /// Gives the node of the flow that follows the op.
    fn check_regions_of(&mut self, op: Op, exits: ExitTargets, before: u32) -> Result<u32, Failed> {
        let (body, kind) = (self.body, self.body.kind(op));
        let exits = exits.enter(body, op);
        for &region in body.regions(op) {
            self.check_region(region, kind, exits, before)?;
        }
        let checked = self.check_construct(op);
        self.go_on(checked)?;
        let merge = body.blocks(body.regions(op)[0]).last().filter(|_| structured::is_construct(kind));
        Ok(self.flow.split(merge.map_or(before, |&merge| Flow::node_of(merge))))
    }

    #[inline]
    fn check_alone(&mut self, op: Op) -> Checked {
        self.check_dialect_attributes(op)?;
        rules::check(self.context, self.body, op)
            .or_else(|violation| self.fail(op, &violation.describe(|ty| self.options.name_of(self.context, ty))))
    }

    #[inline]
    fn check_op(&mut self, op: Op, kind: OpKind, parent: OpKind, exits: ExitTargets, node: u32) -> Checked {
        let (body, traits) = (self.body, kind.def().traits);
        for &operand in body.operands(op) {
            if !self.flow.note_use(body, op, operand, node) {
                return self.fail_use(op, operand, "is not visible here");
            }
        }
        if traits.intersects(Traits::IN_MODULE | Traits::SYMBOL) {
            let is_placed = parent.is(Traits::SYMBOL_TABLE)
                || !traits.contains(Traits::IN_MODULE)
                    && (parent == op::Unregistered || body.symbol_name(op).is_none());
            self.require(is_placed, op, "it must stand directly in a module")?;
        }
        if traits.contains(Traits::ISOLATED) {
            self.isolated.push(op);
            return Ok(());
        }
        self.check_alone(op)?;
        let function = self.scope.function.unzip().0;
        self.require(function.is_some() || !traits.contains(Traits::IN_FUNCTION), op, "it must be inside a function")?;
        let is_in_graph = function == Some(op::GraphARM);
        self.require(is_in_graph || !traits.contains(Traits::IN_GRAPH), op, "it must be inside a graph")?;
        if traits.contains(Traits::TERMINATOR) || !body.successors(op).is_empty() {
            self.require(body.next_op(op).is_none(), op, "it must be the last op of its block")?;
            self.check_terminator(op, parent, exits)?;
        }
        self.check_references(op, kind, parent)
    }

    /// Checks where a terminator leads, and adds that to the flow.
    fn check_edges(&mut self, region: Region, op: Op, exits: ExitTargets, node: u32) -> Checked {
        let (body, kind) = (self.body, self.body.kind(op));
        if let Some(target) = exits.of(kind) {
            self.flow.connect(node, target);
        }
        for (index, (target, arguments)) in body.edges(op).enumerate() {
            self.require(body.region_of(target) == Some(region), op, "it branches to a block of another region")?;
            if body.blocks(region).first() == Some(&target) {
                return self.fail_owner(region, "nothing may branch to the first block of its region");
            }
            if index > 0 && matches!(kind, op::SelectionMerge | op::LoopMerge) {
                self.require(arguments.is_empty(), op, "only its first successor takes arguments")?;
                continue;
            }
            self.flow.connect(node, target);
            if kind != op::Unregistered {
                let wanted = ("the target block", self.types(body.arguments(target)));
                self.require_types(op, ("block argument", self.types(arguments)), wanted)?;
            }
        }
        Ok(())
    }
}
