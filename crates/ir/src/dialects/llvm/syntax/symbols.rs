//! ```text
//! llvm.mlir.global private constant @table(dense<1> : tensor<4xi8>) {addr_space = 0 : i32} : !llvm.array<4 x i8>
//! llvm.func internal spir_funccc @f(%x: i32, ...) -> i32 attributes {convergent} { … }
//! llvm.call spir_funccc @f(%x, %y) vararg(!llvm.func<i32 (i32, ...)>) : (i32, f32) -> i32
//! ```

use super::keywords;
use crate::llvm::names::*;
use crate::llvm::ops::op;
use crate::llvm::types::{Form, Signature, array_type, function_type};
use crate::syntax::function::{self, PrintableFunction};
use crate::syntax::{OpState, Parsed, Reader, RegionStyle, Types, Uses, Writer, only_if};
use crate::{Attr, AttrKind, Body, Context, NamedAttr, OpView, Str, Type, names};

/// Adds the attributes that an op always holds, and that its text may leave out.
pub(in crate::dialects::llvm) fn add_implied_attrs(context: &Context, state: &mut OpState) {
    let implied = match state.kind {
        op::Global => vec![NamedAttr::new(ADDR_SPACE, Attr::i32(0))],
        op::Call => vec![
            NamedAttr::new(OP_BUNDLE_SIZES, context.integer_array(Type::I32, [])),
            context.segment_sizes([state.operands.len(), 0]),
        ],
        _ => return,
    };
    for attr in implied {
        state.attrs.extend(NamedAttr::find(&state.attrs, attr.name).is_none().then_some(attr));
    }
}

const FUNCTION_WORDS: [Str; 4] = [LINKAGE, VISIBILITY, UNNAMED_ADDR, CCONV];

pub(in crate::dialects::llvm) fn parse_function<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    keywords::parse(reader, state, &FUNCTION_WORDS)?;
    let (context, read) = (reader.context(), function::parse_variadic_signature(reader, state, true)?);
    let results = match *read.results {
        [result] if Form::of(context, result) == Form::Void => &[],
        [] | [_] => &read.results[..],
        _ => return reader.fail_at(state.position, "an LLVM function has at most one result"),
    };
    let signature = Signature { inputs: &read.inputs, results, is_variadic: read.is_variadic };
    state.set(names::FUNCTION_TYPE, Attr::of_type(function_type(context, signature)));
    function::parse_attrs_and_body(reader, state, &read.arguments, false)
}

pub(in crate::dialects::llvm) fn print_function(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let Signature { inputs, results, is_variadic } = Signature::of(op.context, op.attr(names::FUNCTION_TYPE))?;
    let mut function = PrintableFunction::with_signature(op, inputs, results, 0)?;
    function.is_variadic = is_variadic;
    keywords::can_print(op, &FUNCTION_WORDS)?;
    keywords::print(out, op, &FUNCTION_WORDS);
    function.print(out, &FUNCTION_WORDS, |_| {});
    Some(())
}

/// The type that a global with this value has without saying so.
fn implied_type(context: &Context, value: Option<Attr>) -> Option<Type> {
    let AttrKind::String(text) = context.attr(value?) else { return None };
    Some(array_type(context, Type::I8, context.bytes(text).len() as u64))
}

pub(in crate::dialects::llvm) fn parse_global<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    keywords::parse(reader, state, &[LINKAGE, VISIBILITY])?;
    state.attrs.extend(reader.eat_token("thread_local").then_some(NamedAttr::new(THREAD_LOCAL, Attr::UNIT)));
    keywords::parse(reader, state, &[UNNAMED_ADDR])?;
    state.attrs.extend(reader.eat_token("constant").then_some(NamedAttr::new(CONSTANT, Attr::UNIT)));
    reader.symbol_name(state)?;
    let value = reader.within(b"()", |reader| (reader.peek() != b')').then(|| reader.attr()).transpose())?;
    state.attrs.extend(value.map(|value| NamedAttr::new(names::VALUE, value)));
    reader.optional_attrs(state)?;
    let ty = implied_type(reader.context(), value).filter(|_| reader.peek() != b':');
    state.set(GLOBAL_TYPE, Attr::of_type(ty.map_or_else(|| reader.colon_type(), Ok)?));
    let has_body = reader.peek() == b'{' && !reader.is_at("{-#");
    state.nested = Some(if has_body { reader.isolated_region(state.kind, &[])? } else { Box::default() });
    add_implied_attrs(reader.context(), state);
    Ok(())
}

