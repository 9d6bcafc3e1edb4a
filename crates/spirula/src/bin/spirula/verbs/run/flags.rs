//! The command line of `spirula run`.

use super::elements::Element;
use crate::report::Format;
use clap::builder::{OsStringValueParser, TypedValueParser};
use clap_lex::OsStrExt;
use spirula::run::{Addressing, Filter, Slot};
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Engine {
    Auto,
    Embedded,
    Clang,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Device {
    Cpu,
    Vulkan(usize),
}

/// One to three numbers.
#[derive(Clone)]
pub struct Sizes(pub Vec<u32>);

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  spirula run relu.spv --groups 4 --buffer 0.0=x.npy --out 0.0=y.npy\n  \
                        spirula run reduce.spv --set count=256 --buffer 0.0=x.npy --check\n  \
                        spirula run dot.spv --global 96 --local 32 --arg 0=x.npy --arg 1=local:128 --arg 2=96")]
pub struct Args {
    /// The module, as a binary or as text; - is standard input
    pub input: PathBuf,
    /// The entry point [default: main, or the only one]
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,
    /// How many workgroups to dispatch
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = sizes, default_value = "1,1,1")]
    pub groups: Sizes,
    /// How many invocations to run, as in OpenCL
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = sizes, conflicts_with = "groups")]
    pub global: Option<Sizes>,
    /// The workgroup size of an OpenCL kernel
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = sizes)]
    pub local: Option<Sizes>,
    /// A power of two from 4 to 128 [default: what the module declares, else 16, or less for a small workgroup]
    #[arg(long, value_name = "N", value_parser = subgroup_size)]
    pub subgroup_size: Option<u32>,
    /// The push constants: a raw or .npy file, or zeros:BYTES
    #[arg(long, value_name = "FILE")]
    pub push: Option<PathBuf>,
    /// A member of the push constants or of a uniform block: numbers such as 1,2,3, or @FILE for a buffer's address
    #[arg(long, value_name = "MEMBER=VALUE", value_parser = OsStringValueParser::new().try_map(named))]
    pub set: Vec<(String, OsString)>,
    /// The value of a specialization constant, by its id or its name
    #[arg(long, value_name = "ID=VALUE", value_parser = pair)]
    pub spec: Vec<(String, String)>,
    /// What a buffer starts as: a raw or .npy file, or zeros:BYTES; SET.BINDING[I] is one of an array
    #[arg(long, value_name = "SET.BINDING=FILE", value_parser = OsStringValueParser::new().try_map(descriptor))]
    pub buffer: Vec<(Slot, PathBuf)>,
    /// What an image starts as: a .png, or a .npy of a shape such as (H, W, C)
    #[arg(long, value_name = "SET.BINDING=FILE", value_parser = OsStringValueParser::new().try_map(bound))]
    pub image: Vec<(Slot, PathBuf)>,
    /// nearest or linear, and clamp, repeat, mirror or border [default: nearest,clamp]
    #[arg(long, value_name = "SET.BINDING=FILTER,ADDRESS", value_parser = sampler)]
    pub sampler: Vec<(Slot, Filter, Addressing)>,
    /// An argument of an OpenCL kernel: a file, zeros:BYTES, numbers, or local:BYTES; or input N of a graph
    #[arg(long, value_name = "N=VALUE", value_parser = OsStringValueParser::new().try_map(argument))]
    pub arg: Vec<(u32, OsString)>,
    /// A graph constant that the module does not hold
    #[arg(long, value_name = "ID=FILE", value_parser = OsStringValueParser::new().try_map(named))]
    pub constant: Vec<(String, OsString)>,
    /// Save the result of each of a graph's operators in this folder
    #[arg(long, value_name = "DIR")]
    pub dump_tensors: Option<PathBuf>,
    /// Where to save a buffer, an image or result N of a graph afterwards; as a NumPy array or a picture if the name ends in .npy or .png
    #[arg(long, value_name = "KEY=FILE", value_parser = OsStringValueParser::new().try_map(bound))]
    pub out: Vec<(Slot, PathBuf)>,
    /// What a buffer or an image must hold afterwards
    #[arg(long, value_name = "KEY=FILE", value_parser = OsStringValueParser::new().try_map(bound))]
    pub expect: Vec<(Slot, PathBuf)>,
    /// How far an element may be from what is expected: absolute below 1, and relative above
    #[arg(long, default_value_t = 0.0)]
    pub tolerance: f64,
    /// The element type of raw data, for --expect and for .npy output [default: f32 with a tolerance, else u32]
    #[arg(long = "type", value_name = "TYPE", value_parser = Element::parse)]
    pub element: Option<Element>,
    /// Report races, accesses out of bounds, divergent barriers, and unwritten or undefined values that are used
    #[arg(long)]
    pub check: bool,
    /// How to report the findings of --check
    #[arg(long, value_enum, default_value_t, requires = "check")]
    pub format: Format,
    /// What runs the kernel on the CPU; embedded needs no other program
    #[arg(long, value_enum, default_value = "auto")]
    pub engine: Engine,
    /// cpu, vulkan, or vulkan:N as `spirula devices` lists them
    #[arg(long, value_parser = device, default_value = "cpu")]
    pub device: Device,
    /// Stop the kernel after this time, and fail
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Dispatch this many times, and print the fastest time to standard error
    #[arg(long, value_name = "N")]
    pub repeat: Option<u32>,
}

