//! Seeded property tests on generated modules, through the library.

#![allow(non_upper_case_globals)]

mod binary;
mod control_flow;
mod types;

use binary::Random;
use spirula::{Module, Passes};

fn import(binary: &[u8]) -> String {
    Module::from_binary(binary, &Default::default()).unwrap().to_text(&Default::default())
}

fn export(text: &str) -> Vec<u8> {
    let binary = Module::from_text(text, &Default::default()).and_then(|module| module.to_binary(&Default::default()));
    binary.unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// The text and the binary after one round trip, which a second must not change.
fn round_trip(original: &[u8], seed: u64) -> (String, Vec<u8>) {
    let text = import(original);
    let binary = export(&text);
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
fn types_constants_and_names_survive() {
    for seed in 0..150 {
        let original = types::library(seed);
        assert_eq!(types::variables(&round_trip(&original, seed).1), types::variables(&original), "seed {seed}");
    }
}

/// Takes whatever can be read through every later step. Errors are fine; a panic fails the test.
fn use_in_every_way(mut module: Module, passes: &Passes) -> bool {
    module.to_text(&Default::default());
    let is_valid = module.verify().is_ok();
    if is_valid && module.run(passes).is_ok() {
        _ = module.to_binary(&Default::default());
        _ = module.into_llvm_ir();
    }
    is_valid
}

#[test]
fn damaged_input_is_refused_or_works() {
    let passes = Passes::new().then("inline,canonicalize,cse,spirv-rewrite-inserts,symbol-dce").unwrap();
    let (mut random, mut outcomes) = (Random(7), [0; 3]);
    for seed in 0..40 {
        let binary = if seed % 2 == 0 { control_flow::shader(seed) } else { types::library(seed) };
        for (original, is_text) in [(import(&binary).into_bytes(), true), (binary, false)] {
            for _ in 0..20 {
                let (mut damaged, [at, from]) =
                    (original.clone(), [(); 2].map(|()| random.below(original.len() / 4) * 4));
                match random.below(4) {
                    0 => damaged.truncate(at),
                    1 => damaged[at] = damaged[at].wrapping_add(1),
                    _ => damaged.copy_within(from..from + 4, at),
                }
                let read = match is_text {
                    true => Module::from_text(&damaged, &Default::default()),
                    false => Module::from_binary(&damaged, &Default::default()),
                };
                outcomes[read.map_or(0, |module| 1 + usize::from(use_in_every_way(module, &passes)))] += 1;
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 20), "refused, invalid and valid: {outcomes:?}");
}
