//! The names of the attributes of the scf dialect.

use crate::names::attribute_names;

attribute_names! {
    CASES = "cases",
    UNSIGNED_CMP = "unsignedCmp",
}
