"""Runs translations on PyOpenCL.

The launcher in `cu2cl._native` follows the manifest. This package turns Python's arguments into
the bytes and handles that it takes.
"""

from .kernel import Kernel
from .memory import In, InOut, Out
from .module import SourceModule
from .stream import default_queue

__all__ = ["In", "InOut", "Kernel", "Out", "SourceModule", "default_queue"]
