//! `--spirv-trim-capabilities`: drops the capabilities that nothing in a module needs, and their extensions.
//!
//! Unlike `--spirv-update-vce` it never adds anything, and keeps the version. A capability stays if it could meet any
//! need, or if the module cannot show whether it is needed, as with those that allow a way of indexing an array.

use crate::pass::{Outcome, Target};
use spirula_analysis::needs::needs_of;
use spirula_ir::availability::Need;
use spirula_ir::grammar::{Availability, EnumKind, INSTRUCTIONS, capability};
use spirula_ir::target::{TargetEnv, Vce};
use spirula_ir::{Set, names};

/// The capabilities that an instruction, an enumerant or the width of a type asks for.
fn capabilities_that_show() -> Set<u32> {
    let enumerants =
        EnumKind::all().filter(|&kind| kind != EnumKind::Capability).flat_map(|kind| kind.info().enumerants);
    let all = INSTRUCTIONS.iter().map(|it| it.availability()).chain(enumerants.map(|it| it.availability()));
    let widths = [capability::Int8, capability::Int16, capability::Int64, capability::Float16, capability::Float64];
    let by_use = [
        capability::Shader,
        capability::Kernel,
        capability::VariablePointers,
        capability::VariablePointersStorageBuffer,
    ];
    all.flat_map(|it| it.capabilities).copied().chain(widths).filter(|it| !by_use.contains(it)).collect()
}

pub fn run(target: &mut Target) -> Outcome {
    let context = target.context;
    let Some(mut triple) = target.attr(names::VCE_TRIPLE).and_then(|triple| Vce::from_attr(context, triple)) else {
        return Ok(());
    };
    let needs = needs_of(context, &target.attrs, target.body, target.origin);
    let ways: Vec<&Availability> =
        needs.iter().flat_map(|(_, need)| [Some(need.availability), need.substitutes]).flatten().collect();
    let mut wanted: Set<u32> = ways.iter().flat_map(|way| way.capabilities).copied().collect();
    let has_entry_point =
        target.body.top_ops().any(|op| spirula_analysis::entry_points::is_entry_point(target.body, op));
    wanted.extend((!has_entry_point).then_some(capability::Linkage));

    let (shows, declared) = (capabilities_that_show(), std::mem::take(&mut triple.capabilities));
    let env_of = |capabilities: &[u32]| TargetEnv::new(&Vce { capabilities: capabilities.into(), ..Vce::default() });
    let mut kept: Vec<_> = declared.iter().copied().filter(|it| wanted.contains(it) || !shows.contains(it)).collect();
    // One that is not wanted may be the only one that implies another that is.
    for &one in &declared {
        let (brings, has) = (env_of(&[one]), env_of(&kept));
        let is_lacking = |&other: &u32| brings.has_capability(other) && !has.has_capability(other);
        kept.extend(wanted.iter().any(is_lacking).then_some(one));
    }
    let dropped: Vec<_>;
    (triple.capabilities, dropped) = declared.into_iter().partition(|it| kept.contains(it));

    let extensions_of = |capabilities: &[u32]| -> Vec<&str> {
        capabilities
            .iter()
            .filter_map(|&it| Need::of_capability(it))
            .flat_map(|need| need.availability.extensions)
            .copied()
            .collect()
    };
    let (loose, mut used) = (extensions_of(&dropped), extensions_of(&triple.capabilities));
    used.extend(ways.iter().flat_map(|way| way.extensions));
    triple.extensions.retain(|name| !loose.contains(&&**name) || used.contains(&&**name));
    target.set_attr(names::VCE_TRIPLE, triple.to_attr(context));
    Ok(())
}
