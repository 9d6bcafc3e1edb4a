//! The SSA builder: it turns variables into values.
//!
//! The caller says which ops read and write which variable, in any order. The builder replaces each read by the value
//! that reaches it, and erases those ops. Where several values meet, or one has to leave a selection or a loop, it adds
//! block arguments and results:
//!
//! ```text
//! write x, %a                            %x = selection {
//! selection {                              BranchConditional %c, ^then, ^merge(%a)
//!   BranchConditional %c, ^then, ^merge  ^then:
//! ^then:  write x, %b; Branch ^merge       Branch ^merge(%b)
//! ^merge: merge                          ^merge(%phi):
//! }                                        merge %phi
//! %x = read x                            }
//! ```
//!
//! It adds none that no read needs. A variable costs time for its reads and writes, for the constructs around its
//! writes, and for the operands that are added, but not for the code through which it merely stays alive.

mod joins;
mod phis;
mod reaching;

use joins::Joins;
use phis::Phis;
use reaching::Reaching;
use spirula_analysis::{ControlFlow, Graph, Segment};
use spirula_ir::{Arena, Body, Op, SideTable, Traits, Type, Value, builtin, keys};

keys! {
    /// A variable of one [`SsaBuilder`].
    pub SsaVariable,
}

#[derive(Clone, Copy)]
enum Access {
    Read,
    Write(Value),
}

/// The body may change freely until [`Self::finish`], as long as [`Self::supports`] still holds.
#[derive(Default)]
pub struct SsaBuilder {
    types: Arena<SsaVariable, Type>,
    accesses: SideTable<Op, Option<(SsaVariable, Access)>>,
    ignores_regions: bool,
}

impl SsaBuilder {
    /// A builder for a body in which a value may be used outside its region. It gives constructs no results.
    pub fn across_regions() -> Self {
        Self { ignores_regions: true, ..Self::default() }
    }

    /// Whether the builder can pass values along all of a body's control flow: branches, constructs and exits.
    pub fn supports(body: &Body) -> bool {
        body.walk(Body::ROOT).all(|op| {
            let is_known_branch = body.kind(op) != builtin::Unregistered || body.successors(op).is_empty();
            is_known_branch && (Segment::after(body, op).is_none() || body.kind(op).is(Traits::CONSTRUCT))
        })
    }

    /// A variable that is undefined until it is written. A phi must be able to hold its type.
    pub fn variable(&mut self, ty: Type) -> SsaVariable {
        self.types.push(ty)
    }

    /// Says that an op does nothing but give the variable's value as its result.
    pub fn read(&mut self, op: Op, variable: SsaVariable) {
        self.note(op, variable, Access::Read);
    }

    /// Says that an op does nothing but give the variable a value, which must be in scope at that op.
    pub fn write(&mut self, op: Op, variable: SsaVariable, value: Value) {
        self.note(op, variable, Access::Write(value));
    }

    fn note(&mut self, op: Op, variable: SsaVariable, access: Access) {
        let earlier = self.accesses.replace(op, Some((variable, access)));
        debug_assert!(earlier.is_none(), "an op is one access");
    }

    pub fn finish(self, body: &mut Body) {
        debug_assert!(Self::supports(body));
        if self.types.is_empty() {
            return;
        }
        let (flow, bound) = (ControlFlow::new(body), Segment::bound(body));
        let mut in_order = Vec::new();
        for segment in (0..bound).map(Segment::from_index) {
            let found = flow.ops(body, segment).filter_map(|op| Some((op, self.accesses[op]?)));
            in_order.extend(found.map(|(op, (variable, access))| (variable, (segment, op, access))));
        }
        let (by_variable, joins) =
            (Graph::new(self.types.len(), in_order.iter().copied()), Joins::new(&flow, bound, self.ignores_regions));
        let (mut reaching, mut phis, mut replacements) = (Reaching::new(&joins), Phis::default(), SideTable::new(None));
        let mut open_reads = Vec::new();
        for variable in self.types.keys() {
            reaching.clear();
            for &(segment, op, access) in by_variable.successors(variable) {
                match access {
                    // Code that nothing reaches may use a value before it is defined, so its writes do not count.
                    Access::Write(_) if !joins.dominators.is_reachable(segment) => {}
                    Access::Write(value) => reaching.write(segment, value),
                    Access::Read => {
                        let result = body.result(op).expect("a read has a result");
                        debug_assert_eq!(body.type_of(result), self.types[variable]);
                        replacements[result] = reaching.last_write(segment);
                        open_reads.extend(replacements[result].is_none().then_some((segment, result)));
                    }
                }
            }
            if !open_reads.is_empty() {
                reaching.close();
            }
            for (segment, result) in open_reads.drain(..) {
                replacements[result] = Some(reaching.at_start(body, &mut phis, segment, self.types[variable]));
            }
        }
        phis.apply(body, &flow, &mut replacements);
        in_order.into_iter().for_each(|(_, (_, op, _))| body.detach(op));
        body.map_operands(|operand| resolve(&mut replacements, operand));
    }
}

/// Follows a value's replacements to their end, and shortens the way for the next time. A read is replaced by a value
/// that dominates it, so there is no circle.
pub fn resolve(replacements: &mut SideTable<Value, Option<Value>>, mut value: Value) -> Value {
    let end = std::iter::successors(Some(value), |&at| replacements[at]).last().unwrap_or(value);
    while value != end {
        value = replacements.replace(value, Some(end)).unwrap_or(end);
    }
    end
}
