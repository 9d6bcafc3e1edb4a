//! Branches, switches, selections and loops.

use super::require;
use crate::parser::{OpState, Parser, Result, Types, Uses};
use crate::printer::Printer;
use spirula_grammar::EnumKind;
use spirula_ir::{Attr, AttrKind, Block, Op, OpKind, Str, Successor, Type, TypeKind, Value, names, op};

fn control_of(construct: OpKind) -> (Str, EnumKind) {
    match construct {
        op::Loop => (names::LOOP_CONTROL, EnumKind::LoopControl),
        _ => (names::SELECTION_CONTROL, EnumKind::SelectionControl),
    }
}

impl Parser<'_> {
    /// `^block` or `^block(%a, %b : type, type)`.
    fn successor(&mut self, state: &mut OpState) -> Result {
        let (block, mut uses, mut types) = (self.label()?, Uses::new(), Types::new());
        if self.eat(b'(') {
            self.operands(&mut uses)?;
            if !uses.is_empty() {
                self.expect(b':')?;
                self.types(&mut types)?;
            }
            self.expect(b')')?;
        }
        state.successors.push(Successor { block, argument_count: uses.len() as u32 });
        self.add_operands(state, &uses, &types)
    }

    pub(super) fn branch(&mut self, state: &mut OpState) -> Result {
        self.successor(state)?;
        self.optional_attrs(state)
    }

    pub(super) fn branch_conditional(&mut self, state: &mut OpState) -> Result {
        let condition = self.operand()?;
        state.operands.push(self.resolve(condition, Type::I1)?);
        if self.peek() == b'[' {
            let (yes, (), no) = self.within(b"[]", |this| Ok((this.word32()?, this.expect(b',')?, this.word32()?)))?;
            state.set(names::BRANCH_WEIGHTS, self.context.i32_array(&[yes, no]));
        }
        (0..2).try_for_each(|_| self.expect(b',').and_then(|()| self.successor(state)))
    }

    pub(super) fn switch(&mut self, state: &mut OpState) -> Result {
        let (selector, (), position, ty) = (self.operand()?, self.expect(b':')?, self.position, self.ty()?);
        if !matches!(self.context[ty], TypeKind::Int { .. }) {
            return self.fail_at(position, format!("a selector is an integer, not '{}'", self.describe(ty)));
        }
        state.operands.push(self.resolve(selector, ty)?);
        [",", "[", "default", ":"].into_iter().try_for_each(|token| self.expect_token(token))?;
        self.successor(state)?;
        let mut literals = Vec::new();
        while self.eat(b',') {
            literals.push(self.word64()?);
            self.expect(b':')?;
            self.successor(state)?;
        }
        self.expect(b']')?;
        if !literals.is_empty() {
            let vector = self.context.vector_type(ty, literals.len() as u32);
            state.set(names::LITERALS, self.context.dense_from_bits(vector, literals));
        }
        self.optional_attrs(state)
    }

    pub(super) fn construct(&mut self, state: &mut OpState) -> Result {
        let (name, kind) = control_of(state.kind);
        let control = if self.eat_token("control") { self.within(b"()", |this| this.enumerant(kind))? } else { 0 };
        state.set(name, Attr::enumerant(kind, control));
        if self.eat_token("->") {
            self.types(&mut state.results)?;
        }
        state.regions.push(self.region(state.kind)?);
        Ok(())
    }
}

impl Printer<'_> {
    fn successor(&mut self, (block, arguments): (Block, &[Value])) -> &mut Self {
        match arguments {
            [] => self.label(block),
            _ => self.label(block).put("(").values(arguments).put(" : ").types_of(arguments).put(")"),
        }
    }

    /// The operands of a branch that go to no successor, if there are exactly so many.
    fn own_operands<const COUNT: usize>(&self, op: Op) -> Option<[Value; COUNT]> {
        self.body.own_operands(op).try_into().ok().filter(|_| self.body.result(op).is_none())
    }

    pub(super) fn branch(&mut self, op: Op) -> Option<()> {
        let ([], edge) = (self.own_operands(op)?, self.body.edges(op).next()?);
        self.put(" ").successor(edge).attrs_except(op, &[]);
        Some(())
    }

    pub(super) fn branch_conditional(&mut self, op: Op) -> Option<()> {
        let (body, [condition]) = (self.body, self.own_operands(op)?);
        self.has_only(op, &[names::BRANCH_WEIGHTS]).and(require(body.type_of(condition) == Type::I1))?;
        self.put(" ").value(condition);
        if !body.attrs(op).is_empty() {
            let [yes, no] = *self.numbers_attr(op, names::BRANCH_WEIGHTS)?.collect::<Vec<_>>() else { return None };
            self.put(" [").number(yes).put(", ").number(no).put("]");
        }
        self.put(", ").list(body.edges(op), Self::successor);
        Some(())
    }

    pub(super) fn switch(&mut self, op: Op) -> Option<()> {
        let (body, context, [selector]) = (self.body, self.context, self.own_operands(op)?);
        let (element, mut edges) = (body.type_of(selector), body.edges(op));
        let default = edges.next().filter(|_| matches!(context[element], TypeKind::Int { .. }))?;
        let literals = match body.attr(op, names::LITERALS).map(|literals| context.attr(literals)) {
            None if edges.len() == 0 => &[],
            Some(AttrKind::Dense { ty, data })
                if context[ty] == (TypeKind::Vector { element, count: edges.len() as u32 }) =>
            {
                data
            }
            _ => return None,
        };
        self.put(" ").value(selector).put(" : ").ty(element).put(", [\n");
        self.start_line().put("  default: ").successor(default);
        for (edge, literal) in edges.zip(context.dense_bits(element, literals).cycle()) {
            self.put(",\n").start_line().put("  ").number(literal).put(": ").successor(edge);
        }
        if !literals.is_empty() {
            self.put("\n").start_line();
        }
        self.put("]").attrs_except(op, &[names::LITERALS]);
        Some(())
    }

    pub(super) fn construct(&mut self, op: Op) -> Option<()> {
        let (body, (name, kind)) = (self.body, control_of(self.body.kind(op)));
        let (control, &region) = (self.enum_attr(op, name, kind)?, body.regions(op).first()?);
        let is_plain = |&entry: &Block| body.arguments(entry).is_empty() && body.first_op(entry).is_some();
        self.has_only(op, &[name])
            .and(require(body.operands(op).is_empty() && body.blocks(region).first().is_none_or(is_plain)))?;
        if control != 0 {
            self.put(" control(").enumerant(kind, control).put(")");
        }
        if body.result(op).is_some() {
            self.put(" -> ").types(body.results(op).map(|result| body.type_of(result)));
        }
        self.put(" ").region(body.kind(op), region, false);
        Some(())
    }
}
