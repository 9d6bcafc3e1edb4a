//! Attributes. Most fit in their handle, so that making one takes no lock and no memory.

use crate::define::{Enumeration, Spelling};
use crate::{Context, Dialect, Loc, Record, Signedness, Str, Type, TypeKind};
use spirula_grammar::EnumKind;
use std::num::NonZeroU64;

/// An attribute. Equal attributes have equal handles. [`Context::attr`] gives its [`AttrKind`].
// The top 4 bits are a tag, the next 28 a type or an enum kind, and the low 32 the payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attr(NonZeroU64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NamedAttr {
    pub name: Str,
    pub value: Attr,
}

/// What an attribute is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AttrKind<'a> {
    Unit,
    /// The bits are zero-extended from the type's width. A boolean is an `i1`.
    Int {
        ty: Type,
        bits: u64,
    },
    Float {
        ty: Type,
        bits: u64,
    },
    String(Str),
    Symbol(Str),
    Type(Type),
    /// A value of an enum of the SPIR-V grammar.
    Enum(EnumKind, u32),
    /// A case of another dialect's enum, unless that is spelled as an integer.
    Case(Enumeration, u32),
    Array(&'a [Attr]),
    /// Sorted by name.
    Dictionary(&'a [NamedAttr]),
    /// Little-endian elements of [`Context::element_bytes`] each. A splat has one element.
    Dense {
        ty: Type,
        data: &'a [u8],
    },
    /// `array<i32: 1, 2>`, laid out as `Dense` is, but never as a splat.
    DenseArray {
        element: Type,
        data: &'a [u8],
    },
    Record(Record, &'a [Option<Attr>]),
}

#[derive(Clone)]
enum Stored {
    Int(Type, u64),
    Float(Type, u64),
    Array(Box<[Attr]>),
    Dictionary(Box<[NamedAttr]>),
    Dense(Type, Box<[u8]>),
    DenseArray(Type, Box<[u8]>),
    Record(Record, Box<[Option<Attr>]>),
}

#[derive(Clone)]
pub(crate) struct AttrEntry {
    stored: Stored,
    depth: u32,
    has_symbols: bool,
}

const UNIT: u64 = 1;
const INT: u64 = 2;
const FLOAT: u64 = 3;
const STRING: u64 = 4;
const SYMBOL: u64 = 5;
const TYPE: u64 = 6;
const ENUM: u64 = 7;
const STORED: u64 = 8;
const CASE: u64 = 9;

impl Stored {
    #[inline]
    fn view(&self) -> AttrKind<'_> {
        match self {
            &Self::Int(ty, bits) => AttrKind::Int { ty, bits },
            &Self::Float(ty, bits) => AttrKind::Float { ty, bits },
            Self::Array(items) => AttrKind::Array(items),
            Self::Dictionary(entries) => AttrKind::Dictionary(entries),
            Self::Dense(ty, data) => AttrKind::Dense { ty: *ty, data },
            Self::DenseArray(element, data) => AttrKind::DenseArray { element: *element, data },
            Self::Record(record, fields) => AttrKind::Record(*record, fields),
        }
    }
}

impl AttrKind<'_> {
    /// The dialect that defines it.
    pub fn dialect(self) -> Dialect {
        match self {
            Self::Enum(..) => Dialect::Spirv,
            Self::Case(enumeration, _) => enumeration.dialect,
            Self::Record(record, _) => record.dialect,
            _ => Dialect::Builtin,
        }
    }

    /// Visits the types and attributes directly inside.
    pub fn for_each_part(self, mut on_type: impl FnMut(Type), on_attr: impl FnMut(Attr)) {
        match self {
            Self::Unit | Self::String(_) | Self::Symbol(_) | Self::Enum(..) | Self::Case(..) => {}
            Self::Int { ty, .. }
            | Self::Float { ty, .. }
            | Self::Type(ty)
            | Self::Dense { ty, .. }
            | Self::DenseArray { element: ty, .. } => on_type(ty),
            Self::Array(items) => items.iter().copied().for_each(on_attr),
            Self::Dictionary(entries) => entries.iter().map(|entry| entry.value).for_each(on_attr),
            Self::Record(_, fields) => fields.iter().flatten().copied().for_each(on_attr),
        }
    }
}

