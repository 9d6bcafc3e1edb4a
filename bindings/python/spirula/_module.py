"""`Module`, and the functions that make one."""

from __future__ import annotations

import functools
import html
import json
import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, SupportsIndex, TypeAlias

from . import _native
from ._errors import Error
from ._results import Comparison, Result

Path: TypeAlias = str | os.PathLike[str]
Content: TypeAlias = bytes | bytearray | memoryview
Sizes: TypeAlias = SupportsIndex | Iterable[SupportsIndex]


def _sizes(sizes: Sizes, what: str) -> list[int]:
    counts = [operator.index(size) for size in (sizes if isinstance(sizes, Iterable) else [sizes])]
    if not 1 <= len(counts) <= 3 or min(counts) < 0 or max(counts) >= 1 << 32:
        raise Error(f"{what} must be one to three numbers from 0 to 2**32 - 1, and not {sizes!r}")
    return counts


def _three_sizes(sizes: Sizes, what: str) -> list[int]:
    return [*_sizes(sizes, what), 1, 1][:3]


def _refuse(what: str, **is_given: bool) -> None:
    if any(is_given.values()):
        raise Error(f"{what} takes no {' and no '.join(name for name in is_given if is_given[name])}")


class Module:
    """A SPIR-V module, or MLIR text of kernels or graphs. It never changes: a method that would gives a new one.

    `load`, `parse`, `compile` and `link` make one. In Jupyter it shows as the page of `spirula view`.
    """

    def __init__(self, native: _native.Module) -> None:
        if not isinstance(native, _native.Module):
            raise TypeError("a Module is made by spirula.load, spirula.parse, spirula.compile or spirula.link")
        self._native = native
        self._is_graph: dict[str | None, bool] = {}

    def __repr__(self) -> str:
        name = self._native.name()
        return "<spirula.Module>" if name is None else f"<spirula.Module from {name!r}>"

    def __str__(self) -> str:
        return self.text()

    def __reduce__(self) -> tuple[Any, ...]:
        return parse, (self.text(), self._native.name() or "<text>")

    def _repr_html_(self) -> str:
        # In a frame, the page and the notebook keep their styles and their keys to themselves.
        style = "width: 100%; height: 32em; border: 1px solid #8888; resize: vertical"
        page = html.escape(self.html())
        return f'<iframe title="spirula module" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'

    def text(
        self, *, generic: bool = False, locations: bool = True, aliases: bool = False, mlir_version: int = 22
    ) -> str:
        """The module as MLIR text, whether it is valid or not.

        Args:
            generic: Prints every op in generic form.
            locations: Prints the source line of each op that has one.
            aliases: Spells each long type once, as an alias.
            mlir_version: 22, or 24 for the text of that release of MLIR.
        """
        return self._native.text(generic, locations, aliases, mlir_version)

    def binary(self) -> bytes:
        """Verifies the module, and gives its SPIR-V binary."""
        return self._native.binary()

    def vgf(self, *, graph: str | None = None, target_env: str | None = None) -> bytes:
        """A graph with its weights, as a VGF file. Without a name, it is `main` or the only graph."""
        return self._native.vgf((target_env, None, graph, None))

    def llvm_ir(self) -> str:
        """The module as LLVM IR, as from `spirula llvm`."""
        return self._native.llvm_ir()

    def html(self) -> str:
        """The page of `spirula view`, which needs no other file."""
        return self._native.html(os.path.basename(self._native.name() or "module"))

    def optimize(self, pipeline: str = "-O") -> Module:
        """A new module, optimized for speed by "-O", for size by "-Os", or changed by a pipeline of passes.

        A pipeline is a list such as "inline,canonicalize,cse", or a whole one such as "builtin.module(cse)".
        `spirula.passes` gives the names.
        """
        return Module(self._native.optimize(pipeline))

    def check(self, target_env: str | None = None, **flags: bool) -> list[Error]:
        """Every rule that the module breaks, as from `spirula check`. The list is empty if it is valid.

        `target_env` is "vulkan1.0" to "vulkan1.4", "spv1.0" to "spv1.6", or the text of a `#spirv.target_env`.
        The command's flags that lift a rule of Vulkan are keywords, such as `scalar_block_layout=True`.
        """
        return self._native.check(target_env, [name for name, is_set in flags.items() if is_set])

    def info(self) -> dict[str, Any]:
        """The entry points, bindings, constants and requirements, as from `spirula info --format json`."""
        info: dict[str, Any] = json.loads(self._native.info())
        return info

    def diff(self, new: Module, *, ignore_debug: bool = False, context_lines: int = 3) -> str | None:
        """What differs in meaning from this module to a new one, as a unified diff, or None if nothing does."""
        return self._native.diff(_native_of(new), ignore_debug, context_lines)

    def compare_runs(self, other: Module, *, tolerance: float = 1e-4, seeds: int = 16) -> list[Comparison]:
        """Runs each entry point of both modules on the same made-up inputs, as `spirula diff --run` does.

        Each of the `seeds` gives one set of inputs. Floats may differ by `tolerance`, or by that share above 1.
        """
        return [Comparison(*fields) for fields in self._native.compare_runs(_native_of(other), tolerance, seeds)]

    @functools.cached_property
    def _tensors(self) -> frozenset[str]:
        return frozenset(f"{descriptor_set}.{binding}" for descriptor_set, binding in self._native.tensor_bindings())

    def run(
        self,
        *,
        entry: str | None = None,
        groups: Sizes | None = None,
        buffers: Mapping[Any, Any] | None = None,
        images: Mapping[Any, Any] | None = None,
        samplers: Mapping[Any, str] | None = None,
        push_constants: Any = None,
        members: Mapping[str, Any] | None = None,
        spec_constants: Mapping[Any, Any] | None = None,
        args: Sequence[Any] | Mapping[int, Any] | None = None,
        global_size: Sizes | None = None,
        local_size: Sizes | None = None,
        subgroup_size: int | None = None,
        check: bool = False,
        engine: Literal["auto", "embedded", "clang"] = "auto",
        device: str = "cpu",
        timeout: float | None = None,
        inputs: Sequence[Any] | None = None,
        constants: Mapping[int, Any] | None = None,
    ) -> Result:
        """Runs a compute shader, an OpenCL kernel or a graph, as `spirula run` does. Ctrl-C stops it on the CPU.

        A kernel reads and writes the arrays that it is given, in place. An array is NumPy's, or any other object that
        shares its memory, such as a `bytearray`. It is copied only if it is read-only, strided, byte-swapped, or in use
        under another key or by another thread; what the kernel changes in the copy is then written back.
        After an error, the arrays hold no result.

        Args:
            entry: The entry point or the graph. The default is `main`, or the only one.
            groups: How many workgroups run along one to three axes. The default is one.
            buffers: An array for each key: "SET.BINDING" or (set, binding), "SET.BINDING[I]" in an array of
                buffers, or the name of a member that holds a buffer's address. Its elements must be of the type that
                the kernel reads, or records, or `uint8` for plain bytes.
            images: An array for each key, of a shape such as (height, width, channels).
            samplers: For each key, "nearest" or "linear", then a comma and "clamp", "repeat", "mirror" or "border".
            push_constants: The bytes of all push constants, or an array that holds them.
            members: A number or a list of numbers for members of the push constants and of uniform blocks, by name.
            spec_constants: A number for specialization constants, by id or by name.
            args: The arguments of an OpenCL kernel, each an array, a number, a list of numbers, or "local:BYTES".
            global_size: How many invocations run along each axis, as in OpenCL. It replaces `groups`.
            local_size: The workgroup size of a kernel that declares none.
            subgroup_size: A power of two from 4 to 128.
            check: Watches every access, and lists what the kernel does wrong in `Result.findings`.
            engine: What runs the kernel on the CPU. "embedded" needs no other program.
            device: "cpu", "vulkan" or "vulkan:N".
            timeout: The seconds after which the kernel is stopped with an `Error`.
            inputs: A graph's inputs, of exactly its types. `float32` stands for `bf16` and the 8-bit floats.
            constants: An array for each graph constant that the module does not hold, by id.
        """
        # These import NumPy, which takes longer than most commands do, so only a run may ask for it.
        from . import _graphs, _kernels

        if entry not in self._is_graph:
            self._is_graph[entry] = self._native.runs_as_graph(entry)
        if self._is_graph[entry]:
            for_kernels = {
                "groups": groups,
                "buffers": buffers,
                "images": images,
                "samplers": samplers,
                "push_constants": push_constants,
                "members": members,
                "spec_constants": spec_constants,
                "args": args,
                "global_size": global_size,
                "local_size": local_size,
                "subgroup_size": subgroup_size,
                "timeout": timeout,
            }
            is_given = {name: value is not None for name, value in for_kernels.items()}
            _refuse("a graph", **is_given, check=check, engine=engine == "clang", device=device != "cpu")
            return _graphs.run(self._native, entry, [] if inputs is None else inputs, constants or {})
        _refuse("a kernel", inputs=inputs is not None, constants=constants is not None)
        _refuse("a run with a global_size", groups=groups is not None and global_size is not None)
        return _kernels.run(
            self._native,
            self._tensors,
            entry=entry,
            groups=_three_sizes(1 if groups is None else groups, "groups"),
            buffers=buffers or {},
            images=images or {},
            samplers=samplers or {},
            push_constants=push_constants,
            members=members or {},
            spec_constants=spec_constants or {},
            args=args or {},
            global_size=None if global_size is None else _sizes(global_size, "global_size"),
            local_size=None if local_size is None else _sizes(local_size, "local_size"),
            subgroup_size=subgroup_size,
            check=bool(check),
            engine=engine,
            device=device,
            timeout=timeout,
        )


