// RUN: opt --convert-spirv-to-llvm=client-api=Metal
module {
  spirv.func @f(%p: !spirv.ptr<f32, Workgroup>) "None" {
    spirv.Return
  }
}
