//! Types that come from different modules and look alike. Names are only debug information, so two such types are one.

use super::classes::Classes;
use crate::remap::Remap;
use spirula_ir::{Attr, Body, Context, Op, Set, Type, TypeKind, grow_stack, limits, names, op};

/// Joins two types and their parts for as long as they look alike. Those that are joined already are taken to be so.
fn join_alike(context: &Context, x: Type, y: Type, classes: &mut Classes<Type>) -> bool {
    if classes.leader(x) == classes.leader(y) {
        return true;
    }
    classes.join(x, y);
    let has_same_form = match (&context[x], &context[y]) {
        (TypeKind::Function { inputs: a, .. }, TypeKind::Function { inputs: b, .. }) => a.len() == b.len(),
        (TypeKind::Pointer { storage: a, stride: c, .. }, TypeKind::Pointer { storage: b, stride: d, .. }) => {
            (a, c) == (b, d)
        }
        (TypeKind::Array { length: a, stride: c, .. }, TypeKind::Array { length: b, stride: d, .. }) => {
            (a, c) == (b, d)
        }
        (TypeKind::RuntimeArray { stride: a, .. }, TypeKind::RuntimeArray { stride: b, .. }) => a == b,
        _ => context.struct_body(x).zip(context.struct_body(y)).is_some_and(|(a, b)| {
            let mut members = a.members.iter().zip(&b.members);
            a.decorations == b.decorations
                && members.all(|(a, b)| (a.offset, &a.decorations) == (b.offset, &b.decorations))
        }),
    };
    let [a, b] = [x, y].map(|ty| {
        let mut parts = Vec::new();
        context.for_each_type_part(ty, |part| parts.push(part), |_| {});
        parts
    });
    has_same_form
        && a.len() == b.len()
        && a.into_iter().zip(b).all(|(a, b)| grow_stack(|| join_alike(context, a, b, classes)))
}

/// Whether two types differ in nothing but the identity of their structs.
pub fn are_alike(context: &Context, [x, y]: [Type; 2]) -> bool {
    join_alike(context, x, y, &mut Classes::new())
}

/// Puts the second of each pair of types that are alike in the place of the first, and likewise their parts.
pub fn unify(context: &Context, module: &mut Body, mut pairs: Vec<[Type; 2]>) {
    // A type that is kept changes if one of its parts gives way to a third. The next round then joins its two forms.
    for _ in 0..limits::TYPE_DEPTH {
        let mut classes = Classes::new();
        pairs.iter().for_each(|&[x, y]| _ = join_alike(context, x, y, &mut classes));
        let (replacements, mut remap) = (classes.replacements(), Remap::new(context, context));
        if replacements.is_empty() {
            return;
        }
        remap.types.extend(replacements.iter().copied());
        let target =
            |op: Op| module.attr(op, names::TARGET).filter(|_| module.kind(op) == op::Name).and_then(Attr::as_type);
        let mut named: Set<Type> = module.top_ops().filter_map(target).collect();
        let mut is_needless = |ty: Type| remap.types.get(&ty).is_some_and(|&kept| !named.insert(kept));
        let second_names: Vec<_> = module.top_ops().filter(|&op| target(op).is_some_and(&mut is_needless)).collect();
        second_names.into_iter().for_each(|op| module.detach(op));
        remap.body(module);
        pairs = replacements.into_iter().map(|(_, kept)| [kept, remap.ty(kept)]).collect();
    }
}
