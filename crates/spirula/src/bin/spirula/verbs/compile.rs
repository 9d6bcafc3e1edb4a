//! `spirula compile`: kernels or graphs to a binary.

use crate::io::input;
use crate::io::output::{self, Output};
use crate::report::{Result, Shown};
use spirula::{CompileOptions, Optimization, PrintOptions, TargetEnv};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The MLIR text or .tosa file, or - for standard input
    input: PathBuf,
    /// The file to write: a binary if its name ends in .spv, a graph with its weights if in .vgf, else text [default: standard output]
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// vulkan1.1 to vulkan1.4, or a #spirv.target_env [default: that of the text, else vulkan1.2]
    #[arg(long, value_name = "ENV")]
    target_env: Option<TargetEnv>,
    /// The workgroup size of the kernels that state none
    #[arg(long, value_name = "X,Y,Z", value_parser = workgroup_size)]
    workgroup_size: Option<[u32; 3]>,
    /// Compile this kernel or graph alone
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// Optimize for speed, or with -Os for size
    #[arg(short = 'O')]
    optimizes: bool,
    /// The second letter of -Os
    #[arg(short = 's', requires = "optimizes", hide = true)]
    for_size: bool,
    /// Write nothing unless the result is valid, as is always so
    #[arg(long)]
    check: bool,
}

fn workgroup_size(text: &str) -> std::result::Result<[u32; 3], &'static str> {
    const FORM: &str = "expected up to three positive numbers, such as 64,1,1";
    let sizes = text.split(',').map(|size| size.trim().parse().ok().filter(|&size| size > 0));
    let mut sizes: Vec<u32> = sizes.collect::<Option<_>>().ok_or(FORM)?;
    sizes.resize(sizes.len().max(3), 1);
    sizes.try_into().map_err(|_| FORM)
}

pub fn run(args: &Args) -> Result {
    let (source, mut options) = (input::open(&args.input)?, CompileOptions::default());
    (options.target_env, options.workgroup_size, options.kernel) =
        (args.target_env.clone(), args.workgroup_size, args.kernel.clone());
    options.optimization = match (args.optimizes, args.for_size) {
        (false, _) => Optimization::None,
        (true, false) => Optimization::Speed,
        (true, true) => Optimization::Size,
    };
    let module = input::read(&source)?;
    if args.output.as_deref().and_then(|path| path.extension()).is_some_and(|end| end.eq_ignore_ascii_case("vgf")) {
        let file = module.compile_to_vgf(&options).shown_in(&source)?;
        input::abandon(module);
        return Output::save(args.output.as_deref(), &file);
    }
    let (compiled, mut printing) = (module.compile(&options).shown_in(&source)?, PrintOptions::default());
    printing.locations = false;
    let mut output = Output::open(args.output.as_deref())?;
    match args.output.as_deref().is_some_and(output::is_named_as_binary) {
        true => output.write_binary(&compiled.to_words(&Default::default()).shown_in(&source)?)?,
        false => output.write_text(&compiled, &printing)?,
    }
    [module, compiled].into_iter().for_each(input::abandon);
    output.commit()
}
