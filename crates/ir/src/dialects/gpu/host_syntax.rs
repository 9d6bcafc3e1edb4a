//! The forms of the ops that a host runs. Each starts with `async [%tokens]`, either part of which may be left out.

use super::attributes::{FUNCTION, HOST_SHARED, KERNEL, MODULE, WORKGROUP_ATTRIBUTIONS};
use super::ops::op;
use super::syntax::{parse_buffers, print_buffers, split_buffers};
use crate::syntax::pieces::{self, add_operands_of, parse_operand_list, parse_optional_operand_list};
use crate::syntax::{Argument, OpState, Parsed, Reader, RegionStyle, Types, Uses, Writer, only_if};
use crate::{Attr, OpView, Type, TypeName, Value, rules};

/// Adds the tokens as operands and the op's own token as a result, and gives the number of tokens.
fn parse_tokens<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed<usize> {
    let token = reader.context().dialect_type(TypeName::AsyncToken, &[]);
    state.results.extend(reader.eat_token("async").then_some(token));
    let tokens = parse_optional_operand_list(reader, b"[]")?;
    add_operands_of(reader, state, &tokens, token).map(|()| tokens.len())
}

/// Prints nothing if the op does not have its shape. Otherwise it gives the operands after the tokens.
fn print_tokens<'a>(out: &mut impl Writer, op: &OpView<'a>, lead: &str) -> Option<&'a [Value]> {
    only_if(rules::check_alone(op).is_ok())?;
    let sizes = op.kind.def().shape.group_sizes(op.context, op.body.attrs(op.id), op.operands.len())?;
    let (tokens, others) = op.operands.split_at(sizes[0]);
    let is_async = op.result_types().any(|ty| op.context.parameters(ty, TypeName::AsyncToken).is_some());
    if is_async {
        out.put(" async");
    }
    if !tokens.is_empty() {
        out.put(" [").values(tokens).put("]");
    } else if !is_async {
        out.put(lead);
    }
    Some(others)
}

pub(super) fn parse_async<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let (tokens, mut uses, mut types) = (parse_tokens(reader, state)?, Uses::new(), Types::new());
    match state.kind {
        op::Wait => reader.optional_attrs(state),
        op::Alloc => {
            if reader.eat_token("host_shared") {
                state.set(HOST_SHARED, Attr::UNIT);
            }
            let (sizes, symbols) = (parse_operand_list(reader, b"()")?, parse_optional_operand_list(reader, b"[]")?);
            reader.optional_attrs(state)?;
            state.results.insert(0, reader.colon_type()?);
            state.attrs.push(reader.context().segment_sizes([tokens, sizes.len(), symbols.len()]));
            add_operands_of(reader, state, &[sizes, symbols].concat(), Type::INDEX)
        }
        _ => {
            reader.operands(&mut uses)?;
            reader.optional_attrs(state)?;
            reader.expect(b':')?;
            reader.types(&mut types)?;
            reader.optional_attrs(state)?;
            reader.add_operands(state, &uses, &types)
        }
    }
}

pub(super) fn print_async(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let others = print_tokens(out, op, " ")?;
    match op.kind {
        op::Wait => out.attrs_except(op.id, &[]),
        op::Alloc => {
            let [_, sizes, symbols] = op.groups()?;
            out.put(if op.attr(HOST_SHARED).is_some() { " host_shared (" } else { " (" }).values(sizes).put(")");
            if !symbols.is_empty() {
                out.put("[").values(symbols).put("]");
            }
            out.attrs_except(op.id, &[HOST_SHARED]).put(" : ").ty(op.result)
        }
        op::Dealloc => out.put(" ").values(others).attrs_except(op.id, &[]).put(" : ").types_of(others),
        _ => out.put(" ").values(others).put(" : ").types_of(others).attrs_except(op.id, &[]),
    };
    Some(())
}

/// `(%x, %y, %z)`
fn parse_triple<'a>(reader: &mut impl Reader<'a>) -> Parsed<Uses> {
    let (position, uses) = (reader.position(), parse_operand_list(reader, b"()")?);
    if uses.len() == 3 { Ok(uses) } else { reader.fail_at(position, "expected three operands") }
}

/// `dynamic_shared_memory_size %bytes`, if it is there. Gives how many operands that adds.
fn parse_shared_bytes<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed<usize> {
    let bytes = reader.eat_token("dynamic_shared_memory_size").then(|| reader.operand()).transpose()?;
    add_operands_of(reader, state, bytes.as_slice(), Type::I32).map(|()| bytes.iter().len())
}

pub(super) fn parse_launch_func<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let tokens = parse_tokens(reader, state)?;
    let typed_operand = |reader: &mut _| Ok((Reader::operand(reader)?, Reader::colon_type(reader)?));
    let stream = (reader.peek() == b'<').then(|| reader.within(b"<>", typed_operand)).transpose()?;
    state.set(KERNEL, reader.attr()?);
    let mut sizes = [Uses::new(), Uses::new(), Uses::new()];
    for (keyword, place) in [("clusters", 2), ("blocks", 0), ("threads", 1)] {
        if keyword != "clusters" || reader.is_at(keyword) {
            [keyword, "in"].into_iter().try_for_each(|token| reader.expect_token(token))?;
            sizes[place] = parse_triple(reader)?;
        }
    }
    let ty = if reader.eat(b':') { reader.ty()? } else { Type::INDEX };
    add_operands_of(reader, state, &sizes.concat(), ty)?;
    let (shared, mut arguments, cluster) = (parse_shared_bytes(reader, state)?, Vec::new(), sizes[2].len() / 3);
    if reader.eat_token("args") {
        reader.list(b"()", |reader| typed_operand(reader).map(|argument| arguments.push(argument)))?;
    }
    let counts = [tokens, 1, 1, 1, 1, 1, 1, cluster, cluster, cluster, shared, arguments.len(), stream.iter().len()];
    state.attrs.push(reader.context().segment_sizes(counts));
    arguments.into_iter().chain(stream).try_for_each(|(operand, ty)| reader.add_operands(state, &[operand], &[ty]))?;
    reader.optional_attrs(state)
}

