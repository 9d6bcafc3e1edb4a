//! Constants and specialization constants.

use super::require;
use crate::parser::{OpState, Parser, Result};
use crate::printer::Printer;
use spirula_ir::{Attr, AttrKind, Container, NewOp, Op, Type, TypeKind, names, op};

fn container(kind: &TypeKind) -> Option<Container> {
    match *kind {
        TypeKind::Shaped { container, .. } => Some(container),
        _ => None,
    }
}

impl Parser<'_> {
    pub(super) fn constant(&mut self, state: &mut OpState) -> Result {
        let value = self.attr()?;
        let ty = match self.context.type_of_attr(value).map(|ty| (ty, container(&self.context[ty]))) {
            None | Some((_, Some(Container::Tensor))) => self.colon_type()?,
            Some((_, Some(Container::ArmTensor))) if self.peek() == b':' => self.colon_type()?,
            Some((ty, _)) => ty,
        };
        state.set(names::VALUE, value);
        state.results.push(ty);
        Ok(())
    }

    pub(super) fn arith_constant(&mut self, state: &mut OpState) -> Result {
        self.optional_attrs(state)?;
        let value =
            self.checked_attr("a value with a type", |this, value| this.context.type_of_attr(value).is_some())?;
        state.set(names::VALUE, value);
        state.results.extend(self.context.type_of_attr(value));
        Ok(())
    }

    pub(super) fn spec_constant(&mut self, state: &mut OpState) -> Result {
        self.symbol_name(state)?;
        if self.eat_token("spec_id") {
            let is_integer = |this: &Self, id| this.context.int_bits(id).is_some();
            state.set(names::SPEC_ID, self.within(b"()", |this| this.checked_attr("an integer", is_integer))?);
        }
        self.expect(b'=')?;
        state.set(names::DEFAULT_VALUE, self.attr()?);
        Ok(())
    }

    pub(super) fn spec_composite(&mut self, state: &mut OpState) -> Result {
        self.symbol_name(state)?;
        if state.kind == op::SpecConstantComposite {
            let mut parts = Vec::new();
            self.list(b"()", |this| this.symbol_attr().map(|part| parts.push(part)))?;
            state.set(names::CONSTITUENTS, self.context.array(&parts));
        } else {
            state.set(names::CONSTITUENT, self.within(b"()", Self::symbol_attr)?);
        }
        state.set(names::TYPE, Attr::of_type(self.colon_type()?));
        Ok(())
    }

    pub(super) fn spec_operation(&mut self, state: &mut OpState) -> Result {
        self.expect_token("wraps")?;
        let region = self.body.create_region();
        let (block, mut wrapped) = (self.body.add_block(region), OpState::new(self.position));
        self.in_region(|this| this.generic_op(&mut wrapped))?;
        let op = self.create(block, &mut wrapped)?;
        let (Some(result), origin) = (self.body.result(op), self.body.origin(op)) else {
            return self.fail_at(wrapped.position, "the wrapped op needs a result");
        };
        self.body.push(block, NewOp::new(op::Yield).operands(&[result]).at(origin));
        (state.position, state.loc) = (wrapped.position, wrapped.loc);
        state.regions.push(region);
        state.results.push(self.body.type_of(result));
        self.optional_attrs(state)
    }
}

impl Printer<'_> {
    pub(super) fn constant(&mut self, op: Op) -> Option<()> {
        let (([], [result]), value) = (self.parts(op)?, self.body.attr(op, names::VALUE)?);
        self.has_only(op, &[names::VALUE])?;
        let shows_type = match self.context.type_of_attr(value) {
            None => value.as_string().is_none(),
            Some(own) => match container(&self.context[own]) {
                Some(Container::Tensor) => true,
                Some(Container::ArmTensor) => own != result,
                _ => false,
            },
        };
        require(shows_type || self.context.type_of_attr(value) == Some(result))?;
        self.put(" ").attr(value);
        if shows_type {
            self.put(" : ").ty(result);
        }
        Some(())
    }

    pub(super) fn arith_constant(&mut self, op: Op) -> Option<()> {
        let (([], [result]), value) = (self.parts(op)?, self.body.attr(op, names::VALUE)?);
        require(self.context.type_of_attr(value) == Some(result))?;
        self.attrs_except(op, &[names::VALUE]).put(" ").attr(value);
        Some(())
    }

    pub(super) fn spec_constant(&mut self, op: Op) -> Option<()> {
        let (([], []), name, value) =
            (self.parts(op)?, self.body.symbol_name(op)?, self.body.attr(op, names::DEFAULT_VALUE)?);
        self.has_only(op, &[names::SYM_NAME, names::SPEC_ID, names::DEFAULT_VALUE])?;
        self.put(" ").symbol(name);
        match self.body.attr(op, names::SPEC_ID).map(|id| self.context.attr(id)) {
            None => &mut *self,
            // It reads back as an `i64`, so an id with its top bit set must not gain a sign.
            Some(AttrKind::Int { bits, .. }) => self.put(" spec_id(").integer(Type::I64, bits).put(")"),
            Some(_) => return None,
        };
        self.put(" = ").attr(value);
        Some(())
    }

    pub(super) fn spec_composite(&mut self, op: Op) -> Option<()> {
        let (([], []), name, ty) =
            (self.parts(op)?, self.body.symbol_name(op)?, self.body.attr(op, names::TYPE)?.as_type()?);
        let only = self.body.attr(op, names::CONSTITUENT).filter(|part| part.as_symbol().is_some());
        let (key, parts) = match self.body.kind(op) {
            op::SpecConstantComposite => (names::CONSTITUENTS, self.symbols_attr(op, names::CONSTITUENTS)?),
            _ => (names::CONSTITUENT, std::slice::from_ref(only.as_ref()?)),
        };
        self.has_only(op, &[names::SYM_NAME, names::TYPE, key])?;
        self.put(" ").symbol(name).put(" (").list(parts.iter().copied(), Self::attr).put(") : ").ty(ty);
        Some(())
    }

    pub(super) fn spec_operation(&mut self, op: Op) -> Option<()> {
        let (body, ([], [result])) = (self.body, self.parts(op)?);
        let &[block] = body.blocks(*body.regions(op).first()?) else { return None };
        let (wrapped, last) = (body.first_op(block)?, body.last_op(block)?);
        let ([yielded], []) = self.parts(last)?;
        self.has_only(op, &[]).and(self.has_only(last, &[]))?;
        require(
            body.arguments(block).is_empty() && body.next_op(wrapped) == Some(last) && body.kind(last) == op::Yield,
        )?;
        require(body.results(wrapped).eq([yielded]) && body.type_of(yielded) == result)?;
        self.put(" wraps ").generic_op(wrapped);
        Some(())
    }
}
