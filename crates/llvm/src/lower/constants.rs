//! Constants.

use super::{Lowering, Result};
use crate::types::Form;
use spirula_ir::{
    Attr, AttrKind, Container, Context, Map, Op, Record, Type, TypeKind, Value, grow_stack, limits, names, op,
};

/// How many scalars one constant may have, and how many the constants of an input may gain by repeating values.
pub const SCALARS: u64 = limits::CONSTANT_EXPANSION / 16;

/// An array of more scalars than this is one dense constant in the LLVM dialect.
const INSERTED_SCALARS: usize = 64;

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
        self.build_constant(value, ty, &mut Map::default())
    }

    /// MLIR has no constant for most aggregates, so its flavor builds them up. `built` has the parts so far.
    fn build_constant(&mut self, value: Attr, ty: Type, built: &mut Map<(Attr, Type), Value>) -> Result<Value> {
        let (context, element) = (self.context, self.shared.types.element(self.context, ty, 0).0);
        let is_numbers = |items: &[Attr]| {
            matches!(*self.shared.types.form(context, ty), Form::Array(..))
                && items.iter().all(|&item| bits(context, item).is_some())
        };
        Ok(match context.attr(value) {
            AttrKind::Record(record, _) => {
                self.build(|builder| builder.special(if record == Record::Undef { "undef" } else { "zero" }, ty))
            }
            AttrKind::Symbol(_) => self.build(|builder| builder.address_of(value, ty)),
            _ if let Some(&known) = built.get(&(value, ty)) => known,
            AttrKind::Array(items) if !self.is_exact() && items.len() > INSERTED_SCALARS && is_numbers(items) => {
                let (shape, trailer) = (Some([items.len() as i64].into()), Box::default());
                let tensor =
                    context.intern_type(TypeKind::Shaped { container: Container::Tensor, element, shape, trailer });
                let dense = context.dense_from_bits(tensor, items.iter().filter_map(|&item| bits(context, item)));
                *built.entry((value, ty)).or_insert(self.build(|builder| builder.constant(dense, ty)))
            }
            AttrKind::Array(items) if !self.is_exact() => {
                if items.len() as u64 > limits::LLVM_SCALARS {
                    return Err(self.error(format!("a constant is past the limit of {} parts", limits::LLVM_SCALARS)));
                }
                let build = |(&item, index)| {
                    grow_stack(|| self.build_constant(item, self.shared.types.element(context, ty, index).0, built))
                };
                let elements: Vec<Value> = items.iter().zip(0..).map(build).collect::<Result<_>>()?;
                *built.entry((value, ty)).or_insert(self.build(|builder| builder.compose(ty, &elements)))
            }
            _ => self.build(|builder| builder.constant(value, ty)),
        })
    }

    /// Counts the scalars or parts that come of repeating one.
    fn expand(&mut self, count: u64) -> Result<()> {
        let message = || format!("the constants that repeat a value are past the limit of {SCALARS} scalars");
        self.shared.scalars_left = self.shared.scalars_left.checked_sub(count).ok_or_else(|| self.error(message()))?;
        Ok(())
    }

    /// A constant as a scalar, a dense vector, an address, an array of such, null or undefined, with LLVM's types.
    pub(super) fn spelled_out(&mut self, value: Attr, ty: Type, is_stored: bool) -> Result<Attr> {
        let converted = if is_stored { self.stored(ty)? } else { self.convert(ty)? };
        self.spell(value, converted, 0)
    }

    fn spell(&mut self, value: Attr, ty: Type, depth: usize) -> Result<Attr> {
        let (context, value) = (self.context, self.resolved(value));
        let (count, leaves) = (self.shared.types.count(context, ty), self.shared.types.extent(context, ty).parts);
        let parts: Vec<Attr> = match context.attr(value) {
            AttrKind::Int { bits, .. } | AttrKind::Float { bits, .. } if count == 0 => {
                return Ok(context.scalar(ty, bits));
            }
            AttrKind::Record(Record::Null | Record::Undef, _) => return Ok(value),
            _ if let Some((name, _)) =
                self.variable_named(Some(value)).filter(|_| self.shared.types.is_pointer(ty)) =>
            {
                return Ok(Attr::symbol(name));
            }
            _ if depth > limits::TYPE_DEPTH || leaves > SCALARS => {
                return Err(self.error(format!("a constant is past the limit of {SCALARS} scalars")));
            }
            _ if let Some(&known) = self.shared.constants.get(&(value, ty)) => return Ok(known),
            AttrKind::Record(Record::Constant, &[Some(inner), _]) => return self.spell(inner, ty, depth + 1),
            AttrKind::Record(Record::Replicate, &[Some(inner)]) => {
                self.expand(count).map(|()| vec![inner; count as usize])?
            }
            AttrKind::Array(items) if items.len() as u64 == count => items.to_vec(),
            AttrKind::Dense { ty: own, data } if !data.is_empty() => {
                let scalars = context.dense_bits(own, data);
                self.expand(if matches!(context[ty], TypeKind::Vector { .. }) {
                    0
                } else {
                    leaves.saturating_sub(scalars.len() as u64)
                })?;
                let spelled = self.spell_dense(ty, &mut scalars.cycle());
                return Ok(*self.shared.constants.entry((value, ty)).or_insert(spelled));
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
        let bits = |&part: &Attr| bits(self.context, part).unwrap_or(0);
        match *self.shared.types.form(self.context, ty) {
            Form::Vector(..) => self.context.dense_from_bits(ty, parts.iter().map(bits)),
            _ => self.context.array(parts),
        }
    }
}

fn bits(context: &Context, scalar: Attr) -> Option<u64> {
    match context.attr(scalar) {
        AttrKind::Int { bits, .. } | AttrKind::Float { bits, .. } => Some(bits),
        _ => None,
    }
}
