//! What a pass of a user's own can see and change of one function.

use crate::{Error, ErrorKind};
use spirula_ir::grammar::EnumKind;
use spirula_ir::{Attr, Body, OpKind};
use spirula_passes::rewrite::{Editor, lanes};
use std::marker::PhantomData;

/// An op of the function that is being edited. Its lifetime keeps it from reaching any other function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OpId<'f>(spirula_ir::Op, PhantomData<&'f ()>);

/// A value of the function that is being edited. Its lifetime keeps it from reaching any other function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ValueId<'f>(spirula_ir::Value, PhantomData<&'f ()>);

fn op_id<'f>(op: spirula_ir::Op) -> OpId<'f> {
    OpId(op, PhantomData)
}

fn value_id<'f>(value: spirula_ir::Value) -> ValueId<'f> {
    ValueId(value, PhantomData)
}

/// One function or graph, as a pass of your own sees it. What the pass leaves is verified.
pub struct FunctionEditor<'a>(pub(crate) Editor<'a>);

impl std::fmt::Debug for FunctionEditor<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("FunctionEditor").finish_non_exhaustive()
    }
}

impl<'f> FunctionEditor<'f> {
    /// Every op, in the order of the text.
    pub fn ops(&self) -> Vec<OpId<'f>> {
        self.0.body.walk(Body::ROOT).map(op_id).collect()
    }

    /// An op's name, such as `spirv.IAdd`. It is empty for an op of an unknown dialect.
    pub fn name(&self, op: OpId<'f>) -> &'static str {
        self.0.body.kind(op.0).name()
    }

    /// An op's operands. Those of a branch end with what it passes to its targets.
    pub fn operands(&self, op: OpId<'f>) -> Vec<ValueId<'f>> {
        self.0.body.operands(op.0).iter().copied().map(value_id).collect()
    }

    /// An op's results.
    pub fn results(&self, op: OpId<'f>) -> Vec<ValueId<'f>> {
        self.0.body.results(op.0).map(value_id).collect()
    }

    /// The op that gives a value; `None` for an argument.
    pub fn definition(&self, value: ValueId<'f>) -> Option<OpId<'f>> {
        self.0.body.defining_op(value.0).map(op_id)
    }

    /// The bits of a scalar constant, or of each component of a constant vector if they are all the same.
    pub fn constant_bits(&self, value: ValueId<'f>) -> Option<u64> {
        self.0.splat(value.0)
    }

    /// Gives an op a decoration that takes no parameters, such as `relaxed_precision`.
    pub fn decorate(&mut self, op: OpId<'f>, name: &str) -> Result<(), Error> {
        let (op, key) = (self.placed(op)?, self.0.context.string(name));
        let found = spirula_ir::decorations::named(self.0.context, key)
            .and_then(|found| EnumKind::Decoration.enumerant(found.kind));
        if !found.is_some_and(|decoration| decoration.parameters().is_empty()) {
            return Err(self.error(format!("'{name}' is not a decoration without parameters")));
        }
        self.0.body.set_attr(op, key, Attr::UNIT);
        Ok(())
    }

    /// An error for the pass to return, which stops the run.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Pass, message)
    }

    fn placed(&self, op: OpId<'f>) -> Result<spirula_ir::Op, Error> {
        self.0.body.block_of(op.0).map(|_| op.0).ok_or_else(|| Error::new(ErrorKind::Pass, "the op has been replaced"))
    }

    /// The values, if no op that gives one has been replaced.
    fn live(&self, values: &[ValueId<'f>]) -> Result<Vec<spirula_ir::Value>, Error> {
        values.iter().filter_map(|&value| self.definition(value)).try_for_each(|op| self.placed(op).map(drop))?;
        Ok(values.iter().map(|value| value.0).collect())
    }

    /// Creates an op before another, with one result of the type that `like` has.
    pub fn insert(
        &mut self,
        before: OpId<'f>,
        name: &str,
        operands: &[ValueId<'f>],
        like: ValueId<'f>,
    ) -> Result<ValueId<'f>, Error> {
        let kind = OpKind::named(name.as_bytes())
            .ok_or_else(|| Error::new(ErrorKind::Pass, format!("there is no op '{name}'")))?;
        let operands = self.live(operands)?;
        Ok(value_id(self.0.build(self.placed(before)?, kind, &operands, self.0.body.type_of(like.0))))
    }

    /// Creates a scalar constant before an op, or a vector of one value, of the type that `like` has.
    pub fn insert_constant(&mut self, before: OpId<'f>, like: ValueId<'f>, bits: u64) -> Result<ValueId<'f>, Error> {
        let (context, ty) = (self.0.context, self.0.body.type_of(like.0));
        if context.bit_width(context.scalar_of(ty)).is_none() {
            return Err(Error::new(ErrorKind::Pass, "a constant of this type is not made of one number"));
        }
        Ok(value_id(self.0.build_constant(self.placed(before)?, lanes::splat(context, ty, bits), ty)))
    }

    /// Erases an op, and puts one value in the place of each of its results.
    pub fn replace(&mut self, op: OpId<'f>, values: &[ValueId<'f>]) -> Result<(), Error> {
        let results = self.0.body.results(self.placed(op)?);
        if results.len() != values.len() {
            return Err(Error::new(
                ErrorKind::Pass,
                format!("the op has {} results, not {}", results.len(), values.len()),
            ));
        }
        let is_within =
            |inner| std::iter::successors(Some(inner), |&inner| self.0.body.parent(inner)).any(|outer| outer == op.0);
        if values.iter().filter_map(|&value| self.definition(value)).any(|definition| is_within(definition.0)) {
            return Err(self.error("a value goes with the op that it is to replace"));
        }
        results.zip(self.live(values)?).for_each(|(old, new)| self.0.replace_uses(old, new));
        self.0.erase(op.0);
        Ok(())
    }
}
