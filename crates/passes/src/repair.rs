//! `--spirv-repair`: adds the capabilities, extensions and interface variables that a module lacks.

use crate::interface;
use crate::pass::{Message, Outcome, Target};
use crate::update_vce::for_each_need;
use spirula_ir::availability::Need;
use spirula_ir::grammar::{EnumKind, Version, capability};
use spirula_ir::names;
use spirula_ir::target::{Shortfall, TargetEnv, Vce, first_version_with};

struct Repair {
    triple: Vce,
    env: TargetEnv,
    said: Vec<String>,
}

/// Lower for what more devices have.
fn rarity(name: &str) -> u8 {
    let vendor = ["NV", "AMD", "INTEL", "ALTERA", "QCOM", "ARM"].iter().any(|vendor| name.contains(vendor));
    if vendor { 2 } else { name.contains("EXT").into() }
}

impl Repair {
    fn add_capability(&mut self, capability: u32, reason: &dyn std::fmt::Display) {
        self.triple.add_capability(capability);
        self.env.add_capability(capability);
        self.said.push(format!("added the capability {}, for {reason}", EnumKind::Capability.describe(capability)));
        Need::of_capability(capability).iter().for_each(|need| self.meet(need));
    }

    fn raise_version(&mut self, version: Version, reason: &dyn std::fmt::Display) {
        if self.triple.version < version {
            self.triple.version = version;
            self.said.push(format!("raised the version to {version}, for {reason}"));
        }
    }

    fn meet(&mut self, need: &Need) {
        while let Some(lack) = self.env.shortfall(need) {
            match lack {
                Shortfall::Capability(choices) => {
                    // A shader is not made a kernel, nor a kernel a shader, if there is another way.
                    let is_foreign = |choice: u32| {
                        let brings = TargetEnv::new(&Vce { capabilities: vec![choice], ..Vce::default() });
                        let is_kernel = self.env.has_capability(capability::Kernel);
                        brings.has_capability(if is_kernel { capability::Shader } else { capability::Kernel })
                    };
                    let cost = |&choice: &u32| (is_foreign(choice), rarity(&EnumKind::Capability.describe(choice)));
                    let Some(choice) = choices.iter().copied().min_by_key(cost) else { return };
                    self.add_capability(choice, &need.subject);
                }
                Shortfall::VersionOrExtension(version, extensions) => {
                    if let Some(name) = extensions.iter().min_by_key(|name| rarity(name)) {
                        self.triple.add_extension(name);
                        self.said.push(format!("added the extension {name}, for {}", need.subject));
                        self.raise_version(first_version_with(name), name);
                    } else if let Some(version) = version {
                        self.raise_version(version, &need.subject);
                    }
                    self.env = TargetEnv::new(&self.triple);
                }
                Shortfall::Removed(_) => {
                    let remark = format!("cannot help that {} needs {lack}", need.subject);
                    self.said.extend(Some(remark).filter(|remark| !self.said.contains(remark)));
                    return;
                }
            }
        }
    }
}

pub fn run(target: &mut Target) -> Outcome {
    let context = target.context;
    let triple = target.attr(names::VCE_TRIPLE).and_then(|triple| Vce::from_attr(context, triple)).unwrap_or_default();
    let mut repair = Repair { env: TargetEnv::new(&triple), triple, said: Vec::new() };
    let mut needs: Vec<_> =
        repair.triple.capabilities.iter().filter_map(|&declared| Need::of_capability(declared)).collect();
    let declared = repair.env.clone();
    for_each_need(target, &mut |_, need| needs.extend(declared.shortfall(need).map(|_| *need)));
    // The module's own models come last in the list, and decide between Shader and Kernel.
    let models = needs.iter().rev().filter(|need| need.availability.capabilities == [capability::Kernel]).take(1);
    models.chain(&needs).for_each(|need| repair.meet(need));
    let has_entry = target.body.top_ops().any(|op| interface::is_entry_point(target.body, op));
    if !has_entry && !repair.env.has_capability(capability::Linkage) {
        repair.add_capability(capability::Linkage, &"a module without an entry point");
    }
    for (entry, variable) in interface::complete(context, target.body, repair.triple.version) {
        let entry = interface::entry_name(target.body, entry).map(|name| context.text(name)).unwrap_or_default();
        repair.said.push(format!("added @{} to the interface of '{entry}'", context.text(variable)));
    }
    if !repair.said.is_empty() {
        target.set_attr(names::VCE_TRIPLE, repair.triple.to_attr(context));
    }
    target.messages.extend(repair.said.into_iter().map(|text| Message::Remark(format!("spirv-repair: {text}"))));
    Ok(())
}
