//! Finds the entry point, reads its execution modes, and settles the sizes of the dispatch.

use super::state::Lowering;
use crate::{Request, Result};
use spirula_analysis::entry_points::{WorkgroupSizes, entry_name};
use spirula_ir::grammar::execution_mode::*;
use spirula_ir::grammar::{EnumKind, execution_model};
use spirula_ir::{Attr, Body, Context, Diagnostic, Origin, Str, limits, names, op};

pub struct Entry {
    pub name: String,
    pub function: Str,
    pub model: u32,
}

/// The entry point with this name; without a name, `main` or the only one.
pub fn find(context: &Context, module: &Body, origin: Origin, request: &Request) -> Result<Entry> {
    let wanted = request.entry.as_deref();
    let describe = |op| {
        let (function, name) =
            (module.attr(op, names::FN)?.as_symbol()?, context.text(entry_name(module, op)?).into_owned());
        let model = module.attr(op, names::EXECUTION_MODEL)?.as_enum(EnumKind::ExecutionModel)?;
        Some((Entry { name, function, model }, op))
    };
    let entries: Vec<_> =
        module.top_ops().filter(|&op| module.kind(op) == op::EntryPoint).filter_map(describe).collect();
    let known: Vec<String> = entries.iter().map(|(entry, _)| format!("'{}'", entry.name)).collect();
    let can_run = |entry: &Entry| match request.comparison {
        Some(comparison) => entry.model == comparison.model,
        None => matches!(entry.model, execution_model::GLCompute | execution_model::Kernel),
    };
    let is_chosen = |entry: &Entry| entry.name == wanted.unwrap_or("main") || wanted.is_none() && known.len() == 1;
    match entries.into_iter().filter(|(entry, _)| is_chosen(entry)).min_by_key(|(entry, _)| !can_run(entry)) {
        Some((entry, _)) if can_run(&entry) => Ok(entry),
        Some((Entry { name, model, .. }, op)) => {
            let model = EnumKind::ExecutionModel.describe(model);
            let message = format!(
                "'{name}' is a {model} entry point; only a compute shader (GLCompute) or an OpenCL kernel can be run"
            );
            Err(Diagnostic::new(module.origin(op), message))
        }
        None => {
            let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
            let message = format!("there is no entry point '{}'; the module has {known}", wanted.unwrap_or("main"));
            Err(Diagnostic::new(origin, message))
        }
    }
}

/// The largest divisor of each global size that keeps a workgroup within 256 invocations.
fn dividing(global: [u32; 3]) -> [u32; 3] {
    let mut room = 256;
    global.map(|size| {
        let local = (1..=room).rev().find(|&local| size.is_multiple_of(local)).unwrap_or(1);
        room /= local;
        local
    })
}

impl Lowering<'_> {
    /// Gives the subgroup size that the entry point declares.
    fn read_modes(&mut self, entry: &Entry) -> Result<Option<u32>> {
        let (context, module, mut subgroup_size) = (self.context, self.module, None);
        let is_mode = |&op: &_| matches!(module.kind(op), op::ExecutionMode | op::ExecutionModeId);
        for op in module
            .top_ops()
            .filter(is_mode)
            .filter(|&op| module.attr(op, names::FN) == Some(Attr::symbol(entry.function)))
        {
            let mode = module.attr(op, names::EXECUTION_MODE).and_then(|mode| mode.as_enum(EnumKind::ExecutionMode));
            let first = module.attr(op, names::VALUES).and_then(|list| context.items(list)?.first()?.as_u32());
            match (mode.unwrap_or(u32::MAX), first) {
                (SubgroupSize, _) => subgroup_size = first,
                (RoundingModeRTZ, Some(width @ (16 | 32))) => self.build.truncated_widths.push(width),
                (DenormFlushToZero, Some(width)) => self.build.flushed_widths.push(width),
                (LocalSize | LocalSizeId, _) => {}
                // These ask for what always holds here, or are hints.
                (
                    DenormPreserve | SignedZeroInfNanPreserve | RoundingModeRTE | ContractionOff | FPFastMathDefault,
                    _,
                ) => {}
                (MaximallyReconvergesKHR | SubgroupUniformControlFlowKHR | Shader64BitIndexingEXT, _) => {}
                (LocalSizeHint | LocalSizeHintId | VecTypeHint, _) => {}
                // These speak to the stages around the shader.
                (OriginUpperLeft | EarlyFragmentTests | PostDepthCoverage | Xfb, _) => {}
                (DepthReplacing | DepthGreater | DepthLess | DepthUnchanged | StencilRefReplacingEXT, _) => {}
                (other, value) => {
                    self.build.origin = module.origin(op);
                    let value = value.map(|value| format!(" {value}")).unwrap_or_default();
                    return self
                        .refuse(format_args!("the execution mode {}{value}", EnumKind::ExecutionMode.describe(other)));
                }
            }
        }
        Ok(subgroup_size)
    }

    fn workgroup_size(&self, entry: &Entry) -> Result<[u32; 3]> {
        let declared = WorkgroupSizes::new(self.constants).of(entry.model, Attr::symbol(entry.function)).size;
        let size = match (declared, self.request.local.map(|local| local.map(u64::from))) {
            (Some(declared), Some(local)) if declared != local => {
                return Err(
                    self.error(format!("the entry point declares the workgroup size {declared:?}, and not {local:?}"))
                );
            }
            (Some(size), _) | (_, Some(size)) => size,
            _ if self.is_graphics => [super::STAGE_INVOCATIONS.into(), 1, 1],
            _ if self.is_kernel => dividing(self.request.global.unwrap_or([1; 3])).map(u64::from),
            _ => return Err(self.error("the entry point has no workgroup size")),
        };
        match (size.into_iter().fold(1, u64::saturating_mul), limits::WORKGROUP_INVOCATIONS) {
            (count, limit) if (1..=limit).contains(&count) => Ok(size.map(|size| size as u32)),
            (count, limit) => {
                Err(self.error(format!("a workgroup of {count} invocations is outside the limits of 1 and {limit}")))
            }
        }
    }

    pub fn settle_sizes(&mut self, entry: &Entry) -> Result<()> {
        let &Request { global, groups, subgroup_size: asked, .. } = self.request;
        let (declared, size) = (self.read_modes(entry)?, self.workgroup_size(entry)?);
        self.build.program.workgroup_size = size;
        self.groups = global.map_or(groups, |global| [0, 1, 2].map(|axis| global[axis] / size[axis]));
        if let Some(global) = global.filter(|global| (0..3).any(|axis| global[axis] % size[axis] != 0)) {
            return Err(self.error(format!("the global size {global:?} is no multiple of the workgroup size {size:?}")));
        }
        if let Some((declared, asked)) = declared.zip(asked).filter(|(declared, asked)| declared != asked) {
            return Err(self.error(format!("the entry point declares the subgroup size {declared}, and not {asked}")));
        }
        let lanes = asked.or(declared).unwrap_or(self.build.program.invocations().next_power_of_two().clamp(4, 16));
        if !lanes.is_power_of_two() || !(4..=128).contains(&lanes) {
            return Err(self.error(format!("the subgroup size {lanes} is no power of two from 4 to 128")));
        }
        self.build.program.subgroup_size = lanes;
        Ok(())
    }
}
