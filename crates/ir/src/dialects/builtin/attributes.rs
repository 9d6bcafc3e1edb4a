//! The builtin attributes that are a list of fields. The others are variants of [`crate::AttrKind`].

use crate::define::{Record, RecordDef, definitions};

definitions! {
    Builtin, RECORDS: [RecordDef] as Record;
    /// `@root::@nested`; the path is an array of symbols.
    NestedSymbol = RecordDef::new("", &["path"]);
    /// `dense_resource<NAME> : TYPE`; the data is a dense array of `i8` that starts with the alignment.
    DenseResource = RecordDef::new("", &["name", "type", "data"]);
    /// An attribute that spirula does not interpret: its text as a string, and its type if it has one.
    Opaque = RecordDef::new("", &["text", "type"]);
    /// See [`super::affine::AffineMap`].
    AffineMap = RecordDef::new("", &["dimensions", "symbols", "results"]);
    /// An operation in an affine map. The last field is there if it holds no dimension.
    AffineExpr = RecordDef::new("", &["operator", "left", "right", "is_symbolic"]);
    /// See [`super::shaped::Strides`].
    Strided = RecordDef::new("", &["strides", "offset"]);
    UnknownLoc = RecordDef::new("", &[]);
    FileLoc = RecordDef::new("", &["file", "line", "column", "end_line", "end_column"]);
    NameLoc = RecordDef::new("", &["name", "child"]);
    CallSiteLoc = RecordDef::new("", &["callee", "caller"]);
    FusedLoc = RecordDef::new("", &["locations", "metadata"]);
}
