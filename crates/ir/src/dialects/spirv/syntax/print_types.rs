//! Printing the `!spirv.…` types.

use crate::spirv::mlir24::forms::pointer_vector;
use crate::syntax::Writer;
use crate::{Attr, AttrKind, Context, Decoration, Length, StructBody, Type, TypeKind, decorations};
use spirula_grammar::{EnumKind, Instruction, OperandKind, opcode};

pub fn print(out: &mut impl Writer, context: &Context, ty: Type) {
    if out.is_mlir24() && print_as_mlir24(out, context, ty).is_some() {
        return;
    }
    out.put("!spirv.");
    match context[ty] {
        TypeKind::Shaped { element, ref shape, .. } => _ = out.put("arm.tensor<").shape(shape.as_deref()).ty(element),
        TypeKind::Pointer { pointee, storage, stride, extra } => {
            enumerants(out.put("ptr<").ty(pointee), &[(EnumKind::StorageClass, storage)]);
            stride_and_extra(out, context, stride, extra);
        }
        TypeKind::Array { element, length, stride, extra } => {
            match length {
                Length::Fixed(length) => out.put("array<").number(length),
                Length::Id(symbol) if symbol.as_symbol().is_some() => out.put("array<").attr(symbol),
                Length::Id(constant) => out.put("array<(").attr(constant).put(")"),
            };
            stride_and_extra(out.put(" x ").ty(element), context, stride, extra);
        }
        TypeKind::RuntimeArray { element, stride, extra } => {
            stride_and_extra(out.put("rtarray<").ty(element), context, stride, extra);
        }
        TypeKind::Matrix { column, count } => _ = out.put("matrix<").number(count).put(" x ").ty(column),
        TypeKind::Image(image) => enumerants(
            out.put("image<").ty(image.element),
            &[
                (EnumKind::Dim, image.dim),
                (EnumKind::ImageDepthInfo, image.depth),
                (EnumKind::ImageArrayedInfo, image.arrayed),
                (EnumKind::ImageSamplingInfo, image.multisampled),
                (EnumKind::ImageSamplerUseInfo, image.sampled),
                (EnumKind::ImageFormat, image.format),
            ],
        ),
        TypeKind::SampledImage(image) => _ = out.put("sampled_image<").ty(image),
        TypeKind::CooperativeMatrix { element, rows, columns, scope, usage } => {
            out.put("coopmatrix<").number(rows).put("x").number(columns).put("x").ty(element);
            enumerants(out, &[(EnumKind::Scope, scope), (EnumKind::CooperativeMatrixUse, usage)]);
        }
        TypeKind::Struct(ref body) => struct_body(out.put("struct<"), context, body),
        TypeKind::Identified(name) => {
            out.put("struct<").name(name);
            if let Some(body) = context.struct_body(ty) {
                out.unless_open(ty, |out| struct_body(out.put(", "), context, body));
            }
        }
        TypeKind::Grammar { opcode, ref operands, extra } => {
            return grammar_type(out, context, opcode, operands, extra);
        }
        _ => debug_assert!(false, "only SPIR-V's own types are printed here"),
    }
    out.put(">");
}

/// The types that MLIR 24 has, and that are grammar types otherwise.
fn print_as_mlir24(out: &mut impl Writer, context: &Context, ty: Type) -> Option<()> {
    match context[ty] {
        TypeKind::Grammar { opcode: opcode::TypeSampler, extra: None, .. } => out.put("!spirv.sampler"),
        TypeKind::Grammar { opcode: opcode::TypeNamedBarrier, extra: None, .. } => out.put("!spirv.named_barrier"),
        _ => {
            let (pointer, count) = pointer_vector(context, ty).filter(|&(_, count)| count > 0)?;
            out.put("vector<").number(count).put("x").ty(pointer).put(">")
        }
    };
    Some(())
}

/// Each value after a comma.
fn enumerants(out: &mut impl Writer, values: &[(EnumKind, u32)]) {
    values.iter().for_each(|&(kind, value)| _ = out.put(", ").enumerant(kind, value));
}

fn stride_and_extra(out: &mut impl Writer, context: &Context, stride: u32, extra: Option<Attr>) {
    if stride != 0 {
        out.put(", stride=").number(stride);
    }
    if let Some(entries) = extra.and_then(|extra| context.entries(extra)) {
        out.put(", ").dictionary(entries);
    }
}

fn struct_body<W: Writer>(out: &mut W, context: &Context, body: &StructBody) {
    let after_commas =
        |out: &mut W, all: &[Decoration]| all.iter().for_each(|&one| decoration(out.put(", "), context, one));
    out.put("(").list(&body.members, |out, member| {
        out.ty(member.ty);
        match (member.offset, &*member.decorations) {
            (None, []) => return out,
            (None, [first, rest @ ..]) => {
                after_commas(out.put(" [").then(|out| decoration(out, context, *first)), rest)
            }
            (Some(offset), all) => after_commas(out.put(" [").number(offset), all),
        }
        out.put("]")
    });
    after_commas(out.put(")"), &body.decorations);
}

fn decoration(out: &mut impl Writer, context: &Context, Decoration { kind, value }: Decoration) {
    let is_known = EnumKind::Decoration.is_known(kind);
    out.put(if is_known { "" } else { "decoration_" }).enumerant(EnumKind::Decoration, kind);
    let Some(value) = value else { return };
    match context.attr(value) {
        AttrKind::Int { ty, bits } if is_known && !decorations::takes_ids(kind) => out.put("=").integer(ty, bits),
        _ => out.put("=").item(value),
    };
}

fn grammar_type(out: &mut impl Writer, context: &Context, opcode: u16, operands: &[Attr], extra: Option<Attr>) {
    let Some(instruction) = Instruction::core(opcode) else {
        out.number(opcode);
        return;
    };
    out.put(instruction.name().strip_prefix("Type").unwrap_or(instruction.name()));
    if operands.is_empty() {
        if let Some(entries) = extra.and_then(|extra| context.entries(extra)) {
            out.put("<").dictionary(entries).put(">");
        }
        return;
    }
    out.put("<").list(operands.iter().enumerate(), |out, (index, &operand)| {
        match (instruction.operands().get(index).map(|operand| operand.kind), context.attr(operand)) {
            (Some(OperandKind::Enum(_)), AttrKind::Enum(kind, value)) => out.enumerant(kind, value),
            (Some(OperandKind::Integer), AttrKind::Int { bits, .. }) => out.number(bits),
            _ => out.attr(operand),
        }
    });
    stride_and_extra(out, context, 0, extra);
    out.put(">");
}
