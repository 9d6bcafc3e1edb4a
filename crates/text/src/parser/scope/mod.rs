//! The names of values and blocks.

mod joining;

use super::{Parser, Result};
use hashbrown::hash_table::{Entry, HashTable};
use spirula_grammar::lookup::is_same;
use spirula_ir::syntax::{Reader, Use, Uses};
use spirula_ir::{Block, Body, Map, Region, Type, Value};
use std::hash::BuildHasher;

/// A name as a small number. The names that printers make up, `%12` and `^bb7`, take no hashing.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Key(u32);

impl Key {
    /// As the name of a value that stands at an offset.
    #[inline(always)]
    pub fn at(self, offset: usize) -> Use {
        Use { key: self.0, index: 0, offset: offset as u32 }
    }
}

/// The number in a name that ends in `_` and at most seven digits.
#[inline(always)]
fn suffix_of(name: &[u8]) -> Option<usize> {
    let (mut number, mut scale) = (0, 1);
    for &byte in name.iter().rev().take(8) {
        match byte {
            b'0'..=b'9' => (number, scale) = (number + scale * usize::from(byte - b'0'), scale * 10),
            _ => return (byte == b'_' && scale > 1).then_some(number),
        }
    }
    None
}

/// A table whose latest entries can be undone.
struct Table<T> {
    slots: Vec<Option<T>>,
    undo: Vec<(Key, Option<T>)>,
}

impl<T: Copy> Table<T> {
    fn new() -> Self {
        Self { slots: Vec::new(), undo: Vec::new() }
    }

    #[inline]
    fn get(&self, key: Key) -> Option<T> {
        *self.slots.get(key.0 as usize)?
    }

    #[inline]
    fn insert(&mut self, key: Key, entry: T) {
        let index = key.0 as usize;
        if index >= self.slots.len() {
            self.slots.resize(index + 256, None);
        }
        self.undo.push((key, self.slots[index].replace(entry)));
    }

    /// The entries that have not been undone, oldest first.
    fn entries(&self) -> impl Iterator<Item = (Key, T)> {
        self.undo.iter().filter_map(|&(key, _)| Some((key, self.get(key)?)))
    }

    fn undo_to(&mut self, length: usize) {
        for (key, before) in self.undo.drain(length..).rev() {
            self.slots[key.0 as usize] = before;
        }
    }
}

#[derive(Clone, Copy)]
struct Values {
    first: Value,
    count: u32,
    isolation: u32,
}

impl Values {
    #[inline]
    fn nth(self, index: u32) -> Option<Value> {
        (index < self.count).then(|| Value::from_index(self.first.index() + index as usize))
    }
}

#[derive(Clone, Copy)]
struct Label {
    block: Block,
    depth: u32,
    first_use: u32,
}

/// The values of one body that were used before their definition.
#[derive(Default)]
pub(super) struct Forward {
    /// A placeholder and its first use, by name and result number.
    waiting: Map<(Key, u32), (Value, u32)>,
    /// A bit for each name that has been waiting. It spares most definitions the lookup.
    marks: u64,
    resolved: Map<Value, Value>,
}

fn mark_of(key: u32) -> u64 {
    1 << (key % 61)
}

