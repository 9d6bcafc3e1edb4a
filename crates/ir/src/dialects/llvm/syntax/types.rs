//! `!llvm.ptr<3>`, `!llvm.array<4 x ptr>`, `!llvm.struct<packed (i8, f32)>`, `!llvm.func<void (i32, ...)>`.
//!
//! Inside one of these, another goes without `!llvm.`. A type that the dialect lacks reads as `None`, and so does one
//! that holds it, which then passes as text as a whole.

use crate::define::TypeName;
use crate::llvm::types::{Form, Signature, array_type, function_type, pointer_type, struct_type};
use crate::syntax::{Parsed, Reader, Writer};
use crate::{Context, Dialect, Type};

/// The words of MLIR's other LLVM types.
const OTHERS: [&str; 7] = ["label", "metadata", "ppc_fp128", "target", "token", "vec", "x86_amx"];

/// Reads what follows the mnemonic.
pub(in crate::dialects::llvm) fn parse<'a>(reader: &mut impl Reader<'a>, mnemonic: &[u8]) -> Parsed<Option<Type>> {
    let context = reader.context();
    let ty = match mnemonic {
        b"void" => return Ok(Some(context.dialect_type(TypeName::LlvmVoid, &[]))),
        b"ptr" if reader.peek() != b'<' => return Ok(Some(pointer_type(context, 0))),
        b"ptr" | b"array" | b"struct" | b"func" => {
            reader.expect(b'<')?;
            match mnemonic {
                b"ptr" if !reader.peek().is_ascii_digit() => None,
                b"ptr" => Some(pointer_type(context, reader.word32()?)),
                b"array" => parse_array(reader)?,
                b"struct" => parse_struct(reader)?,
                _ => parse_function(reader)?,
            }
        }
        _ => None,
    };
    ty.map(|ty| reader.expect(b'>').map(|()| ty)).transpose()
}

fn parse_inner<'a>(reader: &mut impl Reader<'a>) -> Parsed<Option<Type>> {
    match reader.peek_word() {
        b"void" | b"ptr" | b"array" | b"struct" | b"func" => {
            let mnemonic = reader.word("a type")?;
            reader.nested(|reader| parse(reader, mnemonic))
        }
        word if OTHERS.iter().any(|other| other.as_bytes() == word) => Ok(None),
        _ => reader.ty().map(Some),
    }
}

/// An element, a member or an input.
fn parse_part<'a>(reader: &mut impl Reader<'a>) -> Parsed<Option<Type>> {
    let (position, part) = (reader.position(), parse_inner(reader)?);
    match part.filter(|&part| !Form::of(reader.context(), part).is_value()) {
        Some(wrong) => {
            reader.fail_at(position, format!("'{}' cannot be a part of an LLVM type", reader.describe(wrong)))
        }
        None => Ok(part),
    }
}

/// `(a, b)`. If it `may_be_variadic`, `...` may come last, and the flag says that it did.
fn parse_parts<'a>(reader: &mut impl Reader<'a>, may_be_variadic: bool) -> Parsed<Option<(Vec<Type>, bool)>> {
    let (mut parts, mut is_variadic) = (Vec::new(), false);
    reader.expect(b'(')?;
    while !is_variadic && if parts.is_empty() { reader.peek() != b')' } else { reader.eat(b',') } {
        is_variadic = may_be_variadic && reader.eat_token("...");
        if !is_variadic {
            let Some(part) = parse_part(reader)? else { return Ok(None) };
            parts.push(part);
        }
    }
    reader.expect(b')').map(|()| Some((parts, is_variadic)))
}

fn parse_array<'a>(reader: &mut impl Reader<'a>) -> Parsed<Option<Type>> {
    let position = reader.position();
    let [count] = *reader.dimensions(false)? else { return reader.fail_at(position, "an array has one size") };
    Ok(parse_part(reader)?.map(|element| array_type(reader.context(), element, count as u64)))
}

fn parse_struct<'a>(reader: &mut impl Reader<'a>) -> Parsed<Option<Type>> {
    if reader.peek() == b'"' {
        return Ok(None);
    }
    let is_packed = reader.eat_token("packed");
    Ok(parse_parts(reader, false)?.map(|(members, _)| struct_type(reader.context(), members, is_packed)))
}

fn parse_function<'a>(reader: &mut impl Reader<'a>) -> Parsed<Option<Type>> {
    let context = reader.context();
    let Some(result) = parse_inner(reader)? else { return Ok(None) };
    let result = Some(result).filter(|&result| Form::of(context, result) != Form::Void);
    let build = |(inputs, is_variadic): (Vec<Type>, bool)| {
        function_type(context, Signature { inputs: &inputs, results: result.as_slice(), is_variadic })
    };
    Ok(parse_parts(reader, true)?.map(build))
}

/// Prints from the mnemonic on.
pub(in crate::dialects::llvm) fn print<W: Writer>(out: &mut W, context: &Context, ty: Type) {
    match Form::of(context, ty) {
        Form::Pointer(0) => out.put("ptr"),
        Form::Pointer(space) => out.put("ptr<").number(space).put(">"),
        Form::Array(element, count) => {
            print_inner(out.put("array<").number(count).put(" x "), context, element).put(">")
        }
        Form::Struct { members, is_packed } => out
            .put(if is_packed { "struct<packed (" } else { "struct<(" })
            .list(members.iter().filter_map(|member| member.as_type()), |out, member| print_inner(out, context, member))
            .put(")>"),
        Form::Function(Signature { inputs, results, is_variadic }) => {
            match results {
                &[result] => print_inner(out.put("func<"), context, result),
                _ => out.put("func<void"),
            };
            out.put(" (").list(inputs, |out, &input| print_inner(out, context, input));
            out.put(crate::syntax::function::ellipsis(inputs, is_variadic)).put(")>")
        }
        _ => out.put("void"),
    };
}

fn print_inner<'w, W: Writer>(out: &'w mut W, context: &Context, ty: Type) -> &'w mut W {
    if context[ty].dialect() == Dialect::Llvm && !out.has_alias(ty) {
        out.nested(|out| print(out, context, ty))
    } else {
        out.ty(ty)
    }
}
