//! What is known of the device that the code being rewritten will run on.

use spirula_ir::grammar::capability;
use spirula_ir::target::{TargetEnv, Vce};
use spirula_ir::{Attr, Context, NamedAttr, Type, TypeClass, names};

/// What an op and the modules around it say about where its code will run.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub context: &'a Context,
    /// The nearest `spirv.target_env`.
    pub target_env: Option<Attr>,
    /// What the enclosing `spirv.module` requires.
    pub requirements: Option<Attr>,
    /// Whether a pass with steps of its own should say what each removed.
    pub wants_statistics: bool,
}

impl<'a> Environment<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self { context, target_env: None, requirements: None, wants_statistics: false }
    }

    /// What the code may rely on: what its module requires, or else what the environment has.
    pub fn available(self) -> Option<Vce> {
        Vce::from_attr(self.context, self.requirements.or(self.target_env)?)
    }

    /// Whether a select or a phi may choose among values of a type. A narrow type that the module may only keep in
    /// buffers can be loaded, stored and converted, and no more.
    pub fn can_choose(self, ty: Type) -> bool {
        use capability::{Float16, Int8, Int16, StorageBuffer8BitAccess, StorageBuffer16BitAccess};
        use capability::{StorageInputOutput16, StoragePushConstant8, StoragePushConstant16};
        let shorts = &[StorageBuffer16BitAccess, StoragePushConstant16, StorageInputOutput16][..];
        let (computes, stores) = match self.context.class_of(self.context.scalar_of(ty)) {
            class if class.contains(TypeClass::I8) => (Int8, &[StorageBuffer8BitAccess, StoragePushConstant8][..]),
            class if class.contains(TypeClass::I16) => (Int16, shorts),
            class if class.contains(TypeClass::F16) => (Float16, shorts),
            _ => return true,
        };
        let env = self.available().map(|triple| TargetEnv::new(&triple));
        env.is_none_or(|env| env.has_capability(computes) || !stores.iter().any(|&stores| env.has_capability(stores)))
    }

    /// The environment of what is inside an op with these attributes.
    pub fn inside(self, attrs: &[NamedAttr]) -> Self {
        Self {
            target_env: NamedAttr::find(attrs, names::SPIRV_TARGET_ENV).or(self.target_env),
            requirements: NamedAttr::find(attrs, names::VCE_TRIPLE).or(self.requirements),
            ..self
        }
    }
}
