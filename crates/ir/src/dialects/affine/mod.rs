//! The ops of the affine dialect that evaluate a map: `affine.apply #map(%dimensions)[%symbols]`.

mod ops;

pub use ops::MAP;
pub use ops::op::*;

use super::Definition;
use crate::rules::{Checked, require};
use crate::syntax::{OpState, Parsed, Reader, Writer, custom_forms, only_if, pieces};
use crate::{OpDef, OpView, Type};
use ops::op;

pub(super) struct Hooks;

impl Definition for Hooks {
    const OPS: &[OpDef] = ops::ROWS;
    const OP_COUNT: usize = ops::ROW_COUNT;
    const ATTRIBUTE_NAMES: &[&str] = ops::ATTRIBUTE_NAMES;

    fn check_alone(op: &OpView<'_>) -> Checked {
        let Some(map) = op.attr(MAP).and_then(|map| op.context.affine_map(map)) else { return Ok(()) };
        let inputs = map.dimensions as usize + map.symbols as usize;
        require(op.operands.len() == inputs, "there must be an operand for each dimension and symbol of the map", &[])?;
        require(op.kind != op::Apply || map.results.len() == 1, "the map must have one result", &[])?;
        require(!map.results.is_empty(), "the map must have a result", &[])
    }

    custom_forms! {
        op::Apply | op::Min | op::Max => parse_use_of_map, print_use_of_map;
    }
}

fn parse_use_of_map<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let map = reader.checked_attr("an affine map", |context, attr| context.affine_map(attr).is_some())?;
    let dimensions = pieces::parse_operand_list(reader, b"()")?;
    let symbols = pieces::parse_optional_operand_list(reader, b"[]")?;
    if reader.context().affine_map(map).is_some_and(|map| map.dimensions as usize != dimensions.len()) {
        return reader.fail_at(state.position, "there must be an operand for each dimension of the map");
    }
    state.set(MAP, map);
    state.results.push(Type::INDEX);
    reader.optional_attrs(state)?;
    pieces::add_operands_of(reader, state, &[dimensions, symbols].concat(), Type::INDEX)
}

fn print_use_of_map(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let map = op.attr(MAP)?;
    let (dimensions, symbols) = op.operands.split_at_checked(op.context.affine_map(map)?.dimensions as usize)?;
    only_if(op.result_types().eq([Type::INDEX]) && op.operand_types().all(|ty| ty == Type::INDEX))?;
    out.put(" ").attr(map).put("(").values(dimensions).put(")");
    if !symbols.is_empty() {
        out.put("[").values(symbols).put("]");
    }
    out.attrs_except(op.id, &[MAP]);
    Some(())
}
