//! The phis of all variables, gathered first and then added to the body at once.
//!
//! A phi at the start of a block becomes an argument of that block, which branches and exits pass. A phi just after a
//! construct becomes a result of the construct, which its merge block yields. Adding them one by one would copy a list
//! of operands for each.

use spirula_analysis::{ControlFlow, Graph, Segment};
use spirula_ir::{Block, Body, Map, NewOp, Op, SideTable, Successor, Traits, Type, Value, op};

#[derive(Default)]
pub struct Phis {
    /// Each phi's segment, and the placeholder that stands for it.
    placeholders: Vec<(Segment, Value)>,
    /// What an edge passes, in the order of its target's phis.
    passed: Map<(Segment, Segment), Vec<Value>>,
    undefined: Map<Type, Value>,
}

impl Phis {
    /// Starts a phi. Each edge to the segment must be given its value before the next phi is started.
    pub fn add(&mut self, segment: Segment, placeholder: Value) {
        self.placeholders.push((segment, placeholder));
    }

    pub fn pass(&mut self, from: Segment, to: Segment, value: Value) {
        self.passed.entry((from, to)).or_default().push(value);
    }

    /// The value of a variable that nothing has written.
    pub fn undefined(&mut self, body: &mut Body, ty: Type) -> Value {
        *self.undefined.entry(ty).or_insert_with(|| {
            let op = body.create(NewOp::new(op::Undef).results(&[ty]));
            body.prepend(body.entry().expect("a body that reads a variable has a block"), op);
            body.result(op).expect("it was given a result")
        })
    }

    /// Changes the body, and notes what each placeholder and each old result has become.
    pub fn apply(self, body: &mut Body, flow: &ControlFlow, replacements: &mut SideTable<Value, Option<Value>>) {
        if self.placeholders.is_empty() {
            return;
        }
        let by_segment = Graph::new(Segment::bound(body), self.placeholders.iter().copied());
        for edges in flow.edges().chunk_by(|one, other| one.0 == other.0) {
            if edges.iter().any(|edge| !by_segment.successors(edge.1).is_empty()) {
                let terminator = flow.ops(body, edges[0].0).last().expect("a segment that leads to a join has ops");
                self.extend_terminator(body, terminator, edges);
            }
        }
        for block in (0..body.block_count()).map(Block::from_index) {
            for &phi in by_segment.successors(Segment::of_block(block)) {
                replacements[phi] = Some(body.add_argument(block, body.type_of(phi)));
            }
        }
        for construct in body.walk(Body::ROOT).collect::<Vec<_>>() {
            let added = Segment::after(body, construct).map_or(&[][..], |after| by_segment.successors(after));
            if !added.is_empty() {
                let old: Vec<_> = body.results(construct).chain(added.iter().copied()).collect();
                body.set_results(construct, &old.iter().map(|&value| body.type_of(value)).collect::<Vec<_>>());
                old.into_iter().zip(body.results(construct)).for_each(|(old, new)| replacements[old] = Some(new));
            }
        }
    }

    /// `edges` are those that leave the terminator, in the order of its successors.
    fn extend_terminator(&self, body: &mut Body, terminator: Op, edges: &[(Segment, Segment)]) {
        debug_assert!(body.kind(terminator).is(Traits::TERMINATOR));
        let added = |position: usize| edges.get(position).and_then(|edge| self.passed.get(edge)).into_iter().flatten();
        let (mut operands, mut successors) = (body.own_operands(terminator).to_vec(), Vec::new());
        for (position, (block, arguments)) in body.edges(terminator).enumerate() {
            let before = operands.len();
            operands.extend(arguments.iter().chain(added(position)));
            successors.push(Successor { block, argument_count: (operands.len() - before) as u32 });
        }
        // An exit, and the end of a merge block, name no block: their own operands are what they pass.
        match successors.is_empty() {
            true => operands.extend(added(0)),
            false => body.set_successors(terminator, &successors),
        }
        body.set_operands(terminator, &operands);
    }
}
