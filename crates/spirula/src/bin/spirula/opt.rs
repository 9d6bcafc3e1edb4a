//! `spirula opt`: what `mlir-opt` does, on text or on binaries.

use crate::input::Input;
use crate::mlir_flags::{Common, SPLIT_MARKER};
use crate::opt_passes::Pipeline;
use crate::report::{self, Failure, Result};
use crate::{export, split};
use spirula_ir::{Diagnostic, Module, NewOp, builtin};
use spirula_text::{Locations, PrintOptions, print_to_string};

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
    passes: crate::opt_passes::Args,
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
        let is_spirv = self.common.output.as_deref().is_some_and(crate::output::is_named_as_binary);
        self.emit.unwrap_or(if is_spirv { Form::Spirv } else { Form::Text })
    }

    fn decode(&self, input: &Input) -> Result<Module> {
        let Module { context, top } = input.decode(&Default::default())?;
        Ok(match self.common.no_implicit_module {
            true => Module { context, top },
            false => Module::new(context, NewOp::new(builtin::Module), top),
        })
    }
}

fn verify_round_trip(module: &Module, common: &Common) -> Result {
    let options =
        |generic| PrintOptions { generic, locations: Locations::Explicit, lossless: true, ..Default::default() };
    let reference = print_to_string(module, &options(true));
    for (form, text) in [("custom", &print_to_string(module, &options(false))), ("generic", &reference)] {
        let fault = match spirula_text::parse(text.as_bytes(), &common.parse_options(None)) {
            Ok(again) if is_same(&print_to_string(&again, &options(true)), &reference) => continue,
            Ok(_) => "it reads back as another module".into(),
            Err(fault) => fault.message,
        };
        return Err(Failure::from(Diagnostic::new(
            module.top.origin(module.root()),
            format!("the {form} form fails its round trip: {fault}"),
        )));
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
    let (common, pipeline) = (&args.common, Pipeline::new(&args.passes, pass_flags)?);
    split::run(common, SPLIT_MARKER, |input, part, output| {
        let mut module = match input.is_binary() {
            true => args.decode(input)?,
            false => {
                input.parse_part(part, &common.parse_options(common.mlir_print_debuginfo.then_some(&input.name)))?
            }
        };
        report::verify(&module)?;
        if args.verify_roundtrip {
            verify_round_trip(&module, common)?;
        }
        pipeline.run(&mut module, output, &common.print_options())?;
        match args.form() {
            Form::Spirv => output.write_binary(&export::encode(&module, &Default::default())?)?,
            Form::Text => output.write_text(&module, &common.print_options()).and_then(|()| output.write(b"\n"))?,
        }
        Ok(module)
    })
}
