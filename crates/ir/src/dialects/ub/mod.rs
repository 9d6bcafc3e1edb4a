//! The ub dialect: a value that may be anything, and a place that control never reaches.

mod ops;

pub use ops::op::*;

use super::Definition;
use crate::define::{Record, RecordDef, definitions};
use crate::syntax::{OpState, Parsed, Reader, Writer, custom_forms, only_if};
use crate::{Attr, Context, OpDef, OpView, names};
use ops::op;

definitions! {
    Ub, RECORDS: [RecordDef] as Record;
    Poison = RecordDef::new("poison", &[]);
}

pub(super) struct Hooks;

impl Definition for Hooks {
    const OPS: &[OpDef] = ops::ROWS;
    const OP_COUNT: usize = ops::ROW_COUNT;
    const RECORDS: &[RecordDef] = RECORDS;

    custom_forms! {
        op::Poison => parse_poison, print_poison;
    }

    fn finish_generic_op(context: &Context, state: &mut OpState) {
        if state.kind == op::Poison && state.attrs.iter().all(|attr| attr.name != names::VALUE) {
            state.set(names::VALUE, context.record(Record::Poison, &[]));
        }
    }

    fn parse_attr<'a>(reader: &mut impl Reader<'a>, _: usize, mnemonic: &[u8]) -> Option<Parsed<Attr>> {
        (mnemonic == b"poison").then(|| Ok(reader.context().record(Record::Poison, &[])))
    }

    fn print_attr(out: &mut impl Writer, _: &Context, _: Attr) {
        out.put("#ub.poison");
    }
}

fn parse_poison<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    reader.optional_attrs(state)?;
    let given = (reader.peek() == b'<').then(|| reader.within(b"<>", |reader| reader.record_attr(Record::Poison)));
    state.set(names::VALUE, given.transpose()?.unwrap_or(reader.context().record(Record::Poison, &[])));
    state.results.push(reader.colon_type()?);
    Ok(())
}

fn print_poison(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let ([], [ty]) = op.parts()?;
    only_if(op.context.fields(op.attr(names::VALUE)?, Record::Poison).is_some())?;
    out.attrs_except(op.id, &[names::VALUE]).put(" : ").ty(ty);
    Some(())
}
