//! One op for each constant and each global that a function uses, at its start. Otherwise there is one at each use.

use spirula_ir::{Body, Map, SideTable, op};

pub fn share_constants(body: &mut Body) {
    let Some(entry) = body.entry() else { return };
    let is_leaf = |&op: &_| {
        let kind = body.kind(op);
        matches!(kind, op::Constant | op::AddressOf | op::ReferenceOf | op::Undef)
            && body.attrs(op).len() == usize::from(kind != op::Undef)
    };
    let leaves: Vec<_> = body.walk(Body::ROOT).filter(is_leaf).collect();
    let (mut firsts, mut kept, mut heirs) = (Map::default(), Vec::new(), SideTable::sized(body.value_count(), None));
    for leaf in leaves {
        let Some(value) = body.result(leaf) else { continue };
        let key = (body.kind(leaf), body.attrs(leaf).first().map(|entry| entry.value), body.type_of(value));
        let first = *firsts.entry(key).or_insert(value);
        heirs[value] = Some(first);
        kept.extend((first == value).then_some(leaf));
        body.detach(leaf);
    }
    for leaf in kept.into_iter().rev() {
        body.set_origin(leaf, body.origin(leaf).with_loc(None));
        body.prepend(entry, leaf);
    }
    body.map_operands(|value| heirs[value].unwrap_or(value));
}
