//! The verifier: it holds a module to MLIR's rules, so that `opt` accepts what MLIR accepts.
//!
//! It walks the ops in the order of the text. For each it checks what holds in every dialect (where an op may stand,
//! terminators, branches, that each value is defined before its use), and asks the op's dialect for the rest. Functions
//! are checked in parallel. Errors come in MLIR's order: a module's globals, then its functions, then the module as a
//! whole.
//!
//! This crate is a part of `spirula`, whose API is the stable one.

mod definitions;
mod errors;
mod following;
mod symbols;
mod walk;

pub use errors::{Describe, Options};
pub use following::Follower;

use spirula_ir::rules::Scope;
use spirula_ir::symbols::SymbolTable;
use spirula_ir::{Body, Context, Diagnostic, Module, Op, OpView};

/// The errors in a module; none if it is valid.
pub fn verify(module: &Module, options: &Options) -> Vec<Diagnostic> {
    let (top, root) = (&module.top, OpView::new(&module.context, &module.top, module.root()));
    match top.regions(root.id) {
        [] => walk::check_isolated(options, Scope::top(top, &SymbolTable::default()), &root),
        _ => walk::check_as_if_in_module(options, Scope::top(top, &SymbolTable::new(top)), &root),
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
    walk::check_isolated(options, Scope::top(module, symbols), &OpView::new(context, module, function))
}
