"""From Python's values to CUDA's arguments."""

from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
import pytest
from pyopencl import cltypes, tools

from cu2cl import In, InOut, LaunchError, Out, SourceModule

SOURCE = """
#include <cuda_fp16.h>
namespace geo { template <class T> struct Box { char tag; T low[2]; float3 point; }; }
struct View { short step; const float* from; float* to[1]; };
union Word { int whole; float real; float* pointer; };

__global__ void numbers(double* out, bool b, char c, unsigned u, size_t z, float f, __half h) {
    double all[] = {(double)b, (double)c, (double)u, (double)z, f, (float)h};
    for (int i = 0; i < 6; i++) out[i] = all[i];
}
__global__ void boxes(geo::Box<double> box, geo::Box<double>* out) { out[1] = box; }
__global__ void view(View v) { v.to[0][threadIdx.x] = v.from ? v.from[threadIdx.x * v.step] : -1; }
__global__ void words(Word real, Word pointer) { *pointer.pointer = real.real; }
__global__ void copy(float* to, const float* from) { to[threadIdx.x] = from[threadIdx.x]; }
__global__ void scale(float2* z, float2 by, float3* p) { z->x *= by.x; z->y *= by.y; }
"""


@pytest.fixture(scope="module")
def module() -> SourceModule:
    return SourceModule(SOURCE)


def floats(count: int) -> Any:
    return np.arange(count, dtype=np.float32)


def test_numbers_become_the_parameters_types(module: SourceModule) -> None:
    out = np.empty(6)
    given = (np.True_, -5, np.int64(2**32 - 1), 2**40, np.float64(0.1), 1.5)
    module.get_function("numbers")(Out(out), *given, block=1)
    assert list(out) == [1, -5, 2**32 - 1, 2**40, np.float32(0.1), 1.5]


@pytest.mark.parametrize(
    ("index", "value", "error", "message"),
    [
        (0, np.zeros(6), TypeError, "wrap it in `In`"),
        (0, 4096, TypeError, "argument out is a pointer"),
        (0, Out(floats(12)), TypeError, "points to float64, and the array holds float32"),
        (0, Out(np.zeros(6, ">f8")), TypeError, "holds >f8"),
        (1, 2, OverflowError, "argument b is bool"),
        (2, 128, OverflowError, "cannot hold 128"),
        (3, np.int32(-1), OverflowError, "uint32, which cannot hold -1"),
        (4, 2.0, TypeError, "takes an integer, not float"),
        (5, 1e39, OverflowError, "argument f is float32"),
        (5, 1j, TypeError, "takes a real number, not complex"),
        (6, "1", TypeError, "not str"),
    ],
)
def test_wrong_arguments(
    module: SourceModule, index: int, value: object, error: type[Exception], message: str
) -> None:
    arguments: list[object] = [Out(np.zeros(6)), 0, 0, 0, 0, 0, 0]
    arguments[index] = value
    with pytest.raises(error, match=message):
        module.get_function("numbers")(*arguments, block=1)


def test_wrong_calls(module: SourceModule) -> None:
    copy: Any = module.get_function("copy")
    with pytest.raises(TypeError, match=r"`copy\(to, from\)` takes 2 arguments, not 1"):
        copy(None, block=1)
    with pytest.raises(TypeError, match="block=..."):
        copy(None, None)
    with pytest.raises(TypeError, match="not `time_kernel`"):
        copy(None, None, block=1, time_kernel=True)
    with pytest.raises(TypeError, match="`grid` takes integers, not float"):
        copy(None, None, block=1, grid=(4 / 2, 1))
    for block, shared in [(0, 0), ((64, 32), 0), (-1, 0), (1, 2**31)]:
        with pytest.raises(LaunchError):
            copy(None, None, block=block, shared=shared)


def test_structs_are_records_tuples_or_dicts(module: SourceModule) -> None:
    box = module.dtype("geo::Box<double>")
    assert box.itemsize == 40 and box.fields and [it[1] for it in box.fields.values()] == [0, 8, 24]
    assert module.dtype("__half[3]") == np.dtype((np.float16, 3))
    as_tuple = (7, [1.5, 2.5], (3, 4, 5))
    record = np.array([as_tuple], box)[0]
    as_dict = {"tag": 7, "low": np.array([1.5, 2.5], np.float32), "point": floats(3) + 3}
    boxes = module.get_function("boxes")
    for given in [as_tuple, record, as_dict]:
        out = np.zeros(2, box)
        boxes(given, Out(out), block=1)
        assert out[1] == record
    for wrong in [(7, [1.5], (3, 4, 5)), {"tag": 7}, np.zeros(10, np.float32), 7]:
        with pytest.raises(TypeError, match="argument box"):
            boxes(wrong, None, block=1)
    with pytest.raises(TypeError, match="argument out points to"):
        boxes(record, Out(np.zeros(2, module.dtype("geo::Box<float>"))), block=1)


