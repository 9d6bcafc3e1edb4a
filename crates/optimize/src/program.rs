//! The functions of one module, open, and who calls whom.

use crate::debug::Additions;
use crate::facts::Facts;
use crate::function::Function;
use crate::globals::unused::Roots;
use rayon::prelude::*;
use spirula_analysis::{call_graph, effects};
use spirula_ir::symbols::UseFinder;
use spirula_ir::{Body, Op, Set, SideTable, Str, Traits, names, op, parallel};

pub struct Program<'a> {
    pub facts: &'a Facts<'a>,
    /// `None` for a function that is being worked on, or that nothing calls any more.
    functions: Vec<(Op, Option<Function<'a>>)>,
    positions: SideTable<Op, Option<usize>>,
    /// The functions, each after those that it calls, and whether it takes part in a recursion. Empty if none calls.
    pub callees_first: Vec<(Op, bool)>,
    pub calls: SideTable<Op, usize>,
    /// The functions that stay even if nothing calls them.
    is_root: SideTable<Op, bool>,
    is_entry_point: SideTable<Op, bool>,
    /// The symbols that are named otherwise than by a call, an address or an entry point, and so must stay as they are.
    pub pinned: Set<Str>,
    additions: Additions,
}

impl<'a> Program<'a> {
    /// Takes the bodies out of the module, until [`Self::close`].
    pub fn open(facts: &'a Facts<'a>, module: &mut Body) -> Self {
        let (roots, mut finder) =
            (Roots::new(facts.context, module, &facts.symbols), UseFinder::outside_types(facts.context));
        let (mut pinned, mut calls, mut openable) = (Set::default(), SideTable::new(0), Vec::new());
        let mut pin = |name: Str| _ = pinned.insert(name);
        // A mode keeps each function that it names, whether or not that is an entry point.
        let is_mode_of_entry_point = |top: Op| {
            let values = module.attr(top, names::VALUES).and_then(|list| facts.context.items(list)).unwrap_or_default();
            let mut named = values.iter().copied().chain(module.attr(top, names::FN));
            let keeps_other = |name| {
                facts
                    .symbols
                    .resolve(Some(name))
                    .is_some_and(|op| module.kind(op) == op::Func && !roots.is_entry_function(op))
            };
            matches!(module.kind(top), op::ExecutionMode | op::ExecutionModeId) && !named.any(keeps_other)
        };
        for top in module.top_ops() {
            let kind = module.kind(top);
            let Some(body) = module.nested(top).filter(|body| kind.is(Traits::FUNCTION) && Function::can_open(body))
            else {
                let is_note = kind == op::EntryPoint || is_mode_of_entry_point(top) || effects::is_descriptive(kind);
                (!is_note).then(|| finder.in_tree(module, top, &mut pin));
                continue;
            };
            openable.push(top);
            for op in body.walk(Body::ROOT).filter(|&op| !body.attrs(op).is_empty()) {
                match call_graph::callee(&facts.symbols, body, op) {
                    Some(callee) => calls[callee] += 1,
                    None if body.kind(op) == op::AddressOf || effects::is_descriptive(body.kind(op)) => {}
                    None => finder.in_op(body, op, &mut pin),
                }
            }
        }
        let has_calls = calls.iter().any(|(_, &count)| count > 0);
        let mut program = Self {
            facts,
            functions: Vec::new(),
            positions: SideTable::new(None),
            callees_first: if has_calls { call_graph::callees_first(&facts.symbols, module) } else { Vec::new() },
            calls,
            is_root: SideTable::new(false),
            is_entry_point: SideTable::new(false),
            pinned,
            additions: Additions::default(),
        };
        for op in openable {
            let is_pinned = module.symbol_name(op).is_some_and(|name| program.pinned.contains(&name));
            let (is_root, is_entry_point) = (is_pinned || roots.has(module, op), roots.is_entry_function(op));
            let body = module.nested_mut(op).map(std::mem::take).expect("it can be opened");
            let function = Function::open(facts, body, module.kind(op));
            (program.is_root[op], program.is_entry_point[op]) = (is_root, is_entry_point && !is_pinned);
            program.positions[op] = Some(program.functions.len());
            program.functions.push((op, Some(function)));
        }
        program
    }

    pub fn functions(&self) -> impl Iterator<Item = (Op, &Function<'a>)> {
        self.functions.iter().filter_map(|(op, function)| Some((*op, function.as_ref()?)))
    }

    /// Each function, and whether it is an entry point that nothing calls. Beside them, the pinned symbols.
    pub fn functions_mut(&mut self) -> (Vec<(&mut Function<'a>, bool)>, &Set<Str>) {
        let runs_once = |op: Op| self.is_entry_point[op] && self.calls[op] == 0;
        let all = self.functions.iter_mut().filter_map(|(op, function)| Some((function.as_mut()?, runs_once(*op))));
        (all.collect(), &self.pinned)
    }

    pub fn size(&self) -> usize {
        self.functions().map(|(_, function)| function.size()).sum()
    }

    pub fn take(&mut self, op: Op) -> Option<Function<'a>> {
        self.functions[self.positions[op]?].1.take()
    }

    pub fn put(&mut self, op: Op, function: Function<'a>) {
        self.functions[self.positions[op].expect("it was taken from here")].1 = Some(function);
    }

    /// Whether a function has one call, and goes with it.
    pub fn is_link(&self, op: Op) -> bool {
        self.calls[op] == 1 && !self.is_root[op]
    }

    pub fn with_additions(&mut self, op: Op) -> (&Function<'a>, &mut Additions) {
        let function = self.positions[op].and_then(|position| self.functions[position].1.as_ref());
        (function.expect("a callee is finished before its callers"), &mut self.additions)
    }

    /// Forgets the functions that no root calls. They stay in the module without a body, for the last step to erase.
    pub fn drop_uncalled(&mut self) {
        let mut pending: Vec<_> = self.functions().map(|(op, _)| op).filter(|&op| self.is_root[op]).collect();
        if pending.len() == self.functions.len() {
            return;
        }
        let mut is_called = SideTable::new(false);
        while let Some(op) = pending.pop() {
            if !is_called.replace(op, true)
                && let Some(function) = self.positions[op].and_then(|position| self.functions[position].1.as_ref())
            {
                pending.extend(call_graph::callees(&self.facts.symbols, &function.body));
            }
        }
        self.functions.iter_mut().filter(|(op, _)| !is_called[*op]).for_each(|(_, function)| *function = None);
    }

    /// Runs `work` on each function, on all cores if that pays, and gives the results in order.
    pub fn for_each<T: Send>(&mut self, work: impl Fn(&mut Function<'a>) -> T + Sync) -> Vec<T> {
        let run = |(_, function): &mut (Op, Option<Function<'a>>)| function.as_mut().map(&work);
        match self.functions().nth(1).is_some()
            && parallel::is_worthwhile(self.functions().map(|it| it.1.body.op_count()).sum())
        {
            true => parallel::in_batches(&mut self.functions).filter_map(run).collect(),
            false => self.functions.iter_mut().filter_map(run).collect(),
        }
    }

    /// Seals the functions, and puts their bodies back.
    pub fn close(self, module: &mut Body) {
        for (op, function) in self.functions {
            function.into_iter().for_each(|function| module.set_nested(op, function.seal()));
        }
        self.additions.finish(module);
    }
}
