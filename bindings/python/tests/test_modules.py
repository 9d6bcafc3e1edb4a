"""Reading, writing, changing and describing modules."""

import html
import pickle
from pathlib import Path

import pytest
import spirula
from files import EXAMPLES

SUM = """spirv.module Logical GLSL450 requires #spirv.vce<v1.5, [Shader, Linkage], []> {
  spirv.func @five() -> i32 "None" attributes {
      linkage_attributes = #spirv.linkage_attributes<linkage_name = "five", linkage_type = <Export>>} {
    %two = spirv.Constant 2 : i32
    %three = spirv.Constant 3 : i32
    %sum = spirv.IAdd %two, %three : i32
    spirv.ReturnValue %sum : i32
  }
}"""
CALLER = """spirv.module Logical GLSL450 requires #spirv.vce<v1.5, [Shader, Linkage], []> {
  spirv.func @five() -> i32 "None" attributes {
      linkage_attributes = #spirv.linkage_attributes<linkage_name = "five", linkage_type = <Import>>}
  spirv.func @main() "None" {
    %0 = spirv.FunctionCall @five() : () -> i32
    spirv.Return
  }
  spirv.EntryPoint "Vertex" @main
}"""
UNVERIFIED = SUM.replace("spirv.ReturnValue %sum : i32", "spirv.Return")


def test_every_way_in_gives_the_same_module() -> None:
    path = EXAMPLES / "relu.spv"
    module, content = spirula.load(path), path.read_bytes()
    text = module.text()
    for other in (
        spirula.load(str(path)),
        spirula.load(content),
        spirula.load(bytearray(content)),
        spirula.load(text.encode()),
        spirula.parse(text),
        spirula.parse(module.text(aliases=True, mlir_version=24)),
        pickle.loads(pickle.dumps(module)),
    ):
        assert (other.text(), other.binary(), other.diff(module)) == (text, module.binary(), None)
    assert '"spirv.Load"' in module.text(generic=True)
    assert "ret void" in module.llvm_ir()


def test_an_error_in_text_has_its_place(tmp_path: Path) -> None:
    path = tmp_path / "wrong.mlir"
    path.write_text(SUM.replace("IAdd", "IAd"))
    with pytest.raises(spirula.Error) as raised:
        spirula.load(path)
    for error in raised.value, pickle.loads(pickle.dumps(raised.value)):
        assert (error.kind, error.file, error.line, error.column, error.word) == ("syntax", str(path), 6, 12, None)
        assert str(error).startswith(f"{path}:6:12: error: {error.message}\n")


def test_an_error_in_a_binary_has_its_word() -> None:
    with pytest.raises(spirula.Error) as raised:
        spirula.load((EXAMPLES / "relu.spv").read_bytes()[:32], name="cut.spv")
    assert (raised.value.kind, raised.value.file, raised.value.word) == ("malformed", "cut.spv", 7)


@pytest.mark.parametrize("content", [b"", b" \n", b"\0\xff" * 9, b"module {" * 100_000])
def test_what_is_no_module_raises(content: bytes) -> None:
    with pytest.raises(spirula.Error):
        spirula.load(content)


def test_check_lists_errors() -> None:
    assert spirula.load(EXAMPLES / "relu.spv").check(target_env="vulkan1.2") == []
    assert any("SPIR-V 1.5" in error.message for error in spirula.parse(SUM).check("vulkan1.0"))
    assert [error.line for error in spirula.parse(UNVERIFIED).check()] == [7]
    with pytest.raises(spirula.Error, match="<text>:7:5"):
        spirula.parse(UNVERIFIED).binary()
    with pytest.raises(spirula.Error, match="vulkan1"):
        spirula.parse(SUM).check("metal")


@pytest.mark.parametrize(
    "pipeline", ["-O", "-Os", "canonicalize,cse", "spirv.module(canonicalize)", "builtin.module(canonicalize)"]
)
def test_optimize_leaves_the_original(pipeline: str) -> None:
    module = spirula.parse(SUM)
    better = module.optimize(pipeline)
    assert "IAdd" in module.text() and "IAdd" not in better.text()
    assert "spirv.Constant 5" in (module.diff(better) or "")


def test_check_takes_the_layout_flags() -> None:
    text = spirula.load(EXAMPLES / "relu.spv").text()
    packed = spirula.parse(text.replace("StorageBuffer", "Uniform").replace("rtarray<", "array<64 x "))
    assert any("std140" in error.message for error in packed.check("vulkan1.1"))
    assert not any("std140" in error.message for error in packed.check("vulkan1.1", scalar_block_layout=True))
    with pytest.raises(spirula.Error, match="no flag 'scalar'"):
        packed.check(scalar=True)


def test_compare_runs() -> None:
    relu = spirula.load(EXAMPLES / "relu.spv")
    assert relu.compare_runs(relu.optimize(), seeds=3) == [spirula.Comparison("main", "GLCompute", 3, None)]
    [changed] = relu.compare_runs(spirula.parse(relu.text().replace("LessThan", "GreaterThan")))
    assert changed.difference


def test_a_pass_that_does_not_exist_gets_a_hint() -> None:
    assert "canonicalize" in spirula.passes()
    with pytest.raises(spirula.Error, match="did you mean 'canonicalize'"):
        spirula.parse(SUM).optimize("canonicalise")


def test_link() -> None:
    caller = spirula.parse(CALLER, "caller.mlir")
    assert spirula.link([caller, spirula.parse(SUM)]).check("vulkan1.2") == []
    assert "Import" in spirula.link([caller], library=True).text()
    with pytest.raises(spirula.Error, match="five"):
        spirula.link([caller])
    with pytest.raises(spirula.Error, match=r"^second\.mlir:7:5"):
        spirula.link([caller, spirula.parse(UNVERIFIED, "second.mlir")])
    with pytest.raises(spirula.Error):
        spirula.link([])


def test_compile_takes_the_options_of_the_command() -> None:
    text = (EXAMPLES / "square.mlir").read_text().replace("attributes {known_block_size = array<i32: 4, 1, 1>}", "")
    module = spirula.compile(text, workgroup_size=(8, 2), target_env="vulkan1.1", kernel="square", optimize="-Os")
    assert [(it["name"], it["workgroup_size"]) for it in module.info()["entry_points"]] == [("square", [8, 2, 1])]
    assert module.check("vulkan1.1") == []
    with pytest.raises(spirula.Error, match=r"<text>:2:3.*workgroup size"):
        spirula.compile(text)
    with pytest.raises(spirula.Error):
        spirula.compile(text, workgroup_size=0)


def test_jupyter_gets_the_page_in_a_frame() -> None:
    module = spirula.parse(SUM, '"><b>')
    frame = module._repr_html_()
    assert frame.count("<") == 2
    assert html.unescape(frame.split('srcdoc="')[1].split('"')[0]) == module.html()
