//! `--spirv-update-vce`: gives a module the least version, capabilities and extensions that it needs, choosing
//! among those of its target environment.
//!
//! The needs that MLIR knows are taken first and as MLIR takes them, so that the lists come out in its order.

#![allow(non_upper_case_globals)]

use crate::interface;
use crate::pass::{Outcome, Target};
use spirula_analysis::needs::needs_of;
use spirula_ir::availability::{Need, Source, Subject};
use spirula_ir::grammar::capability::*;
use spirula_ir::grammar::{Availability, EnumKind, Version, dim, opcode};
use spirula_ir::target::{self, Shortfall, TargetEnv, Vce};
use spirula_ir::{Body, Context, Diagnostic, Op, Origin, Set, Traits, TypeClass, names, symbols};

pub fn run(target: &mut Target) -> Outcome {
    let triple = target.around.target_env.and_then(|env| Vce::from_attr(target.context, env));
    let mut triple =
        triple.ok_or_else(|| target.error("neither this module nor one around it has a 'spirv.target_env'"))?;
    add_implied(&mut triple);
    let mut deduction = Deduction { allowed: TargetEnv::new(&triple), found: Vce::default(), deferred: Vec::new() };
    let before = target.around.requirements.and(target.around.available());
    let was_shader = before.as_ref().is_some_and(|before| before.capabilities.contains(&Shader));
    let needs = needs_of(target.context, &target.attrs, target.body, target.origin);
    let fail = |origin: Origin, need: &Need, lack: Shortfall| {
        Diagnostic::new(origin, format!("{} needs {lack}, which the target environment lacks", need.subject))
    };
    for (origin, need) in needs.iter().filter(|(_, need)| is_known_to_mlir(need)) {
        deduction.meet(need).map_err(|lack| fail(*origin, need, lack))?;
    }
    add_implied(&mut deduction.found);
    deduction.raise_version();
    for (origin, need) in needs.iter().filter(|(_, need)| !is_known_to_mlir(need)) {
        let found = TargetEnv::new(&deduction.found);
        // A graph's tensors are bound as a shader's resources are, but MLIR does not make its module a shader.
        let binds_graph = !was_shader
            && found.has_capability(GraphARM)
            && matches!(need.subject, Subject::Enumerant(_, own) if ["Binding", "DescriptorSet"].contains(&own.name()));
        if found.shortfall(&Need { substitutes: None, ..*need }).is_some() && !binds_graph {
            deduction.meet(need).map_err(|lack| fail(*origin, need, lack))?;
        }
    }
    // What an extension allows of types and ops that only the grammar knows cannot be told, so it stays required.
    let is_extension = |&own: &u32| Need::of_capability(own).is_none_or(|need| need.availability.min_version.is_none());
    if let Some(before) = before.as_ref().filter(|_| goes_beyond_mlir(target.context, target.body)) {
        let kept = before
            .capabilities
            .iter()
            .copied()
            .filter(is_extension)
            .filter(|&own| deduction.allowed.has_capability(own));
        kept.for_each(|own| _ = deduction.found.add_capability(own));
        let extensions = before.extensions.iter().filter(|name| deduction.allowed.has_extension(name));
        extensions.for_each(|name| _ = deduction.found.add_extension(name));
    }
    deduction.take_substitutes();
    add_implied(&mut deduction.found);
    for need in deduction.found.capabilities.clone().into_iter().filter_map(Need::of_capability) {
        // An environment that lists a capability without its extension is taken at its word.
        if TargetEnv::new(&deduction.found).shortfall(&need).is_some()
            && let Err(lack) = deduction.take_version(need.availability.min_version, need.availability.extensions)
            && need.availability.extensions.is_empty()
        {
            return Err(fail(target.origin, &need, lack));
        }
    }
    deduction.finish();
    // From SPIR-V 1.4 on, an interface lists more.
    if before.is_some_and(|before| before.version.minor < 4) && deduction.found.version.minor >= 4 {
        interface::complete(target.context, target.body, deduction.found.version);
    }
    target.set_attr(names::VCE_TRIPLE, deduction.found.to_attr(target.context));
    Ok(())
}

