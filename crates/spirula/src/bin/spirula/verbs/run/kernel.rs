//! Turns the flags into a dispatch of a compute shader or an OpenCL kernel, and shows what that has to tell.

use super::arrays::Array;
use super::flags::{Args, Device, Engine};
use crate::io::output::Output;
use crate::progress::Progress;
use crate::report::{self, Failure, Format, Result, Shown, quoted};
use clap_lex::OsStrExt;
use spirula::run::{self, Dispatch, Finding, Report, Slot};
use spirula::{Input, Module};
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::Path;
use std::time::{Duration, Instant};

/// The value of an `--arg` that names no file.
fn as_value(value: &OsStr) -> Option<&str> {
    let is_number =
        |text: &str| text.trim().parse::<f64>().is_ok() || text.starts_with("0x") || matches!(text, "true" | "false");
    value.to_str().filter(|text| text.starts_with("local:") || text.split(',').all(is_number))
}

/// Every buffer and image that a flag gives.
pub fn open_arrays(args: &Args) -> Result<BTreeMap<Slot, Array>> {
    let bound = args.buffer.iter().map(|it| ("--buffer", it)).chain(args.image.iter().map(|it| ("--image", it)));
    let bound = bound.map(|(flag, (slot, path))| (flag, slot.clone(), path.as_os_str()));
    let members = args
        .set
        .iter()
        .filter_map(|(name, value)| Some(("--set", Slot::Member(name.clone()), value.strip_prefix("@")?)));
    let arguments = args.arg.iter().filter(|(_, value)| as_value(value).is_none());
    let mut arrays = BTreeMap::new();
    for (flag, slot, source) in
        bound.chain(members).chain(arguments.map(|(index, value)| ("--arg", Slot::Argument(*index), &**value)))
    {
        let array = Array::open(Path::new(source))?;
        if flag == "--image" && array.layout.as_ref().is_none_or(|layout| layout.items.is_some()) {
            return Err(Failure::Message(format!(
                "{}: an image is a .png, or a .npy of plain numbers",
                quoted(source)
            )));
        }
        if arrays.insert(slot.clone(), array).is_some() {
            return Err(Failure::Message(format!("{flag} gives {slot} twice")));
        }
    }
    Ok(arrays)
}

fn with_values<'a>(args: &Args, mut dispatch: Dispatch<'a>) -> Result<Dispatch<'a>> {
    for (index, value) in args.arg.iter().filter_map(|(index, value)| Some((*index, as_value(value)?))) {
        dispatch = match value.strip_prefix("local:").map(str::parse) {
            Some(Ok(bytes)) => dispatch.local_memory(index, bytes),
            Some(Err(_)) => return Err(Failure::Usage(format!("--arg {index}: expected local:BYTES"))),
            None => dispatch.argument(index, value),
        };
    }
    let members = args.set.iter().filter(|(_, value)| !value.starts_with("@"));
    dispatch = members.fold(dispatch, |dispatch, (name, value)| dispatch.member(name, value.display()));
    dispatch = args
        .sampler
        .iter()
        .fold(dispatch, |dispatch, (slot, filter, edge)| dispatch.sampler(slot.clone(), *filter, *edge));
    Ok(args.spec.iter().fold(dispatch, |dispatch, (key, value)| dispatch.spec_constant(key, value)))
}

fn with_array<'a>(
    has_shape: bool,
    dispatch: Dispatch<'a>,
    slot: &Slot,
    Array { bytes, layout }: &'a mut Array,
) -> Dispatch<'a> {
    match layout {
        Some(layout) if has_shape => {
            let shape: Vec<usize> = layout.shape.iter().map(|&size| size as usize).collect();
            dispatch.image(slot.clone(), bytes, layout.element.public(), &shape)
        }
        Some(layout) => dispatch.typed_buffer(slot.clone(), bytes, layout.element.public()),
        None => dispatch.buffer(slot.clone(), bytes),
    }
}

