//! The type signatures of `OpenCL.std`.

use super::signature::*;
use spirula_ir::grammar::cl::*;
use spirula_ir::grammar::storage_class::{CrossWorkgroup, Function, Generic, UniformConstant, Workgroup};

const LENGTHS: &[u32] = &[2, 3, 4, 8, 16];
const SHUFFLED: &[u32] = &[2, 4, 8, 16];
const WRITABLE: &[u32] = &[Generic, CrossWorkgroup, Workgroup, Function];
const READABLE: &[u32] = &[UniformConstant, Generic, CrossWorkgroup, Workgroup, Function];

const SAME: Rule = like(RESULT);
const REALS: Rule = FLOATS.lengths(LENGTHS);
const WHOLES: Rule = INTS.lengths(LENGTHS);
const WORDS: Rule = WHOLES.bits(&[32]);
const EXPONENTS: Rule = WORDS.as_long_as(RESULT);
const POINTS: Rule = FLOATS.lengths(&[2, 3, 4]);
const HALF: Rule = FLOAT.bits(&[16]);
const STORED: Rule = FLOAT.bits(&[32, 64]);

signatures! {
    fract | modf | sincos => [REALS, SAME, SAME.behind_pointer(WRITABLE)],
    frexp | lgamma_r => [REALS, SAME, EXPONENTS.behind_pointer(WRITABLE)],
    remquo => [REALS, SAME, SAME, EXPONENTS.behind_pointer(WRITABLE)],
    ilogb => [WORDS, REALS.as_long_as(RESULT)],
    ldexp | pown | rootn => [REALS, SAME, EXPONENTS],
    nan => [REALS, WHOLES.as_large_as(RESULT)],
    acos..=sign => [REALS, SAME, SAME, SAME],
    cross => [FLOAT.vector(&[3, 4]), SAME, SAME],
    distance | fast_distance | length | fast_length => [FLOAT, POINTS.with_components_of(RESULT), like(1)],
    normalize | fast_normalize => [POINTS, SAME],
    u_upsample | s_upsample => [WHOLES.bits(&[16, 32, 64]), NUMBERS.as_long_as(RESULT), like(1)],
    s_mad24 | u_mad24 | s_mul24 | u_mul24 => [WORDS, SAME, SAME, SAME],
    s_abs..=popcount | u_abs..=u_mad_hi => [WHOLES, SAME, SAME, SAME],
    bitselect => [NUMBERS.lengths(LENGTHS), SAME, SAME, SAME],
    select => [NUMBERS.lengths(LENGTHS), SAME, SAME, WHOLES.as_large_as(RESULT)],
    vloadn => [NUMBER.vector(LENGTHS), INT, component_of(RESULT).behind_pointer(READABLE)],
    vstoren => [VOID, NUMBER.vector(LENGTHS), INT, component_of(1).behind_pointer(WRITABLE)],
    vload_half => [FLOAT, INT, HALF.behind_pointer(READABLE)],
    vload_halfn | vloada_halfn => [FLOAT.vector(LENGTHS), INT, HALF.behind_pointer(READABLE)],
    vstore_half | vstore_half_r => [VOID, STORED, INT, HALF.behind_pointer(WRITABLE)],
    vstore_halfn | vstore_halfn_r | vstorea_halfn | vstorea_halfn_r => [VOID, STORED.vector(LENGTHS), INT, HALF.behind_pointer(WRITABLE)],
    shuffle => [NUMBER.vector(SHUFFLED), NUMBER.vector(SHUFFLED).with_components_of(RESULT), INTS.as_large_as(RESULT)],
    shuffle2 => [NUMBER.vector(SHUFFLED), NUMBER.vector(SHUFFLED).with_components_of(RESULT), like(1), INTS.as_large_as(RESULT)],
    printf => [I32, ANY.behind_pointer(&[UniformConstant])],
    prefetch => [VOID, NUMBERS.lengths(LENGTHS).behind_pointer(&[CrossWorkgroup]), INT],
}
