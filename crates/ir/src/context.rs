//! The owner of interned strings, types and attributes.

use crate::attributes::AttrEntry;
use crate::interner::Interner;
use crate::types::TypeEntry;
use crate::{Attr, Set, Type, names};
use std::borrow::Cow;
use std::sync::atomic::AtomicBool;
use std::sync::{OnceLock, RwLock};

/// An interned string of bytes. SPIR-V's and MLIR's strings need not be UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Str(pub(crate) u32);

/// Interns strings, types and attributes. Every method takes `&self`, so threads share one context.
pub struct Context {
    strings: Interner<Box<[u8]>>,
    pub(crate) types: Interner<TypeEntry>,
    pub(crate) attributes: Interner<AttrEntry>,
    /// The arrays of one small `i32`, by that number. Most lists of indices are such, and threads would fight for their lock.
    pub(crate) single_indices: [OnceLock<Attr>; 16],
    pub(crate) types_have_symbols: AtomicBool,
    /// Large constants that are known to suit a type, so that each further use costs nothing.
    pub(crate) sound_constants: RwLock<Set<(Attr, Type)>>,
}

impl Default for Context {
    fn default() -> Self {
        Self::new()
    }
}

/// Every handle of the original means the same in the copy.
impl Clone for Context {
    fn clone(&self) -> Self {
        Self {
            strings: self.strings.clone(),
            types: self.types.clone(),
            attributes: self.attributes.clone(),
            single_indices: Default::default(),
            types_have_symbols: self.types_have_symbols().into(),
            sound_constants: RwLock::default(),
        }
    }
}

impl Context {
    pub fn new() -> Self {
        let context = Self {
            strings: Interner::new(),
            types: Interner::new(),
            attributes: Interner::new(),
            single_indices: Default::default(),
            types_have_symbols: AtomicBool::new(false),
            sound_constants: RwLock::default(),
        };
        context.intern_common_types();
        context
    }

    pub fn string(&self, text: impl AsRef<[u8]>) -> Str {
        let text = text.as_ref();
        names::find(text).unwrap_or_else(|| {
            Str(names::COUNT as u32 + self.strings.intern(text, |stored, text| **stored == **text, Box::from))
        })
    }

    #[inline]
    pub fn bytes(&self, string: Str) -> &[u8] {
        match string.well_known_bytes() {
            Some(text) => text,
            None => self.strings.get(string.0 - names::COUNT as u32),
        }
    }

    /// Every string, type and attribute that has been interned, as an attribute. No output may depend on their order.
    pub fn interned(&self) -> impl Iterator<Item = Attr> {
        let strings = self.strings.iter().map(|(index, _)| Attr::string(Str(names::COUNT as u32 + index)));
        let types = self.types.iter().map(|(index, _)| Attr::of_type(Type::from_index(index)));
        self.attributes.iter().map(|(index, _)| Attr::stored(index)).chain(types).chain(strings)
    }

    /// The string as text for a message, with invalid UTF-8 replaced.
    pub fn text(&self, string: Str) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(string))
    }
}
