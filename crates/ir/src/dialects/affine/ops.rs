//! The op table of the affine dialect.

use crate::builtin::type_tests::*;
use crate::define::ops;
use crate::define::prelude::*;
use crate::names::attribute_names;

attribute_names! {
    MAP = "map",
}

const USE_OF_MAP: &Shape = &custom(&[attr("map", AFFINE_MAP), INDICES, INDEX_RESULT]);

ops! {
    dialect Affine;
    Apply = "affine.apply", USE_OF_MAP, [PURE];
    Min = "affine.min", USE_OF_MAP, [PURE];
    Max = "affine.max", USE_OF_MAP, [PURE];
}
