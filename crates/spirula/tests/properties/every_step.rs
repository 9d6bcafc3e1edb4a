//! What the fuzz targets, and their short run in the tests, do with a module that they could read.
//!
//! Errors are fine. A panic is a finding, and so is output of ours that we cannot read, or a pass whose result does not
//! verify.

use spirula::{CompileOptions, Module, Passes};

pub const PASSES: [&str; 24] = [
    "spirv-unify-aliased-resource",
    "decorate-spirv-composite-type-layout",
    "spirv-lower-abi-attrs",
    "inline",
    "canonicalize",
    "cse",
    "spirv-promote-variables",
    "spirv-rewrite-inserts",
    "spirv-canonicalize-gl",
    "spirv-webgpu-prepare",
    "spirv-promote-to-replicated-constants",
    "spirv-update-vce",
    "spirv-repair",
    "spirv-set-spec-constants{freeze}",
    "spirv-extract-entry-point{main}",
    "spirv-rebind{0.0=7.7}",
    "spirv-trim-capabilities",
    "remove-dead-values",
    "symbol-dce",
    "strip-debuginfo",
    "Os",
    "O",
    "strip-all",
    "test-spirv-module-combiner",
];

fn through_text(module: &Module) -> Module {
    let text = module.to_text(&Default::default());
    Module::from_text(&text, &Default::default()).unwrap_or_else(|error| panic!("our text: {error}\n{text}"))
}

fn through_binary(module: &Module) {
    if let Ok(binary) = module.to_binary(&Default::default())
        && let Err(error) = Module::from_binary(&binary, &Default::default())
    {
        panic!("our binary: {error}\n{}", module.to_text(&Default::default()));
    }
}

/// A conversion may leave a function that its callers no longer fit, as MLIR's do, so its result need not verify. But
/// what the compiler accepts must come out valid.
fn compile_in_every_way(original: &Module) {
    let is_conversion = |name: &&str| name.ends_with("-to-spirv") || name.contains("memref") || name.contains("binary");
    for pass in Passes::available().map(|pass| pass.name).filter(is_conversion) {
        let mut module = original.clone();
        if module.run(&Passes::new().then(pass).expect("the pass exists")).is_ok() {
            through_text(&module);
        }
    }
    let mut options = CompileOptions::default();
    options.workgroup_size = Some([4, 1, 1]);
    for target in ["vulkan1.3", "#spirv.vce<v1.3, [Shader], []>"] {
        options.target_env = target.parse().ok();
        match original.compile(&options) {
            Ok(compiled) => through_binary(&compiled),
            Err(error) => {
                let is_ours = error.message().contains("in the compiled module");
                assert!(!is_ours, "{error}\n{}", original.to_text(&Default::default()))
            }
        }
    }
}

/// Tells whether the module verifies.
pub fn use_in_every_way(original: Module) -> bool {
    _ = original.reflect();
    if original.verify().is_err() {
        _ = original.to_text(&Default::default());
        return false;
    }
    through_binary(&original);
    let mut module = through_text(&original);
    module.verify().expect("what verifies still does when it is read back");
    for pass in PASSES {
        if let Err(error) = module.run(&Passes::new().then(pass).expect("the pass exists")) {
            // A default may not suit its module, as a length that is too short for an index does not.
            let is_fault = error.message().contains("after the pass") && !pass.contains("freeze");
            assert!(!is_fault, "{error}\n{}", original.to_text(&Default::default()));
            // A pass that fails may leave a module half changed.
            module = through_text(&original);
        }
    }
    through_binary(&through_text(&module));
    // The passes above leave the optimizer little to do.
    let mut optimized = original.clone();
    match optimized.run(&Passes::new().then("O").expect("the pass exists")) {
        Ok(_) => through_binary(&optimized),
        Err(error) => {
            assert!(!error.message().contains("after the pass"), "{error}\n{}", original.to_text(&Default::default()))
        }
    }
    compile_in_every_way(&original);
    _ = original.into_llvm_ir();
    true
}

/// Reads a `.vgf` or a `.tosa` file, checks it, saves it and runs it on zeros. True if all of that succeeds.
pub fn use_as_model(bytes: &[u8]) -> bool {
    let used = || {
        let module = Module::read(&spirula::Input::new("model", bytes.to_vec()), &Default::default()).ok()?;
        module.check(&Default::default());
        let graph = module.graph(None).ok()?;
        module.compile_to_vgf(&Default::default()).ok()?;
        let size = |ty: &spirula::graph::TensorType| {
            Some(ty.shape.iter().product::<usize>() * ty.element.bytes()).filter(|&size| size < 1 << 16)
        };
        graph.outputs().iter().try_for_each(|ty| size(ty).map(drop))?;
        let zeros = |ty| size(&ty).and_then(|size| spirula::graph::Tensor::new(ty, vec![0; size]).ok());
        graph.run(&graph.inputs().into_iter().map(zeros).collect::<Option<Vec<_>>>()?).ok()
    };
    used().is_some()
}
