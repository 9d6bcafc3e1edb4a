//! Writing a file or standard output. Every verb writes through here, so that a file is whole or absent.
//!
//! A pipe that its reader has closed is no failure. What is left for it is dropped and the verb goes on, so its other
//! outputs and its exit status are the same as if all had been read.

use super::staged::Staged;
use crate::report::{Failure, Result, quoted};
use spirula::{MlirVersion, Module, PrintOptions};
use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// How messages name standard output.
const STANDARD: &str = "to standard output";
/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

enum Destination {
    Standard(io::Stdout),
    /// A device or a pipe, which cannot be replaced.
    Device(File),
    File(Box<Replacement>),
    ClosedPipe,
}

/// A new file beside the one to write. It takes that one's place at the end, or else is deleted.
struct Replacement {
    target: PathBuf,
    old: Option<fs::Metadata>,
    /// It is made at the first write, so that a run that is killed before then leaves nothing.
    staged: Option<Staged>,
}

pub struct Output {
    name: String,
    destination: Destination,
}

static MLIR_VERSION: OnceLock<MlirVersion> = OnceLock::new();

/// Chooses the release of MLIR whose text every verb prints.
pub fn set_mlir_version(version: MlirVersion) {
    _ = MLIR_VERSION.set(version);
}

pub fn in_chosen_version(options: &PrintOptions) -> PrintOptions {
    let mut options = options.clone();
    options.mlir_version = MLIR_VERSION.get().copied().unwrap_or_default();
    options
}

pub fn is_named_as_binary(path: &Path) -> bool {
    path.extension().is_some_and(|end| end == "spv")
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|&folder| folder != "").unwrap_or(Path::new("."))
}

/// Whether a path stands for a file that a process has open, such as the one that `>>` appends to.
fn is_descriptor(path: &Path) -> bool {
    (path.starts_with("/dev") || path.starts_with("/proc")) && folder_of(path).ends_with("fd")
}

fn open(path: &Path) -> io::Result<Destination> {
    // Replace what a link points at, not the link.
    let follow =
        |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok().filter(|_| !is_descriptor(link))?));
    let target = std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS + 1).last().unwrap_or_default();
    let old = match fs::metadata(path) {
        Ok(old) if !old.is_file() || is_descriptor(&target) => {
            return File::options().append(true).open(path).map(Destination::Device);
        }
        // Renaming asks only the folder's permission, and would replace a read-only file.
        Ok(old) => File::options().write(true).open(path).map(|_| Some(old))?,
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        Err(_) if folder_of(&target).is_dir() => None,
        Err(_) => return Err(io::Error::other("its folder does not exist")),
    };
    Ok(Destination::File(Box::new(Replacement { target, old, staged: None })))
}

impl Replacement {
    fn take_staged(&mut self) -> io::Result<Staged> {
        if let Some(staged) = self.staged.take() {
            return Ok(staged);
        }
        let mut staged = Staged::new_in(folder_of(&self.target))
            .map_err(|error| io::Error::other(format!("no file can be made in its folder: {error}")))?;
        if let Some(old) = &self.old {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Each is kept if this user may give it.
                _ = fchown(&*staged.file(), None, Some(old.gid()));
                _ = fchown(&*staged.file(), Some(old.uid()), None);
            }
            staged.file().set_permissions(old.permissions())?;
            staged.send_to_disk_early();
        }
        Ok(staged)
    }

    fn staged(&mut self) -> io::Result<&mut Staged> {
        let staged = self.take_staged()?;
        Ok(self.staged.insert(staged))
    }

    fn commit(mut self) -> io::Result<()> {
        self.take_staged()?.rename_to(&self.target)
    }
}

fn failure(name: &str, error: io::Error) -> Failure {
    Failure::Message(format!("cannot write {name}: {error}"))
}

/// Lets something that knows no other way write to standard output.
pub fn print_with(print: impl FnOnce() -> io::Result<()>) -> Result {
    Output::open(None)?.write_with(|_| print())
}

/// Makes a folder for outputs, and those above it.
pub fn create_folder(path: &Path) -> Result {
    fs::create_dir_all(path).map_err(|error| failure(&format!("in {}", quoted(path)), error))
}

impl Output {
    /// Opens a file, or standard output for none or `-`. Nothing changes at the path before [`Self::commit`].
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path.filter(|&path| path != "-" && path != "/dev/stdout") else {
            return Ok(Self { name: STANDARD.into(), destination: Destination::Standard(io::stdout()) });
        };
        let name = quoted(path);
        Ok(Self { destination: open(path).map_err(|error| failure(&name, error))?, name })
    }

    /// Opens, writes and commits, for output that is whole in memory.
    pub fn save(path: Option<&Path>, bytes: &[u8]) -> Result {
        let mut output = Self::open(path)?;
        output.write(bytes)?;
        output.commit()
    }

    /// Runs something that writes in large chunks: there is no buffer in between.
    pub fn write_with(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result {
        let outcome = match &mut self.destination {
            Destination::Standard(stream) => write(stream).and_then(|()| stream.flush()),
            Destination::Device(file) => write(file),
            Destination::File(replacement) => replacement.staged().and_then(|staged| write(staged)),
            Destination::ClosedPipe => Ok(()),
        };
        match outcome {
            Err(error)
                if error.kind() == io::ErrorKind::BrokenPipe && !matches!(self.destination, Destination::File(_)) =>
            {
                self.destination = Destination::ClosedPipe;
                Ok(())
            }
            outcome => outcome.map_err(|error| failure(&self.name, error)),
        }
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result {
        self.write_with(|writer| writer.write_all(bytes))
    }

    pub fn write_displayed(&mut self, content: impl std::fmt::Display) -> Result {
        self.write_with(|writer| {
            let mut buffered = io::BufWriter::with_capacity(1 << 16, writer);
            write!(buffered, "{content}").and_then(|()| buffered.flush())
        })
    }

    pub fn write_text(&mut self, module: &Module, options: &PrintOptions) -> Result {
        self.write_with(|writer| module.write_text(&in_chosen_version(options), writer))
    }

    pub fn write_binary(&mut self, words: &[u32]) -> Result {
        let is_terminal = match &self.destination {
            Destination::Standard(stream) => stream.is_terminal(),
            Destination::Device(file) => file.is_terminal(),
            Destination::File(_) | Destination::ClosedPipe => false,
        };
        if is_terminal {
            return Err(Failure::Message("a binary is not written to a terminal; name a file with -o".into()));
        }
        match cfg!(target_endian = "little") {
            true => self.write(bytemuck::cast_slice(words)),
            false => self.write(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>()),
        }
    }

    /// Puts the file in its place.
    pub fn commit(self) -> Result {
        match self.destination {
            Destination::File(replacement) => replacement.commit().map_err(|error| failure(&self.name, error)),
            _ => Ok(()),
        }
    }
}
