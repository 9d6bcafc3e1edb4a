//! One kernel, from its `gpu.func` to the body of a SPIR-V function.

use super::lowering::{Frame, Lowering, Marks, Setting, Variable};
use crate::device::Device;
use crate::globals::Request;
use crate::state::{Scope, Sources, ToSpirv};
use crate::types::{TypeConverter, TypeOptions};
use spirula_ir::gpu::attributes::{GPU_KNOWN_BLOCK_SIZE, KNOWN_BLOCK_SIZE};
use spirula_ir::symbols::{self, SymbolTable};
use spirula_ir::{Attr, Body, Context, Diagnostic, NewOp, Op, Origin, Record, Str, Type, names, op};
use spirula_rewrite::conversion::{Refusal, Rewriter, Rewritten};
use std::sync::atomic::{AtomicUsize, Ordering};

pub struct Kernel<'a> {
    pub context: &'a Context,
    pub device: &'a Device,
    /// The body of its `gpu.module`.
    pub module: &'a Body,
    pub symbols: &'a SymbolTable,
    pub function: Op,
    /// The size that holds if the kernel states none.
    pub workgroup_size: Option<[u32; 3]>,
    pub has_vulkan_model: bool,
    /// How many ops all kernels together may still gain.
    pub budget: &'a AtomicUsize,
}

pub struct Lowered {
    pub name: Str,
    pub origin: Origin,
    pub body: Body,
    pub variables: Vec<Variable>,
    pub requests: Vec<Request>,
    pub workgroup_size: [u32; 3],
    pub subgroup_size: Option<Attr>,
    pub has_matrices: bool,
    /// Those that it needs beyond what its ops and types say.
    pub capabilities: Vec<u32>,
}

impl Kernel<'_> {
    fn error(&self, name: &str, origin: Origin, refusal: &Refusal) -> Box<Diagnostic> {
        let reason = match refusal {
            Refusal::NoPattern => "spirula has no way to run this op on a GPU".into(),
            Refusal::Because(reason) => reason.describe(|ty| spirula_text::type_to_string(self.context, ty)),
        };
        Diagnostic::new(origin, format!("cannot compile {name}: {reason}"))
    }

    fn abi_field(&self, index: usize) -> Option<Attr> {
        self.context.fields(self.module.attr(self.function, names::SPIRV_ENTRY_POINT_ABI)?, Record::EntryPointAbi)?
            [index]
    }

    fn size(&self) -> Result<[u32; 3], &'static str> {
        let known = |name| self.module.attr(self.function, name);
        let stated = self.abi_field(0).or(known(KNOWN_BLOCK_SIZE)).or(known(GPU_KNOWN_BLOCK_SIZE));
        let mut size = match stated.and_then(|sizes| self.context.integers(sizes)) {
            Some(sizes) => sizes.map(|size| u32::try_from(size).unwrap_or(0)).collect(),
            None => Vec::from(self.workgroup_size.ok_or(
                "this kernel has no workgroup size: give it 'known_block_size' or 'spirv.entry_point_abi', or pass --workgroup-size",
            )?),
        };
        size.resize(size.len().max(3), 1);
        let count = size.iter().try_fold(1u64, |count, &size| count.checked_mul(size.into()));
        let is_sound = count.is_some_and(|count| (1..=spirula_ir::limits::WORKGROUP_INVOCATIONS).contains(&count));
        size.try_into()
            .ok()
            .filter(|_| is_sound)
            .ok_or("a workgroup has up to three sizes, and from 1 to 65,536 invocations")
    }

    pub fn lower(&self) -> Result<Lowered, Box<Diagnostic>> {
        let (context, origin) = (self.context, self.module.origin(self.function));
        let workgroup_size = self.size().map_err(|why| Diagnostic::new(origin, why))?;
        let types = TypeConverter { context, device: self.device, options: TypeOptions::default() };
        let source = self.module.nested(self.function).expect("a kernel has a body");
        let mut marks = Marks::default();
        // How a buffer must be declared shows only in its uses, so a kernel may be lowered again with what was learnt.
        loop {
            let (mut body, entry) = Body::with_block();
            let mut state = ToSpirv::new(types, Scope { takes: Sources::all(), must_take: Sources::all() });
            state.workgroup_size = Some(context.integer_array(Type::I32, workgroup_size.map(i64::from)));
            let budget = self.budget.load(Ordering::Relaxed);
            let setting = Setting {
                module: self.module,
                symbols: self.symbols,
                workgroup_size,
                has_vulkan_model: self.has_vulkan_model,
                budget,
                marks: &marks,
            };
            let mut lowering =
                Lowering::new(Rewriter::new(context, &mut body, state), entry, setting, Frame::new(source));
            (lowering.out.origin, lowering.current) = (origin, self.module.kind(self.function).name().into());
            self.lower_body(&mut lowering, source)
                .map_err(|refusal| self.error(&format!("'{}'", lowering.current), lowering.out.origin, &refusal))?;
            if lowering.learnt != marks {
                marks = lowering.learnt;
                continue;
            }
            let (variables, has_matrices) = (lowering.finish_variables(), lowering.has_matrices);
            let capabilities = lowering.storage_capabilities();
            let state = lowering.out.run().map_err(|it| self.error("this op", body.origin(it.op), &it.refusal))?;
            _ = self.budget.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| {
                Some(left.saturating_sub(body.op_count() / 4))
            });
            let name = self.module.symbol_name(self.function).expect("a kernel has a name");
            let (requests, subgroup_size) = (state.requests, self.abi_field(1));
            return Ok(Lowered {
                name,
                origin,
                body,
                variables,
                requests,
                workgroup_size,
                subgroup_size,
                has_matrices,
                capabilities,
            });
        }
    }

    fn lower_body<'a>(&self, lowering: &mut Lowering<'a, '_>, source: &'a Body) -> Rewritten {
        let (inputs, _) = symbols::signature(self.context, self.module, self.function).unwrap_or_default();
        let dictionaries = self.module.attr(self.function, names::ARG_ATTRS).and_then(|list| self.context.items(list));
        let mut arguments = lowering.bind_arguments(inputs, dictionaries.unwrap_or_default())?;
        let shared = self
            .module
            .attr(self.function, spirula_ir::gpu::attributes::WORKGROUP_ATTRIBUTIONS)
            .and_then(|count| self.context.int_bits(count));
        let attributions = source.entry().map_or(&[][..], |entry| &source.arguments(entry)[inputs.len()..]);
        for (index, &attribution) in attributions.iter().enumerate() {
            arguments.push(lowering.allocate(source.type_of(attribution), (index as u64) < shared.unwrap_or(0))?);
        }
        lowering.lower_region(Body::ROOT, arguments, &[])?;
        lowering.out.create(NewOp::new(op::Return));
        Ok(())
    }
}
