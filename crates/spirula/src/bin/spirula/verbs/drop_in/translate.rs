//! `spirula translate`: what `mlir-translate` does for SPIR-V.

use super::flags::Common;
use super::split::{self, Stop};
use crate::io::output::{Output, in_chosen_version};
use crate::report::Result;
use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command};
use spirula::{Error, Input, Module, internal};
use std::ops::Range;
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq)]
enum Translation {
    Serialize,
    Deserialize,
    RoundTrip,
    RoundTripWithLines,
}

const FLAGS: [(Translation, &str, &str); 4] = [
    (Translation::Serialize, "serialize-spirv", "Turn text into a binary"),
    (Translation::Deserialize, "deserialize-spirv", "Turn a binary into text that MLIR can read"),
    (Translation::RoundTrip, "test-spirv-roundtrip", "Turn text into a binary and back"),
    (
        Translation::RoundTripWithLines,
        "test-spirv-roundtrip-debug",
        "The same, with each op's location as a source line",
    ),
];

/// The translations in the order of their flags. Each works on the output of the one before.
struct Translations(Vec<Translation>);

impl clap::FromArgMatches for Translations {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        let mut given: Vec<_> = FLAGS.iter().filter(|(_, flag, _)| matches.get_flag(flag)).collect();
        given.sort_by_key(|(_, flag, _)| matches.index_of(flag));
        Ok(Self(given.into_iter().map(|&(translation, ..)| translation).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> std::result::Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| *self = given)
    }
}

impl clap::Args for Translations {
    fn augment_args(command: Command) -> Command {
        let group = ArgGroup::new("translation").args(FLAGS.map(|(_, flag, _)| flag)).required(true).multiple(true);
        command
            .args(FLAGS.map(|(_, flag, help)| Arg::new(flag).long(flag).help(help).action(ArgAction::SetTrue)))
            .group(group)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    translations: Translations,
    #[command(flatten)]
    common: Common,
    /// Whether to read selections and loops as regions
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_value = "true", default_missing_value = "true", value_parser = BoolishValueParser::new(), action = ArgAction::Set)]
    spirv_structurize_control_flow: bool,
    /// Also save each binary in a new file: PREFIX, six hexadecimal digits and .spv
    #[arg(long, value_name = "PREFIX")]
    spirv_save_validation_files_with_prefix: Option<PathBuf>,
}

impl Args {
    /// The module that a translation ends with, and its binary if that is the output.
    fn translate(
        &self,
        translation: Translation,
        input: &Input,
        part: Range<usize>,
    ) -> std::result::Result<(Module, Option<Vec<u32>>), Error> {
        let decoding = internal::mlir_decoding(self.spirv_structurize_control_flow);
        if translation == Translation::Deserialize {
            let module = Module::decode(input, &decoding)?;
            module.verify()?;
            return Ok((module, None));
        }
        let (mut parsing, mut encoding) = (self.common.parse_options(), internal::mlir_encoding());
        parsing.implicit_module = false;
        encoding.debug_info = translation == Translation::RoundTripWithLines;
        encoding.validation_prefix = self.spirv_save_validation_files_with_prefix.clone();
        let module = internal::parse_part(input, part, &parsing, encoding.debug_info)?;
        if translation == Translation::Serialize {
            let words = module.to_words(&encoding)?;
            return Ok((module, Some(words)));
        }
        let again = Module::from_binary(&module.to_binary(&encoding)?, &decoding).map_err(|fault| {
            Error::new(fault.kind(), format!("its binary does not read back: {fault}")).at(module.root().position())
        })?;
        Ok((again, None))
    }

    fn convert(&self, input: &Input, part: Range<usize>, output: &mut Output) -> Result<Module, Stop> {
        let (mut module, mut words) = self.translate(self.translations.0[0], input, part)?;
        for &translation in &self.translations.0[1..] {
            let bytes = match words {
                Some(words) => words.iter().flat_map(|word| word.to_le_bytes()).collect(),
                None => module.to_text(&in_chosen_version(&self.common.print_options())).into_bytes(),
            };
            let between = Input::new(input.name(), bytes);
            // A place in that output would mean nothing in the user's file.
            (module, words) = self.translate(translation, &between, 0..between.bytes().len()).map_err(|fault| {
                Error::new(fault.kind(), format!("in the output of the translation before: {}", fault.message()))
            })?;
        }
        match words {
            Some(words) => output.write_binary(&words)?,
            None => output.write_text(&module, &self.common.print_options())?,
        }
        Ok(module)
    }
}

pub fn run(args: &Args) -> Result {
    split::run(&args.common, "", |input, part, output, _| args.convert(input, part, output))
}
