//! `spirula run`: a compute shader on the CPU.

use crate::arrays::{Array, Element, Layout};
use crate::input::Input;
use crate::output::Output;
use crate::report::{self, Blame, Failure, Result};
use clap::builder::{OsStringValueParser, TypedValueParser};
use clap_lex::OsStrExt;
use spirula_llvm::Dispatch;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

type Binding = (u32, u32);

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
    buffer: Vec<(Binding, PathBuf)>,
    /// Where to save a buffer afterwards; as a NumPy array if the name ends in .npy
    #[arg(long, value_name = "SET.BINDING=FILE", value_parser = OsStringValueParser::new().try_map(bound))]
    out: Vec<(Binding, PathBuf)>,
    /// What a buffer must hold afterwards
    #[arg(long, value_name = "SET.BINDING=FILE", value_parser = OsStringValueParser::new().try_map(bound))]
    expect: Vec<(Binding, PathBuf)>,
    /// How far an element may be from what is expected: absolute below 1, and relative above
    #[arg(long, default_value_t = 0.0)]
    tolerance: f64,
    /// The element type of raw data, for --expect and for .npy output [default: f32 with a tolerance, else u32]
    #[arg(long = "type", value_name = "TYPE", value_parser = Element::parse)]
    element: Option<Element>,
    /// Dispatch this many times, and print the fastest time to standard error
    #[arg(long, value_name = "N")]
    repeat: Option<u32>,
}

fn groups(text: &str) -> std::result::Result<[u32; 3], String> {
    let counts: Option<Vec<u32>> = text.split(',').map(|count| count.trim().parse().ok()).collect();
    let counts = counts.filter(|counts| counts.len() <= 3).ok_or("expected up to three numbers, as in 4,4,1")?;
    Ok([0, 1, 2].map(|axis| counts.get(axis).copied().unwrap_or(1)))
}

fn pair(text: &str) -> std::result::Result<(String, String), String> {
    text.split_once('=').map(|(key, value)| (key.to_owned(), value.to_owned())).ok_or("expected an =".to_owned())
}

fn bound(text: OsString) -> std::result::Result<(Binding, PathBuf), String> {
    let (key, file) = text.split_once("=").ok_or("expected an =")?;
    let binding = key
        .to_str()
        .and_then(|key| key.split_once('.'))
        .and_then(|(set, binding)| set.parse().ok().zip(binding.parse().ok()));
    Ok((binding.ok_or("expected SET.BINDING before the =, as in 0.1")?, file.into()))
}

fn dispatch(input: &Input, dispatch: &mut Dispatch) -> Result<std::time::Duration> {
    let mut module = input.read_valid()?;
    spirula_llvm::run(&mut module, dispatch).map_err(|fault| Failure::in_module(&module.context, [*fault]))
}

pub fn run(args: &Args) -> Result {
    let input = Input::open(&args.input)?;
    let (mut buffers, mut layouts) = (BTreeMap::new(), BTreeMap::<Binding, Layout>::new());
    for (binding, source) in &args.buffer {
        let Array { bytes, layout } = Array::open(source)?;
        layouts.extend(layout.map(|layout| (*binding, layout)));
        if buffers.insert(*binding, bytes).is_some() {
            return Err(Failure::Message(format!("--buffer gives binding {}.{} twice", binding.0, binding.1)));
        }
    }
    if let Some(((set, binding), _)) =
        args.out.iter().chain(&args.expect).find(|(binding, _)| !buffers.contains_key(binding))
    {
        return Err(Failure::Message(format!("binding {set}.{binding} is asked for, and no --buffer gives it")));
    }
    let expected: Vec<Array> = args.expect.iter().map(|(_, source)| Array::open(source)).collect::<Result<_>>()?;
    let outputs: Vec<Output> = args.out.iter().map(|(_, path)| Output::open(Some(path))).collect::<Result<_>>()?;
    let push_constants = args.push.as_deref().map(Array::open).transpose()?.map(|array| array.bytes);
    let (entry, spec_constants, repeat) = (args.entry.clone(), args.spec.clone(), args.repeat.unwrap_or(1));
    let mut work = Dispatch { entry, groups: args.groups, push_constants, spec_constants, buffers, repeat };
    let time = input.reporting(Blame::Input, dispatch(&input, &mut work))?;
    if args.repeat.is_some() {
        report::show(&format!("dispatch: {:.6} s\n", time.as_secs_f64()));
    }

    let raw = args.element.unwrap_or(if args.tolerance > 0.0 { Element::F32 } else { Element::U32 });
    let mut differences = Vec::new();
    for ((binding, source), expected) in args.expect.iter().zip(expected) {
        let (got, source) = (&work.buffers[binding], report::quoted(source));
        let element = expected.layout.as_ref().or(layouts.get(binding)).map_or(raw, Layout::element);
        let difference = Layout::flat(element, got.len()).difference(got, &expected.bytes, args.tolerance);
        differences
            .extend(difference.map(|how| format!("binding {}.{} is not as in {source}: {how}", binding.0, binding.1)));
    }
    for ((binding, path), mut output) in args.out.iter().zip(outputs) {
        let bytes = &work.buffers[binding];
        output
            .write(&layouts.get(binding).cloned().unwrap_or_else(|| Layout::flat(raw, bytes.len())).header_for(path))?;
        output.write(bytes)?;
        output.commit()?;
    }
    if differences.is_empty() { Ok(()) } else { Err(Failure::Message(differences.join("\nerror: "))) }
}
