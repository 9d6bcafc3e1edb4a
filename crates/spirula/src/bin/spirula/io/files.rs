//! Finding the files in a folder, and working on many at once.

use crate::progress::Progress;
use crate::report::{Failure, Result, quoted};
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

/// From this many files on, starting threads pays even if all are small.
const PARALLEL_FROM: usize = 8;
/// The same for fewer files, by their size together.
const PARALLEL_FROM_BYTES: u64 = 1 << 16;

/// A file to work on, or a path that could not be searched.
pub struct Found {
    pub path: PathBuf,
    trouble: Option<String>,
}

impl Found {
    pub fn open(&self) -> Result<spirula::Input> {
        self.trouble.clone().map_or_else(|| super::input::open(&self.path), |why| Err(Failure::Message(why)))
    }

    pub fn is_file(&self) -> bool {
        self.trouble.is_none()
    }
}

/// The files with these extensions at any depth of a folder, in order. Any other path stands for itself.
pub fn search(root: &Path, extensions: &[&str]) -> Vec<Found> {
    if root == "-" || !root.is_dir() {
        return vec![Found { path: root.into(), trouble: None }];
    }
    // Reading a pipe or a device might never end. A broken link is kept, so that it is reported.
    let is_wanted = |entry: &walkdir::DirEntry| {
        entry.path().extension().is_some_and(|end| extensions.iter().any(|&wanted| end == wanted))
            && (entry.file_type().is_file() || entry.path().metadata().map_or(true, |target| target.is_file()))
    };
    let keep = |entry: walkdir::Result<walkdir::DirEntry>| match entry {
        Ok(entry) => is_wanted(&entry).then(|| Found { path: entry.into_path(), trouble: None }),
        Err(error) => {
            let path = error.path().unwrap_or(root);
            let why = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
            Some(Found { path: path.into(), trouble: Some(format!("cannot search {}: {why}", quoted(path))) })
        }
    };
    let mut found: Vec<_> = walkdir::WalkDir::new(root).into_iter().filter_map(keep).collect();
    found.sort_unstable_by(|one, other| one.path.as_os_str().cmp(other.path.as_os_str()));
    if found.is_empty() {
        let why = format!("{} has no .{} files", quoted(root), extensions.join(" or ."));
        found.push(Found { path: root.into(), trouble: Some(why) });
    }
    found
}

/// What `work` gives for each file and its index, in order. A terminal gets a progress bar meanwhile.
pub fn map<T: Send>(files: &[Found], work: impl Fn(usize, &Found) -> T + Sync) -> Vec<T> {
    let (bar, done) = (Progress::default(), AtomicU64::new(0));
    let step = |(index, file)| {
        let outcome = work(index, file);
        if files.len() > 1 {
            bar.show(1 + done.fetch_add(1, Ordering::Relaxed), files.len() as u64);
        }
        outcome
    };
    let size = || files.iter().filter_map(|file| file.path.metadata().ok()).map(|file| file.len()).sum::<u64>();
    let is_much = files.len() >= PARALLEL_FROM || files.len() > 1 && size() >= PARALLEL_FROM_BYTES;
    match is_much && spirula::thread_count() > 1 {
        true => files.par_iter().enumerate().map(step).collect(),
        false => files.iter().enumerate().map(step).collect(),
    }
}
