//! A file that is written under a hidden name, and takes its real name only once it is whole. It is deleted if the
//! verb fails before then, or if a signal stops the program.

use std::fs::File;
use std::io::{self, Write};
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
    length: usize,
    sends_early: bool,
}

impl Staged {
    pub fn new_in(folder: &Path) -> io::Result<Self> {
        let file = tempfile::Builder::new().prefix(".spirula").make_in(folder, create_listed)?;
        Ok(Self { _listed: Listed(file.path().into()), file, length: 0, sends_early: false })
    }

    /// A file system sends all of a file to the disk when it is renamed over another, and then waits behind those writes
    /// to free the old one. Sending each part as it is written moves that wait into the time when the rest is being made.
    pub fn send_to_disk_early(&mut self) {
        self.sends_early = true;
    }

    pub fn file(&mut self) -> &mut File {
        self.file.as_file_mut()
    }

    pub fn rename_to(self, target: &Path) -> io::Result<()> {
        self.file.persist(target).map(drop).map_err(|failed| failed.error)
    }
}

impl Write for Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const PART: usize = 2 << 20;
        let room = PART - self.length % PART;
        let written = self.file().write(&bytes[..bytes.len().min(room)])?;
        self.length += written;
        if self.sends_early && written == room {
            start_sending(self.file.as_file(), self.length - PART, PART);
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file().flush()
    }
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "this call is only in the C library")]
fn start_sending(file: &File, start: usize, length: usize) {
    use std::os::fd::AsRawFd;
    // SAFETY: the file is open, and the call takes no pointer. It is only advice, so its failure changes nothing.
    unsafe { libc::sync_file_range(file.as_raw_fd(), start as _, length as _, libc::SYNC_FILE_RANGE_WRITE) };
}

#[cfg(not(target_os = "linux"))]
fn start_sending(_: &File, _: usize, _: usize) {}
