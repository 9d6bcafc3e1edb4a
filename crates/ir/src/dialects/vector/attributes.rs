//! The enums of the vector dialect, and the names of its attributes.

use crate::builtin::type_tests::is_float;
use crate::define::{Enumeration, EnumerationDef, Spelling, definitions};
use crate::names::attribute_names;
use crate::{Context, Type, TypeKind};

attribute_names! {
    IN_BOUNDS = "in_bounds",
    INDEXING_MAPS = "indexing_maps",
    ITERATOR_TYPES = "iterator_types",
    KIND = "kind",
    MASK = "mask",
    MASK_DIM_SIZES = "mask_dim_sizes",
    OFFSETS = "offsets",
    PERMUTATION = "permutation",
    PERMUTATION_MAP = "permutation_map",
    PUNCTUATION = "punctuation",
    REDUCTION_DIMS = "reduction_dims",
    SIZES = "sizes",
    STATIC_POSITION = "static_position",
    STRIDES = "strides",
    STRING_LITERAL = "stringLiteral",
}

definitions! {
    Vector, ENUMERATIONS: [EnumerationDef] as Enumeration;
    /// How a reduction combines two elements.
    Combining = EnumerationDef::new("kind", Spelling::Bracketed, &[
        ("add", 0), ("mul", 1), ("minui", 2), ("minsi", 3), ("minnumf", 4), ("maxui", 5), ("maxsi", 6), ("maxnumf", 7),
        ("and", 8), ("or", 9), ("xor", 10), ("minimumf", 11), ("maximumf", 12),
    ]);
    Iterator = EnumerationDef::new("iterator_type", Spelling::Bracketed, &[("parallel", 0), ("reduction", 1)]);
    Punctuation = EnumerationDef::new("punctuation", Spelling::Bracketed, &[
        ("no_punctuation", 0), ("newline", 1), ("comma", 2), ("open", 3), ("close", 4),
    ]);
}

/// Whether elements of a type can be combined in the way that has this name. The gpu dialect has the same names.
pub fn combines(context: &Context, kind: &str, element: Type) -> bool {
    let is_integer = element == Type::INDEX || matches!(context[element], TypeKind::Int { .. });
    match kind {
        "add" | "mul" => is_integer || is_float(context, element),
        _ if kind.ends_with('f') => is_float(context, element),
        _ => is_integer,
    }
}