pub(super) struct Scopes<'a> {
    keys: HashTable<(&'a [u8], Key)>,
    hasher: foldhash::fast::RandomState,
    /// The first name that ended in `_` and each number. A printer gives each such number to one name.
    by_suffix: Vec<(&'a [u8], Key)>,
    named_count: u32,
    /// Numbers from here on are hashed, so that the tables stay in proportion to the text.
    number_limit: u64,
    values: Table<Values>,
    labels: Table<Label>,
    /// How many isolated regions, and how many regions of any kind, are open.
    isolation: u32,
    depth: u32,
    forward: Forward,
    /// In a piece of a function, the name of each value that it has defined, at any depth.
    every_definition: Option<Vec<Key>>,
}

/// The state to go back to when a region ends.
pub(super) struct Mark {
    values: usize,
    labels: usize,
}

impl<'a> Scopes<'a> {
    pub fn new(text_size: usize) -> Self {
        Self {
            keys: HashTable::new(),
            hasher: Default::default(),
            by_suffix: Vec::new(),
            named_count: 0,
            number_limit: 1024 + text_size as u64 / 32,
            values: Table::new(),
            labels: Table::new(),
            isolation: 0,
            depth: 0,
            forward: Forward::default(),
            every_definition: None,
        }
    }

    fn new_key(named_count: &mut u32) -> Key {
        *named_count += 1;
        Key(*named_count * 2 - 1)
    }

    #[inline(always)]
    fn key_of(&mut self, name: &'a [u8]) -> Key {
        let suffix = suffix_of(name);
        match suffix.and_then(|number| self.by_suffix.get(number)) {
            Some(&(first, key)) if is_same(first, name) => key,
            _ => self.other_key(name, suffix),
        }
    }

    #[inline(never)]
    fn other_key(&mut self, name: &'a [u8], suffix: Option<usize>) -> Key {
        if let Some(number) = suffix.filter(|&number| (number as u64) < self.number_limit) {
            if number >= self.by_suffix.len() {
                self.by_suffix.resize(number + 1, (&[], Key(0)));
            }
            if let free @ ([], _) = &mut self.by_suffix[number] {
                *free = (name, Self::new_key(&mut self.named_count));
                return free.1;
            }
        }
        match self.keys.entry(
            self.hasher.hash_one(name),
            |&(known, _)| is_same(known, name),
            |&(known, _)| self.hasher.hash_one(known),
        ) {
            Entry::Occupied(known) => known.get().1,
            Entry::Vacant(free) => free.insert((name, Self::new_key(&mut self.named_count))).get().1,
        }
    }

    #[inline(always)]
    fn own_label(&self, key: Key) -> Option<Label> {
        self.labels.get(key).filter(|label| label.depth == self.depth)
    }

    /// The block that has been given this name in the innermost region.
    pub fn own_block(&self, key: Key) -> Option<Block> {
        self.own_label(key).map(|label| label.block)
    }

    /// The same, made now if this use at `offset` is the first.
    #[inline(always)]
    pub fn block_named(&mut self, key: Key, offset: u32, body: &mut Body) -> Block {
        self.own_block(key).unwrap_or_else(|| {
            let block = body.create_block();
            self.labels.insert(key, Label { block, depth: self.depth, first_use: offset });
            block
        })
    }

    pub fn open_region(&mut self) -> Mark {
        self.depth += 1;
        Mark { values: self.values.undo.len(), labels: self.labels.undo.len() }
    }

    /// Hides the values so far, until [`Self::leave_isolation`] gets the result back.
    pub fn isolate(&mut self) -> Forward {
        self.isolation += 1;
        std::mem::take(&mut self.forward)
    }

    pub fn leave_isolation(&mut self, outer: Forward) {
        self.isolation -= 1;
        self.forward = outer;
    }

    #[inline]
    fn visible(&self, key: Key) -> Option<Values> {
        self.values.get(key).filter(|values| values.isolation == self.isolation)
    }
}

impl Parser<'_> {
    /// The name after the `%` or `^` at an offset, and the offset after it. Digits after `prefix` make an even key, all
    /// else an odd one.
    #[inline(always)]
    pub(super) fn key_at(&mut self, at: usize, prefix: &[u8]) -> Option<(Key, usize)> {
        let start = at + 1 + prefix.len();
        let mut number = 0;
        let end = self.digits(start, &mut number);
        let is_plain = end == start + 1 || (start + 2..start + 10).contains(&end) && self.byte_at(start) != b'0';
        if is_plain
            && number < self.scopes.number_limit
            && (prefix.is_empty()
                || self.text[at + 1..].starts_with(prefix) && !crate::chars::is_in_local_name(self.byte_at(end)))
        {
            return Some((Key(number as u32 * 2), end));
        }
        let (key, length) = self.hashed_key(at);
        (length > 0).then_some((key, at + 1 + length))
    }

    /// With the length of the name, which is 0 if there is none.
    #[inline(never)]
    fn hashed_key(&mut self, at: usize) -> (Key, usize) {
        let name = self.name_after(at);
        (if name.is_empty() { Key(0) } else { self.scopes.key_of(name) }, name.len())
    }

    #[inline(always)]
    fn key(&mut self, prefix: &[u8]) -> Result<Key> {
        let Some((key, end)) = self.key_at(self.position, prefix) else { return self.missing_name() };
        self.seek(end);
        Ok(key)
    }

    /// The name at an offset, with its `%` or `^`, for a message.
    fn name_at(&self, position: usize) -> String {
        self.text[position..self.end_of(position + 1, crate::chars::is_in_local_name)].escape_ascii().to_string()
    }

    /// `%name`, where a value is defined.
    #[inline(always)]
    pub fn value_name(&mut self) -> Result<Use> {
        if self.peek() != b'%' {
            return Err(self.missing("a value, which starts with '%'"));
        }
        let offset = self.position;
        Ok(self.key(b"")?.at(offset))
    }

    /// `%name` or `%name#1`.
    #[inline(always)]
    pub fn operand(&mut self) -> Result<Use> {
        let mut operand = self.value_name()?;
        if self.peek() == b'#' && self.byte_at(self.position + 1).is_ascii_digit() {
            self.position += 1;
            operand.index = self.word32()?;
        }
        Ok(operand)
    }

    /// Appends any number of operands with commas between them. It leaves a comma that something else follows.
    #[inline]
    pub fn operands(&mut self, uses: &mut Uses) -> Result {
        if self.peek() != b'%' {
            return Ok(());
        }
        loop {
            uses.push(self.operand()?);
            let comma = self.position;
            if !self.eat(b',') || self.peek() != b'%' {
                self.position = comma;
                return Ok(());
            }
        }
    }

    /// The value that an operand names, if it is defined by now.
    #[inline]
    pub fn defined(&self, operand: Use) -> Option<Value> {
        self.scopes.visible(Key(operand.key))?.nth(operand.index)
    }

    /// The value that an operand names, which must have this type.
    #[inline]
    pub fn resolve(&mut self, operand: Use, ty: Type) -> Result<Value> {
        match self.defined(operand) {
            Some(value) if self.body.type_of(value) == ty => Ok(value),
            _ => self.resolve_slowly(operand, ty),
        }
    }

    #[cold]
    fn resolve_slowly(&mut self, operand: Use, ty: Type) -> Result<Value> {
        let position = operand.position();
        let value = match (self.defined(operand), self.scopes.visible(Key(operand.key))) {
            (Some(value), _) => value,
            (None, Some(Values { count, .. })) => {
                let name = self.name_at(position);
                return self.fail_at(position, format!("'{name}' has no result #{}: it has {count}", operand.index));
            }
            (None, None) => {
                self.scopes.forward.marks |= mark_of(operand.key);
                let entry = self.scopes.forward.waiting.entry((Key(operand.key), operand.index));
                entry.or_insert_with(|| (self.body.placeholder(ty), operand.offset)).0
            }
        };
        self.check_type(position, self.body.type_of(value), ty).map(|()| value)
    }

    fn check_type(&self, position: usize, defined: Type, used: Type) -> Result {
        if defined == used {
            return Ok(());
        }
        let (name, defined, used) = (self.name_at(position), self.describe(defined), self.describe(used));
        self.fail_at(position, format!("'{name}' has the type '{defined}', but is used as '{used}'"))
    }

    /// Gives a name to `count` consecutive values.
    #[inline(always)]
    pub(super) fn define(&mut self, name: Use, first: Value, count: u32) -> Result {
        if self.scopes.visible(Key(name.key)).is_some() {
            return self.defined_twice(name.position());
        }
        self.scopes.values.insert(Key(name.key), Values { first, count, isolation: self.scopes.isolation });
        if let Some(defined) = &mut self.scopes.every_definition {
            defined.push(Key(name.key));
        }
        if self.scopes.forward.marks & mark_of(name.key) == 0 { Ok(()) } else { self.end_waiting(name, first, count) }
    }

    #[cold]
    fn defined_twice<T>(&self, position: usize) -> Result<T> {
        self.fail_at(position, format!("'{}' is defined twice", self.name_at(position)))
    }

    /// Notes what the earlier uses of a name that has just been defined stand for.
    #[inline(never)]
    fn end_waiting(&mut self, name: Use, first: Value, count: u32) -> Result {
        for index in 0..count {
            if let Some((placeholder, _)) = self.scopes.forward.waiting.remove(&(Key(name.key), index)) {
                let value = Value::from_index(first.index() + index as usize);
                self.check_type(name.position(), self.body.type_of(value), self.body.type_of(placeholder))?;
                self.scopes.forward.resolved.insert(placeholder, value);
            }
        }
        Ok(())
    }

    /// Replaces the placeholders of a finished body.
    pub(super) fn resolve_forward_uses(&mut self) -> Result {
        let Forward { waiting, resolved, .. } = &self.scopes.forward;
        if let Some(position) = waiting.values().map(|&(_, position)| position as usize).min() {
            return self.fail_at(position, format!("'{}' is not defined here", self.name_at(position)));
        }
        if !resolved.is_empty() {
            self.body.map_operands(|value| resolved.get(&value).copied().unwrap_or(value));
        }
        Ok(())
    }

    /// `^name`. The block is in no region until its definition.
    #[inline]
    pub fn label(&mut self) -> Result<Block> {
        if self.peek() != b'^' {
            return Err(self.missing("a block, which starts with '^'"));
        }
        let (offset, key) = (self.position as u32, self.key(b"bb")?);
        Ok(self.scopes.block_named(key, offset, &mut self.body))
    }

    pub(super) fn define_label(&mut self, region: Region) -> Result<Block> {
        let (position, block) = (self.position, self.label()?);
        if self.body.region_of(block).is_some() {
            return self.defined_twice(position);
        }
        self.body.append_block(region, block);
        Ok(block)
    }

    /// Forgets the names of a region, all of whose blocks must be defined by now.
    pub(super) fn close_region(&mut self, mark: Mark) -> Result {
        let labels = &self.scopes.labels;
        let mut own = labels.undo[mark.labels..].iter().filter_map(|&(key, _)| labels.get(key));
        if let Some(Label { first_use, .. }) = own.find(|label| self.body.region_of(label.block).is_none()) {
            let position = first_use as usize;
            return self.fail_at(position, format!("this region has no block '{}'", self.name_at(position)));
        }
        self.scopes.depth -= 1;
        self.scopes.labels.undo_to(mark.labels);
        self.scopes.values.undo_to(mark.values);
        Ok(())
    }
}
