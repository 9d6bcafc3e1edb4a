//! The pass flags of `opt`.

use crate::output::Output;
use crate::report::{self, Failure, Result};
use spirula_ir::Module;
use spirula_passes::{Event, Message, PASSES, Registration};
use spirula_text::print_to_string;

/// Every pass that the program has. One from another crate is added here.
pub fn registry() -> Vec<Registration> {
    [PASSES, &[spirula_llvm::CONVERT_TO_LLVM]].concat()
}

fn list_passes() -> String {
    let lines = registry().into_iter().map(|pass| format!("  --{:<38} {}\n", pass.name, pass.summary));
    format!(
        "Passes, which run in the order given and take options as --PASS='NAME=VALUE ...':\n{}",
        lines.collect::<String>()
    )
}

#[derive(clap::Args)]
#[group(id = "passes")]
#[command(after_help = list_passes())]
pub struct Args {
    /// The passes to run, nested in the ops that they run on: builtin.module(inline,spirv.module(cse))
    #[arg(long, short = 'p', value_name = "PIPELINE")]
    pass_pipeline: Option<String>,
    /// Print the module to standard error before each pass
    #[arg(long)]
    mlir_print_ir_before_all: bool,
    /// Print the module to standard error after each pass
    #[arg(long)]
    mlir_print_ir_after_all: bool,
    /// Print the time that each pass takes to standard error
    #[arg(long)]
    mlir_timing: bool,
}

/// The passes that a command line asks for, in order.
pub struct Pipeline<'a> {
    args: &'a Args,
    passes: spirula_passes::Pipeline,
}

impl<'a> Pipeline<'a> {
    /// `flags` are those that `opt` does not know itself, each as `--name` or `--name=value`.
    pub fn new(args: &'a Args, flags: &[String]) -> Result<Self> {
        let (registry, mut passes) = (registry(), spirula_passes::Pipeline::default());
        for flag in flags {
            let (name, options) = flag.split_once('=').unwrap_or((flag, ""));
            let name = name.trim_start_matches('-');
            if !registry.iter().any(|pass| pass.name == name) {
                let opt = <crate::opt::Args as clap::Args>::augment_args(clap::Command::new("opt"));
                let own = opt.get_arguments().filter_map(clap::Arg::get_long);
                let known: Vec<_> =
                    registry.iter().map(|pass| pass.name).chain(own).map(|name| format!("--{name}")).collect();
                let hint = spirula_ir::did_you_mean(format!("--{name}"), known.iter().map(String::as_str));
                return Err(Failure::Message(format!("unknown flag or pass '--{name}'{hint}")));
            }
            passes.add_named(&registry, name, options).map_err(Failure::Message)?;
        }
        if let Some(text) = &args.pass_pipeline {
            if !passes.is_empty() {
                return Err(Failure::Message("give the passes as flags or with --pass-pipeline, not both".into()));
            }
            passes = spirula_passes::Pipeline::parse(&registry, text).map_err(Failure::Message)?;
        }
        Ok(Self { args, passes })
    }

    /// Runs the passes on a module that verifies.
    pub fn run(&self, module: &mut Module, output: &mut Output, printing: &spirula_text::PrintOptions) -> Result {
        let (mut lines, mut times) = (String::new(), String::new());
        let dump = |when: &str, pass: &str, module: &Module| {
            report::show(&format!(
                "// -----// IR Dump {when} {pass} //----- //\n{}\n",
                print_to_string(module, printing)
            ));
        };
        let outcome =
            self.passes.run(module, Some(&spirula::internal::verify_options(false)), &mut |event| match event {
                Event::Before { pass, module } if self.args.mlir_print_ir_before_all => dump("Before", pass, module),
                Event::Before { .. } => {}
                Event::After { pass, module, time } => {
                    times += &format!("{:10.4} s  {pass}\n", time.as_secs_f64());
                    if self.args.mlir_print_ir_after_all {
                        dump("After", pass, module);
                    }
                }
                Event::Message(Message::Output(line)) => lines += &(line + "\n"),
                Event::Message(Message::Remark(remark)) => {
                    report::show(&format!("remark: {}\n", spirula_inspect::printable(&remark)))
                }
            });
        if self.args.mlir_timing {
            report::show(&format!("   Wall time  Pass\n{times}"));
        }
        outcome.map_err(|errors| Failure::in_module(&module.context, errors))?;
        if lines.is_empty() { Ok(()) } else { output.write(lines.as_bytes()) }
    }
}
