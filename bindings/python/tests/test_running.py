"""Running kernels and graphs on arrays."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pytest
import spirula
from files import ENDLESS, EXAMPLES, KERNELS

RELU = spirula.load(EXAMPLES / "relu.spv")
ADD = spirula.compile("""gpu.module @kernels {
  gpu.func @add(%x: memref<?xf32>, %y: f32, %sum: memref<?xf32>) kernel
      attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.global_id x
    %0 = memref.load %x[%i] : memref<?xf32>
    %1 = arith.addf %0, %y : f32
    memref.store %1, %sum[%i] : memref<?xf32>
    gpu.return
  }
}""")
OPENCL = """!global = !spirv.ptr<i32, CrossWorkgroup>
!local = !spirv.ptr<i32, Workgroup>
spirv.module Physical64 OpenCL requires #spirv.vce<v1.0, [Kernel, Addresses], []> {
  spirv.SpecConstant @factor spec_id(3) = 1 : i32
  spirv.func @store(%out: !global, %value: i32, %scratch: !local) "None" {
    spirv.Store "Workgroup" %scratch, %value : i32
    %0 = spirv.Load "Workgroup" %scratch : i32
    %1 = spirv.mlir.referenceof @factor : i32
    %2 = spirv.IMul %0, %1 : i32
    spirv.Store "CrossWorkgroup" %out, %2 : i32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @store
}"""


def ramp(count: int = 64) -> Any:
    return np.linspace(-1, 1, count, dtype=np.float32)


def test_an_array_is_changed_in_place_with_no_copy() -> None:
    x = ramp(1 << 18)
    RELU.run(buffers={"0.0": ramp()})
    tracemalloc.start()
    RELU.run(groups=len(x) // 64, buffers={(0, 0): x})
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < x.nbytes / 10
    assert np.array_equal(x, np.maximum(ramp(len(x)), 0))


@pytest.mark.parametrize("x", [ramp(128)[::2], ramp().reshape(8, 8).T, ramp().astype(">f4"), ramp().view("c8")])
def test_every_layout_gets_its_results(x: Any) -> None:
    wanted = np.maximum(x.real, 0) + 1j * np.maximum(x.imag, 0)
    RELU.run(buffers={"0.0": x})
    assert np.array_equal(x, wanted)


def test_records_and_plain_bytes() -> None:
    records, raw = ramp().view([("a", "f4"), ("b", "i4")]), bytearray(ramp().tobytes())
    RELU.run(buffers={"0.0": records})
    RELU.run(buffers={"0.0": raw})
    assert records.tobytes() == raw == np.maximum(ramp(), 0).tobytes()


def test_read_only_data_may_only_be_read() -> None:
    fixed, out = np.frombuffer(ramp(4).tobytes(), np.float32), ramp(4)
    ADD.run(buffers={"0.0": fixed, "0.1": np.float32(2), "0.2": out})
    assert np.array_equal(out, fixed + 2)
    with pytest.raises(spirula.Error, match=r"0\.2, which is read-only"):
        ADD.run(buffers={"0.0": out, "0.1": np.float32(2), "0.2": fixed})


@pytest.mark.parametrize("keys", [("0.0", "0.2"), ("0.2", "0.0")])
def test_one_array_under_two_keys(keys: tuple[str, str]) -> None:
    x = ramp(4)
    ADD.run(buffers={**dict.fromkeys(keys, x), "0.1": np.float32(1)})
    assert np.array_equal(x, ramp(4) + 1)


def test_threads_share_a_module_and_an_input() -> None:
    x = ramp(1 << 14)

    def add(number: int) -> bool:
        out = np.zeros_like(x)
        ADD.run(groups=len(x) // 4, buffers={"0.0": x, "0.1": np.float32(number), "0.2": out})
        return np.array_equal(out, x + np.float32(number))

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(add, range(40)))


def test_images_samplers_members_addresses_and_printing() -> None:
    target, sums = np.zeros((1, 2, 4), np.uint8), np.zeros(2, np.float32)
    result = spirula.load(KERNELS / "resources.spv").run(
        images={"0.0": np.eye(2, dtype=np.float32)[None, ::-1], "0.1": target},
        samplers={"0.0": "linear"},
        buffers={"0.2[0]": np.float32(3), (0, 2, 1): np.float32(5), "sums": sums},
        members={"scale": np.array([2, -1])},
    )
    assert result.printed == "0: 0.5, 0.5\n1: 1.0, 0.0\n"
    assert (sums.tolist(), target.tolist()) == ([6, -5], [[[128, 128, 0, 255], [255, 0, 0, 255]]])


def test_a_tensor_keeps_its_shape() -> None:
    source, sums = np.ones((2, 4), np.int32), np.zeros((2, 4), np.int32)
    buffers = {"0.0[0]": source, "0.0[1]": 2 * source, "0.1": sums}
    spirula.load(KERNELS / "tensors.spv").run(groups=2, buffers=buffers)
    assert sums.tolist() == [[3, 3, 102, 201], [6, 6, 104, 202]]


def test_the_arguments_of_an_opencl_kernel() -> None:
    module, out = spirula.parse(OPENCL), np.zeros(1, np.int32)
    for value, factor in (-7, 6), (2, 6), (2, 5):
        module.run(args=[out, value, "local:4"], global_size=1, local_size=1, spec_constants={3: factor})
        assert out[0] == value * factor


def test_findings() -> None:
    module, numbers = spirula.load(EXAMPLES / "reduce.spv"), np.ones(64, np.uint32)
    assert module.run(buffers={"0.0": numbers}).findings == []
    [race] = module.run(buffers={"0.0": numbers}, check=True).findings
    assert (race.kind, race.resource, race.file, race.line) == ("data-race", "sums", "examples/reduce.comp", 12)
    assert race.invocations == [(0, 0, 0), (16, 0, 0)] and "sums[i] += sums[i + step]" in str(race)


def test_the_source_of_a_kernel_runs_and_has_the_lines_of_its_findings() -> None:
    x = np.arange(3, dtype=np.float32)
    findings = spirula.load(EXAMPLES / "square.mlir").run(buffers={"0.0": x}, check=True).findings
    assert x.tolist() == [0, 1, 4]
    assert (findings[0].kind, findings[0].line) == ("out-of-bounds", 4)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"buffers": {}}, "no data is given"),
        ({"buffers": {"0.0": np.zeros(64)}}, "holds f64, and the kernel reads f32"),
        ({"buffers": {"0.0": np.zeros(64, object)}}, "not plain numbers"),
        ({"buffers": {"0.x": ramp()}}, "SET.BINDING"),
        ({"buffers": {"0.0": ramp(), (0, 0): ramp()}}, "given twice"),
        ({"groups": (1, 1, 1, 1)}, "one to three"),
        ({"groups": -1}, "one to three"),
        ({"groups": 1, "global_size": 64}, "takes no groups"),
        ({"subgroup_size": 3}, "subgroup"),
        ({"entry": "other"}, "other"),
        ({"engine": "steam"}, "embedded"),
        ({"device": "cuda"}, "vulkan:N"),
        ({"timeout": -1}, "seconds"),
        ({"inputs": [ramp()]}, "a kernel takes no inputs"),
    ],
)
def test_wrong_arguments_name_their_cause(options: dict[str, Any], cause: str) -> None:
    options = {"buffers": {"0.0": ramp()}, **options}
    with pytest.raises(spirula.Error, match=cause):
        RELU.run(**options)


def test_a_list_could_not_get_the_results() -> None:
    with pytest.raises(TypeError, match="not list"):
        RELU.run(buffers={"0.0": [1.0]})


def test_a_timeout() -> None:
    with pytest.raises(spirula.Error, match="the time ran out"):
        spirula.compile(ENDLESS).run(buffers={"0.0": np.ones(1, np.int32)}, timeout=0.01)


def test_a_graph_runs_in_every_form() -> None:
    model, image = spirula.load(EXAMPLES / "edges.mlir"), np.load(EXAMPLES / "stripes.npy")
    for graph in model, spirula.compile(model), spirula.load(model.vgf()), spirula.load(EXAMPLES / "edges.tosa"):
        scores, best = graph.run(inputs=[image]).outputs
        assert (scores.tolist(), best.tolist()) == ([[[[0, 4]]]], [[[1]]])
        assert scores.dtype == np.float32 and best.dtype == np.int32
    assert model.run(inputs=[image.transpose(0, 2, 1, 3)]).outputs[1].item() == 0
    assert scores.flags.writeable and not scores.flags.owndata
    for wrong in [], [image[0]], [image.astype(np.float64)]:
        with pytest.raises(spirula.Error, match="input"):
            model.run(inputs=wrong)
    with pytest.raises(spirula.Error, match="a graph takes no check"):
        model.run(inputs=[image], check=True)


def test_float32_stands_for_bf16() -> None:
    graph = spirula.parse("""func.func @main(%x: tensor<2xbf16>) -> tensor<2xbf16> {
      %0 = tosa.abs %x : (tensor<2xbf16>) -> tensor<2xbf16>
      return %0 : tensor<2xbf16>
    }""")
    assert graph.run(inputs=[np.array([-1.001, 2.5], np.float32)]).outputs[0].tolist() == [1, 2.5]


def test_a_constant_that_the_graph_lacks() -> None:
    graph = spirula.parse("""spirv.module Logical Vulkan {
      spirv.ARM.Graph @main() -> !spirv.arm.tensor<2xi32> {
        %0 = spirv.ARM.GraphConstant {graph_constant_id = 7 : i32} : !spirv.arm.tensor<2xi32>
        spirv.ARM.GraphOutputs %0 : !spirv.arm.tensor<2xi32>
      }
    }""")
    assert graph.run(constants={7: np.array([4, 5], np.uint32)}).outputs[0].tolist() == [4, 5]
    with pytest.raises(spirula.Error, match=r"lacks the constants \[7\]"):
        graph.run()