impl NamedAttr {
    #[inline]
    pub const fn new(name: Str, value: Attr) -> Self {
        Self { name, value }
    }

    /// The value under a name in a list of attributes.
    #[inline]
    pub fn find(list: &[Self], name: Str) -> Option<Attr> {
        list.iter().find(|entry| entry.name == name).map(|entry| entry.value)
    }
}

impl Attr {
    /// A number that no other attribute of the context has.
    #[inline]
    pub const fn handle(self) -> u64 {
        self.0.get()
    }

    pub const UNIT: Self = Self::pack(UNIT, 0, 0);

    #[inline]
    const fn pack(tag: u64, middle: usize, payload: u32) -> Self {
        match NonZeroU64::new(tag << 60 | (middle as u64) << 32 | payload as u64) {
            Some(bits) => Self(bits),
            None => unreachable!(),
        }
    }

    #[inline]
    const fn unpack(self) -> (u64, u32, u32) {
        let bits = self.0.get();
        (bits >> 60, (bits >> 32) as u32 & 0x0FFF_FFFF, bits as u32)
    }

    #[inline]
    fn payload(self, tag: u64) -> Option<u32> {
        (self.unpack().0 == tag).then_some(self.unpack().2)
    }

    pub(crate) const fn stored(index: u32) -> Self {
        Self::pack(STORED, 0, index)
    }

    #[inline]
    pub const fn bool(value: bool) -> Self {
        Self::pack(INT, Type::I1.index(), value as u32)
    }

    /// The type and the bits of an integer or a float that needs no more than 32 bits.
    #[inline]
    pub fn small_scalar(self) -> Option<(Type, u32)> {
        let (tag, ty, bits) = self.unpack();
        matches!(tag, INT | FLOAT).then(|| (Type::from_index(ty), bits))
    }

    /// An `f32` with this value.
    #[inline]
    pub const fn f32(value: f32) -> Self {
        Self::pack(FLOAT, Type::F32.index(), value.to_bits())
    }

    /// An `i32` with these bits.
    #[inline]
    pub const fn i32(bits: u32) -> Self {
        Self::pack(INT, Type::I32.index(), bits)
    }

    /// An `i64` with this value.
    #[inline]
    pub const fn i64(value: u32) -> Self {
        Self::pack(INT, Type::I64.index(), value)
    }

    #[inline]
    pub const fn string(text: Str) -> Self {
        Self::pack(STRING, 0, text.0)
    }

    #[inline]
    pub const fn symbol(name: Str) -> Self {
        Self::pack(SYMBOL, 0, name.0)
    }

    #[inline]
    pub const fn of_type(ty: Type) -> Self {
        Self::pack(TYPE, 0, ty.index() as u32)
    }

    #[inline]
    pub const fn enumerant(kind: EnumKind, value: u32) -> Self {
        Self::pack(ENUM, kind as usize, value)
    }

    /// A case of a dialect's enum, or several of a mask.
    #[inline]
    pub const fn case(enumeration: Enumeration, value: u32) -> Self {
        match enumeration.def().spelling {
            Spelling::I32 => Self::i32(value),
            Spelling::I64 => Self::i64(value),
            _ => Self::pack(CASE, (enumeration.dialect as usize) << 8 | enumeration.position as usize, value),
        }
    }

    #[inline]
    pub fn as_case(self, enumeration: Enumeration) -> Option<u32> {
        Some(self.unpack().2).filter(|&value| self == Self::case(enumeration, value))
    }

    /// The bits of an integer whose type is exactly `i32`.
    #[inline]
    pub fn as_i32(self) -> Option<u32> {
        self.as_u32().filter(|&bits| self == Self::i32(bits))
    }

