//! `spirula run`: a compute shader on the CPU.

mod arrays;
mod elements;
mod graph;
mod npy;

use crate::io::{input, output::Output};
use crate::report::{self, Failure, Result, Shown};
use arrays::Array;
use clap::builder::{OsStringValueParser, TypedValueParser};
use clap_lex::OsStrExt;
use elements::{Element, Layout};
use spirula::run::{Dispatch, Slot};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  spirula run relu.spv --groups 4 --buffer 0.0=x.npy --out 0.0=y.npy\n\n\
                        It needs clang 19 or later: $SPIRULA_CLANG, else clang, else the newest clang-N on the PATH.")]
pub struct Args {
    /// The module, as a binary or as text; - is standard input
    input: PathBuf,
    /// The entry point [default: main, or the only one]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// How many workgroups to dispatch
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = groups, default_value = "1,1,1")]
    groups: [u32; 3],
    /// The push constants: a raw or .npy file, or zeros:BYTES
    #[arg(long, value_name = "FILE")]
    push: Option<PathBuf>,
    /// The value of a specialization constant, by its id or its name
    #[arg(long, value_name = "ID=VALUE", value_parser = pair)]
    spec: Vec<(String, String)>,
    /// What a buffer starts as: a raw or .npy file, or zeros:BYTES
    #[arg(long, value_name = "SET.BINDING=FILE", value_parser = OsStringValueParser::new().try_map(bound))]
    buffer: Vec<(Slot, PathBuf)>,
    /// Where to save a buffer afterwards; as a NumPy array if the name ends in .npy
    #[arg(long, value_name = "SET.BINDING=FILE", value_parser = OsStringValueParser::new().try_map(result))]
    out: Vec<(String, PathBuf)>,
    /// What a buffer must hold afterwards
    #[arg(long, value_name = "SET.BINDING=FILE", value_parser = OsStringValueParser::new().try_map(result))]
    expect: Vec<(String, PathBuf)>,
    /// How far an element may be from what is expected: absolute below 1, and relative above
    #[arg(long, default_value_t = 0.0)]
    tolerance: f64,
    /// The element type of raw data, for --expect and for .npy output [default: f32 with a tolerance, else u32]
    #[arg(long = "type", value_name = "TYPE", value_parser = Element::parse)]
    element: Option<Element>,
    /// Input N of a graph: a raw or .npy file. For --out and --expect, N is a graph's result
    #[arg(long, value_name = "N=FILE", value_parser = OsStringValueParser::new().try_map(keyed))]
    arg: Vec<(String, PathBuf)>,
    /// A graph constant that the module does not hold
    #[arg(long, value_name = "ID=FILE", value_parser = OsStringValueParser::new().try_map(keyed))]
    constant: Vec<(String, PathBuf)>,
    /// Save the result of each of a graph's operators in this folder
    #[arg(long, value_name = "DIR")]
    dump_tensors: Option<PathBuf>,
    /// Dispatch this many times, and print the fastest time to standard error
    #[arg(long, value_name = "N")]
    repeat: Option<u32>,
}

fn groups(text: &str) -> Result<[u32; 3], String> {
    let counts: Option<Vec<u32>> = text.split(',').map(|count| count.trim().parse().ok()).collect();
    let counts = counts.filter(|counts| counts.len() <= 3).ok_or("expected up to three numbers, as in 4,4,1")?;
    Ok([0, 1, 2].map(|axis| counts.get(axis).copied().unwrap_or(1)))
}

fn pair(text: &str) -> Result<(String, String), String> {
    text.split_once('=').map(|(key, value)| (key.to_owned(), value.to_owned())).ok_or("expected an =".to_owned())
}

fn bound(text: OsString) -> Result<(Slot, PathBuf), String> {
    let (key, file) = text.split_once("=").ok_or("expected an =")?;
    Ok((key.to_string_lossy().parse().map_err(|error| format!("before the =: {error}"))?, file.into()))
}

fn keyed(text: OsString) -> Result<(String, PathBuf), &'static str> {
    text.split_once("=").map(|(key, file)| (key.to_string_lossy().into(), file.into())).ok_or("expected an =")
}

/// The key is a slot, or the number of a graph's result.
fn result(text: OsString) -> Result<(String, PathBuf), String> {
    let (key, file) = keyed(text.clone())?;
    if key.parse::<u32>().is_ok() { Ok((key, file)) } else { bound(text).map(|_| (key, file)) }
}

