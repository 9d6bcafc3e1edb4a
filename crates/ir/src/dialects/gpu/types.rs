//! The types of the gpu dialect: `!gpu.async.token`, and `!gpu.mma_matrix<16x16xf16, "AOp">`.

use crate::define::{TypeDef, TypeName, definitions};
use crate::syntax::{Parsed, Reader, Writer};
use crate::{Attr, Context, Signedness, Type, TypeKind};

definitions! {
    Gpu, TYPES: [TypeDef] as TypeName;
    AsyncToken = TypeDef { mnemonic: "async.token" };
    /// See [`MmaMatrix`].
    MmaMatrix = TypeDef { mnemonic: "mma_matrix" };
}

/// The place of a matrix in `A * B + C`. The numbers are SPIR-V's too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatrixUse {
    A,
    B,
    C,
}

const USES: [(&str, MatrixUse); 3] = [("AOp", MatrixUse::A), ("BOp", MatrixUse::B), ("COp", MatrixUse::C)];

/// A matrix that the invocations of a subgroup hold together.
#[derive(Clone, Copy, Debug)]
pub struct MmaMatrix {
    pub rows: u32,
    pub columns: u32,
    pub element: Type,
    pub usage: MatrixUse,
}

impl MmaMatrix {
    pub fn of(context: &Context, ty: Type) -> Option<Self> {
        let &[rows, columns, element, usage] = context.parameters(ty, TypeName::MmaMatrix)? else { return None };
        let usage = USES.get(usage.as_u32()? as usize)?.1;
        Some(Self { rows: rows.as_u32()?, columns: columns.as_u32()?, element: element.as_type()?, usage })
    }
}

pub(super) fn parse<'a>(reader: &mut impl Reader<'a>, start: usize, mnemonic: &[u8]) -> Option<Parsed<Type>> {
    match mnemonic {
        b"async.token" => Some(Ok(reader.context().dialect_type(TypeName::AsyncToken, &[]))),
        b"mma_matrix" => Some(reader.within(b"<>", |reader| parse_matrix(reader, start))),
        _ => None,
    }
}

fn parse_matrix<'a>(reader: &mut impl Reader<'a>, start: usize) -> Parsed<Type> {
    let (context, sizes, element, ()) =
        (reader.context(), reader.dimensions(false)?, reader.ty()?, reader.expect(b',')?);
    let name = reader.string()?;
    let Some(usage) = USES.iter().position(|usage| usage.0.as_bytes() == &*name) else {
        return reader.fail_at(start, r#"a matrix is an "AOp", a "BOp" or a "COp""#);
    };
    let [rows @ ..=0xFFFF_FFFF, columns @ ..=0xFFFF_FFFF] = *sizes else {
        return reader.fail_at(start, "a matrix has two sizes");
    };
    let is_byte =
        matches!(context[element], TypeKind::Int { width: 8, signedness: Signedness::Signed | Signedness::Unsigned });
    if !is_byte && ![Type::I32, Type::F16, Type::F32, Type::F64].contains(&element) {
        return reader.fail_at(start, "the elements of a matrix are si8, ui8, i32, f16, f32 or f64");
    }
    let parameters =
        [Attr::i32(rows as u32), Attr::i32(columns as u32), Attr::of_type(element), Attr::i32(usage as u32)];
    Ok(context.dialect_type(TypeName::MmaMatrix, &parameters))
}

pub(super) fn print(out: &mut impl Writer, context: &Context, ty: Type) {
    match MmaMatrix::of(context, ty) {
        Some(MmaMatrix { rows, columns, element, usage }) => {
            out.put("!gpu.mma_matrix<").shape(Some(&[rows.into(), columns.into()])).ty(element);
            out.put(", \"").put(USES[usage as usize].0).put("\">")
        }
        None => out.put("!gpu.async.token"),
    };
}
