//! The files of `import`, `export` and `opt`: one to a file or to standard output, or many into a folder.

use super::files::{self, Found};
use super::{input, output};
use crate::report::{self, Failure, Result, quoted};
use spirula::{Input, Module};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

#[derive(Debug, clap::Args)]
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

impl Files {
    pub fn one(input: PathBuf, output: Option<PathBuf>) -> Self {
        Self { inputs: vec![input], output, out_dir: None }
    }
}

type Convert<'a> = dyn Fn(&Input, Option<&Path>) -> Result<Module> + Sync + 'a;

/// One direction between binary and text.
pub struct Conversion<'a> {
    /// The extensions of the files that are read from a folder, and of those that are written.
    pub extensions: [&'static str; 2],
    /// Writes an input to a file or to standard output, and gives its module.
    pub convert: &'a Convert<'a>,
}

/// The input files, and the file to write for each.
fn plan(inputs: &[PathBuf], folder: &Path, from: &[&str], to: Option<&str>) -> Result<(Vec<Found>, Vec<PathBuf>)> {
    let (mut found, mut outputs) = (Vec::new(), Vec::new());
    for input in inputs {
        if input == "-" {
            return Err(Failure::Usage("standard input has no name to give to its output".into()));
        }
        for file in files::search(input, from) {
            let within = file.path.strip_prefix(input).ok().filter(|within| *within != "");
            let output = folder.join(within.unwrap_or(input.file_name().unwrap_or_default().as_ref()));
            outputs.push(to.map(|to| output.with_extension(to)).unwrap_or(output));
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

impl Conversion<'_> {
    pub fn run(&self, files: &Files) -> Result {
        match (&files.out_dir, &files.inputs[..]) {
            (Some(folder), inputs) => {
                let [from, to] = self.extensions;
                run_all(inputs, folder, &[from], Some(to), |input, output| {
                    (self.convert)(input, Some(output)).map(drop)
                })
            }
            (None, [input]) if input == "-" || !input.is_dir() => {
                (self.convert)(&input::open(input)?, files.output.as_deref()).map(input::abandon)
            }
            (None, [folder]) => {
                Err(Failure::Message(format!("{} is a folder; to convert its files, add --out-dir", quoted(folder))))
            }
            (None, _) => Err(Failure::Usage("several inputs need --out-dir".into())),
        }
    }
}

/// Converts the files with these extensions into a folder, on all cores. Without `to`, each keeps its extension.
///
/// A file that fails does not stop the rest. Errors come in the order of the files, whichever thread met them.
pub fn run_all(
    inputs: &[PathBuf],
    folder: &Path,
    from: &[&str],
    to: Option<&str>,
    convert: impl Fn(&Input, &Path) -> Result + Sync,
) -> Result {
    let (found, outputs) = plan(inputs, folder, from, to)?;
    let run_one = |input: &Found, output: &Path| {
        let input = input.open()?;
        output.parent().map_or(Ok(()), output::create_folder)?;
        convert(&input, output)
    };
    let reports = files::map(&found, |index, input| report::held_back(|| run_one(input, &outputs[index])));
    reports.iter().for_each(|(text, _)| report::show(text));
    match reports.iter().filter(|(_, failed)| *failed).count() {
        0 => Ok(()),
        failed => Err(Failure::Message(format!("{failed} of {} files could not be converted", found.len()))),
    }
}
