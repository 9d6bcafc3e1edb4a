//! The graph side of `spirula compile`: to a `spirv.module`, or to a VGF.

use super::written;
use crate::{CompileOptions, Error, ErrorKind, Module, TargetEnv};
use spirula_graph::write::{DEFAULT_VERSION, check_room_for_weights};
use spirula_inspect::environment::{self, Environment};
use spirula_ir::grammar::Version;
use spirula_ir::names;
use spirula_ir::target::Vce;

fn version_of(target: Option<&TargetEnv>) -> Version {
    target.map_or(DEFAULT_VERSION, |target| match &target.0 {
        Environment::Vulkan(_, version) | Environment::Spirv(_, version) => *version,
        Environment::Listed(triple) => triple.version,
    })
}

impl Module {
    fn graph_target(&self, options: &CompileOptions) -> Option<TargetEnv> {
        let own = || Vce::from_attr(&self.ir.context, self.ir.top.attr(self.ir.root(), names::SPIRV_TARGET_ENV)?);
        options.target_env.clone().or_else(|| own().map(|triple| TargetEnv(Environment::Listed(triple))))
    }

    /// Whether the options ask for graphs, and not for kernels. A module that has both must be told which.
    pub(crate) fn compiles_graphs(&self, options: &CompileOptions) -> Result<bool, Error> {
        let (names, has_kernels) = (self.graph_names(), spirula_convert::has_kernels(&self.ir));
        match &options.kernel {
            _ if names.is_empty() || !has_kernels => Ok(!names.is_empty()),
            Some(name) => Ok(names.contains(name)),
            // What only hands a tensor on may be host code.
            None if !self.found_graphs().into_iter().any(|found| found.read().is_ok_and(|it| !it.nodes.is_empty())) => {
                Ok(false)
            }
            None => {
                Err(Error::new(ErrorKind::Argument, "the module has both kernels and graphs; name the one to compile"))
            }
        }
    }

    pub(crate) fn compile_graphs(&self, options: &CompileOptions) -> Result<Self, Error> {
        let graphs = match options.kernel.as_deref() {
            Some(name) => vec![self.graph(Some(name))?.inner],
            None => self.found_graphs().into_iter().map(|found| self.checked(found)).collect::<Result<_, _>>()?,
        };
        check_room_for_weights(&graphs).map_err(|fault| self.error(ErrorKind::Limit, *fault))?;
        let target_env = self.graph_target(options);
        let compiled = Self::new(written(&graphs, version_of(target_env.as_ref())), self.source.clone());
        // A graph has no form that does without its capabilities, so a target that lacks one is refused.
        if let Some(TargetEnv(listed @ Environment::Listed(_))) = &target_env {
            compiled.refuse(ErrorKind::Pass, environment::check(&compiled.ir, Some(listed)))?;
        }
        // A graph that was SPIR-V already can bring a fault along, which is best shown where it stands.
        compiled
            .checked_for_vulkan(target_env)
            .map_err(|fault| Error::first_of(self.check(&Default::default())).unwrap_or(fault))
    }

    /// Compiles one graph into a VGF file, with its weights. See [`Self::graph`] for which, if the options name none.
    pub fn compile_to_vgf(&self, options: &CompileOptions) -> Result<Vec<u8>, Error> {
        let (graph, target) = (self.graph(options.kernel.as_deref())?, self.graph_target(options));
        // Vulkan allows all that a graph can need, and a list may not.
        if let Some(TargetEnv(Environment::Listed(_))) = target {
            self.compile_graphs(&CompileOptions { kernel: Some(graph.name().into()), ..options.clone() })?;
        }
        let file = spirula_graph::vgf::write(&graph.inner, version_of(target.as_ref()));
        file.map_err(|fault| self.error(ErrorKind::Unencodable, *fault))
    }
}
