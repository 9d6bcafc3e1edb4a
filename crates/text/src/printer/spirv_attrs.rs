//! The `#spirv.…` attributes, and enumerants.

use super::Printer;
use crate::records::{self, Field};
use spirula_grammar::EnumKind;
use spirula_ir::{Attr, AttrKind, Record};

impl Printer<'_> {
    /// `Name`; for a mask also `Name|Name`. What has no name is a number.
    #[inline]
    pub fn enumerant(&mut self, kind: EnumKind, value: u32) -> &mut Self {
        if let Some(found) = kind.enumerant(value) {
            return self.put(found.name);
        }
        let mut unnamed = value;
        for part in kind.enumerants_of(value) {
            unnamed ^= part.value;
            self.put(part.name).put(if unnamed == 0 { "" } else { "|" });
        }
        if unnamed == 0 && value != 0 { self } else { self.number(unnamed) }
    }

    pub fn quoted_enumerant(&mut self, kind: EnumKind, value: u32) -> &mut Self {
        self.put("\"").enumerant(kind, value).put("\"")
    }

    /// An enumerant without its kind, a number without its type or sign, and any other attribute in full.
    fn bare(&mut self, attr: Attr) -> &mut Self {
        match self.context.attr(attr) {
            AttrKind::Enum(kind, value) => self.enumerant(kind, value),
            AttrKind::Int { bits, .. } => self.number(bits),
            _ => self.attr(attr),
        }
    }

    fn field(&mut self, syntax: Field, value: Attr) -> &mut Self {
        let context = self.context;
        match (syntax, context.attr(value)) {
            (Field::Signed, AttrKind::Int { ty, bits }) => self.integer(ty, bits),
            (Field::Numbers, AttrKind::DenseArray { element, data }) => {
                self.put("[").list(context.dense_bits(element, data), |this, bits| this.integer(element, bits)).put("]")
            }
            (Field::Enum(_), _) => self.put("<").bare(value).put(">"),
            (Field::Unsigned | Field::BareEnum(_), _) => self.bare(value),
            _ => self.attr(value),
        }
    }

    pub(super) fn spirv_attr(&mut self, record: Record, fields: &[Option<Attr>]) {
        self.put("#spirv.").put(record.mnemonic());
        if fields.is_empty() {
            return;
        }
        self.put("<");
        let items =
            |list: Option<Attr>| list.and_then(|list| self.context.items(list)).unwrap_or_default().iter().copied();
        match (record, fields) {
            _ if let Some((syntax, _)) = records::keyed_fields(record) => {
                let given = (0..fields.len()).filter_map(|index| Some((index, fields[index]?)));
                self.list(given, |this, (index, value)| {
                    this.put(record.fields()[index]).put(" = ").field(syntax[index], value)
                })
            }
            (Record::Vce, &[Some(version), capabilities, extensions]) => {
                let (capabilities, extensions) = (items(capabilities), items(extensions));
                self.bare(version).put(", [").list(capabilities, Self::bare).put("], [");
                self.list(extensions.filter_map(Attr::as_string), |this, name| {
                    if spirula_grammar::is_known_extension(this.context.bytes(name)) {
                        this.name(name)
                    } else {
                        this.string(name)
                    }
                })
                .put("]")
            }
            (Record::TargetEnv, &[Some(vce), api, vendor, device, id, limits]) => {
                self.attr(vce);
                if let Some(api) = api {
                    self.put(", api=").bare(api);
                }
                for (before, part) in
                    [", ", ":", ":"].into_iter().zip([vendor, device, id].into_iter().map_while(|part| part))
                {
                    self.put(before).bare(part);
                }
                match limits {
                    Some(limits) => self.put(", ").attr(limits),
                    None => self.put(", #spirv.resource_limits<>"),
                }
            }
            (Record::InterfaceVarAbi, &[Some(set), Some(binding), storage]) => {
                self.put("(").bare(set).put(", ").bare(binding).put(")");
                storage.into_iter().fold(self, |this, storage| this.put(", ").bare(storage))
            }
            _ => self.list(fields.iter().flatten().copied(), Self::attr),
        }
        .put(">");
    }
}
