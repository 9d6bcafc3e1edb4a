"""Times a call that runs a small kernel that is already loaded. Install an optimized wheel first."""

import functools
import statistics
import timeit

import numpy as np
import spirula
from files import EXAMPLES

for name, groups, element in ("relu.spv", 4, "f4"), ("square.mlir", 64, "f4"), ("reduce.spv", 4, "u4"):
    module = spirula.load(EXAMPLES / name)
    call = functools.partial(module.run, groups=(groups, 1, 1), buffers={"0.0": np.zeros(256, element)})
    seconds = statistics.median(timeit.repeat(call, number=1, repeat=2000))
    print(f"{name}, {groups} workgroups: {seconds * 1e6:.0f} microseconds")
