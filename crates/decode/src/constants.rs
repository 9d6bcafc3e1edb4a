//! Constants, read from the words where they are used. The elements of a large one never become attributes
//! of their own.

use crate::Result;
use crate::index::Inst;
use crate::reader::Reader;
use spirula_ir::grammar::opcode::*;
use spirula_ir::{Attr, AttrKind, Container, Map, Record, Type, TypeKind, grow_stack, limits};

/// How many more elements than the module has words a tensor may have, and still be packed. Past that its
/// rows are shared, and it stays an array of arrays, which shares them too.
const DENSE_EXPANSION: u64 = 1 << 16;

/// The composites that one thread has read.
#[derive(Default)]
pub struct Constants {
    composites: Map<usize, Attr>,
    depth: usize,
}

/// Whether an instruction is a constant that `spirv.Constant` and its kin can hold.
#[inline]
pub fn is_constant(opcode: u16) -> bool {
    matches!(
        opcode,
        ConstantTrue
            | ConstantFalse
            | Constant
            | ConstantNull
            | ConstantComposite
            | ConstantCompositeReplicateEXT
            | Undef
    )
}

impl<'a> Reader<'a> {
    /// The value of an `OpConstant` or an `OpSpecConstant`.
    #[inline]
    pub fn literal(&self, inst: Inst<'_>, ty: Type) -> Result<Attr> {
        let words = &inst.words[2..];
        match (ty, words) {
            (Type::F32, &[bits]) => return Ok(Attr::f32(f32::from_bits(bits))),
            (Type::I32, &[bits]) => return Ok(Attr::i32(bits)),
            _ => {}
        }
        match (self.context.bit_width(ty), words) {
            (Some(2..=32), &[low]) => Ok(self.context.scalar(ty, low.into())),
            (Some(33..=64), &[low, high]) => Ok(self.context.scalar(ty, u64::from(high) << 32 | u64::from(low))),
            (None, [_, ..]) if matches!(self.context[ty], TypeKind::Grammar { opcode: TypeInt | TypeFloat, .. }) => {
                Ok(self.context.i32_array(words))
            }
            _ => Err(inst.error("its literal does not fit its type")),
        }
    }

    /// The value of an unannotated 32-bit unsigned constant.
    #[inline]
    pub fn u32_constant(&self, id: u32) -> Option<u32> {
        let offset = Some(self.index.offset_of(id)).filter(|&offset| offset != 0 && self.entity(id).is_none())?;
        let (ty, value) = match self.index.at(offset) {
            Inst { opcode: Constant, words: &[ty, _, value], .. } => (ty, value),
            Inst { opcode: ConstantNull, words: &[ty, _], .. } => (ty, 0),
            _ => return None,
        };
        (self.entity(ty) == Some(Attr::of_type(Type::I32))).then_some(value)
    }

    /// Whether the constants of a type are dense attributes.
    fn is_dense(&self, ty: Type) -> bool {
        matches!(self.context[ty], TypeKind::Vector { .. } | TypeKind::Shaped { container: Container::ArmTensor, .. })
            && self.context.element_count(ty).is_some()
    }

