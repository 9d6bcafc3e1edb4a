//! A file that is written under a hidden name, and takes its real name only once it is whole. It is deleted if the
//! verb fails before then, or if a signal stops the program.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::NamedTempFile;

/// The hidden files that exist. One is made only under this lock, so a signal cannot miss it.
fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static PATHS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(unix)]
fn delete_all_when_stopped() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    let delete_all = || {
        let paths = unfinished();
        paths.iter().for_each(|path| _ = std::fs::remove_file(path));
        paths
    };
    // If no thread can be had for this, the output is still worth writing.
    ONCE.call_once(|| _ = super::interruption::before_stopping(delete_all));
}

/// A path's place in the list of [`unfinished`] files.
struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        unfinished().remove(&self.0);
    }
}

pub struct Staged {
    file: NamedTempFile,
    /// It is dropped after the file is gone.
    _listed: Listed,
}

impl Staged {
    pub fn new_in(folder: &Path) -> io::Result<Self> {
        #[cfg(unix)]
        delete_all_when_stopped();
        let mut paths = unfinished();
        let file = tempfile::Builder::new().prefix(".spirula").make_in(folder, |path| File::create_new(path))?;
        paths.insert(file.path().into());
        Ok(Self { _listed: Listed(file.path().into()), file })
    }

    pub fn file(&mut self) -> &mut File {
        self.file.as_file_mut()
    }

    pub fn rename_to(self, target: &Path) -> io::Result<()> {
        self.file.persist(target).map(drop).map_err(|failed| failed.error)
    }
}
