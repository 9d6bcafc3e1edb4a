//! `spirula opt`: what `mlir-opt` does, on text or on binaries.

use super::flags::{Common, SPLIT_MARKER};
use super::passes::{self, Pipeline};
use super::split;
use crate::io::batch;
use crate::io::output::{self, Output};
use crate::report::{Failure, Result, quoted};
use crate::verbs::rules::Checking;
use spirula::{Error, ErrorKind, Input, Module, PrintOptions, internal};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Form {
    Text,
    Spirv,
}

#[derive(Debug, Default, clap::Args)]
pub struct Args {
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    passes: passes::Args,
    /// More files and folders to read, with --out-dir
    #[arg(value_name = "MORE", requires = "out_dir")]
    more_inputs: Vec<PathBuf>,
    /// Work on all cores, into this folder. The .spv and .mlir files of an input folder keep their paths within it
    #[arg(long, value_name = "FOLDER", conflicts_with = "output")]
    out_dir: Option<PathBuf>,
    /// What to write [default: spirv if the name after -o ends in .spv, else text; with -O or -Os, a binary
    /// stays a binary in any file but a .mlir]
    #[arg(long, value_name = "FORM")]
    emit: Option<Form>,
    /// Check that the input, printed in custom and in generic form, reads back the same
    #[arg(long)]
    verify_roundtrip: bool,
    /// Taken for compatibility: the input is always verified
    #[arg(long, hide = true)]
    verify_each: bool,
    #[command(flatten)]
    checking: Checking,
}

impl Args {
    pub fn plain(input: PathBuf, output: Option<PathBuf>) -> Self {
        Self { common: Common { input, output, ..Default::default() }, ..Default::default() }
    }

    /// `optimizes_binary` is whether the command stands in for `spirv-opt`, whose users name their outputs as they like.
    fn form(&self, output: Option<&Path>, optimizes_binary: bool) -> Form {
        let is_named_as_text = |path: &Path| path == "-" || path.extension().is_some_and(|end| end == "mlir");
        let is_spirv =
            output.is_some_and(|path| output::is_named_as_binary(path) || optimizes_binary && !is_named_as_text(path));
        self.emit.unwrap_or(if is_spirv { Form::Spirv } else { Form::Text })
    }

    fn decode(&self, input: &Input) -> Result<Module, Error> {
        let module = Module::decode(input, &Default::default())?;
        Ok(if self.common.no_implicit_module { module } else { internal::wrapped(module) })
    }
}

fn verify_round_trip(module: &Module, common: &Common) -> Result<(), Error> {
    let mut generic = PrintOptions::default();
    generic.generic = true;
    let reference = module.to_text(&generic);
    for (form, text) in [("custom", &module.to_text(&Default::default())), ("generic", &reference)] {
        let fault = match Module::from_text(text, &common.parse_options()) {
            Ok(again) if is_same(&again.to_text(&generic), &reference) => continue,
            Ok(_) => "it reads back as another module".into(),
            Err(fault) => fault.message().to_owned(),
        };
        let message = format!("the {form} form fails its round trip: {fault}");
        return Err(Error::new(ErrorKind::Invalid, message).at(module.root().position()));
    }
    Ok(())
}

/// As in MLIR, a `spec_id` reads back as an `i64` whatever its type was.
fn is_same(one: &str, other: &str) -> bool {
    let is_same_line = |(one, other): (&str, &str)| {
        one == other || one.contains("spec_id = ") && one.replace(" : i64}", " : i32}") == other
    };
    one.lines().count() == other.lines().count() && one.lines().zip(other.lines()).all(is_same_line)
}

pub fn run(args: &Args, pass_flags: &[String]) -> Result {
    let own_flags = || <Args as clap::Args>::augment_args(clap::Command::new("opt"));
    let (common, pipeline) = (&args.common, Pipeline::new(&args.passes, pass_flags, own_flags)?);
    let convert = |form: Form, input: &Input, part, output: &mut Output, warnings: &mut _| {
        let mut module = match input.is_binary() {
            true => args.decode(input)?,
            false => internal::parse_part(input, part, &common.parse_options(), common.mlir_print_debuginfo)?,
        };
        module.verify()?;
        if args.verify_roundtrip {
            verify_round_trip(&module, common)?;
        }
        pipeline.run(&mut module, output, warnings, &common.print_options())?;
        args.checking.check(&module, form == Form::Spirv)?;
        match form {
            Form::Spirv => output.write_binary(&module.to_words(&Default::default())?)?,
            Form::Text => output.write_text(&module, &common.print_options()).and_then(|()| output.write(b"\n"))?,
        }
        Ok(module)
    };
    let Some(folder) = &args.out_dir else {
        if common.input.is_dir() {
            return Err(Failure::Message(format!(
                "{} is a folder; to work on its files, add --out-dir",
                quoted(&common.input)
            )));
        }
        return split::run(common, SPLIT_MARKER, |input, part, output, warnings| {
            let form = args.form(common.output.as_deref(), pipeline.optimizes() && input.is_binary());
            convert(form, input, part, output, warnings)
        });
    };
    let inputs = [std::slice::from_ref(&common.input), &args.more_inputs].concat();
    let extension = args.emit.map(|form| if form == Form::Spirv { "spv" } else { "mlir" });
    batch::run_all(&inputs, folder, &["spv", "mlir"], extension, |input, path| {
        let (form, output) = (args.form(Some(path), false), Output::open(Some(path))?);
        split::run_on(
            input,
            output,
            common,
            SPLIT_MARKER,
            |input, part, output, warnings| convert(form, input, part, output, warnings),
            drop,
        )
    })
}
