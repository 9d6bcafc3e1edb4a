//! A constant with the built-in `WorkgroupSize` sets the size for every entry point of its module. So it can stay only
//! if all entry points of the linked module had that size. Else each gets its own as an execution mode.

use super::inputs::Inputs;
use spirula_analysis::constants::GlobalConstants;
use spirula_analysis::entry_points::{WorkgroupSize, WorkgroupSizes, has_workgroups, workgroup_size_constants};
use spirula_ir::grammar::execution_mode::{LocalSize, LocalSizeId};
use spirula_ir::grammar::{EnumKind, Version};
use spirula_ir::symbols::SymbolTable;
use spirula_ir::{Attr, Body, Context, NamedAttr, NewOp, Op, Set, Type, names, op};

/// What one module says of workgroups.
struct Sizes {
    /// The functions of the entry points that have workgroups, each with its size.
    functions: Vec<(Attr, WorkgroupSize)>,
    /// The first counts.
    constants: Vec<Op>,
    /// That one's size along each axis, as a number or as the symbol of a specialization constant.
    axes: Option<[Attr; 3]>,
    /// Its size and its ids tell all there is to know: no operation computes it.
    is_plain: bool,
}

fn mode_of(module: &Body, op: Op) -> Option<u32> {
    module.attr(op, names::EXECUTION_MODE)?.as_enum(EnumKind::ExecutionMode)
}

impl Sizes {
    fn new(context: &Context, module: &Body) -> Self {
        let symbols = SymbolTable::new(module);
        let values = GlobalConstants::new(context, module, &symbols);
        let (sizes, mut seen) = (WorkgroupSizes::new(&values), Set::default());
        let sized = |entry: Op| {
            let model = module.attr(entry, names::EXECUTION_MODEL)?.as_enum(EnumKind::ExecutionModel)?;
            let function = module.attr(entry, names::FN).filter(|&it| has_workgroups(model) && seen.insert(it))?;
            Some((function, sizes.of(model, function)))
        };
        let functions: Vec<_> = module.top_ops().filter_map(sized).collect();
        let constants: Vec<_> = workgroup_size_constants(context, module).collect();
        let axes = constants.first().zip(functions.first()).and_then(|(&constant, (_, found))| {
            let is_fixed = |op: Op| module.kind(op) == op::GlobalConstant;
            let parts = module.attr(constant, names::CONSTITUENTS).and_then(|parts| context.items(parts));
            let axis = |axis: usize| match parts.and_then(|parts| parts.get(axis).copied()) {
                Some(part) if symbols.resolve(Some(part)).is_some_and(|op| !is_fixed(op)) => Some(part),
                None if !is_fixed(constant) => module.attr(constant, names::CONSTITUENT),
                _ => Some(context.scalar(Type::I32, found.size?[axis])),
            };
            Some([axis(0)?, axis(1)?, axis(2)?])
        });
        let is_plain = axes.zip(functions.first()).is_some_and(|(axes, (_, found))| {
            axes.iter().zip(found.spec_ids).all(|(axis, id)| axis.as_symbol().is_none() || id.is_some())
        });
        Self { functions, constants, axes, is_plain }
    }

    fn is_specialized(&self) -> bool {
        self.axes.is_none_or(|axes| axes.iter().any(|axis| axis.as_symbol().is_some()))
    }

    fn set_modes(&self, context: &Context, module: &mut Body, axes: [Attr; 3]) {
        let functions: Set<_> = self.functions.iter().map(|&(function, _)| Some(function)).collect();
        let is_old = |&op: &Op| {
            matches!(mode_of(module, op), Some(LocalSize | LocalSizeId))
                && functions.contains(&module.attr(op, names::FN))
        };
        module.top_ops().filter(is_old).collect::<Vec<_>>().into_iter().for_each(|op| module.detach(op));
        let (kind, mode) =
            if self.is_specialized() { (op::ExecutionModeId, LocalSizeId) } else { (op::ExecutionMode, LocalSize) };
        for (&(function, _), block) in self.functions.iter().zip(module.entry().into_iter().cycle()) {
            let attrs = [
                NamedAttr::new(names::EXECUTION_MODE, Attr::enumerant(EnumKind::ExecutionMode, mode)),
                NamedAttr::new(names::FN, function),
                NamedAttr::new(names::VALUES, context.array(&axes)),
            ];
            module.push(block, NewOp::new(kind).attrs(&attrs));
        }
    }
}

/// `version` is that of the linked module.
pub fn keep_apart(context: &Context, parts: &mut Inputs, version: Version) -> Result<(), String> {
    let all: Vec<_> = parts.bodies.iter().map(|body| Sizes::new(context, body)).collect();
    let users: Vec<_> = (0..all.len()).filter(|&part| !all[part].functions.is_empty()).collect();
    let is_like_first = |&part: &usize| all[part].is_plain && all[part].functions[0].1 == all[users[0]].functions[0].1;
    let keeper = users.first().copied().filter(|_| users.len() == 1 || users.iter().all(is_like_first));
    // Vulkan allows `LocalSizeId` from 1.3 on, which is also the first to take SPIR-V 1.6.
    let has_id_mode = |body: &Body| body.top_ops().any(|op| mode_of(body, op) == Some(LocalSizeId));
    let takes_ids = version.minor >= 6 || parts.bodies.iter().any(has_id_mode);
    for (part, sizes) in
        all.iter().enumerate().filter(|&(part, sizes)| Some(part) != keeper && !sizes.constants.is_empty())
    {
        let body = &mut parts.bodies[part];
        sizes.constants.iter().for_each(|&constant| _ = body.remove_attr(constant, names::BUILT_IN));
        match sizes.axes {
            _ if keeper.is_some() || sizes.functions.is_empty() => {}
            Some(axes) if takes_ids || !sizes.is_specialized() => sizes.set_modes(context, body, axes),
            _ => {
                let other = parts.labels[if users[0] == part { users[1] } else { users[0] }];
                return Err(format!(
                    "the workgroup size of {} is a specialization constant, which would also set that of {other}; \
                     only LocalSizeId keeps them apart, so compile one for Vulkan 1.3",
                    parts.labels[part]
                ));
            }
        }
    }
    Ok(())
}
