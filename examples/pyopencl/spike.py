"""Smooths a spike with PyOpenCL, taking the kernel's interface from its manifest.

cu2cl ../rust/kernels/smooth.cu -o smooth.cl --manifest smooth.json
python3 spike.py smooth.cl smooth.json
"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl


class Module:
    """The kernels and variables of one translated file."""

    def __init__(self, queue: cl.CommandQueue, source: Path, manifest: Path) -> None:
        self.queue = queue
        self.manifest = json.loads(manifest.read_text())
        options = list(self.manifest["build_options"])
        exact_division = self.manifest["exact_division_option"]
        exact = cl.device_fp_config.CORRECTLY_ROUNDED_DIVIDE_SQRT
        if exact_division and queue.device.single_fp_config & exact:
            options.append(exact_division)
        self.program = cl.Program(queue.context, source.read_text()).build(options)
        self.variables: dict[str, cl.Buffer] = {}
        for variable in self.manifest["variables"]:
            initial = bytes.fromhex(variable["initial_bytes"])
            padded = initial.ljust(variable["size"], b"\0")
            self.variables[variable["name"]] = self.buffer(padded)

    def buffer(self, content: bytes) -> cl.Buffer:
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        return cl.Buffer(self.queue.context, flags, hostbuf=content)

    def launch(self, name: str, grid: int, block: int, shared: int, given: Sequence[Any]) -> None:
        """Does what CUDA writes as `name<<<grid, block, shared>>>(given...)`."""
        kernel = next(k for k in self.manifest["kernels"] if k["source_name"] == name)
        arguments = list(given)
        for parameter in kernel["parameters"][len(given) :]:
            if parameter["kind"] == "dynamic_shared":
                arguments.append(cl.LocalMemory(max(shared, 1)))
            else:
                variable = self.manifest["variables"][parameter["variable"]]
                arguments.append(self.variables[variable["name"]])
        run = cl.Kernel(self.program, kernel["name"])
        run(self.queue, (grid * block,), (block,), *arguments)


def main() -> None:
    queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()[:1]))
    module = Module(queue, Path(sys.argv[1]), Path(sys.argv[2]))
    weights = np.array([0.0625, 0.25, 0.375, 0.25, 0.0625], np.float32)
    cl.enqueue_copy(queue, module.variables["weights"], weights)

    values = np.array([0, 0, 0, 16, 0, 0, 0], np.float32)
    source, result = module.buffer(values.tobytes()), module.buffer(values.tobytes())
    value_range = np.array([0, 100], np.float32).tobytes()
    block = 4
    grid = (len(values) + block - 1) // block
    shared = (block + len(weights) - 1) * values.itemsize
    arguments = [source, result, np.int32(len(values)), value_range]
    module.launch("smooth", grid, block, shared, arguments)
    cl.enqueue_copy(queue, values, result)
    print(*(f"{value:g}" for value in values))


if __name__ == "__main__":
    main()
