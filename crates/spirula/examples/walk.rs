//! Lists each function of a module with the number of its ops, and the functions that it calls.
//!
//! `cargo run --example walk -- shader.spv`

use spirula::ir::Op;
use spirula::{Input, Module};

fn describe(module: &Module) -> Vec<String> {
    let mut lines = Vec::new();
    for spirv in module.root().walk().filter(|op| op.name() == "spirv.module") {
        let symbols = spirv.symbols();
        for function in spirv.children().filter(|op| op.name() == "spirv.func") {
            let callees = function.walk().filter_map(|op| symbols.resolve(op.attribute("callee")?));
            let callees: Vec<_> = callees.filter_map(Op::symbol_name).collect();
            let (name, ops) = (function.symbol_name().unwrap_or_default(), function.walk().count() - 1);
            lines.push(format!("{name}: {ops} ops, calls {callees:?}"));
        }
    }
    lines
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("name a module, as a binary or as text")?;
    let module = Module::read(&Input::new(&path, std::fs::read(&path)?), &Default::default())?;
    describe(&module).iter().for_each(|line| println!("{line}"));
    Ok(())
}

#[test]
fn finds_the_call() {
    let text = r#"spirv.module Logical GLSL450 {
      spirv.func @leaf() "None" { spirv.Return }
      spirv.func @main() "None" {
        spirv.FunctionCall @leaf() : () -> ()
        spirv.Return
      }
    }"#;
    let module = Module::from_text(text, &Default::default()).unwrap();
    assert_eq!(describe(&module), ["leaf: 1 ops, calls []", r#"main: 2 ops, calls ["leaf"]"#]);
}
