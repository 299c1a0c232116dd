"""Smooths a spike with PyOpenCL, following the plan in its kernel's manifest.

cu2cl ../rust/kernels/smooth.cu -o smooth.cl --manifest smooth.json
python3 spike.py smooth.cl smooth.json
"""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl


def holds(condition: dict[str, Any], device: cl.Device) -> bool:
    asked = device.platform if condition["of"] == "platform" else device
    answer = asked.get_info(condition["query"])
    if "has_bits" in condition:
        return answer & condition["has_bits"] == condition["has_bits"]
    if "contains" in condition:
        return condition["contains"] in answer
    return condition["lacks"] not in answer


def initial_bytes(variable: dict[str, Any]) -> bytes:
    return bytes.fromhex(variable["initial_bytes"]).ljust(variable["size"], b"\0")


def word(content: bytes, offset: int) -> int:
    return int.from_bytes(content[offset : offset + 4], "little")


def spell(part: dict[str, Any], content: bytes) -> str:
    if part["kind"] == "literal":
        return part["text"]
    if part["kind"] == "number":
        return str(word(content, part["offset"]))
    return content[part["offset"] :][: part["size"]].split(b"\0")[0].decode(errors="replace")


class Module:
    """The kernels and variables of one translated file."""

    def __init__(self, queue: cl.CommandQueue, source: Path, manifest: Path) -> None:
        self.queue = queue
        self.manifest = json.loads(manifest.read_text())
        options = [it["text"] for it in self.manifest["options"] if self.applies(it)]
        self.program = cl.Program(queue.context, source.read_text()).build(" ".join(options))
        self.variables: dict[str, cl.Buffer] = {}
        for variable in self.manifest["variables"]:
            self.variables[variable["name"]] = self.buffer(initial_bytes(variable))

    def applies(self, need: dict[str, Any]) -> bool:
        return all(holds(condition, self.queue.device) for condition in need["when"])

    def buffer(self, content: bytes) -> cl.Buffer:
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        return cl.Buffer(self.queue.context, flags, hostbuf=content)

    def launch(self, name: str, grid: int, block: int, shared: int, given: Sequence[Any]) -> None:
        """Does what CUDA writes as `name<<<grid, block, shared>>>(given...)`."""
        kernel = next(k for k in self.manifest["kernels"] if k["source_name"] == name)
        for need in kernel["environment"]:
            if self.applies(need) and os.environ.get(need["name"]) != need["value"]:
                setting = f"{need['name']}={need['value']}"
                raise RuntimeError(f"this driver needs {setting} in the environment")
        arguments, taken = list(given), []
        for parameter in kernel["parameters"][len(given) :]:
            if parameter["kind"] == "dynamic_shared":
                arguments.append(cl.LocalMemory(max(shared, 1)))
            else:
                variable = self.manifest["variables"][parameter["variable"]]
                arguments.append(self.variables[variable["name"]])
                taken.append(variable)
        run = cl.Kernel(self.program, kernel["name"])
        run(self.queue, (grid * block,), (block,), *arguments)
        for variable in taken:
            if variable["after_launch"]:
                self.take_steps(variable)

    def take_steps(self, variable: dict[str, Any]) -> None:
        """Waits for the launch, and raises the failure that it has left in the buffer, if any."""
        buffer, content = self.variables[variable["name"]], bytearray(variable["size"])
        cl.enqueue_copy(self.queue, content, buffer)
        for step in variable["after_launch"]:
            if word(content, step["offset"]) == step["value"]:
                cl.enqueue_copy(self.queue, buffer, initial_bytes(variable))
                raise RuntimeError("".join(spell(part, content) for part in step["message"]))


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
