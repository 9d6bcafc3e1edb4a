//! What both fuzz targets do with a module that they could read.

use spirula::{Module, Passes};

const PASSES: &str = "inline,canonicalize,cse,spirv-rewrite-inserts,spirv-canonicalize-gl,spirv-webgpu-prepare,\
                      spirv-promote-to-replicated-constants,decorate-spirv-composite-type-layout,symbol-dce";
const TARGET_PASSES: &str = "spirv-unify-aliased-resource,spirv-lower-abi-attrs,spirv-update-vce";

/// Errors are fine. A panic is a finding, and so is text of ours that we cannot read.
pub fn use_in_every_way(mut module: Module) {
    if module.verify().is_err() {
        return;
    }
    let text = module.to_text(&Default::default());
    if let Err(error) = Module::from_text(&text, &Default::default()) {
        panic!("printed text does not parse: {error}\n{text}");
    }
    _ = module.to_binary(&Default::default());
    for passes in [PASSES, TARGET_PASSES] {
        if module.run(&Passes::new().then(passes).expect("the passes exist")).is_err() {
            return;
        }
        _ = module.to_binary(&Default::default());
    }
    _ = module.into_llvm_ir();
}
