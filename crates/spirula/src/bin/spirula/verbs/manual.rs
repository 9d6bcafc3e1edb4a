//! What the program says of itself: the examples in `--help`, `spirula completions` and `spirula man`.

use crate::io::output::{self, Output};
use crate::report::{Failure, Result};
use clap::{Arg, ArgAction, Command};
use std::path::PathBuf;

const EXAMPLES: &[(&str, &[&str])] = &[
    ("import", &["shader.spv", "shader.spv -o shader.mlir", "shaders/ --out-dir text/"]),
    ("export", &["shader.mlir -o shader.spv", "text/ --out-dir shaders/"]),
    (
        "opt",
        &[
            "-O shader.spv -o fast.spv",
            "--canonicalize --cse shader.mlir",
            "--inline --strip-debuginfo shader.spv -o small.spv",
        ],
    ),
    ("translate", &["--deserialize-spirv shader.spv", "--serialize-spirv shader.mlir -o shader.spv"]),
    ("link", &["main.spv lighting.spv -o shader.spv", "--library noise.mlir colour.mlir -o common.spv"]),
    ("llvm", &["kernel.spv -o kernel.ll"]),
    (
        "run",
        &["relu.spv --groups 4 --buffer 0.0=x.npy --out 0.0=y.npy", "relu.spv --buffer 0.0=x.npy --expect 0.0=y.npy"],
    ),
    (
        "check",
        &[
            "shaders/",
            "--target-env vulkan1.1 a.spv b.mlir",
            "--target-env '#spirv.vce<v1.3, [Shader, Float16], []>' --format json shaders/",
        ],
    ),
    ("compile", &["kernel.mlir -o kernel.spv", "--kernel saxpy --workgroup-size 64 -O kernels.mlir -o saxpy.spv"]),
    ("info", &["shader.spv", "--format json shader.spv | jq '.bindings[] | [.set, .binding, .descriptor_type]'"]),
    ("diff", &["before.spv after.spv", "--ignore-debug shader.mlir stripped.spv", "--run shader.spv optimized.spv"]),
    ("view", &["shader.spv -o shader.html", "--format dot shader.spv | dot -Tsvg -o shader.svg"]),
    ("completions", &["bash > ~/.local/share/bash-completion/completions/spirula", "fish | source"]),
    ("man", &["| man -l -", "--out-dir ~/.local/share/man/man1"]),
];

/// Ends a verb's help with its examples.
pub fn add_examples(verb: Command) -> Command {
    let Some((name, examples)) = EXAMPLES.iter().find(|(name, _)| *name == verb.get_name()) else { return verb };
    let own = if *name == "opt" {
        Some(super::drop_in::list_passes())
    } else {
        verb.get_after_help().map(ToString::to_string)
    };
    let before = own.map(|text| text + "\n").unwrap_or_default();
    let lines: String = examples.iter().map(|words| format!("\n  spirula {name} {words}")).collect();
    verb.after_help(format!("{before}Examples:{lines}"))
}

#[derive(clap::Args)]
pub struct CompletionArgs {
    /// The shell to write the script for
    shell: clap_complete::Shell,
}

pub fn completions(args: &CompletionArgs, program: Command) -> Result {
    // `opt` reads its pass flags itself, in order, so clap has not heard of them.
    let flag =
        |pass: spirula::PassInfo| Arg::new(pass.name).long(pass.name).help(pass.summary).action(ArgAction::SetTrue);
    let mut program = program.mut_subcommand("opt", |opt| opt.args(spirula::Passes::available().map(flag)));
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "spirula", &mut script);
    Output::save(None, &script)
}

#[derive(clap::Args)]
pub struct ManArgs {
    /// The command whose page to print [default: the program's own]
    command: Option<String>,
    /// Write all the pages into this folder
    #[arg(long, value_name = "FOLDER", conflicts_with = "command")]
    out_dir: Option<PathBuf>,
}

pub fn man(args: &ManArgs, program: Command) -> Result {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    let page = |command: &Command| clap_mangen::Man::new(command.clone());
    let write = |page: &clap_mangen::Man, path: Option<PathBuf>| {
        let mut output = Output::open(path.as_deref())?;
        output.write_with(|writer| page.render(writer))?;
        output.commit()
    };
    if let Some(folder) = &args.out_dir {
        output::create_folder(folder)?;
        let mut pages = [&program].into_iter().chain(program.get_subcommands()).map(page);
        return pages.try_for_each(|page| write(&page, Some(folder.join(page.get_filename()))));
    }
    let Some(name) = &args.command else { return write(&page(&program), None) };
    let hint = spirula::messages::did_you_mean(name, program.get_subcommands().map(Command::get_name));
    let verb = program.find_subcommand(name).ok_or(Failure::Usage(format!("there is no command '{name}'{hint}")))?;
    write(&page(verb), None)
}
