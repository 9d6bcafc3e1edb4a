//! `--spirv-rebind=SET.BINDING=SET.BINDING,...`: moves resources to other descriptors, all at once, so two can swap.

use crate::options::PassOptions;
use crate::pass::{Message, OnModule, Outcome, Pass, Target};
use spirula_ir::{Attr, Body, Diagnostic, Map, Op, names};

/// A descriptor set and a binding.
type Slot = [u32; 2];

pub fn create(options: &mut PassOptions) -> Result<Box<dyn Pass>, String> {
    let slot =
        |text: &str| text.split_once('.').and_then(|(set, binding)| Some([set.parse().ok()?, binding.parse().ok()?]));
    let mut moves: Vec<(Slot, Slot)> = Vec::new();
    for item in options.rest().into_iter().flat_map(|list| list.split(',')).filter(|item| !item.is_empty()) {
        let pair = item.split_once('=').and_then(|(from, to)| slot(from).zip(slot(to)));
        let (from, to) = pair.ok_or_else(|| format!("'{item}' is not of the form SET.BINDING=SET.BINDING"))?;
        if moves.iter().any(|earlier| earlier.0 == from) {
            return Err(format!("{}.{} is moved twice", from[0], from[1]));
        }
        moves.push((from, to));
    }
    if moves.is_empty() {
        return Err("give SET.BINDING=SET.BINDING for each resource to move".into());
    }
    Ok(Box::new(OnModule(move |target: &mut Target| run(target, &moves))))
}

fn slot_of(target: &Target, module: &Body, op: Op) -> Option<Slot> {
    let number = |name| Some(target.context.int_bits(module.attr(op, name)?)? as u32);
    Some([number(names::DESCRIPTOR_SET)?, number(names::BINDING)?])
}

fn run(target: &mut Target, moves: &[(Slot, Slot)]) -> Outcome {
    let bound: Vec<_> = target.body.top_ops().filter_map(|op| Some((op, slot_of(target, target.body, op)?))).collect();
    let destinations: Map<Slot, Slot> = moves.iter().copied().collect();
    // Resources that shared a descriptor go on sharing one. No others may start to.
    let mut sources: Map<Slot, Slot> = Map::default();
    for &(op, from) in &bound {
        let to = destinations.get(&from).copied().unwrap_or(from);
        let other = *sources.entry(to).or_insert(from);
        if other != from {
            let [to, from, other] = [to, from, other].map(|[set, binding]| format!("{set}.{binding}"));
            return Err(Diagnostic::new(
                target.body.origin(op),
                format!("the resources at {other} and {from} would both be at {to}"),
            ));
        }
    }
    for &(op, from) in &bound {
        if let Some(&[set, binding]) = destinations.get(&from) {
            target.body.set_attr(op, names::DESCRIPTOR_SET, Attr::i32(set));
            target.body.set_attr(op, names::BINDING, Attr::i32(binding));
        }
    }
    let absent = moves.iter().filter(|(from, to)| sources.get(to) != Some(from)).map(|&([set, binding], _)| {
        Message::Warning(target.origin, format!("spirv-rebind: no resource is at {set}.{binding}"))
    });
    target.messages.extend(absent.collect::<Vec<_>>());
    Ok(())
}
