//! One op: its results, its name, and the generic form.

use super::repeats::Seen;
use super::{Parser, Result};
use crate::segments;
use spirula_ir::define::Syntax;
use spirula_ir::syntax::{OpState, Reader, Types, Use, Uses};
use spirula_ir::{
    AttrKind, Block, Diagnostic, Dialect, MlirVersion, NamedAttr, NewOp, Op, OpKind, Set, Successor, Traits, Value,
    builtin, limits, names,
};

#[cold]
fn unknown_op(name: &[u8]) -> String {
    format!("unknown op '{}'{}", name.escape_ascii(), spirula_ir::did_you_mean(name, OpKind::all().map(OpKind::name)))
}

/// Whether spirula knows every op of the dialect with this name.
fn is_complete(dialect: &[u8]) -> bool {
    Dialect::named(dialect).is_some_and(Dialect::is_complete)
}

impl Parser<'_> {
    /// Reads an op, with the names of its results, onto the end of a block.
    pub(super) fn operation(&mut self, block: Block) -> Result {
        let start = self.position;
        // Most ops have one name or none, and then the list stays empty.
        let (mut first, mut others) = (None, Vec::new());
        if self.peek() == b'%' {
            first = Some(self.result_group()?);
            while self.eat(b',') {
                others.push(self.result_group()?);
            }
            self.expect(b'=')?;
        }
        let is_custom_form = self.peek() != b'"';
        let op = match self.repeat_line(block)? {
            Seen::Before(op) => op,
            seen => self.new_line(block, matches!(seen, Seen::Never))?,
        };
        if self.body.def(op).mlir24.is_some() {
            self.adopt_mlir24_op(op, is_custom_form)?;
        }
        let Some((name, count)) = first else { return Ok(()) };
        let (results, mut next) = (self.body.results(op).len(), self.body.result(op).map_or(0, Value::index));
        let named = others.iter().fold(count as usize, |sum, &(_, count)| sum + count as usize);
        if named != results {
            return self.fail_at(start, format!("the op has {results} results, but {named} are named"));
        }
        self.define(name, Value::from_index(next), count)?;
        next += count as usize;
        for (name, count) in others {
            self.define(name, Value::from_index(next), count)?;
            next += count as usize;
        }
        Ok(())
    }

    /// `%name` or `%name:2`, and how many results it stands for.
    #[inline(always)]
    fn result_group(&mut self) -> Result<(Use, u32)> {
        let (name, count) = (self.value_name()?, if self.eat(b':') { self.word32()? } else { 1 });
        if count == 0 {
            return self.fail_at(name.position(), "a name stands for at least one result");
        }
        Ok((name, count))
    }

    /// Makes the op that is next from its syntax.
    #[inline(never)]
    fn new_line(&mut self, block: Block, may_repeat: bool) -> Result<Op> {
        let (start, mut state) = (self.position, OpState::new(builtin::Unregistered, self.position));
        self.read_op(&mut state)?;
        if may_repeat {
            self.remember_line(start, &state);
        }
        Ok(self.add_op(block, &mut state))
    }

    /// Reads an op from its name on.
    #[inline(always)]
    pub(super) fn read_op(&mut self, state: &mut OpState) -> Result {
        self.op_after_results(state)?;
        self.settle_attrs(state)
    }

    #[inline(never)]
    fn adopt_mlir24_op(&mut self, op: Op, is_custom_form: bool) -> Result {
        let (kind, origin) = (self.body.kind(op), self.body.origin(op));
        kind.dialect().adopt_mlir24_op(self.context, &mut self.body, op, is_custom_form).map_err(|violation| {
            let message = violation.describe(|ty| format!("'{}'", self.describe(ty)));
            Diagnostic::new(origin, format!("'{}' op: {message}", kind.def().form(MlirVersion::V24).0))
        })
    }

    #[inline]
    pub(super) fn op_after_results(&mut self, state: &mut OpState) -> Result {
        if self.peek() == b'"' {
            return self.generic_op(state);
        }
        // A space follows most names, and finding one is quicker than classifying each byte.
        let mut name = self.before_space();
        state.kind = match OpKind::named(name) {
            Some(kind) => kind,
            None => {
                name = self.peek_word();
                OpKind::named(name).map_or_else(|| self.abbreviated_kind(name), Ok)?
            }
        };
        if state.kind.is(Traits::FUNCTION) && self.take_function_read_ahead(state) {
            return Ok(());
        }
        self.seek(self.position + name.len());
        match crate::format::of(state.kind, MlirVersion::V24) {
            Some(format) => self.formatted_op(format, state)?,
            None if state.kind.def().form(MlirVersion::V24).1.syntax == Syntax::Custom => {
                state.kind.dialect().parse_op(self, state)?
            }
            None => spirula_ir::syntax::only_generic(self, state)?,
        }
        state.loc = self.trailing_location()?.or(state.loc);
        Ok(())
    }

    fn abbreviated_kind(&self, name: &[u8]) -> Result<OpKind> {
        if name.is_empty() {
            return Err(self.missing("an op"));
        }
        let in_full = |dialect: Dialect| OpKind::named(&[dialect.name().as_bytes(), b".", name].concat());
        if let Some(kind) = self.default_dialect.and_then(in_full) {
            return Ok(kind);
        }
        let name = String::from_utf8_lossy(name);
        match name.split_once('.').filter(|(dialect, _)| !is_complete(dialect.as_bytes())) {
            None => self.fail(unknown_op(name.as_bytes())),
            Some((dialect, _)) => self.fail(format!("the op '{name}' of the dialect '{dialect}' is not supported")),
        }
    }

    /// Refuses an attribute that is given twice, and drops those that have their default.
    #[inline]
    fn settle_attrs(&self, state: &mut OpState) -> Result {
        if state.attrs.len() > 1 {
            self.check_attr_names(state.position, &state.attrs)?;
        }
        let shape = state.kind.def().shape;
        if shape.has_defaults {
            state.attrs.retain(|attr| {
                shape.arg_of(attr.name).is_none_or(|arg| arg.is_quiet || arg.default != Some(attr.value))
            });
        }
        Ok(())
    }

    /// Appends the finished op to a block.
    #[inline]
    fn add_op(&mut self, block: Block, state: &mut OpState) -> Op {
        let OpState { kind, ref operands, ref results, ref attrs, ref successors, .. } = *state;
        let origin = self.origin(state.position, state.loc);
        let op = self.body.create_in(Some(block), NewOp { kind, operands, results, attrs, successors, origin });
        if !state.regions.is_empty() {
            self.body.set_regions(op, &state.regions);
        }
        if let Some(nested) = state.nested.take() {
            self.body.set_nested(op, *nested);
        }
        op
    }

    pub(super) fn check_attr_names(&self, position: usize, attrs: &[NamedAttr]) -> Result {
        let repeated = match attrs.len() {
            ..16 => (1..attrs.len()).find(|&at| NamedAttr::find(&attrs[..at], attrs[at].name).is_some()),
            16..=limits::ATTRIBUTES_PER_OP => {
                let mut seen = Set::default();
                attrs.iter().position(|attr| !seen.insert(attr.name))
            }
            _ => {
                return self
                    .fail_at(position, format!("more attributes than the limit of {}", limits::ATTRIBUTES_PER_OP));
            }
        };
        match repeated {
            Some(at) => {
                self.fail_at(position, format!("the attribute '{}' is given twice", self.context.text(attrs[at].name)))
            }
            None => Ok(()),
        }
    }

    /// `"name"(operands)[successors] <{properties}> (regions) {attributes} : type loc(…)`
    pub fn generic_op(&mut self, state: &mut OpState) -> Result {
        let name = self.string()?;
        match OpKind::named(&name) {
            Some(kind) => state.kind = kind,
            None => {
                let dialect = name.split(|&byte| byte == b'.').next().unwrap_or_default();
                if dialect.is_empty() || is_complete(dialect) || name.contains(&0) {
                    return self.fail_at(state.position, unknown_op(&name));
                }
                if !(self.options.as_mlir && dialect == b"test") {
                    self.check_foreign(state.position, "op", &name)?;
                }
                state.set(names::OP_NAME, self.context.string_attr(name));
            }
        }
        self.generic_op_after_name(state)?;
        state.loc = self.trailing_location()?;
        Ok(())
    }

    /// Refuses an op, a type or an attribute of another dialect, unless the options allow it.
    pub(super) fn check_foreign(&self, position: usize, what: &str, name: &[u8]) -> Result {
        if self.options.allow_unregistered {
            return Ok(());
        }
        let advice = if self.options.as_mlir { "; --allow-unregistered-dialect lets it pass" } else { "" };
        self.fail_at(position, format!("the {what} '{}' is not supported{advice}", name.escape_ascii()))
    }

    pub fn generic_op_after_name(&mut self, state: &mut OpState) -> Result {
        let (kind, mut uses) = (state.kind, Uses::new());
        self.within(b"()", |this| this.operands(&mut uses))?;
        if self.eat(b'[') {
            self.comma_separated(|this| {
                this.label().map(|block| state.successors.push(Successor { block, argument_count: 0 }))
            })?;
            self.expect(b']')?;
        }
        if self.peek() == b'<' {
            self.properties(state)?;
        }
        if self.eat(b'(') {
            self.comma_separated(|this| this.any_region(state))?;
            self.expect(b')')?;
        }
        if kind.is(Traits::ISOLATED) && state.nested.is_none() {
            return self.fail_at(state.position, format!("'{}' needs a region", kind.name()));
        }
        self.optional_attrs(state)?;
        self.expect(b':')?;
        self.functional_type(state, &uses)?;
        if segments::divide_operands(self.context, state).is_none() {
            let lists: Vec<_> = segments::list_names(kind).iter().map(|&name| self.context.text(name)).collect();
            let lists = lists.join("' and '");
            return self.fail_at(state.position, format!("'{lists}' must divide the operands among the successors"));
        }
        kind.dialect().finish_generic_op(self.context, state);
        Ok(())
    }

    pub(super) fn wrapped_op(&mut self, state: &mut OpState) -> Result<(Block, Op)> {
        let region = self.body.create_region();
        let (block, mut wrapped) = (self.body.add_block(region), OpState::new(builtin::Unregistered, self.position));
        self.in_region(|this| this.generic_op(&mut wrapped))?;
        (state.position, state.loc) = (wrapped.position, wrapped.loc);
        state.regions.push(region);
        self.settle_attrs(&mut wrapped)?;
        Ok((block, self.add_op(block, &mut wrapped)))
    }

    fn properties(&mut self, state: &mut OpState) -> Result {
        let properties = self.within(b"<>", Self::attr)?;
        if state.kind == builtin::Unregistered {
            state.set(names::PROPERTIES, properties);
            return Ok(());
        }
        let AttrKind::Dictionary(entries) = self.context.attr(properties) else {
            return self.fail_at(state.position, "properties are a dictionary");
        };
        let def = state.kind.def();
        let is_known = |name| {
            def.is_inherent(name) || def.is_mlir24_property(name) || segments::list_names(state.kind).contains(&name)
        };
        // In a dialect that spirula has only a part of, the others pass as attributes, which MLIR reads as properties again.
        let may_have_others = self.options.allow_unregistered && !state.kind.dialect().is_complete();
        if let Some(unknown) = entries.iter().find(|entry| !may_have_others && !is_known(entry.name)) {
            let (kind, name) = (state.kind.name(), self.context.text(unknown.name));
            return self.fail_at(state.position, format!("'{kind}' has no property '{name}'"));
        }
        state.attrs.extend_from_slice(entries);
        Ok(())
    }

    /// `(inputs) -> results`, or an alias of that, with an input for each of an op's operands.
    pub(super) fn signature_of(&mut self, operands: usize) -> Result<(Types, Types)> {
        let (position, mut inputs, mut results) = (self.position, Types::new(), Types::new());
        if self.peek() == b'(' {
            self.signature(&mut inputs, &mut results)?;
        } else if let Some(aliased) = self.context.signature(self.ty()?) {
            (inputs, results) = (aliased.0.into(), aliased.1.into());
        } else {
            return self.fail_at(position, "expected a function type");
        }
        if inputs.len() != operands {
            return self.fail_at(position, format!("there are {operands} operands, but {} types", inputs.len()));
        }
        Ok((inputs, results))
    }

    pub fn functional_type(&mut self, state: &mut OpState, uses: &[Use]) -> Result {
        let inputs;
        (inputs, state.results) = self.signature_of(uses.len())?;
        self.add_operands(state, uses, &inputs)
    }

    /// `{name = value, …}`, if it is there.
    #[inline]
    pub fn optional_attrs(&mut self, state: &mut OpState) -> Result {
        if self.peek() == b'{' && !self.is_at("{-#") { self.entries(&mut state.attrs) } else { Ok(()) }
    }

    /// `attributes {name = value, …}`, if it is there.
    pub fn optional_attrs_with_keyword(&mut self, state: &mut OpState) -> Result {
        if self.eat_token("attributes") { self.entries(&mut state.attrs) } else { Ok(()) }
    }
}