fn goes_beyond_mlir(context: &Context, module: &Body) -> bool {
    let is_beyond = |body: &Body, op: Op| {
        let ty = body.result_type(op).or_else(|| symbols::value_type(context, body, op));
        let ty = ty.map(|ty| context.pointee(ty).map_or(ty, |(pointee, _)| pointee));
        ty.is_some_and(|ty| body.kind(op).is(Traits::GRAMMAR) || context.class_of(ty).contains(TypeClass::GRAMMAR))
    };
    let mut bodies = module.top_ops().filter_map(|op| module.nested(op)).chain([module]);
    bodies.any(|body| body.walk(Body::ROOT).any(|op| is_beyond(body, op)))
}

/// Whether an environment has the version or the extension that a capability comes with.
fn is_provided(env: &TargetEnv, capability: u32) -> bool {
    Need::of_capability(capability).is_none_or(|need| env.shortfall(&need).is_none())
}

/// Whether a capability is for keeping a narrow type in memory that the host or another stage sees.
fn is_storage(capability: u32) -> bool {
    matches!(
        capability,
        StorageBuffer8BitAccess
            | UniformAndStorageBuffer8BitAccess
            | StoragePushConstant8
            | StorageBuffer16BitAccess
            | StorageUniform16
            | StoragePushConstant16
            | StorageInputOutput16
    )
}

fn is_known_to_mlir(need: &Need) -> bool {
    need.source != Source::Detail && !matches!(need.subject, Subject::Instruction(found) if found.name() == "IsFinite")
}

/// Appends the capabilities that those listed imply. MLIR has two implications more than the grammar.
fn add_implied(triple: &mut Vce) {
    fn add(triple: &mut Vce, capability: u32) {
        let implied = match capability {
            GraphARM => &[TensorsARM],
            TensorsARM => &[Int8],
            _ => target::implied_by(capability),
        };
        implied.iter().for_each(|&implied| _ = triple.add_capability(implied));
        implied.iter().for_each(|&implied| add(triple, implied));
    }
    triple.capabilities.clone().into_iter().for_each(|capability| add(triple, capability));
}

struct Deduction {
    allowed: TargetEnv,
    found: Vce,
    /// The needs that the environment meets only through these substitutes.
    deferred: Vec<(Need, &'static Availability)>,
}

impl Deduction {
    /// Takes what a need asks for, or else a substitute that the environment has. A detail that any module may
    /// leave undeclared needs none.
    fn meet(&mut self, need: &Need) -> Result<(), Shortfall> {
        let Err(lack) = self.take(need) else { return Ok(()) };
        if need.substitutes.is_some_and(|any| any.capabilities == [Shader, Kernel]) {
            return if need.source == Source::Detail || matches!(need.subject, Subject::Enumerant(..)) {
                Ok(())
            } else {
                Err(lack)
            };
        }
        let substitutes = need.substitutes.filter(|_| self.allowed.shortfall(need).is_none()).ok_or(lack)?;
        // Computing with a narrow type and keeping it in a buffer are separate features of a device.
        let has_storage =
            substitutes.capabilities.iter().any(|&own| is_storage(own) && self.allowed.has_capability(own));
        if need.availability.capabilities.iter().any(|&own| is_storage(own)) && !has_storage {
            return Err(lack);
        }
        self.deferred.push((*need, substitutes));
        Ok(())
    }

    /// A substitute is chosen last, since something else may bring one.
    fn take_substitutes(&mut self) {
        for (need, substitutes) in std::mem::take(&mut self.deferred) {
            let capability = substitutes.capabilities.iter().find(|&&own| self.allowed.has_capability(own));
            match (capability, substitutes.extensions.iter().find(|name| self.allowed.has_extension(name))) {
                _ if TargetEnv::new(&self.found).shortfall(&need).is_none() => {}
                (Some(&capability), _) => _ = self.found.add_capability(capability),
                (None, extension) => extension.into_iter().for_each(|name| _ = self.found.add_extension(name)),
            }
        }
    }

