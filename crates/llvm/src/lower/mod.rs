//! The lowering of SPIR-V to the llvm dialect, as a conversion on the shared driver.
//!
//! Selections and loops first become plain blocks (`flatten`). Then each op goes to its pattern, which this file picks
//! by the op's kind or by the class of its instruction. Every op that a pattern builds is held to the dialect's rules
//! at once, so an instruction whose types do not fit it is refused, and never written. Where MLIR has a lowering, this
//! one gives the same ops in the same order.

mod arithmetic;
mod atomics;
mod bodies;
mod build;
mod composite;
mod constants;
mod control_flow;
mod flatten;
mod globals;
mod glsl;
mod groups;
pub mod host;
mod memory;
mod places;
mod state;
mod symbols;
mod types;

pub use state::ToLlvm;
pub use types::Flavor;

use bodies::Owner;
use spirula_ir::grammar::{Class, InstructionSet, cl, opcode};
use spirula_ir::{
    Body, Context, Diagnostic, Dialect, Op, OpView, Origin, Str, Traits, Type, Value, builtin, limits, llvm, op, rules,
};
use spirula_rewrite::conversion::{Conversion, Refusal, Rewritten, Standing, refuse};
use state::{Lowering, Source};

pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// Lowers the body of a module in place. `name` is that of a `spirv.module`.
pub fn lower_module(context: &Context, flavor: Flavor, name: Option<Str>, body: &mut Body) -> Result<ToLlvm> {
    bodies::lower_body(context, ToLlvm::new(flavor), Owner::Module(name), body).map_err(|refusal| {
        let reason = if let Refusal::Because(reason) = &refusal { Some(reason) } else { None };
        let (op, origin) = reason.and_then(|reason| reason.culprit()).unwrap_or((op::Module.name(), Origin::NONE));
        let reason = reason.map(ToString::to_string).unwrap_or_default();
        let colon = if reason.is_empty() { "" } else { ": " };
        Diagnostic::new(origin, format!("'{op}' has no lowering to LLVM{colon}{reason}"))
    })
}

const MISFIT: &str = "its types do not fit it";

impl Conversion for ToLlvm {
    fn convert_type(&mut self, context: &Context, ty: Type) -> Rewritten<Type> {
        self.types.of_value(context, ty)
    }

    fn standing(lowering: &mut Lowering<'_>, op: Op) -> Rewritten<Standing> {
        let view = lowering.view(op);
        if op.index() < lowering.conversion.current.old_ops {
            let has_work = view.kind.dialect() == Dialect::Spirv || view.kind.is(Traits::ISOLATED);
            return Ok(if has_work { Standing::Illegal } else { Standing::Legal });
        }
        // A constant is spelled from its type, and checking a large one at each of its uses would not be linear.
        if !matches!(view.kind, llvm::Constant | llvm::Global) && rules::check_alone(&view).is_err() {
            return refuse(MISFIT, &[]);
        }
        Ok(Standing::Legal)
    }

    fn rewrite(lowering: &mut Lowering<'_>, op: Op) -> Rewritten {
        let (kind, start) = (lowering.body.kind(op), lowering.body.op_count());
        match kind {
            _ if is_without_effect(&lowering.view(op)) => lowering.erase(op),
            builtin::Module | op::Module => symbols::module(lowering, op)?,
            _ if kind.dialect() != Dialect::Spirv => bodies::lower_nested(lowering, op, Owner::Other)?,
            op::Func => symbols::function(lowering, op)?,
            op::GlobalVariable => symbols::global_variable(lowering, op)?,
            op::ExecutionMode | op::ExecutionModeId => symbols::execution_mode(lowering, op)?,
            _ if kind.is(Traits::IN_MODULE) || lowering.body.symbol_name(op).is_some() => {
                return Err(Refusal::NoPattern);
            }
            _ if kind.is(Traits::TERMINATOR) => control_flow::terminator(lowering, op)?,
            _ => {
                let value = result_of(lowering, op)?;
                let wanted = lowering.body.result_type(op).map(|ty| lowering.convert_type(ty)).transpose()?;
                // Only an invalid module has a grammar op whose types do not fit its instruction.
                if value.map(|value| lowering.type_of(value)) != wanted {
                    return refuse(MISFIT, &[]);
                }
                lowering.replace(op, value.as_slice());
                count_growth(lowering, start)?;
            }
        }
        symbols::declare_builtins(lowering);
        Ok(())
    }
}

