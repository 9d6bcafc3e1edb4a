//! Target environments: the version, capabilities and extensions that a module declares or may use.

use crate::availability::{Need, Subject};
use crate::{Attr, Context, Record, Set};
use spirula_grammar::{Availability, EnumKind, Version, is_known_extension};

/// A `#spirv.vce` attribute. The lists keep their order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vce {
    pub version: Version,
    pub capabilities: Vec<u32>,
    pub extensions: Vec<String>,
}

impl Default for Vce {
    fn default() -> Self {
        Self { version: Version::new(1, 0), capabilities: Vec::new(), extensions: Vec::new() }
    }
}

impl Vce {
    /// Reads a `#spirv.vce`, or the one in a `#spirv.target_env`.
    pub fn from_attr(context: &Context, attr: Attr) -> Option<Self> {
        let attr = context.fields(attr, Record::TargetEnv).map_or(Some(attr), |fields| fields[0])?;
        let &[version, capabilities, extensions] = context.fields(attr, Record::Vce)? else { return None };
        let items = |list: Option<Attr>| list.and_then(|list| context.items(list)).unwrap_or_default().iter();
        Some(Self {
            version: Version::new(1, version?.as_enum(EnumKind::Version)? as u8),
            capabilities: items(capabilities).filter_map(|item| item.as_enum(EnumKind::Capability)).collect(),
            extensions: items(extensions).filter_map(|item| Some(context.text(item.as_string()?).into())).collect(),
        })
    }

    pub fn to_attr(&self, context: &Context) -> Attr {
        let capability = |&value: &u32| Attr::enumerant(EnumKind::Capability, value);
        let capabilities: Vec<_> = self.capabilities.iter().map(capability).collect();
        let extensions: Vec<_> = self.extensions.iter().map(|name| context.string_attr(name)).collect();
        let version = Attr::enumerant(EnumKind::Version, self.version.minor.into());
        context.record(Record::Vce, &[version, context.array(&capabilities), context.array(&extensions)].map(Some))
    }

    /// False if it was there already.
    pub fn add_capability(&mut self, capability: u32) -> bool {
        let is_new = !self.capabilities.contains(&capability);
        self.capabilities.extend(is_new.then_some(capability));
        is_new
    }

    /// False if it was there already.
    pub fn add_extension(&mut self, name: &str) -> bool {
        let is_new = !self.extensions.iter().any(|known| known == name);
        self.extensions.extend(is_new.then(|| name.into()));
        is_new
    }
}

/// The capabilities that declaring this one declares too, directly.
pub fn implied_by(capability: u32) -> &'static [u32] {
    EnumKind::Capability.enumerant(capability).map_or(&[], |found| found.availability().capabilities)
}

/// The least version that an extension may be declared in, as its text says.
pub fn first_version_with(extension: &str) -> Version {
    let minor = match extension {
        "SPV_KHR_vulkan_memory_model" | "SPV_QCOM_cooperative_matrix_conversion" => 3,
        "SPV_KHR_workgroup_memory_explicit_layout"
        | "SPV_EXT_mesh_shader"
        | "SPV_EXT_shader_invocation_reorder"
        | "SPV_NV_shader_invocation_reorder"
        | "SPV_NV_cluster_acceleration_structure"
        | "SPV_NV_linear_swept_spheres"
        | "SPV_QCOM_image_processing"
        | "SPV_QCOM_image_processing2" => 4,
        _ => 0,
    };
    Version::new(1, minor)
}

/// What an environment lacks for one need.
#[derive(Clone, Copy, Debug)]
pub enum Shortfall {
    /// Any one of these would do.
    Capability(&'static [u32]),
    /// This version would do, and so would any one of the extensions.
    VersionOrExtension(Option<Version>, &'static [&'static str]),
    /// It was removed after this version.
    Removed(Version),
}

/// Completes "X needs …".
impl std::fmt::Display for Shortfall {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Capability(any) => {
                let names: Vec<_> = any.iter().map(|&value| EnumKind::Capability.describe(value)).collect();
                write!(out, "the capability {}", names.join(" or "))
            }
            Self::VersionOrExtension(version, extensions) => {
                let extensions = (!extensions.is_empty()).then(|| format!("the extension {}", extensions.join(" or ")));
                let ways: Vec<_> =
                    version.map(|version| format!("SPIR-V {version}")).into_iter().chain(extensions).collect();
                out.write_str(&ways.join(" or "))
            }
            Self::Removed(last) => write!(out, "SPIR-V {last} or earlier"),
        }
    }
}

/// A [`Vce`] with the capabilities that it implies, ready for questions.
#[derive(Clone, Debug)]
pub struct TargetEnv {
    pub version: Version,
    capabilities: Set<u32>,
    extensions: Set<String>,
    has_unknown_extension: bool,
}

impl TargetEnv {
    pub fn new(triple: &Vce) -> Self {
        let extensions = triple.extensions.iter().cloned().collect();
        let has_unknown_extension = triple.extensions.iter().any(|name| !is_known_extension(name.as_bytes()));
        let mut env = Self { version: triple.version, capabilities: Set::default(), extensions, has_unknown_extension };
        triple.capabilities.iter().for_each(|&capability| env.add_capability(capability));
        env
    }

    pub fn add_capability(&mut self, capability: u32) {
        if self.capabilities.insert(capability) {
            implied_by(capability).iter().for_each(|&implied| self.add_capability(implied));
        }
    }

    pub fn has_capability(&self, capability: u32) -> bool {
        self.capabilities.contains(&capability)
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.contains(name)
    }

    fn has_any_of(&self, availability: &Availability) -> (bool, bool) {
        let capability = availability.capabilities.iter().any(|&capability| self.has_capability(capability));
        (capability, availability.extensions.iter().any(|name| self.has_extension(name)))
    }

    /// The first thing that is lacking; `None` if the need is met.
    pub fn shortfall(&self, need: &Need) -> Option<Shortfall> {
        let &Availability { min_version, max_version, capabilities, extensions } = need.availability;
        if need.substitutes.is_some_and(|substitutes| self.has_any_of(substitutes) != (false, false)) {
            return None;
        }
        let (has_capability, has_extension) = self.has_any_of(need.availability);
        if !has_capability && !capabilities.is_empty() && !need.is_capability() {
            return Some(Shortfall::Capability(capabilities));
        }
        // An instruction or a scope comes with its capability, as does all that is in no version and names no extension.
        let comes_along = matches!(need.subject, Subject::Instruction(_) | Subject::Enumerant(EnumKind::Scope, _));
        // An extension that is newer than the grammar may take over what another one brought.
        let may_be_provided = min_version.is_none() && self.has_unknown_extension;
        let is_enabled = has_extension || has_capability && comes_along || may_be_provided;
        if !is_enabled && min_version.map_or(!extensions.is_empty(), |first| self.version < first) {
            return Some(Shortfall::VersionOrExtension(min_version, extensions));
        }
        max_version.filter(|&last| self.version > last).map(Shortfall::Removed)
    }
}
