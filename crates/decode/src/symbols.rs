//! Unique names for symbols and identified structs.
//!
//! In a binary, names are optional and may repeat. In the IR, a symbol is referred to by its name, so each needs one
//! that no other has.

use spirula_ir::{Context, Map, Str, limits};
use std::collections::hash_map::Entry;

/// One space of names.
#[derive(Default)]
pub struct Namer {
    /// Each name in use, and the last suffix that was tried on it.
    taken: Map<Str, u32>,
    ordinals: Map<&'static str, u32>,
}

impl Namer {
    /// `wanted` if it is free, or else with the first free suffix. A very long name is cut short.
    pub fn unique(&mut self, context: &Context, wanted: Str) -> Str {
        let wanted = context.bytes(wanted).get(..limits::REPEATED_NAME).map_or(wanted, |start| context.string(start));
        let mut name = wanted;
        while self.taken.contains_key(&name) {
            let suffix = self.taken.entry(wanted).or_default();
            *suffix += 1;
            name = context.string([context.bytes(wanted), format!("_{suffix}").as_bytes()].concat());
        }
        self.taken.insert(name, 0);
        name
    }

    /// A name for something that has none. It holds the id if one is given; otherwise it counts the things
    /// of its kind, so that the text does not depend on how the binary was numbered.
    pub fn made_up(&mut self, context: &Context, kind: &'static str, mut id: Option<u32>) -> Str {
        loop {
            let number = id.take().unwrap_or_else(|| {
                let next = self.ordinals.entry(kind).or_default();
                std::mem::replace(next, *next + 1)
            });
            let name = context.string(format!("spirv_{kind}_{number}"));
            if let Entry::Vacant(free) = self.taken.entry(name) {
                free.insert(0);
                return name;
            }
        }
    }
}

/// A name as a bare identifier, which is all that a struct's may be.
pub fn as_identifier(name: &[u8]) -> Vec<u8> {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.');
    let needs_start =
        name.first().is_some_and(|&first| is_allowed(first) && !first.is_ascii_alphabetic() && first != b'_');
    let start = needs_start.then_some(b'_');
    start.into_iter().chain(name.iter().map(|&byte| if is_allowed(byte) { byte } else { b'_' })).collect()
}
