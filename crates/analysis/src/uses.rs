//! Who uses each value.
//!
//! A body keeps no use lists, because reading and writing need none. A pass that only asks whether a value is used takes
//! [`used_values`]. One that needs the users builds [`UseLists`], and may keep them up to date as it changes the body.

use spirula_ir::{Arena, Body, Op, SideTable, Value, keys};

/// For each value, whether it is an operand of an op that is in a block.
pub fn used_values(body: &Body) -> SideTable<Value, bool> {
    let mut is_used = SideTable::sized(body.value_count(), false);
    for op in (0..body.op_count()).map(Op::from_index).filter(|&op| body.block_of(op).is_some()) {
        body.operands(op).iter().for_each(|&operand| is_used[operand] = true);
    }
    is_used
}

/// One use of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OperandSlot {
    pub user: Op,
    /// Among all of the user's operands, the arguments of its successors included.
    pub position: u32,
}

impl OperandSlot {
    #[inline]
    fn holds(self, body: &Body, value: Value) -> bool {
        body.operands(self.user).get(self.position as usize) == Some(&value) && body.block_of(self.user).is_some()
    }
}

keys! {
    Link,
}

#[derive(Clone, Copy, Default)]
struct List {
    count: u32,
    first: Option<Link>,
}

/// A linked list of uses for each value, newest first. Removing a use only counts it: its link stays in the list, and
/// is skipped because the body no longer agrees with it.
#[derive(Default)]
pub struct UseLists {
    lists: SideTable<Value, List>,
    links: Arena<Link, (OperandSlot, Option<Link>)>,
}

impl UseLists {
    pub fn new(body: &Body) -> Self {
        let mut uses = Self::default();
        uses.links.reserve(body.op_count() * 2);
        uses.recount(body);
        uses
    }

    /// Builds the lists anew.
    pub fn recount(&mut self, body: &Body) {
        self.links.clear();
        self.lists.reset(body.value_count());
        body.walk(Body::ROOT).for_each(|op| self.add(op, body.operands(op)));
    }

    #[inline]
    pub fn count(&self, value: Value) -> u32 {
        self.lists[value].count
    }

    /// How many uses were ever added.
    pub fn link_count(&self) -> usize {
        self.links.len()
    }

    /// The uses of a value. One that was removed and added again comes twice.
    pub fn of(&self, body: &Body, value: Value) -> impl Iterator<Item = OperandSlot> {
        let links = std::iter::successors(self.lists[value].first, |&link| self.links[link].1);
        links.map(|link| self.links[link].0).filter(move |slot| slot.holds(body, value))
    }

    /// Notes all the operands of an op.
    #[inline]
    pub fn add(&mut self, user: Op, operands: &[Value]) {
        for (position, &operand) in (0..).zip(operands) {
            let list = &mut self.lists[operand];
            let link = self.links.push((OperandSlot { user, position }, list.first));
            *list = List { count: list.count + 1, first: Some(link) };
        }
    }

    /// Notes that one use of a value is gone, and gives how many are left.
    #[inline]
    pub fn remove(&mut self, value: Value) -> u32 {
        let count = &mut self.lists[value].count;
        debug_assert!(*count > 0, "an operand was changed without telling the use lists");
        *count -= 1;
        *count
    }

    /// Gives the uses of `old` to `new`. `rewrite` is called for each, and must put `new` in that slot.
    #[inline]
    pub fn transfer(
        &mut self,
        body: &mut Body,
        old: Value,
        new: Value,
        mut rewrite: impl FnMut(&mut Body, OperandSlot),
    ) {
        debug_assert_ne!(old, new);
        let List { count, mut first } = self.lists.replace(old, List::default());
        self.lists[new].count += count;
        while let Some(link) = first {
            let slot;
            (slot, first) = self.links[link];
            if slot.holds(body, old) {
                rewrite(body, slot);
                debug_assert!(slot.holds(body, new));
                self.links[link].1 = self.lists[new].first.replace(link);
            }
        }
    }
}
