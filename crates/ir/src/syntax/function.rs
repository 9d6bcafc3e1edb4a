//! The syntax that the functions and calls of all dialects share:
//!
//! ```text
//! @name(%a: i32 {attributes}, %b: f32) -> (i32 {attributes}) attributes {…} { … }
//! @callee(%a, %b) {…} : (i32, f32) -> i32
//! ```
//!
//! A dialect reads and prints what is its own between these pieces.

use super::reader::Reader;
use super::state::{Argument, OpState, Parsed};
use super::writer::{RegionStyle, Writer};
use crate::{Attr, Body, Context, NamedAttr, OpView, Str, Type, Value, names};
use smallvec::SmallVec;

const VISIBILITIES: [&str; 3] = ["public", "private", "nested"];

/// The inputs or the results of a signature, each with its dictionary if it has one.
#[derive(Default)]
struct Side {
    types: Vec<Type>,
    attrs: SmallVec<[Option<Attr>; 4]>,
}

impl Side {
    fn parse_one<'a>(&mut self, reader: &mut impl Reader<'a>) -> Parsed<Type> {
        let ty = reader.ty()?;
        self.types.push(ty);
        self.attrs.push(if reader.peek() == b'{' { Some(reader.dictionary()?) } else { None });
        Ok(ty)
    }

    fn set_attrs(&self, context: &Context, state: &mut OpState, name: Str) {
        let has_entries = |&attrs: &Attr| context.entries(attrs).is_some_and(|entries| !entries.is_empty());
        if self.attrs.iter().flatten().any(has_entries) {
            let empty = context.dictionary(&mut []);
            state.set(name, context.array(&self.attrs.iter().map(|attrs| attrs.unwrap_or(empty)).collect::<Vec<_>>()));
        }
    }
}

/// A signature that has been read.
pub struct ReadSignature {
    pub inputs: Vec<Type>,
    pub results: Vec<Type>,
    /// Empty if the inputs have no names.
    pub arguments: SmallVec<[Argument; 4]>,
    /// The inputs end with `...`.
    pub is_variadic: bool,
}

/// `public`, `private` or `nested`, if one is there.
pub fn parse_visibility<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) {
    if let Some(visibility) = VISIBILITIES.into_iter().find(|word| reader.eat_token(word)) {
        state.set(names::SYM_VISIBILITY, reader.context().string_attr(visibility));
    }
}

/// Prints the op's visibility after a space if it has one, and then gives the name of that attribute.
pub fn print_visibility(out: &mut impl Writer, op: &OpView<'_>) -> Option<Str> {
    let visibility = op.context.bytes(op.attr(names::SYM_VISIBILITY)?.as_string()?);
    let word = VISIBILITIES.into_iter().find(|word| word.as_bytes() == visibility)?;
    out.put(" ").put(word);
    Some(names::SYM_VISIBILITY)
}

/// The same, for the symbols whose visibility is a keyword only in MLIR 24.
pub fn print_mlir24_visibility(out: &mut impl Writer, op: &OpView<'_>) -> Option<Str> {
    out.is_mlir24().then(|| print_visibility(out, op)).flatten()
}

/// `@name(inputs) -> results`. It sets all attributes that this says but `function_type`.
pub fn parse_signature<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed<ReadSignature> {
    parse_variadic_signature(reader, state, false)
}

/// The same, and if it `may_be_variadic`, the inputs may end with `...`.
pub fn parse_variadic_signature<'a>(
    reader: &mut impl Reader<'a>,
    state: &mut OpState,
    may_be_variadic: bool,
) -> Parsed<ReadSignature> {
    reader.symbol_name(state)?;
    let mut is_variadic = false;
    let (mut arguments, mut inputs, mut results) = (SmallVec::new(), Side::default(), Side::default());
    reader.list(b"()", |reader| {
        if may_be_variadic && reader.eat_token("...") {
            is_variadic = true;
            return if reader.peek() == b')' { Ok(()) } else { Err(reader.missing("')'")) };
        }
        let is_named = reader.peek() == b'%';
        if !inputs.types.is_empty() && is_named == arguments.is_empty() {
            return reader.fail("either all arguments have names, or none has");
        }
        let name = if is_named { Some((reader.value_name()?, reader.expect(b':')?).0) } else { None };
        let (ty, loc) = (inputs.parse_one(reader)?, reader.trailing_location()?);
        arguments.extend(name.map(|name| Argument { name, ty, loc }));
        Ok(())
    })?;
    if reader.eat_token("->") {
        match reader.peek() {
            b'(' => reader.list(b"()", |reader| results.parse_one(reader).map(drop))?,
            _ => results.types.push(reader.ty()?),
        }
    }
    inputs.set_attrs(reader.context(), state, names::ARG_ATTRS);
    results.set_attrs(reader.context(), state, names::RES_ATTRS);
    Ok(ReadSignature { inputs: inputs.types, results: results.types, arguments, is_variadic })
}

/// What follows the inputs of a function, to say whether it takes more.
pub fn ellipsis(inputs: &[Type], is_variadic: bool) -> &'static str {
    match inputs {
        _ if !is_variadic => "",
        [] => "...",
        _ => ", ...",
    }
}

