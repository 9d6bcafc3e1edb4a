//! The attributes of the index dialect.

use crate::arith::attributes::INTEGER_PREDICATES;
use crate::define::{Enumeration, EnumerationDef, Spelling, definitions};
use crate::names::attribute_names;

attribute_names! {
    PRED = "pred",
}

definitions! {
    Index, ENUMERATIONS: [EnumerationDef] as Enumeration;
    IndexPredicate = EnumerationDef::new("cmp_predicate", Spelling::Keyword, INTEGER_PREDICATES);
}
