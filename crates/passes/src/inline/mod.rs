//! `--inline`: copies callees into their callers, the innermost first.

mod functions;
mod legality;
mod splice;

use crate::canonicalize::canonicalize;
use crate::options::PassOptions;
use crate::pass::{self, Outcome, Pass, Registration, Target};
use crate::pipeline::Pipeline;
use functions::{Functions, is_function};
use legality::Summary;
pub use legality::has_special_parameter;
use spirula_analysis::call_graph;
use spirula_ir::{Body, Diagnostic, OpKind, Traits, grow_stack, limits};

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

/// `registry` has the passes that its options may name.
pub fn create(options: &mut PassOptions, registry: &[Registration]) -> Result<Box<dyn Pass>, String> {
    let pipeline = |text: &str| {
        let mut pipeline = Pipeline::default();
        pipeline.add_list(registry, text).map(|()| pipeline)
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
        let mut budget = splice::OpBudget { left: allowed, ran_out: false };
        for (function, is_recursive) in call_graph::callees_first(&functions.symbols, target.body) {
            // As in MLIR, the calls of a function that was dead all along still count.
            if functions.is_dead(function) {
                target.body.detach(function);
                continue;
            }
            let is_link = functions.is_discardable[function] && functions.calls[function] == 1;
            let largest = if is_link { CHAIN_LINK_OPS } else { usize::MAX };
            let plan = splice::Policy { functions: &functions, largest, threshold: self.threshold };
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
            if !is_recursive && functions.calls[function] > 0 {
                functions.summaries[function] = Summary::of(target.context, target.body, function);
            }
        }
        Ok(())
    }
}
