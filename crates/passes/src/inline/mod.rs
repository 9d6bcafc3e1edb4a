//! `--inline`: copies callees into their callers, the innermost first.

mod call_graph;
mod legality;
mod splice;

use crate::canonicalize::canonicalize;
use crate::options::PassOptions;
use crate::pass::{self, Outcome, Pass, Target};
use crate::pipeline::Pipeline;
use crate::registry::PASSES;
use legality::Summary;
use spirula_analysis::effects;
use spirula_ir::symbols::{SymbolTable, UseFinder};
use spirula_ir::{Body, Diagnostic, Op, OpKind, Traits, func, grow_stack, limits, op};

/// A function with more ops than this is not copied into one that is about to be copied and erased itself. The
/// function at the top of such a chain takes in all of its links, and so each op is copied a bounded number of times.
const CHAIN_LINK_OPS: usize = 256;

struct Inliner {
    /// What tidies a function of each kind, before and after calls are inlined. `None` is for the other kinds.
    cleanups: Vec<(Option<OpKind>, Pipeline)>,
    cleans_after: bool,
    /// The largest callee to inline, in percent of the caller's ops.
    threshold: usize,
}

pub fn create(options: &mut PassOptions) -> Result<Box<dyn Pass>, String> {
    let pipeline = |text: &str| {
        let mut pipeline = Pipeline::default();
        pipeline.add_list(PASSES, text).map(|()| pipeline)
    };
    let mut cleanups = Vec::new();
    for item in options.list("op-pipelines")? {
        let parts = item
            .split_once('(')
            .and_then(|(name, rest)| Some((OpKind::named(name.as_bytes())?, rest.strip_suffix(')')?)));
        let (kind, inside) = parts.ok_or_else(|| format!("'{item}' is not of the form spirv.func(PASSES)"))?;
        cleanups.push((Some(kind), pipeline(inside)?));
    }
    if let Some(text) = options.text("default-pipeline") {
        cleanups.push((None, pipeline(text)?));
    }
    let cleans_after = options.limit("max-iterations")?.is_none_or(|iterations| iterations > 1);
    Ok(Box::new(Inliner {
        cleanups,
        cleans_after,
        threshold: options.limit("inlining-threshold")?.unwrap_or(usize::MAX),
    }))
}

fn is_function(kind: OpKind) -> bool {
    matches!(kind, op::Func | func::Func | op::GraphARM)
}

impl Pass for Inliner {
    fn run(&self, target: &mut Target) -> Outcome {
        if !target.kind.is(Traits::SYMBOL_TABLE) {
            return Err(target.error("inline runs on a module"));
        }
        target.for_each_child(|kind| kind.is(Traits::SYMBOL_TABLE), |module| grow_stack(|| self.run(module)))?;
        target.for_each_child(is_function, |function| self.clean(function))?;
        self.inline_module(target)
    }
}

/// What is known about the functions of a module, by [`Op::index`].
struct Functions {
    symbols: SymbolTable,
    /// Of those that are finished and may be inlined.
    summaries: Vec<Option<Summary>>,
    /// How many calls there are to each.
    calls: Vec<usize>,
    /// Whether it goes with its last call.
    is_discardable: Vec<bool>,
}

impl Functions {
    fn new(target: &Target) -> Self {
        let (module, size) = (&*target.body, target.body.op_count());
        let symbols = SymbolTable::new(module);
        let (mut calls, mut is_discardable) = (vec![0; size], vec![false; size]);
        for op in module.top_ops().filter(|&op| module.nested(op).is_some_and(|body| body.entry().is_some())) {
            is_discardable[op.index()] =
                is_function(module.kind(op)) && effects::is_private(target.context, module.attrs(op));
        }
        let mut finder = UseFinder::outside_types(target.context);
        let mut pin = |name| symbols.get(name).into_iter().for_each(|named| is_discardable[named.index()] = false);
        for op in module.top_ops() {
            let Some(body) = module.nested(op).filter(|_| is_function(module.kind(op))) else {
                finder.in_tree(module, op, &mut pin);
                continue;
            };
            finder.in_op(module, op, &mut pin);
            for inner in body.walk(Body::ROOT) {
                match call_graph::callee(&symbols, body, inner) {
                    Some(callee) => calls[callee.index()] += 1,
                    None => finder.in_op(body, inner, &mut pin),
                }
            }
        }
        Self { symbols, summaries: vec![None; size], calls, is_discardable }
    }

    fn is_dead(&self, function: Op) -> bool {
        self.is_discardable[function.index()] && self.calls[function.index()] == 0
    }

    fn count_calls(&mut self, body: &Body, change: isize) {
        for callee in call_graph::callees(&self.symbols, body) {
            self.calls[callee.index()] = self.calls[callee.index()].saturating_add_signed(change);
        }
    }

    /// Erases a function, and frees its body.
    fn erase(&mut self, module: &mut Body, function: Op) {
        let body = module.nested_mut(function).map(std::mem::take).unwrap_or_default();
        self.count_calls(&body, -1);
        module.detach(function);
    }
}

impl Inliner {
    fn clean(&self, function: &mut Target) -> Outcome {
        match self.cleanups.iter().find(|(kind, _)| kind.is_none_or(|kind| kind == function.kind)) {
            Some((_, pipeline)) => pipeline.run_on(function),
            None => {
                canonicalize(function.around, function.body);
                Ok(())
            }
        }
    }

    fn inline_module(&self, target: &mut Target) -> Outcome {
        let mut functions = Functions::new(target);
        let size: usize = target.body.top_ops().filter_map(|op| target.body.nested(op)).map(Body::op_count).sum();
        let allowed = limits::INLINING_OPS + limits::INLINING_FACTOR * size;
        let mut budget = splice::Budget { left: allowed, ran_out: false };
        for (function, is_recursive) in call_graph::callees_first(&functions.symbols, target.body) {
            // As in MLIR, the calls of a function that was dead all along still count.
            if functions.is_dead(function) {
                target.body.detach(function);
                continue;
            }
            let is_link = functions.is_discardable[function.index()] && functions.calls[function.index()] == 1;
            let largest = if is_link { CHAIN_LINK_OPS } else { usize::MAX };
            let plan = splice::Plan { functions: &functions, largest, threshold: self.threshold };
            let outcome = splice::inline_calls(target.body, function, plan, &mut budget);
            if budget.ran_out {
                let message = format!(
                    "inlining here grows the module past the limit of {allowed} ops; inlining-threshold=N inlines less"
                );
                return Err(Diagnostic::new(target.body.origin(function), message));
            }
            if let Some((mut body, inlined)) = outcome {
                spirula_rewrite::indices::hide_negative(target.context, &mut body);
                if self.cleans_after {
                    pass::run_detached(target, function, &mut body, &|function| self.clean(function))?;
                }
                functions.count_calls(&body, 1);
                functions.count_calls(target.body.nested(function).unwrap_or(&body), -1);
                target.body.set_nested(function, body);
                for callee in inlined {
                    if functions.is_dead(callee) && target.body.block_of(callee).is_some() {
                        functions.erase(target.body, callee);
                    }
                }
            }
            if !is_recursive && functions.calls[function.index()] > 0 {
                functions.summaries[function.index()] = Summary::of(target.context, target.body, function);
            }
        }
        Ok(())
    }
}
