"""The caller's arrays as the flat bytes that the library works on, with no copy where that can be."""

from typing import Any, TypeAlias

import numpy
from numpy.typing import NDArray

from ._errors import Error

Array: TypeAlias = NDArray[Any]
Bytes: TypeAlias = NDArray[numpy.uint8]


def as_array(data: Any, what: str) -> Array:
    """The same memory as a NumPy array. A list is refused, since results could not reach it."""
    if isinstance(data, (numpy.ndarray, numpy.generic)):
        array = numpy.asarray(data)
        if isinstance(data, numpy.generic):
            array.flags.writeable = False
    elif hasattr(data, "__dlpack__"):
        array = numpy.from_dlpack(data)
    else:
        try:
            array = numpy.asarray(memoryview(data))
        except TypeError:
            raise TypeError(f"{what} must be an array, not {type(data).__name__}") from None
    # Records, and the types that other packages add such as bfloat16, are of the kind V.
    if array.dtype.kind not in "biufcV" or array.dtype.hasobject:
        raise Error(f"{what} holds {array.dtype}, and not plain numbers")
    return array


def is_packed(array: Array) -> bool:
    """Whether its elements lie side by side in row-major order, and in the machine's order of bytes."""
    return array.flags.c_contiguous and array.dtype.isnative


def packed_copy(array: Array) -> Array:
    return array.astype(array.dtype.newbyteorder("="), order="C")


def flat_bytes(array: Array) -> Bytes:
    """The array's own memory if it is packed, else a copy."""
    return (array if is_packed(array) else packed_copy(array)).reshape(-1).view(numpy.uint8)