fn settings<'a>(args: &Args) -> Dispatch<'a> {
    let engine = match args.engine {
        Engine::Auto => run::Engine::Auto,
        Engine::Embedded => run::Engine::Embedded,
        Engine::Clang => run::Engine::Clang,
    };
    let groups = [0, 1, 2].map(|axis| args.groups.0.get(axis).copied().unwrap_or(1));
    let mut dispatch = Dispatch::new().groups(groups).repeat(args.repeat.unwrap_or(1)).engine(engine).check(args.check);
    if let Device::Vulkan(number) = args.device {
        dispatch = dispatch.vulkan_device(number);
    }
    dispatch = args.entry.iter().fold(dispatch, Dispatch::entry);
    dispatch = args.global.iter().fold(dispatch, |dispatch, sizes| dispatch.global_size(&sizes.0));
    dispatch = args.local.iter().fold(dispatch, |dispatch, sizes| dispatch.local_size(&sizes.0));
    dispatch = args.subgroup_size.into_iter().fold(dispatch, Dispatch::subgroup_size);
    args.timeout.into_iter().fold(dispatch, Dispatch::timeout)
}

/// Runs the kernel. A dispatch that takes more than a second gets a progress bar on a terminal.
pub fn dispatch(args: &Args, input: &Input, module: &Module, arrays: &mut BTreeMap<Slot, Array>) -> Result<Report> {
    let push = args.push.as_deref().map(Array::open).transpose()?;
    let (start, bar) = (Instant::now(), Progress::default());
    let progress = |started: u64, total: u64| {
        if start.elapsed() > Duration::from_secs(1) {
            bar.show(started, total);
        }
    };
    let mut dispatch = with_values(args, settings(args))?.progress(&progress);
    dispatch = push.iter().fold(dispatch, |dispatch, push| dispatch.push_constants(&push.bytes));
    let bindings = module.reflect().map(|reflection| reflection.bindings).unwrap_or_default();
    let tensors: Vec<_> =
        bindings.iter().filter(|it| it.descriptor_type == "tensor").map(|it| (it.set, it.binding)).collect();
    let has_shape = |slot: &Slot| match *slot {
        Slot::Binding { set, binding, .. } if tensors.contains(&(set, binding)) => true,
        _ => args.image.iter().any(|(own, _)| own == slot),
    };
    dispatch =
        arrays.iter_mut().fold(dispatch, |dispatch, (slot, array)| with_array(has_shape(slot), dispatch, slot, array));
    let outcome = module.dispatch(dispatch);
    drop(bar);
    // The library knows no files.
    let message = outcome.as_ref().err().map_or("", |error| error.message());
    let is_meant = |slot: &Slot| [" ", ","].iter().any(|after| message.contains(&format!("of {slot}{after}")));
    let files = args.buffer.iter().chain(&args.image).filter(|(slot, _)| is_meant(slot));
    let notes: String = files.map(|(slot, path)| format!("note: {slot} is {}\n", quoted(path))).collect();
    outcome.shown_in(input).inspect_err(|_| report::show(&notes))
}

fn as_json(finding: &Finding) -> serde_json::Value {
    let Finding { kind, message, resource, site, invocations, count, .. } = finding;
    let line = site.location.as_ref().map(|location| location.line);
    serde_json::json!({"kind": kind.name(), "message": message, "resource": resource, "line": line, "invocations": invocations, "count": count})
}

/// Shows what the kernel has printed, and the findings. JSON has standard output to itself.
pub fn tell(args: &Args, input: &Input, report: &Report) -> Result {
    if args.repeat.is_some() {
        report::show(&format!("dispatch: {:.6} s\n", report.time.as_secs_f64()));
    }
    if args.format == Format::Json {
        report::show(&String::from_utf8_lossy(&report.printed));
        let findings: Vec<_> = report.findings.iter().map(as_json).collect();
        return Output::save(None, format!("{:#}\n", serde_json::json!({"findings": findings})).as_bytes());
    }
    report.findings.iter().for_each(|finding| report::show(&finding.render(input)));
    if report.printed.is_empty() { Ok(()) } else { Output::save(None, &report.printed) }
}
