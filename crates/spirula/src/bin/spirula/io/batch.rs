//! The files of `import` and `export`: one to a file or to standard output, or many into a folder.

use super::files::{self, Found};
use super::{input, output};
use crate::report::{self, Failure, Result, quoted};
use spirula::{Input, Module};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Files {
    /// The file to read; - is standard input. With --out-dir, any number of files and folders
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The file to write [default: standard output]
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Convert on all cores, into this folder. The files of an input folder keep their paths within it
    #[arg(long, value_name = "FOLDER", conflicts_with = "output")]
    out_dir: Option<PathBuf>,
}

/// One direction between binary and text.
pub struct Conversion {
    /// The extensions of the files that are read from a folder, and of those that are written.
    pub extensions: [&'static str; 2],
    /// Writes an input to a file or to standard output, and gives its module.
    pub convert: fn(&Input, Option<&Path>) -> Result<Module>,
}

/// The input files, and the file to write for each.
fn plan(inputs: &[PathBuf], folder: &Path, [from, to]: [&str; 2]) -> Result<(Vec<Found>, Vec<PathBuf>)> {
    let (mut found, mut outputs) = (Vec::new(), Vec::new());
    for input in inputs {
        if input == "-" {
            return Err(Failure::Usage("standard input has no name to give to its output".into()));
        }
        for file in files::search(input, &[from]) {
            let within = file.path.strip_prefix(input).ok().filter(|within| *within != "");
            outputs
                .push(folder.join(within.unwrap_or(input.file_name().unwrap_or_default().as_ref())).with_extension(to));
            found.push(file);
        }
    }
    let mut writers = HashMap::new();
    for (input, output) in found.iter().zip(&outputs).filter(|(input, _)| input.is_file()) {
        if let Some(first) = writers.insert(output, &input.path) {
            let [first, second, output] = [first, &input.path, output].map(quoted);
            return Err(Failure::Message(format!("{first} and {second} would both be written to {output}")));
        }
    }
    Ok((found, outputs))
}

impl Conversion {
    pub fn run(&self, files: &Files) -> Result {
        match (&files.out_dir, &files.inputs[..]) {
            (Some(folder), inputs) => self.run_all(inputs, folder),
            (None, [input]) if input == "-" || !input.is_dir() => {
                (self.convert)(&input::open(input)?, files.output.as_deref()).map(input::abandon)
            }
            (None, [folder]) => {
                Err(Failure::Message(format!("{} is a folder; to convert its files, add --out-dir", quoted(folder))))
            }
            (None, _) => Err(Failure::Usage("several inputs need --out-dir".into())),
        }
    }

    fn run_one(&self, input: &Found, output: &Path) -> Result {
        let input = input.open()?;
        output.parent().map_or(Ok(()), output::create_folder)?;
        (self.convert)(&input, Some(output)).map(drop)
    }

    /// A file that fails does not stop the rest. Errors come in the order of the files, whichever thread met them.
    fn run_all(&self, inputs: &[PathBuf], folder: &Path) -> Result {
        let (found, outputs) = plan(inputs, folder, self.extensions)?;
        let errors = files::map(&found, |index, input| report::errors_of(|| self.run_one(input, &outputs[index])));
        let errors: Vec<_> = errors.into_iter().flatten().collect();
        errors.iter().for_each(|text| report::show(text));
        match errors.len() {
            0 => Ok(()),
            failed => Err(Failure::Message(format!("{failed} of {} files could not be converted", found.len()))),
        }
    }
}
