//! The forms of loops and branches. A `scf.yield` without operands may be left out.

use super::attributes::{CASES, UNSIGNED_CMP};
use super::ops::op;
use crate::syntax::pieces::{self, entry_arguments, parse_region_with_terminator, style_without_terminator};
use crate::syntax::{Argument, OpState, Parsed, Reader, RegionStyle, Types, Uses, Writer, only_if};
use crate::{Attr, OpView, Type, names};

/// Gives the arguments that `parse_assignments` has read their types.
fn assign_types<'a>(reader: &impl Reader<'a>, state: &OpState, arguments: &mut [Argument], types: &[Type]) -> Parsed {
    if arguments.len() != types.len() {
        let (given, typed) = (arguments.len(), types.len());
        return reader
            .fail_at(state.position, format!("the loop carries {given} values, but has {typed} types for them"));
    }
    arguments.iter_mut().zip(types).for_each(|(argument, &ty)| argument.ty = ty);
    Ok(())
}

/// Prints a region whose first block has no header, without a plain `scf.yield`.
fn print_body(out: &mut impl Writer, op: &OpView<'_>, index: usize) {
    let region = op.body.regions(op.id)[index];
    out.put(" ").region(op.kind, region, style_without_terminator(op.body, region, op::Yield));
}

fn takes_nothing(op: &OpView<'_>, region: usize) -> bool {
    entry_arguments(op, region).is_some_and(<[_]>::is_empty)
}

pub(super) fn parse_for<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    if reader.eat_token("unsigned") {
        state.set(UNSIGNED_CMP, Attr::UNIT);
    }
    let (mut arguments, mut bounds, mut initial) =
        (vec![pieces::parse_argument_name(reader, Type::INDEX)?], Uses::new(), Uses::new());
    for token in ["=", "to", "step"] {
        reader.expect_token(token)?;
        bounds.push(reader.operand()?);
    }
    if reader.eat_token("iter_args") {
        pieces::parse_assignments(reader, &mut arguments, &mut initial)?;
        pieces::parse_arrow_types(reader, &mut state.results)?;
        assign_types(reader, state, &mut arguments[1..], &state.results)?;
    }
    if reader.eat(b':') {
        arguments[0].ty = reader.ty()?;
    }
    pieces::add_operands_of(reader, state, &bounds, arguments[0].ty)?;
    reader.add_operands(state, &initial, &state.results.clone())?;
    state.regions.push(parse_region_with_terminator(reader, state, &arguments, op::Yield)?);
    reader.optional_attrs(state)
}

pub(super) fn print_for(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (&[lower, upper, step], initial) = op.operands.split_first_chunk()?;
    let (arguments, ty) = (entry_arguments(op, 0)?, op.type_of(step));
    only_if(op.types_of(arguments).eq(op.operand_types().skip(2)) && op.types_of(initial).eq(op.result_types()))?;
    only_if(op.type_of(lower) == ty && op.type_of(upper) == ty)?;
    out.put(if op.attr(UNSIGNED_CMP).is_some() { " unsigned " } else { " " }).value(arguments[0]);
    out.put(" = ").value(lower).put(" to ").value(upper).put(" step ").value(step);
    if !initial.is_empty() {
        pieces::print_assignments(out.put(" iter_args"), &arguments[1..], initial);
        out.put(" -> (").types(op.result_types()).put(")");
    }
    if ty != Type::INDEX {
        out.put("  : ").ty(ty);
    }
    print_body(out, op, 0);
    out.attrs_except(op.id, &[UNSIGNED_CMP]);
    Some(())
}

pub(super) fn parse_if<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let condition = reader.operand()?;
    reader.add_operands(state, &[condition], &[Type::I1])?;
    pieces::parse_arrow_types(reader, &mut state.results)?;
    state.regions.push(parse_region_with_terminator(reader, state, &[], op::Yield)?);
    let otherwise = match reader.eat_token("else") {
        true => parse_region_with_terminator(reader, state, &[], op::Yield)?,
        false => reader.body().create_region(),
    };
    state.regions.push(otherwise);
    reader.optional_attrs(state)
}

pub(super) fn print_if(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let has_else = entry_arguments(op, 1).is_some();
    only_if(op.operand_types().eq([Type::I1]) && takes_nothing(op, 0) && (!has_else || takes_nothing(op, 1)))?;
    out.put(" ").values(op.operands);
    if op.result_types().len() > 0 {
        out.put(" -> (").types(op.result_types()).put(")");
    }
    print_body(out, op, 0);
    if has_else {
        print_body(out.put(" else"), op, 1);
    }
    out.attrs_except(op.id, &[]);
    Some(())
}

pub(super) fn parse_while<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let (mut arguments, mut initial) = (Vec::new(), Uses::new());
    if reader.peek() == b'(' {
        pieces::parse_assignments(reader, &mut arguments, &mut initial)?;
    }
    reader.expect(b':')?;
    reader.functional_type(state, &initial)?;
    let types: Types = state.operands.iter().map(|&operand| reader.body().type_of(operand)).collect();
    assign_types(reader, state, &mut arguments, &types)?;
    state.regions.push(reader.region(state.kind, &arguments)?);
    reader.expect_token("do")?;
    state.regions.push(reader.region(state.kind, &[])?);
    reader.optional_attrs_with_keyword(state)
}

