//! The type signatures of `GLSL.std.450`.

use super::signature::*;
use spirula_ir::grammar::gl::*;
use spirula_ir::grammar::opcode::TypeStruct;
use spirula_ir::grammar::storage_class::Input;

const SAME: Rule = like(RESULT);
const SIZED_INTS: Rule = INTS.as_large_as(RESULT);
const SINGLES: Rule = FLOATS.bits(&[32]);
const INTERPOLANT: Rule = SAME.behind_pointer(&[Input]);

signatures! {
    Round | RoundEven | Trunc | FAbs | FSign | Floor | Ceil | Fract | Sqrt | InverseSqrt => [FLOATS, SAME],
    FMin | FMax | FClamp | NMin | NMax | NClamp | FMix | Step | SmoothStep | Fma => [FLOATS, SAME, SAME, SAME],
    Normalize | FaceForward | Reflect => [FLOATS, SAME, SAME, SAME],
    Radians..=Log2 => [FLOATS.bits(&[16, 32]), SAME, SAME],
    SAbs | SSign | UMin | SMin | UMax | SMax | UClamp | SClamp | FindILsb => [INTS, SIZED_INTS, SIZED_INTS, SIZED_INTS],
    FindUMsb | FindSMsb => [INTS.bits(&[32]), SIZED_INTS],
    Determinant => [ANY, MATRIX.with_components_of(RESULT)],
    MatrixInverse => [MATRIX, SAME],
    Modf => [FLOATS, SAME, SAME.behind_pointer(&[])],
    Frexp => [FLOATS, SAME, INTS.bits(&[16, 32]).as_long_as(RESULT).behind_pointer(&[])],
    ModfStruct | FrexpStruct => [declared_by(TypeStruct), FLOATS],
    Ldexp => [FLOATS, SAME, INTS.as_long_as(RESULT)],
    PackSnorm4x8 | PackUnorm4x8 => [I32, F32.vector(&[4])],
    PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16 => [I32, F32.vector(&[2])],
    PackDouble2x32 => [FLOAT.bits(&[64]), I32.vector(&[2])],
    UnpackSnorm4x8 | UnpackUnorm4x8 => [F32.vector(&[4]), I32],
    UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16 => [F32.vector(&[2]), I32],
    UnpackDouble2x32 => [I32.vector(&[2]), FLOAT.bits(&[64])],
    Length | Distance => [FLOAT, FLOATS.with_components_of(RESULT), like(1)],
    Cross => [FLOAT.vector(&[3]), SAME, SAME],
    Refract => [FLOATS, SAME, SAME, FLOAT],
    InterpolateAtCentroid => [SINGLES, INTERPOLANT],
    InterpolateAtSample => [SINGLES, INTERPOLANT, I32],
    InterpolateAtOffset => [SINGLES, INTERPOLANT, F32.vector(&[2])],
}
