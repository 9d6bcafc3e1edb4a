//! The names of values and blocks.

mod joining;

use super::{Parser, Result};
use spirula_grammar::lookup::is_same;
use spirula_ir::syntax::{Reader, Use, Uses};
use spirula_ir::{Block, Map, Region, Type, Value};

/// A name as a small number. The names that printers make up, `%12` and `^bb7`, take no hashing.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Key(u32);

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
    resolved: Map<Value, Value>,
}

pub(super) struct Scopes<'a> {
    keys: Map<&'a [u8], Key>,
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
            keys: Map::default(),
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

    #[inline(always)]
    fn key_of(&mut self, name: &'a [u8]) -> Key {
        let mut next = || {
            self.named_count += 1;
            Key(self.named_count * 2 - 1)
        };
        let digits = name.iter().rev().take(8).take_while(|byte| byte.is_ascii_digit()).count();
        if let ([.., b'_'], suffix @ [_, ..]) = name.split_at(name.len() - digits) {
            let number = suffix.iter().fold(0, |number, digit| number * 10 + usize::from(digit - b'0'));
            if number >= self.by_suffix.len() && (number as u64) < self.number_limit {
                self.by_suffix.resize(number + 1, (&[], Key(0)));
            }
            match self.by_suffix.get_mut(number) {
                Some(free @ ([], _)) => {
                    *free = (name, next());
                    return free.1;
                }
                Some(&mut (first, key)) if is_same(first, name) => return key,
                _ => {}
            }
        }
        *self.keys.entry(name).or_insert_with(next)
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
    /// The name after the `%` or `^` that is next. Digits after `prefix` make an even key, all else an odd one.
    #[inline(always)]
    fn key(&mut self, prefix: &[u8]) -> Result<Key> {
        let start = self.position + 1 + prefix.len();
        let mut number = 0;
        let end = self.digits(start, &mut number);
        let is_plain = end == start + 1 || (start + 2..start + 10).contains(&end) && self.byte_at(start) != b'0';
        if is_plain
            && number < self.scopes.number_limit
            && (prefix.is_empty()
                || self.text[self.position + 1..].starts_with(prefix)
                    && !crate::chars::is_in_local_name(self.byte_at(end)))
        {
            self.seek(end);
            return Ok(Key(number as u32 * 2));
        }
        self.hashed_key()
    }

    #[inline(never)]
    fn hashed_key(&mut self) -> Result<Key> {
        let name = self.prefixed_name()?;
        self.seek(self.position);
        Ok(self.scopes.key_of(name))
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
        Ok(Use { offset: self.position as u32, key: self.key(b"")?.0, index: 0 })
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
        if self.scopes.forward.waiting.is_empty() { Ok(()) } else { self.end_waiting(name, first, count) }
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
        let Forward { waiting, resolved } = &self.scopes.forward;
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
        let (first_use, key, depth) = (self.position as u32, self.key(b"bb")?, self.scopes.depth);
        if let Some(label) = self.scopes.labels.get(key).filter(|label| label.depth == depth) {
            return Ok(label.block);
        }
        let block = self.body.create_block();
        self.scopes.labels.insert(key, Label { block, depth, first_use });
        Ok(block)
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
