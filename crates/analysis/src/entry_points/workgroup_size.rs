//! The size of an entry point's workgroups.
//!
//! Three things can set it: the execution modes `LocalSize` and `LocalSizeId`, and a constant that is decorated as the
//! built-in `WorkgroupSize`. The constant wins, for every entry point of the module that has workgroups.

use crate::constants::GlobalConstants;
use crate::globals;
use spirula_ir::grammar::execution_model::{GLCompute, Kernel, MeshEXT, MeshNV, TaskEXT, TaskNV};
use spirula_ir::grammar::{EnumKind, built_in, decoration, execution_mode};
use spirula_ir::{Attr, Body, Context, Map, Op, names, op};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WorkgroupSize {
    /// With specialization constants at their defaults. `None` if it is not given, or cannot be computed.
    pub size: Option<[u64; 3]>,
    /// For each dimension that is a specialization constant itself, its `SpecId`.
    pub spec_ids: [Option<u32>; 3],
}

/// The workgroup sizes of all the entry points of a module.
pub struct WorkgroupSizes {
    of_constant: Option<WorkgroupSize>,
    /// By the name of the function.
    of_modes: Map<Option<Attr>, WorkgroupSize>,
}

impl WorkgroupSizes {
    pub fn new(constants: &GlobalConstants<'_>) -> Self {
        let (context, module) = (constants.context, constants.module);
        let of_constant = workgroup_size_constants(context, module).next().map(|op| of_constant(constants, op));
        let mut sizes = Self { of_constant, of_modes: Map::default() };
        for op in module.top_ops() {
            let mode = module.attr(op, names::EXECUTION_MODE).and_then(|mode| mode.as_enum(EnumKind::ExecutionMode));
            if matches!(mode, Some(execution_mode::LocalSize | execution_mode::LocalSizeId)) {
                let parts = module.attr(op, names::VALUES).and_then(|list| context.items(list)).unwrap_or_default();
                let size = each_axis(|axis| constants.integer(*parts.get(axis)?));
                let found = WorkgroupSize { size, spec_ids: spec_ids(constants, parts) };
                sizes.of_modes.entry(module.attr(op, names::FN)).or_insert(found);
            }
        }
        sizes
    }

    /// Of the entry point with this execution model, whose function has this symbol.
    pub fn of(&self, model: u32, function: Attr) -> WorkgroupSize {
        self.of_constant
            .filter(|_| has_workgroups(model))
            .or(self.of_modes.get(&Some(function)).copied())
            .unwrap_or_default()
    }
}

/// Whether the entry points of an execution model run in workgroups.
pub fn has_workgroups(model: u32) -> bool {
    [GLCompute, Kernel, TaskNV, MeshNV, TaskEXT, MeshEXT].contains(&model)
}

/// The constants that are decorated as the built-in `WorkgroupSize`.
pub fn workgroup_size_constants(context: &Context, module: &Body) -> impl Iterator<Item = Op> {
    module.top_ops().filter(move |&op| {
        module.kind(op) != op::GlobalVariable && globals::built_in(context, module, op) == Some(built_in::WorkgroupSize)
    })
}

fn each_axis(size: impl Fn(usize) -> Option<u64>) -> Option<[u64; 3]> {
    Some([size(0)?, size(1)?, size(2)?])
}

fn of_constant(constants: &GlobalConstants<'_>, op: Op) -> WorkgroupSize {
    let (context, whole) = (constants.context, constants.symbol(op));
    let size = each_axis(|axis| context.int_bits(whole?.element(context, axis)?.value));
    let spellings = [names::VALUE, names::CONSTITUENTS, names::CONSTITUENT];
    let parts = spellings.into_iter().find_map(|name| constants.module.attr(op, name));
    let spec_ids = parts.map(|parts| spec_ids(constants, context.items(parts).unwrap_or(&[parts; 3])));
    WorkgroupSize { size, spec_ids: spec_ids.unwrap_or_default() }
}

fn spec_ids(constants: &GlobalConstants<'_>, parts: &[Attr]) -> [Option<u32>; 3] {
    [0, 1, 2].map(|axis| {
        let constant = constants.symbols.resolve(parts.get(axis).copied())?;
        globals::decoration(constants.context, constants.module, constant, decoration::SpecId)?.as_u32()
    })
}
