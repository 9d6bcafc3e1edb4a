//! The passes with which MLIR tests what ops need of a target: one prints the needs, and one converts by them.
//!
//! The needs are the grammar's. MLIR's own tables say the same in another way, which [`AsMlir`] follows.

use crate::device::Device;
use spirula_ir::availability::{Need, NeedFinder, Source, Subject};
use spirula_ir::grammar::{EnumKind, Version, addressing_model, capability, memory_model};
use spirula_ir::grammar::{memory_semantics, scope};
use spirula_ir::target::{TargetEnv, Vce};
use spirula_ir::{
    Attr, Body, Context, Dialect, NamedAttr, NewOp, Op, OpKind, OpView, Region, Type, builtin, func, grow_stack, names,
    op, rules,
};
use spirula_passes::{Message, Outcome, Pass, Target};

const OLDEST: Version = Version::new(1, 0);
const NEWEST: Version = Version::new(1, 6);
const SCALAR_FLOAT_SUMS: &[u32] =
    &[capability::AtomicFloat16AddEXT, capability::AtomicFloat32AddEXT, capability::AtomicFloat64AddEXT];

/// A pass that runs on each `func.func`.
pub struct OnFunction(pub fn(&mut Target) -> Outcome);

impl Pass for OnFunction {
    fn anchor(&self) -> Option<OpKind> {
        Some(func::Func)
    }

    fn run(&self, target: &mut Target) -> Outcome {
        self.0(target)
    }
}

/// What an op needs: a range of versions, and one member of each group.
struct AsMlir {
    versions: (Version, Version),
    /// Each with the version that has it built in.
    extensions: Vec<(&'static [&'static str], Option<Version>)>,
    capabilities: Vec<&'static [u32]>,
}

impl AsMlir {
    fn of(context: &Context, body: &Body, op: Op) -> Self {
        let mut all = Self { versions: (OLDEST, NEWEST), extensions: Vec::new(), capabilities: Vec::new() };
        NeedFinder::new(context)
            .of_op(body, op)
            .iter()
            .filter(|need| need.source == Source::Op)
            .for_each(|need| all.add(need));
        all
    }

    fn add(&mut self, need: &Need) {
        let (mut first, mut extensions) = (need.availability.min_version, need.availability.extensions);
        let mut capabilities = need.availability.capabilities;
        match (need.subject, capabilities) {
            (_, [capability::VulkanMemoryModel]) => extensions = &[],
            (_, [capability::MeshShadingEXT]) => {
                (first, extensions) = (Some(Version::new(1, 4)), &["SPV_EXT_mesh_shader"])
            }
            (_, [capability::CooperativeMatrixKHR]) => {
                (first, extensions) = (Some(NEWEST), &["SPV_KHR_cooperative_matrix"])
            }
            (_, [capability::GraphARM]) => extensions = &["SPV_ARM_graph", "SPV_ARM_tensors"],
            (_, [capability::GroupNonUniformRotateKHR]) => (first, extensions) = (Some(Version::new(1, 3)), &[]),
            (_, [capability::GroupUniformArithmeticKHR]) => extensions = &[],
            (Subject::Instruction(instruction), _) if instruction.name() == "IsFinite" => capabilities = &[],
            (Subject::Instruction(instruction), _) if instruction.name() == "AtomicFAddEXT" => {
                capabilities = SCALAR_FLOAT_SUMS
            }
            // What an extension brings is there in any version.
            _ if !extensions.is_empty() => first = None,
            (Subject::Instruction(_), &[only, ..]) if first.is_none() => {
                extensions = Need::of_capability(only).map_or(&[], |need| need.availability.extensions);
            }
            _ => {}
        }
        let last = need.availability.max_version;
        self.versions = (self.versions.0.max(first.unwrap_or(OLDEST)), self.versions.1.min(last.unwrap_or(NEWEST)));
        self.extensions.extend((!extensions.is_empty()).then_some((extensions, need.availability.min_version)));
        self.capabilities.extend((!capabilities.is_empty()).then_some(capabilities));
    }

    fn is_met_by(&self, env: &TargetEnv) -> bool {
        (self.versions.0..=self.versions.1).contains(&env.version)
            && self.extensions.iter().all(|(group, built_in)| {
                built_in.is_some_and(|first| env.version >= first) || group.iter().any(|name| env.has_extension(name))
            })
            && self.capabilities.iter().all(|group| group.iter().any(|&capability| env.has_capability(capability)))
    }
}

fn listed(groups: impl Iterator<Item = Vec<&'static str>>) -> String {
    let sorted = |mut names: Vec<&str>| {
        names.sort_unstable();
        format!(" [{}]", names.join(", "))
    };
    format!("[{} ]", groups.map(sorted).collect::<String>())
}

/// `--test-spirv-op-availability`.
pub fn print_needs(target: &mut Target) -> Outcome {
    let (context, mut lines) = (target.context, Vec::new());
    for kind in [func::Func, op::GraphARM] {
        walk(target.body, Body::ROOT, &mut |outer, routine| {
            let Some(body) = outer.nested(routine).filter(|_| outer.kind(routine) == kind) else { return };
            lines.extend(outer.symbol_name(routine).map(|name| context.text(name).into_owned()));
            walk(body, Body::ROOT, &mut |body, op| describe(context, body, op, &mut lines));
            describe(context, outer, routine, &mut lines);
        });
    }
    target.messages.extend(lines.into_iter().map(Message::Output));
    Ok(())
}

