//! Extracts and inserts, and the arithmetic whose syntax shows only some of its types.

use super::require;
use crate::parser::{OpState, Parser, Result, Types, Uses};
use crate::printer::Printer;
use spirula_ir::{Attr, Context, Op, Type, names};

/// The type that a list of indices leads to, or what is wrong with them.
fn indexed_type(context: &Context, composite: Type, indices: Attr) -> std::result::Result<Type, &'static str> {
    let indices =
        context.items(indices).filter(|items| !items.is_empty()).ok_or("expected an array of at least one index")?;
    indices.iter().try_fold(composite, |ty, &index| {
        let index = context.int_value(index).ok_or("an index is an integer")?;
        let is_outside = index < 0 || context.element_count(ty).is_some_and(|count| index as u64 >= count);
        if is_outside {
            Err("an index is out of bounds")
        } else {
            context.element_type(ty, index as usize).ok_or("there are too many indices")
        }
    })
}

impl Parser<'_> {
    pub(super) fn extract(&mut self, state: &mut OpState) -> Result {
        let (composite, position, indices, ty) = (self.operand()?, self.position, self.attr()?, self.colon_type()?);
        state.operands.push(self.resolve(composite, ty)?);
        state.set(names::INDICES, indices);
        match indexed_type(self.context, ty, indices) {
            Ok(element) => state.results.push(element),
            Err(fault) => return self.fail_at(position, format!("{fault} for '{}'", self.describe(ty))),
        }
        Ok(())
    }

    pub(super) fn insert(&mut self, state: &mut OpState) -> Result {
        let (object, (), composite) = (self.operand()?, self.expect(b',')?, self.operand()?);
        state.set(names::INDICES, self.attr()?);
        let (object_type, (), ty) = (self.colon_type()?, self.expect_token("into")?, self.ty()?);
        state.results.push(ty);
        self.add_operands(state, &[object, composite], &[object_type, ty])
    }

    pub(super) fn with_carry(&mut self, state: &mut OpState) -> Result {
        let mut uses = Uses::new();
        self.optional_attrs(state)?;
        self.operands(&mut uses)?;
        self.expect(b':')?;
        let (position, ty) = (self.position, self.ty()?);
        let Some([first, _]) = self.context.struct_body(ty).map(|body| &*body.members) else {
            return self.fail_at(position, "expected a struct of two members");
        };
        state.results.push(ty);
        self.add_operands(state, &uses, &[first.ty; 2])
    }

    pub(super) fn loose_ternary(&mut self, state: &mut OpState) -> Result {
        if self.peek() == b'(' {
            return self.generic_op_after_name(state);
        }
        let mut uses = Uses::new();
        self.operands(&mut uses)?;
        self.optional_attrs(state)?;
        let ty = self.colon_type()?;
        state.results.push(ty);
        self.add_operands(state, &uses, &Types::from_elem(ty, uses.len()))
    }
}

impl Printer<'_> {
    pub(super) fn extract(&mut self, op: Op) -> Option<()> {
        let (([composite], [result]), indices) = (self.parts(op)?, self.body.attr(op, names::INDICES)?);
        let ty = self.body.type_of(composite);
        self.has_only(op, &[names::INDICES])?;
        require(indexed_type(self.context, ty, indices) == Ok(result))?;
        self.put(" ").value(composite).attr(indices).put(" : ").ty(ty);
        Some(())
    }

    pub(super) fn insert(&mut self, op: Op) -> Option<()> {
        let (([object, composite], [result]), indices) = (self.parts(op)?, self.body.attr(op, names::INDICES)?);
        self.has_only(op, &[names::INDICES])?;
        require(self.body.type_of(composite) == result && self.context.items(indices).is_some())?;
        self.put(" ")
            .values(&[object, composite])
            .attr(indices)
            .put(" : ")
            .types_of(&[object])
            .put(" into ")
            .ty(result);
        Some(())
    }

    pub(super) fn with_carry(&mut self, op: Op) -> Option<()> {
        let (operands, [result]) = self.parts::<2, 1>(op)?;
        let [first, _] = &*self.context.struct_body(result)?.members else { return None };
        require(operands.iter().all(|&operand| self.body.type_of(operand) == first.ty))?;
        self.put(" ").attrs_except(op, &[]).values(&operands).put(" : ").ty(result);
        Some(())
    }

    pub(super) fn loose_ternary(&mut self, op: Op) -> Option<()> {
        let (operands, [result]) = self.parts::<3, 1>(op)?;
        if operands.iter().all(|&operand| self.body.type_of(operand) == result) {
            self.put(" ").values(&operands).attrs_except(op, &[]).put(" : ").ty(result);
        } else {
            self.generic_op_after_name(op);
        }
        Some(())
    }
}
