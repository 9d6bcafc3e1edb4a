//! What a module declares, against what it needs.
//!
//! A need often leaves a choice: one of several capabilities, or a version or an extension. Where the module's triple
//! does not meet a need, this takes the choice that the most devices have. That gives the *completed* triple. The
//! *least* triple then meets the same needs with as little of the completed one as it can.

use super::find::needs_of;
use crate::entry_points::is_entry_point;
use spirula_ir::availability::{Need, Source, Subject};
use spirula_ir::grammar::{Class, EnumKind, Version, capability, memory_model};
use spirula_ir::target::{Shortfall, TargetEnv, Vce, first_version_with};
use spirula_ir::{Body, Context, NamedAttr, Origin, names};

pub struct Requirements {
    pub declared: Option<Vce>,
    /// What is declared, followed by what is missing.
    pub completed: Vce,
    /// A phrase for each thing that was added and why, and for each need that no triple can meet.
    pub remarks: Vec<String>,
    needs: Vec<Need>,
}

impl Requirements {
    /// Of the `spirv.module` with these attributes and this body, which need not be valid.
    pub fn new(context: &Context, attrs: &[NamedAttr], module: &Body) -> Self {
        let declared = NamedAttr::find(attrs, names::VCE_TRIPLE).and_then(|triple| Vce::from_attr(context, triple));
        let triple = declared.clone().unwrap_or_default();
        let needs: Vec<_> = needs_of(context, attrs, module, Origin::NONE).into_iter().map(|(_, need)| need).collect();
        let kernel_need = needs.iter().rfind(|need| need.availability.capabilities == [capability::Kernel]).copied();
        let own: Vec<_> = triple.capabilities.iter().filter_map(|&declared| Need::of_capability(declared)).collect();
        let mut completion = Completion { env: TargetEnv::new(&triple), triple, said: Vec::new() };
        // The module's own models come late in the list, but decide between Shader and Kernel for the other needs.
        // Which of its capabilities an atomic needs is settled by its width, which has a need of its own.
        let is_atomic = |need: &&Need| matches!(need.subject, Subject::Instruction(it) if it.class == Class::Atomic);
        let in_order = needs.iter().filter(|need| !is_atomic(need)).chain(needs.iter().filter(is_atomic));
        kernel_need.iter().chain(&own).chain(in_order).for_each(|need| completion.meet(need));
        if !module.top_ops().any(|op| is_entry_point(module, op)) && !completion.env.has_capability(capability::Linkage)
        {
            completion.add_capability(capability::Linkage, &"a module without an entry point");
        }
        let model = NamedAttr::find(attrs, names::MEMORY_MODEL).and_then(|model| model.as_enum(EnumKind::MemoryModel));
        let has = |capability: u32| completion.env.has_capability(capability);
        if has(capability::Shader) && has(capability::CooperativeMatrixKHR) && model != Some(memory_model::Vulkan) {
            completion
                .said
                .push("cannot help that a shader with cooperative matrices needs the memory model Vulkan".into());
        }
        Self { declared, completed: completion.triple, remarks: completion.said, needs }
    }

    /// The least that the module could declare, with its lists sorted.
    pub fn least(&self) -> Vce {
        let (own, mut needs) = (TargetEnv::new(&self.completed), self.needs.clone());
        // Needs that leave no choice come first: they may settle the others. So may the capabilities of the models.
        needs.sort_by_key(|need| {
            let choices = need.availability.capabilities;
            let has_substitutes =
                need.substitutes.is_some_and(|any| !any.capabilities.is_empty() || !any.extensions.is_empty());
            (has_substitutes, choices.len(), !matches!(choices, [capability::Shader | capability::Kernel]))
        });
        let mut least = Vce::default();
        needs.iter().filter(|need| !need.is_capability()).for_each(|need| meet_from(&mut least, &own, need));
        for need in least.capabilities.clone().into_iter().filter_map(Need::of_capability) {
            meet_from(&mut least, &own, &need);
        }
        least.capabilities.sort_unstable();
        least.extensions.sort_unstable();
        least
    }
}

/// A triple that grows until it meets every need.
struct Completion {
    triple: Vce,
    env: TargetEnv,
    said: Vec<String>,
}

/// Lower for what more devices have.
fn rarity(name: &str) -> u8 {
    let vendor = ["NV", "AMD", "INTEL", "ALTERA", "QCOM", "ARM"].iter().any(|vendor| name.contains(vendor));
    if vendor { 2 } else { name.contains("EXT").into() }
}

impl Completion {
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

/// Meets a need, where there is a choice in the way that the module has chosen.
fn meet_from(needed: &mut Vce, own: &TargetEnv, need: &Need) {
    let so_far = TargetEnv::new(needed);
    let direct = Need { substitutes: None, ..*need };
    let is_direct = own.shortfall(&direct).is_none();
    // What a module is only advised to declare has a use if it does.
    let is_advised = matches!(need.subject, Subject::Feature(_))
        && need.source == Source::Detail
        && need.substitutes.is_some_and(|any| any.capabilities == [capability::Shader, capability::Kernel]);
    if so_far.shortfall(if is_advised && is_direct { &direct } else { need }).is_none() {
        return;
    }
    if let Some(substitutes) = need.substitutes.filter(|_| !is_direct) {
        if let Some(&capability) = substitutes.capabilities.iter().find(|&&any| own.has_capability(any)) {
            needed.add_capability(capability);
            return;
        } else if let Some(name) = substitutes.extensions.iter().find(|name| own.has_extension(name)) {
            needed.add_extension(name);
            return;
        }
    }
    let wanted = need.availability;
    if !need.is_capability() && !wanted.capabilities.iter().any(|&any| so_far.has_capability(any)) {
        let chosen = wanted.capabilities.iter().find(|&&any| own.has_capability(any)).or(wanted.capabilities.first());
        chosen.into_iter().for_each(|&chosen| _ = needed.add_capability(chosen));
    }
    if matches!(need.subject, Subject::Instruction(_)) && !wanted.capabilities.is_empty() {
        return;
    }
    match (wanted.extensions.iter().find(|name| own.has_extension(name)), wanted.min_version, wanted.extensions) {
        (Some(name), ..) | (None, None, [name, ..]) => _ = needed.add_extension(name),
        (None, Some(first), [name, ..]) if first > own.version => _ = needed.add_extension(name),
        (None, Some(first), _) => needed.version = needed.version.max(first),
        (None, None, []) => {}
    }
}
