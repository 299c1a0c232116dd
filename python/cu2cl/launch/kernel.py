"""A kernel, called with CUDA's own arguments."""

import operator
import sys
import warnings
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

import pyopencl as cl

from ..errors import LaunchError
from ..translation import Json
from .memory import Memory, Region
from .values import Value, describe

if TYPE_CHECKING:
    from .module import SourceModule

Dim3 = SupportsIndex | Sequence[SupportsIndex]

KEYWORDS = ("grid", "block", "shared", "stream", "reaching", "wait")


class Kernel:
    """A `__global__` function, from `SourceModule.get_function`."""

    def __init__(self, module: "SourceModule", entry: Json) -> None:
        self.module = module
        self.name: str = entry["source_name"]
        """As C++ spells it."""
        self._entry = entry
        self._own = self._parameters("value", "buffer")
        self._members = self._parameters("member_pointer")
        variables = module.translation.manifest["variables"]
        taken = [variables[it["variable"]] for it in self._parameters("variable")]
        can_fail = any(variable["after_launch"] for variable in taken)
        self._variables = [
            module._events[it["variable"]]
            for it in self._parameters("variable")
            if variables[it["variable"]]["lifetime"] == "module"
        ]
        self._has_dynamic_shared = bool(self._parameters("dynamic_shared"))
        self._prints = "printf" in entry["capabilities"]
        self._has_news = can_fail or self._prints

    @overload
    def __call__(
        self,
        *arguments: object,
        block: Dim3,
        grid: Dim3 = 1,
        shared: SupportsIndex = 0,
        stream: cl.CommandQueue | None = None,
        reaching: Iterable[object] = (),
        wait: bool | None = None,
    ) -> cl.Event: ...

    @overload
    def __call__(
        self,
        grid: Dim3,
        block: Dim3,
        arguments: Sequence[object],
        /,
        *,
        shared_mem: SupportsIndex = 0,
        stream: cl.CommandQueue | None = None,
        reaching: Iterable[object] = (),
        wait: bool | None = None,
    ) -> cl.Event: ...

    def __call__(self, *arguments: Any, **keywords: Any) -> cl.Event:
        """Launches it, with PyCUDA's form of call or CuPy's, and returns the event of its end.

        `grid` counts blocks, `block` their threads, and `shared` the bytes of `extern __shared__`.
        `reaching` lists the shared virtual memory whose addresses the kernel loads from memory.
        Unless `wait` says otherwise, the call waits if the kernel can fail or prints. It always
        waits if it has an `Out` or an `InOut`.
        """
        if "shared_mem" in keywords:
            keywords["shared"] = keywords.pop("shared_mem")
        if unknown := keywords.keys() - KEYWORDS:
            raise TypeError(f"a launch takes {', '.join(KEYWORDS)}, and not `{min(unknown)}`")
        if self._has_dynamic_shared and "shared" not in keywords:
            message = (
                f"`{self.name}` has `extern __shared__` memory, and no `shared` gives its bytes"
            )
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        if "block" in keywords:
            return self._launch(arguments, **keywords)
        if len(arguments) != 3 or not isinstance(arguments[2], tuple | list) or "grid" in keywords:
            raise TypeError(
                f"call `{self.name}` with `(*arguments, block=..., grid=...)`, "
                "or with `(grid, block, arguments)`"
            )
        return self._launch(arguments[2], grid=arguments[0], block=arguments[1], **keywords)

    def __repr__(self) -> str:
        return f"<cu2cl.Kernel {self.name}({', '.join(it['name'] for it in self._own)})>"

    def _launch(
        self,
        arguments: Sequence[object],
        block: Dim3,
        grid: Dim3 = 1,
        shared: SupportsIndex = 0,
        stream: cl.CommandQueue | None = None,
        reaching: Iterable[object] = (),
        wait: bool | None = None,
    ) -> cl.Event:
        module = self.module
        shape = (_dim3("grid", grid), _dim3("block", block), _count("shared", shared))
        launches = module._stream(stream)
        memory = Memory(module._types, launches.queue, reaching)
        converted = self._convert(arguments, memory)
        self._check_distinct(converted)
        passed = [it if isinstance(it, bytes) else memory.pointer(it) for it in converted]

        launches.follow(event for array in memory.arrays for event in array.events)
        launches.follow(event for variable in self._variables for event in variable.of_host())
        if self._prints and sys.stdout:
            sys.stdout.flush()
        module._native.launch(self._entry["name"], launches.native, shape, passed, memory.reached())
        event = launches.mark(memory)
        for variable in self._variables:
            variable.add_launch(launches.queue, event)
        for array in memory.arrays:
            # The launch comes after all of them. Views share the list.
            array.events[:] = [event]
        if memory.outputs or (self._has_news if wait is None else wait):
            launches.synchronize()
        for host, buffer in memory.outputs:
            cl.enqueue_copy(launches.queue, host.bytes(), buffer)
        return event

    def _convert(self, arguments: Sequence[object], memory: Memory) -> list[bytes | Region | None]:
        """The kernel's own arguments, and then the pointers that are members of those."""
        if len(arguments) != len(self._own):
            names = ", ".join(it["name"] for it in self._own)
            raise TypeError(
                f"`{self.name}({names})` takes {len(self._own)} arguments, not {len(arguments)}"
            )
        converted: list[bytes | Region | None] = []
        members: list[Region | None] = []
        for index, (parameter, argument) in enumerate(zip(self._own, arguments, strict=True)):
            place = f"`{self.name}`: argument {parameter['name'] or index}"
            if parameter["kind"] == "buffer":
                converted.append(memory.add(parameter["type"], argument, place))
                continue
            value = Value(self.module._types, parameter["type"], argument, place)
            lifted = [it for it in self._members if it["parameter"] == index]
            members += [_lift(value, it["offset"], it["type"], memory, place) for it in lifted]
            _write_addresses(value, memory)
            converted.append(bytes(value.bytes))
        return converted + members

    def _parameters(self, *kinds: str) -> list[Json]:
        return [it for it in self._entry["parameters"] if it["kind"] in kinds]

    def _check_distinct(self, converted: list[bytes | Region | None]) -> None:
        """The launcher compares handles, and cannot tell that two slices overlap."""
        indices = self._entry.get("distinct_parameters", ())
        given = [converted[it] if it < len(converted) else self._variable(it) for it in indices]
        for first, second in combinations([it for it in given if isinstance(it, Region)], 2):
            if first.overlaps(second):
                raise LaunchError(
                    f"{first.place} overlaps {second.place}, so a loop could wait for ever; "
                    "translate it with `--resumable`"
                )

    def _variable(self, index: int) -> Region:
        parameter = self._entry["parameters"][index]
        buffer = self.module._buffer(parameter["variable"])
        return Region(buffer, 0, buffer.size, False, f"the variable {parameter['name']}")


