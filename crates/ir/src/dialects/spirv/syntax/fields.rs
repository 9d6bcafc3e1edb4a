//! The syntax of the `#spirv.…` attributes whose fields are written `name = value`.

use crate::{Attr, Context, Record};
use spirula_grammar::EnumKind;

/// How a field's value is written.
#[derive(Clone, Copy)]
pub enum Field {
    Signed,
    Unsigned,
    /// `[1, 2]`, kept as a dense array.
    Numbers,
    Bool,
    Array,
    String,
    Type,
    /// `<Name>`
    Enum(EnumKind),
    BareEnum(EnumKind),
}

/// The syntax of each field, and whether fields may be left out. `None` for a record with other syntax.
pub fn keyed_fields(record: Record) -> Option<(&'static [Field], bool)> {
    use Field::*;
    const SCOPE: Field = Enum(EnumKind::Scope);
    Some(match record {
        Record::ResourceLimits => (&[Signed, Signed, Array, Signed, Signed, Signed, Array, Array], true),
        Record::EntryPointAbi => (&[Numbers, Signed, Signed], true),
        Record::CooperativeMatrixPropertiesKhr => {
            (&[Unsigned, Unsigned, Unsigned, Type, Type, Type, Type, Bool, SCOPE], false)
        }
        Record::CooperativeMatrixPropertiesNv => (&[Signed, Signed, Signed, Type, Type, Type, Type, SCOPE], false),
        Record::Linkage => (&[String, Enum(EnumKind::LinkageType)], false),
        Record::CacheControlLoad => (&[Unsigned, BareEnum(EnumKind::LoadCacheControl)], false),
        Record::CacheControlStore => (&[Unsigned, BareEnum(EnumKind::StoreCacheControl)], false),
        _ => return None,
    })
}

/// The values that the first fields of `#spirv.resource_limits` have when they are left out.
pub fn default_limits(context: &Context) -> [Attr; 4] {
    [Attr::i32(16384), Attr::i32(128), context.i32_array(&[128, 128, 64]), Attr::i32(32)]
}
