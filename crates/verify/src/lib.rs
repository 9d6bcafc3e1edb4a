//! The verifier. [`spirula_ir::rules`] checks each op by itself; this crate adds what needs an op's
//! surroundings: placement, terminators, symbols, the structure of regions, and dominance.
//!
//! Errors come in MLIR's order: a module's globals, then its functions, then the module as a whole.
//!
//! This crate is a part of `spirula`, whose API is the stable one.

mod attributes;
mod constructs;
mod dominance;
mod function;
mod module;
mod references;
mod walk;

use spirula_ir::symbols::SymbolTable;
use spirula_ir::{Body, Context, Diagnostic, Module, Op, Type, TypeKind};
use walk::{Scope, Verifier};

/// Spells a type for a message.
pub type Describe<'a> = &'a (dyn Fn(&Context, Type) -> String + Sync);

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Go on after an error. Without it, each function gives its first error only.
    pub all_errors: bool,
    /// Without it, a message says only what kind of type it means.
    pub describe: Option<Describe<'a>>,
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

/// The errors in a module; none if it is valid.
pub fn verify(module: &Module, options: &Options) -> Vec<Diagnostic> {
    let (context, top, root) = (&module.context, &module.top, module.root());
    match top.regions(root) {
        [] => Verifier::isolated(context, options, Scope::top(top, &SymbolTable::default()), top, root),
        _ => Verifier::in_place(context, options, Scope::top(top, &SymbolTable::new(top)), top, root),
    }
}

/// The errors in one function or graph of `module`, whose symbols are `symbols`. The rules that depend on the
/// module's addressing model or version are not checked.
pub fn verify_function(
    context: &Context,
    module: &Body,
    symbols: &SymbolTable,
    function: Op,
    options: &Options,
) -> Vec<Diagnostic> {
    Verifier::isolated(context, options, Scope::top(module, symbols), module, function)
}
