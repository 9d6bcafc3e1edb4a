//! What the optimizer knows of the module around a function. It is gathered once, and shared between threads.

use spirula_analysis::effects::EffectFinder;
use spirula_analysis::globals;
use spirula_ir::grammar::{EnumKind, addressing_model, built_in, capability, decoration, storage_class};
use spirula_ir::symbols::{self, SymbolTable};
use spirula_ir::target::TargetEnv;
use spirula_ir::{Attr, Body, Context, Map, NamedAttr, Op, Str, Type, TypeKind, grow_stack, names, op};
use spirula_rewrite::Environment;

pub struct Facts<'a> {
    pub context: &'a Context,
    pub symbols: SymbolTable,
    pub effects: EffectFinder<'a>,
    pub variables: Map<Str, GlobalVariable>,
    /// The values of the module-level constants that specialization cannot change.
    pub named_constants: Map<Str, Attr>,
    /// Whether a select may choose between composites, and between vectors on one condition.
    pub selects_composites: bool,
    /// Whether an entry point may ask for another rounding, or say what becomes of denormals.
    pub has_float_controls: bool,
    /// Whether every pointer is an address.
    pub has_addresses: bool,
    /// Whether the module has the instructions of a set of debug information.
    pub is_described: bool,
    /// The scalar types that the module may load, store and convert, and no more.
    storage_only: Vec<Type>,
}

#[derive(Clone, Copy)]
pub struct GlobalVariable {
    /// Nothing changes it while an invocation runs.
    pub is_read_only: bool,
    /// No other variable shares its bytes.
    pub is_separate: bool,
}

impl<'a> Facts<'a> {
    pub fn new(around: Environment<'a>, attrs: &[NamedAttr], module: &Body) -> Self {
        let (context, triple) = (around.context, around.available());
        let target = triple.as_ref().map(TargetEnv::new);
        let has = |wanted: &[u32]| target.as_ref().is_some_and(|env| wanted.iter().any(|&one| env.has_capability(one)));
        let traces_rays = has(&[capability::RayTracingKHR, capability::RayTracingNV]);
        let (mut variables, mut named_constants) = (Map::default(), Map::default());
        for (op, name) in module.top_ops().filter_map(|op| Some((op, module.symbol_name(op)?))) {
            match module.kind(op) {
                op::GlobalVariable => variables.extend(describe(context, module, op, traces_rays).map(|it| (name, it))),
                op::GlobalConstant => {
                    let value = module.attr(op, names::VALUE).filter(|&value| !context.has_symbols(value));
                    named_constants.extend(value.map(|value| (name, value)));
                }
                _ => {}
            }
        }
        let addressing = NamedAttr::find(attrs, names::ADDRESSING_MODEL);
        let narrow = [8, 16].into_iter().flat_map(|width| {
            use spirula_ir::Signedness::{Signed, Signless, Unsigned};
            [Signless, Signed, Unsigned].map(|sign| context.int_type(width, sign))
        });
        let stores_narrow = has(&[
            capability::StorageBuffer8BitAccess,
            capability::StoragePushConstant8,
            capability::StorageBuffer16BitAccess,
            capability::StoragePushConstant16,
            capability::StorageInputOutput16,
        ]);
        Self {
            context,
            symbols: SymbolTable::new(module),
            effects: EffectFinder::new(context, module),
            variables,
            named_constants,
            selects_composites: triple.is_some_and(|triple| triple.version.minor >= 4),
            has_float_controls: has(&[
                capability::RoundingModeRTZ,
                capability::DenormFlushToZero,
                capability::RoundToInfinityINTEL,
                capability::FunctionFloatControlINTEL,
            ]),
            has_addresses: matches!(
                addressing.and_then(|model| model.as_enum(EnumKind::AddressingModel)),
                Some(addressing_model::Physical32 | addressing_model::Physical64)
            ),
            is_described: module.top_ops().any(|op| spirula_analysis::effects::is_descriptive(module.kind(op))),
            storage_only: match stores_narrow {
                true => narrow.chain([Type::F16]).filter(|&ty| !around.can_choose(ty)).collect(),
                false => Vec::new(),
            },
        }
    }

    /// Whether a type is made of numbers, booleans and addresses that the module may compute with. Only such a value
    /// may go through a phi, be taken apart, or be a constant.
    pub fn is_plain_data(&self, ty: Type) -> bool {
        // Types share their parts, so a small text can describe a very large tree.
        const PARTS: u32 = 4096;
        self.is_plain_within(ty, &mut { PARTS })
    }

    fn is_plain_within(&self, ty: Type, parts_left: &mut u32) -> bool {
        let Some(left) = parts_left.checked_sub(1) else { return false };
        *parts_left = left;
        match self.context[ty] {
            TypeKind::Int { .. } | TypeKind::Float(_) => !self.storage_only.contains(&ty),
            TypeKind::Vector { element, .. } | TypeKind::CooperativeMatrix { element, .. } => {
                !self.storage_only.contains(&element)
            }
            TypeKind::Pointer { storage, .. } => self.has_addresses || storage == storage_class::PhysicalStorageBuffer,
            TypeKind::Array { element, .. } | TypeKind::Matrix { column: element, .. } => {
                grow_stack(|| self.is_plain_within(element, parts_left))
            }
            _ => self.context.struct_body(ty).is_some_and(|body| {
                body.members.iter().all(|member| grow_stack(|| self.is_plain_within(member.ty, parts_left)))
            }),
        }
    }
}

/// What is left of a type without the arrays around it.
pub fn without_arrays(context: &Context, mut ty: Type) -> Type {
    while let TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element, .. } = context[ty] {
        ty = element;
    }
    ty
}

fn describe(context: &Context, module: &Body, variable: Op, traces_rays: bool) -> Option<GlobalVariable> {
    let (pointee, storage) = context.pointee(symbols::value_type(context, module, variable)?)?;
    let block = context.struct_body(without_arrays(context, pointee));
    let is_volatile = globals::decoration(context, module, variable, decoration::Volatile).is_some()
        || block.is_some_and(|block| {
            block.members.iter().flat_map(|member| &member.decorations).any(|given| given.kind == decoration::Volatile)
        });
    let is_read_only = match storage {
        // The decorations of an image's variable are about its texels, and not about the handle.
        storage_class::UniformConstant => true,
        storage_class::PushConstant => !is_volatile,
        storage_class::Uniform => !is_volatile && block.is_some_and(|block| !block.has(decoration::BufferBlock)),
        // An invocation can be demoted to a helper, and one that traces a ray can go on in another subgroup.
        storage_class::Input => match globals::built_in(context, module, variable) {
            Some(built_in::HelperInvocation) => false,
            Some(_) => !is_volatile && !traces_rays,
            None => !is_volatile,
        },
        _ => false,
    };
    let is_separate = match storage {
        storage_class::Private | storage_class::Output => true,
        // Blocks of workgroup memory lie on top of each other.
        storage_class::Workgroup => block.is_none_or(|block| !block.has(decoration::Block)),
        _ => false,
    };
    Some(GlobalVariable { is_read_only, is_separate })
}
