//! `diff --run`, and the optimizer under its eye.

use spirula::run::CompareOptions;
use spirula::{Module, Passes};

fn shaded() -> Module {
    Module::from_binary(include_bytes!("shaded.spv"), &Default::default()).unwrap()
}

fn after(passes: &str, mut module: Module) -> Module {
    module.run(&Passes::new().then(passes).unwrap()).unwrap();
    Module::from_binary(&module.to_binary(&Default::default()).unwrap(), &Default::default()).unwrap()
}

fn difference(old: &Module, new: &Module) -> Option<String> {
    let mut options = CompareOptions::default();
    options.seeds = 0..6;
    let [found] = old.compare_runs(new, &options).unwrap().try_into().unwrap();
    assert_eq!(found.agreed, if found.difference.is_some() { 0 } else { 6 });
    found.difference
}

/// What differs once the first `old` in the text of the fragment shader is `new`.
fn difference_with(old: &str, new: &str) -> String {
    let text = shaded().to_text(&Default::default());
    assert!(text.contains(old), "{old}");
    difference(&shaded(), &Module::from_text(text.replacen(old, new, 1), &Default::default()).unwrap()).expect(old)
}

#[test]
fn a_fragment_shader_agrees_with_its_optimized_forms_and_keeps_its_debug_information() {
    for level in ["-O", "-Os"] {
        let optimized = after(level, shaded());
        assert_eq!(difference(&shaded(), &optimized), None);
        assert_eq!(optimized.check(&Default::default()).len(), 0);
        let text = optimized.to_text(&Default::default());
        assert!(["DebugValue", "DebugLine", "indexes = ["].iter().all(|word| text.contains(word)), "{text}");
    }
    let text = after("-O", shaded()).to_text(&Default::default());
    assert!(
        text.contains("inlined = @") && !text.contains("FunctionCall") && !text.contains("spirv.Variable"),
        "{text}"
    );
}

#[test]
fn stripping_all_leaves_no_name_and_the_same_results() {
    let stripped = after("strip-all", shaded());
    assert_eq!(difference(&shaded(), &stripped), None);
    let bytes = String::from_utf8_lossy(&stripped.to_binary(&Default::default()).unwrap()).into_owned();
    assert!(["Look", "colour", "limited", "NonSemantic", "non_semantic"].iter().all(|word| !bytes.contains(word)));
}

#[test]
fn each_kind_of_change_shows() {
    assert!(difference_with("spirv.Fwidth", "spirv.DPdx").starts_with("the output location 0 (@colour), component"));
    assert!(difference_with("bind(0, 0)", "bind(0, 5)").contains("@colour"));
    assert!(difference_with("-5.000000e-01", "-1.000000e-01").starts_with("only the second module discards"));
    assert!(difference_with("spirv.FDiv", "spirv.FMul").ends_with("(seed 4, constant 0 = true)"));
}

#[test]
fn a_change_to_a_kernel_shows_in_its_buffer() {
    let read = |text: &str| Module::from_text(text, &Default::default()).unwrap().compile(&Default::default()).unwrap();
    let text = include_str!("../../../../examples/square.mlir");
    assert_eq!(difference(&read(text), &after("-O", read(text))), None);
    let found = difference(&read(text), &read(&text.replace("mulf", "addf"))).unwrap();
    assert!(found.starts_with("binding 0.0") && found.contains("at byte 0 is "), "{found}");
}
