//! The names of the attributes of the cf dialect.

use crate::names::attribute_names;

attribute_names! {
    CASE_VALUES = "case_values",
    MSG = "msg",
}
