// RUN: opt --convert-math-to-spirv --convert-vector-to-spirv --convert-complex-to-spirv
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  func.func @mix(%v: vector<3xf32>, %at: index, %z: complex<f32>) -> (f32, vector<2xf32>) {
    %rounded = math.round %v : vector<3xf32>
    %one = vector.extract %rounded[%at] : f32 from vector<3xf32>
    %real = complex.re %z : complex<f32>
    %power = math.powf %one, %real : f32
    %sum = vector.reduction <add>, %v, %power : vector<3xf32> into f32
    %left = math.erf %sum : f32
    %two = vector.shuffle %v, %rounded [4, 0] : vector<3xf32>, vector<3xf32>
    return %left, %two : f32, vector<2xf32>
  }
}
