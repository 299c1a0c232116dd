"""What the pointer arguments of one launch point to."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pyopencl as cl
from numpy.typing import NDArray
from pyopencl.array import Array

from ..translation import Json
from .dtypes import DType, Types, holds
from .values import describe


class HostArray:
    """A NumPy array that has a buffer of its own for each launch."""

    is_read: ClassVar[bool]
    is_written: ClassVar[bool]

    def __init__(self, array: NDArray[Any]) -> None:
        name = type(self).__name__
        if not isinstance(array, np.ndarray) or array.dtype.hasobject:
            raise TypeError(f"`{name}` takes a NumPy array of numbers, not {describe(array)}")
        if not array.flags.forc:
            raise ValueError(f"`{name}` takes a contiguous array; see `numpy.ascontiguousarray`")
        if self.is_written and not array.flags.writeable:
            raise ValueError(f"`{name}` takes an array that is not read-only")
        self.array = array

    def bytes(self) -> NDArray[np.uint8]:
        return np.asarray(self.array).ravel(order="K").view(np.uint8)


class In(HostArray):
    """Copies a NumPy array to the device before the launch."""

    is_read, is_written = True, False


class Out(HostArray):
    """Gives the kernel zeros, and copies what it leaves to a NumPy array."""

    is_read, is_written = False, True


class InOut(HostArray):
    """Copies a NumPy array to the device before the launch, and back after it."""

    is_read, is_written = True, True


class Pointer(NamedTuple):
    """As the launcher takes it: a buffer's handle, or an address in shared virtual memory."""

    address: int
    is_virtual: bool


@dataclass(frozen=True, eq=False)
class Region:
    """Bytes of a whole buffer or, without one, of shared virtual memory."""

    buffer: cl.MemoryObjectHolder | None
    start: int
    size: int
    is_const: bool
    place: str

    def overlaps(self, other: "Region") -> bool:
        is_before = self.start + self.size <= other.start
        is_after = other.start + other.size <= self.start
        return self.buffer == other.buffer and not is_before and not is_after


