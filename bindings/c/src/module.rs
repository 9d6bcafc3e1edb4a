//! The calls that read, change, check and write a module.

use crate::arguments::{c_string, required, slice, string};
use crate::errors::{Failure, SpirulaError, guarded};
use crate::results::{SpirulaBinary, SpirulaText, deliver};
use spirula::limits::INPUT_BYTES;
use spirula::{CheckOptions, CompileOptions, Error, ErrorKind, Input, LinkOptions, Module};
use std::ffi::{c_char, c_void};

/// A SPIR-V module, or MLIR text of kernels or graphs. It never changes.
pub struct SpirulaModule(Module);

/// How to compile. Zero it, and set what you need.
#[repr(C)]
#[derive(Default)]
pub struct SpirulaCompileOptions {
    /// "vulkan1.1" to "vulkan1.4". If NULL, it is the text's `spirv.target_env`, or else Vulkan 1.2.
    pub target_env: *const c_char,
    /// The one kernel or graph to compile, or NULL for all.
    pub kernel: *const c_char,
    /// "-O" for speed, "-Os" for size, or NULL.
    pub optimize: *const c_char,
    /// The workgroup size of the kernels that state none, or all zeros. A zero beside other sizes counts as 1.
    pub workgroup_size: [u32; 3],
}

fn boxed(module: Module) -> *mut SpirulaModule {
    Box::into_raw(Box::new(SpirulaModule(module)))
}

/// Does a job on a module, whose input its errors are then in.
fn with<T>(module: Option<&SpirulaModule>, job: impl FnOnce(&Module) -> Result<T, Error>) -> Result<T, Failure> {
    let SpirulaModule(module) = required(module, "module")?;
    job(module).map_err(|error| Failure::within(module.input(), error))
}

/// Reads `size` bytes of a SPIR-V binary, of MLIR text, or of a .vgf or .tosa file. Errors call it `name`, which may be
/// NULL. The module must be well formed, but need not be valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirula_module_read(
    name: *const c_char,
    data: *const c_void,
    size: usize,
    out: *mut *mut SpirulaModule,
) -> *mut SpirulaError {
    let job = || {
        if size > INPUT_BYTES {
            return Err(
                Error::new(ErrorKind::Limit, format!("the input is over the limit of {INPUT_BYTES} bytes")).into()
            );
        }
        // SAFETY: the header's rules bind the caller.
        let (name, data) = unsafe { (c_string(name), slice(data.cast::<u8>(), size, "data")?) };
        let input = Input::new(name.unwrap_or(c"<input>").to_string_lossy(), data.to_vec());
        Module::read_bare(&input, &Default::default()).map(boxed).map_err(|error| Failure::within(Some(&input), error))
    };
    // SAFETY: the header's rules bind the caller.
    unsafe { deliver(out, job) }
}

/// Frees a module.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirula_module_free(module: *mut SpirulaModule) {
    if !module.is_null() {
        // SAFETY: `boxed` has made it, and the caller frees it only once.
        drop(unsafe { Box::from_raw(module) });
    }
}

/// Gives the module as MLIR text, whether it is valid or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirula_module_to_text(
    module: Option<&SpirulaModule>,
    out: *mut SpirulaText,
) -> *mut SpirulaError {
    // SAFETY: the header's rules bind the caller.
    unsafe { deliver(out, || with(module, |module| Ok(module.to_text(&Default::default()).into()))) }
}

/// Verifies the module, and gives its binary.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirula_module_to_binary(
    module: Option<&SpirulaModule>,
    out: *mut SpirulaBinary,
) -> *mut SpirulaError {
    // SAFETY: the header's rules bind the caller.
    unsafe { deliver(out, || with(module, |module| module.to_words(&Default::default()).map(Into::into))) }
}