def _native_of(module: Module) -> _native.Module:
    if not isinstance(module, Module):
        raise TypeError(f"expected a spirula.Module, not {type(module).__name__}")
    return module._native


def load(source: Path | Content, name: str | None = None) -> Module:
    """Reads a binary, MLIR text, or a `.vgf` or `.tosa` file, from a path or from bytes.

    The module must be well formed, but need not be valid: `Module.check` tells that. Errors call it by `name`, or else
    by its path. A file that cannot be read raises `OSError`.
    """
    if isinstance(source, (str, os.PathLike)):
        with open(source, "rb") as file:
            return load(file.read(), name or os.fsencode(source).decode(errors="replace"))
    content = source if isinstance(source, bytes) else memoryview(source).tobytes()
    return Module(_native.Module.read(name or "<bytes>", content))


def parse(text: str, name: str = "<text>") -> Module:
    """Reads MLIR text, which errors call by `name`. It need not be valid: `Module.check` tells that."""
    return load(text.encode(errors="surrogateescape") if isinstance(text, str) else memoryview(text), name)


def compile(
    source: str | os.PathLike[str] | Content | Module,
    *,
    target_env: str | None = None,
    workgroup_size: Sizes | None = None,
    kernel: str | None = None,
    optimize: Literal["-O", "-Os"] | None = None,
) -> Module:
    """Compiles the kernels of a `gpu.module`, or functions of `tosa` ops, to SPIR-V, as `spirula compile` does.

    Args:
        source: MLIR text, a `pathlib.Path`, the bytes of a file, or a module that was read from one of these.
        target_env: "vulkan1.1" to "vulkan1.4". The default is the text's `spirv.target_env`, or else Vulkan 1.2.
        workgroup_size: That of the kernels that state none.
        kernel: The one kernel or graph to compile, if not all.
        optimize: "-O" optimizes for speed, and "-Os" for size.
    """
    if not isinstance(source, Module):
        source = parse(source) if isinstance(source, str) else load(source)
    sizes = None if workgroup_size is None else _three_sizes(workgroup_size, "workgroup_size")
    return Module(source._native.compile((target_env, sizes, kernel, optimize)))


def link(modules: Iterable[Module], *, library: bool = False) -> Module:
    """Joins modules into one, and binds their imports to their exports, as `spirula link` does.

    With `library`, exports stay and imports may stay open, so that the result can be linked again.
    """
    return Module(_native.Module.link([_native_of(module) for module in modules], library))
