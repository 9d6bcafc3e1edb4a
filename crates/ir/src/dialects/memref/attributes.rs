//! The attributes of the memref dialect.

use crate::define::prelude::*;
use crate::names::attribute_names;

attribute_names! {
    CONSTANT = "constant",
    KIND = "kind",
    NONTEMPORAL = "nontemporal",
    PERMUTATION = "permutation",
    REASSOCIATION = "reassociation",
    STATIC_OFFSETS = "static_offsets",
    STATIC_OUTPUT_SHAPE = "static_output_shape",
    STATIC_SIZES = "static_sizes",
    STATIC_STRIDES = "static_strides",
}

/// Two attributes that the loads and stores of the vector dialect have too.
pub const NON_TEMPORAL: Arg = attr("nontemporal", AttrClass::Bool).quietly_defaulting(Attr::bool(false));
pub const ALIGNMENT: Arg = attr("alignment", POWER_OF_TWO).optional();

const POWER_OF_TWO: AttrClass = AttrClass::Test(&AttrTest {
    description: "an i64 that is a power of two",
    holds: |context, attr| {
        context.type_of_attr(attr) == Some(Type::I64) && context.int_bits(attr).is_some_and(u64::is_power_of_two)
    },
});