pub(super) fn print_launch_func(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let [.., cluster_x, cluster_y, cluster_z, shared, arguments, stream] = op.groups::<13>()?;
    only_if(cluster_x.len() == cluster_y.len() && cluster_y.len() == cluster_z.len())?;
    let (sizes, kernel) = (print_tokens(out, op, " ")?, op.attr(KERNEL)?);
    if !stream.is_empty() {
        out.put("<").values(stream).put(" : ").types_of(stream).put(">");
    }
    out.put(" ").attr(kernel);
    if !cluster_x.is_empty() {
        out.put(" clusters in (").values(&sizes[6..9]).put(")");
    }
    out.put(" blocks in (").values(&sizes[..3]).put(") threads in (").values(&sizes[3..6]).put(") ");
    if op.type_of(sizes[0]) != Type::INDEX {
        out.put(": ").types_of(&sizes[..1]);
    }
    if !shared.is_empty() {
        out.put(" dynamic_shared_memory_size ").values(shared);
    }
    out.put(" ");
    if !arguments.is_empty() {
        out.put("args(")
            .list(arguments, |out, &argument| out.value(argument).put(" : ").types_of(&[argument]))
            .put(")");
    }
    out.attrs_except(op.id, &[KERNEL]);
    Some(())
}

/// The levels of a launch in the order of the text, each with the place of its ids and its sizes among the arguments of
/// the region, and the place of its operands.
const LEVELS: [(&str, usize, usize, usize); 3] = [("clusters", 12, 15, 6), ("blocks", 0, 6, 0), ("threads", 3, 9, 3)];

pub(super) fn parse_launch<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    let (tokens, cluster) = (parse_tokens(reader, state)?, usize::from(reader.is_at("clusters")));
    let mut arguments = vec![Argument { name: Default::default(), ty: Type::INDEX, loc: None }; 12 + 6 * cluster];
    let mut operands = vec![Default::default(); 6 + 3 * cluster];
    for (keyword, ids_at, sizes_at, operands_at) in LEVELS.into_iter().skip(1 - cluster) {
        let ((), ids, ()) = (reader.expect_token(keyword)?, parse_triple(reader)?, reader.expect_token("in")?);
        let (position, mut sizes, mut uses) = (reader.position(), Vec::new(), Uses::new());
        pieces::parse_assignments(reader, &mut sizes, &mut uses)?;
        if sizes.len() != 3 {
            return reader.fail_at(position, "expected three sizes");
        }
        for axis in 0..3 {
            (arguments[ids_at + axis].name, arguments[sizes_at + axis].name) = (ids[axis], sizes[axis].name);
            operands[operands_at + axis] = uses[axis];
        }
    }
    add_operands_of(reader, state, &operands, Type::INDEX)?;
    let shared = parse_shared_bytes(reader, state)?;
    state.attrs.push(reader.context().segment_sizes([tokens, 1, 1, 1, 1, 1, 1, cluster, cluster, cluster, shared]));
    for (keyword, name) in [("module", MODULE), ("function", FUNCTION)] {
        if reader.eat_token(keyword) {
            state.set(name, reader.within(b"()", Reader::symbol_attr)?);
        }
    }
    parse_buffers(reader, state, &mut arguments)?;
    state.regions.push(reader.region(state.kind, &arguments)?);
    reader.optional_attrs(state)
}

pub(super) fn print_launch(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let [.., cluster_x, cluster_y, cluster_z, shared] = op.groups::<11>()?;
    let (arguments, buffers) = pieces::entry_arguments(op, 0)?.split_at_checked(12 + 6 * cluster_x.len())?;
    only_if(cluster_x.len() == cluster_y.len() && cluster_y.len() == cluster_z.len())?;
    only_if(op.types_of(arguments).all(|ty| ty == Type::INDEX))?;
    let (buffers, operands) = (split_buffers(op, buffers)?, print_tokens(out, op, "")?);
    for (keyword, ids_at, sizes_at, operands_at) in LEVELS.into_iter().skip(1 - cluster_x.len()) {
        out.put(" ").put(keyword).put("(").values(&arguments[ids_at..][..3]).put(") in ");
        pieces::print_assignments(out, &arguments[sizes_at..][..3], &operands[operands_at..]);
    }
    if !shared.is_empty() {
        out.put(" dynamic_shared_memory_size ").values(shared);
    }
    for (keyword, symbol) in [(" module(", op.attr(MODULE)), (" function(", op.attr(FUNCTION))] {
        symbol.into_iter().for_each(|symbol| _ = out.put(keyword).attr(symbol).put(")"));
    }
    print_buffers(out, op, buffers);
    out.put(" ").region(op.kind, op.body.regions(op.id)[0], RegionStyle::WITHOUT_ARGUMENTS);
    out.attrs_except(op.id, &[MODULE, FUNCTION, WORKGROUP_ATTRIBUTIONS]);
    Some(())
}
