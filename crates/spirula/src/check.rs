//! Validation, as `spirula check` does it.
//!
//! The rules of the specification and of a target are about a binary. A binary is held to them word by word, and need not
//! be read into a module for that. Any other module is held to MLIR's rules, then written, and each fault in its words is
//! traced back to the op that it comes from.

use crate::source::Source;
use crate::{Error, ErrorKind, Input, Module, SourceLocation};
use spirula_inspect::environment::{self, Environment};
use spirula_ir::grammar::Version;
use spirula_ir::grammar::words::split_first_word;
use spirula_ir::{Body, Context, Diagnostic, Op, names};
#[doc(inline)]
pub use spirula_validate::Relaxations;
use spirula_validate::{Api, Fault, Target};
use std::cell::LazyCell;

/// Where a module is to run. It is parsed from a name that `spirv-val` takes, such as `vulkan1.3`, `opencl2.0` or
/// `spv1.5`, or from a `#spirv.target_env` or `#spirv.vce` attribute.
#[derive(Clone, Debug)]
pub struct TargetEnv(pub(crate) Environment);

impl std::str::FromStr for TargetEnv {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        const NAMES: &str = "vulkan1.0 to vulkan1.4, opencl1.2 to opencl2.2, opengl4.0 to opengl4.5, spv1.0 to spv1.6";
        let environment = match Target::named(text) {
            Some(Target { name, api: Api::Vulkan(_), version }) => Ok(Environment::Vulkan(name, version)),
            Some(Target { name, version, .. }) => Ok(Environment::Spirv(name, version)),
            None if text.starts_with('#') => Environment::listed(text),
            None => Err(format!("expected {NAMES}, or a #spirv.target_env")),
        };
        environment.map(Self).map_err(|why| Error::new(ErrorKind::Argument, why))
    }
}

impl TargetEnv {
    pub(crate) fn named(&self) -> Option<Target> {
        match self.0 {
            Environment::Vulkan(name, _) | Environment::Spirv(name, _) => Target::named(name),
            Environment::Listed(_) => None,
        }
    }
}

/// What to hold a module to.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// Without one, a module is held only to SPIR-V's own rules, and to what it declares.
    pub target_env: Option<TargetEnv>,
    /// The rules of Vulkan that the device lifts.
    pub relaxations: Relaxations,
    /// Refuse any module without an entry point, as a binary always is. By default, text may still lack one.
    pub needs_entry_point: bool,
    /// Apply Vulkan's rules even if the target does not name a Vulkan.
    pub(crate) implies_vulkan: bool,
}

impl CheckOptions {
    fn named_target(&self) -> Option<Target> {
        self.target_env.as_ref()?.named()
    }

    fn for_binary(&self) -> spirula_validate::Options {
        spirula_validate::Options {
            target: self.named_target().unwrap_or_default(),
            relaxations: self.relaxations,
            ..Default::default()
        }
    }
}

fn to_error(source: &Source, fault: Fault) -> Error {
    let location = fault.source.map(|it| SourceLocation { file: it.file, line: it.line, column: it.column });
    source.error(ErrorKind::Invalid, fault.error.into()).with_location(location)
}

fn faults_when_written(
    context: &Context,
    parent: &Body,
    root: Op,
    options: &CheckOptions,
    skips_needs: bool,
) -> Vec<Diagnostic> {
    let words = match spirula_encode::encode(context, parent, root, &Default::default()) {
        Ok(words) => words,
        Err(fault) => return vec![*fault],
    };
    let mut rules =
        spirula_validate::Options { is_unfinished: !options.needs_entry_point, skips_needs, ..options.for_binary() };
    if options.implies_vulkan && rules.target.api == Api::Universal {
        rules.target = Target::vulkan_for(Version::from_word(words[1])).unwrap_or_default();
    }
    let origins =
        LazyCell::new(|| spirula_encode::origins(context, parent, root, &Default::default()).unwrap_or_default());
    let locate = |fault: Fault| {
        let instruction = &words[fault.error.word_offset..];
        let (opcode, count) = split_first_word(instruction[0]);
        let origin = origins.get(&(opcode, instruction.iter().take(count).skip(1).copied().collect()));
        Diagnostic { origin: origin.copied().unwrap_or(parent.origin(root)), ..fault.into() }
    };
    spirula_validate::validate(&words, rules).into_iter().map(locate).collect()
}

