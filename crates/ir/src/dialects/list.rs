//! The list of dialects. A new dialect is a line here, and a `pub mod` in `mod.rs`.

/// Hands the list to a macro, as `Variant module,`. SPIR-V comes first, so that the numbers of its ops are the same
/// whichever other dialects are built.
macro_rules! with_dialects {
    ($then:ident) => {
        $then! {
            Spirv spirv,
            Builtin builtin,
            #[cfg(feature = "all-dialects")] Arith arith,
            #[cfg(feature = "all-dialects")] Affine affine,
            #[cfg(feature = "all-dialects")] Cf cf,
            #[cfg(feature = "all-dialects")] Complex complex,
            #[cfg(feature = "all-dialects")] Gpu gpu,
            #[cfg(feature = "all-dialects")] Index index,
            #[cfg(feature = "all-dialects")] Math math,
            #[cfg(feature = "all-dialects")] Memref memref,
            #[cfg(feature = "all-dialects")] Scf scf,
            #[cfg(feature = "all-dialects")] Tensor tensor,
            #[cfg(feature = "all-dialects")] Ub ub,
            #[cfg(feature = "all-dialects")] Vector vector,
            #[cfg(feature = "all-dialects")] Func func,
            #[cfg(feature = "all-dialects")] Llvm llvm,
            #[cfg(feature = "all-dialects")] Quant quant,
            #[cfg(feature = "all-dialects")] Tosa tosa,
        }
    };
}
pub(super) use with_dialects;

macro_rules! dialect_enum {
    ($($(#[$cfg:meta])* $variant:ident $module:ident,)*) => {
        /// A namespace of ops, types and attributes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Dialect {
            $($(#[$cfg])* $variant,)*
        }

        impl Dialect {
            pub const ALL: &[Self] = &[$($(#[$cfg])* Self::$variant),*];

            /// What the names of its ops start with, before the dot.
            pub const fn name(self) -> &'static str {
                match self { $($(#[$cfg])* Self::$variant => stringify!($module),)* }
            }
        }
    };
}
with_dialects!(dialect_enum);

impl Dialect {
    pub fn named(name: &[u8]) -> Option<Self> {
        Self::ALL.iter().copied().find(|dialect| dialect.name().as_bytes() == name)
    }

    /// The dialect that a name such as `spirv.target_env` starts with, and the rest of the name after the dot.
    pub fn split(name: &[u8]) -> Option<(Self, &[u8])> {
        let dot = name.iter().position(|&byte| byte == b'.')?;
        Some((Self::named(&name[..dot])?, &name[dot + 1..]))
    }
}
