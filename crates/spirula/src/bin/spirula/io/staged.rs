//! A file that is written under a hidden name, and takes its real name only once it is whole. It is deleted if the
//! verb fails before then, or if a signal stops the program.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

#[cfg(unix)]
use super::interruption::{create_listed, forget};

#[cfg(not(unix))]
fn create_listed(path: &Path) -> io::Result<File> {
    File::create_new(path)
}

#[cfg(not(unix))]
fn forget(_: &Path) {}

/// A path's place in the list of the files that a signal deletes.
struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        forget(&self.0);
    }
}

pub struct Staged {
    file: NamedTempFile,
    /// It is dropped after the file is gone.
    _listed: Listed,
}

impl Staged {
    pub fn new_in(folder: &Path) -> io::Result<Self> {
        let file = tempfile::Builder::new().prefix(".spirula").make_in(folder, create_listed)?;

        Ok(Self { _listed: Listed(file.path().into()), file })
    }

    pub fn file(&mut self) -> &mut File {
        self.file.as_file_mut()
    }

    pub fn rename_to(self, target: &Path) -> io::Result<()> {
        self.file.persist(target).map(drop).map_err(|failed| failed.error)
    }
}
