//! For each op that is new or has changed in MLIR 24, its shape there. The attributes have the names that the IR holds
//! them by, and the args are in the order of the instruction's operands.

#![allow(non_upper_case_globals)]

use crate::define::Mlir24;
use crate::define::prelude::*;
use crate::dialects::spirv::shapes::*;
use crate::type_class::class;
use crate::{Context, OpKind, Str, TypeKind, names};
use spirula_grammar::opcode::*;
use spirula_grammar::{EnumKind, Instruction, InstructionSet, cl, gl};

fn is_grammar_type(context: &Context, ty: Type, wanted: u16) -> bool {
    matches!(context[ty], TypeKind::Grammar { opcode, .. } if opcode == wanted)
}

/// The pointer type and the length of a vector of pointers.
pub fn pointer_vector(context: &Context, ty: Type) -> Option<(Type, u32)> {
    let TypeKind::Grammar { opcode: TypeVector, ref operands, extra: None } = context[ty] else { return None };
    let [element, count] = **operands else { return None };
    element.as_type().filter(|&element| context.pointee(element).is_some()).zip(count.as_i32())
}

type_tests! {
    Spirv;
    SAMPLER = "a sampler", |context, ty| is_grammar_type(context, ty, TypeSampler);
    NAMED_BARRIER = "a named barrier", |context, ty| is_grammar_type(context, ty, TypeNamedBarrier);
    POINTERS = "a vector of pointers", |context, ty| pointer_vector(context, ty).is_some();
}

const BOOL_VECTOR: TypeClass = class!(ANY_VECTOR | BOOL);
const NUMBER_VECTOR: TypeClass = class!(ANY_VECTOR | INT | FLOAT);
const SIGNLESS_32: TypeClass = class!(SCALAR | I32);
const ADDRESS: Arg = operand("pointer", POINTER);
const MEMORY: Arg = enumerant("memory", EnumKind::Scope);
const SEMANTICS: Arg = enumerant("semantics", EnumKind::MemorySemantics);
const SUBGROUP: Arg = enumerant("execution_scope", EnumKind::Scope);
const TYPES_AND_RESULT: &str = " $*{} : type($*) -> type($result)";
const ATTRIBUTES_FIRST: &str = "{} $* : type($*) -> type($result)";
const ATOMIC: &str = " $memory $semantics $*{} : type($pointer)";
const MEMORY_SCOPE: (Str, Str) = (names::MEMORY_SCOPE, names::name("memory"));

const ANY_OR_ALL: &Shape = &format(&[operand("x", BOOL_VECTOR), result(BOOL).fixed(Type::I1)], " $x{} : type($x)");
const OUTER_PRODUCT: &Shape = &format(
    &[operand("x", FLOAT_VECTOR), operand("y", FLOAT_VECTOR), result(class!(MATRIX | FLOAT))],
    TYPES_AND_RESULT,
);
const SATURATION: &Shape = &cast(INTS, INTS);
const EXPECTATION: &Shape = &binary(INTS.union(BOOLS));
const COMBINATION: &Shape = &format(
    &[operand("image", TypeClass::IMAGE), operand("sampler", ANY).passing(SAMPLER), result(TypeClass::SAMPLED_IMAGE)],
    TYPES_AND_RESULT,
);
const ATOMIC_LOAD: &Shape = &format(&[ADDRESS, MEMORY, SEMANTICS, pointee(result(NUMBER))], ATOMIC);
const ATOMIC_STORE: &Shape = &format(&[ADDRESS, MEMORY, SEMANTICS, pointee(operand("value", NUMBER))], ATOMIC);
const LIFETIME: &Shape = &format(&[ADDRESS, attr("size", AttrClass::I32)], " $pointer, $size{} : type($pointer)");
const NEW_BARRIER: &Shape =
    &format(&[operand("count", SIGNLESS_32), result(ANY).passing(NAMED_BARRIER)], TYPES_AND_RESULT);
const WAIT_AT_BARRIER: &Shape = &format(
    &[operand("barrier", ANY).passing(NAMED_BARRIER), MEMORY, SEMANTICS],
    " $barrier, $memory, $semantics{} : type($barrier)",
);
const BROADCAST_FIRST: &Shape = &format(
    &[enumerant("execution", EnumKind::Scope), operand("value", NUMBERS.union(BOOLS)), result(ANY).same_as("value")],
    " $execution $value{} : type($value)",
);
const INT_TERNARY: &Shape = &ternary(INTS);
const WITH_EXPONENT: &Shape =
    &format(&[like_result("x", FLOATS), operand("exponent", INTS), result(FLOATS)], ATTRIBUTES_FIRST);
const EXPONENT_OF: &Shape = &repack(FLOATS, class!(SCALAR_OR_VECTOR | I32 | SIGNED));
const SINE_AND_COSINE: &Shape = &format(&[like_result("x", FLOATS), ADDRESS, result(FLOATS)], ATTRIBUTES_FIRST);
/// The grammar says which settings and operands it has.
const TOSA: &Shape = &custom(&[operand("operands", ANY).many(), result(ANY)]);
const ML_CALL: &Shape = &format(
    &[attr("opcode", AttrClass::I32), operand("parameters", ALL).many(), result(ALL)],
    " opcode = $opcode, $*{} : signature($*)",
);

