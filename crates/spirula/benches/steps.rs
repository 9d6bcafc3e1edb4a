//! Each step alone, on generated modules: `cargo bench -p spirula`.

use divan::Bencher;
use divan::counter::BytesCount;
use spirula::{Module, Passes};
use std::fmt::Write;

const FUNCTIONS: [usize; 2] = [10, 1000];

/// Functions with arithmetic to fold, an expression to share and a selection.
fn text(functions: usize) -> String {
    let mut text = "spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {\n".to_owned();
    for function in 0..functions {
        _ = writeln!(text, "spirv.func @f{function}(%v0: i32) -> i32 \"None\" {{");
        text += "%slot = spirv.Variable : !spirv.ptr<i32, Function>\n";
        for step in 0..10 {
            _ = writeln!(
                text,
                "%c{step} = spirv.Constant {step} : i32
                 %a{step} = spirv.IMul %v{step}, %c{step} : i32
                 %b{step} = spirv.IMul %v{step}, %c{step} : i32
                 %v{next} = spirv.IAdd %a{step}, %b{step} : i32
                 %less{step} = spirv.SLessThan %v{next}, %v0 : i32
                 spirv.mlir.selection {{
                   spirv.BranchConditional %less{step}, ^then, ^merge
                 ^then:
                   spirv.Store \"Function\" %slot, %v{next} : i32
                   spirv.Branch ^merge
                 ^merge:
                   spirv.mlir.merge
                 }}",
                next = step + 1
            );
        }
        text += "spirv.ReturnValue %v10 : i32\n}\n";
    }
    text + "}\n"
}

fn module(functions: usize) -> Module {
    Module::from_text(text(functions), &Default::default()).unwrap()
}

#[divan::bench(args = FUNCTIONS)]
fn parse(bencher: Bencher, functions: usize) {
    let text = text(functions);
    bencher.counter(BytesCount::of_str(&text)).bench_local(|| Module::from_text(&text, &Default::default()).unwrap());
}

#[divan::bench(args = FUNCTIONS)]
fn print(bencher: Bencher, functions: usize) {
    let module = module(functions);
    bencher.bench_local(|| module.to_text(&Default::default()));
}

#[divan::bench(args = FUNCTIONS)]
fn verify(bencher: Bencher, functions: usize) {
    let module = module(functions);
    bencher.bench_local(|| module.verify().unwrap());
}

#[divan::bench(args = FUNCTIONS)]
fn encode(bencher: Bencher, functions: usize) {
    let module = module(functions);
    bencher.bench_local(|| module.to_binary(&Default::default()).unwrap());
}

#[divan::bench(args = FUNCTIONS)]
fn decode(bencher: Bencher, functions: usize) {
    let binary = module(functions).to_binary(&Default::default()).unwrap();
    let bencher = bencher.counter(BytesCount::of_slice(&binary));
    bencher.bench_local(|| Module::from_binary(&binary, &Default::default()).unwrap());
}

#[divan::bench(args = FUNCTIONS)]
fn canonicalize(bencher: Bencher, functions: usize) {
    let passes = Passes::new().then("canonicalize").unwrap();
    bencher.with_inputs(|| module(functions)).bench_local_refs(|module| module.run(&passes).unwrap());
}

fn main() {
    divan::main();
}
