//! The `requirements` of a reflection: the version, capabilities and extensions that a module declares, against those
//! that it needs. The `analysis` crate finds both, and this module puts them in words.

use serde::Serialize;
use spirula_analysis::needs;
use spirula_ir::grammar::EnumKind;
use spirula_ir::target::{TargetEnv, Vce};
use spirula_ir::{Body, Context, NamedAttr};

#[derive(Serialize)]
pub struct Triple {
    pub version: String,
    pub capabilities: Vec<String>,
    pub extensions: Vec<String>,
}

#[derive(Serialize)]
pub struct Requirements {
    pub declared: Option<Triple>,
    pub needed: Triple,
    /// The capabilities and extensions that are needed and not declared: those that `--spirv-repair` adds.
    pub missing: Vec<String>,
    /// Those that are declared, and that no instruction, type or enumerant asks for.
    pub no_use_found: Vec<String>,
}

fn describe(capability: &u32) -> String {
    EnumKind::Capability.describe(*capability)
}

impl Triple {
    fn new(triple: &Vce) -> Self {
        let capabilities = triple.capabilities.iter().map(describe).collect();
        Self { version: triple.version.to_string(), capabilities, extensions: triple.extensions.clone() }
    }
}

/// What one triple lists and the other neither lists nor implies.
fn beyond(one: &Vce, other: &Vce) -> Vec<String> {
    let other = TargetEnv::new(other);
    let capabilities = one.capabilities.iter().filter(|&&value| !other.has_capability(value)).map(describe);
    capabilities.chain(one.extensions.iter().filter(|name| !other.has_extension(name)).cloned()).collect()
}

pub fn requirements(context: &Context, attrs: &[NamedAttr], module: &Body) -> Requirements {
    let found = needs::Requirements::new(context, attrs, module);
    let (listed, needed) = (found.declared.clone().unwrap_or_default(), found.least());
    let mut completed = found.completed;
    completed.capabilities.sort_unstable();
    completed.extensions.sort_unstable();
    Requirements {
        missing: beyond(&completed, &listed),
        no_use_found: beyond(&listed, &needed),
        declared: found.declared.as_ref().map(Triple::new),
        needed: Triple::new(&needed),
    }
}
