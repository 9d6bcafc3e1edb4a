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
