//! Ops, regions and blocks, and the generic form.

use super::names::{Names, append_numbered_label};
use super::{Locations, Printer};
use crate::segments;
use smallvec::SmallVec;
use spirula_ir::define::{Role, Syntax};
use spirula_ir::syntax::{RegionStyle, Writer};
use spirula_ir::{
    Block, Body, MlirVersion, NamedAttr, Op, OpKind, OpView, Origin, Record, Region, Str, Traits, Value, builtin, names,
};
use std::sync::Arc;

/// A custom form says by itself how the operands are divided.
#[inline]
fn is_shown(name: Str, placed: &[Str]) -> bool {
    !placed.contains(&name) && name != names::OPERAND_SEGMENT_SIZES
}

impl Printer<'_> {
    #[inline(always)]
    pub fn value(&mut self, value: Value) -> &mut Self {
        self.names.append_value(value, &mut self.out);
        self
    }

    #[inline]
    pub fn types_of(&mut self, values: &[Value]) -> &mut Self {
        let body = self.body;
        self.types(values.iter().map(|&value| body.type_of(value)))
    }

    /// The types of an op's operands and results, as a function type.
    pub fn functional_type(&mut self, op: Op) -> &mut Self {
        let body = self.body;
        self.signature(
            body.operands(op).iter().map(|&value| body.type_of(value)),
            body.results(op).map(|value| body.type_of(value)),
        )
    }

    pub fn label(&mut self, block: Block) -> &mut Self {
        self.names.append_label(block, &mut self.out);
        self
    }

    #[inline]
    fn numbered_label(&mut self, number: u32) -> &mut Self {
        append_numbered_label(number, &mut self.out);
        self
    }

    /// ` {…}` with the op's attributes but these. Nothing if there are no others.
    #[inline]
    pub fn attrs_except(&mut self, op: Op, placed: &[Str]) -> &mut Self {
        self.some_attrs(Some(self.body.kind(op)), [" ", ""], self.body.attrs(op), |name| is_shown(name, placed))
    }

    /// The same, after the word `attributes`.
    pub fn attrs_with_keyword_except(&mut self, op: Op, placed: &[Str]) -> &mut Self {
        self.some_attrs(Some(self.body.kind(op)), [" attributes ", ""], self.body.attrs(op), |name| {
            is_shown(name, placed)
        })
    }

    /// ` {…}` with all of these. Nothing if there are none.
    pub fn optional_dictionary(&mut self, entries: &[NamedAttr]) -> &mut Self {
        self.some_attrs(None, [" ", ""], entries, |_| true)
    }

    pub fn op_dictionary(&mut self, kind: OpKind, entries: &[NamedAttr]) -> &mut Self {
        self.some_attrs(Some(kind), [" ", ""], entries, |_| true)
    }

    /// An op on a line of its own.
    pub(super) fn op_line(&mut self, op: Op) {
        if self.names.is_implied(op) {
            return;
        }
        self.start_line();
        let mut results = self.body.results(op);
        match (results.len(), results.next()) {
            (_, None) => {}
            (1, Some(only)) => _ = self.value(only).put(" = "),
            _ => self.result_groups(op),
        }
        self.op_after_results(op);
        if let Some(location) = self.shown_location(self.body.origin(op)) {
            self.put(" loc(").location(location).put(")");
        }
        self.put("\n").flush_if_full();
    }

    #[inline(never)]
    pub(super) fn op_by_its_syntax(&mut self, op: Op) {
        let start = self.out.len();
        if self.shared.options.generic || self.op_in_custom_form(op).is_none() {
            self.out.truncate(start);
            self.generic_op(op);
        }
    }

    /// `%a, %b:2 = `
    fn result_groups(&mut self, op: Op) {
        let results: Vec<Value> = self.body.results(op).collect();
        let groups: Vec<&[Value]> = results.chunk_by(|_, &next| self.names.continues_group(next)).collect();
        self.list(groups, |this, group| {
            this.value(group[0]);
            if group.len() > 1 {
                this.out.truncate(this.out.len() - "#0".len());
                this.put(":").number(group.len());
            }
            this
        });
        self.put(" = ");
    }

    /// The version whose form an op is printed in.
    #[inline]
    fn version_for(&self, op: &OpView<'_>) -> MlirVersion {
        match self.is_mlir24() && op.kind.def().mlir24.is_some() && op.kind.dialect().fits_mlir24(op) {
            true => MlirVersion::V24,
            false => MlirVersion::V22,
        }
    }

    /// `None` if the custom form cannot hold the op. That is known before an attribute or a region is printed.
    #[inline]
    fn op_in_custom_form(&mut self, op: Op) -> Option<()> {
        let (body, op) = (self.body, &OpView::new(self.context, self.body, op));
        let (def, version) = (op.kind.def(), self.version_for(op));
        let (full_name, shape) = def.form(version);
        let (regions, successors) = body.region_and_successor_counts(op.id);
        let regions = regions + usize::from(body.nested(op.id).is_some());
        let differs = |wanted: Option<usize>, count: usize| wanted.is_some_and(|wanted| wanted != count);
        if differs(shape.regions, regions) || differs(shape.successors, successors) {
            return None;
        }
        // A name with a second dot would read as one of another dialect without its own.
        let short = || full_name.split_once('.').map(|parts| parts.1).filter(|short| !short.contains('.'));
        let name = if self.default_dialect == Some(def.dialect) { short().unwrap_or(full_name) } else { full_name };
        crate::snippet::append_name(&mut self.out, name.as_bytes());
        match crate::format::of(op.kind, version) {
            Some(format) => self.formatted_op(format, op),
            None if matches!(shape.syntax, Syntax::Custom) => def.dialect.print_op(self, op),
            None => None,
        }
    }

    #[inline]
    fn shown_location(&self, origin: Origin) -> Option<spirula_ir::Attr> {
        match (self.shared.options.locations, origin.loc) {
            (Locations::None, _) | (Locations::Explicit, None) => None,
            (_, Some(loc)) => Some(loc.attr()),
            (Locations::All, None) => Some(self.context.record(Record::UnknownLoc, &[])),
        }
    }

    pub fn generic_op(&mut self, op: Op) -> &mut Self {
        let (name, _) = self.body.def(op).form(self.version_for(&OpView::new(self.context, self.body, op)));
        match self.body.attr(op, names::OP_NAME).and_then(|name| name.as_string()) {
            Some(name) => self.string(name),
            None => self.put("\"").put(name).put("\""),
        };
        self.generic_op_after_name(op)
    }

    pub fn generic_op_after_name(&mut self, op: Op) -> &mut Self {
        let (body, def) = (self.body, self.body.def(op));
        let (view, is_mlir24) = (OpView::new(self.context, body, op), self.is_mlir24());
        let is_property = |name| def.is_inherent(name) || is_mlir24 && def.is_mlir24_property(name);
        let mut operands = body.operands(op);
        let mut properties: SmallVec<[NamedAttr; 8]> =
            body.attrs(op).iter().copied().filter(|attr| is_property(attr.name)).collect();
        if is_mlir24 {
            let held = std::mem::take(&mut properties);
            def.dialect.mlir24_properties(&view, &mut properties, &held);
            operands = &operands[..operands.len() - usize::from(def.dialect.hides_last_operand(&view))];
        }
        self.put("(").values(operands).put(")");
        for arg in def.shape.args() {
            if let (Role::Attr(name, _), Some(default)) = (arg.role, arg.default.filter(|_| !arg.is_quiet)) {
                properties.extend(body.attr(op, name).is_none().then_some(NamedAttr::new(name, default)));
            }
        }
        if !body.successors(op).is_empty() {
            self.put("[").list(body.successors(op), |this, edge| this.label(edge.block)).put("]");
            properties.extend(segments::lists(&view));
        }
        match body.attr(op, names::PROPERTIES).filter(|_| body.kind(op) == builtin::Unregistered) {
            Some(opaque) => self.put(" <").attr(opaque).put(">"),
            None => self.some_attrs(None, [" <", ">"], &properties, |_| true),
        };
        if body.nested(op).is_some() {
            self.put(" (")
                .in_nested(op, |this| _ = this.region(body.kind(op), Body::ROOT, RegionStyle::IN_FULL))
                .put(")");
        } else if !body.regions(op).is_empty() {
            self.put(" (")
                .list(body.regions(op), |this, &region| this.region(body.kind(op), region, RegionStyle::IN_FULL))
                .put(")");
        }
        let is_discardable = |name| !is_property(name) && name != names::OP_NAME && name != names::PROPERTIES;
        self.some_attrs(None, [" ", ""], body.attrs(op), is_discardable).put(" : ");
        self.signature(
            operands.iter().map(|&value| body.type_of(value)),
            body.results(op).map(|value| body.type_of(value)),
        )
    }

    pub fn in_nested(&mut self, op: Op, write: impl FnOnce(&mut Self)) -> &mut Self {
        let Some(nested) = self.body.nested(op) else { return self };
        let names = Names::of(self.context, nested, &self.shared.options, self.names.outer_of(op));
        let outer = (std::mem::replace(&mut self.body, nested), std::mem::replace(&mut self.names, Arc::new(names)));
        write(self);
        (self.body, self.names) = outer;
        self
    }

    pub fn region(&mut self, owner: OpKind, region: Region, style: RegionStyle) -> &mut Self {
        let (body, blocks) = (self.body, self.body.blocks(region));
        let outer_dialect = std::mem::replace(&mut self.default_dialect, owner.default_dialect());
        self.put("{\n").indent += 1;
        crate::descend(self.indent, || {
            if let Some(&entry) = blocks.first() {
                let has_header =
                    !style.hides_arguments && (!body.arguments(entry).is_empty() || body.first_op(entry).is_none());
                if has_header || !self.names.predecessors(entry).is_empty() {
                    self.block_header(entry);
                }
            }
            if owner.is(Traits::ISOLATED) && !style.hides_terminators && self.blocks_in_parallel(blocks) {
                return;
            }
            for (index, &block) in blocks.iter().enumerate() {
                if index > 0 {
                    self.block_header(block);
                }
                let hidden = body
                    .last_op(block)
                    .filter(|&last| style.hides_terminators && body.kind(last).is(Traits::TERMINATOR));
                for op in body.ops(block).filter(|&op| Some(op) != hidden) {
                    if self.has_failed {
                        return;
                    }
                    self.op_line(op);
                }
            }
        });
        (self.indent, self.default_dialect) = (self.indent - 1, outer_dialect);
        self.start_line().put("}")
    }

    /// `%name: type {attributes} loc(…)`
    pub fn argument(&mut self, argument: Value, attrs: &[NamedAttr]) -> &mut Self {
        self.value(argument).put(": ").types_of(&[argument]).optional_dictionary(attrs);
        if self.shared.options.locations != Locations::None
            && let Some(location) = self.shown_location(self.body.argument_origin(argument))
        {
            self.put(" loc(").location_in_full(location).put(")");
        }
        self
    }

    pub(super) fn block_header(&mut self, block: Block) {
        self.indent -= 1;
        self.start_line().label(block).indent += 1;
        if let arguments @ [_, ..] = self.body.arguments(block) {
            self.put("(").list(arguments, |this, &argument| this.argument(argument, &[])).put(")");
        }
        let is_bare = self.shared.options.named_aliases;
        let count = if is_bare { 0 } else { self.names.predecessors(block).len() };
        match count {
            0 if is_bare || self.names.block(block) == 0 => self.put(":"),
            0 => self.put(":  // no predecessors"),
            1 => self.put(":  // pred: "),
            count => self.put(":  // ").number(count).put(" preds: "),
        };
        self.list(0..count, |this, index| this.numbered_label(this.names.predecessors(block)[index])).put("\n");
    }
}