pub(in crate::dialects::llvm) fn print_global(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    const PLACED: [Str; 8] =
        [LINKAGE, VISIBILITY, THREAD_LOCAL, UNNAMED_ADDR, CONSTANT, names::SYM_NAME, names::VALUE, GLOBAL_TYPE];
    let (([], []), name, body) = (op.parts()?, op.symbol_name()?, op.body.nested(op.id)?);
    let (ty, value) = (op.attr(GLOBAL_TYPE)?.as_type()?, op.attr(names::VALUE));
    keywords::can_print(op, &[LINKAGE, VISIBILITY, UNNAMED_ADDR])?;
    only_if(op.attr(ADDR_SPACE).is_some() && body.entry().is_none_or(|entry| body.arguments(entry).is_empty()))?;
    let word = |name, word| if op.attr(name).is_some() { word } else { "" };
    out.put(if op.attr(LINKAGE).is_none() { " external" } else { "" });
    keywords::print(out, op, &[LINKAGE, VISIBILITY]);
    keywords::print(out.put(word(THREAD_LOCAL, " thread_local")), op, &[UNNAMED_ADDR]);
    out.put(word(CONSTANT, " constant")).put(" ").symbol(name);
    out.put("(").list(value, |out, value| out.attr(value)).put(")").attrs_except(op.id, &PLACED);
    if implied_type(op.context, value) != Some(ty) || body.entry().is_some() {
        out.put(" : ").ty(ty);
    }
    if body.entry().is_some() {
        out.put(" ").in_nested(op.id, |out| _ = out.region(op.kind, Body::ROOT, RegionStyle::WITHOUT_ARGUMENTS));
    }
    Some(())
}

const CALL_WORDS: [Str; 2] = [CCONV, TAIL_CALL_KIND];

pub(in crate::dialects::llvm) fn parse_call<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    keywords::parse(reader, state, &CALL_WORDS)?;
    let (address, mut arguments) = ((reader.peek() == b'%').then(|| reader.operand()).transpose()?, Uses::new());
    if address.is_none() {
        state.set(names::CALLEE, reader.symbol_attr()?);
    }
    reader.within(b"()", |reader| reader.operands(&mut arguments))?;
    if reader.eat_token("vararg") {
        state.set(VAR_CALLEE_TYPE, Attr::of_type(reader.within(b"()", |reader| reader.ty())?));
    }
    reader.optional_attrs(state)?;
    reader.expect(b':')?;
    if let Some(address) = address {
        let (ty, ()) = (reader.ty()?, reader.expect(b',')?);
        reader.add_operands(state, &[address], &[ty])?;
    }
    reader.functional_type(state, &arguments)?;
    add_implied_attrs(reader.context(), state);
    Ok(())
}

pub(in crate::dialects::llvm) fn print_call(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let [mut arguments, []] = op.groups()? else { return None };
    let stated = op.attr(VAR_CALLEE_TYPE).map_or(Some(None), |ty| ty.as_type().map(Some))?;
    let results: Types = op.result_types().collect();
    only_if(op.context.integers(op.attr(OP_BUNDLE_SIZES)?)?.len() == 0 && results.len() <= 1)?;
    only_if(op.attr(names::ARG_ATTRS).or(op.attr(names::RES_ATTRS)).is_none())?;
    keywords::can_print(op, &CALL_WORDS)?;
    keywords::print(out, op, &CALL_WORDS);
    let address = if op.attr(names::CALLEE).is_none() { Some(*arguments.split_off_first()?) } else { None };
    match address {
        Some(address) => out.put(" ").value(address),
        None => out.put(" ").symbol(op.attr(names::CALLEE)?.as_symbol()?),
    };
    out.put("(").values(arguments).put(")").list(stated, |out, ty| out.put(" vararg(").ty(ty).put(")"));
    out.attrs_except(op.id, &[CCONV, TAIL_CALL_KIND, names::CALLEE, VAR_CALLEE_TYPE, OP_BUNDLE_SIZES]).put(" : ");
    out.list(address, |out, address| out.types_of(&[address]).put(", ")).put("(").types_of(arguments).put(") -> ");
    out.put(if results.is_empty() { "()" } else { "" }).types(results);
    Some(())
}
