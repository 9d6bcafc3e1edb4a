//! What a pass is, and what it runs on.
//!
//! A [`Pass`] gets a [`Target`]: one module, function or graph, with its attributes and its body. Bodies share nothing
//! that can change, so a pass can hand the functions of a module to several threads.

use crate::options::PassOptions;
use rayon::prelude::*;
use spirula_ir::{Attr, Body, Context, Diagnostic, NamedAttr, Op, OpKind, Origin, Str, grow_stack, parallel};
use spirula_rewrite::Environment;

pub type Outcome = Result<(), Box<Diagnostic>>;

/// A change to the IR. It is given IR that verifies, and must leave it so.
pub trait Pass: Send + Sync {
    /// The kind of op that it runs on, if not any. Given a module, a pipeline runs it on that module's ops of this kind.
    fn anchor(&self) -> Option<OpKind> {
        None
    }

    fn run(&self, target: &mut Target) -> Outcome;

    /// Runs it, and says whether it may have changed anything. What it has not changed is not verified again.
    fn run_and_tell(&self, target: &mut Target) -> Result<bool, Box<Diagnostic>> {
        self.run(target).map(|()| true)
    }

    fn reach(&self) -> Reach {
        Reach::Anything
    }
}

/// The most that a pass can change, which says how much of its result is verified again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// What a module requires. Nothing is verified.
    Requirements,
    /// It erases ops, and gives their uses to equal ops. In a function, only that definitions come first is verified.
    Uses,
    Anything,
}

impl<F: Fn(&mut Target) -> Outcome + Send + Sync> Pass for F {
    fn run(&self, target: &mut Target) -> Outcome {
        self(target)
    }
}

/// A pass that a flag or a pipeline can name. Another crate's pass joins the list with one of these.
#[derive(Clone, Copy)]
pub struct Registration {
    pub name: &'static str,
    /// One line, for `--help`.
    pub summary: &'static str,
    /// Makes the pass, and takes the options that it knows.
    pub create: fn(&mut PassOptions) -> Result<Box<dyn Pass>, String>,
}

/// A pass that runs on each `spirv.module`.
pub struct OnModule<F>(pub F);

impl<F: Fn(&mut Target) -> Outcome + Send + Sync> Pass for OnModule<F> {
    fn anchor(&self) -> Option<OpKind> {
        Some(spirula_ir::op::Module)
    }

    fn run(&self, target: &mut Target) -> Outcome {
        self.0(target)
    }
}

/// A pass that sets what each `spirv.module` requires, and changes nothing else.
pub struct OnRequirements(pub fn(&mut Target) -> Outcome);

impl Pass for OnRequirements {
    fn anchor(&self) -> Option<OpKind> {
        Some(spirula_ir::op::Module)
    }

    fn run(&self, target: &mut Target) -> Outcome {
        self.0(target)
    }

    fn reach(&self) -> Reach {
        Reach::Requirements
    }
}

/// Something that a pass tells the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message {
    /// A line for standard output, before the IR.
    Output(String),
    /// What the pass did or left undone, for standard error.
    Remark(String),
    /// That the result may not be what the user meant, for standard error.
    Warning(Origin, String),
    /// How many ops a pass or one of its steps removed, less those that it added, and how long it took.
    Statistic { pass: String, removed: isize, time: std::time::Duration },
}

/// The module, function or graph that a pass runs on. Its kind, origin and attributes are written back afterwards.
pub struct Target<'a> {
    pub context: &'a Context,
    pub around: Environment<'a>,
    pub kind: OpKind,
    pub origin: Origin,
    pub attrs: Vec<NamedAttr>,
    pub body: &'a mut Body,
    pub messages: Vec<Message>,
}

impl<'a> Target<'a> {
    fn new(around: Environment<'a>, outer: &Body, op: Op, body: &'a mut Body) -> Self {
        let (kind, origin, attrs) = (outer.kind(op), outer.origin(op), outer.attrs(op).to_vec());
        Self { context: around.context, around: around.inside(&attrs), kind, origin, attrs, body, messages: Vec::new() }
    }

    pub fn attr(&self, name: Str) -> Option<Attr> {
        NamedAttr::find(&self.attrs, name)
    }

    pub fn set_attr(&mut self, name: Str, value: Attr) {
        self.attrs.retain(|entry| entry.name != name);
        self.attrs.push(NamedAttr::new(name, value));
    }

    /// An error on the op itself.
    pub fn error(&self, message: impl Into<String>) -> Box<Diagnostic> {
        Diagnostic::new(self.origin, message)
    }

    /// Runs `work` on the modules, functions and graphs directly inside that `is_chosen` accepts, on all cores if
    /// that pays. Messages and the first error come in the order of the ops.
    pub fn for_each_child(
        &mut self,
        is_chosen: impl Fn(OpKind) -> bool + Sync,
        work: impl Fn(&mut Target) -> Outcome + Sync,
    ) -> Outcome {
        for_each_child(self.around, self.body, &mut self.messages, &is_chosen, &work)
    }

    /// Runs `work` on this body and on each one inside it.
    pub fn for_each_body(&mut self, work: &(dyn Fn(Environment, &mut Body) + Sync)) -> Outcome {
        work(self.around, self.body);
        self.for_each_child(|_| true, |child| grow_stack(|| child.for_each_body(work)))
    }
}

pub(crate) fn for_each_child(
    around: Environment,
    body: &mut Body,
    messages: &mut Vec<Message>,
    is_chosen: &(dyn Fn(OpKind) -> bool + Sync),
    work: &(dyn Fn(&mut Target) -> Outcome + Sync),
) -> Outcome {
    let mut results: Vec<_> = body.with_nested(|outer, nested| {
        let run = |(op, body): &mut (Op, Body)| {
            let (op, attrs) = (*op, outer.attrs(*op));
            if outer.block_of(op).is_none() || !is_chosen(outer.kind(op)) {
                return None;
            }
            body.fetch();
            let mut target = Target::new(around, outer, op, body);
            let outcome = work(&mut target);
            let is_quiet = outcome.is_ok()
                && target.messages.is_empty()
                && target.attrs == attrs
                && (target.kind, target.origin) == (outer.kind(op), outer.origin(op));
            (!is_quiet).then_some((op, target.kind, target.attrs, target.origin, target.messages, outcome))
        };
        match nested.len() > 1 && parallel::is_worthwhile(nested.iter().map(|(_, body)| body.op_count()).sum()) {
            true => parallel::in_batches(nested).filter_map(run).collect(),
            false => nested.iter_mut().filter_map(run).collect(),
        }
    });
    for (op, kind, attrs, origin, said, _) in &mut results {
        body.set_kind(*op, *kind);
        body.set_origin(*op, *origin);
        body.set_attrs(*op, attrs);
        messages.append(said);
    }
    results.into_iter().try_for_each(|(.., outcome)| outcome)
}

/// Runs `work` on a body that is about to become that of `op`, an op of `parent`.
pub(crate) fn run_detached(
    parent: &mut Target,
    op: Op,
    body: &mut Body,
    work: &dyn Fn(&mut Target) -> Outcome,
) -> Outcome {
    let mut target = Target::new(parent.around, parent.body, op, body);
    let outcome = work(&mut target);
    parent.body.set_attrs(op, &target.attrs);
    parent.messages.append(&mut target.messages);
    outcome
}
