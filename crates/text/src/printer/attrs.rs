//! Builtin attributes, and locations.

use super::Printer;
use crate::{chars, float};
use smallvec::SmallVec;
use spirula_ir::define::Spelling;
use spirula_ir::syntax::Writer;
use spirula_ir::{Attr, AttrKind, NamedAttr, OpKind, Record, Signedness, Str, Type, TypeKind};

impl Printer<'_> {
    pub fn attr(&mut self, attr: Attr) -> &mut Self {
        match attr.small_scalar() {
            Some((Type::F32, bits)) => self.lone_float(bits).put(" : ").ty(Type::F32),
            _ => self.any_attr(attr, false),
        }
    }

    /// An `f32` that is no element of a list. Code repeats a few of those, and their digits take long to find.
    fn lone_float(&mut self, bits: u32) -> &mut Self {
        let start = self.out.len();
        let slot = (bits.wrapping_mul(0x9E37_79B1) >> 24) as usize % self.floats.len();
        match self.floats[slot] {
            Some((known, text, length)) if known == bits => {
                self.out.extend_from_slice(&text);
                self.out.truncate(start + usize::from(length));
            }
            _ => {
                self.float(Type::F32, bits.into());
                let (digits, mut text) = (&self.out[start..], [0; 16]);
                if let Some(room) = text.get_mut(..digits.len()) {
                    room.copy_from_slice(digits);
                    self.floats[slot] = Some((bits, text, digits.len() as u8));
                }
            }
        }
        self
    }

    /// An attribute in an array, where `i64` and `f64` go without saying.
    pub(super) fn item(&mut self, attr: Attr) -> &mut Self {
        self.any_attr(attr, true)
    }

    #[inline]
    fn any_attr(&mut self, attr: Attr, is_item: bool) -> &mut Self {
        let (ty, is_default) = match self.context.attr(attr) {
            AttrKind::Int { ty: Type::I1, bits } => return self.integer(Type::I1, bits),
            AttrKind::Int { ty, bits } => {
                self.integer(ty, bits);
                (ty, ty == Type::I64)
            }
            AttrKind::Float { ty, bits } => (ty, self.float(ty, bits) && ty == Type::F64),
            kind => return self.other_attr(attr, kind),
        };
        if is_item && is_default { self } else { self.put(" : ").ty(ty) }
    }

    /// An integer without its type.
    #[inline]
    pub fn integer(&mut self, ty: Type, bits: u64) -> &mut Self {
        match ty {
            Type::I1 => self.put(if bits == 0 { "false" } else { "true" }),
            Type::I32 | Type::SI32 => self.number(bits as i32),
            _ => match self.context[ty] {
                TypeKind::Int { signedness: Signedness::Unsigned, .. } => self.number(bits),
                TypeKind::Int { width: width @ 1..64, .. } => {
                    self.number((bits as i64) << (64 - width) >> (64 - width))
                }
                _ => self.number(bits as i64),
            },
        }
    }

    /// A float without its type. False if it is written as bits.
    #[inline]
    pub(super) fn float(&mut self, ty: Type, bits: u64) -> bool {
        match ty {
            Type::F32 => float::write(spirula_ir::FloatKind::F32, bits, &mut self.out),
            _ => matches!(self.context[ty], TypeKind::Float(kind) if float::write(kind, bits, &mut self.out)),
        }
    }

    fn other_attr(&mut self, attr: Attr, kind: AttrKind<'_>) -> &mut Self {
        match kind {
            AttrKind::Unit | AttrKind::Int { .. } | AttrKind::Float { .. } => self.put("unit"),
            AttrKind::Symbol(name) => self.symbol(name),
            AttrKind::Type(ty) => self.ty(ty),
            AttrKind::Enum(..) => self.then(|this| kind.dialect().print_attr(this, this.context, attr)),
            AttrKind::Case(enumeration, value) => {
                let (dialect, def) = (enumeration.dialect.name(), enumeration.def());
                let [before, after] = if def.spelling == Spelling::Keyword { ["<", " "] } else { [".", "<"] };
                self.put("#").put(dialect).put(before).put(def.mnemonic).put(after).case(enumeration, value).put(">")
            }
            _ if let Some(Some(alias)) = self.alias_of(attr) => self.put(alias),
            AttrKind::String(text) => self.string(text),
            AttrKind::Dense { ty, data } => self.dense(ty, data).put(" : ").ty(ty),
            AttrKind::DenseArray { element, data } => self.dense_array(element, data),
            AttrKind::Array(items) => self.nested(|this| {
                this.put("[").list(items, |this, &item| {
                    this.flush_if_full();
                    this.item(item)
                });
                this.put("]");
            }),
            AttrKind::Dictionary(entries) => self.nested(|this| _ = this.dictionary(entries)),
            AttrKind::Record(record, fields) => self.nested(|this| this.record(attr, record, fields)),
        }
    }

    /// Dense elements, or an attribute that is kept as text, without the type.
    pub(super) fn elements(&mut self, attr: Attr) -> &mut Self {
        match self.context.attr(attr) {
            AttrKind::Dense { ty, data } => self.dense(ty, data),
            AttrKind::Record(record, &[Some(first), ..]) if let Some(text) = first.as_string() => match record {
                Record::DenseResource => self.put("dense_resource<").name(text).put(">"),
                _ => self.bytes(self.context.bytes(text)),
            },
            _ => self.attr(attr),
        }
    }

    fn record(&mut self, attr: Attr, record: Record, fields: &[Option<Attr>]) {
        match record {
            Record::NestedSymbol => {
                let path = fields[0].and_then(|path| self.context.items(path)).unwrap_or_default();
                path.iter()
                    .enumerate()
                    .fold(self, |this, (index, &part)| this.put(if index == 0 { "" } else { "::" }).attr(part));
                return;
            }
            Record::DenseResource | Record::Opaque => self.elements(attr),
            _ if let Some(map) = self.context.affine_map(attr) => self.put("affine_map<").bare_affine_map(map).put(">"),
            _ if let Some(layout) = self.context.strided(attr) => self.strided_layout(layout),
            _ if self.context.as_loc(attr).is_some() => self.put("loc(").location_in_full(attr).put(")"),
            _ => return record.dialect.print_attr(self, self.context, attr),
        };
        if let Some(ty) = self.context.type_of_attr(attr) {
            self.put(" : ").ty(ty);
        }
    }

    /// A string in quotes. Bytes that are not printable ASCII are escaped.
    pub fn string(&mut self, text: Str) -> &mut Self {
        self.put("\"");
        let is_special = |byte: &u8| matches!(byte, b'"' | b'\\' | 0..b' ' | 0x7F..);
        for run in self.context.bytes(text).split_inclusive(is_special) {
            match run.split_last() {
                Some((b'\\', plain)) => self.bytes(plain).put("\\\\"),
                Some((last, plain)) if is_special(last) => self.bytes(plain).put("\\").bytes(&chars::to_hex(*last)),
                _ => self.bytes(run),
            };
        }
        self.put("\"")
    }

    /// A word as it is, and any other name in quotes.
    pub(super) fn name(&mut self, name: Str) -> &mut Self {
        let text = self.context.bytes(name);
        if chars::is_word(text) { self.bytes(text) } else { self.string(name) }
    }

    /// `{name = value, flag}`, in the order given.
    pub(super) fn dictionary(&mut self, entries: &[NamedAttr]) -> &mut Self {
        self.put("{").list(entries, |this, entry| match entry.value {
            Attr::UNIT => this.name(entry.name),
            value => this.name(entry.name).put(" = ").attr(value),
        });
        self.put("}")
    }

    /// A dictionary of some of the attributes, between two texts. Nothing if there are none. `owner` is the op that
    /// they belong to, if any: MLIR 24 puts its own attributes after the others.
    #[inline]
    pub(super) fn some_attrs(
        &mut self,
        owner: Option<OpKind>,
        [before, after]: [&str; 2],
        attrs: &[NamedAttr],
        keep: impl Fn(Str) -> bool,
    ) -> &mut Self {
        if !attrs.iter().any(|attr| keep(attr.name)) {
            return self;
        }
        let mut kept: SmallVec<[NamedAttr; 8]> = attrs.iter().copied().filter(|attr| keep(attr.name)).collect();
        let is_last = |name| self.is_mlir24() && owner.is_some_and(|kind| kind.def().is_inherent(name));
        kept.sort_unstable_by_key(|attr| (is_last(attr.name), self.context.bytes(attr.name)));
        self.put(before).dictionary(&kept).put(after)
    }

    /// What is between the brackets of `loc(…)`.
    pub(super) fn location(&mut self, location: Attr) -> &mut Self {
        match self.alias_of(location) {
            Some(Some(alias)) => self.put(alias),
            _ => self.nested(|this| _ = this.location_in_full(location)),
        }
    }

    pub(super) fn location_in_full(&mut self, location: Attr) -> &mut Self {
        let number = |field: Attr| field.as_u32().unwrap_or(0);
        let name = |this: &mut Self, name: Attr| _ = name.as_string().map(|name| this.string(name));
        match self.context.attr(location) {
            AttrKind::Record(Record::FileLoc, &[Some(file), Some(line), column, end_line, end_column]) => {
                name(self, file);
                self.put(":").number(number(line)).put(":").number(column.map_or(0, number));
                match (end_line, end_column) {
                    (_, None) => self,
                    (None, Some(column)) => self.put(" to :").number(number(column)),
                    (Some(line), Some(column)) => self.put(" to ").number(number(line)).put(":").number(number(column)),
                }
            }
            AttrKind::Record(Record::NameLoc, &[Some(text), child]) => {
                name(self, text);
                match child.filter(|&child| self.context.fields(child, Record::UnknownLoc).is_none()) {
                    Some(child) => self.put("(").location(child).put(")"),
                    None => self,
                }
            }
            AttrKind::Record(Record::CallSiteLoc, &[Some(callee), Some(caller)]) => {
                self.put("callsite(").location(callee).put(" at ").location(caller).put(")")
            }
            AttrKind::Record(Record::FusedLoc, &[Some(parts), metadata]) => {
                self.put("fused");
                if let Some(metadata) = metadata {
                    self.put("<").attr(metadata).put(">");
                }
                let parts = self.context.items(parts).unwrap_or_default();
                self.put("[").list(parts.iter().copied(), Self::location).put("]")
            }
            _ => self.put("unknown"),
        }
    }
}
