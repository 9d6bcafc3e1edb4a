//! Sampling, reading and writing images.

use super::*;
use crate::{Context, TypeKind};

const IMAGE: Arg = operand("image", TypeClass::IMAGE);
const SAMPLED: Arg = operand("image", TypeClass::SAMPLED_IMAGE);
const REFERENCE: Arg = operand("dref", class!(SCALAR | F32));
const MASK: Arg = enumerant("image_operands", EnumKind::ImageOperands).optional();
const ARGUMENTS: Arg = operand("arguments", ANY).many().parameter();
const TEXEL: TypeClass = class!(VECTOR | LENGTH_4 | INT | FLOAT);

const fn access(image: Arg, coordinate: TypeClass, mask: Arg, texel: TypeClass) -> ShapeOf<5> {
    format(
        &[image, operand("coordinate", coordinate), mask, ARGUMENTS, result(texel)],
        r#" $image, $coordinate (?["$image_operands"]?)(?, $arguments?){} : type($*) -> type($result)"#,
    )
}

const fn compare(coordinate: TypeClass, texel: TypeClass) -> ShapeOf<6> {
    format(
        &[SAMPLED, operand("coordinate", coordinate), REFERENCE, MASK, ARGUMENTS, result(texel)],
        r#" $image, $coordinate, $dref (?["$image_operands"]?)(?, $arguments?){} : type($*) -> type($result)"#,
    )
}

pub const SAMPLE_IMPLICIT: &Shape = &access(SAMPLED, FLOATS, MASK, TEXEL);
pub const SAMPLE_EXPLICIT: &Shape =
    &access(SAMPLED, NUMBERS, enumerant("image_operands", EnumKind::ImageOperands), TEXEL);
pub const FETCH: &Shape = &access(IMAGE, INTS, MASK, TEXEL);
pub const READ: &Shape = &access(IMAGE, NUMBERS, MASK, NUMBERS);
pub const DREF_GATHER: &Shape = &compare(FLOATS, TEXEL);
pub const SAMPLE_DREF: &Shape = &compare(NUMBERS, NUMBER);

pub const WRITE: &Shape = &format(
    &[IMAGE, operand("coordinate", NUMBERS), operand("texel", NUMBERS), MASK, ARGUMENTS],
    r#" $image, $coordinate, $texel (?["$image_operands"]?)(?, $arguments?){} : type($*)"#,
);

fn image_in(context: &Context, sampled_image: Type) -> Option<Type> {
    match context[sampled_image] {
        TypeKind::SampledImage(image) => Some(image),
        _ => None,
    }
}

pub const IMAGE_OF: &Shape = &format(
    &[SAMPLED, result(TypeClass::IMAGE).derived(Derivation::By(image_in), "image")],
    " $image{} : type($image)",
);
pub const QUERY_SIZE: &Shape = &format(&[IMAGE, result(INTS)], " $image{} : type($image) -> type($result)");
