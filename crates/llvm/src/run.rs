//! Compiles a kernel with the machine's clang, and runs it in a process of its own.

use crate::simd::{Kernel, Resource};
use spirula_ir::{Context, Diagnostic, Origin, limits};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

/// What to run a kernel on.
#[derive(Clone, Debug)]
pub struct Dispatch {
    /// The entry point's name. Without one it is `main`, or the only one.
    pub entry: Option<String>,
    pub groups: [u32; 3],
    pub push_constants: Option<Vec<u8>>,
    /// Each specialization constant's id or name, and its value.
    pub spec_constants: Vec<(String, String)>,
    /// By descriptor set and binding. The run leaves its results here.
    pub buffers: BTreeMap<(u32, u32), Vec<u8>>,
    /// How many times to dispatch, each time on what the last has left.
    pub repeat: u32,
}

type Result<T> = std::result::Result<T, Box<Diagnostic>>;

fn failure(message: impl Into<String>) -> Box<Diagnostic> {
    Diagnostic::new(Origin::NONE, message)
}

/// `$SPIRULA_CLANG`, else `clang`, else the newest `clang-N` on the PATH.
pub fn find_clang() -> Option<PathBuf> {
    if let Some(chosen) = std::env::var_os("SPIRULA_CLANG").filter(|chosen| !chosen.is_empty()) {
        return Some(chosen.into());
    }
    let rank = |path: &Path| match path
        .file_name()?
        .to_str()?
        .strip_prefix("clang")?
        .trim_end_matches(std::env::consts::EXE_SUFFIX)
    {
        "" => Some(u32::MAX),
        version => version.strip_prefix('-')?.parse().ok(),
    };
    let folders: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
    // Of equals, the last is taken, and the first on the PATH is wanted.
    let programs =
        folders.iter().rev().filter_map(|folder| folder.read_dir().ok()).flatten().flatten().map(|entry| entry.path());
    programs
        .filter_map(|path| Some((rank(&path)?, path)).filter(|(_, path)| path.is_file()))
        .max_by_key(|&(rank, _)| rank)
        .map(|(_, path)| path)
}

const INSTALL_CLANG: &str =
    "install clang 19 or later (Debian and Ubuntu: `apt install clang-22`), or set SPIRULA_CLANG to one";

fn compile(folder: &Path, kernel: &Kernel) -> Result<()> {
    let clang = find_clang().ok_or_else(|| {
        failure(format!("running a kernel needs clang, and there is none on the PATH; {INSTALL_CLANG}"))
    })?;
    let cannot_start = |error| failure(format!("cannot start {}: {error}; {INSTALL_CLANG}", clang.display()));
    let version = Command::new(&clang).arg("-dumpversion").stdin(Stdio::null()).output().map_err(cannot_start)?;
    // LLVM 22 changed the type of this one intrinsic, and reads only its own.
    let text = match String::from_utf8_lossy(&version.stdout).split('.').next().and_then(|major| major.parse().ok()) {
        Some(0..22u32) => kernel.text.replace("void @llvm.coro.end", "i1 @llvm.coro.end"),
        _ => kernel.text.clone(),
    };
    let sources = [("kernel.ll", text.as_str()), ("harness.c", include_str!("harness.c"))];
    for (name, text) in sources {
        std::fs::write(folder.join(name), text)
            .map_err(|error| failure(format!("cannot write to {}: {error}", folder.display())))?;
    }
    let host = if cfg!(target_arch = "x86_64") { "-march=native" } else { "-mcpu=native" };
    let mut command = Command::new(&clang);
    command
        .args(["-O2", host, "-ffp-contract=off", "-Wno-override-module", "-pthread"])
        .args(sources.map(|(name, _)| folder.join(name)));
    let output = command.arg("-lm").arg("-o").arg(folder.join("kernel")).stdin(Stdio::null()).output();
    let output = output.map_err(cannot_start)?;
    if output.status.success() {
        return Ok(());
    }
    let said: Vec<String> = String::from_utf8_lossy(&output.stderr).lines().take(6).map(str::to_owned).collect();
    Err(failure(format!(
        "{} could not compile the kernel; if it is old, {INSTALL_CLANG}. It said: {}",
        clang.display(),
        said.join("; ")
    )))
}

