"""A string of CUDA, translated and built for a queue's context."""

from collections.abc import Iterable
from typing import cast

import pyopencl as cl
from pyopencl.array import Array

from .. import _native
from ..errors import KernelError, TranslationError
from ..translation import (
    DEFAULT_NAME,
    Folders,
    Json,
    instance_words,
    option_words,
    translate_quietly,
    warn_of,
)
from .dtypes import DType, Types
from .kernel import Kernel
from .stream import Stream, VariableEvents, default_queue, load_opencl

# Added to the source to learn the layout of any type that C++ can name there.
PROBE = """

using cu2cl_probed = {};
struct cu2cl_holder {{ cu2cl_probed value; }};
__global__ void cu2cl_probe(cu2cl_holder* holder) {{ *(char*)holder = sizeof(*holder) > 1; }}
"""


class SourceModule:
    """The kernels and variables of a CUDA source, like PyCUDA's class or CuPy's `RawModule`."""

    def __init__(
        self,
        source: str,
        *,
        queue: cl.CommandQueue | None = None,
        options: str | Iterable[str] | None = None,
        include_dirs: Folders = (),
        name_expressions: Iterable[str] = (),
        name: str = DEFAULT_NAME,
        arch: str | None = None,
        no_extern_c: bool = True,
    ) -> None:
        """Builds `source` for the context of `queue`. The options are those of `translate`.

        `arch`, such as `sm_80`, sets `__CUDA_ARCH__`.
        `no_extern_c` has no effect: kernels are found by their C++ names, whatever their linkage.
        """
        self.queue = default_queue() if queue is None else _checked(queue)
        """The queue of launches that name none."""
        context = self.queue.context
        words = _words_for(context.devices) + option_words(options, include_dirs)
        words += [f"--arch={arch}"] if arch else []
        self._input = (name, source, words)
        all_words = words + instance_words(name_expressions)
        self.translation = warn_of(translate_quietly(name, source, all_words))
        self._types = Types(self.translation.manifest)
        self._dtypes: dict[str, DType] = {}
        self._events = [VariableEvents() for _ in self.translation.manifest["variables"]]
        load_opencl()
        self._streams = {self.queue.int_ptr: Stream(self.queue)}
        devices = [device.int_ptr for device in context.devices]
        self._native = _native.Module(context.int_ptr, devices, self.translation._inner)

    def get_function(self, name: str) -> Kernel:
        """The kernel with this name in C++, such as `image::blur<float, 16>`."""
        kernels = self.translation.manifest["kernels"]
        index = self.translation._inner.find_kernel(name)
        if index is None and "<" in name:
            index = self._find_instance(name)
        if index is None:
            hint = "; list an instance in `name_expressions`" if "<" in name else ""
            raise LookupError(f"`{name}` is not one kernel of: {_names(kernels)}{hint}")
        return Kernel(self, kernels[index])

    def get_global(self, name: str) -> Array:
        """A `__device__`, `__managed__` or `__constant__` variable, with its dtype and shape."""
        variables = self.translation.manifest["variables"]
        index = self.translation._inner.find_variable(name)
        if index is None:
            visible = [it for it in variables if it["lifetime"] == "module"]
            raise LookupError(
                f"`{name}` is not one variable of: {_names(visible)}. "
                "A constant that no host can change is written into the kernels"
            )
        if variables[index].get("is_read_only"):
            raise LookupError(
                f"`{name}` is a constant that is written into the kernels, which would not see "
                "a change. Declare it without `const`"
            )
        dtype = self._types.dtype(variables[index]["type"])
        buffer, events = self._buffer(index), self._events[index].all
        return Array(self.queue, dtype.shape, dtype.base, data=buffer, events=events)

    def dtype(self, name: str) -> DType:
        """The layout of the type with this name in C++, such as `float3` or `geo::Box<double>`."""
        if name not in self._dtypes:
            file, source, words = self._input
            probed = source + PROBE.format(name)
            manifest = translate_quietly(file, probed, [*words, "--kernel=cu2cl_probe"]).manifest
            probe = next(it for it in manifest["kernels"] if it["source_name"] == "cu2cl_probe")
            self._dtypes[name] = Types(manifest).dtype(probe["parameters"][0]["type"]["to"])[0]
        return self._dtypes[name]

    def synchronize(self) -> None:
        """Waits for the queues that it has launched on, and raises `KernelError` for failures."""
        failures = []
        for stream in list(self._streams.values()):
            try:
                stream.synchronize()
            except KernelError as error:
                failures.append(str(error))
        if failures:
            raise KernelError("\n".join(failures))

    def _find_instance(self, expression: str) -> int | None:
        """Only the translator knows which spellings mean one instance."""
        file, source, words = self._input
        try:
            asked = translate_quietly(file, source, words + instance_words([expression]))
        except TranslationError:
            return None
        index = asked._inner.find_kernel(expression)
        if index is None:
            return None
        return self.translation._inner.find_kernel(asked.manifest["kernels"][index]["source_name"])

    def _stream(self, queue: cl.CommandQueue | None) -> Stream:
        queue = self.queue if queue is None else _checked(queue)
        if queue.int_ptr in self._streams:
            return self._streams[queue.int_ptr]
        if queue.context != self.queue.context:
            raise ValueError("the queue belongs to another context than the module")
        return self._streams.setdefault(queue.int_ptr, Stream(queue))

    def _buffer(self, index: int) -> cl.Buffer:
        buffer = cast(cl.Buffer, cl.Buffer.from_int_ptr(self._native.buffer(index)))
        # The module may own shared virtual memory under the buffer, and so must outlive it.
        vars(buffer)["cu2cl_module"] = self._native
        return buffer


def _checked(queue: object) -> cl.CommandQueue:
    if not isinstance(queue, cl.CommandQueue):
        raise TypeError(f"expected a `pyopencl.CommandQueue`, not {type(queue).__name__}")
    return queue


def _words_for(devices: Iterable[cl.Device]) -> list[str]:
    """The options that suit these devices. The caller's come later, and so override them."""
    words = []
    if all(device.platform.name == "NVIDIA CUDA" for device in devices):
        words.append("--target=nvidia")
    if not all(device.single_fp_config & cl.device_fp_config.DENORM for device in devices):
        words.append("--software-denormals")
    return words


def _names(entries: Iterable[Json]) -> str:
    return ", ".join(f"`{entry['source_name']}`" for entry in entries) or "(none)"
