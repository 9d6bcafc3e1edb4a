//! `--spirv-promote-variables`: a function's variable that is only loaded and stored as a whole becomes plain values.
//!
//! A variable stays if its pointer goes anywhere else, as into an access chain, a call or debug information, or if an
//! access to it is volatile, or if a phi could not hold its type.

use crate::pass::{Outcome, Target};
use spirula_analysis::effects;
use spirula_analysis::uses::{OperandSlot, UseLists};
use spirula_ir::grammar::decoration;
use spirula_ir::{Body, Map, Op, Type, TypeKind, decorations, grow_stack, op};
use spirula_rewrite::{Environment, SsaBuilder, indices};

pub fn run(target: &mut Target) -> Outcome {
    target.for_each_body(&promote)
}

fn promote(around: Environment, body: &mut Body) {
    let variables: Vec<_> = body.walk(Body::ROOT).filter(|&op| body.kind(op) == op::Variable).collect();
    if variables.is_empty() || !SsaBuilder::supports(body) {
        return;
    }
    let (uses, mut ssa, mut known_types) = (UseLists::new(body), SsaBuilder::default(), Map::default());
    for declaration in variables {
        let Some(pointer) = body.result(declaration) else { continue };
        let Some((ty, _)) = around.context.pointee(body.type_of(pointer)) else { continue };
        let is_promotable = is_plain_variable(around, body, declaration)
            && uses.of(body, pointer).all(|slot| is_plain_access(body, slot))
            && fits_phi(around, ty, &mut known_types);
        if !is_promotable {
            continue;
        }
        let variable = ssa.variable(ty);
        for OperandSlot { user, .. } in uses.of(body, pointer) {
            match *body.operands(user) {
                [_, stored] => ssa.write(user, variable, stored),
                _ => ssa.read(user, variable),
            }
        }
        match *body.operands(declaration) {
            [initializer] => ssa.write(declaration, variable, initializer),
            _ => body.detach(declaration),
        }
    }
    ssa.finish(body);
    indices::hide_negative(around.context, body);
}

/// Whether a variable has no decoration but those that only permit something.
fn is_plain_variable(around: Environment, body: &Body, variable: Op) -> bool {
    let names =
        body.attrs(variable).iter().map(|entry| entry.name).filter(|&name| !body.def(variable).is_inherent(name));
    let mut given = names.filter_map(|name| decorations::named(around.context, name));
    !effects::is_pinned(body, variable)
        && given.all(|named| matches!(named.kind, decoration::RelaxedPrecision | decoration::NonWritable))
}

fn is_plain_access(body: &Body, OperandSlot { user, position }: OperandSlot) -> bool {
    matches!(body.kind(user), op::Load | op::Store)
        && position == 0
        && !effects::is_pinned(body, user)
        && !effects::is_marked_volatile(body, user)
}

/// Whether a type is made of numbers and booleans alone, all of which the module may compute with.
fn fits_phi(around: Environment, ty: Type, known: &mut Map<Type, bool>) -> bool {
    if let Some(&fits) = known.get(&ty) {
        return fits;
    }
    known.insert(ty, false);
    let mut part_fits = |part: Type| grow_stack(|| fits_phi(around, part, known));
    let fits = match around.context[ty] {
        TypeKind::Int { .. } | TypeKind::Float(_) => around.can_choose(ty),
        TypeKind::Vector { element, .. } | TypeKind::Array { element, .. } => part_fits(element),
        TypeKind::Matrix { column, .. } => part_fits(column),
        _ => around.context.struct_body(ty).is_some_and(|body| body.members.iter().all(|member| part_fits(member.ty))),
    };
    known.insert(ty, fits);
    fits
}
