"""What a run gives back."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Finding:
    """One fault of a kernel, however often it happens. It prints as `spirula run --check` shows it.

    Attributes:
        kind: "data-race", "out-of-bounds", "uninitialized", "divergent-barrier" or "undefined".
        message: What happened the first time. The wording may change between releases.
        resource: The name of the variable, if the module has it.
        file: The shader's source if the module names it, else the module's own input.
        line: The line in that file, if it is a text.
        invocations: The global ids of the invocations that took part the first time.
        count: How often it happened.
        text: All of that for a reader, with the source quoted.
    """

    kind: str
    message: str
    resource: str | None
    file: str | None
    line: int | None
    invocations: list[tuple[int, int, int]]
    count: int
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Result:
    """What `Module.run` gives. A kernel's results are not here, but in the arrays that it was given.

    Attributes:
        outputs: A graph's results.
        findings: What `check=True` has found, in the order in which it first happened.
        printed: What the kernel has printed with `debugPrintfEXT` or `printf`.
        seconds: How long it ran.
    """

    outputs: list[NDArray[Any]]
    findings: list[Finding]
    printed: str
    seconds: float


@dataclass(frozen=True)
class Comparison:
    """What `Module.compare_runs` has found for one entry point.

    Attributes:
        entry: Its name.
        stage: Its execution model, such as "GLCompute".
        agreed: On how many seeds both modules agreed. It is 0 if they differ, and for a stage that cannot be run.
        difference: The first value that differs, with the seed that shows it, or None.
    """

    entry: str
    stage: str
    agreed: int
    difference: str | None