    fn take(&mut self, need: &Need) -> Result<(), Shortfall> {
        let &Availability { min_version, capabilities, mut extensions, .. } = need.availability;
        // For an image, MLIR prefers the capability that allows the most.
        let preferred: &[u32] = match need.subject {
            Subject::Enumerant(EnumKind::Dim, found) => match found.value {
                dim::Dim1D => &[Image1D],
                dim::Dim2D => &[ImageMSArray, Kernel, Shader],
                dim::Cube => &[ImageCubeArray],
                dim::Rect => &[ImageRect],
                dim::Buffer => &[ImageBuffer],
                _ => &[],
            },
            _ => &[],
        };
        let allowed =
            preferred.iter().chain(capabilities).copied().filter(|&capability| self.allowed.has_capability(capability));
        let chosen = allowed.min_by_key(|&own| {
            (!is_provided(&self.allowed, own), EnumKind::Capability.enumerant(own).map(|found| found.name()))
        });
        // An instruction that names no extension comes with that of its capability.
        if let (Subject::Instruction(instruction), Some(own), []) =
            (need.subject, chosen.and_then(Need::of_capability), extensions)
            && min_version.is_none_or(|first| first.minor > 0 && min_version == own.availability.min_version)
        {
            extensions =
                if instruction.opcode == opcode::GroupNonUniformRotateKHR { &[] } else { own.availability.extensions };
        }
        if chosen.is_none() && !capabilities.is_empty() {
            return Err(Shortfall::Capability(capabilities));
        }
        if let Err(lack) = self.take_version(min_version, extensions) {
            // The capability may come with another extension, which brings this too.
            let is_met = |need: Need| self.allowed.shortfall(&Need { substitutes: None, ..need }).is_none();
            let has_extension =
                |own: &Need| own.availability.extensions.iter().any(|name| self.allowed.has_extension(name));
            if !(is_met(*need) && chosen.and_then(Need::of_capability).as_ref().is_some_and(has_extension)) {
                return Err(lack);
            }
        }
        chosen.into_iter().for_each(|chosen| _ = self.found.add_capability(chosen));
        Ok(())
    }

    /// An extension is preferred to the version that includes it, as it keeps the version low.
    fn take_version(&mut self, version: Option<Version>, extensions: &'static [&'static str]) -> Result<(), Shortfall> {
        let included = version.filter(|&first| first <= self.allowed.version);
        match (extensions.iter().find(|name| included.is_some() || self.allowed.has_extension(name)), included) {
            (Some(name), _) => _ = self.found.add_extension(name),
            (None, Some(first)) => self.found.version = self.found.version.max(first),
            (None, None) if version.is_none() && extensions.is_empty() => {}
            (None, None) => return Err(Shortfall::VersionOrExtension(version, extensions)),
        }
        Ok(())
    }

    /// Meets what the extensions and the implied capabilities need in their turn.
    fn finish(&mut self) {
        for name in &self.found.extensions {
            self.found.version = self.found.version.max(target::first_version_with(name).min(self.allowed.version));
        }
        // A capability needs its extension only where it is listed, and one that is implied need not be.
        let found = TargetEnv::new(&self.found);
        let provided = self.found.capabilities.iter().copied().filter(|&own| is_provided(&found, own));
        let implied: Set<u32> = provided.flat_map(target::implied_by).copied().collect();
        self.found.capabilities.retain(|&own| is_provided(&found, own) || !implied.contains(&own));
    }

    /// These capabilities are tied to a version, as in MLIR, although extensions provide them.
    fn raise_version(&mut self) {
        for &capability in &self.found.capabilities {
            let minor = match capability {
                DotProduct
                | DotProductInputAll
                | DotProductInput4x8Bit
                | DotProductInput4x8BitPacked
                | CooperativeMatrixKHR => 6,
                VulkanMemoryModel | VulkanMemoryModelDeviceScope => 5,
                MeshShadingEXT => 4,
                // Its strides and offsets are given by OpDecorateId.
                DescriptorHeapEXT => 2,
                _ => continue,
            };
            self.found.version = self.found.version.max(Version::new(1, minor).min(self.allowed.version));
        }
    }
}
