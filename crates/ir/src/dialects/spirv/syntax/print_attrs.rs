//! Printing the `#spirv.…` attributes.

use super::fields::{self, Field};
use crate::spirv::mlir24::RENAMED_EXTENSION;
use crate::syntax::Writer;
use crate::{Attr, AttrKind, Context, Record};

pub fn print(out: &mut impl Writer, context: &Context, attr: Attr) {
    match context.attr(attr) {
        AttrKind::Enum(kind, value) => {
            out.put("#spirv.").put(kind.info().mnemonic).put("<").enumerant(kind, value).put(">")
        }
        AttrKind::Record(record, []) => out.put("#spirv.").put(record.def().mnemonic),
        AttrKind::Record(record, fields) => {
            record_fields(out.put("#spirv.").put(record.def().mnemonic).put("<"), context, record, fields).put(">")
        }
        _ => out,
    };
}

/// An enumerant without its kind, a number without its type or sign, and any other attribute in full.
fn bare<'w, W: Writer>(out: &'w mut W, context: &Context, attr: Attr) -> &'w mut W {
    match context.attr(attr) {
        AttrKind::Enum(kind, value) => out.enumerant(kind, value),
        AttrKind::Int { bits, .. } => out.number(bits),
        _ => out.attr(attr),
    }
}

fn field<'w, W: Writer>(out: &'w mut W, context: &Context, syntax: Field, value: Attr) -> &'w mut W {
    match (syntax, context.attr(value)) {
        (Field::Signed, AttrKind::Int { ty, bits }) => out.integer(ty, bits),
        (Field::Numbers, AttrKind::DenseArray { element, data }) => {
            out.put("[").list(context.dense_bits(element, data), |out, bits| out.integer(element, bits)).put("]")
        }
        (Field::Enum(_), _) => bare(out.put("<"), context, value).put(">"),
        (Field::Unsigned | Field::BareEnum(_), _) => bare(out, context, value),
        _ => out.attr(value),
    }
}

fn record_fields<'w, W: Writer>(
    out: &'w mut W,
    context: &Context,
    record: Record,
    values: &[Option<Attr>],
) -> &'w mut W {
    let items = |list: Option<Attr>| list.and_then(|list| context.items(list)).unwrap_or_default().iter().copied();
    match (record, values) {
        _ if let Some((syntax, _)) = fields::keyed_fields(record) => {
            let given = (0..values.len()).filter_map(|index| Some((index, values[index]?)));
            out.list(given, |out, (index, value)| {
                field(out.put(record.def().fields[index]).put(" = "), context, syntax[index], value)
            })
        }
        (Record::Vce, &[Some(version), capabilities, extensions]) => {
            bare(out, context, version).put(", [");
            out.list(items(capabilities), |out, capability| bare(out, context, capability)).put("], [");
            out.list(items(extensions).filter_map(Attr::as_string), |out, name| match context.bytes(name) {
                text if out.is_mlir24() && text == RENAMED_EXTENSION[0].as_bytes() => out.put(RENAMED_EXTENSION[1]),
                text if spirula_grammar::is_known_extension(text) => out.name(name),
                _ => out.string(name),
            })
            .put("]")
        }
        (Record::TargetEnv, &[Some(vce), api, vendor, device, id, limits]) => {
            out.attr(vce);
            if let Some(api) = api {
                bare(out.put(", api="), context, api);
            }
            let device = [vendor, device, id].into_iter().map_while(|part| part);
            for (before, part) in [", ", ":", ":"].into_iter().zip(device) {
                bare(out.put(before), context, part);
            }
            match limits {
                Some(limits) => out.put(", ").attr(limits),
                None => out.put(", #spirv.resource_limits<>"),
            }
        }
        (Record::InterfaceVarAbi, &[Some(set), Some(binding), storage]) => {
            bare(out.put("("), context, set);
            bare(out.put(", "), context, binding).put(")");
            storage.into_iter().fold(out, |out, storage| bare(out.put(", "), context, storage))
        }
        _ => out.list(values.iter().flatten().copied(), W::attr),
    }
}
