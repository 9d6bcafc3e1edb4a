//! Seeded property tests on generated modules, through the library.

#![allow(non_upper_case_globals)]

mod binary;
mod control_flow;
mod damage;
mod every_step;
mod graphs;
mod linking;
mod random;
mod types;

use random::Random;
use spirula::{Module, Passes};

fn import(binary: &[u8]) -> String {
    Module::from_binary(binary, &Default::default()).unwrap().to_text(&Default::default())
}

fn export(text: &str) -> Vec<u8> {
    let binary = Module::from_text(text, &Default::default()).and_then(|module| module.to_binary(&Default::default()));
    binary.unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn broken_rules(binary: &[u8]) -> Vec<spirula_validate::Fault> {
    spirula_validate::validate(&spirula_decode::words(binary).unwrap(), Default::default())
}

/// The text and the binary after one round trip, which a second must not change.
fn round_trip(original: &[u8], seed: u64) -> (String, Vec<u8>) {
    let text = import(original);
    let binary = export(&text);
    assert_eq!([broken_rules(original), broken_rules(&binary)], [[], []], "seed {seed}");
    let second_text = import(&binary);
    let second_binary = export(&second_text);
    assert!(second_binary == binary, "seed {seed}: a second round trip changes the binary");
    assert_eq!(import(&second_binary), second_text, "seed {seed}");
    (text, binary)
}

fn assert_same_stores(original: &[u8], changed: &[u8], seed: u64) {
    for input in 0..4 {
        assert_eq!(control_flow::stores(changed, input), control_flow::stores(original, input), "seed {seed}");
    }
}

#[test]
fn control_flow_survives_as_regions() {
    let mut all = String::new();
    for seed in 0..150 {
        let original = control_flow::shader(seed);
        let (text, binary) = round_trip(&original, seed);
        assert!(!text.contains("Merge\""), "seed {seed}: a construct is not a region");
        assert_same_stores(&original, &binary, seed);
        all += &text;
    }
    for exit in ["mlir.break", "mlir.continue\"", "mlir.switch_break", "mlir.continue_target"] {
        assert!(all.contains(exit), "no generated module has {exit}");
    }
}

#[test]
fn promoting_variables_keeps_what_a_shader_stores() {
    let passes = Passes::new().then("spirv-promote-variables").unwrap();
    for seed in 0..300 {
        let original = control_flow::shader_with_variables(seed);
        let mut module = Module::from_binary(&original, &Default::default()).unwrap();
        module.run(&passes).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let text = module.to_text(&Default::default());
        assert!(!text.contains("spirv.Variable"), "seed {seed}: a variable is left");
        let promoted = export(&text);
        assert_eq!(broken_rules(&promoted), [], "seed {seed}");
        assert_same_stores(&original, &promoted, seed);
    }
}

#[test]
fn passes_keep_what_a_shader_stores() {
    let passes = Passes::new().then("inline,canonicalize,cse,symbol-dce").unwrap();
    for seed in 1000..1150 {
        let original = control_flow::shader(seed);
        let mut module = Module::from_binary(&original, &Default::default()).unwrap();
        module.run(&passes).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert_same_stores(&original, &module.to_binary(&Default::default()).unwrap(), seed);
    }
}

#[test]
fn the_optimizer_and_each_of_its_steps_keep_what_a_shader_stores() {
    let steps = spirula_optimize::PASSES;
    for seed in 0..400 {
        let original =
            if seed % 2 == 0 { control_flow::shader_with_variables(seed) } else { control_flow::shader(seed) };
        for pass in [&steps[seed as usize / 2 % 2], &steps[2 + seed as usize % (steps.len() - 2)]] {
            let mut module = Module::from_binary(&original, &Default::default()).unwrap();
            module.run(&Passes::new().then(pass.name).unwrap()).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            let optimized = export(&module.to_text(&Default::default()));
            assert_eq!(broken_rules(&optimized), [], "seed {seed}, {}", pass.name);
            assert_same_stores(&original, &optimized, seed);
        }
    }
}

#[test]
fn types_constants_and_names_survive() {
    for seed in 0..150 {
        let original = types::library(seed);
        assert_eq!(types::variables(&round_trip(&original, seed).1), types::variables(&original), "seed {seed}");
    }
}

#[test]
fn the_fuzz_targets_run_every_pass() {
    for pass in spirula_passes::PASSES {
        assert!(every_step::PASSES.iter().any(|listed| listed.split('{').next() == Some(pass.name)), "{}", pass.name);
    }
}

#[test]
fn damaged_input_is_refused_or_works() {
    let (mut random, mut outcomes) = (Random(7), [[0; 3]; 2]);
    let small = |make: fn(u64) -> Vec<u8>| (0..).map(make).filter(|binary| binary.len() < 2500).take(10);
    for binary in small(control_flow::shader).chain(small(types::library)) {
        let text = import(&binary).into_bytes();
        for _ in 0..20 {
            let read = [
                Module::from_binary(&damage::binary(&binary, &mut random), &Default::default()),
                Module::from_text(damage::text(&text, &mut random), &Default::default()),
            ];
            for (counts, read) in outcomes.iter_mut().zip(read) {
                counts[read.map_or(0, |module| 1 + usize::from(every_step::use_in_every_way(module)))] += 1;
            }
        }
    }
    assert!(outcomes.as_flattened().iter().all(|&count| count > 0), "refused, invalid and valid: {outcomes:?}");
}
