//! Lists the descriptors that a pipeline needs: `cargo run --example reflect -- examples/relu.spv`.

use spirula::{Error, Module};

fn descriptors(module: &Module) -> Result<Vec<String>, Error> {
    let line = |it: &spirula::reflect::Binding| {
        let count = it.count.map_or("any number".into(), |count| count.to_string());
        format!("set {}, binding {}: {count} of {}", it.set, it.binding, it.descriptor_type)
    };
    Ok(module.reflect()?.bindings.iter().map(line).collect())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a SPIR-V binary")?;
    let module = Module::from_binary(&std::fs::read(path)?, &Default::default())?;
    descriptors(&module)?.iter().for_each(|line| println!("{line}"));
    Ok(())
}

#[test]
fn lists_bindings_in_order() -> Result<(), Error> {
    let text = "spirv.module Logical GLSL450 {
      spirv.GlobalVariable @samplers bind(1, 0) : !spirv.ptr<!spirv.array<4 x !spirv.Sampler>, UniformConstant>
      spirv.GlobalVariable @data bind(0, 2) : !spirv.ptr<!spirv.struct<(i32 [0], f64 [8])>, StorageBuffer>
    }";
    let module = Module::from_text(text, &Default::default())?;
    assert_eq!(descriptors(&module)?, ["set 0, binding 2: 1 of storage_buffer", "set 1, binding 0: 4 of sampler"]);
    let second = &module.reflect()?.bindings[0].members[1];
    assert_eq!((second.offset, second.size), (Some(8), Some(8)));
    Ok(())
}
