//! Names and decorations.
//!
//! A binary lists them in sections of their own, far from the ids that they describe. In the IR they are attributes of
//! the op or the type itself. This module turns those of one id into attributes.

use crate::Result;
use crate::constants::Constants;
use crate::index::Inst;
use crate::notes::Note;
use crate::reader::Reader;
use smallvec::SmallVec;
use spirula_ir::decorations::{Named, record_of, signature, takes_list};
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{EnumKind, OperandKind, Quantifier, decoration};
use spirula_ir::{Attr, Decoration, NamedAttr, Record, Set, Str, Type, limits, names};

/// Where decorations go, which decides how they are spelled.
#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    Attribute,
    /// Inside a struct type, where literals and enumerants are bare numbers.
    Struct,
}

pub type Attrs = SmallVec<[NamedAttr; 6]>;

/// The words of an annotation after its target and its member.
pub fn payload(inst: Inst<'_>) -> &[u32] {
    &inst.words[if matches!(inst.opcode, Name | Decorate | DecorateId | DecorateString) { 1 } else { 2 }..]
}

impl<'a> Reader<'a> {
    pub fn note(&self, note: Note) -> Inst<'a> {
        self.index.at(note.offset as usize)
    }

    /// The text of an `OpName` or an `OpMemberName`.
    pub fn name_in(&self, inst: Inst<'_>) -> Result<Str> {
        Ok(self.context.string(inst.string(payload(inst))?.0))
    }

    /// Every `OpName` of an id, if names are kept.
    pub fn names_of(&self, id: u32) -> Result<SmallVec<[Str; 1]>> {
        let names = self
            .annotations
            .of(id)
            .map(|note| self.note(note))
            .filter(|inst| inst.opcode == Name && self.options.debug_info);
        names.map(|inst| self.name_in(inst)).collect()
    }

    /// One name as a string, and several as an array.
    pub fn names_attr(&self, names: &[Str]) -> Option<Attr> {
        match *names {
            [] => None,
            [only] => Some(Attr::string(only)),
            _ => Some(self.context.array(&names.iter().copied().map(Attr::string).collect::<Vec<_>>())),
        }
    }

    /// The names of an id as an attribute, unless only what MLIR reads is kept.
    #[inline]
    pub fn debug_name(&self, id: u32) -> Result<Option<Attr>> {
        if !self.annotations.has_any(id) || !self.options.all_debug_info() {
            return Ok(None);
        }
        Ok(self.names_attr(&self.names_of(id)?))
    }

    pub fn is_decorated(&self, id: u32) -> bool {
        self.annotations.of(id).any(|note| !matches!(self.note(note).opcode, Name | MemberName))
    }

    /// Whether an id has a name or a decoration that must be kept.
    #[inline]
    pub fn is_annotated(&self, id: u32) -> bool {
        self.annotations.has_any(id) && (self.options.all_debug_info() || self.is_decorated(id))
    }

    /// The ids among the parameters of a decoration.
    pub fn decoration_ids(inst: Inst<'a>) -> &'a [u32] {
        if matches!(inst.opcode, DecorateId | MemberDecorateIdEXT) {
            payload(inst).get(1..).unwrap_or_default()
        } else {
            &[]
        }
    }

    /// The decoration that an instruction applies, and its value; `None` for a name.
    pub fn decoration(
        &self,
        inst: Inst<'_>,
        spelling: Spelling,
        constants: &mut Constants,
    ) -> Result<Option<(Named, Attr)>> {
        let (&kind, mut words) = match payload(inst).split_first() {
            Some(split) if !matches!(inst.opcode, Name | MemberName) => split,
            _ => return Ok(None),
        };
        let unknown_kind = match inst.opcode {
            DecorateId | MemberDecorateIdEXT => OperandKind::Id,
            DecorateString | MemberDecorateString => OperandKind::String,
            _ => OperandKind::Integer,
        };
        let known = signature(kind);
        let repeated = known.and_then(<[_]>::last).filter(|last| last.quantifier == Quantifier::Many);
        let is_bare = spelling == Spelling::Struct && record_of(kind).is_none();
        let mut values: SmallVec<[Attr; 4]> = SmallVec::new();
        while let Some(&word) = words.first() {
            let expected = known.map_or(Some(unknown_kind), |known| {
                known.get(values.len()).or(repeated).map(|parameter| parameter.kind)
            });
            let mut rest = &words[1..];
            values.push(match expected.ok_or_else(|| inst.error("the decoration has too many parameters"))? {
                OperandKind::Id | OperandKind::EnumId(_) => self.id_attr(word, inst, constants)?,
                OperandKind::String => {
                    let text;
                    (text, rest) = inst.string(words)?;
                    self.context.string_attr(text)
                }
                OperandKind::Float => self.context.scalar(Type::F32, word.into()),
                // The text gives `spec_id` no type, so as an `i32` a large one would read back as negative.
                _ if is_bare || kind == decoration::SpecId && word > i32::MAX as u32 => Attr::i64(word),
                OperandKind::Enum(EnumKind::BuiltIn) => self.context.string_attr(EnumKind::BuiltIn.describe(word)),
                OperandKind::Enum(kind) => Attr::enumerant(kind, word),
                OperandKind::Integer | OperandKind::Special => Attr::i32(word),
            });
            words = rest;
        }
        if known.is_some_and(|known| values.len() + usize::from(repeated.is_some()) < known.len()) {
            return Err(inst.error("the decoration has too few parameters"));
        }
        let value = match record_of(kind) {
            Some(record) => self.context.record(record, &[Some(values[0]), Some(values[1])]),
            None if takes_list(kind) => self.context.array(&values),
            None => values.first().copied().unwrap_or(Attr::UNIT),
        };
        Ok(Some((Named { kind, takes_ids: known.is_none() && unknown_kind == OperandKind::Id }, value)))
    }

    /// The decorations of an id itself, without exact repeats, sorted by kind.
    pub fn decorations_of(
        &self,
        id: u32,
        spelling: Spelling,
        constants: &mut Constants,
    ) -> Result<SmallVec<[(Named, Attr); 4]>> {
        let mut found: SmallVec<[(Named, Attr); 4]> = SmallVec::new();
        for note in self.annotations.of(id).filter(|note| note.member.is_none()) {
            found.extend(self.decoration(self.note(note), spelling, constants)?);
        }
        found.sort_by_key(|(named, _)| (named.kind, named.takes_ids));
        if found.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            let mut seen = Set::default();
            found.retain(|(named, value)| seen.insert((named.kind, *value)));
        }
        if found.chunk_by(|a, b| a.0 == b.0).count() > limits::ATTRIBUTES_PER_OP / 2 {
            return Err(self
                .index
                .at(self.index.offset_of(id))
                .error("its decorations exceed the limit on attributes"));
        }
        Ok(found)
    }

    /// Appends an attribute per kind of decoration. `is_taken` tells whether the op has a use for a name itself.
    pub fn push_decorations(&self, decorations: &[(Named, Attr)], is_taken: impl Fn(Str) -> bool, attrs: &mut Attrs) {
        use decoration::{Binding, BuiltIn, DescriptorSet, LinkageAttributes, Location, SpecId};
        for run in decorations.chunk_by(|a, b| a.0 == b.0) {
            let (named, first) = run[0];
            let is_list = run.len() > 1
                || matches!(record_of(named.kind), Some(Record::CacheControlLoad | Record::CacheControlStore));
            // MLIR gives these attributes a type that leaves no room for a second value.
            let is_single =
                matches!(named.kind, Binding | BuiltIn | DescriptorSet | LinkageAttributes | Location | SpecId);
            let name = named.attribute(self.context, |name| is_taken(name) || is_list && is_single);
            let value =
                if is_list { self.context.array(&run.iter().map(|entry| entry.1).collect::<Vec<_>>()) } else { first };
            attrs.push(NamedAttr::new(name, value));
        }
    }

    /// Appends the name, under `key`, and the anchor of a value or a label inside a function.
    #[inline]
    pub fn push_debug(&self, id: u32, key: Str, attrs: &mut Attrs) -> Result<()> {
        attrs.extend(self.debug_name(id)?.map(|name| NamedAttr::new(key, name)));
        let anchor = self.entity(id).and_then(|anchor| self.context.fields(anchor, Record::Anchor)?[0]);
        attrs.extend(anchor.map(|name| NamedAttr::new(names::DEBUG_ANCHOR, name)));
        Ok(())
    }

    /// Whether a value inside a function has anything for [`Self::annotate_value`] to add.
    #[inline]
    pub fn is_plain_value(&self, id: u32) -> bool {
        !(self.annotations.has_any(id) || self.has_anchors && self.entity(id).is_some())
    }

    /// Appends the decorations, the name and the anchor of a value inside a function.
    pub fn annotate_value(
        &self,
        id: u32,
        is_taken: impl Fn(Str) -> bool,
        constants: &mut Constants,
        attrs: &mut Attrs,
    ) -> Result<()> {
        self.push_decorations(&self.decorations_of(id, Spelling::Attribute, constants)?, is_taken, attrs);
        self.push_debug(id, names::DEBUG_NAME, attrs)
    }

    /// The dictionary of a function's or a graph's argument.
    pub fn argument_attrs(&self, id: u32, constants: &mut Constants) -> Result<Attrs> {
        use decoration::{Aliased, AliasedPointer, RelaxedPrecision, Restrict, RestrictPointer};
        let mut attrs = Attrs::new();
        let mut decorations = self.decorations_of(id, Spelling::Attribute, constants)?;
        // MLIR has room for one decoration of these kinds.
        let of_kinds = |kinds: &[u32]| decorations.iter().position(|(named, _)| kinds.contains(&named.kind));
        let own = of_kinds(&[Aliased, Restrict, AliasedPointer, RestrictPointer]).or(of_kinds(&[RelaxedPrecision]));
        let own = own.map(|position| Attr::enumerant(EnumKind::Decoration, decorations.remove(position).0.kind));
        self.push_decorations(&decorations, |_| false, &mut attrs);
        for entry in &mut attrs {
            entry.name = self.context.string([b"spirv.", self.context.bytes(entry.name)].concat());
        }
        attrs.extend(own.map(|own| NamedAttr::new(names::SPIRV_DECORATION, own)));
        self.push_debug(id, names::DEBUG_NAME, &mut attrs)?;
        Ok(attrs)
    }
}

/// A decoration as a struct type holds it.
pub fn in_struct((named, value): (Named, Attr)) -> Decoration {
    Decoration { kind: named.kind, value: Some(value).filter(|&value| value != Attr::UNIT) }
}
