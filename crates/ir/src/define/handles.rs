//! The attributes, types and enums that dialects define, and the small handles that stand for each definition.

use crate::Dialect;

/// An attribute that is a fixed list of fields, such as `#spirv.vce<…>`. A field that is left out is `None`.
#[derive(Debug)]
pub struct RecordDef {
    /// What follows `#dialect.`; empty for an attribute of the builtin dialect.
    pub mnemonic: &'static str,
    pub fields: &'static [&'static str],
}

/// A type whose parameters are a list of attributes, such as `!llvm.ptr<3>`. See [`crate::TypeKind::Dialect`].
#[derive(Debug)]
pub struct TypeDef {
    /// What follows `!dialect.`.
    pub mnemonic: &'static str,
}

/// An enum or a mask. SPIR-V's own come from the grammar instead, as `EnumKind`.
#[derive(Debug)]
pub struct EnumerationDef {
    pub mnemonic: &'static str,
    pub spelling: Spelling,
    /// For a mask, the text between its parts.
    pub separator: Option<&'static str>,
    /// In a mask, a case of several bits stands for them all if it comes before them.
    pub cases: &'static [(&'static str, u32)],
}

/// How the case `x` of the enum `e` is written: as an attribute, and in the format of an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// `#dialect.e<x>`, and `<x>`.
    Bracketed,
    /// `#dialect<e x>`, and `x`.
    Keyword,
    /// Its number as an `i32`, and `x`.
    I32,
    /// Its number as an `i64`, and `x`.
    I64,
}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name {
            pub dialect: Dialect,
            /// Its place in the dialect's list.
            pub(crate) position: u8,
        }
    )*};
}

handles! {
    /// Stands for a [`RecordDef`].
    Record,
    /// Stands for a [`TypeDef`].
    TypeName,
    /// Stands for an [`EnumerationDef`].
    Enumeration,
    /// Stands for a [`TypeTestDef`](super::TypeTestDef).
    TypeTest,
}

impl RecordDef {
    pub const fn new(mnemonic: &'static str, fields: &'static [&'static str]) -> Self {
        Self { mnemonic, fields }
    }
}

impl EnumerationDef {
    pub const fn new(mnemonic: &'static str, spelling: Spelling, cases: &'static [(&'static str, u32)]) -> Self {
        Self { mnemonic, spelling, separator: None, cases }
    }

    pub const fn mask(self, separator: &'static str) -> Self {
        Self { separator: Some(separator), ..self }
    }

    pub fn named(&self, name: &[u8]) -> Option<u32> {
        self.cases.iter().find(|case| case.0.as_bytes() == name).map(|case| case.1)
    }

    /// The name of a case; empty for a value that is none.
    pub fn name_of(&self, value: u32) -> &'static str {
        self.cases.iter().find(|case| case.1 == value).map_or("", |case| case.0)
    }

    /// The names that spell a value: one for an enum, and one per part for a mask. `None` if no names do.
    pub fn names_of(&self, value: u32) -> Option<smallvec::SmallVec<[&'static str; 4]>> {
        if let Some(&(name, _)) = self.cases.iter().find(|case| case.1 == value) {
            return Some(smallvec::smallvec![name]);
        }
        let (mut names, mut rest) = (smallvec::SmallVec::new(), value);
        for &(name, bits) in self.cases.iter().filter(|_| self.separator.is_some()) {
            if bits != 0 && rest & bits == bits {
                names.push(name);
                rest ^= bits;
            }
        }
        (rest == 0 && value != 0).then_some(names)
    }
}

/// A dialect's list of records, types or enums. Each entry becomes a constant of the handle's type, so its name must
/// be unique among all dialects: `Record::Vce`, `TypeName::LlvmPointer`.
macro_rules! definitions {
    ($dialect:ident, $list:ident: [$def:ty] as $handle:ident; $($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        pub(in crate::dialects) const $list: &[$def] = &[$($value),*];

        const _: () = {
            #[allow(clippy::enum_variant_names, reason = "each name starts with its dialect")]
            enum Position { $($name),* }

            #[allow(non_upper_case_globals)]
            impl $handle {
                $(
                    $(#[$doc])*
                    pub const $name: Self = Self { dialect: $crate::Dialect::$dialect, position: Position::$name as u8 };
                )*
            }
        };
    };
}

/// A dialect's list `TYPE_TESTS`, with a constant for each entry: `NAME = "what a type must be", test;`.
macro_rules! type_tests {
    ($dialect:ident; $($visibility:vis $name:ident = $description:literal, $holds:expr;)*) => {
        pub(in crate::dialects) const TYPE_TESTS: &[$crate::define::TypeTestDef] =
            &[$($crate::define::TypeTestDef { description: $description, holds: $holds }),*];

        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum TestPosition { $($name),* }

        $($visibility const $name: TypeTest = TypeTest { dialect: $crate::Dialect::$dialect, position: TestPosition::$name as u8 };)*
    };
}

pub(crate) use {definitions, type_tests};
