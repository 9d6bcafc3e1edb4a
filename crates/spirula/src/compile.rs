//! Compiling kernels, as `spirula compile` does it.

use crate::messages::printable;
use crate::{CheckOptions, Error, ErrorKind, Module, TargetEnv};
use spirula_convert::Platform;
use spirula_inspect::environment::Environment;
use spirula_validate::Api;

/// What to optimize for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Optimization {
    /// Constants are folded and unused code goes, and no more.
    #[default]
    None,
    /// As `-O`.
    Speed,
    /// As `-Os`.
    Size,
}

/// Reads `-O` or `-Os`, with or without the dash.
impl std::str::FromStr for Optimization {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text {
            "-O" | "O" => Ok(Self::Speed),
            "-Os" | "Os" => Ok(Self::Size),
            _ => Err(Error::new(ErrorKind::Argument, format!("expected -O or -Os, and not '{}'", printable(text)))),
        }
    }
}

/// How to compile. `docs/compiling.md` has the details.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CompileOptions {
    /// Without one, the target is the text's `spirv.target_env`, or else Vulkan 1.2.
    pub target_env: Option<TargetEnv>,
    /// The workgroup size of the kernels that state none.
    pub workgroup_size: Option<[u32; 3]>,
    /// The one kernel or graph to compile, if not all.
    pub kernel: Option<String>,
    /// What to optimize for.
    pub optimization: Optimization,
}

impl Module {
    /// Whether this holds kernels to [`compile`](Self::compile), and no `spirv.module` yet.
    pub fn is_source(&self) -> bool {
        let mut has_spirv = false;
        spirula_inspect::for_each_module(&self.ir.top, &mut |_, _| has_spirv = true);
        !has_spirv && spirula_convert::has_kernels(&self.ir)
    }

    /// Compiles each kernel of each `gpu.module` into an entry point of one valid module for Vulkan. With the
    /// feature `graph`, it compiles each function of `tosa` ops into a graph in the same way.
    ///
    /// ```
    /// let text = "gpu.module @kernels {
    ///   gpu.func @fill(%out: memref<?xindex>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    ///     %i = gpu.global_id x
    ///     memref.store %i, %out[%i] : memref<?xindex>
    ///     gpu.return
    ///   }
    /// }";
    /// let compiled = spirula::Module::from_text(text, &Default::default())?.compile(&Default::default())?;
    /// assert!(compiled.to_text(&Default::default()).contains(r#"spirv.EntryPoint "GLCompute" @fill"#));
    /// # Ok::<(), spirula::Error>(())
    /// ```
    pub fn compile(&self, options: &CompileOptions) -> Result<Self, Error> {
        self.verify()?;
        if let Some(target) = options
            .target_env
            .as_ref()
            .and_then(TargetEnv::named)
            .filter(|it| matches!(it.api, Api::OpenCl { .. } | Api::OpenGl))
        {
            return Err(Error::new(
                ErrorKind::Argument,
                format!("spirula compiles for Vulkan, not for {}", target.name),
            ));
        }
        #[cfg(feature = "graph")]
        if self.compiles_graphs(options)? {
            return self.compile_graphs(options);
        }
        let platform = options.target_env.as_ref().map(|target| match &target.0 {
            Environment::Vulkan(_, version) | Environment::Spirv(_, version) => Platform::Vulkan(*version),
            Environment::Listed(triple) => Platform::Listed(triple.clone()),
        });
        let (workgroup_size, kernel) = (options.workgroup_size, options.kernel.clone());
        let level = match options.optimization {
            Optimization::None => None,
            Optimization::Speed => Some("O"),
            Optimization::Size => Some("Os"),
        };
        let compiled = spirula_convert::compile(
            &self.ir,
            &spirula_convert::CompileOptions { platform, workgroup_size, kernel, level },
        );
        let compiled = Self::new(compiled.map_err(|fault| self.error(ErrorKind::Pass, *fault))?, self.source.clone());
        compiled.checked_for_vulkan(options.target_env.clone())
    }

    /// Holds what was compiled to its target. If that is no Vulkan by name, the rules are those of the first that takes it.
    /// The compiler should have refused whatever fails here, so each error says that it is not about the input. Only
    /// names, formats and locations pass through it unread.
    pub(crate) fn checked_for_vulkan(self, target_env: Option<TargetEnv>) -> Result<Self, Error> {
        let mut faults = self.check(&CheckOptions { target_env, implies_vulkan: true, ..Default::default() });
        for fault in faults.iter_mut().filter(|fault| fault.message != spirula_encode::NUL_IN_STRING) {
            fault.message += " (in the compiled module)";
        }
        Error::first_of(faults).map_or(Ok(self), Err)
    }
}
