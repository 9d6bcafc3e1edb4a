"""`Module.run` for a kernel: sorts what the caller gives into numbers and arrays, and lends the arrays to the library."""

import numbers
from collections.abc import Container, Mapping
from typing import Any

import numpy

from . import _native
from ._arrays import Array, Bytes, as_array, flat_bytes, is_packed, packed_copy
from ._errors import Error
from ._results import Finding, Result


class _Loan:
    """An array while a kernel has it. The kernel works on the array's own memory if it can, and else on a copy."""

    def __init__(self, key: str, data: Any, has_shape: bool) -> None:
        self.key, self.has_shape = key, has_shape
        self.array = self.lent = as_array(data, f"the data of {key}")
        self.before: Bytes | None = None
        if not (self.array.flags.writeable and is_packed(self.array)):
            self.lend_copy()

    def lend_copy(self) -> None:
        self.lent = packed_copy(self.array)
        self.before = flat_bytes(self.lent).copy()

    def resource(self) -> tuple[str, Bytes, str, tuple[int, ...] | None]:
        kind, size = self.lent.dtype.kind, self.lent.dtype.itemsize
        if kind == "c":
            kind, size = "f", size // 2
        element = f"{kind}{size}" if kind in "iuf" else "u1"
        return self.key, flat_bytes(self.lent), element, self.lent.shape if self.has_shape else None

    def give_back(self) -> None:
        if self.before is None or numpy.array_equal(self.before, flat_bytes(self.lent)):
            return
        if not self.array.flags.writeable:
            raise Error(f"the kernel has changed the data of {self.key}, which is read-only", kind="run")
        # Only what has changed, since the kernel may have written the rest through another key.
        changed = (self.before != flat_bytes(self.lent)).reshape(*self.lent.shape, -1).any(axis=-1)
        numpy.copyto(self.array, self.lent, where=changed)


def _key(key: Any) -> str:
    if isinstance(key, tuple) and len(key) in (2, 3):
        return f"{key[0]}.{key[1]}" + "".join(f"[{index}]" for index in key[2:])
    if not isinstance(key, str):
        raise TypeError(f'a key is a string such as "0.1" or a tuple such as (0, 1), not {key!r}')
    return key


def _is_value(value: Any) -> bool:
    return isinstance(value, (numbers.Number, numpy.generic, str, list, tuple))


def _text(value: Any) -> str:
    """Numbers as the command line takes them."""
    if isinstance(value, (numpy.ndarray, numpy.generic)):
        value = value.tolist()
    if isinstance(value, (list, tuple)):
        return ",".join(map(_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _sampler(key: Any, words: str) -> tuple[str, str, str]:
    first, _, second = words.partition(",")
    return _key(key), first.strip(), second.strip() or "clamp"


def _device(device: str) -> int | None:
    name, _, number = device.partition(":")
    if device == "cpu":
        return None
    if device == "vulkan" or name == "vulkan" and number.isdecimal():
        return int(number or 0)
    raise Error(f"the device must be cpu, vulkan or vulkan:N, and not {device!r}")


def _push_constants(data: Any) -> bytes | None:
    array: Array | None = None if data is None else as_array(data, "push_constants")
    return None if array is None else flat_bytes(array).tobytes()


def run(
    module: _native.Module,
    tensors: Container[str],
    *,
    buffers: Mapping[Any, Any],
    images: Mapping[Any, Any],
    samplers: Mapping[Any, str],
    push_constants: Any,
    members: Mapping[str, Any],
    spec_constants: Mapping[Any, Any],
    args: Any,
    device: str,
    **request: Any,
) -> Result:
    arguments = dict(args if isinstance(args, Mapping) else enumerate(args))
    local = {index: it for index, it in arguments.items() if isinstance(it, str) and it.startswith("local:")}
    if not all(size.removeprefix("local:").isdecimal() for size in local.values()):
        raise Error("local memory is given as 'local:BYTES'")
    loans = [_Loan(_key(key), data, _key(key).partition("[")[0] in tensors) for key, data in buffers.items()]
    loans += [_Loan(_key(key), data, True) for key, data in images.items()]
    loans += [_Loan(str(index), it, False) for index, it in arguments.items() if not _is_value(it)]
    request.update(
        samplers=[_sampler(key, words) for key, words in samplers.items()],
        push_constants=_push_constants(push_constants),
        members=[(name, _text(value)) for name, value in members.items()],
        spec_constants=[(str(key), _text(value)) for key, value in spec_constants.items()],
        arguments=[(index, _text(it)) for index, it in arguments.items() if _is_value(it) and index not in local],
        local_memory=[(index, int(size.removeprefix("local:"))) for index, size in local.items()],
        device=_device(device),
    )
    while True:
        request["resources"] = [loan.resource() for loan in loans]
        outcome = module.dispatch(request)
        if isinstance(outcome, tuple):
            break
        # These are lent already, under another key or by another thread.
        for position in outcome:
            loans[position].lend_copy()
    for loan in loans:
        loan.give_back()
    findings, printed, seconds = outcome
    return Result([], [Finding(**fields) for fields in findings], printed.decode(errors="replace"), seconds)
