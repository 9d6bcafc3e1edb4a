//! Lowers one entry point to the lane IR.
//!
//! Specialization constants are frozen first, so every size is a number. Then each op is lowered by an arm that names
//! it. What no arm names is an error, and the same goes for decorations (`known`) and execution modes (`entry`).

mod arithmetic;
mod builder;
mod built_ins;
mod coherence;
mod constants;
mod entry;
mod flow;
mod glsl;
mod groups;
mod images;
mod instructions;
mod known;
mod made_up_images;
mod matrices;
mod memory;
mod opencl;
mod order;
mod print;
mod stages;
mod state;
mod tensors;
mod types;
mod variables;

pub use stages::{DESCRIPTORS, Interface, STAGE_INVOCATIONS, Slot};

use crate::lanes::{Object, ObjectInfo, Program, Source};
use crate::{Request, Result};
use spirula_analysis::constants::GlobalConstants;
use spirula_analysis::globals::{liveness, storage_of};
use spirula_ir::grammar::{EnumKind, addressing_model, execution_model, storage_class};
use spirula_ir::symbols::{self, SymbolTable};
use spirula_ir::{Attr, Map, Op, names, op};
use spirula_passes::{PASSES, Pipeline, Target};
use state::Lowering;
use std::rc::Rc;

/// An entry point that is ready to run.
pub struct Kernel {
    #[cfg_attr(not(feature = "vulkan"), allow(dead_code))]
    pub name: String,
    pub program: Program,
    pub groups: [u32; 3],
    /// Of one side of a comparison.
    pub interface: Option<Interface>,
}

/// Values are cheaper than variables, and those that all lanes agree on cost next to nothing.
fn promote_variables(target: &mut Target, entry: &entry::Entry) -> Result<()> {
    let module = &mut *target.body;
    let is_live = liveness(target.context, module, |op| module.symbol_name(op) == Some(entry.function));
    let is_dead = |&op: &Op| match module.attr(op, names::FN) {
        Some(function) => function != Attr::symbol(entry.function),
        None => module.kind(op) == op::Func && !is_live[op],
    };
    module.top_ops().filter(is_dead).collect::<Vec<_>>().into_iter().for_each(|op| module.detach(op));
    let mut pipeline = Pipeline::default();
    let added = pipeline.add_named(PASSES, "spirv-promote-variables", "");
    added.map_err(|why| target.error(why))?;
    pipeline.run_on(target)
}

impl Lowering<'_> {
    fn entry_point(&mut self, entry: &entry::Entry) -> Result<()> {
        let (context, module) = (self.context, self.module);
        self.settle_sizes(entry)?;
        let (null, empty) = (ObjectInfo::new(Source::Null, None), ObjectInfo::new(Source::Empty, None));
        let reserved = [null, empty].map(|info| self.build.program.objects.push(info));
        debug_assert_eq!(reserved, [Object::NULL, Object::EMPTY]);
        let function =
            self.constants.symbols.get(entry.function).ok_or_else(|| self.error("the entry point has no function"))?;
        let types = symbols::signature(context, module, function).map_or(&[][..], |(inputs, _)| inputs);
        let attrs = module.attr(function, names::ARG_ATTRS).and_then(|list| context.items(list)).unwrap_or_default();
        let mut arguments = Vec::new();
        for (index, &ty) in types.iter().enumerate() {
            let entries = attrs.get(index).and_then(|&attrs| context.entries(attrs)).unwrap_or_default();
            let name = spirula_ir::NamedAttr::find(entries, names::DEBUG_NAME).and_then(Attr::as_string);
            arguments.push(Rc::new(self.argument(
                index as u32,
                ty,
                name.map(|name| context.text(name).into_owned()),
            )?));
        }
        self.function(function, arguments, 0)?;
        if self.is_graphics {
            self.end_stage()?;
        }

        // A block that the kernel does not use may be given all the same.
        let used = self.build.program.objects.len();
        let is_block = |&op: &Op| {
            matches!(storage_of(context, module, op), Some(storage_class::PushConstant | storage_class::Uniform))
        };
        if self.request.names_members() {
            module
                .top_ops()
                .filter(is_block)
                .filter_map(|op| module.symbol_name(op))
                .for_each(|name| _ = self.symbol(name));
        }
        let objects = &mut self.build.program.objects;
        objects.keys().skip(used).for_each(|object| objects[object].is_required = false);
        Ok(())
    }
}

/// Lowers an entry point of a `spirv.module` that verifies, and whose specialization constants are frozen.
pub fn lower(target: &mut Target, request: &Request) -> Result<Kernel> {
    let entry = entry::find(target.context, target.body, target.origin, request)?;
    // The checker tells which variable was not written.
    if !request.checks {
        promote_variables(target, &entry)?;
    }
    let (context, module) = (target.context, &*target.body);
    let symbols = SymbolTable::new(module);
    let addressing = target.attr(names::ADDRESSING_MODEL).and_then(|model| model.as_enum(EnumKind::AddressingModel));
    let named = |op: Op| Some((module.attr(op, names::TARGET).filter(|_| module.kind(op) == op::Name)?.as_type()?, op));
    let mut lowering = Lowering {
        context,
        module,
        constants: &GlobalConstants::new(context, module, &symbols),
        request,
        build: builder::Builder::default(),
        is_kernel: entry.model == execution_model::Kernel,
        is_graphics: matches!(entry.model, execution_model::Vertex | execution_model::Fragment),
        interface: request.comparison.map(|_| Interface::default()),
        pointer_bytes: if addressing == Some(addressing_model::Physical32) { 4 } else { 8 },
        groups: [1; 3],
        extents: Map::default(),
        globals: Map::default(),
        type_names: module.top_ops().filter_map(named).collect(),
        shared_blocks: None,
        tensor_sizes: None,
        is_all_coherent: false,
        private_bytes: 0,
        prologue: Vec::new(),
        ops: 0,
        scalars: 0,
    };
    lowering.build.origin = target.origin;
    lowering.entry_point(&entry)?;
    lowering.settle_coherence();
    let mut program = lowering.build.program;
    program.code.splice(..0, lowering.prologue);
    program.finish(request.checks);
    Ok(Kernel { name: entry.name, program, groups: lowering.groups, interface: lowering.interface })
}
