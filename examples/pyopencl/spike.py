"""Smooths a spike with PyOpenCL, following the plan in its kernel's manifest.

cu2cl ../rust/kernels/smooth.cu -o smooth.cl --manifest smooth.json
python3 spike.py smooth.cl smooth.json
"""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

# As many as a large GPU holds.
RESIDENT_THREADS = 1 << 18
# A kernel with any other capability, kind of parameter or variable, lifetime or step is refused.
UNDERSTOOD = {
    *("pocl_cbs", "printf", "resident_grid"),
    *("value", "buffer", "member_pointer", "dynamic_shared", "state", "variable"),
    *("device", "managed", "constant", "assertions", "grid"),
    *("module", "until_failure", "launch"),
    "fail",
}


def round_up(count: int, multiple: int) -> int:
    return (count + multiple - 1) // multiple * multiple


def holds(condition: dict[str, Any], device: cl.Device) -> bool:
    asked = device.platform if condition["of"] == "platform" else device
    answer: Any = asked.get_info(condition["query"])
    if "has_bits" in condition:
        return bool(answer & condition["has_bits"] == condition["has_bits"])
    if "contains" in condition:
        return condition["contains"] in answer
    return condition["lacks"] not in answer


def initial_bytes(variable: dict[str, Any]) -> bytes:
    return bytes.fromhex(variable["initial_bytes"]).ljust(variable["size"], b"\0")


def word(content: bytes | bytearray, offset: int) -> int:
    return int.from_bytes(content[offset : offset + 4], "little")


def spell(part: dict[str, Any], content: bytes | bytearray) -> str:
    if part["kind"] == "literal":
        return str(part["text"])
    if part["kind"] == "number":
        return str(word(content, part["offset"]))
    return content[part["offset"] :][: part["size"]].split(b"\0")[0].decode(errors="replace")


class Module:
    """The kernels and variables of one translated file."""

    def __init__(self, queue: cl.CommandQueue, source: Path, manifest: Path) -> None:
        self.queue = queue
        self.manifest = json.loads(manifest.read_text())
        options = [it["text"] for it in self.manifest["options"] if self.meets(it["when"])]
        self.program = cl.Program(queue.context, source.read_text()).build(" ".join(options))
        self.variables: dict[str, cl.Buffer] = {}
        for variable in self.manifest["variables"]:
            self.variables[variable["name"]] = self.buffer(initial_bytes(variable))

    def meets(self, conditions: list[dict[str, Any]]) -> bool:
        return all(holds(condition, self.queue.device) for condition in conditions)

    def buffer(self, content: bytes) -> cl.Buffer:
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        return cl.Buffer(self.queue.context, flags, hostbuf=content)

    def refusals(self, kernel: dict[str, Any], grid: int, block: int) -> Iterator[str]:
        for need in kernel["requirements"]:
            if not self.meets(need["conditions"]):
                yield need["refusal"]
        for need in kernel["environment"]:
            if self.meets(need["when"]) and os.environ.get(need["name"]) != need["value"]:
                yield f"this driver needs {need['name']}={need['value']} in the environment"
        if block > (kernel["max_block"] or 1024):
            yield f"a block of {block} threads is too large"
        if kernel["block_shape"] == "whole_warps" and block % 32:
            yield "the block is not whole warps; translate with --resumable"
        if "resident_grid" in kernel["capabilities"] and grid > self.queue.device.max_compute_units:
            yield "its blocks wait for each other, and may not all be resident"
        words = {*kernel["capabilities"], *(it["kind"] for it in kernel["parameters"])}
        for variable in self.variables_of(kernel):
            words |= {variable["kind"], variable["lifetime"]}
            words |= {step["kind"] for step in variable["after_launch"]}
            if variable["addresses"]:
                words.add("addresses")
        for unknown in sorted(words - UNDERSTOOD):
            yield f"this host knows nothing of `{unknown}`"

    def variables_of(self, kernel: dict[str, Any]) -> list[dict[str, Any]]:
        indices = [it["variable"] for it in kernel["parameters"] if it["kind"] == "variable"]
        return [self.manifest["variables"][index] for index in indices]

    def launch(self, name: str, grid: int, block: int, shared: int, given: Sequence[Any]) -> None:
        """Does what CUDA writes as `name<<<grid, block, shared>>>(given...)`."""
        kernel = next(k for k in self.manifest["kernels"] if k["source_name"] == name)
        if refusal := next(self.refusals(kernel, grid, block), None):
            raise RuntimeError(f"cannot launch `{name}`: {refusal}")
        run, form = cl.Kernel(self.program, kernel["name"]), kernel["resumable"]
        groups, group, state = grid, block, None
        if form:
            query = cl.kernel_work_group_info.WORK_GROUP_SIZE
            largest: Any = run.get_work_group_info(query, self.queue.device)
            group = min(block, largest)
            groups = grid if form["needs_all_blocks"] else min(grid, RESIDENT_THREADS // block)
            slot = form["block_bytes"] + round_up(block, 32) * form["thread_bytes"]
            slot += round_up(shared, 128) if form["may_park"] else 0
            header = np.array([grid, 1, 1, block, 1, 1, shared], np.uint32).tobytes()
            state = self.buffer(header.ljust(128 + groups * slot, b"\0"))

        arguments = list(given)
        for parameter in kernel["parameters"][len(given) :]:
            if parameter["kind"] == "dynamic_shared":
                arguments.append(cl.LocalMemory(max(shared, 1)))
            elif parameter["kind"] == "state":
                arguments.append(state)
            else:
                variable = self.manifest["variables"][parameter["variable"]]
                if variable["lifetime"] == "launch":
                    self.variables[variable["name"]] = self.buffer(initial_bytes(variable))
                arguments.append(self.variables[variable["name"]])
        run(self.queue, (groups * group,), (group,), *arguments)
        while state is not None and form["may_park"] and not self.is_done(state):
            run(self.queue, (groups * group,), (group,), *arguments)
        for variable in self.variables_of(kernel):
            if variable["after_launch"]:
                self.take_steps(variable)

    def is_done(self, state: cl.Buffer) -> bool:
        header = bytearray(32)
        cl.enqueue_copy(self.queue, header, state)
        return word(header, 28) != 0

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
