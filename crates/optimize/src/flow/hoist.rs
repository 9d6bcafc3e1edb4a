//! Moves out of a loop what is the same in each of its turns.
//!
//! An op moves if it can do no harm where the loop would not have run it. So can a load from memory that never changes,
//! from the start of the header, which always runs.

use crate::function::Function;
use spirula_ir::{Body, Op, Region, SideTable, Value, grow_stack, op};

struct Hoister<'f, 'a> {
    function: &'f mut Function<'a>,
    /// The loops around the op that is being looked at, from the outermost.
    loops: Vec<Op>,
    /// How many loops are around the definition of each value.
    depths: SideTable<Value, usize>,
    changed: bool,
}

pub fn run(function: &mut Function) -> bool {
    if function.is_rigid || function.body.region_count() == 1 {
        return false;
    }
    let depths = SideTable::sized(function.body.value_count(), 0);
    let mut hoister = Hoister { function, loops: Vec::new(), depths, changed: false };
    hoister.region(Body::ROOT, false);
    hoister.changed
}

impl Hoister<'_, '_> {
    fn region(&mut self, region: Region, is_loop: bool) {
        for index in 0..self.function.body.blocks(region).len() {
            let block = self.function.body.blocks(region)[index];
            self.function.body.arguments(block).iter().for_each(|&argument| self.depths[argument] = self.loops.len());
            let (mut next, mut always_runs) = (self.function.body.first_op(block), is_loop && index == 1);
            while let Some(op) = next {
                next = self.function.body.next_op(op);
                if let Some(inner) = self.function.construct(op) {
                    let is_loop = self.function.body.kind(op) == op::Loop;
                    self.loops.extend(is_loop.then_some(op));
                    grow_stack(|| self.region(inner, is_loop));
                    self.loops.truncate(self.loops.len() - usize::from(is_loop));
                    always_runs = false;
                } else if let Some(result) = self.function.body.result(op).filter(|_| !self.loops.is_empty()) {
                    always_runs &= self.function.body.kind(op) != op::FunctionCall;
                    self.depths[result] = self.place(op, always_runs);
                }
            }
        }
    }

    /// Moves an op as far out as it can go, and gives how many loops are around it then.
    fn place(&mut self, op: Op, always_runs: bool) -> usize {
        let (function, depth) = (&mut *self.function, self.loops.len());
        // A value from a loop that has ended may be deeper than the op. It is then not known to be outside this loop.
        let needed = function.body.operands(op).iter().map(|&operand| self.depths[operand]).max().unwrap_or(0);
        let new_depth = match () {
            _ if needed >= depth => return depth,
            _ if function.can_always_run(op) => needed,
            _ if always_runs && function.is_timeless(op) => depth - 1,
            _ => return depth,
        };
        function.body.detach(op);
        function.body.insert_before(self.loops[new_depth], op);
        self.changed = true;
        new_depth
    }
}