    /// The zero-extended bits of an integer of any type, if they fit.
    #[inline]
    pub fn as_u32(self) -> Option<u32> {
        self.payload(INT)
    }

    #[inline]
    pub fn as_bool(self) -> Option<bool> {
        [false, true].into_iter().find(|&value| self == Self::bool(value))
    }

    #[inline]
    pub fn as_string(self) -> Option<Str> {
        self.payload(STRING).map(Str)
    }

    #[inline]
    pub fn as_symbol(self) -> Option<Str> {
        self.payload(SYMBOL).map(Str)
    }

    #[inline]
    pub fn as_type(self) -> Option<Type> {
        self.payload(TYPE).map(Type::from_index)
    }

    /// The value, if this is an enumerant of that kind.
    #[inline]
    pub fn as_enum(self, kind: EnumKind) -> Option<u32> {
        self.payload(ENUM).filter(|_| self.unpack().1 == kind as u32)
    }
}

impl Context {
    #[inline(always)]
    pub fn attr(&self, attr: Attr) -> AttrKind<'_> {
        let (tag, middle, payload) = attr.unpack();
        match tag {
            UNIT => AttrKind::Unit,
            INT => AttrKind::Int { ty: Type::from_index(middle), bits: payload.into() },
            FLOAT => AttrKind::Float { ty: Type::from_index(middle), bits: payload.into() },
            STRING => AttrKind::String(Str(payload)),
            SYMBOL => AttrKind::Symbol(Str(payload)),
            TYPE => AttrKind::Type(Type::from_index(payload)),
            ENUM => AttrKind::Enum(EnumKind::from_index(middle as usize), payload),
            CASE => {
                let dialect = Dialect::ALL[middle as usize >> 8];
                AttrKind::Case(Enumeration { dialect, position: middle as u8 }, payload)
            }
            _ => self.stored(payload),
        }
    }

    fn stored(&self, index: u32) -> AttrKind<'_> {
        self.attributes.get(index).stored.view()
    }

    fn entry_for(&self, stored: Stored) -> AttrEntry {
        let (mut types, mut attributes, mut has_symbols) = (0, 0, false);
        stored.view().for_each_part(
            |ty| types = self.type_depth(ty),
            |part| {
                attributes = attributes.max(self.attr_depth(part));
                has_symbols |= self.has_symbols(part);
            },
        );
        AttrEntry { stored, depth: types.max(attributes) as u32 + 1, has_symbols }
    }

    fn store(&self, kind: AttrKind<'_>, own: impl FnOnce() -> Stored) -> Attr {
        Attr::stored(self.attributes.intern(
            kind,
            |entry, kind| entry.stored.view() == *kind,
            |_| self.entry_for(own()),
        ))
    }

    /// How deep an attribute nests.
    #[inline]
    pub fn attr_depth(&self, attr: Attr) -> usize {
        match attr.unpack() {
            (STORED, _, index) => self.attributes.get(index).depth as usize,
            (TYPE, _, index) => self.type_depth(Type::from_index(index)),
            _ => 0,
        }
    }

    /// Whether an attribute names a symbol outside of its types. See also [`Self::types_have_symbols`].
    #[inline]
    pub fn has_symbols(&self, attr: Attr) -> bool {
        match attr.unpack() {
            (STORED, _, index) => self.attributes.get(index).has_symbols,
            (tag, ..) => tag == SYMBOL,
        }
    }

    /// An integer or a float, as its type says. The bits are cut to the type's width.
    #[inline]
    pub fn scalar(&self, ty: Type, bits: u64) -> Attr {
        let (is_float, width) = match self[ty] {
            TypeKind::Float(kind) => (true, kind.width()),
            TypeKind::Int { width, .. } => (false, width),
            _ => (false, 64),
        };
        let bits = if width < 64 { bits & ((1 << width) - 1) } else { bits };
        match u32::try_from(bits) {
            Ok(small) => Attr::pack(if is_float { FLOAT } else { INT }, ty.index(), small),
            Err(_) if is_float => self.store(AttrKind::Float { ty, bits }, || Stored::Float(ty, bits)),
            Err(_) => self.store(AttrKind::Int { ty, bits }, || Stored::Int(ty, bits)),
        }
    }

    pub fn string_attr(&self, text: impl AsRef<[u8]>) -> Attr {
        Attr::string(self.string(text))
    }

    pub fn array(&self, items: &[Attr]) -> Attr {
        let store = || self.store(AttrKind::Array(items), || Stored::Array(items.into()));
        match items {
            [only] if let Some(slot) = only.as_i32().and_then(|index| self.single_indices.get(index as usize)) => {
                *slot.get_or_init(store)
            }
            _ => store(),
        }
    }

    /// An array of `i32`.
    pub fn i32_array(&self, words: &[u32]) -> Attr {
        self.array(&words.iter().map(|&word| Attr::i32(word)).collect::<smallvec::SmallVec<[Attr; 8]>>())
    }

    /// Sorts the entries, whose names must differ.
    pub fn dictionary(&self, entries: &mut [NamedAttr]) -> Attr {
        entries.sort_unstable_by_key(|entry| self.bytes(entry.name));
        self.store(AttrKind::Dictionary(entries), || Stored::Dictionary((*entries).into()))
    }

    pub fn record(&self, record: Record, fields: &[Option<Attr>]) -> Attr {
        debug_assert_eq!(fields.len(), record.def().fields.len());
        self.store(AttrKind::Record(record, fields), || Stored::Record(record, fields.into()))
    }

    pub fn dense_array(&self, element: Type, data: &[u8]) -> Attr {
        self.store(AttrKind::DenseArray { element, data }, || Stored::DenseArray(element, data.into()))
    }

    /// `array<i64: 1, 2>` or its like. The values are cut to the element's width.
    pub fn integer_array(&self, element: Type, values: impl IntoIterator<Item = i64>) -> Attr {
        let (size, mut data) = (self.element_bytes(element), smallvec::SmallVec::<[u8; 64]>::new());
        values.into_iter().for_each(|value| data.extend_from_slice(&value.to_le_bytes()[..size]));
        self.dense_array(element, &data)
    }

    /// The values in a dense array of integers, with their sign.
    pub fn integers(&self, attr: Attr) -> Option<impl ExactSizeIterator<Item = i64> + Clone + use<'_>> {
        let AttrKind::DenseArray { element, data } = self.attr(attr) else { return None };
        let unused = 64 - 8 * self.element_bytes(element);
        Some(self.dense_bits(element, data).map(move |bits| (bits as i64) << unused >> unused))
    }

    /// The elements of a vector or a shaped type, without copying them. Equal elements become a splat.
    pub fn dense(&self, ty: Type, mut data: Vec<u8>) -> Attr {
        let size = self.element_bytes(self.scalar_of(ty));
        if data.len() > size && data[size..] == data[..data.len() - size] {
            data.truncate(size);
        }
        let matches =
            |entry: &AttrEntry, key: &(Type, Vec<u8>)| entry.stored.view() == AttrKind::Dense { ty, data: &key.1 };
        Attr::stored(
            self.attributes.intern((ty, data), matches, |(_, data)| self.entry_for(Stored::Dense(ty, data.into()))),
        )
    }

    /// [`Self::dense`] from each element's bits, which are cut to the element's width.
    pub fn dense_from_bits(&self, ty: Type, elements: impl IntoIterator<Item = u64>) -> Attr {
        let scalar = self.scalar_of(ty);
        let mask = u64::MAX >> (64 - self.bit_width(scalar).unwrap_or(64).clamp(1, 64));
        let (size, mut data) = (self.element_bytes(scalar), Vec::new());
        for bits in elements {
            data.extend_from_slice(&(bits & mask).to_le_bytes()[..size]);
        }
        self.dense(ty, data)
    }

    /// The room that one scalar takes in dense data: 1 to 8 bytes. A boolean takes one.
    #[inline]
    pub fn element_bytes(&self, scalar: Type) -> usize {
        self.bit_width(scalar).map_or(8, |width| width.div_ceil(8).clamp(1, 8) as usize)
    }

    /// The bits of each element that dense data holds; a splat holds one.
    #[inline]
    pub fn dense_bits<'a>(&self, ty: Type, data: &'a [u8]) -> impl ExactSizeIterator<Item = u64> + Clone + use<'a> {
        let bits = |bytes: &[u8]| match *bytes {
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            _ => bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
        };
        data.chunks_exact(self.element_bytes(self.scalar_of(ty))).map(bits)
    }

    /// The zero-extended bits of an integer attribute.
    #[inline]
    pub fn int_bits(&self, attr: Attr) -> Option<u64> {
        match self.attr(attr) {
            AttrKind::Int { bits, .. } => Some(bits),
            _ => None,
        }
    }

    /// The value of an integer attribute, sign-extended unless its type is unsigned or boolean.
    #[inline]
    pub fn int_value(&self, attr: Attr) -> Option<i64> {
        let AttrKind::Int { ty, bits } = self.attr(attr) else { return None };
        Some(match self[ty] {
            TypeKind::Int { width: width @ 2..64, signedness: Signedness::Signed | Signedness::Signless } => {
                (bits as i64) << (64 - width) >> (64 - width)
            }
            _ => bits as i64,
        })
    }

    #[inline]
    pub fn items(&self, attr: Attr) -> Option<&[Attr]> {
        match self.attr(attr) {
            AttrKind::Array(items) => Some(items),
            _ => None,
        }
    }

    pub fn entries(&self, attr: Attr) -> Option<&[NamedAttr]> {
        match self.attr(attr) {
            AttrKind::Dictionary(entries) => Some(entries),
            _ => None,
        }
    }

    /// The fields, if the attribute is that record.
    pub fn fields(&self, attr: Attr, record: Record) -> Option<&[Option<Attr>]> {
        match self.attr(attr) {
            AttrKind::Record(found, fields) if found == record => Some(fields),
            _ => None,
        }
    }

    /// The type of a constant that tells its own.
    #[inline]
    pub fn type_of_attr(&self, attr: Attr) -> Option<Type> {
        match self.attr(attr) {
            AttrKind::Int { ty, .. } | AttrKind::Float { ty, .. } | AttrKind::Dense { ty, .. } => Some(ty),
            AttrKind::Record(Record::Constant | Record::DenseResource | Record::Opaque, fields) => fields[1]?.as_type(),
            _ => None,
        }
    }

    pub fn file_loc(&self, file: Str, line: u32, column: u32) -> Loc {
        let fields = [Some(Attr::string(file)), Some(Attr::i32(line)), Some(Attr::i32(column)), None, None];
        Loc::from_index(self.record(Record::FileLoc, &fields).unpack().2)
    }

    /// The attribute as a location, if it is one.
    pub fn as_loc(&self, attr: Attr) -> Option<Loc> {
        let locations = [Record::UnknownLoc, Record::FileLoc, Record::NameLoc, Record::CallSiteLoc, Record::FusedLoc];
        let is_loc = matches!(self.attr(attr), AttrKind::Record(record, _) if locations.contains(&record));
        is_loc.then(|| Loc::from_index(attr.unpack().2))
    }

    /// The first file, line and column in a location.
    pub fn file_position(&self, loc: Loc) -> Option<(Str, u32, u32)> {
        let mut attr = loc.attr();
        loop {
            attr = match self.attr(attr) {
                AttrKind::Record(Record::FileLoc, &[file, line, column, ..]) => {
                    return Some((file?.as_string()?, line?.as_u32()?, column.and_then(Attr::as_u32).unwrap_or(0)));
                }
                AttrKind::Record(Record::NameLoc, fields) => fields[1]?,
                AttrKind::Record(Record::CallSiteLoc | Record::FusedLoc, fields) => fields[0]?,
                AttrKind::Array(locations) => *locations.first()?,
                _ => return None,
            };
        }
    }
}
