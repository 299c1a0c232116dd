"""The tests run against the installed wheel; `.ci/python` builds it."""

import pyopencl as cl
import pytest

import cu2cl


@pytest.fixture
def queue() -> cl.CommandQueue:
    return cu2cl.default_queue()
