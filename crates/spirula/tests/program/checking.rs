//! `check` on binaries, and `--check` in the verbs that write a module.

use crate::Folder;

/// Valid SPIR-V. For Vulkan, its output lacks a location and its buffer has a member at an odd offset.
const FAULTY: &str = r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.GlobalVariable @data bind(0, 0) : !spirv.ptr<!spirv.struct<(f32 [0], vector<4xf32> [4]), Block>, StorageBuffer>
  spirv.GlobalVariable @color : !spirv.ptr<f32, Output>
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "Vertex" @main, @color
}
"#;

#[test]
fn a_binary_gives_all_its_faults_for_a_target() {
    let folder = Folder::new();
    folder.write("a.mlir", FAULTY);
    folder.output(&["export", "--check", "a.mlir", "-o", "a.spv"]);
    let errors = |flags: &[&str]| {
        let done = folder.run(&[&["check", "a.spv", "--target-env", "vulkan1.1"], flags].concat());
        assert_eq!(done.status.code(), Some(1));
        String::from_utf8(done.stderr).unwrap()
    };
    let location = "the variable \"color\" is an output, so it needs a Location [VUID-StandaloneSpirv-Location-04916]";
    assert!(errors(&[]).contains(location) && errors(&[]).contains("straddles"), "{}", errors(&[]));
    let relaxed = errors(&["--scalar-block-layout"]);
    assert!(relaxed.contains(location) && relaxed.lines().count() == 1, "{relaxed}");
    folder.fails(&["check", "a.spv", "--target-env", "opencl2.0"], "the capability Shader, which opencl2.0 lacks");
}

#[test]
fn a_result_that_is_not_valid_is_not_written() {
    let folder = Folder::new();
    folder.write("a.mlir", FAULTY);
    for verb in ["export", "opt", "link"] {
        let checked = |input| [verb, input, "-o", "out.spv", "--check", "--target-env", "vulkan1.1"];
        folder.fails(&checked("a.mlir"), "needs a Location");
        assert_eq!(folder.names(), ["a.mlir", "shader.mlir"], "{verb}");
        folder.output(&checked("shader.mlir"));
        std::fs::remove_file(folder.path("out.spv")).unwrap();
    }
    folder.fails(&["export", "a.mlir", "-o", "out.spv", "--check", "--target-env", "vulkan1.1"], "a.mlir:3:3: error");
    assert_eq!(folder.run(&["export", "a.mlir", "-o", "out.spv", "--scalar-block-layout"]).status.code(), Some(2));
}

#[test]
fn only_a_binary_needs_an_entry_point() {
    let folder = Folder::new();
    folder.write("a.mlir", "spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {}");
    folder.output(&["opt", "--check", "a.mlir"]);
    folder.fails(&["opt", "--check", "a.mlir", "-o", "a.spv"], "no entry point");
}

#[test]
fn kernels_are_compiled_for_vulkan_alone() {
    let folder = Folder::with_examples();
    folder.output(&["compile", "--check", "examples/square.mlir", "-o", "a.spv"]);
    folder.fails(&["compile", "examples/square.mlir", "--target-env", "opencl2.0"], "not for opencl2.0");
}
