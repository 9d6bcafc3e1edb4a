//! Tells whether two modules compute the same, by running both on the same made-up inputs.
//!
//! Each entry point is lowered once for each setting of the specialization constants, and then run once for each seed.
//! What it leaves in buffers, storage images and outputs is compared, and so is what it prints. Agreement is evidence
//! and no proof, but a difference is one that the seed shows again.

mod inputs;
mod outputs;
mod subject;

use crate::{Result, failure};
use spirula_analysis::entry_points::entry_name;
use spirula_ir::grammar::{EnumKind, execution_model};
use spirula_ir::{Body, Context, Module, Type, TypeClass, names, op};
use subject::{Ending, Subject};

/// How often a run may go around its loops. Made-up data can keep a loop going for ever.
const ROUNDS: u32 = 1 << 14;
/// If only one module ends in time, the other gets so many times as long.
const PATIENCE: u32 = 64;
/// The seeds go in groups that share their specialization constants. The first group has the defaults.
const SEEDS_PER_SETTING: u64 = 4;

pub struct Options {
    pub tolerance: f64,
    pub seeds: std::ops::Range<u64>,
}

/// What became of one entry point.
pub struct Verdict {
    pub name: String,
    /// As SPIR-V names it.
    pub stage: String,
    pub outcome: Outcome,
}

pub enum Outcome {
    /// On so many seeds. With the others, neither module ended.
    Same(u64),
    Different(String),
    /// It is of a stage that cannot be run.
    Skipped,
}

/// An error, and whether it is about the second module.
pub type Trouble = (bool, Box<spirula_ir::Diagnostic>);

/// The ops of the one `spirv.module`.
fn contents(module: &Module) -> Option<&Body> {
    let (mut body, mut op) = (&module.top, module.root());
    while body.kind(op) != op::Module {
        body = body.nested(op)?;
        op = body.top_ops().find(|&inner| body.nested(inner).is_some())?;
    }
    body.nested(op)
}

fn entry_points(module: &Module) -> Vec<(String, u32)> {
    let Some(body) = contents(module) else { return Vec::new() };
    let describe = |op| {
        let model = body.attr(op, names::EXECUTION_MODEL)?.as_enum(EnumKind::ExecutionModel)?;
        Some((module.context.text(entry_name(body, op)?).into_owned(), model))
    };
    body.top_ops().filter(|&op| body.kind(op) == op::EntryPoint).filter_map(describe).collect()
}

/// Values for the specialization constants that choose between ways: booleans, and integers that are small by default.
fn setting(context: &Context, module: &Body, number: u64) -> Vec<(String, String)> {
    let value = |op| {
        let (id, default) =
            (context.int_bits(module.attr(op, names::SPEC_ID)?)?, module.attr(op, names::DEFAULT_VALUE)?);
        let ty = context.type_of_attr(default).filter(|&ty| !context.class_of(ty).intersects(TypeClass::FLOAT))?;
        let (default, step) =
            (context.int_bits(default)?, if number < 3 { number } else { inputs::mix(&[number, id]) });
        let value = match ty {
            Type::I1 => ((default ^ step) & 1 != 0).to_string(),
            _ => (default < 4).then(|| default + step % 4)?.to_string(),
        };
        Some((id.to_string(), value))
    };
    module.top_ops().filter(|_| number > 0).filter_map(value).collect()
}

/// Compares each entry point of two modules that verify.
pub fn compare(modules: [&Module; 2], options: &Options) -> std::result::Result<Vec<Verdict>, Trouble> {
    let [old, new] = modules.map(entry_points);
    let mut verdicts = Vec::new();
    for (name, model) in old.iter().chain(new.iter().filter(|entry| !old.contains(entry))) {
        // If each module has just one, its name does not matter.
        let is_pair = old.len() == 1 && new.len() == 1 && old[0].1 == new[0].1;
        let find = |list: &[(String, u32)]| list.iter().find(|it| is_pair || it.0 == *name && it.1 == *model).cloned();
        let outcome = match (find(&old), find(&new)) {
            _ if is_pair && !verdicts.is_empty() => break,
            (None, _) => Outcome::Different("only the second module has it".into()),
            (_, None) => Outcome::Different("only the first module has it".into()),
            _ if ![execution_model::GLCompute, execution_model::Vertex, execution_model::Fragment].contains(model) => {
                Outcome::Skipped
            }
            (Some(first), Some(second)) => compare_entry(modules, [&first.0, &second.0], *model, options)?,
        };
        verdicts.push(Verdict { name: name.clone(), stage: EnumKind::ExecutionModel.describe(*model), outcome });
    }
    if verdicts.iter().all(|verdict| matches!(verdict.outcome, Outcome::Skipped)) {
        return Err((false, failure("there is no compute, vertex or fragment entry point to run")));
    }
    Ok(verdicts)
}

fn both<T>(mut work: impl FnMut(usize) -> Result<T>) -> std::result::Result<[T; 2], Trouble> {
    Ok([work(0).map_err(|fault| (false, fault))?, work(1).map_err(|fault| (true, fault))?])
}

fn compare_entry(
    modules: [&Module; 2],
    names: [&str; 2],
    model: u32,
    options: &Options,
) -> std::result::Result<Outcome, Trouble> {
    let lower = |setting: &[(String, String)]| both(|side| Subject::new(modules[side], names[side], model, setting));
    let (mut defaults, mut agreed) = (lower(&[])?, 0);
    let mut specialized: (u64, Vec<(String, String)>, Option<[Subject; 2]>) = (0, Vec::new(), None);
    for seed in options.seeds.clone() {
        if seed / SEEDS_PER_SETTING != specialized.0 {
            let values = contents(modules[0])
                .map_or_else(Vec::new, |body| setting(&modules[0].context, body, seed / SEEDS_PER_SETTING));
            // Not every setting makes sense, as when it sizes a workgroup. The defaults then serve.
            let subjects = (!values.is_empty()).then(|| lower(&values).ok()).flatten();
            specialized = (seed / SEEDS_PER_SETTING, if subjects.is_some() { values } else { Vec::new() }, subjects);
        }
        let subjects = specialized.2.as_mut().unwrap_or(&mut defaults);
        let resources = subject::shared_resources(subjects, seed);
        let mut endings = both(|side| subjects[side].run(&resources, seed, ROUNDS))?;
        if endings.iter().filter(|ending| ending.is_some()).count() == 1 {
            endings = both(|side| subjects[side].run(&resources, seed, PATIENCE * ROUNDS))?;
        }
        let difference = match &endings {
            [None, None] => continue,
            [Some(_), None] => Some("the second module does not end".into()),
            [None, Some(_)] => Some("the first module does not end".into()),
            [Some(old), Some(new)] => {
                outputs::difference(subjects, &resources, [old, new] as [&Ending; 2], options.tolerance)
            }
        };
        if let Some(difference) = difference {
            let constants: String =
                specialized.1.iter().map(|(id, value)| format!(", constant {id} = {value}")).collect();
            return Ok(Outcome::Different(format!("{difference} (seed {seed}{constants})")));
        }
        agreed += 1;
    }
    match agreed {
        0 => Err((false, failure(format!("'{}' does not end on any of the made-up inputs", names[0])))),
        _ => Ok(Outcome::Same(agreed)),
    }
}
