//! Has the linker put the functions that a short run needs side by side.
//!
//! The kernel maps a program's code in blocks of 64 KB as it first runs, and unmaps them at the end. In the compiler's order, what
//! one small shader needs is spread over 70 such blocks, which costs a seventh of its time. `first-functions.txt` names those
//! functions. The order changes nothing but speed, so a name that matches nothing is harmless, and a linker that does not
//! take the script is not given it.

use std::env;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

const LIST: &str = "first-functions.txt";

/// Whether an empty program links with this argument, by the linker and with the flags that the real one will have.
fn linker_takes(argument: &str, folder: &Path) -> Option<bool> {
    let source = folder.join("empty.rs");
    fs::write(&source, "fn main() {}").ok()?;
    let mut rustc = Command::new(env::var_os("RUSTC")?);
    rustc.arg(source).arg("--out-dir").arg(folder).args(["--target", &env::var("TARGET").ok()?]);
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS").ok()?.split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    Some(rustc.arg(format!("-Clink-arg={argument}")).stderr(Stdio::null()).status().ok()?.success())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed={LIST}");
    if env::var("CARGO_CFG_TARGET_OS")? != "linux" || env::var("OPT_LEVEL")? == "0" || !cfg!(feature = "cli") {
        return Ok(());
    }
    let (folder, list) = (env::var("OUT_DIR")?, fs::read_to_string(LIST)?);
    let names = list.lines().filter(|line| !line.starts_with('#'));
    let sections: String = names.map(|name| format!("*(.text.{name} .text.unlikely.{name})\n")).collect();
    let script = format!("{folder}/first.ld");
    fs::write(&script, format!("SECTIONS {{ .text.first : {{\n{sections}}} }} INSERT BEFORE .text;\n"))?;
    if linker_takes(&format!("-T{script}"), Path::new(&folder)) == Some(true) {
        println!("cargo::rustc-link-arg-bins=-T{script}");
    }
    Ok(())
}
