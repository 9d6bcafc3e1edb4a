//! The forms of `tosa.cond_if` and `tosa.while_loop`. No graph can hold either, but a model that has them is still read
//! and printed.

use crate::syntax::pieces::{entry_arguments, parse_arrow_types, parse_assignments, print_arrow_types};
use crate::syntax::{OpState, Parsed, Reader, RegionStyle, Uses, Writer, only_if};
use crate::{OpView, Value};

fn print_assignments(out: &mut impl Writer, arguments: &[Value], values: &[Value]) {
    out.put(" (").list(arguments.iter().zip(values), |out, (&name, &value)| out.value(name).put(" = ").value(value));
    out.put(")");
}

pub(super) fn parse_if<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let (condition, mut uses) = (reader.operand()?, Uses::new());
    if reader.peek() == b'(' {
        // The regions name their arguments again.
        parse_assignments(reader, &mut Vec::new(), &mut uses)?;
    }
    let ty = reader.colon_type()?;
    reader.add_operands(state, &[condition], &[ty])?;
    if reader.peek() == b'(' {
        reader.functional_type(state, &uses)?;
    } else {
        reader.add_operands(state, &uses, &[])?;
        parse_arrow_types(reader, &mut state.results)?;
    }
    state.regions.push(reader.region(state.kind, &[])?);
    reader.expect_token("else")?;
    state.regions.push(reader.region(state.kind, &[])?);
    reader.optional_attrs(state)
}

pub(super) fn print_if(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let ((&condition, inputs), arguments) = (op.operands.split_first()?, entry_arguments(op, 0)?);
    let &[then, otherwise] = op.body.regions(op.id) else { return None };
    only_if(arguments.len() == inputs.len())?;
    out.put(" ").value(condition);
    if !inputs.is_empty() {
        print_assignments(out, arguments, inputs);
    }
    out.put(" : ").ty(op.type_of(condition));
    if !inputs.is_empty() {
        out.put(" (").types_of(inputs).put(")");
    }
    print_arrow_types(out, op);
    out.put(" ").region(op.kind, then, RegionStyle::IN_FULL).put(" else ");
    out.region(op.kind, otherwise, RegionStyle::IN_FULL).attrs_except(op.id, &[]);
    Some(())
}

pub(super) fn parse_while<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let (mut arguments, mut uses) = (Vec::new(), Uses::new());
    if reader.peek() == b'(' {
        parse_assignments(reader, &mut arguments, &mut uses)?;
    }
    reader.expect(b':')?;
    reader.functional_type(state, &uses)?;
    for (argument, &operand) in arguments.iter_mut().zip(&state.operands) {
        argument.ty = reader.body().type_of(operand);
    }
    state.regions.push(reader.region(state.kind, &arguments)?);
    reader.expect_token("do")?;
    state.regions.push(reader.region(state.kind, &[])?);
    reader.optional_attrs_with_keyword(state)
}

pub(super) fn print_while(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (&[condition, body], arguments) = (op.body.regions(op.id).first_chunk()?, entry_arguments(op, 0)?);
    only_if(op.types_of(arguments).eq(op.operand_types()))?;
    if !arguments.is_empty() {
        print_assignments(out, arguments, op.operands);
    }
    out.put(" : ").functional_type(op.id).put(" ").region(op.kind, condition, RegionStyle::WITHOUT_ARGUMENTS);
    out.put(" do ").region(op.kind, body, RegionStyle::IN_FULL).attrs_with_keyword_except(op.id, &[]);
    Some(())
}
