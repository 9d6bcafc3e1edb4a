"""Compile, optimize, check and run SPIR-V kernels and graphs.

    module = spirula.load("relu.spv")
    x = numpy.linspace(-1, 1, 256, dtype=numpy.float32)
    result = module.run(groups=4, buffers={"0.0": x}, check=True)

`load`, `parse`, `compile` and `link` each give a `Module`. Bad input raises `Error`. Every call releases the GIL while
it works, and threads may share a module.
"""

import os

from . import _native
from ._errors import Error
from ._module import Module, compile, link, load, parse
from ._results import Comparison, Finding, Result

__all__ = [
    "Comparison",
    "Error",
    "Finding",
    "Module",
    "Result",
    "compile",
    "devices",
    "link",
    "load",
    "parse",
    "passes",
    "set_threads",
]
__version__: str = _native.VERSION

for _public in Comparison, Error, Finding, Module, Result:
    _public.__module__ = __name__


def passes() -> dict[str, str]:
    """The name of each pass that `Module.optimize` takes, and what it does."""
    return dict(_native.passes())


def devices() -> list[str]:
    """The names of the Vulkan devices. Number N is `device="vulkan:N"`. Without a driver, it raises `Error`."""
    return _native.devices()


def set_threads(count: int) -> None:
    """Limits the threads that spirula uses in this process; 0 is one per core. Call it before any other work."""
    _native.set_threads(count)


# A forked process has the pool of threads but not the threads, and would wait for them for ever.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: set_threads(1))
