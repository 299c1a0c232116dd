"""Names, variables, failures, and the rest that the manifest asks of a host."""

import gc
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
import pytest

from cu2cl import InOut, KernelError, LaunchError, Out, SourceModule

KERNELS = Path(__file__).parents[2] / "tests/bindings/kernels"


def test_kernels_have_their_cxx_names() -> None:
    module = SourceModule(
        """namespace n { template <class T, int N = 3> __global__ void fill(T* p) { *p = N; } }
           extern "C" __global__ void kernel(unsigned* p) { *p = 1; }""",
        name_expressions=["n::fill<unsigned>", "n::fill<int, 2 + 2>"],
    )
    out = np.zeros(1, np.int32)
    names = {
        "n::fill<unsigned>": 3,
        "n::fill<unsigned int,3>": 3,
        "n::fill<int, 4>": 4,
        "n::fill<int, 8 / 2>": 4,
        "n::fill<unsigned int>": 3,
        "kernel": 1,
    }
    for name, value in names.items():
        module.get_function(name)(Out(out), block=1)
        assert out[0] == value
    with pytest.raises(LookupError, match="`n::fill<int, 4>`.*name_expressions"):
        module.get_function("n::fill<float>")


def test_variables_are_arrays_that_outlive_their_module() -> None:
    module = SourceModule(
        """namespace n { __constant__ float weights[2][2] = {{1, 2}, {3, 4}}; }
           __device__ float total; __device__ float* target = &total;
           __global__ void add() { atomicAdd(target, n::weights[1][threadIdx.x]); }"""
    )
    weights, total = module.get_global("n::weights"), module.get_global("total")
    module.get_function("add")(block=2)
    weights.set(weights.get() * 10)
    module.get_function("add")(block=2)
    with pytest.raises(LookupError, match="`n::weights`"):
        module.get_global("weight")
    del module
    gc.collect()
    assert (weights.shape, total.shape, total.get().item()) == ((2, 2), (), 77)


def test_a_failed_assertion_is_raised_once() -> None:
    module = SourceModule((KERNELS / "needs.cu").read_text(), name="needs.cu")
    insist = module.get_function("insist")
    with pytest.raises(KernelError, match="`insist` failed: needs.cu:9: assertion `value > 0`"):
        insist(0, block=1)
    insist(1, block=1)
    insist(0, block=1, wait=False, stream=cl.CommandQueue(module.queue.context))
    with pytest.raises(KernelError, match="assertion"):
        module.synchronize()
    module.synchronize()

    denormal = np.array([2.0**-70], np.float32)
    module.get_function("square")(InOut(denormal), block=1)
    assert denormal[0] == 2.0**-140


def test_resumable_threads_park_and_wait_for_other_queues(queue: cl.CommandQueue) -> None:
    module = SourceModule((KERNELS / "waits.cu").read_text(), options=["--resumable"])
    turns = np.zeros(4, np.int32)
    module.get_function("relay")(InOut(turns), grid=3, block=4, shared=16)
    assert list(turns) == [3, 23, 13, 3]
    with pytest.raises(KernelError, match="deadlock"):
        module.get_function("stick")(block=2)

    flag = cla.zeros(queue, 2, np.int32)
    queue.finish()
    module.get_function("await_flag")(flag.data, block=1, wait=False)
    module.get_function("raise_flag")(flag.data, block=1, stream=cl.CommandQueue(queue.context))
    module.synchronize()
    assert list(flag.get()) == [1, 7]


def test_warps_doubles_and_dynamic_shared_memory() -> None:
    module = SourceModule(
        """__global__ void sum(double* out) {
               extern __shared__ double sums[];
               double value = threadIdx.x + 1e-12;
               for (int step = 16; step; step /= 2) value += __shfl_down_sync(~0u, value, step);
               if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = value;
               __syncthreads();
               if (threadIdx.x == 0) *out = sums[0] + sums[1];
           }"""
    )
    out = np.zeros(1)
    module.get_function("sum")((1,), (64,), (Out(out),), shared_mem=16)
    assert abs(out[0] - (2016 + 64e-12)) < 2e-12


def test_pointers_that_must_be_distinct(queue: cl.CommandQueue) -> None:
    module = SourceModule(
        """__device__ int counts[2];
           __global__ void k(int* keys) {
               int at = 0;
               while (atomicCAS(keys + at, 0, 1)) at = (at + 1) % 2;
               atomicExch(counts + at, 7);
           }"""
    )
    module.get_function("k")(cla.zeros(queue, 2, np.int32), block=1)
    assert list(module.get_global("counts").get()) == [7, 0]
    with pytest.raises(LaunchError, match="overlaps the variable counts"):
        module.get_function("k")(module.get_global("counts"), block=1)


def test_a_launch_follows_the_work_on_its_arrays(queue: cl.CommandQueue) -> None:
    step = SourceModule("__global__ void step(int* n, int digit) { *n = *n * 10 + digit; }")
    number, gate = cla.zeros(queue, 1, np.int32), cl.UserEvent(queue.context)
    number.add_event(gate)
    step.get_function("step")(number, 1, block=1)
    step.get_function("step")(number, 2, block=1, stream=cl.CommandQueue(queue.context))
    gate.set_status(cl.command_execution_status.COMPLETE)
    assert list(number.get()) == [12]


def test_launches_and_the_host_take_turns_with_a_variable(queue: cl.CommandQueue) -> None:
    module = SourceModule("__device__ int n; __global__ void k() { n = n * 10 + 2; }")
    gate = cl.UserEvent(queue.context)
    one: Any = cla.to_device(queue, np.ones((), np.int32))
    variable: Any = module.get_global("n")
    variable.add_event(cl.enqueue_copy(queue, variable.data, one.data, wait_for=[gate]))
    module.get_function("k")(block=1, stream=cl.CommandQueue(queue.context))
    gate.set_status(cl.command_execution_status.COMPLETE)
    assert module.get_global("n").get() == 12


def test_forgetting_dynamic_shared_memory_is_warned_of() -> None:
    module = SourceModule(
        "__global__ void k(int* p) { extern __shared__ int s[]; if (p) *p = *s; }"
    )
    with pytest.warns(RuntimeWarning, match="no `shared`"):
        module.get_function("k")(None, block=1)


def test_a_queue_must_be_of_the_modules_context(queue: cl.CommandQueue) -> None:
    kernel = SourceModule("__global__ void k() {}", queue=queue).get_function("k")
    with pytest.raises(ValueError, match="another context"):
        kernel(block=1, stream=cl.CommandQueue(cl.Context([queue.device])))
