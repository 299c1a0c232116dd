"""The kernels of PyCUDA's examples, unchanged, against NumPy.

`PYCUDA_EXAMPLES` names the folder `examples` of its source distribution.
"""

import ast
import os
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pyopencl.tools import SVMAllocator

from cu2cl import In, InOut, Kernel, Out, SourceModule


def kernel(example: str, name: str, **blanks: int) -> Kernel:
    """From the first string in an example that has a kernel."""
    (path,) = Path(os.environ["PYCUDA_EXAMPLES"]).rglob(f"{example}.py")
    nodes = [it for it in ast.walk(ast.parse(path.read_text())) if isinstance(it, ast.Constant)]
    texts = [str(it.value) for it in sorted(nodes, key=lambda it: it.lineno)]
    source = next(text for text in texts if "__global__" in text)
    return SourceModule(source % blanks if blanks else source).get_function(name)


def random(*shape: int) -> Any:
    return np.random.default_rng(shape).random(shape, np.float32)


def test_hello() -> None:
    (a, b), product = random(2, 400), np.empty(400, np.float32)
    kernel("hello_gpu", "multiply_them")(Out(product), In(a), In(b), block=(400, 1, 1), grid=(1, 1))
    assert_array_equal(product, a * b)


def test_demo(queue: cl.CommandQueue) -> None:
    a = cla.to_device(queue, random(4, 4))
    kernel("demo", "doublify")(a, block=(4, 4, 1), grid=(1, 1), shared=0)
    assert_array_equal(a.get(), 2 * random(4, 4))


def test_struct(queue: cl.CommandQueue) -> None:
    double = kernel("demo_struct", "double_array")
    allocator = SVMAllocator(queue.context, queue=queue)
    arrays: Any = [cla.to_device(queue, random(size), allocator=allocator) for size in (3, 40)]
    records = [(it.size, 0, it.data.svm_ptr) for it in arrays]
    operations = np.array(records, double.module.dtype("DoubleOperation"))
    double(In(operations), block=(32, 1, 1), grid=(2, 1), reaching=arrays)
    for array in arrays:
        assert_array_equal(array.get(), 2 * random(array.size))


def test_grey() -> None:
    colours, grey = random(3, 4096), np.empty(4096, np.float32)
    convert = kernel("simple_rgb2gray", "rgb2gray")
    convert(Out(grey), *map(In, colours), block=(1024, 1, 1), grid=(4, 1, 1))
    assert_allclose(grey, np.array([0.299, 0.587, 0.114]) @ colours, rtol=1e-6)


def test_sines() -> None:
    a, out = random(256), np.empty(256, np.float32)
    gpusin = kernel("simple_speed_test", "gpusin")
    gpusin(Out(out), In(a), np.int32(3), grid=(2, 1), block=(128, 1, 1))
    assert_allclose(out, np.sin(np.sin(np.sin(a))), rtol=1e-5)


def test_transpose() -> None:
    a, out = random(32, 48), np.empty((48, 32), np.float32)
    transpose = kernel("matrix_transpose", "transpose", block_size=16)
    transpose(Out(out), In(a), 48, 32, grid=(3, 2), block=(16, 16, 1))
    assert_array_equal(out, a.T)


def test_arithmetic() -> None:
    a = random(100)
    normalise = kernel("arithmetic_example", "func")
    normalise(InOut(a), np.uint32(100), np.float32(0.25), np.uint32(3), block=(64, 1, 1), grid=2)
    assert_array_equal(a, (random(100) - np.float32(0.25)) / 3)


def test_distances() -> None:
    a = np.arange(64, dtype=np.int32)
    diffusion = kernel("manhattan_distance_for_2D_array", "diffusion")
    diffusion(InOut(a), 8, 8, 1.0, 2.0, 3.0, block=(4, 4, 1), grid=(2, 2))
    assert_array_equal(a, 3 * np.arange(64) - 6)


@pytest.mark.parametrize(("example", "tile"), [("matrixmul_simple", 16), ("matrixmul_tiled", 4)])
def test_matrix_products(example: str, tile: int) -> None:
    (a, b), c = random(2, 16, 16), np.empty((16, 16), np.float32)
    multiply = kernel(example, "MatrixMulKernel", MATRIX_SIZE=16, BLOCK_SIZE=tile)
    multiply(In(a), In(b), Out(c), grid=(16 // tile, 16 // tile), block=(tile, tile, 1))
    assert_allclose(c, a @ b, rtol=1e-5)


def test_game_of_life() -> None:
    cells, after = (random(32, 32) < 0.4).astype(np.int32), np.empty((32, 32), np.int32)
    kernel("game_of_life", "step")(In(cells), Out(after), block=(16, 16, 1), grid=(2, 2, 1))
    near = sum(np.roll(cells, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1)) - cells
    assert_array_equal(after, (near == 3) | (near == 2) & (cells == 1))


def test_printf(capfd: pytest.CaptureFixture[str]) -> None:
    kernel("using_printf", "say_hi")(block=(2, 2, 1))
    lines = sorted(capfd.readouterr().out.splitlines())
    assert lines == ["I am 0.0", "I am 0.1", "I am 1.0", "I am 1.1"]


def test_function_templates() -> None:
    a = random(8)
    kernel("c++_function_templates", "func")(InOut(a), np.uint32(8), block=(16, 1, 1))
    assert_array_equal(a, random(8) + 1)


def test_concurrency(queue: cl.CommandQueue) -> None:
    double = kernel("kernel_concurrency", "my_kernel")
    arrays = [cla.to_device(queue, random(size)) for size in (32, 64)]
    for array in arrays:
        double(array, block=(array.size, 1, 1), stream=cl.CommandQueue(queue.context))
    for array in arrays:
        assert_array_equal(array.get(), 2 * random(array.size))