pub(super) fn print_while(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (arguments, regions) = (entry_arguments(op, 0)?, op.body.regions(op.id));
    only_if(op.types_of(arguments).eq(op.operand_types()))?;
    if !arguments.is_empty() {
        pieces::print_assignments(out.put(" "), arguments, op.operands);
    }
    out.put(" : ").functional_type(op.id).put(" ").region(op.kind, regions[0], RegionStyle::WITHOUT_ARGUMENTS);
    out.put(" do ").region(op.kind, regions[1], RegionStyle::IN_FULL).attrs_with_keyword_except(op.id, &[]);
    Some(())
}

pub(super) fn parse_switch<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let (selector, mut cases) = (reader.operand()?, Vec::new());
    reader.add_operands(state, &[selector], &[Type::INDEX])?;
    reader.optional_attrs(state)?;
    if reader.eat_token("->") {
        reader.types(&mut state.results)?;
    }
    while reader.eat_token("case") {
        cases.push(reader.word64()? as i64);
        state.regions.push(parse_region_with_terminator(reader, state, &[], op::Yield)?);
    }
    reader.expect_token("default")?;
    state.regions.insert(0, parse_region_with_terminator(reader, state, &[], op::Yield)?);
    state.set(CASES, reader.context().integer_array(Type::I64, cases));
    Ok(())
}

pub(super) fn print_switch(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (cases, regions) = (op.context.integers(op.attr(CASES)?)?, op.body.regions(op.id));
    only_if(op.operand_types().eq([Type::INDEX]) && regions.len() == 1 + cases.len())?;
    only_if((0..regions.len()).all(|region| takes_nothing(op, region)))?;
    out.put(" ").values(op.operands).attrs_except(op.id, &[CASES]);
    if op.result_types().len() > 0 {
        out.put(" -> ").types(op.result_types());
    }
    out.put(" ");
    for (case, &region) in cases.zip(&regions[1..]) {
        out.put("\n").start_line().put("case ").number(case).put(" ").region(op.kind, region, RegionStyle::IN_FULL);
    }
    print_body(out.put("\n").start_line().put("default"), op, 0);
    Some(())
}

pub(super) fn parse_execute<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    pieces::parse_arrow_types(reader, &mut state.results)?;
    if reader.eat_token("no_inline") {
        state.set(names::NO_INLINE, Attr::UNIT);
    }
    state.regions.push(reader.region(state.kind, &[])?);
    reader.optional_attrs(state)
}

pub(super) fn print_execute(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    only_if(op.operands.is_empty())?;
    pieces::print_arrow_types(out, op);
    out.put(if op.attr(names::NO_INLINE).is_some() { " no_inline " } else { " " });
    out.region(op.kind, op.body.regions(op.id)[0], RegionStyle::IN_FULL).attrs_except(op.id, &[names::NO_INLINE]);
    Some(())
}

pub(super) fn parse_parallel<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let (mut indices, mut sizes) = (Vec::new(), Vec::new());
    reader.list(b"()", |reader| pieces::parse_argument_name(reader, Type::INDEX).map(|index| indices.push(index)))?;
    for token in ["=", "to", "step"] {
        reader.expect_token(token)?;
        let bounds = pieces::parse_operand_list(reader, b"()")?;
        sizes.push(bounds.len());
        pieces::add_operands_of(reader, state, &bounds, Type::INDEX)?;
    }
    let initial = if reader.eat_token("init") { pieces::parse_operand_list(reader, b"()")? } else { Uses::new() };
    pieces::parse_arrow_types(reader, &mut state.results)?;
    reader.add_operands(state, &initial, &state.results.clone())?;
    state.attrs.push(reader.context().segment_sizes(sizes.into_iter().chain([initial.len()])));
    state.regions.push(parse_region_with_terminator(reader, state, &indices, op::Reduce)?);
    reader.optional_attrs(state)
}

pub(super) fn print_parallel(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (indices, [lower, upper, steps, initial]) = (entry_arguments(op, 0)?, op.groups()?);
    only_if([indices, lower, upper, steps].iter().all(|values| op.types_of(values).all(|ty| ty == Type::INDEX)))?;
    only_if(op.types_of(initial).eq(op.result_types()))?;
    out.put(" (")
        .values(indices)
        .put(") = (")
        .values(lower)
        .put(") to (")
        .values(upper)
        .put(") step (")
        .values(steps)
        .put(")");
    if !initial.is_empty() {
        out.put(" init (").values(initial).put(")");
    }
    pieces::print_arrow_types(out, op);
    out.put(" ").region(op.kind, op.body.regions(op.id)[0], RegionStyle::WITHOUT_ARGUMENTS).attrs_except(op.id, &[]);
    Some(())
}

pub(super) fn parse_reduce<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let (mut uses, mut types) = (Uses::new(), Types::new());
    if reader.peek() == b'(' {
        reader.within(b"()", |reader| {
            reader.operands(&mut uses).and(reader.expect(b':')).and_then(|()| reader.types(&mut types))
        })?;
        reader.add_operands(state, &uses, &types)?;
        reader.comma_separated(|reader| reader.region(state.kind, &[]).map(|region| state.regions.push(region)))?;
    }
    reader.optional_attrs(state)
}

pub(super) fn print_reduce(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let regions = op.body.regions(op.id);
    only_if(op.result_types().len() == 0 && regions.len() == op.operands.len())?;
    if !regions.is_empty() {
        out.put("(").values(op.operands).put(" : ").types_of(op.operands).put(")");
    }
    out.put(" ")
        .list(regions, |out, &region| out.region(op.kind, region, RegionStyle::IN_FULL))
        .attrs_except(op.id, &[]);
    Some(())
}
