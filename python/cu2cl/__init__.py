"""Translates CUDA to OpenCL C, and runs CUDA source strings on PyOpenCL."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import VERSION as __version__
from .errors import (
    Diagnostic,
    DriverError,
    Error,
    KernelError,
    LaunchError,
    Location,
    TranslationError,
    TranslationWarning,
)
from .translation import Translation, translate

if TYPE_CHECKING:
    from .launch import In, InOut, Kernel, Out, SourceModule, default_queue
else:
    # NumPy and PyOpenCL take longer to import than the command takes to run.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'cu2cl' has no attribute '{name}'")
        return getattr(import_module(".launch", __name__), name)


__all__ = [
    "Diagnostic",
    "DriverError",
    "Error",
    "In",
    "InOut",
    "Kernel",
    "KernelError",
    "LaunchError",
    "Location",
    "Out",
    "SourceModule",
    "Translation",
    "TranslationError",
    "TranslationWarning",
    "__version__",
    "default_queue",
    "translate",
]
