//! Constants. An attribute is written as the type of its place directs.

use crate::Result;
use crate::instruction::Order;
use crate::sections::Section;
use crate::writer::{Words, Writer};
use smallvec::smallvec;
use spirula_ir::constants::{constituents, repeated_type};
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::words::first_word;
use spirula_ir::{Attr, AttrKind, Body, Record, Set, Signedness, Str, Type, TypeKind, limits, names, symbols};

impl Writer<'_> {
    #[cold]
    pub fn misfit(&self) -> Box<spirula_ir::Diagnostic> {
        self.error("a constant's value does not fit its type")
    }

    /// The words of a scalar's literal. A narrow signed integer is sign-extended.
    #[inline]
    pub fn literal(&self, ty: Type, bits: u64) -> ([u32; 2], usize) {
        let width = self.context.bit_width(ty).unwrap_or(64);
        let is_signed = matches!(self.context[ty], TypeKind::Int { signedness: Signedness::Signed, .. });
        let bits = if is_signed && width < 64 { ((bits as i64) << (64 - width) >> (64 - width)) as u64 } else { bits };
        ([bits as u32, (bits >> 32) as u32], if width > 32 { 2 } else { 1 })
    }

    #[inline]
    fn scalar_id(&mut self, ty: Type, bits: u64) -> Result<u32> {
        let type_id = self.type_id(ty)?;
        let ([low, _], 1) = self.literal(ty, bits) else {
            return self.emit_shared(Constant, &mut [type_id, 0, bits as u32, (bits >> 32) as u32], 1);
        };
        match self.context.bit_width(ty) {
            Some(1) => self.emit_shared(if bits == 0 { ConstantFalse } else { ConstantTrue }, &mut [type_id, 0], 1),
            _ => Ok(self.word_id(type_id, low)),
        }
    }

    /// The id of a number of one word.
    #[inline(always)]
    fn word_id(&mut self, type_id: u32, word: u32) -> u32 {
        let id = self.constants.numbers(type_id).id_or(word, self.next_id);
        if id != self.next_id {
            return id;
        }
        let id = self.new_id();
        self.sections[Section::Globals].extend([first_word(Constant, 4), type_id, id, word]);
        id
    }

    /// Appends the ids of a list of numbers of one word.
    fn push_word_ids(&mut self, ty: Type, list: impl Iterator<Item = u32>, words: &mut Words) -> Result<()> {
        /// The places of so many fit the cache.
        const AT_ONCE: usize = 256;
        let (type_id, start) = (self.type_id(ty)?, words.len());
        words.extend(list);
        let expected = std::mem::take(&mut self.constants.expected);
        self.constants.numbers(type_id).reserve(expected);
        for part in words[start..].chunks_mut(AT_ONCE) {
            self.constants.numbers(type_id).fetch(part);
            part.iter_mut().for_each(|word| *word = self.word_id(type_id, *word));
        }
        Ok(())
    }

    /// Notes how many numbers a function's lists have, since moving a large table costs as much as filling it.
    pub fn reserve_for_lists(&mut self, body: &Body) {
        // A list counts once however many ops have it, so that the room stays in proportion to the module.
        let values: Set<Attr> = body.walk(Body::ROOT).filter_map(|op| body.attr(op, names::VALUE)).collect();
        self.constants.expected = values.iter().filter_map(|&value| self.context.items(value)).map(<[Attr]>::len).sum();
    }

    /// The id of a constant that is shared with every equal one.
    #[inline]
    pub fn constant_id(&mut self, ty: Type, value: Attr) -> Result<u32> {
        match value.small_scalar() {
            Some((own @ (Type::F32 | Type::I32 | Type::SI32), word)) if own == ty => {
                self.type_id(ty).map(|type_id| self.word_id(type_id, word))
            }
            _ => self.other_constant_id(ty, value),
        }
    }

    fn other_constant_id(&mut self, ty: Type, value: Attr) -> Result<u32> {
        match self.context.attr(value) {
            AttrKind::Int { ty: own, bits } | AttrKind::Float { ty: own, bits } if own == ty => {
                self.scalar_id(ty, bits)
            }
            AttrKind::Symbol(name) => self.named_part(ty, name),
            AttrKind::Record(Record::Constant, &[Some(inner), _]) => {
                self.nested(|writer| writer.constant_id(ty, inner))
            }
            _ => self.composite_id(ty, value),
        }
    }

    fn named_part(&mut self, ty: Type, name: Str) -> Result<u32> {
        // The rows of a tensor may spell their shape in another way than it does.
        let is_loose =
            matches!(self.context[ty], TypeKind::Shaped { .. } | TypeKind::Grammar { opcode: TypeTensorARM, .. });
        match symbols::value_type(self.context, self.module, self.lookup(name)?) {
            Some(own) if own == ty || is_loose => self.symbol_id(name, Order::Before),
            _ => Err(self.error(format!(
                "@{} is not a value of the type that its place in a constant has",
                self.context.text(name)
            ))),
        }
    }

    fn composite_id(&mut self, ty: Type, value: Attr) -> Result<u32> {
        if let Some(&known) = self.constants.others.get(&(ty, value)) {
            return Ok(known);
        }
        let (opcode, mut words) = self.nested(|writer| writer.constant_words(ty, value))?;
        words[1] = self.new_id();
        self.emit_continued(opcode, &words)?;
        self.constants.others.insert((ty, value), words[1]);
        Ok(words[1])
    }

    /// The instruction for a constant, with 0 in the place of its id. Its constituents are written.
    pub fn constant_words(&mut self, ty: Type, value: Attr) -> Result<(u16, Words)> {
        let context = self.context;
        let mut words: Words = smallvec![self.type_id(ty)?, 0];
        let opcode = match context.attr(value) {
            AttrKind::Int { bits, .. } if context.bit_width(ty) == Some(1) => {
                [ConstantFalse, ConstantTrue][usize::from(bits != 0)]
            }
            AttrKind::Int { ty: own, bits } | AttrKind::Float { ty: own, bits }
                if context.bit_width(own) == context.bit_width(ty) =>
            {
                let (literal, count) = self.literal(ty, bits);
                words.extend_from_slice(&literal[..count]);
                Constant
            }
            AttrKind::Array(items) if matches!(context[ty], TypeKind::Grammar { opcode: TypeInt | TypeFloat, .. }) => {
                words.extend(
                    items.iter().map(|item| item.as_u32()).collect::<Option<Words>>().ok_or_else(|| self.misfit())?,
                );
                Constant
            }
            AttrKind::Array(items) => {
                self.push_items(ty, items, &mut words)?;
                ConstantComposite
            }
            AttrKind::Dense { ty: own, data } => return self.dense_words(ty, context.scalar_of(own), data, words),
            AttrKind::Record(Record::DenseResource, &[_, own, data]) => {
                match (own.and_then(Attr::as_type), data.map(|data| context.attr(data))) {
                    // The data starts with its alignment.
                    (Some(own), Some(AttrKind::DenseArray { data: [_, _, _, _, data @ ..], .. })) => {
                        return self.dense_words(ty, context.scalar_of(own), data, words);
                    }
                    _ => return Err(self.error("the data of a dense resource is not in the file")),
                }
            }
            AttrKind::Record(Record::Constant, &[Some(inner), _]) => {
                return self.nested(|writer| writer.constant_words(ty, inner));
            }
            AttrKind::Record(Record::Null, _) => ConstantNull,
            AttrKind::Record(Record::Undef, _) => Undef,
            AttrKind::Record(Record::Replicate, &[Some(inner)]) => {
                let element = repeated_type(context, ty, inner).ok_or_else(|| self.misfit())?;
                words.push(self.constant_id(element, inner)?);
                ConstantCompositeReplicateEXT
            }
            _ => return Err(self.misfit()),
        };
        Ok((opcode, words))
    }

    fn push_items(&mut self, ty: Type, items: &[Attr], words: &mut Words) -> Result<()> {
        let context = self.context;
        if let Some(body) = context.struct_body(ty) {
            if body.members.len() != items.len() {
                return Err(self.misfit());
            }
            for (member, &item) in body.members.iter().zip(items) {
                words.push(self.constant_id(member.ty, item)?);
            }
            return Ok(());
        }
        let (element, count) = constituents(context, ty).ok_or_else(|| self.misfit())?;
        if count.is_some_and(|count| count != items.len() as u64) {
            return Err(self.error(format!(
                "a constant has {} elements, and its type has {}",
                items.len(),
                count.unwrap_or(0)
            )));
        }
        words.reserve(items.len());
        let is_word = |item: &Attr| item.small_scalar().is_some_and(|(own, _)| own == element);
        if context.bit_width(element) == Some(32) && !items.is_empty() && items.iter().all(is_word) {
            let list = items.iter().map(|item| item.small_scalar().map_or(0, |(_, word)| word));
            return self.push_word_ids(element, list, words);
        }
        for &item in items {
            words.push(self.constant_id(element, item)?);
        }
        Ok(())
    }

    /// Whether MLIR's serializer is followed, and would write this replicated value as a null.
    pub fn is_zero_tensor(&self, ty: Type, value: Attr) -> bool {
        self.options.mlir_compatible
            && matches!(self.context[ty], TypeKind::Shaped { .. })
            && matches!(self.context.attr(value), AttrKind::Int { bits: 0, .. } | AttrKind::Float { bits: 0, .. })
    }

    /// As in MLIR, a zero tensor is a null, and a zero vector is not.
    fn dense_words(&mut self, ty: Type, scalar: Type, data: &[u8], mut words: Words) -> Result<(u16, Words)> {
        let is_splat = data.len() == self.context.element_bytes(scalar);
        if is_splat && matches!(self.context[ty], TypeKind::Shaped { .. }) && data.iter().all(|&byte| byte == 0) {
            return Ok((ConstantNull, words));
        }
        let mut elements = self.context.dense_bits(scalar, data);
        let splat = elements.clone().next().filter(|_| is_splat);
        self.push_dense(ty, scalar, splat, &mut elements, &mut words)?;
        if is_splat || elements.next().is_none() { Ok((ConstantComposite, words)) } else { Err(self.misfit()) }
    }

    /// Appends the constituents of a composite whose scalars are all `splat`, or else the next of `elements`.
    fn push_dense(
        &mut self,
        ty: Type,
        scalar: Type,
        splat: Option<u64>,
        elements: &mut impl Iterator<Item = u64>,
        words: &mut Words,
    ) -> Result<()> {
        let found = constituents(self.context, ty).filter(|_| self.context.struct_body(ty).is_none());
        let Some((element, Some(count))) = found else { return Err(self.misfit()) };
        if !self.has_long_composites {
            self.first_word(ConstantComposite, count.saturating_add(2).try_into().unwrap_or(usize::MAX - 1))?;
        }
        let is_scalar = self.context.bit_width(element).is_some();
        if is_scalar && self.context.bit_width(element) != self.context.bit_width(scalar) {
            return Err(self.misfit());
        }
        if let Some(bits) = splat {
            self.constants.expanded = self.constants.expanded.saturating_add(count);
            if self.constants.expanded > limits::CONSTANT_EXPANSION {
                return Err(self.error(format!(
                    "splat constants expand past the limit of {} elements",
                    limits::CONSTANT_EXPANSION
                )));
            }
            let id = match self.constants.splats.get(&(element, bits)) {
                Some(&known) => known,
                None if is_scalar => self.scalar_id(element, bits)?,
                None => self.dense_part(element, scalar, splat, elements)?,
            };
            self.constants.splats.insert((element, bits), id);
            words.extend(std::iter::repeat_n(id, count as usize));
            return Ok(());
        }
        if self.context.bit_width(element) == Some(32) && count > 0 {
            let start = words.len();
            self.push_word_ids(element, elements.take(count as usize).map(|bits| bits as u32), words)?;
            return if (words.len() - start) as u64 == count { Ok(()) } else { Err(self.misfit()) };
        }
        for _ in 0..count {
            words.push(match is_scalar {
                true => self.scalar_id(element, elements.next().ok_or_else(|| self.misfit())?)?,
                false => self.dense_part(element, scalar, None, elements)?,
            });
        }
        Ok(())
    }

    fn dense_part(
        &mut self,
        ty: Type,
        scalar: Type,
        splat: Option<u64>,
        elements: &mut impl Iterator<Item = u64>,
    ) -> Result<u32> {
        let mut words: Words = smallvec![self.type_id(ty)?, 0];
        self.nested(|writer| writer.push_dense(ty, scalar, splat, elements, &mut words))?;
        words[1] = self.new_id();
        self.emit_continued(ConstantComposite, &words)?;
        Ok(words[1])
    }
}
