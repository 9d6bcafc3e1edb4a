//! Finds the first place where two runs have left different values, and says it in the user's terms.

use super::inputs::read;
use super::subject::{Ending, Shared, Subject};
use crate::lanes::{Field, Key, Scalar, floats};
use crate::lower::{STAGE_INVOCATIONS, Slot};
use spirula_ir::grammar::EnumKind;
use std::collections::{BTreeMap, BTreeSet};

/// How two scalars differ, if by more than `tolerance` times the larger of 1 and the first.
fn differ([old, new]: [(Scalar, u64); 2], tolerance: f64) -> Option<String> {
    let show = |(scalar, bits): (Scalar, u64)| match scalar {
        Scalar::Float(spirula_ir::FloatKind::F64) => f64::from_bits(bits).to_string(),
        Scalar::Float(kind) => (floats::decode(kind, bits) as f32).to_string(),
        Scalar::Int(_) => bits.to_string(),
    };
    let are_close = match (old.0, new.0) {
        (Scalar::Float(one), Scalar::Float(other)) => {
            let (x, y) = (floats::decode(one, old.1), floats::decode(other, new.1));
            x == y || x.is_nan() && y.is_nan() || x.is_finite() && (x - y).abs() <= tolerance * x.abs().max(1.0)
        }
        _ => old.1 == new.1,
    };
    (!are_close).then(|| format!("is {} in the first module and {} in the second", show(old), show(new)))
}

pub fn difference(
    subjects: &[Subject; 2],
    shared: &BTreeMap<Key, Shared>,
    endings: [&Ending; 2],
    tolerance: f64,
) -> Option<String> {
    let in_resource = |(key, resource): (&Key, &Shared)| {
        let [old, new] = endings.map(|ending| &ending.resources[key]);
        resource.fields.iter().filter(|_| old != new).find_map(|&field| {
            let how = differ([old, new].map(|bytes| (field.scalar, read(bytes, field))), tolerance)?;
            Some(format!("{} {} {how}", resource.description, place_in(resource, field)))
        })
    };
    let in_print = || (endings[0].printed != endings[1].printed).then(|| "the modules print different text".to_owned());
    in_outputs(subjects, endings, tolerance).or_else(|| shared.iter().find_map(in_resource)).or_else(in_print)
}

fn place_in(resource: &Shared, field: Field) -> String {
    let Some((shape, element)) = &resource.shape else { return format!("at byte {}", field.offset) };
    let coordinate = |rest: &mut usize, &size: &usize| Some(std::mem::replace(rest, *rest / size) % size);
    let coordinates: Vec<_> = shape.iter().rev().scan((field.offset / element.bytes) as usize, coordinate).collect();
    format!("at texel {:?}, channel {},", &coordinates[1..], coordinates[0])
}

fn in_outputs(subjects: &[Subject; 2], endings: [&Ending; 2], tolerance: f64) -> Option<String> {
    let outputs = [0, 1].map(|side| {
        let variables = (0..).zip(&subjects[side].interface.stage_variables).filter(|(_, it)| it.is_output);
        let scalars = variables.flat_map(|(number, variable)| {
            let bytes = &endings[side].resources[&Key::Stage(number)];
            variable.scalars.iter().map(move |&(slot, field)| (slot, (variable, field, bytes)))
        });
        scalars.collect::<BTreeMap<_, _>>()
    });
    let slots: BTreeSet<Slot> = outputs.iter().flat_map(BTreeMap::keys).copied().collect();
    for invocation in 0..STAGE_INVOCATIONS {
        for &slot in &slots {
            let found = [0, 1].map(|side| outputs[side].get(&slot));
            let &(variable, like, _) = found[0].or(found[1])?;
            // An output that is not written counts as zero.
            let values = found.map(|found| match found {
                Some((variable, field, bytes)) => {
                    (field.scalar, read(&bytes[(invocation * variable.stride) as usize..], *field))
                }
                None => (like.scalar, 0),
            });
            let name = variable.name.as_ref().map(|name| format!(" (@{name})")).unwrap_or_default();
            let (how, what) = (
                differ(values, tolerance),
                match slot {
                    Slot::IsDiscarded if values[0].1 != values[1].1 => {
                        let side = if values[0].1 != 0 { "first" } else { "second" };
                        return Some(format!("only the {side} module discards invocation {invocation}"));
                    }
                    Slot::IsDiscarded if values[0].1 != 0 => break,
                    Slot::IsDiscarded => continue,
                    Slot::BuiltIn { kind, component } => (EnumKind::BuiltIn.describe(kind), component),
                    Slot::Location { location, component, .. } => (format!("location {location}"), component),
                },
            );
            if let Some(how) = how {
                return Some(format!(
                    "the output {}{name}, component {}, of invocation {invocation} {how}",
                    what.0, what.1
                ));
            }
        }
    }
    None
}
