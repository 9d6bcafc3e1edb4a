//! MLIR's passes that lead into SPIR-V, by the names of their flags.

mod availability;
mod binaries;
mod conversions;
mod storage_classes;
mod targets;
mod unrolling;

pub(crate) use storage_classes::storage_class_of;

use crate::state::Sources;
use availability::OnFunction;
use conversions::{Options, dialect_pass};
use spirula_passes::{Target, passes};
use unrolling::Unrolling;

/// The dialects that SCF's and TENSOR's passes take along.
const HOSTS: Sources = Sources::ARITH.union(Sources::FUNC);

passes! {
    "convert-arith-to-spirv", "Convert the arith dialect to SPIR-V", |given| dialect_pass(given, Sources::ARITH, Options::Emulation);
    "convert-cf-to-spirv", "Convert the branches of cf to SPIR-V", |given| dialect_pass(given, Sources::CF, Options::Emulation);
    "convert-complex-to-spirv", "Convert complex numbers to SPIR-V", |given| dialect_pass(given, Sources::COMPLEX, Options::None);
    "convert-func-to-spirv", "Convert functions and calls to SPIR-V", |given| dialect_pass(given, Sources::FUNC, Options::Emulation);
    "convert-gpu-to-spirv", "Make a spirv.module of each gpu.module", conversions::gpu_pass;
    "convert-index-to-spirv", "Convert the index dialect to SPIR-V", |given| dialect_pass(given, Sources::INDEX, Options::Index);
    "convert-math-to-spirv", "Convert the math dialect to SPIR-V", |given| dialect_pass(given, Sources::MATH, Options::None);
    "convert-memref-to-spirv", "Convert the memref dialect to SPIR-V", |given| dialect_pass(given, Sources::MEMREF, Options::Memory);
    "convert-scf-to-spirv", "Convert the loops and ifs of scf to SPIR-V", |given| dialect_pass(given, HOSTS | Sources::SCF | Sources::MEMREF, Options::None);
    "convert-tensor-to-spirv", "Convert reads of small constant tensors to SPIR-V", |given| dialect_pass(given, HOSTS | Sources::TENSOR, Options::Emulation);
    "convert-ub-to-spirv", "Convert poison and unreachable to SPIR-V", |given| dialect_pass(given, Sources::UB, Options::None);
    "convert-vector-to-spirv", "Convert the vector dialect to SPIR-V", |given| dialect_pass(given, Sources::VECTOR | Sources::UB, Options::None);
    "test-convert-to-spirv", "Unroll vectors, and convert most dialects to SPIR-V at once", conversions::all_in_one_pass;
    "test-spirv-func-signature-conversion", "Split the long vectors in signatures", |_| Ok(Box::new(Unrolling { signatures: true, bodies: false }));
    "test-spirv-vector-unrolling", "Split long vectors into those that SPIR-V has", |_| Ok(Box::new(Unrolling { signatures: true, bodies: true }));
    "map-memref-spirv-storage-class", "Turn memory spaces into storage classes", storage_classes::create;
    "reconcile-unrealized-casts", "Remove the casts that undo each other", |_| Ok(Box::new(|target: &mut Target| conversions::reconcile(target)));
    "spirv-attach-target", "Give each gpu.module a SPIR-V target", targets::attach_target;
    "test-spirv-entry-point-abi", "Give each kernel a workgroup size", targets::entry_point_abi;
    "test-spirv-op-availability", "Print what each SPIR-V op needs of a target", |_| Ok(Box::new(availability::print_needs));
    "test-spirv-target-env", "Turn test ops into the SPIR-V ops that the target allows", |_| Ok(Box::new(OnFunction(availability::convert_by_needs)));
    "gpu-module-to-binary", "Replace each gpu.module by its binary", binaries::create;
}