// These two take their alignment as a value, where their instructions have a literal. So they are rows of their own.
const LANES: [Arg; 3] =
    [operand("pointers", ANY).passing(POINTERS), operand("alignment", SIGNLESS_32), operand("mask", BOOL_VECTOR)];
pub const MASKED_GATHER: &Shape = &format(
    &[LANES[0], LANES[1], LANES[2], like_result("fill", NUMBER_VECTOR), result(NUMBER_VECTOR)],
    TYPES_AND_RESULT,
);
pub const MASKED_SCATTER: &Shape =
    &format(&[LANES[0], LANES[1], LANES[2], operand("values", NUMBER_VECTOR)], " $*{} : type($*)");

// The ops that MLIR 22 has too. Each of these forms also reads that version's text.
pub const QUAD_SWAP_24: &Mlir24 =
    &Mlir24::new(&custom(&[SUBGROUP, VALUES, RESULTS])).with_properties(&[(names::DIRECTION, names::DIRECTION)]);
pub const GRAPH_CONSTANT_24: &Mlir24 = &Mlir24::new(&format(
    &[attr("graph_constant_id", AttrClass::I32), result(TypeClass::TENSOR)],
    "(? id = $graph_constant_id?){} : type($result)",
));
pub const CALL_24: &Mlir24 = &Mlir24::new(&format(
    &[
        attr("callee", AttrClass::Symbol),
        operand("arguments", ANY).many(),
        ARG_ATTRS,
        RES_ATTRS,
        result(ANY).optional(),
    ],
    " $callee($*)(? arg_attrs = $arg_attrs?)(? res_attrs = $res_attrs?){} : signature($*)",
));
pub const EXECUTION_MODE_ID_24: &Mlir24 = &Mlir24::new(&custom(&[
    attr("fn", AttrClass::Symbol),
    enumerant("execution_mode", EnumKind::ExecutionMode),
    attr("values", AttrClass::SymbolArray),
]));

const EXPECT: &str = "spirv.KHR.Expect";

/// The op that only MLIR 24 calls by this name.
pub fn op_named(name: &[u8]) -> Option<OpKind> {
    (name == EXPECT.as_bytes()).then_some(const { OpKind::of_opcode(ExpectKHR) })
}

macro_rules! form {
    ($shape:expr $(, $method:ident($argument:expr))?) => {
        Some(&const { Mlir24::new($shape)$(.$method($argument))? })
    };
}

/// MLIR 24's form for the grammar op of an instruction.
pub const fn of(instruction: &Instruction) -> Option<&'static Mlir24> {
    match instruction.set {
        None => match instruction.opcode {
            All | Any => form!(ANY_OR_ALL),
            AtomicLoad => form!(ATOMIC_LOAD, with_properties(&[MEMORY_SCOPE])),
            AtomicStore => form!(ATOMIC_STORE, with_properties(&[MEMORY_SCOPE])),
            ExpectKHR => form!(EXPECTATION, named(EXPECT)),
            GroupNonUniformBroadcastFirst => {
                form!(BROADCAST_FIRST, with_properties(&[(names::EXECUTION_SCOPE, names::EXECUTION)]))
            }
            InBoundsAccessChain => form!(ACCESS_CHAIN),
            IsNormal => form!(FLOAT_PREDICATE),
            LifetimeStart | LifetimeStop => form!(LIFETIME),
            MemoryNamedBarrier => {
                form!(WAIT_AT_BARRIER, with_properties(&[MEMORY_SCOPE, (names::MEMORY_SEMANTICS, names::SEMANTICS)]))
            }
            NamedBarrierInitialize => form!(NEW_BARRIER),
            OuterProduct => form!(OUTER_PRODUCT),
            SampledImage => form!(COMBINATION),
            SatConvertSToU | SatConvertUToS => form!(SATURATION),
            _ => None,
        },
        Some(InstructionSet::GL) => match instruction.opcode {
            gl::Degrees | gl::Radians => form!(NARROW_FLOAT_UNARY),
            gl::Trunc => form!(FLOAT_UNARY),
            gl::Atan2 => form!(NARROW_FLOAT_BINARY),
            gl::NMax | gl::NMin | gl::Step => form!(FLOAT_BINARY),
            gl::NClamp | gl::SmoothStep => form!(FLOAT_TERNARY),
            _ => None,
        },
        Some(InstructionSet::CL) => match instruction.opcode {
            cl::cbrt | cl::erfc | cl::exp10 | cl::exp2 | cl::expm1 | cl::log10 | cl::log1p | cl::log2 | cl::trunc => {
                form!(FLOAT_UNARY)
            }
            cl::clz | cl::ctz => form!(INT_UNARY),
            cl::copysign | cl::fdim | cl::fmod | cl::hypot => form!(FLOAT_BINARY),
            cl::fclamp => form!(FLOAT_TERNARY),
            cl::s_clamp | cl::u_clamp => form!(INT_TERNARY),
            cl::ldexp | cl::pown | cl::rootn => form!(WITH_EXPONENT),
            cl::ilogb => form!(EXPONENT_OF),
            cl::sincos => form!(SINE_AND_COSINE),
            _ => None,
        },
        Some(InstructionSet::Tosa) => form!(TOSA),
        Some(InstructionSet::ExperimentalML) => form!(ML_CALL),
        Some(_) => None,
    }
}
