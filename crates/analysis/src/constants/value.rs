//! Whole constants, composites included, and what an op gives on them.
//!
//! An attribute can spell a composite in several ways: as a list, as dense data, as one repeated value, or as null.
//! [`Constant`] hides which it is.

use super::lanes::{self, Lanes};
use super::scalar::{self, NoValue, Scalar};
use spirula_ir::{Attr, AttrKind, Context, OpKind, Record, Type, TypeClass, grow_stack, op};

/// The most elements that a composite may have for one of them to be replaced.
const ELEMENTS: u64 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Constant {
    pub value: Attr,
    pub ty: Type,
}

impl Constant {
    pub fn element(self, context: &Context, index: usize) -> Option<Self> {
        let ty = context.element_type(self.ty, index)?;
        let value = match context.attr(self.value) {
            AttrKind::Array(items) => *items.get(index)?,
            AttrKind::Dense { .. } if context.bit_width(ty).is_some() => {
                let lanes = lanes::of(context, self.value)?;
                context.scalar(ty, lanes[index % lanes.len()])
            }
            AttrKind::Record(Record::Replicate, fields) => fields[0]?,
            AttrKind::Record(Record::Null | Record::Undef, _) => self.value,
            _ => return None,
        };
        Some(Self::new(context, value, ty))
    }

    /// A scalar or vector that is null or undefined becomes zeros.
    pub fn new(context: &Context, value: Attr, ty: Type) -> Self {
        let is_blank = matches!(context.attr(value), AttrKind::Record(Record::Null | Record::Undef, _));
        let has_lanes = context.class_of(ty).intersects(TypeClass::SCALAR | TypeClass::VECTOR);
        Self { value: if is_blank && has_lanes { lanes::splat(context, ty, 0) } else { value }, ty }
    }

    fn elements(self, context: &Context) -> Option<Vec<Self>> {
        let count = context.element_count(self.ty).filter(|&count| count <= ELEMENTS)?;
        (0..count as usize).map(|index| self.element(context, index)).collect()
    }

    /// One part stands for all of a replicated composite.
    pub fn compose(context: &Context, parts: &[Self], ty: Type, is_replicated: bool) -> Option<Self> {
        let value = if context.class_of(ty).contains(TypeClass::VECTOR) {
            let bits: Option<Lanes> = parts.iter().map(|part| Some(lanes::of(context, part.value)?[0])).collect();
            lanes::to_attr(
                context,
                ty,
                &bits.filter(|bits| bits.len() == 1 || context.element_count(ty) == Some(bits.len() as u64))?,
            )
        } else if is_replicated {
            context.record(Record::Replicate, &[Some(parts.first()?.value)])
        } else {
            context.array(&parts.iter().map(|part| part.value).collect::<Vec<_>>())
        };
        Some(Self { value, ty })
    }

    fn inserted(self, context: &Context, object: Self, indices: &[usize]) -> Option<Self> {
        let Some((&index, rest)) = indices.split_first() else { return Some(object) };
        let mut parts = self.elements(context)?;
        parts[index] = grow_stack(|| parts.get(index)?.inserted(context, object, rest))?;
        Self::compose(context, &parts, self.ty, false)
    }
}

/// What an op with a result of the type `ty` gives on constants. `literals` are its indices or components, if it has
/// any. An undefined lane is zero.
pub fn compute(
    context: &Context,
    kind: OpKind,
    operands: &[Constant],
    literals: Option<Attr>,
    ty: Type,
) -> Option<Constant> {
    let literals = literals.and_then(|list| context.items(list)).unwrap_or_default();
    let indices: Vec<_> = literals.iter().filter_map(|index| Some(index.as_u32()? as usize)).collect();
    let lanes_of = |operand: &Constant| lanes::of(context, operand.value);
    let bits: Lanes = match (kind, operands) {
        (op::CompositeExtract, &[whole]) => {
            let packed =
                element_of(context, whole.value, whole.ty, literals).map(|value| Constant::new(context, value, ty));
            return indices.iter().try_fold(whole, |part, &index| part.element(context, index)).or(packed);
        }
        (op::CompositeInsert, &[object, whole]) => return whole.inserted(context, object, &indices),
        (op::VectorShuffle, &[x, y]) => {
            let all = [x.elements(context)?, y.elements(context)?].concat();
            indices.iter().map(|&index| all.get(index).and_then(lanes_of).map_or(0, |lanes| lanes[0])).collect()
        }
        (op::Select, [condition, x, y]) => match lanes_of(condition)?[..] {
            [only] => return Some(if only != 0 { *x } else { *y }),
            ref choices => lanes::select(choices, &lanes_of(x)?, &lanes_of(y)?),
        },
        (op::Bitcast, [x]) if lanes::width(context, x.ty) == lanes::width(context, ty) => lanes_of(x)?,
        (op::Bitcast, [x]) => lanes::recut(context, &lanes_of(x)?, x.ty, ty)?,
        (_, [x, ..]) => {
            let (left, right) = (lanes_of(x)?, lanes_of(operands.last()?)?);
            let (from, to) = (Scalar::of(context, x.ty)?, Scalar::of(context, ty)?);
            let lane = |(a, b)| match scalar::evaluate(kind, a, b, from, to) {
                Err(NoValue::Undefined) => Some(0),
                outcome => outcome.ok(),
            };
            lanes::pairs(&left, &right).map(lane).collect::<Option<_>>()?
        }
        _ => return None,
    };
    let fits = bits.len() == 1 || context.element_count(ty) == Some(bits.len() as u64);
    let has_lanes = context.class_of(ty).intersects(TypeClass::SCALAR | TypeClass::VECTOR);
    (fits && has_lanes).then(|| Constant { value: lanes::to_attr(context, ty, &bits), ty })
}

/// The part of a list or of dense data at a path. `None` if it is not an attribute of its own.
pub fn element_of(context: &Context, mut constant: Attr, mut ty: Type, mut indices: &[Attr]) -> Option<Attr> {
    // The position among the scalars of dense data, which may stand for several levels of arrays.
    let mut position = 0u64;
    while let Some(index) = indices.split_off_first() {
        let index = index.as_u32()? as usize;
        let (count, element) = (context.element_count(ty), context.element_type(ty, index)?);
        match context.attr(constant) {
            _ if context.class_of(ty).contains(TypeClass::TENSOR) => return None,
            AttrKind::Array(items) => constant = *items.get(index)?,
            AttrKind::Dense { ty: own, data } => {
                position = position.checked_mul(count.unwrap_or(0))?.checked_add(index as u64)?;
                if indices.is_empty() {
                    let size = context.element_bytes(context.scalar_of(own));
                    let start =
                        if data.len() == size { 0 } else { usize::try_from(position).ok()?.checked_mul(size)? };
                    let bits = context.dense_bits(own, data.get(start..)?).next()?;
                    return (element == context.scalar_of(own)).then(|| context.scalar(element, bits));
                }
            }
            _ => return None,
        }
        ty = element;
    }
    Some(constant)
}
