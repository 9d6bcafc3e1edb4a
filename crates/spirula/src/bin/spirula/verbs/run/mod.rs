//! `spirula run`: opens the data that the flags name, runs the module on it, and compares and saves the results.

mod arrays;
mod elements;
mod flags;
mod graph;
mod kernel;
mod npy;
mod pictures;

pub use flags::Args;

use crate::io::{input, output::Output};
use crate::report::{self, Failure, Result};
use arrays::Array;
use elements::{Element, Layout};
use spirula::run::Slot;
use std::path::PathBuf;

/// A graph's inputs and results are numbered as a kernel's arguments are.
fn graph_request(args: &Args) -> Result<graph::Request<'_>> {
    if args.push.is_some() || !args.spec.is_empty() || !args.buffer.is_empty() {
        return Err(Failure::Message("--buffer, --push and --spec are for kernels; a graph takes --arg".into()));
    }
    if let Some(flag) = args.flag_of_kernels() {
        return Err(Failure::Message(format!("{flag} is for kernels, and this is a graph")));
    }
    let keyed = |files: &[(Slot, PathBuf)]| {
        let key = |slot: &Slot| if let Slot::Argument(index) = slot { index.to_string() } else { slot.to_string() };
        files.iter().map(|(slot, path)| (key(slot), path.clone())).collect()
    };
    Ok(graph::Request {
        name: args.entry.as_deref(),
        inputs: args.arg.iter().map(|(index, path)| (index.to_string(), path.into())).collect(),
        constants: args.constant.iter().map(|(id, path)| (id.clone(), path.into())).collect(),
        outputs: keyed(&args.out),
        expected: keyed(&args.expect),
        tolerance: args.tolerance,
        dump_folder: args.dump_tensors.as_deref(),
        repeat: args.repeat,
    })
}

pub fn run(args: &Args) -> Result {
    let input = input::open(&args.input)?;
    let module = input::read_valid(&input)?;
    if module.runs_as_graph(args.entry.as_deref()) {
        return graph::run(&input, &module, &graph_request(args)?);
    }
    if !args.constant.is_empty() || args.dump_tensors.is_some() {
        return Err(Failure::Message("--constant and --dump-tensors are for graphs".into()));
    }
    let mut arrays = kernel::open_arrays(args)?;
    if let Some((slot, _)) = args.out.iter().chain(&args.expect).find(|(slot, _)| !arrays.contains_key(slot)) {
        return Err(Failure::Message(format!(
            "{slot} is asked for, and no --buffer, --image, --arg or --set gives it"
        )));
    }
    let expected: Vec<Array> = args.expect.iter().map(|(_, source)| Array::open(source)).collect::<Result<_>>()?;
    let outputs: Vec<Output> = args.out.iter().map(|(_, path)| Output::open(Some(path))).collect::<Result<_>>()?;
    let outcome = kernel::dispatch(args, &input, &input::compiled(module, &input)?, &mut arrays)?;
    kernel::tell(args, &input, &outcome)?;

    let raw = args.element.unwrap_or(if args.tolerance > 0.0 { Element::F32 } else { Element::U32 });
    let mut differences = Vec::new();
    for ((slot, source), expected) in args.expect.iter().zip(expected) {
        let (got, source) = (&arrays[slot], report::quoted(source));
        let element = expected.layout.as_ref().or(got.layout.as_ref()).map_or(raw, |layout| layout.element);
        let difference = Layout::flat(element, got.bytes.len()).difference(&got.bytes, &expected.bytes, args.tolerance);
        differences.extend(difference.map(|how| format!("{slot} is not as in {source}: {how}")));
    }
    for ((slot, path), output) in args.out.iter().zip(outputs) {
        let Array { bytes, layout } = &arrays[slot];
        arrays::save(bytes, &layout.clone().unwrap_or_else(|| Layout::flat(raw, bytes.len())), path, output)?;
    }
    if !differences.is_empty() {
        return Err(Failure::Message(differences.join("\nerror: ")));
    }
    if outcome.findings.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}
