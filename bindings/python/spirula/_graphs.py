"""`Module.run` for a graph: its tensors from and to arrays."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

import numpy

from . import _native
from ._arrays import Array, Bytes, as_array, flat_bytes
from ._errors import Error
from ._results import Result

_DTYPES = {"i1": "bool", "i8": "int8", "i16": "int16", "i32": "int32", "i48": "int64", "f16": "float16"}


def _dtype(tensor: _native.TensorType) -> "numpy.dtype[Any]":
    return numpy.dtype(_DTYPES.get(tensor.element, "float32"))


def _is_widened(tensor: _native.TensorType) -> bool:
    """NumPy has no `bf16` and no 8-bit floats, so arrays hold those as `float32`."""
    return tensor.element not in _DTYPES and tensor.element != "f32"


def _to_bytes(data: Any, tensor: _native.TensorType, what: str) -> Bytes:
    array, wanted = as_array(data, what), _dtype(tensor)
    # A graph's integers have no sign, and its scalars have rank 1.
    element = (array.dtype.kind.replace("u", "i"), array.dtype.itemsize)
    if element != (wanted.kind, wanted.itemsize) or list(array.shape or [1]) != tensor.shape:
        raise Error(f"{what} must be {wanted} of shape {tuple(tensor.shape)}, not {array.dtype} of shape {array.shape}")
    return tensor.narrow(numpy.array(array, numpy.float32).reshape(-1)) if _is_widened(tensor) else flat_bytes(array)


def _to_array(data: Bytes, tensor: _native.TensorType) -> Array:
    return (tensor.widen(data) if _is_widened(tensor) else data.view(_dtype(tensor))).reshape(tensor.shape)


def run(module: _native.Module, name: str | None, inputs: Sequence[Any], constants: Mapping[int, Any]) -> Result:
    if isinstance(inputs, (numpy.ndarray, Mapping)):
        raise TypeError("inputs must be a list of arrays")
    takes, gives, lacks = module.graph_types(name)
    if len(inputs) != len(takes):
        raise Error(f"the graph takes {len(takes)} inputs, not {len(inputs)}")
    if constants.keys() != lacks.keys():
        raise Error(f"the graph lacks the constants {sorted(lacks)}, and {list(constants)} are given")
    given = [_to_bytes(inputs[index], tensor, f"input {index}") for index, tensor in enumerate(takes)]
    weights = {key: _to_bytes(constants[key], tensor, f"graph constant {key}") for key, tensor in lacks.items()}
    start = time.perf_counter()
    outputs = module.run_graph(name, given, weights)
    seconds = time.perf_counter() - start
    return Result([_to_array(data, tensor) for data, tensor in zip(outputs, gives, strict=True)], [], "", seconds)
