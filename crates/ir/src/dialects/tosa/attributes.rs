//! The enums, the record and the type of the tosa dialect, and the names of its attributes. The cases of an enum have
//! the numbers that SPIR-V's instruction set gives them.

use crate::define::{Enumeration, EnumerationDef, Record, RecordDef, Spelling, TypeDef, TypeName, definitions};
use crate::names::attribute_names;

attribute_names! {
    ACC_TYPE = "acc_type",
    DOMAIN_NAME = "domain_name",
    IMPLEMENTATION_ATTRS = "implementation_attrs",
    INPUT_UNSIGNED = "input_unsigned",
    OPERATOR_NAME = "operator_name",
}

pub const PROPAGATE: u32 = 1;
pub const IGNORE: u32 = 2;
pub const NEAREST_NEIGHBOR: u32 = 1;
pub const BILINEAR: u32 = 2;
pub const SINGLE_ROUND: u32 = 1;
pub const INEXACT_ROUND: u32 = 2;
pub const DOUBLE_ROUND: u32 = 3;

definitions! {
    Tosa, ENUMERATIONS: [EnumerationDef] as Enumeration;
    NanMode = EnumerationDef::new("nan_mode", Spelling::Bracketed, &[("PROPAGATE", PROPAGATE), ("IGNORE", IGNORE)]);
    ResizeMode = EnumerationDef::new("resize_mode", Spelling::Bracketed, &[("NEAREST_NEIGHBOR", NEAREST_NEIGHBOR), ("BILINEAR", BILINEAR)]);
    RescaleRounding = EnumerationDef::new("rounding_mode", Spelling::Bracketed, &[
        ("SINGLE_ROUND", SINGLE_ROUND), ("INEXACT_ROUND", INEXACT_ROUND), ("DOUBLE_ROUND", DOUBLE_ROUND),
    ]);
}

definitions! {
    Tosa, RECORDS: [RecordDef] as Record;
    /// Two strings, and two arrays of strings.
    TosaTargetEnv = RecordDef::new("target_env", &["specification_version", "level", "profiles", "extensions"]);
}

definitions! {
    Tosa, TYPES: [TypeDef] as TypeName;
    /// `!tosa.shape<3>`: so many numbers, which are known when the model is compiled.
    TosaShape = TypeDef { mnemonic: "shape" };
}
