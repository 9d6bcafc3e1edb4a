//! A network of TOSA ops, from text with ABI attributes to a binary and back.

use crate::Folder;

#[test]
fn an_attribute_that_is_left_out_is_named() {
    let folder = Folder::with_examples();
    let text = String::from_utf8(folder.read("examples/convnet.mlir")).unwrap();
    folder.write("bad.mlir", text.replace("min_val = 0.0 : f32, ", ""));
    folder.fails(&["opt", "bad.mlir"], "'min_val'");
}

#[test]
fn the_example_network_keeps_its_ops_and_their_attributes() {
    let folder = Folder::with_examples();
    folder.output(&["opt", "--spirv-lower-abi-attrs", "examples/convnet.mlir", "-o", "net.spv"]);
    let text = String::from_utf8(folder.output(&["import", "net.spv"])).unwrap();
    let ops: Vec<_> = text.split("\"spirv.Tosa.").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    assert_eq!(ops, ["Conv2D", "Clamp", "MaxPool2D", "AvgPool2D", "Conv2D", "Reshape", "ArgMax"]);
    for words in [
        "spirv.ARM.GraphEntryPoint @classify, @classify_arg_0, @classify_res_0, @classify_res_1",
        "@classify_res_1 bind(0, 2) : !spirv.ptr<!spirv.arm.tensor<1xi32>, UniformConstant>",
        "<{max_val = 6.000000e+00 : f32, min_val = 0.000000e+00 : f32, nan_mode = 1 : i32}>",
        "stride = dense<2> : !spirv.arm.tensor<2xi32>",
    ] {
        assert!(text.contains(words), "{words}: {text}");
    }
    folder.write("net.mlir", &text);
    folder.output(&["export", "net.mlir", "-o", "again.spv"]);
    assert_eq!(String::from_utf8(folder.output(&["import", "again.spv"])).unwrap(), text);
}

#[test]
fn a_constant_that_the_module_lacks_comes_from_a_file() {
    let folder = Folder::new();
    let text = r#"!t = !spirv.arm.tensor<2xi32>
        spirv.module Logical Vulkan { spirv.ARM.Graph @main(%x: !t) -> !t {
          %c = spirv.ARM.GraphConstant {graph_constant_id = 5 : i32} : !t
          %0 = "spirv.Tosa.Sub"(%x, %c) : (!t, !t) -> !t
          spirv.ARM.GraphOutputs %0 : !t
        } }"#;
    folder.write("sub.mlir", text);
    folder.write("c.bin", [1i32, -2].map(i32::to_le_bytes).concat());
    let run = ["run", "sub.mlir", "--arg", "0=zeros:8", "--constant", "5=c.bin"];
    assert_eq!(folder.output(&run), b"result 0, 2xi32: -1 2\n");
    folder.fails(&run[..4], "add --constant 5=FILE");
    folder.fails(&[&run[..], &["--expect", "0=c.bin"]].concat(), "element 1 is 2, expected -2");
    folder.fails(&[&run[..], &["--out", "1=y.npy"]].concat(), "no result '1'");
}

#[test]
fn an_input_of_another_type_is_refused() {
    let folder = Folder::with_examples();
    folder.output(&["run", "examples/edges.tosa", "--arg", "0=examples/stripes.npy", "--out", "1=class.npy"]);
    folder.fails(
        &["run", "examples/edges.tosa", "--arg", "0=class.npy"],
        "must be 1x8x8x1xf32, but 'class.npy' holds 1x1x1xi32",
    );
    folder.fails(&["run", "examples/edges.tosa"], "add --arg 0=FILE");
}

#[test]
fn a_target_without_graphs_is_refused_and_not_blamed_on_the_compiler() {
    let text = std::fs::read(crate::project().join("examples/edges.mlir")).unwrap();
    let mut options = spirula::CompileOptions::default();
    options.target_env = "#spirv.vce<v1.3, [Shader], []>".parse().ok();
    let error = spirula::Module::from_text(text, &Default::default()).unwrap().compile(&options).unwrap_err();
    assert_eq!(error.kind(), spirula::ErrorKind::Pass, "{error}");
    assert!(!error.message().contains("in the compiled module"), "{error}");
}
