//! Finds a clang, has it make a shared library, and keeps that in the user's cache folder.
//!
//! An entry of the cache appears by a rename, so runs can share the folder. The oldest go when there are too many.

use libloading::Library;
use std::env;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const OLDEST_VERSION: u32 = 19;
const CACHED_LIBRARIES: usize = 256;
const ADVICE: &str = "install clang 19 or later, set SPIRULA_CLANG to one, or use the embedded engine";

pub struct Clang {
    path: PathBuf,
    version: String,
}

/// `clang` and each `clang-N` on the PATH, with the plain name and then the newest first.
fn candidates() -> Vec<PathBuf> {
    if let Some(chosen) = env::var_os("SPIRULA_CLANG").filter(|chosen| !chosen.is_empty()) {
        return vec![chosen.into()];
    }
    let rank = |path: &Path| match path
        .file_name()?
        .to_str()?
        .strip_prefix("clang")?
        .trim_end_matches(env::consts::EXE_SUFFIX)
    {
        "" => Some(u32::MAX),
        version => version.strip_prefix('-')?.parse().ok(),
    };
    let folders = env::var_os("PATH").unwrap_or_default();
    let entries = env::split_paths(&folders).filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    let mut found: Vec<_> = entries.map(|entry| entry.path()).filter(|path| rank(path).is_some()).collect();
    found.sort_by_key(|path| std::cmp::Reverse(rank(path)));
    found
}

fn flags() -> Vec<&'static str> {
    #[allow(unused_mut, reason = "only x86 adds any")]
    let mut flags: Vec<_> =
        "-x c - -O2 -w -shared -fPIC -fwrapv -fno-strict-aliasing -fno-math-errno -ffp-contract=off -lm"
            .split(' ')
            .collect();
    // Named one by one, the features are part of the key, and machines can share a cache.
    #[cfg(target_arch = "x86_64")]
    {
        flags.extend(crate::embedded::registers::has_avx2().then_some(["-mavx2", "-mfma"]).into_iter().flatten());
        flags.extend(is_x86_feature_detected!("avx512f").then_some("-mavx512f"));
    }
    flags
}

/// `$SPIRULA_CACHE`, which turns the cache off if it is empty, or else a folder in the user's cache.
fn cache_folder() -> Option<PathBuf> {
    let variable = |name: &str| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let usual =
        || variable("XDG_CACHE_HOME").or(variable("LOCALAPPDATA")).or(variable("HOME").map(|home| home.join(".cache")));
    let folder = env::var_os("SPIRULA_CACHE").map(PathBuf::from).or_else(|| Some(usual()?.join("spirula")))?;
    let folder = std::path::absolute(folder).ok()?.join("kernels");
    std::fs::create_dir_all(&folder).ok().map(|()| folder)
}

fn prune(folder: &Path) {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut files: Vec<_> =
        entries.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()))).collect();
    files.sort();
    files.iter().rev().skip(CACHED_LIBRARIES).for_each(|(_, path)| _ = std::fs::remove_file(path));
}

#[allow(unsafe_code, reason = "it loads compiled code")]
fn open(path: &Path) -> Result<Library, String> {
    // SAFETY: the library was made from our own source, which has nothing that runs as it is loaded.
    unsafe { Library::new(path) }.map_err(|error| format!("cannot load the compiled kernel: {error}"))
}

impl Clang {
    pub fn find() -> Result<Self, String> {
        let ask = |path: PathBuf| {
            let said = Command::new(&path).arg("-dumpversion").stdin(Stdio::null()).output().ok()?.stdout;
            let version = String::from_utf8(said).ok()?;
            (version.split('.').next()?.trim().parse::<u32>().ok()? >= OLDEST_VERSION).then_some(Self { path, version })
        };
        candidates()
            .into_iter()
            .find_map(ask)
            .ok_or_else(|| format!("the clang engine finds no clang that is new enough; {ADVICE}"))
    }

    fn compile(&self, source: &str, output: &Path) -> Result<(), String> {
        let mut command = Command::new(&self.path);
        command.args(flags()).arg("-o").arg(output).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let done = command.spawn().and_then(|mut child| {
            // If it stops reading, what it says tells why.
            _ = child.stdin.take().map(|mut input| input.write_all(source.as_bytes()));
            child.wait_with_output()
        });
        let done = done.map_err(|error| format!("cannot start {}: {error}; {ADVICE}", self.path.display()))?;
        let said: Vec<_> = String::from_utf8_lossy(&done.stderr).lines().take(6).map(str::to_owned).collect();
        if done.status.success() {
            Ok(())
        } else {
            Err(format!("{} could not compile the kernel: {}", self.path.display(), said.join("; ")))
        }
    }

    pub fn load(&self, source: &str) -> Result<Library, String> {
        let hash = |salt: u8| {
            let mut hasher = DefaultHasher::new();
            (salt, env::consts::ARCH, &self.version, flags(), source).hash(&mut hasher);
            hasher.finish()
        };
        let (name, folder) = (format!("{:016x}{:016x}{}", hash(0), hash(1), env::consts::DLL_SUFFIX), cache_folder());
        if let Some(library) = folder.as_ref().and_then(|folder| open(&folder.join(&name)).ok()) {
            return Ok(library);
        }
        let staged = folder.as_ref().and_then(|folder| tempfile::NamedTempFile::new_in(folder).ok());
        let staged = staged.map_or_else(tempfile::NamedTempFile::new, Ok);
        let staged = staged.map_err(|error| format!("cannot make a temporary file: {error}"))?.into_temp_path();
        self.compile(source, &staged)?;
        let library = open(&staged)?;
        if let Some(folder) = folder {
            _ = staged.persist(folder.join(name));
            prune(&folder);
        }
        Ok(library)
    }
}
