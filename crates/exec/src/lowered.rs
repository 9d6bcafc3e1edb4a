//! An entry point in the lane IR, kept for the next run. Lowering a small kernel takes ten times as long as running it.

use crate::lower::{Kernel, lower};
use crate::{Key, Request, Result, freeze};
use spirula_ir::{Map, Module, Str};

/// All that lowering looks at in a request. The data is not among it.
#[derive(PartialEq)]
struct Premises {
    entry: Option<String>,
    sizes: [Option<[u32; 3]>; 3],
    axes: Option<u32>,
    subgroup_size: Option<u32>,
    spec_constants: Vec<(String, String)>,
    /// They decide the lengths of arrays of descriptors.
    keys: Vec<Key>,
    names_members: bool,
    checks: bool,
}

impl Premises {
    fn of(request: &Request) -> Self {
        let resources = request.resources.iter().map(|resource| &resource.key);
        Self {
            entry: request.entry.clone(),
            sizes: [Some(request.groups), request.global, request.local],
            axes: request.axes,
            subgroup_size: request.subgroup_size,
            spec_constants: request.spec_constants.clone(),
            keys: resources.chain(request.samplers.iter().map(|(key, _)| key)).cloned().collect(),
            names_members: request.names_members(),
            checks: request.checks,
        }
    }
}

pub struct Lowered {
    premises: Premises,
    pub(crate) kernel: Kernel,
    /// The source files that findings quote.
    pub(crate) sources: Map<Str, String>,
}

impl Lowered {
    /// Lowers an entry point of a module that verifies. The module is cut down to it.
    pub fn new(module: &mut Module, request: &Request) -> Result<Self> {
        let mut target = freeze(module, request)?;
        let kernel = lower(&mut target, request)?;
        let sources = request.checks.then(|| spirula_analysis::sources::files(target.context, target.body));
        Ok(Self { premises: Premises::of(request), kernel, sources: sources.into_iter().flatten().collect() })
    }

    /// Whether lowering the same module for this request would give the same.
    pub fn suits(&self, request: &Request) -> bool {
        self.premises == Premises::of(request)
    }
}
