//! The files of `import` and `export`: one to a file or to standard output, or many into a folder.

use crate::input::Input;
use crate::report::{self, Failure, Result};
use rayon::prelude::*;
use spirula_ir::{Map, Module};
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

/// Each input file, and the file to write for it.
fn plan(inputs: &[PathBuf], folder: &Path, [from, to]: [&str; 2]) -> Result<Vec<(PathBuf, PathBuf)>> {
    let mut jobs = Vec::new();
    for input in inputs {
        let start = jobs.len();
        let mut add = |file: &Path, name: &Path| jobs.push((file.to_owned(), folder.join(name).with_extension(to)));
        if !input.is_dir() {
            let name = input.file_name().filter(|_| input != "-");
            let nameless = || Failure::Usage(format!("'{}' has no name to give to its output", input.display()));
            add(input, name.ok_or_else(nameless)?.as_ref());
            continue;
        }
        for entry in walkdir::WalkDir::new(input).sort_by_file_name() {
            let file = entry.map_err(|error| Failure::Message(error.to_string()))?.into_path();
            if file.extension().is_some_and(|end| end == from) && !file.is_dir() {
                add(&file, file.strip_prefix(input).unwrap_or(&file));
            }
        }
        if jobs.len() == start {
            return Err(Failure::Message(format!("'{}' has no .{from} files", input.display())));
        }
    }
    let mut writers = Map::default();
    for (input, output) in &jobs {
        if let Some(first) = writers.insert(output, input) {
            let [first, second, output] = [first, input, output].map(|path| path.display());
            return Err(Failure::Message(format!("'{first}' and '{second}' would both be written to '{output}'")));
        }
    }
    Ok(jobs)
}

impl Conversion {
    pub fn run(&self, files: &Files) -> Result {
        match (&files.out_dir, &files.inputs[..]) {
            (Some(folder), inputs) => self.run_all(&plan(inputs, folder, self.extensions)?),
            (None, [input]) if !input.is_dir() => {
                (self.convert)(&Input::open(input)?, files.output.as_deref()).map(crate::abandon)
            }
            (None, [folder]) => Err(Failure::Message(format!(
                "'{}' is a folder; to convert its files, add --out-dir",
                folder.display()
            ))),
            (None, _) => Err(Failure::Usage("several inputs need --out-dir".into())),
        }
    }

    fn run_one(&self, input: &Path, output: &Path) -> Result {
        let input = Input::open(input)?;
        output.parent().map_or(Ok(()), crate::output::create_folder)?;
        (self.convert)(&input, Some(output)).map(drop)
    }

    /// A file that fails does not stop the rest. Errors come in the order of the files, whichever thread met them.
    fn run_all(&self, jobs: &[(PathBuf, PathBuf)]) -> Result {
        let job = |(input, output): &(PathBuf, PathBuf)| report::errors_of(|| self.run_one(input, output));
        let errors: Vec<_> = match jobs.len().min(spirula_ir::parallel::thread_count()) {
            1 => jobs.iter().filter_map(job).collect(),
            _ => jobs.par_iter().filter_map(job).collect(),
        };
        errors.iter().for_each(|text| report::show(text));
        match errors.len() {
            0 => Ok(()),
            failed => Err(Failure::Message(format!("{failed} of {} files could not be converted", jobs.len()))),
        }
    }
}