    /// Appends the scalars of a constant that has this shape. False if a part of it is not a plain constant.
    fn flatten(&self, inst: Inst<'a>, scalar: Type, shape: &[i64], data: &mut Vec<u8>) -> Result<bool> {
        let size = self.context.element_bytes(scalar);
        let Some((&count, inner)) = shape.split_first() else {
            let bits = match (inst.opcode, inst.words) {
                (Constant, &[_, _, low]) if size <= 4 => low.into(),
                (Constant, &[_, _, low, high]) if size > 4 => u64::from(high) << 32 | u64::from(low),
                (ConstantFalse | ConstantNull, _) => 0,
                (ConstantTrue, _) => 1,
                _ => return Ok(false),
            };
            data.extend_from_slice(&bits.to_le_bytes()[..size]);
            return Ok(self.entity(inst.words[0]) == Some(Attr::of_type(scalar)));
        };
        if inst.opcode == ConstantNull {
            data.resize(data.len() + shape.iter().product::<i64>() as usize * size, 0);
            return Ok(true);
        }
        let parts = self.index.continued_operands(inst);
        if inst.opcode != ConstantComposite || parts.len() as i64 != count {
            return Ok(false);
        }
        for &part in parts.iter() {
            let definition = self.index.definition(part, inst)?;
            let is_plain = !self.annotations.has_any(part) || self.entity(part).is_none();
            let is_flat = match inner {
                [] => self.flatten(definition, scalar, inner, data)?,
                _ => grow_stack(|| self.flatten(definition, scalar, inner, data))?,
            };
            if !(is_plain && is_flat) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A vector or a tensor as packed bytes, unless it has odd parts or its shared rows would expand too far.
    fn dense(&self, inst: Inst<'a>, ty: Type) -> Result<Option<Attr>> {
        // A cooperative matrix lists one element, which is a splat.
        let is_cooperative = matches!(self.context[ty], TypeKind::CooperativeMatrix { .. });
        let count = self.context.element_count(ty).filter(|_| self.is_dense(ty));
        let Some(count) = count.or(is_cooperative.then_some(1)) else { return Ok(None) };
        let vector_shape = [count as i64];
        let shape = match &self.context[ty] {
            TypeKind::Shaped { shape: Some(shape), .. } => shape,
            _ => &vector_shape[..],
        };
        let scalar = self.context.scalar_of(ty);
        if count > self.index.words.len() as u64 + DENSE_EXPANSION {
            return Ok(None);
        }
        let mut data = Vec::with_capacity(count as usize * self.context.element_bytes(scalar));
        Ok(self.flatten(inst, scalar, shape, &mut data)?.then(|| self.context.dense(ty, data)))
    }

    fn element(&self, id: u32, user: Inst<'_>, constants: &mut Constants) -> Result<Attr> {
        let definition = self.index.definition(id, user)?;
        // Only an annotated constant is a symbol, and most are not annotated.
        let may_be_symbol = !is_constant(definition.opcode) || self.annotations.has_any(id);
        match may_be_symbol.then(|| self.entity(id)).flatten() {
            Some(symbol) if symbol.as_symbol().is_some() => Ok(symbol),
            _ if is_constant(definition.opcode) => self.constant(definition, constants),
            _ => Err(user.error(format!("the id {id} is not a constant"))),
        }
    }

    fn composite(&self, inst: Inst<'a>, ty: Type, constants: &mut Constants) -> Result<Attr> {
        if inst.opcode == ConstantCompositeReplicateEXT {
            let element = self.element(inst.exactly::<1>()?[0], inst, constants)?;
            return Ok(self.context.record(Record::Replicate, &[Some(element)]));
        }
        if let Some(dense) = self.dense(inst, ty)? {
            return Ok(dense);
        }
        let parts = self.index.continued_operands(inst);
        let mut items = Vec::with_capacity(parts.len());
        for &part in parts.iter() {
            items.push(self.element(part, inst, constants)?);
        }
        Ok(self.context.array(&items))
    }

    /// The value of a constant, as `spirv.Constant` holds it.
    #[inline]
    pub fn constant(&self, inst: Inst<'a>, constants: &mut Constants) -> Result<Attr> {
        let ty = self.ty(inst.words[0], inst)?;
        match inst.opcode {
            Constant => self.literal(inst, ty),
            ConstantTrue | ConstantFalse if ty == Type::I1 => Ok(Attr::bool(inst.opcode == ConstantTrue)),
            ConstantTrue | ConstantFalse => Err(inst.error("its type is not a boolean")),
            Undef => Ok(self.context.record(Record::Undef, &[])),
            ConstantNull if self.context.bit_width(ty).is_some() => Ok(self.context.scalar(ty, 0)),
            ConstantNull if self.is_dense(ty) => Ok(self.context.dense_from_bits(ty, [0])),
            ConstantNull => Ok(self.context.record(Record::Null, &[])),
            _ => self.cached_composite(inst, ty, constants),
        }
    }

    fn cached_composite(&self, inst: Inst<'a>, ty: Type, constants: &mut Constants) -> Result<Attr> {
        if let Some(&known) = constants.composites.get(&inst.offset) {
            return Ok(known);
        }
        let too_deep =
            || inst.error(format!("the constant contains itself, or nests past the limit of {}", limits::TYPE_DEPTH));
        if constants.depth >= limits::TYPE_DEPTH {
            return Err(too_deep());
        }
        constants.depth += 1;
        let value = grow_stack(|| self.composite(inst, ty, constants));
        constants.depth -= 1;
        let value = value?;
        if self.context.attr_depth(value) > limits::TYPE_DEPTH {
            return Err(too_deep());
        }
        constants.composites.insert(inst.offset, value);
        Ok(value)
    }

    /// The value of `spirv.EXT.ConstantCompositeReplicate`: as in MLIR, the innermost repeated one, if
    /// its type tells how many levels there are.
    pub fn replicated_value(&self, replicate: Attr) -> Attr {
        let inner = |attr: Attr| self.context.fields(attr, Record::Replicate)?[0];
        let element = inner(replicate).unwrap_or(replicate);
        let innermost = std::iter::successors(Some(element), |&attr| inner(attr)).last().unwrap_or(element);
        let leaf = std::iter::successors(Some(innermost), |&attr| self.context.items(attr)?.first().copied()).last();
        if leaf.is_some_and(|leaf| self.context.type_of_attr(leaf).is_some()) { innermost } else { element }
    }

    /// The attribute that stands for a module-level id.
    pub fn id_attr(&self, id: u32, user: Inst<'_>, constants: &mut Constants) -> Result<Attr> {
        if let Some(entity) = self.entity(id) {
            return Ok(entity);
        }
        let definition = self.index.definition(id, user)?;
        if !is_constant(definition.opcode) {
            return Err(
                user.error(format!("the id {id} is an Op{}, which cannot be used here", definition.grammar().name()))
            );
        }
        let value = self.constant(definition, constants)?;
        Ok(match self.context.attr(value) {
            AttrKind::Array(_) | AttrKind::Record(..) => {
                self.context.record(Record::Constant, &[Some(value), Some(Attr::of_type(self.type_of(definition)?))])
            }
            _ => value,
        })
    }
}
