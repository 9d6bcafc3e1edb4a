//! `spirula opt`: what `mlir-opt` does, on text or on binaries.

use super::flags::{Common, SPLIT_MARKER};
use super::passes::{self, Pipeline};
use super::split;
use crate::io::output;
use crate::report::Result;
use spirula::{Error, ErrorKind, Input, Module, PrintOptions, internal};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Form {
    Text,
    Spirv,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    passes: passes::Args,
    /// What to write [default: spirv if the name after -o ends in .spv, else text]
    #[arg(long, value_name = "FORM")]
    emit: Option<Form>,
    /// Check that the input, printed in custom and in generic form, reads back the same
    #[arg(long)]
    verify_roundtrip: bool,
    /// Taken for compatibility: the input is always verified
    #[arg(long, hide = true)]
    verify_each: bool,
}

impl Args {
    fn form(&self) -> Form {
        let is_spirv = self.common.output.as_deref().is_some_and(output::is_named_as_binary);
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
    split::run(common, SPLIT_MARKER, |input, part, output, warnings| {
        let mut module = match input.is_binary() {
            true => args.decode(input)?,
            false => internal::parse_part(input, part, &common.parse_options(), common.mlir_print_debuginfo)?,
        };
        module.verify()?;
        if args.verify_roundtrip {
            verify_round_trip(&module, common)?;
        }
        pipeline.run(&mut module, output, warnings, &common.print_options())?;
        match args.form() {
            Form::Spirv => output.write_binary(&module.to_words(&Default::default())?)?,
            Form::Text => output.write_text(&module, &common.print_options()).and_then(|()| output.write(b"\n"))?,
        }
        Ok(module)
    })
}