/// Whether an op is debug information, a hint, or something that only other ops' patterns read.
fn is_without_effect(op: &OpView<'_>) -> bool {
    let is_hint = op.kind.def().instruction.is_some_and(|instruction| match (instruction.set, instruction.opcode) {
        (None, opcode::Nop | opcode::LifetimeStart | opcode::LifetimeStop | opcode::AssumeTrueKHR) => true,
        (Some(InstructionSet::CL), cl::prefetch) => true,
        _ => instruction.class == Class::Debug,
    });
    is_hint
        || matches!(op.kind, op::Name | op::ExtInstImport | op::Decorate | op::ContinueTarget)
        || matches!(op.kind, op::EntryPoint | op::GlobalConstant)
        || op.kind.extended().is_some_and(|(set, _)| set.is_descriptive())
        || spirula_ir::operands::is_non_semantic(op.context, op.body, op.id)
}

/// Builds what an op in a block becomes, and gives its result if it has one.
fn result_of(lowering: &mut Lowering<'_>, op: Op) -> Rewritten<Option<Value>> {
    let source = match lowering.body.kind(op) {
        op::AddressOf => return symbols::address_of(lowering, op).map(Some),
        op::Constant | op::Undef | op::ReferenceOf | op::EXTConstantCompositeReplicate => {
            return constants::constant_op(lowering, op).map(Some);
        }
        kind if kind.is(Traits::IRREGULAR) => return Err(Refusal::NoPattern),
        _ => &Source::new(lowering, op)?,
    };
    match (source.instruction.set, source.instruction.class) {
        (None, Class::Memory) => return memory::lower(lowering, source),
        (None, Class::Function) => return symbols::call(lowering, source),
        (None, Class::Barrier | Class::Group | Class::NonUniform) => return groups::group_call(lowering, source),
        _ if source.instruction.name().contains("Atomic") => return atomics::lower(lowering, source),
        _ => {}
    }
    let (ty, operands) = (source.ty.ok_or(Refusal::NoPattern)?, &lowering.operands(op)?);
    let value = match (source.instruction.set, source.instruction.class) {
        (Some(InstructionSet::GL), _) => glsl::lower(lowering, op, source.opcode, operands, ty)?,
        (Some(InstructionSet::CL), _) => match glsl::opencl_twin(source.opcode) {
            Some(twin) => glsl::lower(lowering, op, twin, operands, ty)?,
            None => groups::opencl_call(lowering, source, operands),
        },
        (Some(_), _) => None,
        (None, Class::Composite) => composite::lower(lowering, source, operands, ty),
        (None, _) => arithmetic::lower(lowering, source, operands, ty),
    };
    value.map(Some).ok_or(Refusal::NoPattern)
}

/// Counts the ops from `start` on, which one old op has become.
fn count_growth(lowering: &mut Lowering<'_>, start: usize) -> Rewritten {
    /// What one op may become without being counted.
    const FREE_OPS: u64 = 256;
    /// An op on a value of a long type is long to print, and LLVM splits it into many.
    const WORDS_PER_OP: u64 = 64;
    let (context, body, conversion) = (lowering.context, &*lowering.body, &mut lowering.conversion);
    let size = |op: Op| {
        let types = body.operands(op).iter().copied().chain(body.result(op)).map(|value| body.type_of(value));
        types.map(|ty| conversion.layouts.extent(context, ty).words).fold(0, u64::saturating_add) / WORDS_PER_OP + 1
    };
    let growth = (start..body.op_count()).map(Op::from_index).map(size).fold(0, u64::saturating_add);
    conversion.growth = conversion.growth.saturating_add(growth.saturating_sub(FREE_OPS));
    if conversion.growth > limits::LLVM_GROWTH as u64 {
        let limit = limits::LLVM_GROWTH;
        return refuse(format!("copies of large values take the lowering past the limit of {limit} ops"), &[]);
    }
    Ok(())
}
