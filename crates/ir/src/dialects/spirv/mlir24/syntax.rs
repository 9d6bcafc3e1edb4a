//! The forms of MLIR 24 that no format can state: TOSA's ops, a quad swap, and an execution mode that takes ids.

use super::settings::{self, Setting};
use crate::syntax::{OpState, Parsed, Reader, Types, Uses, Writer, only_if};
use crate::{Attr, AttrKind, Container, Enumeration, OpView, Type, names};
use spirula_grammar::EnumKind;

/// `<Name>`, or the attribute in full.
fn parse_case<'a>(reader: &mut impl Reader<'a>, enumeration: Enumeration) -> Parsed<Attr> {
    match reader.peek() {
        b'#' => reader.checked_attr(enumeration.def().mnemonic, |_, attr| attr.as_case(enumeration).is_some()),
        _ => reader.within(b"<>", |reader| reader.case(enumeration)),
    }
}

fn parse_setting<'a>(reader: &mut impl Reader<'a>, setting: Setting) -> Parsed<Attr> {
    match setting {
        Setting::Axis => reader.i32_attr(),
        Setting::Flag | Setting::Bound => reader.attr(),
        Setting::Mode(enumeration) => parse_case(reader, enumeration),
        Setting::List(_) => {
            let (context, mut numbers) = (reader.context(), Vec::new());
            reader.within(b"[]", |reader| {
                reader.comma_separated(|reader| reader.word32().map(|number| numbers.push(u64::from(number))))
            })?;
            let ty = context.shaped_type(Container::ArmTensor, Type::I32, &[numbers.len() as i64]);
            Ok(context.dense_from_bits(ty, numbers))
        }
    }
}

/// `axis = 1, nan_mode = <Ignore>, %x {…} : type -> type`
pub fn parse_tosa<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    for (name, setting) in settings::of(state.kind) {
        reader.expect_token(name.well_known().unwrap_or_default())?;
        reader.expect(b'=')?;
        state.set(name, parse_setting(reader, setting)?);
        reader.expect(b',')?;
    }
    let (mut uses, mut types) = (Uses::new(), Types::new());
    reader.operands(&mut uses)?;
    reader.optional_attrs(state)?;
    reader.expect(b':')?;
    reader.types(&mut types)?;
    reader.expect_token("->")?;
    state.results.push(reader.ty()?);
    reader.add_operands(state, &uses, &types)
}

pub fn print_tosa(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (context, mut placed) = (op.context, Vec::new());
    for (name, setting) in settings::of(op.kind) {
        let value = op.attr(name)?;
        out.put(" ").name(name).put(" = ");
        match (setting, context.attr(value)) {
            (Setting::Axis, _) => out.number(value.as_i32()?),
            (Setting::Mode(enumeration), _) => out.put("<").case(enumeration, value.as_i32()?).put(">"),
            (Setting::List(_), AttrKind::Dense { ty, data }) => {
                let numbers = context.dense_bits(ty, data).cycle().take(context.element_count(ty)? as usize);
                out.put("[").list(numbers, |out, bits| out.number(bits as i32)).put("]")
            }
            _ => out.attr(value),
        };
        out.put(",");
        placed.push(name);
    }
    out.put(" ").values(op.operands).attrs_except(op.id, &placed);
    out.put(" : ").types_of(op.operands).put(" -> ").ty(op.result);
    Some(())
}

/// `<Subgroup> <Vertical> %x : f32`, or as in MLIR 22, `<Subgroup> %x %direction : f32, i32`.
pub fn parse_quad_swap<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    state.set(names::EXECUTION_SCOPE, reader.bracketed_enum(EnumKind::Scope)?);
    let (mut uses, mut types) = (Uses::new(), Types::new());
    match reader.peek() {
        b'%' => uses.push(reader.operand()?),
        _ => state.set(names::DIRECTION, parse_case(reader, Enumeration::QuadSwapDirection)?),
    }
    uses.push(reader.operand()?);
    reader.optional_attrs(state)?;
    reader.expect(b':')?;
    reader.types(&mut types)?;
    state.results.push(types[0]);
    reader.add_operands(state, &uses, &types)
}

pub fn print_quad_swap(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (([value, _], [ty]), direction) = (op.parts()?, super::direction(op)?);
    let scope = op.enumerant(names::EXECUTION_SCOPE, EnumKind::Scope).filter(|_| op.type_of(value) == ty)?;
    out.put(" <").enumerant(EnumKind::Scope, scope).put("> <").case(Enumeration::QuadSwapDirection, direction);
    out.put("> ").value(value).attrs_except(op.id, &[names::EXECUTION_SCOPE]).put(" : ").ty(ty);
    Some(())
}

/// `@main "LocalSizeId" @x, @y, @z`
pub fn parse_execution_mode<'a>(reader: &mut impl Reader<'a>, state: &mut OpState) -> Parsed {
    state.set(names::FN, reader.symbol_attr()?);
    state.set(names::EXECUTION_MODE, reader.quoted_enum(EnumKind::ExecutionMode)?);
    let mut values = Vec::new();
    reader.comma_separated(|reader| reader.symbol_attr().map(|value| values.push(value)))?;
    state.set(names::VALUES, reader.context().array(&values));
    Ok(())
}

pub fn print_execution_mode(out: &mut impl Writer, op: &OpView<'_>) -> Option<()> {
    let (function, values) = (op.attr(names::FN)?, op.items(names::VALUES));
    let mode = op.enumerant(names::EXECUTION_MODE, EnumKind::ExecutionMode)?;
    op.has_only(&[names::FN, names::EXECUTION_MODE, names::VALUES]).and(only_if(!values.is_empty()))?;
    out.put(" ").attr(function).put(" ").quoted_enumerant(EnumKind::ExecutionMode, mode);
    out.put(" ").list(values.iter().copied(), Writer::attr);
    Some(())
}
