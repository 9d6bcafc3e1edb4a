//! The pass manager: it reads a list of passes from text, and runs them.
//!
//! A pipeline nests as the IR does: `builtin.module(spirv.module(cse))` runs `cse` on each `spirv.module` in the outer
//! module. The IR can be verified after each pass, so that a fault is blamed on the pass that made it.

use crate::options::{PassOptions, split_outside};
use crate::pass::{self, Message, Outcome, Pass, Reach, Registration, Target};
use spirula_ir::{Diagnostic, Module, OpKind, Traits, builtin, grow_stack, op};
use spirula_rewrite::Environment;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// How deep a pipeline may nest.
const DEPTH: usize = 64;

struct Step {
    name: String,
    /// The ops to descend through, below the top-level one. `None` is `any`.
    path: Vec<Option<OpKind>>,
    pass: Box<dyn Pass>,
}

/// What happens while a pipeline runs.
pub enum Event<'a> {
    Before {
        pass: &'a str,
        module: &'a Module,
    },
    /// The pass has succeeded, and its result verifies.
    After {
        pass: &'a str,
        module: &'a Module,
        time: Duration,
    },
    Message(Message),
}

/// A list of passes. Each runs on the whole module, on all cores, before the next starts.
#[derive(Default)]
pub struct Pipeline {
    /// The top-level op that a textual pipeline asks for.
    root: Option<OpKind>,
    steps: Vec<Step>,
    /// Whether each pass ends with a [`Message::Statistic`], or one for each of its own steps.
    pub gives_statistics: bool,
}

/// Splits `name(inside)` or `name{inside}`.
fn split_call(text: &str, open: char, close: char) -> Option<(&str, &str)> {
    let start = text.find(['(', '{']).filter(|&start| text[start..].starts_with(open))?;
    Some((text[..start].trim(), text[start + 1..].strip_suffix(close)?))
}

fn anchor_named(name: &str) -> Result<Option<OpKind>, String> {
    match OpKind::named(name.as_bytes()) {
        Some(kind) if kind.is(Traits::ISOLATED) => Ok(Some(kind)),
        _ if name == "any" => Ok(None),
        _ => Err(format!("a pipeline runs on a module, a function, a graph or 'any', not on '{name}'")),
    }
}

