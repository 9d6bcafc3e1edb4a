// RUN: view --format dot -
// The browser test opens this module too.
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @counter : !spirv.ptr<i32, Private>
  spirv.func @"</script><img src=x onerror=\"injected=1\">\\"(%limit: i32, %stop: i1) "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    spirv.mlir.loop {
      spirv.Branch ^header(%zero : i32)
    ^header(%i: i32):
      %more = spirv.SLessThan %i, %limit : i32
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      spirv.mlir.selection {
        spirv.BranchConditional %stop, ^leave, ^stay
      ^leave:
        "spirv.mlir.break"() : () -> ()
      ^stay:
        spirv.mlir.merge
      }
      spirv.Branch ^continue
    ^continue:
      %next = spirv.IAdd %i, %one : i32
      spirv.Branch ^header(%next : i32)
    ^merge:
      spirv.mlir.merge
    }
    %counter = spirv.mlir.addressof @counter : !spirv.ptr<i32, Private>
    spirv.Store "Private" %counter, %limit : i32
    spirv.Return
  }
  spirv.ARM.Graph @net(%x: !spirv.arm.tensor<2x4xf32>) -> !spirv.arm.tensor<2x4xf32> {
    %bias = spirv.ARM.GraphConstant {graph_constant_id = 3 : i32} : !spirv.arm.tensor<2x4xf32>
    %sum = "spirv.Tosa.Add"(%x, %bias) : (!spirv.arm.tensor<2x4xf32>, !spirv.arm.tensor<2x4xf32>) -> !spirv.arm.tensor<2x4xf32>
    %y = "spirv.Tosa.Exp"(%sum) : (!spirv.arm.tensor<2x4xf32>) -> !spirv.arm.tensor<2x4xf32>
    spirv.ARM.GraphOutputs %y : !spirv.arm.tensor<2x4xf32>
  }
}
