//! Validation, as `spirula check` does it: MLIR's rules, then the specification's, then those of a target.
//!
//! The specification's rules are about a binary. A module that was read from one is held to those very words. Any other
//! is written first, and each fault is traced back to the op that it comes from.

use crate::{Error, ErrorKind, Module};
use spirula_inspect::environment::{self, Environment};
use spirula_ir::grammar::words::split_first_word;
use spirula_ir::{Body, Context, Diagnostic, Op, names};
use std::cell::LazyCell;

/// Where a module is to run. It is parsed from `vulkan1.0` to `vulkan1.4`, `spv1.0` to `spv1.6`, or a
/// `#spirv.target_env` or `#spirv.vce` attribute.
#[derive(Clone, Debug)]
pub struct TargetEnv(pub(crate) Environment);

impl std::str::FromStr for TargetEnv {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text.parse().map(Self).map_err(|why: String| Error::new(ErrorKind::Argument, why))
    }
}

/// What to hold a module to.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// Without one, a module is held only to the version, capabilities and extensions that it declares.
    pub target_env: Option<TargetEnv>,
}

fn faults_when_written(context: &Context, parent: &Body, root: Op) -> Vec<Diagnostic> {
    let options = Default::default();
    let words = match spirula_encode::encode(context, parent, root, &options) {
        Ok(words) => words,
        Err(fault) => return vec![*fault],
    };
    let faults = spirula_validate::validate(&words, spirula_validate::Options { is_unfinished: true });
    let origins = LazyCell::new(|| spirula_encode::origins(context, parent, root, &options).unwrap_or_default());
    let locate = |fault: spirula_decode::Error| {
        let (opcode, count) = split_first_word(words[fault.word_offset]);
        let origin = origins.get(&(opcode, words[fault.word_offset..].iter().take(count).skip(1).copied().collect()));
        Diagnostic { origin: origin.copied().unwrap_or(parent.origin(root)), ..fault.into() }
    };
    faults.into_iter().map(locate).collect()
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
        let mut faults = spirula_verify::verify(&self.ir, &crate::verify::options(true));
        match self.known.binary.as_ref().and_then(|binary| spirula_decode::words(binary.bytes()).ok()) {
            _ if !faults.is_empty() => {}
            #[cfg(feature = "graph")]
            _ if let Some(file) = &self.known.vgf => faults = crate::graph::reports::faults_in_vgf(file.bytes()),
            Some(words) => {
                faults.extend(spirula_validate::validate(&words, Default::default()).into_iter().map(Into::into))
            }
            // A module without a version is not ready to be written.
            None => spirula_inspect::for_each_module(&self.ir.top, &mut |parent, root| {
                if parent.attr(root, names::VCE_TRIPLE).is_some() {
                    faults.extend(faults_when_written(&self.ir.context, parent, root));
                }
            }),
        }
        // For a binary and a target, the verdict is that of SPIR-V's own specification, which leaves TOSA's rules out.
        #[cfg(feature = "graph")]
        if faults.is_empty() && (self.known.binary.is_none() || options.target_env.is_none()) {
            faults = crate::graph::reports::faults(self);
        }
        faults.extend(environment::check(&self.ir, options.target_env.as_ref().map(|target| &target.0)));
        faults.sort_by_key(|fault| fault.origin.offset());
        faults.into_iter().map(|fault| self.error(ErrorKind::Invalid, fault)).collect()
    }
}
