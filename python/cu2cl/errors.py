"""Diagnostics, and what is raised."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Location:
    """A stretch of one line. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    end_column: int


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning. `str` gives it as the command prints it, with source lines."""

    severity: Literal["error", "warning"]
    code: str
    """The stable name of its kind, which `cu2cl explain` takes."""
    message: str
    location: Location | None
    help: str
    """A way round."""
    rendered: str

    def __str__(self) -> str:
        return self.rendered.rstrip()


class Error(Exception):
    """The base of cu2cl's own exceptions."""


class TranslationError(Error):
    """The CUDA cannot be translated. `diagnostics` has all its errors, and its warnings."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class TranslationWarning(UserWarning):
    """The CUDA translates, with the warning `diagnostic`."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic


class DriverError(Error):
    """The driver cannot build the OpenCL C, or has failed in another way."""


class LaunchError(Error):
    """A launch does not suit its kernel or the device. The kernel was not queued."""


class KernelError(Error):
    """A kernel has failed an `assert`, reached a `__trap` or been found in a deadlock."""
