//! Reading a file or standard input, and turning it into a module. Every verb reads through here.

use crate::report::{Failure, Result, Shown, quoted};
use spirula::limits::INPUT_BYTES;
use spirula::{Input, Module};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

/// From this size on, mapping a file costs less than copying it.
const MAP_FROM: u64 = 1 << 18;
/// From this size on, threads and huge pages gain more than they cost.
const LARGE_BYTES: usize = 1 << 20;

fn read_all(name: &str, source: impl Read, size: u64) -> io::Result<Input> {
    let mut bytes = Vec::with_capacity(size as usize + 1);
    // Enough to be past the limit even without a byte order mark.
    source.take(INPUT_BYTES as u64 + 4).read_to_end(&mut bytes)?;
    Ok(Input::new(name, bytes))
}

fn load(name: &str, path: &Path) -> io::Result<Input> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_dir() {
        return Err(io::Error::other("it is a folder, not a file"));
    }
    if !metadata.is_file() || metadata.len() < MAP_FROM {
        return read_all(name, file, metadata.len().min(MAP_FROM));
    }
    #[allow(unsafe_code, reason = "copying a large file takes a fifth of the whole run")]
    // SAFETY: the mapping is read-only, and this program never writes to an input: `output` replaces a file by
    // renaming another over it. Like any compiler, it relies on others not to change a file while it is read.
    let mapping = unsafe { memmap2::MmapOptions::new().populate().map(&file) }?;
    Ok(Input::new(name, mapping))
}

/// Starts the threads and tunes the heap, for the first input that is large.
fn get_ready_for(input: &Input) {
    static IS_DONE: AtomicBool = AtomicBool::new(false);
    // Where many files share the threads, those and their heaps are in use already.
    if input.bytes().len() < LARGE_BYTES
        || rayon::current_thread_index().is_some()
        || IS_DONE.swap(true, Ordering::Relaxed)
    {
        return;
    }
    if spirula::thread_count() > 1 {
        // This thread takes part in the work, since it has the module in its cache and is awake. A pool that exists stays.
        _ = rayon::ThreadPoolBuilder::new().num_threads(spirula::thread_count()).use_current_thread().build_global();
    }
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    super::heap::expect_input(input);
}

/// Reads a file, or standard input for `-`.
pub fn open(path: &Path) -> Result<Input> {
    let is_standard = path == Path::new("-");
    let name = if is_standard { "<stdin>".into() } else { path.display().to_string() };
    match if is_standard { read_all(&name, io::stdin().lock(), 0) } else { load(&name, path) } {
        Ok(input) if input.bytes().len() > INPUT_BYTES => {
            Err(Failure::Message(format!("{} is over the limit of {INPUT_BYTES} bytes", quoted(&name))))
        }
        Ok(input) => {
            get_ready_for(&input);
            Ok(input)
        }
        Err(error) => Err(Failure::Message(format!("cannot read {}: {error}", quoted(&name)))),
    }
}

/// Reads a binary or a text, which need not verify.
pub fn read(input: &Input) -> Result<Module> {
    Module::read(input, &Default::default()).shown_in(input)
}

/// Reads a binary or a text of one top-level op, and verifies it.
pub fn read_valid(input: &Input) -> Result<Module> {
    let module = match input.is_binary() {
        true => Module::decode(input, &Default::default()),
        false => Module::parse(input, &Default::default()),
    };
    module.and_then(|module| module.verify().map(|()| module)).shown_in(input)
}

/// Compiles a module that holds kernels, for the verbs that work on SPIR-V. Any other stays as it is.
pub fn compiled(module: Module, input: &Input) -> Result<Module> {
    if module.is_source() { module.compile(&Default::default()).shown_in(input) } else { Ok(module) }
}

/// Lets go of a module without freeing it piece by piece, which takes long and is of no use just before exit.
pub fn abandon(module: Module) {
    std::mem::forget(module);
}