/// Visits each op at any depth, after those that it holds.
fn walk(body: &Body, region: Region, visit: &mut dyn FnMut(&Body, Op)) {
    for op in body.blocks(region).iter().flat_map(|&block| body.ops(block)) {
        let regions = body.regions(op).iter().map(|&inner| (body, inner));
        for (body, inner) in regions.chain(body.nested(op).map(|nested| (nested, Body::ROOT))) {
            grow_stack(|| walk(body, inner, visit));
        }
        visit(body, op);
    }
}

fn describe(context: &Context, body: &Body, op: Op, lines: &mut Vec<String>) {
    if body.kind(op).dialect() != Dialect::Spirv {
        return;
    }
    let (name, AsMlir { versions: (first, last), extensions, capabilities }) =
        (body.kind(op).name(), AsMlir::of(context, body, op));
    let names =
        |group: &[u32]| group.iter().filter_map(|&value| Some(EnumKind::Capability.enumerant(value)?.name())).collect();
    lines.extend([
        format!("{name} min version: v1.{}", first.minor),
        format!("{name} max version: v1.{}", last.minor),
        format!("{name} extensions: {}", listed(extensions.into_iter().map(|(group, _)| group.to_vec()))),
        format!("{name} capabilities: {}", listed(capabilities.into_iter().map(names))),
    ]);
}

/// The op that a `test.convert_to_*_op` stands for, and its attributes.
fn wanted(context: &Context, body: &Body, test: Op) -> Option<(OpKind, Vec<NamedAttr>)> {
    let case = |name: &str, kind, value| NamedAttr::new(context.string(name), Attr::enumerant(kind, value));
    let own = || body.attrs(test).iter().copied().filter(|entry| entry.name != names::OP_NAME).collect();
    let semantics = memory_semantics::AcquireRelease | memory_semantics::AtomicCounterMemory;
    Some(match body.op_name(context, test).strip_prefix("test.convert_to_")?.strip_suffix("_op")? {
        "atomic_compare_exchange_weak" => (
            op::AtomicCompareExchangeWeak,
            vec![
                case("memory_scope", EnumKind::Scope, scope::Workgroup),
                case("equal_semantics", EnumKind::MemorySemantics, semantics),
                case("unequal_semantics", EnumKind::MemorySemantics, memory_semantics::Acquire),
            ],
        ),
        "bit_reverse" => (op::BitReverse, Vec::new()),
        "group_non_uniform_ballot" => {
            (op::GroupNonUniformBallot, vec![case("execution_scope", EnumKind::Scope, scope::Workgroup)])
        }
        "subgroup_ballot" => (op::KHRSubgroupBallot, Vec::new()),
        "module" => (
            op::Module,
            vec![
                case("addressing_model", EnumKind::AddressingModel, addressing_model::PhysicalStorageBuffer64),
                case("memory_model", EnumKind::MemoryModel, memory_model::Vulkan),
            ],
        ),
        "sdot" => (op::SDot, own()),
        "udot" => (op::UDot, own()),
        "sudot" => (op::SUDot, own()),
        "sdot_acc_sat" => (op::SDotAccSat, own()),
        "udot_acc_sat" => (op::UDotAccSat, own()),
        "sudot_acc_sat" => (op::SUDotAccSat, own()),
        _ => return None,
    })
}

/// `--test-spirv-target-env`.
pub fn convert_by_needs(target: &mut Target) -> Outcome {
    let (context, given) = (target.context, target.attr(names::SPIRV_TARGET_ENV));
    let triple = given.and_then(|env| Vce::from_attr(context, env));
    let env = TargetEnv::new(&triple.ok_or_else(|| target.error("the function has no 'spirv.target_env' attribute"))?);
    let (device, body) = (Device::of_pass(context, given), &mut *target.body);
    for test in body.walk(Body::ROOT).filter(|&op| body.kind(op) == builtin::Unregistered).collect::<Vec<_>>() {
        let Some((kind, attrs)) =
            wanted(context, body, test).filter(|_| body.region_and_successor_counts(test) == (0, 0))
        else {
            continue;
        };
        let (operands, types): (_, Vec<Type>) =
            (body.operands(test).to_vec(), body.results(test).map(|result| body.type_of(result)).collect());
        let trial = body.create(NewOp::new(kind).operands(&operands).results(&types).attrs(&attrs));
        if kind == op::Module {
            body.set_nested(trial, Body::with_block().0);
        }
        let mut needs = NeedFinder::new(context).of_op(body, trial).to_vec();
        needs.retain(|need| need.source == Source::Type);
        let fits = rules::check_alone(&OpView::new(context, body, trial)).is_ok();
        if fits && AsMlir::of(context, body, trial).is_met_by(&env) && device.require(&needs).is_ok() {
            body.set_kind(test, kind);
            body.set_attrs(test, &attrs);
            if kind == op::Module {
                body.set_nested(test, Body::with_block().0);
            }
        }
    }
    Ok(())
}
