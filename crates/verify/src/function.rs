//! What the op of a function, a graph or a module must agree on with its body.

use crate::walk::{Checked, Scope, Verifier};
use spirula_ir::{Body, Op, Traits, names, op, symbols};

impl<'a> Verifier<'a> {
    pub fn check_header(&mut self, op: Op) -> Checked {
        let (context, outer, kind) = (self.context, self.body, self.body.kind(op));
        let Some(body) = outer.nested(op) else {
            return self.require(!kind.is(Traits::ISOLATED), op, "it needs a region");
        };
        if kind.is(Traits::SYMBOL_TABLE) {
            return self.check_module_header(op, body);
        }
        let (inputs, results) = symbols::signature(context, outer, op).unwrap_or_default();
        for (list, types) in [(names::ARG_ATTRS, inputs), (names::RES_ATTRS, results)] {
            let dictionaries = outer.attr(op, list).and_then(|list| context.items(list)).unwrap_or_default();
            for (&dictionary, &ty) in dictionaries.iter().zip(types) {
                for &entry in context.entries(dictionary).unwrap_or_default() {
                    self.check_interface_attribute(op, entry, ty, list == names::RES_ATTRS)?;
                }
            }
        }
        let Some(entry) = body.entry() else {
            let visibility = outer.attr(op, names::SYM_VISIBILITY).and_then(|name| name.as_string());
            let is_public = visibility.is_none_or(|name| context.bytes(name) == b"public");
            return self.require(kind != op::FuncFunc || !is_public, op, "a declaration cannot be public");
        };
        let arguments = body.arguments(entry).iter().map(|&argument| body.type_of(argument));
        self.require_types(op, ("entry block argument", arguments), ("the signature", inputs.iter().copied()))
    }

    fn check_module_header(&mut self, op: Op, body: &Body) -> Checked {
        let is_plain = matches!(body.blocks(Body::ROOT), &[block] if body.arguments(block).is_empty());
        self.require(is_plain, op, "it must have one block, without arguments")?;
        let is_bare = |name| {
            ![names::SYM_NAME, names::SYM_VISIBILITY].contains(&name) && !self.context.bytes(name).contains(&b'.')
        };
        let has_bare =
            self.body.kind(op) == op::BuiltinModule && self.body.attrs(op).iter().any(|entry| is_bare(entry.name));
        self.require(!has_bare, op, "the name of each attribute needs the prefix of a dialect")
    }

    pub fn function_scope(&self, op: Op) -> Scope<'a> {
        let (_, results) = symbols::signature(self.context, self.body, op).unwrap_or_default();
        Scope { function: Some((self.body.kind(op), results)), ..self.scope }
    }
}