/// The harness's word for each resource, and the files that it needs, each with the binding that it is for.
type Objects<'a> = (Vec<String>, Vec<(Option<(u32, u32)>, String, &'a [u8])>);

fn objects<'a>(context: &Context, kernel: &Kernel, dispatch: &'a Dispatch) -> Result<Objects<'a>> {
    let (mut words, mut files, mut missing, mut numbers) = (Vec::new(), Vec::new(), Vec::new(), BTreeMap::new());
    for (resource, number) in kernel.resources.iter().zip(1..) {
        let (binding, name, bytes) = match *resource {
            Resource::Workgroup(_, bytes) => {
                words.push(format!("+{bytes}"));
                continue;
            }
            Resource::Buffer(set, binding, name) => (Some((set, binding)), name, dispatch.buffers.get(&(set, binding))),
            Resource::PushConstants(name) => (None, name, dispatch.push_constants.as_ref()),
        };
        let what = binding.map_or("the push constants".to_owned(), |(set, binding)| format!("binding {set}.{binding}"));
        match (*numbers.entry(binding).or_insert(number), bytes) {
            (first, _) if first != number => words.push(format!("={first}")),
            (_, None) => missing.push(format!("{what} (@{})", context.text(name))),
            (_, Some(bytes)) if bytes.len() > limits::BUFFER_BYTES => {
                return Err(failure(format!("{what} is past the limit of {} bytes", limits::BUFFER_BYTES)));
            }
            (_, Some(bytes)) => {
                words.push(format!("object{number}"));
                files.push((binding, format!("object{number}"), bytes.as_slice()));
            }
        }
    }
    missing.sort();
    if missing.is_empty() {
        Ok((words, files))
    } else {
        Err(failure(format!("the kernel uses {}, for which no data is given", missing.join(" and "))))
    }
}

/// Gives the time of the fastest dispatch.
pub fn execute(context: &Context, kernel: &Kernel, dispatch: &mut Dispatch) -> Result<Duration> {
    let (words, files) = objects(context, kernel, dispatch)?;
    let io_failure = |error: std::io::Error| failure(format!("cannot run the kernel in a temporary folder: {error}"));
    let folder = tempfile::tempdir().map_err(io_failure)?;
    compile(folder.path(), kernel)?;
    files
        .iter()
        .try_for_each(|(_, name, bytes)| std::fs::write(folder.path().join(name), bytes))
        .map_err(io_failure)?;
    let results: Vec<_> = files.into_iter().filter_map(|(binding, name, _)| Some((binding?, name))).collect();
    // The text's size bounds the room that LLVM needs for values that do not fit in registers.
    let stack = (kernel.stack_bytes + 4 * kernel.text.len() as u64 + (8 << 20)).next_multiple_of(1 << 20);
    let [x, y, z] = dispatch.groups.map(u64::from);
    let numbers = [
        spirula_ir::parallel::thread_count() as u64,
        dispatch.repeat.max(1).into(),
        x,
        y,
        z,
        kernel.subgroups.into(),
        stack,
    ];
    let arguments = numbers.iter().map(u64::to_string).chain(words).map(OsString::from);
    let output = Command::new(folder.path().join("kernel"))
        .args(arguments)
        .current_dir(folder.path())
        .stdin(Stdio::null())
        .output()
        .map_err(io_failure)?;
    let seconds = String::from_utf8_lossy(&output.stdout).trim().parse().ok().filter(|_| output.status.success());
    let seconds = seconds.ok_or_else(|| {
        failure(format!("the kernel failed ({}): {}", output.status, String::from_utf8_lossy(&output.stderr).trim()))
    })?;
    for (binding, name) in results {
        dispatch.buffers.insert(binding, std::fs::read(folder.path().join(name)).map_err(io_failure)?);
    }
    Ok(Duration::from_secs_f64(seconds))
}