/// Gives the module's entry points, bindings, constants and requirements, as `spirula info --format json` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirula_module_info_json(
    module: Option<&SpirulaModule>,
    out: *mut SpirulaText,
) -> *mut SpirulaError {
    let describe = |module: &Module| {
        let compiled = module.is_source().then(|| module.compile(&Default::default())).transpose()?;
        Ok(compiled.as_ref().unwrap_or(module).info()?.to_json().into())
    };
    // SAFETY: the header's rules bind the caller.
    unsafe { deliver(out, || with(module, describe)) }
}

/// Compiles the kernels of a `gpu.module`, or functions of `tosa` ops, into a new module. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirula_module_compile(
    module: Option<&SpirulaModule>,
    options: Option<&SpirulaCompileOptions>,
    out: *mut *mut SpirulaModule,
) -> *mut SpirulaError {
    let compile = |module: &Module| {
        let (defaults, mut settings) = (SpirulaCompileOptions::default(), CompileOptions::default());
        let &SpirulaCompileOptions { target_env, kernel, optimize, workgroup_size } = options.unwrap_or(&defaults);
        // SAFETY: the header's rules bind the caller.
        let (target_env, kernel, optimize) =
            unsafe { (string(target_env, "target_env")?, string(kernel, "kernel")?, string(optimize, "optimize")?) };
        settings.target_env = target_env.map(str::parse).transpose()?;
        settings.kernel = kernel.map(str::to_owned);
        settings.optimization = optimize.map(str::parse).transpose()?.unwrap_or_default();
        settings.workgroup_size = (workgroup_size != [0; 3]).then(|| workgroup_size.map(|size| size.max(1)));
        module.compile(&settings).map(boxed)
    };
    // SAFETY: the header's rules bind the caller.
    unsafe { deliver(out, || with(module, compile)) }
}

/// Gives a new module, optimized for speed by "-O", for size by "-Os", or changed by a pipeline of passes such as
/// "inline,canonicalize,cse".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirula_module_optimize(
    module: Option<&SpirulaModule>,
    pipeline: *const c_char,
    out: *mut *mut SpirulaModule,
) -> *mut SpirulaError {
    let optimize = |module: &Module| {
        // SAFETY: the header's rules bind the caller.
        let passes = required(unsafe { string(pipeline, "pipeline") }?, "pipeline")?.parse()?;
        let mut copy = module.clone();
        copy.run(&passes).map(|_| boxed(copy))
    };
    // SAFETY: the header's rules bind the caller.
    unsafe { deliver(out, || with(module, optimize)) }
}

/// Returns NULL if the module is valid, and else every rule that it breaks. `target_env` is "vulkan1.0" to "vulkan1.4",
/// "spv1.0" to "spv1.6", or NULL for what the module itself declares.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirula_module_check(
    module: Option<&SpirulaModule>,
    target_env: *const c_char,
) -> *mut SpirulaError {
    guarded(|| {
        let (SpirulaModule(module), mut options) = (required(module, "module")?, CheckOptions::default());
        // SAFETY: the header's rules bind the caller.
        options.target_env = unsafe { string(target_env, "target_env") }?.map(str::parse).transpose()?;
        let errors = module.check(&options);
        if errors.is_empty() { Ok(()) } else { Err(Failure(module.input().cloned(), errors)) }
    })
}

/// Joins `count` modules into a new one, and binds their imports to their exports. With `library`, exports stay and
/// imports may stay open, so that the result can be linked again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirula_link(
    modules: *const Option<&SpirulaModule>,
    count: usize,
    library: bool,
    out: *mut *mut SpirulaModule,
) -> *mut SpirulaError {
    let job = || {
        // Only a module itself knows which file its errors are in.
        let verified = |&module| with(module, |module| module.verify().map(|()| module.clone()));
        // SAFETY: the header's rules bind the caller.
        let copies = unsafe { slice(modules, count, "modules") }?.iter().map(verified).collect::<Result<_, _>>()?;
        let mut options = LinkOptions::default();
        options.library = library;
        Ok(boxed(Module::link(copies, &options)?))
    };
    // SAFETY: the header's rules bind the caller.
    unsafe { deliver(out, job) }
}
