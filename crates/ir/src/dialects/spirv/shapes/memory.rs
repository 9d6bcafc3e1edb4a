//! Variables, loads and stores, access chains, atomics and barriers.

use super::*;

const ACCESS: Arg = enumerant("memory_access", EnumKind::MemoryAccess).optional();
pub(super) const ALIGNMENT: Arg = attr("alignment", AttrClass::Alignment).optional().parameter();
const ADDRESS: Arg = operand("pointer", POINTER);

pub const fn pointee(arg: Arg) -> Arg {
    arg.derived(Derivation::Pointee, "pointer")
}

pub const VARIABLE: &Shape = &custom(&[
    enumerant("storage_class", EnumKind::StorageClass),
    operand("initializer", ALL).optional(),
    result(POINTER),
]);
pub const LOAD: &Shape = &custom(&[ADDRESS, ACCESS, ALIGNMENT, pointee(result(ANY))]);
pub const STORE: &Shape = &custom(&[ADDRESS, pointee(operand("value", ANY)), ACCESS, ALIGNMENT]);

pub const COPY_MEMORY: &Shape = &custom(&[
    operand("target", POINTER),
    operand("source", POINTER),
    ACCESS,
    ALIGNMENT,
    enumerant("source_memory_access", EnumKind::MemoryAccess).optional(),
    attr("source_alignment", AttrClass::Alignment).optional().parameter(),
]);

pub const ACCESS_CHAIN: &Shape = &format(
    &[ADDRESS, operand("indices", INT).many(), result(POINTER)],
    " $pointer[$indices]{} : type($pointer), type($indices) -> type($result)",
);

pub const POINTER_ACCESS_CHAIN: &Shape = &format(
    &[ADDRESS, operand("element", INT), operand("indices", INT).many(), result(POINTER)],
    " $pointer[$element(? $indices?)]{} : type($*) -> type($result)",
);

pub const BLOCK_READ: &Shape = &format(&[ADDRESS, result(ANY)], " $pointer{} : type($pointer) -> type($result)");
pub const BLOCK_WRITE: &Shape = &custom(&[ADDRESS, operand("value", ANY)]);

const SCOPE: Arg = enumerant("memory_scope", EnumKind::Scope);
const ATOMIC_FORMAT: &str = " $memory_scope $semantics $*{} : type($pointer)";

const fn semantics(name: &'static str) -> Arg {
    enumerant(name, EnumKind::MemorySemantics)
}

const fn atomic(class: TypeClass) -> ShapeOf<5> {
    format(
        &[ADDRESS, SCOPE, semantics("semantics"), pointee(operand("value", class)), pointee(result(class))],
        ATOMIC_FORMAT,
    )
}

pub const ATOMIC_INT: &Shape = &atomic(INT);
pub const ATOMIC_FLOAT: &Shape = &atomic(FLOAT);
pub const ATOMIC_EXCHANGE: &Shape = &atomic(NUMBER);
pub const ATOMIC_STEP: &Shape = &format(&[ADDRESS, SCOPE, semantics("semantics"), pointee(result(INT))], ATOMIC_FORMAT);

pub const ATOMIC_COMPARE_EXCHANGE: &Shape = &format(
    &[
        ADDRESS,
        SCOPE,
        semantics("equal_semantics"),
        semantics("unequal_semantics"),
        pointee(operand("value", INT)),
        pointee(operand("comparator", INT)),
        pointee(result(INT)),
    ],
    " $memory_scope $equal_semantics $unequal_semantics $*{} : type($pointer)",
);

const BARRIER: [Arg; 3] = [enumerant("execution_scope", EnumKind::Scope), SCOPE, semantics("memory_semantics")];

pub const CONTROL_BARRIER: &Shape = &format(&BARRIER, " $execution_scope, $memory_scope, $memory_semantics{}");
pub const SPLIT_BARRIER: &Shape = &format(&BARRIER, " $execution_scope $memory_scope $memory_semantics{}");
pub const MEMORY_BARRIER: &Shape =
    &format(&[SCOPE, semantics("memory_semantics")], " $memory_scope, $memory_semantics{}");
