"""PyOpenCL's queues, as the launcher's streams."""

import os
from collections import deque
from collections.abc import Iterable
from functools import cache
from threading import Lock

import pyopencl as cl

from .. import _native


@cache
def default_queue() -> cl.CommandQueue:
    """The queue of modules that are given none. `PYOPENCL_CTX` chooses its device."""
    return cl.CommandQueue(cl.create_some_context(interactive=False))


@cache
def load_opencl() -> None:
    """Makes the launcher call the OpenCL library that PyOpenCL calls, which may be its own copy."""
    name = "OPENCL_DYLIB_PATH"
    earlier = os.environ.get(name)
    # A search for a symbol in a library goes on in those that it is linked with.
    os.environ[name] = cl._cl.__file__
    try:
        _native.load_opencl()
    finally:
        if earlier is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = earlier


class VariableEvents:
    """Orders launches and the host's work on a variable. Launches may overlap one another."""

    def __init__(self) -> None:
        self.all: list[cl.Event] = []
        """The `events` of every array that shows the variable."""
        self._launches: dict[int, cl.Event] = {}

    def of_host(self) -> list[cl.Event]:
        return [event for event in self.all if event not in self._launches.values()]

    def add_launch(self, queue: cl.CommandQueue, event: cl.Event) -> None:
        earlier = self._launches.get(queue.int_ptr)
        self._launches[queue.int_ptr] = event
        self.all[:] = [*(it for it in self.all if it is not earlier), event]


class Stream:
    """One module's launches on one queue."""

    def __init__(self, queue: cl.CommandQueue) -> None:
        self.queue = queue
        self._running: deque[tuple[cl.Event, object]] = deque()
        self._lock = Lock()
        if queue.properties & cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE:
            raise ValueError("the queue must run its commands in order, as a CUDA stream does")
        self.native = _native.Stream(queue.int_ptr)

    def follow(self, events: Iterable[cl.Event]) -> None:
        """Makes all later commands wait for these."""
        if elsewhere := [event for event in events if event.command_queue != self.queue]:
            cl.enqueue_barrier(self.queue, wait_for=elsewhere)

    def mark(self, memory: object) -> cl.Event:
        """The end of all that is queued. Until then `memory` is kept: a pool would hand it out."""
        event = cl.enqueue_marker(self.queue)
        self._running.append((event, memory))
        self._forget_ended()
        return event

    def synchronize(self) -> None:
        try:
            self.native.synchronize()
        finally:
            self._forget_ended()

    def _forget_ended(self) -> None:
        complete = cl.command_execution_status.COMPLETE
        with self._lock:
            while self._running and self._running[0][0].command_execution_status <= complete:
                self._running.popleft()

    def __del__(self) -> None:
        if self._running:
            self.queue.finish()
