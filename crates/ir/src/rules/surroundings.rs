//! What a rule can ask about the place where an op stands: its parent, its function, and the symbols in reach.

use super::violation::{Checked, fail};
use crate::structured::ExitTargets;
use crate::symbols::{SymbolTable, UseFinder};
use crate::{Attr, Body, Context, OpKind, OpView, Type};

/// What surrounds all ops of one body.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    /// The body of the nearest symbol table.
    pub table: &'a Body,
    pub symbols: &'a SymbolTable,
    /// The op of that table, and what surrounds it in turn. `None` at the top, or if only one function is checked.
    pub module: Option<(&'a OpView<'a>, &'a Scope<'a>)>,
    /// The nearest function within that table, and its results.
    pub function: Option<(&'a OpView<'a>, &'a [Type])>,
}

/// What surrounds one op.
pub struct Surroundings<'a> {
    pub context: &'a Context,
    pub scope: Scope<'a>,
    /// The kind of the op whose region holds it.
    pub parent: OpKind,
    pub exits: ExitTargets,
    /// Shared by the ops of a body, so that a large attribute which many of them hold is searched once.
    pub symbol_uses: UseFinder<'a>,
}

impl<'a> Scope<'a> {
    /// The scope of ops that no module is known to hold.
    pub fn top(table: &'a Body, symbols: &'a SymbolTable) -> Self {
        Self { table, symbols, module: None, function: None }
    }

    /// The symbol tables around, from the nearest outwards.
    pub fn modules(&self) -> impl Iterator<Item = &'a OpView<'a>> + use<'a> {
        std::iter::successors(self.module, |(_, outer)| outer.module).map(|(module, _)| module)
    }
}

impl<'a> Surroundings<'a> {
    pub fn new(context: &'a Context, scope: Scope<'a>, parent: OpKind) -> Self {
        Self { context, scope, parent, exits: ExitTargets::default(), symbol_uses: UseFinder::outside_types(context) }
    }

    /// The op that a symbol attribute names. `what` says in words which kinds `is_right` takes.
    #[inline]
    pub fn resolve(&self, name: Option<Attr>, what: &str, is_right: impl Fn(OpKind) -> bool) -> Checked<OpView<'a>> {
        let Scope { table, symbols, .. } = self.scope;
        let problem = match symbols.resolve(name) {
            Some(found) if is_right(table.kind(found)) => return Ok(OpView::new(self.context, table, found)),
            Some(_) => what,
            None => "defined",
        };
        let name = name.and_then(Attr::as_symbol).map(|name| self.context.text(name)).unwrap_or_default();
        fail(format!("@{name} is not {problem}"))
    }

    /// The kind of the nearest function.
    #[inline]
    pub fn function_kind(&self) -> Option<OpKind> {
        self.scope.function.map(|(function, _)| function.kind)
    }
}
