//! Modules, entry points and execution modes.

use super::require;
use crate::parser::{OpState, Parser, Result};
use crate::printer::Printer;
use spirula_grammar::EnumKind;
use spirula_ir::{Body, Op, Record, Str, names, op};

const MODELS: [(Str, EnumKind); 2] =
    [(names::ADDRESSING_MODEL, EnumKind::AddressingModel), (names::MEMORY_MODEL, EnumKind::MemoryModel)];

impl Parser<'_> {
    pub(super) fn module(&mut self, state: &mut OpState) -> Result {
        if self.peek() == b'@' {
            self.symbol_name(state)?;
        }
        if state.kind == op::Module {
            for (name, kind) in MODELS {
                state.set(name, self.bare_enum(kind)?);
            }
            if self.eat_token("requires") {
                state.set(names::VCE_TRIPLE, self.record_attr(Record::Vce)?);
            }
        }
        self.optional_attrs_with_keyword(state)?;
        let body = state.nested.insert(self.isolated_region(state.kind, &[])?);
        if body.entry().is_none() {
            body.add_block(Body::ROOT);
        }
        Ok(())
    }

    pub(super) fn entry_point(&mut self, state: &mut OpState) -> Result {
        if state.kind == op::EntryPoint {
            state.set(names::EXECUTION_MODEL, self.quoted_enum(EnumKind::ExecutionModel)?);
        }
        state.set(names::FN, self.symbol_attr()?);
        state.set(names::INTERFACE, self.further_items(Self::symbol_attr)?);
        Ok(())
    }

    pub(super) fn execution_mode(&mut self, state: &mut OpState) -> Result {
        state.set(names::FN, self.symbol_attr()?);
        state.set(names::EXECUTION_MODE, self.quoted_enum(EnumKind::ExecutionMode)?);
        state.set(
            names::VALUES,
            self.further_items(|this| match this.peek() {
                b'0'..=b'9' | b'-' => this.i32_attr(),
                _ => Err(this.missing("a number")),
            })?,
        );
        Ok(())
    }
}

impl Printer<'_> {
    pub(super) fn module(&mut self, op: Op) -> Option<()> {
        let (body, kind, ([], [])) = (self.body, self.body.kind(op), self.parts(op)?);
        let (nested, mut placed) = (body.nested(op)?, Vec::new());
        require(nested.arguments(nested.entry()?).is_empty())?;
        if let Some(name) = body.symbol_name(op) {
            self.put(" ").symbol(name);
            placed.push(names::SYM_NAME);
        }
        if kind == op::Module {
            for (name, kind) in MODELS {
                let model = self.enum_attr(op, name, kind)?;
                self.put(" ").enumerant(kind, model);
                placed.push(name);
            }
            if let Some(vce) =
                body.attr(op, names::VCE_TRIPLE).filter(|&vce| self.context.fields(vce, Record::Vce).is_some())
            {
                self.put(" requires ").attr(vce);
                placed.push(names::VCE_TRIPLE);
            }
        }
        self.attrs_with_keyword_except(op, &placed)
            .put(" ")
            .in_nested(op, |this| _ = this.region(kind, Body::ROOT, false));
        Some(())
    }

    pub(super) fn entry_point(&mut self, op: Op) -> Option<()> {
        let (([], []), function) = (self.parts(op)?, self.body.attr(op, names::FN)?.as_symbol()?);
        let (interface, has_model) = (self.symbols_attr(op, names::INTERFACE)?, self.body.kind(op) == op::EntryPoint);
        self.has_only(op, &[names::FN, names::INTERFACE, names::EXECUTION_MODEL][..2 + usize::from(has_model)])?;
        if has_model {
            let model = self.enum_attr(op, names::EXECUTION_MODEL, EnumKind::ExecutionModel)?;
            self.put(" ").quoted_enumerant(EnumKind::ExecutionModel, model);
        }
        interface.iter().fold(self.put(" ").symbol(function), |this, &variable| this.put(", ").attr(variable));
        Some(())
    }

    pub(super) fn execution_mode(&mut self, op: Op) -> Option<()> {
        let (([], []), function) = (self.parts(op)?, self.body.attr(op, names::FN)?.as_symbol()?);
        let (mode, values) = (
            self.enum_attr(op, names::EXECUTION_MODE, EnumKind::ExecutionMode)?,
            self.numbers_attr(op, names::VALUES)?,
        );
        self.has_only(op, &[names::FN, names::EXECUTION_MODE, names::VALUES])?;
        self.put(" ").symbol(function).put(" ").quoted_enumerant(EnumKind::ExecutionMode, mode);
        values.fold(self, |this, value| this.put(", ").number(value));
        Some(())
    }
}
