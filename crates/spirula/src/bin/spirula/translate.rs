//! `spirula translate`: what `mlir-translate` does for SPIR-V.

use crate::input::Input;
use crate::mlir_flags::Common;
use crate::output::Output;
use crate::report::{self, Failure, Result};
use crate::{export, split};
use clap::builder::BoolishValueParser;
use spirula::internal;
use spirula_ir::{Diagnostic, Module};
use std::ops::Range;
use std::path::PathBuf;

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Translation {
    /// Turn text into a binary
    #[arg(long)]
    serialize_spirv: bool,
    /// Turn a binary into text that MLIR can read
    #[arg(long)]
    deserialize_spirv: bool,
    /// Turn text into a binary and back
    #[arg(long)]
    test_spirv_roundtrip: bool,
    /// The same, with each op's location as a source line
    #[arg(long)]
    test_spirv_roundtrip_debug: bool,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    translation: Translation,
    #[command(flatten)]
    common: Common,
    /// Whether to read selections and loops as regions
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_value = "true", default_missing_value = "true", value_parser = BoolishValueParser::new(), action = clap::ArgAction::Set)]
    spirv_structurize_control_flow: bool,
    /// Also save each binary in a new file: PREFIX, six hexadecimal digits and .spv
    #[arg(long, value_name = "PREFIX")]
    spirv_save_validation_files_with_prefix: Option<PathBuf>,
}

impl Args {
    fn decode_options(&self) -> spirula_decode::Options {
        spirula_decode::Options {
            mlir_compatible: true,
            debug_info: true,
            structurize: self.spirv_structurize_control_flow,
        }
    }

    fn convert(&self, input: &Input, part: Range<usize>, output: &mut Output) -> Result<Module> {
        if self.translation.deserialize_spirv {
            let module = input.decode(&self.decode_options())?;
            report::verify(&module)?;
            return output.write_text(&module, &self.common.print_options()).map(|()| module);
        }
        let debug_info = self.translation.test_spirv_roundtrip_debug;
        let parse_options = spirula_text::ParseOptions {
            implicit_module: false,
            ..self.common.parse_options(debug_info.then_some(&input.name))
        };
        let module = input.parse_part(part, &parse_options)?;
        report::verify(&module)?;
        let words = export::encode(
            &module,
            &spirula_encode::Options { symbol_names: true, debug_info, mlir_compatible: true },
        )?;
        let bytes = internal::little_endian(&words);
        if let Some(prefix) = &self.spirv_save_validation_files_with_prefix {
            internal::save_for_validation(prefix, &bytes).map_err(Failure::Message)?;
        }
        if self.translation.serialize_spirv {
            return output.write_binary(&words).map(|()| module);
        }
        let unreadable = |fault| {
            Diagnostic::new(module.top.origin(module.root()), format!("its binary does not read back: {fault}"))
        };
        let again = spirula_decode::decode(&bytes, &self.decode_options()).map_err(unreadable)?;
        output.write_text(&again, &self.common.print_options()).map(|()| again)
    }
}

pub fn run(args: &Args) -> Result {
    split::run(&args.common, "", |input, part, output| args.convert(input, part, output))
}
