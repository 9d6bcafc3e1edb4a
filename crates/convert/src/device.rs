//! What the target allows: a version, capabilities and extensions, read from a `#spirv.target_env`.

use spirula_ir::availability::{Need, Source};
use spirula_ir::grammar::capability;
use spirula_ir::target::{TargetEnv, Vce};
use spirula_ir::{Attr, Context, Record};
use spirula_rewrite::conversion::{Rewritten, refuse};

/// What MLIR assumes of a device that does not say.
const USUAL_SUBGROUP_SIZE: u32 = 32;

/// How needs are judged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Judge {
    /// As MLIR does: only the needs of ops and types count, and no capability stands in for another.
    Mlir,
    /// As the specification does.
    Specification,
    /// Whatever is needed will be declared.
    Permissive,
}

pub struct Device {
    env: TargetEnv,
    judge: Judge,
    pub subgroup_size: u32,
}

impl Device {
    pub fn new(triple: &Vce, judge: Judge) -> Self {
        Self { env: TargetEnv::new(triple), judge, subgroup_size: USUAL_SUBGROUP_SIZE }
    }

    /// The device of a conversion pass. Without a `#spirv.target_env` it has SPIR-V 1.0 and `Shader`.
    pub fn of_pass(context: &Context, target_env: Option<Attr>) -> Self {
        let plain = || Vce { capabilities: vec![capability::Shader], ..Vce::default() };
        let triple = target_env.and_then(|env| Vce::from_attr(context, env)).unwrap_or_else(plain);
        let limits = target_env
            .and_then(|env| context.fields(context.fields(env, Record::TargetEnv)?[5]?, Record::ResourceLimits));
        let subgroup_size = limits.and_then(|limits| limits[3]?.as_u32()).unwrap_or(USUAL_SUBGROUP_SIZE);
        Self { subgroup_size, ..Self::new(&triple, Judge::Mlir) }
    }

    pub fn has(&self, capability: u32) -> bool {
        let is_enabled = || Need::of_capability(capability).is_none_or(|need| self.require(&[need]).is_ok());
        match self.judge {
            Judge::Mlir => self.env.has_capability(capability),
            Judge::Specification => self.env.has_capability(capability) && is_enabled(),
            Judge::Permissive => capability != capability::Kernel,
        }
    }

    pub fn is_opencl(&self) -> bool {
        self.has(capability::Kernel)
    }

    /// Whether an op may promise that it does not overflow.
    pub fn has_wrap_decorations(&self) -> bool {
        self.env.version.minor >= 4 || self.env.has_extension("SPV_KHR_no_integer_wrap_decoration")
    }

    pub fn require(&self, needs: &[Need]) -> Rewritten {
        for need in needs {
            let shortfall = match self.judge {
                Judge::Permissive => None,
                Judge::Mlir if need.source == Source::Detail => None,
                Judge::Mlir => self.env.shortfall(&Need { substitutes: None, ..*need }),
                Judge::Specification => self.env.shortfall(need),
            };
            if let Some(lack) = shortfall {
                return refuse(format!("{} needs {lack}, which the target lacks", need.subject), &[]);
            }
        }
        Ok(())
    }
}