fn slots(files: &[(String, PathBuf)]) -> Result<Vec<(Slot, &PathBuf)>> {
    let slot = |key: &str| key.parse().map_err(|error| Failure::Usage(format!("before the =: {error}")));
    files.iter().map(|(key, file)| Ok((slot(key)?, file))).collect()
}

fn graph_request(args: &Args) -> Result<graph::Request<'_>> {
    if args.push.is_some() || !args.spec.is_empty() || !args.buffer.is_empty() {
        return Err(Failure::Message("--buffer, --push and --spec are for kernels; a graph takes --arg".into()));
    }
    Ok(graph::Request {
        name: args.entry.as_deref(),
        inputs: args.arg.clone(),
        constants: args.constant.clone(),
        outputs: args.out.clone(),
        expected: args.expect.clone(),
        tolerance: args.tolerance,
        dump_folder: args.dump_tensors.as_deref(),
        repeat: args.repeat,
    })
}

fn open_buffers(args: &Args) -> Result<BTreeMap<Slot, Array>> {
    let mut buffers = BTreeMap::new();
    for (slot, source) in &args.buffer {
        if buffers.insert(slot.clone(), Array::open(source)?).is_some() {
            return Err(Failure::Message(format!("--buffer gives {slot} twice")));
        }
    }
    match slots(&args.out)?.iter().chain(&slots(&args.expect)?).find(|(slot, _)| !buffers.contains_key(slot)) {
        Some((slot, _)) => Err(Failure::Message(format!("{slot} is asked for, and no --buffer gives it"))),
        None => Ok(buffers),
    }
}

fn dispatch<'a>(args: &Args, push: Option<&'a Array>, buffers: &'a mut BTreeMap<Slot, Array>) -> Dispatch<'a> {
    let mut dispatch = Dispatch::new().groups(args.groups).repeat(args.repeat.unwrap_or(1));
    if let Some(name) = &args.entry {
        dispatch = dispatch.entry(name);
    }
    if let Some(push) = push {
        dispatch = dispatch.push_constants(&push.bytes);
    }
    dispatch = args.spec.iter().fold(dispatch, |dispatch, (key, value)| dispatch.spec_constant(key, value));
    buffers.iter_mut().fold(dispatch, |dispatch, (slot, array)| dispatch.buffer(slot.clone(), &mut array.bytes))
}

pub fn run(args: &Args) -> Result {
    let input = input::open(&args.input)?;
    let module = input::read_valid(&input)?;
    if graph::is_meant(&module, args.entry.as_deref()) {
        return graph::run(&input, &module, &graph_request(args)?);
    }
    if !args.arg.is_empty() || !args.constant.is_empty() || args.dump_tensors.is_some() {
        return Err(Failure::Message("--arg, --constant and --dump-tensors are for graphs".into()));
    }
    let mut buffers = open_buffers(args)?;
    let expected: Vec<Array> = args.expect.iter().map(|(_, source)| Array::open(source)).collect::<Result<_>>()?;
    let outputs: Vec<Output> = args.out.iter().map(|(_, path)| Output::open(Some(path))).collect::<Result<_>>()?;
    let push = args.push.as_deref().map(Array::open).transpose()?;
    let outcome =
        input::compiled(module, &input)?.dispatch(dispatch(args, push.as_ref(), &mut buffers)).shown_in(&input)?;
    if args.repeat.is_some() {
        report::show(&format!("dispatch: {:.6} s\n", outcome.time.as_secs_f64()));
    }

    let raw = args.element.unwrap_or(if args.tolerance > 0.0 { Element::F32 } else { Element::U32 });
    let mut differences = Vec::new();
    for ((slot, source), expected) in slots(&args.expect)?.iter().zip(expected) {
        let (got, source) = (&buffers[slot], report::quoted(source));
        let element = expected.layout.as_ref().or(got.layout.as_ref()).map_or(raw, |layout| layout.element);
        let difference = Layout::flat(element, got.bytes.len()).difference(&got.bytes, &expected.bytes, args.tolerance);
        differences.extend(difference.map(|how| format!("{slot} is not as in {source}: {how}")));
    }
    for ((slot, path), output) in slots(&args.out)?.iter().zip(outputs) {
        let Array { bytes, layout } = &buffers[slot];
        arrays::save(bytes, &layout.clone().unwrap_or_else(|| Layout::flat(raw, bytes.len())), path, output)?;
    }
    if differences.is_empty() { Ok(()) } else { Err(Failure::Message(differences.join("\nerror: "))) }
}