/// `attributes {…} { … }`, each if it is there. `may_be_empty` allows `{}` for a function without a body.
pub fn parse_attrs_and_body<'a>(
    reader: &mut impl Reader<'a>,
    state: &mut OpState,
    arguments: &[Argument],
    may_be_empty: bool,
) -> Parsed {
    reader.optional_attrs_with_keyword(state)?;
    let (position, has_body) = (reader.position(), reader.peek() == b'{' && !reader.is_at("{-#"));
    let body = if has_body { reader.isolated_region(state.kind, arguments)? } else { Box::default() };
    if has_body && !may_be_empty && body.entry().is_none() {
        return reader.fail_at(position, "a function's body cannot be empty");
    }
    state.nested = Some(body);
    Ok(())
}

/// A function that the custom form can hold.
pub struct PrintableFunction<'a> {
    op: OpView<'a>,
    name: Str,
    inputs: (&'a [Type], &'a [Attr]),
    results: (&'a [Type], &'a [Attr]),
    /// The arguments of the entry block, if there is one. It may have more than the function has inputs.
    pub arguments: Option<&'a [Value]>,
    pub is_variadic: bool,
    /// Changes an attribute of an input or a result to how it is printed.
    pub respell: fn(&Context, NamedAttr) -> NamedAttr,
}

impl<'a> PrintableFunction<'a> {
    /// `extra_arguments` is how many arguments the entry block has after the inputs.
    pub fn new(op: &OpView<'a>, extra_arguments: usize) -> Option<Self> {
        let (inputs, results) = op.context.signature(op.attr(names::FUNCTION_TYPE)?.as_type()?)?;
        Self::with_signature(op, inputs, results, extra_arguments)
    }

    /// The same, for a function whose `function_type` is a type of its own dialect.
    pub fn with_signature(
        op: &OpView<'a>,
        inputs: &'a [Type],
        results: &'a [Type],
        extra_arguments: usize,
    ) -> Option<Self> {
        let (context, nested, ([], [])) = (op.context, op.body.nested(op.id)?, op.parts()?);
        let with_attrs = |types: &'a [Type], name| match op.attr(name) {
            Some(_) => op
                .items_that(name, |attrs| context.entries(attrs).is_some())
                .filter(|all| all.len() == types.len())
                .map(|all| (types, all)),
            None => Some((types, &[][..])),
        };
        let arguments = nested.entry().map(|entry| nested.arguments(entry));
        let suits = |arguments: &[Value]| {
            arguments.len() == inputs.len() + extra_arguments
                && arguments.iter().zip(inputs).all(|(&argument, &input)| nested.type_of(argument) == input)
        };
        let (inputs, results) = (with_attrs(inputs, names::ARG_ATTRS)?, with_attrs(results, names::RES_ATTRS)?);
        let (name, respell) = (op.symbol_name()?, |_: &_, entry| entry);
        Some(Self { op: *op, name, inputs, results, arguments, is_variadic: false, respell })
            .filter(|_| arguments.is_none_or(suits))
    }

    fn attrs_at(&self, all: &[Attr], index: usize) -> SmallVec<[NamedAttr; 4]> {
        let entries = all.get(index).and_then(|&attrs| self.op.context.entries(attrs)).unwrap_or_default();
        entries.iter().map(|&entry| (self.respell)(self.op.context, entry)).collect()
    }

    /// Prints from ` @name` to the end of the body. `after_signature` prints what the dialect has after the results,
    /// and `placed` are the attributes that the dialect prints itself.
    pub fn print<W: Writer>(&self, out: &mut W, placed: &[Str], after_signature: impl FnOnce(&mut W)) {
        const SHOWN: [Str; 4] = [names::SYM_NAME, names::FUNCTION_TYPE, names::ARG_ATTRS, names::RES_ATTRS];
        let (op, (inputs, input_attrs), (results, result_attrs)) = (&self.op, self.inputs, self.results);
        let is_left = |attr: &NamedAttr| !SHOWN.contains(&attr.name) && !placed.contains(&attr.name);
        let attrs: SmallVec<[NamedAttr; 4]> = op.body.attrs(op.id).iter().copied().filter(is_left).collect();
        out.put(" ").symbol(self.name).in_nested(op.id, |out| {
            out.put("(").list(inputs.iter().enumerate(), |out, (index, &ty)| match self.arguments {
                Some(arguments) => out.argument(arguments[index], &self.attrs_at(input_attrs, index)),
                None => out.ty(ty).optional_dictionary(&self.attrs_at(input_attrs, index)),
            });
            out.put(ellipsis(inputs, self.is_variadic));
            match *results {
                [] => out.put(")"),
                [only] if self.attrs_at(result_attrs, 0).is_empty() && op.context.signature(only).is_none() => {
                    out.put(") -> ").ty(only)
                }
                _ => out
                    .put(") -> (")
                    .list(results.iter().enumerate(), |out, (index, &ty)| {
                        out.ty(ty).optional_dictionary(&self.attrs_at(result_attrs, index))
                    })
                    .put(")"),
            };
            after_signature(out);
            out.put(if attrs.is_empty() { "" } else { " attributes" }).op_dictionary(op.kind, &attrs);
            if self.arguments.is_some() {
                out.put(" ").region(op.kind, Body::ROOT, RegionStyle::WITHOUT_ARGUMENTS);
            }
        });
    }
}

/// The format of a call whose shape has the args `callee` and `arguments`.
pub const CALL_FORMAT: &str = " $callee($*){} : signature($*)";
