//! `spirula translate`: what `mlir-translate` does for SPIR-V.

use super::flags::Common;
use super::split::{self, Stop};
use crate::io::output::Output;
use crate::report::Result;
use clap::builder::BoolishValueParser;
use spirula::{Error, Input, Module, internal};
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
    fn convert(&self, input: &Input, part: Range<usize>, output: &mut Output) -> Result<Module, Stop> {
        let decoding = internal::mlir_decoding(self.spirv_structurize_control_flow);
        if self.translation.deserialize_spirv {
            let module = Module::decode(input, &decoding)?;
            module.verify()?;
            output.write_text(&module, &self.common.print_options())?;
            return Ok(module);
        }
        let (mut parsing, mut encoding) = (self.common.parse_options(), internal::mlir_encoding());
        parsing.implicit_module = false;
        encoding.debug_info = self.translation.test_spirv_roundtrip_debug;
        encoding.validation_prefix = self.spirv_save_validation_files_with_prefix.clone();
        let module = internal::parse_part(input, part, &parsing, encoding.debug_info)?;
        if self.translation.serialize_spirv {
            output.write_binary(&module.to_words(&encoding)?)?;
            return Ok(module);
        }
        let again = Module::from_binary(&module.to_binary(&encoding)?, &decoding).map_err(|fault| {
            Error::new(fault.kind(), format!("its binary does not read back: {fault}")).at(module.root().position())
        })?;
        output.write_text(&again, &self.common.print_options())?;
        Ok(again)
    }
}

pub fn run(args: &Args) -> Result {
    split::run(&args.common, "", |input, part, output, _| args.convert(input, part, output))
}
