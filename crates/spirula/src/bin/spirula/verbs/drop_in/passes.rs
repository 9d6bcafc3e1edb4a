//! The pass flags of `opt`.

use super::expectations::Warning;
use super::split::Stop;
use crate::io::output::{Output, in_chosen_version};
use crate::report::{self, Failure, Result};
use spirula::messages::{did_you_mean, printable};
use spirula::{Module, Optimization, PassEvent, Passes, PrintOptions, Snapshot};

pub fn list_passes() -> String {
    let lines = Passes::available().map(|pass| format!("  --{:<38} {}\n", pass.name, pass.summary));
    format!(
        "Passes, which run in the order given and take options as --PASS='NAME=VALUE ...':\n{}",
        lines.collect::<String>()
    )
}

#[derive(Debug, Default, clap::Args)]
#[group(id = "passes")]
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
    /// Print to standard error how many ops each pass, and each step of -O, removed and how long it took
    #[arg(long)]
    statistics: bool,
}

/// The passes that a command line asks for, in order.
pub struct Pipeline<'a> {
    args: &'a Args,
    passes: Passes,
}

impl<'a> Pipeline<'a> {
    /// `flags` are those that `opt` does not know itself, each as `--name` or `--name=value`. `opt` gives those that it does.
    pub fn new(args: &'a Args, flags: &[String], opt: fn() -> clap::Command) -> Result<Self> {
        let mut passes = Passes::new();
        for flag in flags {
            let (name, options) = flag.split_once('=').unwrap_or((flag, ""));
            let name = name.trim_start_matches('-');
            if !Passes::available().any(|pass| pass.name == name) {
                let opt = opt();
                let own = opt.get_arguments().filter_map(clap::Arg::get_long);
                let known: Vec<_> =
                    Passes::available().map(|pass| pass.name).chain(own).map(|name| format!("--{name}")).collect();
                let hint = did_you_mean(format!("--{name}"), known.iter().map(String::as_str));
                return Err(Failure::Message(format!("unknown flag or pass '--{name}'{hint}")));
            }
            passes = passes.then_with(name, options)?;
        }
        if let Some(text) = &args.pass_pipeline {
            if !flags.is_empty() {
                return Err(Failure::Message("give the passes as flags or with --pass-pipeline, not both".into()));
            }
            passes = Passes::from_pipeline(text)?;
        }
        Ok(Self { args, passes: if args.statistics { passes.with_statistics() } else { passes } })
    }

    /// Whether one of the passes is a level of the optimizer.
    pub fn optimizes(&self) -> bool {
        self.passes.names().any(|name| name.parse::<Optimization>().is_ok())
    }

    pub fn run(
        &self,
        module: &mut Module,
        output: &mut Output,
        warnings: &mut Vec<Warning>,
        printing: &PrintOptions,
    ) -> Result<(), Stop> {
        let (mut lines, mut times, mut statistics) = (String::new(), String::new(), String::new());
        let dump = |when: &str, pass: &str, module: Snapshot| {
            report::show(&format!(
                "// -----// IR Dump {when} {pass} //----- //\n{}\n",
                module.to_text(&in_chosen_version(printing))
            ));
        };
        let outcome = module.run_observed(&self.passes, |event| match event {
            PassEvent::Before { pass, module, .. } if self.args.mlir_print_ir_before_all => {
                dump("Before", pass, module)
            }
            PassEvent::After { pass, module, time, .. } => {
                if self.args.mlir_timing {
                    times += &format!("{:10.4} s  {pass}\n", time.as_secs_f64());
                }
                if self.args.mlir_print_ir_after_all {
                    dump("After", pass, module);
                }
            }
            PassEvent::Statistic { pass, removed, time, .. } => {
                statistics += &format!("{removed:11} {:9.3} ms  {pass}\n", 1e3 * time.as_secs_f64())
            }
            PassEvent::Output(line) => lines += &(line + "\n"),
            PassEvent::Remark(remark) => report::show(&format!("remark: {}\n", printable(&remark))),
            PassEvent::Warning { position, message, .. } => warnings.push(Warning { position, message }),
            _ => {}
        });
        if self.args.mlir_timing {
            report::show(&format!("   Wall time  Pass\n{times}"));
        }
        if self.args.statistics {
            report::show(&format!("Ops removed         Time  Pass\n{statistics}"));
        }
        outcome?;
        if lines.is_empty() { Ok(()) } else { Ok(output.write(lines.as_bytes())?) }
    }
}
