//! `--spirv-repair`: adds the capabilities, extensions and interface variables that a module lacks.

use crate::interface;
use crate::pass::{Message, Outcome, Target};
use spirula_analysis::entry_points;
use spirula_analysis::needs::Requirements;
use spirula_ir::names;

pub fn run(target: &mut Target) -> Outcome {
    let context = target.context;
    let Requirements { completed, mut remarks, .. } = Requirements::new(context, &target.attrs, target.body);
    for (entry, variable) in interface::complete(context, target.body, completed.version) {
        let entry = entry_points::entry_name(target.body, entry).map(|name| context.text(name)).unwrap_or_default();
        remarks.push(format!("added @{} to the interface of '{entry}'", context.text(variable)));
    }
    if !remarks.is_empty() {
        target.set_attr(names::VCE_TRIPLE, completed.to_attr(context));
    }
    target.messages.extend(remarks.into_iter().map(|text| Message::Remark(format!("spirv-repair: {text}"))));
    Ok(())
}
