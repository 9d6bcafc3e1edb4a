//! A module as a whole: its symbols, its entry points, and the ops that it may hold.

use crate::walk::{Checked, Scope, Verifier};
use spirula_ir::grammar::{EnumKind, linkage_type};
use spirula_ir::symbols::{SymbolTable, UseFinder};
use spirula_ir::{Attr, Body, Op, OpKind, Record, Set, Traits, names, op};

impl<'a> Verifier<'a> {
    pub fn module_scope(&self, op: Op, table: &'a Body, symbols: &'a SymbolTable) -> Scope<'a> {
        let first_field = |attr: Option<Attr>, record: Record| self.context.fields(attr?, record)?[0];
        let target = first_field(self.body.attr(op, names::SPIRV_TARGET_ENV), Record::TargetEnv);
        let triples = [target, self.body.attr(op, names::VCE_TRIPLE)];
        let versions =
            triples.into_iter().filter_map(|triple| first_field(triple, Record::Vce)?.as_enum(EnumKind::Version));
        let model =
            self.body.attr(op, names::ADDRESSING_MODEL).and_then(|model| model.as_enum(EnumKind::AddressingModel));
        Scope {
            addressing: model.or(self.scope.addressing),
            version: versions.chain(self.scope.version).max().or(Some(0)),
            ..Scope::top(table, symbols)
        }
    }

    pub fn check_table(&mut self, kind: OpKind) -> Checked {
        let body = self.body;
        for op in body.top_ops() {
            if let Some(name) = body.symbol_name(op).filter(|&name| self.scope.symbols.get(name) != Some(op)) {
                let failure = self.fail(op, &format!("@{} is already defined", self.context.text(name)));
                self.go_on(failure)?;
            }
        }
        if self.context.types_have_symbols() {
            self.check_symbols_in_types()?;
        }
        let mut entry_points = Set::default();
        for op in body.top_ops().filter(|_| kind == op::Module) {
            let checked = self.check_dialect(body, op).and_then(|()| match body.kind(op) {
                op::Func => self.check_function(op),
                op::EntryPoint => {
                    self.check_entry_point(op)?;
                    let function = body.attr(op, names::FN).and_then(Attr::as_symbol);
                    let name = body.attr(op, names::NAME).and_then(Attr::as_string).or(function);
                    let is_new = entry_points.insert((function, name, body.attr(op, names::EXECUTION_MODEL)));
                    self.require(is_new, op, "an earlier entry point has the same function, name and execution model")
                }
                _ => Ok(()),
            });
            self.go_on(checked)?;
        }
        Ok(())
    }

    fn check_symbols_in_types(&mut self) -> Checked {
        let (body, symbols) = (self.body, self.scope.symbols);
        // The second finder tells which names stand outside of types, where MLIR lets some go unresolved.
        let (mut everywhere, mut outside) = (UseFinder::new(self.context), UseFinder::outside_types(self.context));
        let mut loose = Set::default();
        for op in body.top_ops() {
            let mut missing = Vec::new();
            everywhere.in_tree(body, op, &mut |name| missing.extend(symbols.get(name).is_none().then_some(name)));
            if !missing.is_empty() {
                outside.in_tree(body, op, &mut |name| _ = loose.insert(name));
            }
            if let Some(&name) = missing.iter().find(|name| !loose.contains(name)) {
                let failure =
                    self.fail(op, &format!("a type names @{}, which is not defined", self.context.text(name)));
                self.go_on(failure)?;
            }
        }
        Ok(())
    }

    fn check_dialect(&mut self, body: &Body, op: Op) -> Checked {
        // The table lists the other dialects' ops side by side.
        match (op::BuiltinModule.index()..=op::Unregistered.index()).contains(&body.kind(op).index()) {
            true => self.report((body, op), "a spirv.module holds ops of the spirv dialect only"),
            false => Ok(()),
        }
    }

    fn check_function(&mut self, op: Op) -> Checked {
        let Some(function) = self.body.nested(op) else { return Ok(()) };
        let linkage = self.body.attr(op, names::LINKAGE_ATTRIBUTES);
        let linkage = linkage.and_then(|linkage| self.context.fields(linkage, Record::Linkage)?[1]);
        let is_imported = linkage == Some(Attr::enumerant(EnumKind::LinkageType, linkage_type::Import));
        self.require(is_imported || function.entry().is_some(), op, "a function without a body needs Import linkage")?;
        let mut ops = function.blocks(Body::ROOT).iter().flat_map(|&block| function.ops(block));
        ops.try_for_each(|inner| self.check_dialect(function, inner))
    }

    fn check_entry_point(&mut self, op: Op) -> Checked {
        let body = self.body;
        self.resolve(op, body.attr(op, names::FN), "a spirv.func", |kind| kind == op::Func)?;
        for &variable in body.attr(op, names::INTERFACE).and_then(|list| self.context.items(list)).unwrap_or_default() {
            self.resolve(op, Some(variable), "a global variable", |kind| {
                kind == op::GlobalVariable || kind.is(Traits::GRAMMAR)
            })?;
        }
        Ok(())
    }
}
