"""The inputs that several tests share."""

from pathlib import Path

PROJECT = Path(__file__).resolve().parents[3]
EXAMPLES = PROJECT / "examples"
KERNELS = PROJECT / "crates/spirula/tests/kernels"

# Each workgroup counts its own element down to zero in steps of two, so an odd one never ends.
ENDLESS = """gpu.module @kernels {
  gpu.func @spin(%rounds: memref<?xi32>) kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
    %group = gpu.block_id x
    %first = memref.load %rounds[%group] : memref<?xi32>
    %zero = arith.constant 0 : i32
    %two = arith.constant 2 : i32
    %last = scf.while (%left = %first) : (i32) -> i32 {
      %goes_on = arith.cmpi ne, %left, %zero : i32
      scf.condition(%goes_on) %left : i32
    } do {
    ^bb0(%left: i32):
      %less = arith.subi %left, %two : i32
      scf.yield %less : i32
    }
    memref.store %last, %rounds[%group] : memref<?xi32>
    gpu.return
  }
}"""
