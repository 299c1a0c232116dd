"""Smooths a spike with a CUDA kernel on PyOpenCL. It needs the `cu2cl` wheel."""

from pathlib import Path

import numpy as np

from cu2cl import In, Out, SourceModule

path = Path(__file__).parent / "../rust/kernels/smooth.cu"
module = SourceModule(path.read_text(), name=str(path))
weights = np.array([0.0625, 0.25, 0.375, 0.25, 0.0625], np.float32)
module.get_global("weights").set(weights)

values = np.array([0, 0, 0, 16, 0, 0, 0], np.float32)
smoothed, block = np.empty_like(values), 4
module.get_function("smooth")(
    In(values),
    Out(smoothed),
    len(values),
    (0, 100),
    grid=(len(values) + block - 1) // block,
    block=block,
    shared=(block + len(weights) - 1) * values.itemsize,
)
print(*(f"{value:g}" for value in smoothed))