def _lift(value: Value, offset: int, type_: Json, memory: Memory, place: str) -> Region | None:
    """Takes a pointer out of a struct, as the kernel has a parameter for it."""
    if member := value.pointers.pop(offset, None):
        return memory.add(*member)
    return memory.add_address(type_, int.from_bytes(value.bytes[offset:][:8], "little"), place)


def _write_addresses(value: Value, memory: Memory) -> None:
    """The pointers that are left are in unions, and are passed as addresses."""
    for offset, member in value.pointers.items():
        if region := memory.add(*member):
            if region.buffer is not None:
                raise TypeError(f"{member.place} is in a union, and takes shared virtual memory")
            value.bytes[offset : offset + 8] = region.start.to_bytes(8, "little")


def _dim3(what: str, given: Any) -> list[int]:
    sizes = list(given) if isinstance(given, Iterable) else [given]
    if not 1 <= len(sizes) <= 3:
        raise TypeError(f"`{what}` takes an integer, or from one to three")
    return [_count(what, size) for size in sizes] + [1] * (3 - len(sizes))


def _count(what: str, given: Any) -> int:
    try:
        count = operator.index(given)
    except TypeError:
        raise TypeError(f"`{what}` takes integers, not {describe(given)}") from None
    if not 0 <= count < 1 << 32:
        raise LaunchError(f"`{what}` cannot be {count}")
    return count
