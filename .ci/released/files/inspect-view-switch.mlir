// RUN: view --format dot -
spirv.func @pick(%n: i32) "None" {
  spirv.mlir.selection {
    spirv.Switch %n : i32, [default: ^merge, 1: ^one, 7: ^merge]
  ^one:
    spirv.Branch ^merge
  ^merge:
    spirv.mlir.merge
  }
  spirv.Return
}