def test_vectors_take_arrays_of_their_numbers(module: SourceModule) -> None:
    scale, z = module.get_function("scale"), np.array([1 + 2j], np.complex64)
    scale(InOut(z), 3 + 4j, In(floats(3)), block=1)
    assert z[0] == 3 + 8j
    with pytest.raises(TypeError, match="argument p points to"):
        scale(InOut(z), (1, 1), In(np.zeros(1, cltypes.vec_types[np.dtype("f4"), 3])), block=1)


def test_pointers_in_structs(module: SourceModule, queue: cl.CommandQueue) -> None:
    view, out = module.get_function("view"), floats(3)
    view((2, cla.to_device(queue, floats(6)), [Out(out)]), block=3)
    assert list(out) == [0, 2, 4]
    view({"step": 1, "from": None, "to": [Out(out)]}, block=3)
    assert list(out) == [-1] * 3

    shared = cla.to_device(
        queue, floats(6), allocator=tools.SVMAllocator(queue.context, queue=queue)
    )
    allocation: Any = shared.base_data
    address = allocation.svm_ptr
    record = np.array((1, address + 12, [address]), module.dtype("View"))
    with pytest.raises(ValueError, match="in no allocation of `reaching`"):
        view(record, block=3)
    view(record, block=3, reaching=[shared])
    module.get_function("words")({"real": 9.5}, {"pointer": shared[5:]}, block=1)
    assert list(shared.get()) == [3, 4, 5, 3, 4, 9.5]


def test_buffers_pools_and_slices(module: SourceModule, queue: cl.CommandQueue) -> None:
    copy, step = module.get_function("copy"), queue.device.mem_base_addr_align // 32
    pool = tools.MemoryPool(tools.ImmediateAllocator(queue))
    rows = cla.to_device(queue, floats(3 * step).reshape(3, step), allocator=pool)
    copy((1,), (step,), (rows[0], rows[2]))
    copy(rows[1], cla.zeros(queue, step, np.float32).data, block=step)
    assert list(rows.get()[:, 1]) == [2 * step + 1, 0, 2 * step + 1]
    for message, source in [("overlaps", rows), ("starts 4 bytes", rows[0, 1:2])]:
        with pytest.raises(ValueError, match=message):
            copy(rows[1], source, block=1)
    with pytest.raises(ValueError, match="contiguous"):
        copy(rows[:, 0], None, block=1)
    with pytest.raises(ValueError, match="aligned to 8 bytes"):
        module.get_function("scale")(rows[0, 1:], 0j, None, block=1)
    with pytest.raises(ValueError, match="another context"):
        copy(cl.Buffer(cl.Context([queue.device]), cl.mem_flags.READ_WRITE, 4), None, block=1)


def test_host_arrays(module: SourceModule) -> None:
    copy = module.get_function("copy")
    source, out, both = np.asfortranarray(floats(4).reshape(2, 2)) + 1, floats(4), floats(4)
    copy(Out(out), In(source), block=2)
    copy(InOut(both), In(source), block=2)
    copy(In(source), In(floats(4)), block=4)
    assert (list(out), list(both), source[0, 0]) == ([1, 3, 0, 0], [1, 3, 2, 3], 1)
    with pytest.raises(ValueError, match="contiguous"):
        Out(floats(4)[::2])
    with pytest.raises(ValueError, match="read-only"):
        Out(np.frombuffer(bytes(8)))


def test_one_output_in_two_arguments(module: SourceModule) -> None:
    copy, values = module.get_function("copy"), floats(2) + 1
    copy(InOut(values), In(values[1:]), block=1)
    assert list(values) == [2, 2]
    twice = SourceModule("__global__ void k(float* to, float* from) { *to = 2 * *from; }")
    twice.get_function("k")(InOut(values), InOut(values), block=1)
    assert list(values) == [4, 2]
    for other in [InOut(values[1:]), Out(values)]:
        with pytest.raises(ValueError, match="overlaps another"):
            copy(InOut(values), other, block=1)


def test_records_must_not_swap_members(module: SourceModule) -> None:
    scale, swapped = module.get_function("scale"), np.zeros(1, [("y", "f4"), ("x", "f4")])
    with pytest.raises(TypeError, match="argument z points to"):
        scale(InOut(swapped), 0j, None, block=1)
    with pytest.raises(TypeError, match="argument by takes"):
        scale(None, swapped[0], None, block=1)