impl Input {
    /// Every rule that a binary breaks, in the order of its instructions. The list is empty if it is valid.
    ///
    /// This is quicker than [`Module::check`], and also gives all the faults of a binary that cannot be read into a module.
    ///
    /// ```
    /// let input = spirula::Input::new("relu.spv", std::fs::read("../../examples/relu.spv")?);
    /// let mut options = spirula::CheckOptions::default();
    /// options.target_env = Some("vulkan1.2".parse()?);
    /// assert!(input.check_binary(&options).is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn check_binary(&self, options: &CheckOptions) -> Vec<Error> {
        let decoded = || Module::decode(self, &Default::default());
        let Ok(words) = spirula_decode::words(self.bytes()) else { return decoded().err().into_iter().collect() };
        let faults = spirula_validate::validate(&words, options.for_binary());
        if faults.is_empty() && options.named_target().is_none() {
            return decoded()
                .map_or_else(|error| vec![error], |module| module.errors(module.faults_beyond_words(options)));
        }
        // If the words do not even divide into instructions, the reader knows the likely causes.
        if !faults.is_empty() && spirula_decode::index::Index::new(&words).is_err() {
            return decoded().err().into_iter().collect();
        }
        faults.into_iter().map(|fault| to_error(&Source::Input(self.clone()), fault)).collect()
    }
}

impl Module {
    /// Every rule that the module breaks, in the order of its input. The list is empty if it is valid.
    ///
    /// ```
    /// let text = "spirv.module Logical GLSL450 requires #spirv.vce<v1.5, [Shader], []> {}";
    /// let module = spirula::Module::from_text(text, &Default::default())?;
    /// let mut options = spirula::CheckOptions::default();
    /// assert!(module.check(&options).is_empty());
    /// options.target_env = Some("vulkan1.0".parse()?);
    /// assert!(module.check(&options)[0].message().contains("SPIR-V 1.5"));
    /// # Ok::<(), spirula::Error>(())
    /// ```
    pub fn check(&self, options: &CheckOptions) -> Vec<Error> {
        let Some(words) = self.known.binary.as_ref().and_then(|binary| spirula_decode::words(binary.bytes()).ok())
        else {
            return self.errors(self.faults_of_ops(options));
        };
        let faults = spirula_validate::validate(&words, options.for_binary());
        if faults.is_empty() && options.named_target().is_none() {
            return self.errors(self.faults_beyond_words(options));
        }
        faults.into_iter().map(|fault| to_error(&self.source, fault)).collect()
    }

    fn errors(&self, mut faults: Vec<Diagnostic>) -> Vec<Error> {
        faults.sort_by_key(|fault| fault.origin.offset());
        faults.into_iter().map(|fault| self.error(ErrorKind::Invalid, fault)).collect()
    }

    /// What is left to check of a valid binary whose target has no name: the target's list, or else TOSA's rules. With
    /// a name, the verdict is that of SPIR-V's own specification, which leaves TOSA's rules out.
    fn faults_beyond_words(&self, options: &CheckOptions) -> Vec<Diagnostic> {
        match &options.target_env {
            Some(target) => environment::check(&self.ir, Some(&target.0)),
            #[cfg(feature = "graph")]
            None if !self.found_graphs().is_empty() && self.verify().is_ok() => crate::graph::reports::faults(self),
            None => Vec::new(),
        }
    }

    fn faults_of_ops(&self, options: &CheckOptions) -> Vec<Diagnostic> {
        let mut faults = spirula_verify::verify(&self.ir, &crate::verify::options(true));
        // Ops show better than words do which of them needs what.
        let lacks = environment::check(&self.ir, options.target_env.as_ref().map(|target| &target.0));
        match () {
            _ if !faults.is_empty() => {}
            #[cfg(feature = "graph")]
            _ if let Some(file) = &self.known.vgf => {
                faults = crate::graph::reports::faults_in_vgf(file.bytes(), options.for_binary())
            }
            // A module without a version is not ready to be written.
            _ => spirula_inspect::for_each_module(&self.ir.top, &mut |parent, root| {
                if parent.attr(root, names::VCE_TRIPLE).is_some() {
                    faults.extend(faults_when_written(&self.ir.context, parent, root, options, !lacks.is_empty()));
                }
            }),
        }
        #[cfg(feature = "graph")]
        if faults.is_empty() {
            faults = crate::graph::reports::faults(self);
        }
        faults.extend(lacks);
        faults
    }
}
