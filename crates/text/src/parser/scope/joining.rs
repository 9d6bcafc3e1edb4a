//! The names of a piece of a function that another thread has read, as the main parser takes them over.

use super::{Key, Label, Parser, Scopes, Values};
use spirula_ir::{Appended, Block, Value};

/// What a piece has in common with the text before it. Each pair has the piece's own first.
pub struct Shared {
    pub blocks: Vec<(Block, Block)>,
    pub values: Vec<(Value, Value)>,
    /// For each name of the piece that is no plain number, its key in the main parser.
    keys: Vec<Key>,
}

impl Shared {
    fn key(&self, key: Key) -> Key {
        if key.0.is_multiple_of(2) { key } else { self.keys[key.0 as usize / 2] }
    }
}

impl<'a> Scopes<'a> {
    pub fn start_piece(&mut self) {
        self.every_definition = Some(Vec::new());
    }

    /// The names that are no plain numbers, in the order of their keys.
    fn names(&self) -> Vec<&'a [u8]> {
        let mut names = vec![&[][..]; self.named_count as usize];
        let by_suffix = self.by_suffix.iter().copied().filter(|(name, _)| !name.is_empty());
        for (name, key) in self.keys.iter().copied().chain(by_suffix) {
            names[key.0 as usize / 2] = name;
        }
        names
    }

    /// Defines here the values and the labels that are in scope at the end of a piece.
    pub fn take_over(&mut self, piece: &Self, shared: &Shared, appended: &Appended) {
        for (key, Values { first, count, .. }) in piece.values.entries() {
            self.values
                .insert(shared.key(key), Values { first: appended.value(first), count, isolation: self.isolation });
        }
        for (key, label) in piece.labels.entries() {
            if self.own_label(shared.key(key)).is_none() {
                self.labels
                    .insert(shared.key(key), Label { block: appended.block(label.block), depth: self.depth, ..label });
            }
        }
    }
}

impl Parser<'_> {
    /// `None` if the piece defines a name again, or uses a value that is not defined by now with the type that it expects.
    pub(in crate::parser) fn shared_with(&mut self, piece: &mut Self) -> Option<Shared> {
        let keys = piece.scopes.names().into_iter().map(|name| self.scopes.key_of(name)).collect();
        let mut shared = Shared { blocks: Vec::new(), values: Vec::new(), keys };
        let is_new = |&key: &Key| self.scopes.visible(shared.key(key)).is_none();
        if !self.scopes.forward.waiting.is_empty() || !piece.scopes.every_definition.as_ref()?.iter().all(is_new) {
            return None;
        }
        for ((key, index), (placeholder, _)) in piece.scopes.forward.waiting.drain() {
            let value = self.scopes.visible(shared.key(key))?.nth(index)?;
            (self.body.type_of(value) == piece.body.type_of(placeholder)).then_some(())?;
            shared.values.push((placeholder, value));
        }
        for (key, theirs) in piece.scopes.labels.entries() {
            let Some(ours) = self.scopes.own_label(shared.key(key)) else { continue };
            (self.body.region_of(ours.block).is_none() || piece.body.region_of(theirs.block).is_none()).then_some(())?;
            shared.blocks.push((theirs.block, ours.block));
        }
        piece.resolve_forward_uses().ok()?;
        Some(shared)
    }
}
