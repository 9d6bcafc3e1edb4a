//! Decorations as attributes.
//!
//! An attribute is named after its decoration, in snake case. Its value is `unit`, the one parameter, or an
//! array of the parameters; a decoration that is applied several times is an array of such values.
//! `decoration_NAME` is for an op that uses the plain name itself, and `decoration_NUMBER` and
//! `decoration_id_NUMBER` for a decoration that the grammar lacks. On a function's argument, the name
//! starts with `spirv.`.

use crate::operands::{Word, word_of};
use crate::{Attr, AttrKind, Context, Decoration, Record, Str, Type};
use smallvec::SmallVec;
use spirula_grammar::{EnumKind, Operand, OperandKind, Quantifier, decoration, decoration_name, decoration_named};

/// A decoration that an attribute's name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Named {
    pub kind: u32,
    /// For a decoration that the grammar lacks: its parameters are ids.
    pub takes_ids: bool,
}

pub type Parameters = SmallVec<[Word; 4]>;

/// The decoration that an attribute of this name stands for, unless the op has a use for the name itself.
#[inline]
pub fn named(context: &Context, name: Str) -> Option<Named> {
    let known = |name: Str| decoration_named(name.index()).map(|found| Named { kind: found.value, takes_ids: false });
    let has_prefix = matches!(name, crate::names::SPIRV_ALIGNMENT | crate::names::SPIRV_FUNC_PARAM_ATTR);
    if name.well_known().is_some() && !has_prefix {
        return known(name);
    }
    let text = std::str::from_utf8(context.bytes(name)).ok()?;
    let text = text.strip_prefix("spirv.").unwrap_or(text);
    let Some(rest) = text.strip_prefix("decoration_") else { return known(crate::names::find(text.as_bytes())?) };
    let number = rest.strip_prefix("id_");
    match number.unwrap_or(rest).parse() {
        Ok(kind) => Some(Named { kind, takes_ids: number.is_some() }),
        Err(_) => known(crate::names::find(rest.as_bytes())?),
    }
}

impl Named {
    /// The attribute's name. `is_taken` tells whether the op has a use for a name itself.
    pub fn attribute(self, context: &Context, is_taken: impl Fn(Str) -> bool) -> Str {
        match decoration_name(self.kind).map(Str::from_grammar) {
            Some(name) if is_taken(name) => context.string(format!("decoration_{}", context.text(name))),
            Some(name) => name,
            None => context.string(format!("decoration_{}{}", if self.takes_ids { "id_" } else { "" }, self.kind)),
        }
    }
}

/// The parameters that a decoration takes; `None` if the grammar lacks it.
pub fn signature(kind: u32) -> Option<&'static [Operand]> {
    EnumKind::Decoration.enumerant(kind).map(|found| found.parameters())
}

/// The record that MLIR keeps a decoration's parameters in.
pub fn record_of(kind: u32) -> Option<Record> {
    match kind {
        decoration::LinkageAttributes => Some(Record::Linkage),
        decoration::CacheControlLoadINTEL => Some(Record::CacheControlLoad),
        decoration::CacheControlStoreINTEL => Some(Record::CacheControlStore),
        _ => None,
    }
}

/// Whether one application of the decoration is written as an array.
pub fn takes_list(kind: u32) -> bool {
    record_of(kind).is_none()
        && signature(kind).is_none_or(|parameters| {
            parameters.len() > 1 || parameters.iter().any(|only| only.quantifier != Quantifier::One)
        })
}

/// Whether the decoration's parameters are ids, so that a constant among them keeps its type.
pub fn takes_ids(kind: u32) -> bool {
    signature(kind)
        .unwrap_or_default()
        .iter()
        .any(|parameter| matches!(parameter.kind, OperandKind::Id | OperandKind::EnumId(_)))
}

fn parameter(context: &Context, kind: OperandKind, attr: Attr) -> Option<Word> {
    // MLIR writes a built-in as a string on a variable, and any enumerant as a number on a member.
    word_of(context, kind, attr).or_else(|| match (kind, context.attr(attr)) {
        (OperandKind::Enum(kind), AttrKind::Int { .. }) => Some(Word::Enum(kind, attr.as_u32()?)),
        (OperandKind::Enum(kind), AttrKind::String(name)) => {
            let value = kind.named(context.bytes(name)).map(|found| found.value);
            Some(Word::Enum(kind, value.or_else(|| context.text(name).parse().ok())?))
        }
        _ => None,
    })
}

/// The parameters of one application, or `None` if the value is not what the decoration takes.
pub fn parameters(context: &Context, named: Named, value: Attr) -> Option<Parameters> {
    let given: SmallVec<[Attr; 4]> = match context.attr(value) {
        AttrKind::Unit => SmallVec::new(),
        AttrKind::Array(items) if takes_list(named.kind) => items.into(),
        AttrKind::Record(record, fields) if Some(record) == record_of(named.kind) => {
            fields.iter().flatten().copied().collect()
        }
        _ => smallvec::smallvec![value],
    };
    let Some(signature) = signature(named.kind) else {
        let kind_of = |attr: Attr| match attr.as_string() {
            _ if named.takes_ids => OperandKind::Id,
            Some(_) => OperandKind::String,
            None => OperandKind::Integer,
        };
        return given.iter().map(|&attr| word_of(context, kind_of(attr), attr)).collect();
    };
    let repeated = signature.last().filter(|last| last.quantifier == Quantifier::Many);
    if given.len() + usize::from(repeated.is_some()) < signature.len() {
        return None;
    }
    given
        .iter()
        .enumerate()
        .map(|(index, &attr)| parameter(context, signature.get(index).or(repeated)?.kind, attr))
        .collect()
}

/// The value of each application that an attribute stands for.
pub fn applications<'a>(context: &'a Context, kind: u32, value: &'a Attr) -> &'a [Attr] {
    let is_list = |item: &Attr| context.items(*item).is_some();
    match context.items(*value) {
        Some(items) if !takes_list(kind) || items.first().is_some_and(is_list) => items,
        _ => std::slice::from_ref(value),
    }
}

/// Whether a type is a struct that needs `Block` in this storage class and lacks it. The writer adds it, as MLIR's does.
pub fn gains_block(context: &Context, pointee: Type, storage: u32) -> bool {
    use spirula_grammar::storage_class::{PhysicalStorageBuffer, PushConstant, StorageBuffer, Uniform};
    [PhysicalStorageBuffer, PushConstant, StorageBuffer, Uniform].contains(&storage)
        && context
            .struct_body(pointee)
            .is_some_and(|body| !body.has(decoration::Block) && !body.has(decoration::BufferBlock))
}

impl Decoration {
    /// The parameters of a decoration of a struct or a member.
    pub fn parameters(self, context: &Context) -> Option<Parameters> {
        parameters(context, Named { kind: self.kind, takes_ids: false }, self.value.unwrap_or(Attr::UNIT))
    }
}