impl Pipeline {
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// The names of its passes, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().map(|step| step.name.as_str())
    }

    pub fn add(&mut self, name: impl Into<String>, pass: Box<dyn Pass>) {
        self.steps.push(Step { name: name.into(), path: Vec::new(), pass });
    }

    /// Adds a pass of the registry, as its flag does.
    pub fn add_named(&mut self, registry: &[Registration], name: &str, options: &str) -> Result<(), String> {
        let found = registry.iter().find(|found| found.name == name).ok_or_else(|| {
            format!(
                "there is no pass '{name}'{}",
                spirula_ir::did_you_mean(name, registry.iter().map(|pass| pass.name))
            )
        })?;
        let mut options = PassOptions::parse(options)?;
        let pass = (found.create)(&mut options).map_err(|why| format!("{name}: {why}"))?;
        if let Some(unknown) = options.rest().first() {
            return Err(format!("{name} has no option '{}'", unknown.split('=').next().unwrap_or_default()));
        }
        self.add(name, pass);
        Ok(())
    }

    /// Reads `builtin.module(inline,spirv.module(canonicalize{top-down=false}))`, as `--pass-pipeline` takes it.
    pub fn parse(registry: &[Registration], text: &str) -> Result<Self, String> {
        let whole = split_call(text.trim(), '(', ')').filter(|(_, inside)| split_outside(inside, |_| false).is_ok());
        let (root, inside) = whole.ok_or("a pipeline stands inside the op that it runs on: builtin.module(…)")?;
        let mut pipeline = Self { root: anchor_named(root)?, ..Self::default() };
        pipeline.add_list(registry, inside)?;
        Ok(pipeline)
    }

    /// Adds a list such as `cse,spirv.func(canonicalize)`.
    pub fn add_list(&mut self, registry: &[Registration], text: &str) -> Result<(), String> {
        self.add_nested(registry, text, &[])
    }

    fn add_nested(&mut self, registry: &[Registration], text: &str, path: &[Option<OpKind>]) -> Result<(), String> {
        if path.len() > DEPTH {
            return Err(format!("a pipeline may nest {DEPTH} deep at most"));
        }
        for item in split_outside(text, |letter| letter == ',')? {
            if let Some((anchor, inside)) = split_call(item, '(', ')') {
                self.add_nested(registry, inside, &[path, &[anchor_named(anchor)?]].concat())?;
                continue;
            }
            let (name, options) = split_call(item, '{', '}').unwrap_or((item, ""));
            // The levels of the optimizer are known by their flags.
            let name = name.strip_prefix('-').filter(|level| level.starts_with('O')).unwrap_or(name);
            self.add_named(registry, name, options)?;
            let step = self.steps.last_mut().expect("a step was just added");
            step.path = path.to_vec();
            if let (Some(wanted), Some(&Some(given))) = (step.pass.anchor(), path.last())
                && wanted != given
                && given != builtin::Module
            {
                return Err(format!("{name} runs on {}, not on {}", wanted.name(), given.name()));
            }
        }
        Ok(())
    }

    /// Runs the passes on one op, with no verification.
    pub fn run_on(&self, target: &mut Target) -> Outcome {
        self.steps.iter().try_for_each(|step| descend(&*step.pass, &step.path, target))
    }

    /// Runs the passes on a module that verifies. With `verify`, the result of each is verified too.
    pub fn run(
        &self,
        module: &mut Module,
        verify: Option<&spirula_verify::Options>,
        observe: &mut dyn FnMut(Event),
    ) -> Result<(), Vec<Diagnostic>> {
        let top = module.top.kind(module.root());
        // A binary has no builtin.module around it, and takes the pipelines that its text would.
        let is_bare = self.root == Some(builtin::Module) && top == op::Module;
        if let Some(root) = self.root.filter(|&root| root != top && !is_bare) {
            let message = format!("the pipeline is for {}, but the top-level op is {}", root.name(), top.name());
            return Err(vec![*Diagnostic::new(module.top.origin(module.root()), message)]);
        }
        for Step { name, path, pass } in &self.steps {
            observe(Event::Before { pass: name, module });
            let path = path.strip_prefix(&[Some(op::Module)]).filter(|_| is_bare).unwrap_or(path);
            let size = self.gives_statistics.then(|| module.top.total_ops());
            let (start, mut messages) = (Instant::now(), Vec::new());
            let may_differ = AtomicBool::new(pass.reach() != Reach::Requirements);
            let work = |target: &mut Target| match (path, pass.anchor()) {
                ([], None) => pass.run_and_tell(target).map(|changed| may_differ.store(changed, Ordering::Relaxed)),
                _ => descend(&**pass, path, target),
            };
            let around = Environment { wants_statistics: self.gives_statistics, ..Environment::new(&module.context) };
            let outcome = pass::for_each_child(around, &mut module.top, &mut messages, &|_| true, &work);
            let time = start.elapsed();
            if let Some(size) = size.filter(|_| !messages.iter().any(|it| matches!(it, Message::Statistic { .. }))) {
                let removed = size as isize - module.top.total_ops() as isize;
                messages.push(Message::Statistic { pass: name.clone(), removed, time });
            }
            messages.into_iter().for_each(|message| observe(Event::Message(message)));
            outcome.map_err(|error| vec![*error])?;
            let verify = verify.filter(|_| may_differ.into_inner());
            let only_spirv_modules = path.first().copied().unwrap_or(pass.anchor()) == Some(op::Module);
            // Tests and fuzzers check that a pass keeps within its reach.
            let only_uses = pass.reach() == Reach::Uses && !cfg!(debug_assertions);
            let narrowed = verify.map(|options| spirula_verify::Options { only_spirv_modules, only_uses, ..*options });
            let mut errors = narrowed.map(|options| spirula_verify::verify(module, &options)).unwrap_or_default();
            if !errors.is_empty() {
                errors.iter_mut().for_each(|error| error.message += &format!(" (after the pass {name})"));
                return Err(errors);
            }
            observe(Event::After { pass: name, module, time });
        }
        Ok(())
    }
}

fn descend(pass: &dyn Pass, path: &[Option<OpKind>], target: &mut Target) -> Outcome {
    match (path.split_first(), pass.anchor().filter(|&anchor| anchor != target.kind)) {
        (Some((&anchor, rest)), _) => target.for_each_child(
            |kind| anchor.is_none_or(|anchor| anchor == kind),
            |child| grow_stack(|| descend(pass, rest, child)),
        ),
        (None, Some(anchor)) => target.for_each_child(|kind| kind == anchor, |child| pass.run(child)),
        (None, None) => pass.run(target),
    }
}