impl Args {
    /// A flag that is given, and that a graph has no use for.
    pub fn flag_of_kernels(&self) -> Option<&'static str> {
        let flags = [
            ("--set", !self.set.is_empty()),
            ("--image", !self.image.is_empty()),
            ("--sampler", !self.sampler.is_empty()),
            ("--global", self.global.is_some()),
            ("--local", self.local.is_some()),
            ("--subgroup-size", self.subgroup_size.is_some()),
            ("--device", self.device != Device::Cpu),
            ("--check", self.check),
            ("--timeout", self.timeout.is_some()),
        ];
        flags.into_iter().find_map(|(flag, is_given)| is_given.then_some(flag))
    }
}

fn sizes(text: &str) -> Result<Sizes, &'static str> {
    let counts: Option<Vec<u32>> = text.split(',').map(|count| count.trim().parse().ok()).collect();
    counts.filter(|counts| counts.len() <= 3).map(Sizes).ok_or("expected up to three numbers, as in 4,4,1")
}

fn subgroup_size(text: &str) -> Result<u32, &'static str> {
    text.parse()
        .ok()
        .filter(|size: &u32| size.is_power_of_two() && (4..=128).contains(size))
        .ok_or("expected 4, 8, 16, 32, 64 or 128")
}

fn device(text: &str) -> Result<Device, &'static str> {
    let numbered = || text.strip_prefix("vulkan:")?.parse().ok().map(Device::Vulkan);
    match text {
        "cpu" => Ok(Device::Cpu),
        "vulkan" => Ok(Device::Vulkan(0)),
        _ => numbered().ok_or("expected cpu, vulkan or vulkan:N"),
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds")
}

fn pair(text: &str) -> Result<(String, String), String> {
    text.split_once('=').map(|(key, value)| (key.to_owned(), value.to_owned())).ok_or("expected an =".to_owned())
}

fn named(text: OsString) -> Result<(String, OsString), String> {
    let (key, value) = text.split_once("=").ok_or("expected an =")?;
    Ok((key.to_string_lossy().into_owned(), value.to_owned()))
}

fn slot(key: &str) -> Result<Slot, String> {
    key.parse().map_err(|error| format!("before the =: {error}"))
}

fn bound(text: OsString) -> Result<(Slot, PathBuf), String> {
    named(text).and_then(|(key, file)| Ok((slot(&key)?, file.into())))
}

fn descriptor(text: OsString) -> Result<(Slot, PathBuf), String> {
    match bound(text)? {
        given @ (Slot::Binding { .. }, _) => Ok(given),
        _ => Err("before the =: expected SET.BINDING, as in 0.1".into()),
    }
}

fn argument(text: OsString) -> Result<(u32, OsString), String> {
    named(text)
        .and_then(|(key, value)| Ok((key.parse().map_err(|_| "before the =: expected the argument's number")?, value)))
}

fn sampler(text: &str) -> Result<(Slot, Filter, Addressing), String> {
    let ((key, words), mut filter, mut addressing) = (pair(text)?, Filter::default(), Addressing::default());
    for word in words.split(',') {
        match word {
            "nearest" => filter = Filter::Nearest,
            "linear" => filter = Filter::Linear,
            "clamp" => addressing = Addressing::Clamp,
            "repeat" => addressing = Addressing::Repeat,
            "mirror" => addressing = Addressing::Mirror,
            "border" => addressing = Addressing::Border,
            _ => return Err("expected nearest or linear, a comma, and clamp, repeat, mirror or border".into()),
        }
    }
    Ok((slot(&key)?, filter, addressing))
}
