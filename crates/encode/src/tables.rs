//! What the writer remembers of the types, constants, symbols and anchors that it has met, so that each is written once.

use crate::numbers::Numbers;
use crate::sections::Section;
use smallvec::SmallVec;
use spirula_ir::{Attr, Map, Op, Set, SideTable, Str, Type};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum TypeState {
    #[default]
    Absent,
    Started,
    /// A pointer that has its `OpTypeForwardPointer`, and can be used before it is declared.
    Forward,
    Declared,
}

#[derive(Default)]
pub struct Types {
    /// How far each type has come, and its id.
    pub entries: SideTable<Type, (TypeState, u32)>,
    /// How many declarations are under way.
    pub open: usize,
    /// Forward pointers to declare once none is.
    pub postponed: Vec<Type>,
    /// The `spirv.Name` ops of each type. They are written with it, so that names follow the order of declarations.
    pub names: Map<Type, SmallVec<[Op; 1]>>,
    /// Structs that gain `Block`, and whether even as a member of another.
    pub blocks: Vec<(Type, bool)>,
    pub members: Set<Type>,
}

#[derive(Default)]
pub struct Constants {
    /// Scalars of one word, with their type's id. There are few such types.
    pub narrow: Vec<(u32, Numbers)>,
    /// How many numbers to make room for when the next list comes.
    pub expected: usize,
    /// Composites and nulls.
    pub others: Map<(Type, Attr), u32>,
    /// Composites of one repeated scalar.
    pub splats: Map<(Type, u64), u32>,
    /// The id of the type of each graph constant, by its number.
    pub graph_types: Map<u32, u32>,
    pub expanded: u64,
}

impl Constants {
    #[inline(always)]
    pub fn numbers(&mut self, type_id: u32) -> &mut Numbers {
        let place = self.narrow.iter().position(|entry| entry.0 == type_id).unwrap_or_else(|| {
            self.narrow.push((type_id, Numbers::default()));
            self.narrow.len() - 1
        });
        &mut self.narrow[place].1
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum GlobalState {
    #[default]
    Waiting,
    Started,
    Written,
}

#[derive(Default)]
pub struct Symbols {
    pub by_name: Map<Str, Op>,
    /// How far each op of the module has come, and its id or 0.
    pub entries: SideTable<Op, (GlobalState, u32)>,
    /// Where the latest function or graph went. Debug instructions that follow it in the text follow it there.
    pub latest_routine: Option<Section>,
}

#[derive(Default)]
pub struct Anchors {
    /// Each anchor's id, and whether a value or a block has taken it.
    pub ids: Map<Attr, (u32, bool)>,
    /// The names that something has as its anchor, and whether that is a block. Found when first needed.
    pub placed: Option<Map<Attr, bool>>,
    /// The labels of blocks that were named before they were written. A second run, which takes ids in the same
    /// order, starts with these.
    pub late_labels: Map<Attr, u32>,
}

impl Anchors {
    pub fn place(&mut self, name: Attr, id: u32) {
        self.ids.entry(name).or_insert((id, true));
    }

    /// The id that an earlier use has given to an anchored value. Of several copies, only the first gets it.
    pub fn claim(&mut self, name: Attr) -> Option<u32> {
        let (id, is_taken) = self.ids.get_mut(&name)?;
        (!std::mem::replace(is_taken, true)).then_some(*id)
    }

    /// A block has its label before its terminator tells its anchor, so it cannot take an earlier use's id.
    pub fn place_label(&mut self, name: Attr, label: u32) {
        match self.claim(name) {
            Some(_) => _ = self.late_labels.insert(name, label),
            None => self.place(name, label),
        }
    }
}
