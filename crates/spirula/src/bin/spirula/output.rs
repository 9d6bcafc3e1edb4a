//! Writing a file or standard output. Every verb writes through here, so that a file is whole or absent.

use crate::report::{Failure, Result};
use spirula_ir::Module;
use spirula_text::PrintOptions;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

enum Destination {
    Standard(io::Stdout),
    /// A device or a pipe, which cannot be replaced.
    Device(File),
    /// A new file beside the one to write. It takes that one's place at the end, or else is deleted.
    Staged(NamedTempFile, PathBuf),
}

pub struct Output {
    name: String,
    destination: Destination,
}

fn open(path: &Path) -> io::Result<Destination> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file())
        || path.starts_with("/dev/fd")
        || path.starts_with("/proc")
        || path == "/dev/stderr"
    {
        return File::options().append(true).open(path).map(Destination::Device);
    }
    // Replace what a link points at, not the link.
    let target = match (path.is_symlink(), &existing) {
        (true, Some(_)) => fs::canonicalize(path)?,
        (true, None) => path.with_file_name(fs::read_link(path)?),
        (false, _) => path.into(),
    };
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let staged = tempfile::Builder::new().prefix(".spirula").make_in(folder, |path| File::create_new(path))?;
    if let Some(metadata) = existing {
        staged.as_file().set_permissions(metadata.permissions())?;
    }
    Ok(Destination::Staged(staged, target))
}

/// Renaming over a file makes ext4 write the new one to disk at once, which can take longer than making it.
/// Swapping the two is as atomic and does not wait; the old file is then deleted under the staged name.
#[cfg(target_os = "linux")]
fn swap_if_large(staged: &NamedTempFile, target: &Path) -> bool {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    staged.as_file().metadata().is_ok_and(|metadata| metadata.len() >= 1 << 18)
        && renameat_with(CWD, staged.path(), CWD, target, RenameFlags::EXCHANGE).is_ok()
}

fn failure(name: &str, error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::PipeClosed,
        _ => Failure::Message(format!("cannot write {name}: {error}")),
    }
}

/// Makes a folder for outputs, and those above it.
pub fn create_folder(path: &Path) -> Result {
    fs::create_dir_all(path).map_err(|error| failure(&format!("in '{}'", path.display()), error))
}

impl Output {
    /// Opens a file, or standard output for none or `-`. Nothing changes at the path before [`Self::commit`].
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path.filter(|&path| path != "-" && path != "/dev/stdout") else {
            return Ok(Self { name: "to standard output".into(), destination: Destination::Standard(io::stdout()) });
        };
        let name = format!("'{}'", path.display());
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
            Destination::Staged(staged, _) => write(staged.as_file_mut()),
        };
        outcome.map_err(|error| failure(&self.name, error))
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result {
        self.write_with(|writer| writer.write_all(bytes))
    }

    pub fn write_text(&mut self, module: &Module, options: &PrintOptions) -> Result {
        self.write_with(|writer| spirula_text::print(module, options, writer))
    }

    pub fn write_binary(&mut self, words: &[u32]) -> Result {
        let is_terminal = match &self.destination {
            Destination::Standard(stream) => stream.is_terminal(),
            Destination::Device(file) => file.is_terminal(),
            Destination::Staged(..) => false,
        };
        if is_terminal {
            return Err(Failure::Message("a binary is not written to a terminal; name a file with -o".into()));
        }
        self.write(&spirula::internal::little_endian(words))
    }

    /// Puts the file in its place.
    pub fn commit(self) -> Result {
        match self.destination {
            #[cfg(target_os = "linux")]
            Destination::Staged(staged, target) if swap_if_large(&staged, &target) => Ok(()),
            Destination::Staged(staged, target) => {
                staged.persist(target).map(drop).map_err(|error| failure(&self.name, error.error))
            }
            _ => Ok(()),
        }
    }
}
