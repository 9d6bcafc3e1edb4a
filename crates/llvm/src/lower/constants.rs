//! Constants.

use super::{Lowering, Result};
use crate::types::Form;
use spirula_ir::{Attr, AttrKind, Op, Record, Type, Value, grow_stack, limits, names, op};

impl Lowering<'_> {
    /// The value of a module-level constant if the attribute names one, and else the attribute.
    pub(super) fn resolved(&self, attr: Attr) -> Attr {
        self.scope
            .symbols
            .resolve(Some(attr))
            .and_then(|constant| self.scope.body.attr(constant, names::VALUE))
            .unwrap_or(attr)
    }

    pub(super) fn referenced_value(&self, reference: Op) -> Option<Attr> {
        self.old.attr(reference, names::SPEC_CONST).map(|symbol| self.resolved(symbol))
    }

    pub(super) fn constant_op(&mut self, op: Op) -> Result<Value> {
        let (old, ty) = (self.old, self.old.result_type(op).ok_or_else(|| self.unsupported(op))?);
        let Some(mut value) = old.attr(op, names::VALUE).or(old.attr(op, names::SPEC_CONST)) else {
            let ty = self.convert(ty)?;
            let undefined = self.build(|builder| builder.special("undef", ty));
            self.inherit(op, self.new.defining_op(undefined));
            return Ok(undefined);
        };
        if old.kind(op) == op::EXTConstantCompositeReplicate {
            value = spirula_ir::constants::replicated(self.context, ty, value).ok_or_else(|| self.unsupported(op))?;
        }
        self.constant(value, ty)
    }

    pub(super) fn constant(&mut self, value: Attr, ty: Type) -> Result<Value> {
        let (value, ty) = (self.spelled_out(value, ty, false)?, self.convert(ty)?);
        Ok(self.build_constant(value, ty))
    }

    /// MLIR has no constant for most aggregates, so its flavor builds them up.
    fn build_constant(&mut self, value: Attr, ty: Type) -> Value {
        match self.context.attr(value) {
            AttrKind::Record(record, _) => {
                self.build(|builder| builder.special(if record == Record::Undef { "undef" } else { "zero" }, ty))
            }
            AttrKind::Array(items) if !self.is_exact() => {
                let build = |(&item, index)| {
                    grow_stack(|| self.build_constant(item, self.shared.types.element(self.context, ty, index).0))
                };
                let elements: Vec<Value> = items.iter().zip(0..).map(build).collect();
                self.build(|builder| builder.compose(ty, &elements))
            }
            _ => self.build(|builder| builder.constant(value, ty)),
        }
    }

    /// A constant as a scalar, a dense vector, an array of such, null or undefined, with LLVM's types.
    pub(super) fn spelled_out(&mut self, value: Attr, ty: Type, is_stored: bool) -> Result<Attr> {
        let converted = if is_stored { self.stored(ty)? } else { self.convert(ty)? };
        self.spell(value, converted, 0)
    }

    fn spell(&mut self, value: Attr, ty: Type, depth: usize) -> Result<Attr> {
        let (context, value) = (self.context, self.resolved(value));
        let count = self.shared.types.count(context, ty);
        let parts: Vec<Attr> = match context.attr(value) {
            AttrKind::Int { bits, .. } | AttrKind::Float { bits, .. } if count == 0 => {
                return Ok(context.scalar(ty, bits));
            }
            AttrKind::Record(Record::Null | Record::Undef, _) => return Ok(value),
            _ if depth > limits::TYPE_DEPTH
                || self.shared.types.extent(context, ty).leaves > limits::CONSTANT_EXPANSION / 16 =>
            {
                return Err(
                    self.error(format!("a constant is past the limit of {} scalars", limits::CONSTANT_EXPANSION / 16))
                );
            }
            _ if let Some(&known) = self.shared.constants.get(&(value, ty)) => return Ok(known),
            AttrKind::Record(Record::Constant, &[Some(inner), _]) => return self.spell(inner, ty, depth + 1),
            AttrKind::Record(Record::Replicate, &[Some(inner)]) => vec![inner; count as usize],
            AttrKind::Array(items) if items.len() as u64 == count => items.to_vec(),
            AttrKind::Dense { ty: own, data } if !data.is_empty() => {
                return Ok(self.spell_dense(ty, &mut context.dense_bits(own, data).cycle()));
            }
            _ => return Err(self.error("this constant has no lowering to LLVM")),
        };
        let spell =
            |(part, index)| grow_stack(|| self.spell(part, self.shared.types.element(context, ty, index).0, depth + 1));
        let parts: Vec<Attr> = parts.into_iter().zip(0..).map(spell).collect::<Result<_>>()?;
        let spelled = self.composite_constant(ty, &parts);
        self.shared.constants.insert((value, ty), spelled);
        Ok(spelled)
    }

    fn spell_dense(&self, ty: Type, scalars: &mut dyn Iterator<Item = u64>) -> Attr {
        let (context, types) = (self.context, &self.shared.types);
        match types.count(context, ty) {
            0 => context.scalar(ty, scalars.next().unwrap_or(0)),
            count => {
                let parts: Vec<Attr> = (0..count)
                    .map(|index| grow_stack(|| self.spell_dense(types.element(context, ty, index).0, scalars)))
                    .collect();
                self.composite_constant(ty, &parts)
            }
        }
    }

    fn composite_constant(&self, ty: Type, parts: &[Attr]) -> Attr {
        let bits = |&part: &Attr| match self.context.attr(part) {
            AttrKind::Int { bits, .. } | AttrKind::Float { bits, .. } => bits,
            _ => 0,
        };
        match *self.shared.types.form(self.context, ty) {
            Form::Vector(..) => self.context.dense_from_bits(ty, parts.iter().map(bits)),
            _ => self.context.array(parts),
        }
    }
}
