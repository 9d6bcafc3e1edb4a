// PASSES: spirv-extract-entry-point{mian}
spirv.module Logical GLSL450 {
  spirv.func @main() "None" { spirv.Return }
  spirv.EntryPoint "Vertex" @main
}