class Memory:
    """The regions of one launch, and the objects that must outlive it."""

    def __init__(self, types: Types, queue: cl.CommandQueue, reaching: Iterable[object]) -> None:
        self.regions: list[Region] = []
        self.arrays: list[Array] = []
        self.outputs: list[tuple[HostArray, cl.Buffer]] = []
        self._types, self._queue = types, queue
        self._kept: list[object] = []
        self._reached: list[Region] = []
        self._parts: dict[tuple[int, int], cl.Buffer] = {}
        for allocation in reaching:
            if not isinstance(_allocation(allocation), cl.SVMPointer):
                raise TypeError(
                    f"`reaching` takes shared virtual memory, not {describe(allocation)}"
                )
            region = self._region(allocation, None, False, "`reaching`")
            self._reached += [region] if region else []

    def add(self, pointer: Json, value: object, place: str) -> Region | None:
        """Where an argument points, unless it is null."""
        region = self._region(value, self._types.pointee(pointer), pointer["is_const"], place)
        alignment = self._types.alignment(pointer["to"])
        if region and region.start % alignment:
            raise ValueError(f"{place} must be aligned to {alignment} bytes, and this slice is not")
        self.regions += [region] if region else []
        return region

    def add_address(self, pointer: Json, address: int, place: str) -> Region | None:
        """The same for a number in a record, which must lead into memory that is reached."""
        if address == 0:
            return None
        for known in self._reached:
            if 0 <= (rest := known.start + known.size - address) <= known.size:
                self.regions.append(Region(None, address, rest, pointer["is_const"], place))
                return self.regions[-1]
        raise ValueError(
            f"{place} holds the address {address:#x}, which is in no allocation of `reaching`; "
            "or pass the struct as a tuple or dict, with an array for the pointer"
        )

    def reached(self) -> list[int]:
        return [it.start for it in self._reached + self.regions if it.buffer is None]

    def pointer(self, region: Region | None) -> Pointer:
        """OpenCL passes only the start of a buffer, so a slice becomes a sub-buffer."""
        if region is None:
            return Pointer(0, is_virtual=False)
        if region.buffer is None:
            return Pointer(region.start, is_virtual=True)
        siblings = [it for it in self.regions if it.buffer == region.buffer]
        if not any(it.start for it in siblings):
            return Pointer(region.buffer.int_ptr, is_virtual=False)
        way_round = "copy it, or allocate it with `pyopencl.tools.SVMAllocator`"
        for other in siblings:
            is_shared = other is not region and not (other.is_const and region.is_const)
            if is_shared and region.overlaps(other) and region.start != other.start:
                raise ValueError(f"{region.place} overlaps {other.place}; {way_round}")
        alignment = self._queue.device.mem_base_addr_align // 8
        if region.start % alignment:
            raise ValueError(
                f"{region.place} starts {region.start} bytes into its buffer, and this device "
                f"needs a multiple of {alignment}; {way_round}"
            )
        size = max(it.size for it in siblings if it.start == region.start)
        key = (region.buffer.int_ptr, region.start)
        if key not in self._parts:
            whole: Any = cl.Buffer.from_int_ptr(region.buffer.int_ptr)
            self._parts[key] = whole.get_sub_region(region.start, size)
        return Pointer(self._parts[key].int_ptr, is_virtual=False)

    def _region(
        self, value: object, wanted: DType | None, is_const: bool, place: str
    ) -> Region | None:
        given = _dtype(value)
        if given is not None and wanted is not None and not holds(given, wanted):
            raise TypeError(
                f"{place} points to {wanted}, and the array holds {given}; "
                "convert it with `astype`, or pass its bytes with `view`"
            )
        self._kept.append(value)
        allocation, start, size = _allocation(value), 0, None
        if isinstance(value, Array):
            if not value.flags.forc:
                raise ValueError(f"{place} takes a contiguous array")
            self.arrays.append(value)
            start, size = value.offset, value.nbytes
        elif isinstance(value, HostArray):
            allocation = self._output_of(value, place) or self._upload(value)
        if allocation is None or size == 0:
            return None
        if isinstance(allocation, cl.SVMPointer):
            return Region(
                None, allocation.svm_ptr + start, size or allocation.size or 1, is_const, place
            )
        if not isinstance(allocation, cl.MemoryObjectHolder) or isinstance(allocation, cl.Image):
            hint = "; wrap it in `In`, `Out` or `InOut`" if isinstance(value, np.ndarray) else ""
            raise TypeError(
                f"{place} is a pointer: it takes a PyOpenCL array or buffer, shared virtual "
                f"memory or None, not {describe(value)}{hint}"
            )
        if allocation.context != self._queue.context:
            raise ValueError(f"{place} belongs to another context than the module")
        whole: Any = allocation.get_info(cl.mem_info.ASSOCIATED_MEMOBJECT) or allocation
        return Region(whole, allocation.offset + start, size or allocation.size, is_const, place)

    def _output_of(self, host: HostArray, place: str) -> cl.Buffer | None:
        """The buffer of an earlier argument for the same output. Two would overwrite each other."""
        for other, buffer in self.outputs if host.is_written else ():
            own, others = host.bytes(), other.bytes()
            if np.may_share_memory(own, others):
                is_same = (own.ctypes.data, own.size) == (others.ctypes.data, others.size)
                if is_same and host.is_read == other.is_read:
                    return buffer
                raise ValueError(f"{place} overlaps another `Out` or `InOut`; give it a copy")
        return None

    def _upload(self, host: HostArray) -> cl.Buffer | None:
        content, flags = host.bytes(), cl.mem_flags.READ_WRITE
        if content.size == 0:
            return None
        if host.is_read:
            buffer = cl.Buffer(
                self._queue.context, flags | cl.mem_flags.COPY_HOST_PTR, hostbuf=content
            )
        else:
            buffer = cl.Buffer(self._queue.context, flags, content.size)
            cl.enqueue_fill_buffer(self._queue, buffer, np.zeros(1, np.uint8), 0, content.size)
        if host.is_written:
            self.outputs.append((host, buffer))
        return buffer


def _allocation(value: object) -> object:
    return value.base_data if isinstance(value, Array) else value


def _dtype(value: object) -> DType | None:
    if isinstance(value, HostArray):
        return value.array.dtype
    if isinstance(value, cl.SVM) and isinstance(value.mem, np.ndarray):
        return np.dtype(value.mem.dtype)
    return value.dtype if isinstance(value, Array) else None
