//! Turning broken rules into errors.

use crate::Follower;
use spirula_ir::rules::{Checked, Violation};
use spirula_ir::{Context, Diagnostic, OpView, Type, TypeKind};

/// Spells a type for a message.
pub type Describe<'a> = &'a (dyn Fn(&Context, Type) -> String + Sync);

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Nothing outside of the `spirv.module`s has changed since it verified, so the functions and modules beside them are skipped.
    pub only_spirv_modules: bool,
    /// Since it verified, ops have only given way to equal ones, so in a function only the uses of values are checked.
    pub only_uses: bool,
    /// Go on after an error. Without it, each function gives its first error only.
    pub all_errors: bool,
    /// Without it, a message says only what kind of type it means.
    pub describe: Option<Describe<'a>>,
    /// Work on the one `spirv.module` that may start before all of it is verified. A small module does not call it.
    pub follower: Option<Follower<'a>>,
}

impl Options<'_> {
    fn name_of(&self, context: &Context, ty: Type) -> String {
        match (self.describe, &context[ty]) {
            (Some(describe), _) => format!("'{}'", describe(context, ty)),
            (None, TypeKind::Int { width, .. }) => format!("a {width}-bit integer type"),
            (None, TypeKind::Float(kind)) => format!("a {}-bit float type", kind.width()),
            (None, TypeKind::Vector { count, .. }) => format!("a vector type of {count} components"),
            (None, _) => "another type".into(),
        }
    }
}

/// The walk has ended at an error, which is in the list.
pub(crate) struct Stopped;

/// The errors of one body.
pub(crate) struct Errors<'a> {
    pub options: &'a Options<'a>,
    pub list: Vec<Diagnostic>,
}

impl Errors<'_> {
    /// Notes the outcome of checking an op. An error ends the walk, unless all errors are wanted.
    #[inline]
    pub fn note(&mut self, op: &OpView<'_>, outcome: Checked) -> Result<(), Stopped> {
        outcome.or_else(|violation| self.add(op, violation))
    }

    #[cold]
    fn add(&mut self, op: &OpView<'_>, violation: Violation) -> Result<(), Stopped> {
        let violation = violation.blaming(op);
        let message = violation.describe(|ty| self.options.name_of(op.context, ty));
        if let Some((name, origin)) = violation.culprit() {
            let mut error = Diagnostic::new(origin, format!("'{name}' op: {message}"));
            error.notes.extend(violation.note().map(|(origin, note)| (origin, note.into())));
            self.list.push(*error);
        }
        self.stop_at_any()
    }

    /// Ends the walk if there has been an error, unless all errors are wanted.
    pub fn stop_at_any(&self) -> Result<(), Stopped> {
        if self.list.is_empty() || self.options.all_errors { Ok(()) } else { Err(Stopped) }
    }
}
