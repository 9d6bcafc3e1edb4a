//! The enums of the arith dialect, and the names of its attributes.

use crate::Attr;
use crate::define::prelude::{Arg, case};
use crate::define::{Enumeration, EnumerationDef, Spelling, definitions};
use crate::names::attribute_names;

attribute_names! {
    FASTMATH = "fastmath",
    IS_EXACT = "isExact",
    OVERFLOW_FLAGS = "overflowFlags",
    PREDICATE = "predicate",
    ROUNDING_MODE = "roundingmode",
}

/// The bits of `#arith.fastmath`.
pub mod fast_math {
    pub const NO_NAN: u32 = 2;
    pub const NO_INFINITY: u32 = 4;
}

/// The bits of `#arith.overflow`.
pub mod overflow {
    pub const NO_SIGNED_WRAP: u32 = 1;
    pub const NO_UNSIGNED_WRAP: u32 = 2;
}

/// The index dialect has the same.
pub const INTEGER_PREDICATES: &[(&str, u32)] = &[
    ("eq", 0),
    ("ne", 1),
    ("slt", 2),
    ("sle", 3),
    ("sgt", 4),
    ("sge", 5),
    ("ult", 6),
    ("ule", 7),
    ("ugt", 8),
    ("uge", 9),
];

definitions! {
    Arith, ENUMERATIONS: [EnumerationDef] as Enumeration;
    FastMath = EnumerationDef::new("fastmath", Spelling::Bracketed, &[
        ("none", 0), ("fast", 127), ("reassoc", 1), ("nnan", fast_math::NO_NAN), ("ninf", fast_math::NO_INFINITY),
        ("nsz", 8), ("arcp", 16), ("contract", 32), ("afn", 64),
    ]).mask(",");
    Overflow = EnumerationDef::new("overflow", Spelling::Bracketed, &[
        ("none", 0), ("nsw", overflow::NO_SIGNED_WRAP), ("nuw", overflow::NO_UNSIGNED_WRAP),
    ]).mask(", ");
    IntegerPredicate = EnumerationDef::new("cmpi_predicate", Spelling::I64, INTEGER_PREDICATES);
    FloatPredicate = EnumerationDef::new("cmpf_predicate", Spelling::I64, &[
        ("false", 0), ("oeq", 1), ("ogt", 2), ("oge", 3), ("olt", 4), ("ole", 5), ("one", 6), ("ord", 7),
        ("ueq", 8), ("ugt", 9), ("uge", 10), ("ult", 11), ("ule", 12), ("une", 13), ("uno", 14), ("true", 15),
    ]);
    Rounding = EnumerationDef::new("rounding_mode", Spelling::I32, &[
        ("to_nearest_even", 0), ("downward", 1), ("upward", 2), ("toward_zero", 3), ("to_nearest_away", 4),
    ]);
    /// What `memref.atomic_rmw` does.
    AtomicKind = EnumerationDef::new("atomic_kind", Spelling::I64, &[
        ("addf", 0), ("addi", 1), ("andi", 2), ("assign", 3), ("maximumf", 4), ("maxnumf", 5), ("maxs", 6), ("maxu", 7),
        ("minimumf", 8), ("minnumf", 9), ("mins", 10), ("minu", 11), ("mulf", 12), ("muli", 13), ("ori", 14), ("xori", 15),
    ]);
}

/// The attribute that the float ops of several dialects have.
pub const FAST_MATH: Arg = case("fastmath", Enumeration::FastMath).defaulting(Attr::case(Enumeration::FastMath, 0));
