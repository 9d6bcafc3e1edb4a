//! The way up from a function to its module. In the IR an op owns its body, and a body does not know its owner.

use spirula_ir::{Body, Map, Op};

/// For each nested body, the body and the op that hold it. A body is known by its address, which stays the same
/// while the module is unchanged: only the top one moves with the module, and it is no key here.
pub(crate) struct Owners(Map<usize, (Option<usize>, Op)>);

fn address(body: &Body) -> usize {
    std::ptr::from_ref(body).addr()
}

impl Owners {
    pub fn new(top: &Body) -> Self {
        let (mut owners, mut pending) = (Map::default(), vec![(top, None)]);
        while let Some((body, key)) = pending.pop() {
            for (op, nested) in body.walk(Body::ROOT).filter_map(|op| Some((op, body.nested(op)?))) {
                owners.insert(address(nested), (key, op));
                pending.push((nested, Some(address(nested))));
            }
        }
        Self(owners)
    }

    /// The op that owns a body, and the body that it is in.
    pub fn of<'a>(&self, top: &'a Body, body: &Body) -> Option<(&'a Body, Op)> {
        let upwards = std::iter::successors(self.0.get(&address(body)), |(outer, _)| self.0.get(outer.as_ref()?));
        let path: Vec<Op> = upwards.map(|&(_, op)| op).collect();
        let (&owner, above) = path.split_first()?;
        Some((above.iter().rev().try_fold(top, |body, &op| body.nested(op))?, owner))
    }
}
