"""From a string of CUDA to OpenCL C."""

import json
import os
import shlex
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import _native
from .errors import Diagnostic, Location, TranslationError, TranslationWarning

Json = dict[str, Any]
Folders = Iterable[str | os.PathLike[str]]

DEFAULT_NAME = "kernel.cu"

# The help of these names the command's options.
ABOUT_INSTANCES = {"no-instance", "no-kernel-found", "unknown-instance"}
INSTANCES_HELP = "from Python, list the instances that you want in `name_expressions`"


@dataclass(frozen=True)
class Translation:
    """The OpenCL C, and what a host needs to know to use it."""

    opencl: str
    manifest: Json
    """As `--manifest` writes it."""
    warnings: tuple[Diagnostic, ...]
    dependencies: tuple[Path, ...]
    """Every file that was read."""
    _inner: _native.Translation = field(repr=False, compare=False)


def translate(
    source: str,
    *,
    options: str | Iterable[str] | None = None,
    include_dirs: Folders = (),
    name_expressions: Iterable[str] = (),
    name: str = DEFAULT_NAME,
) -> Translation:
    """Translates `source` as if it were the file `name`, or raises `TranslationError`.

    `options` are the command's or nvcc's, such as `-DTILE=16` and `--use_fast_math`.
    `name_expressions` are the instances of kernel templates that are wanted, such as `sum<float>`.
    """
    words = option_words(options, include_dirs) + instance_words(name_expressions)
    return warn_of(translate_quietly(name, source, words))


def option_words(options: str | Iterable[str] | None, include_dirs: Folders) -> list[str]:
    words = shlex.split(options) if isinstance(options, str) else list(options or ())
    folders = [include_dirs] if isinstance(include_dirs, str | os.PathLike) else include_dirs
    return words + [word for folder in folders for word in ("-I", os.fspath(folder))]


def instance_words(name_expressions: Iterable[str]) -> list[str]:
    instances = [name_expressions] if isinstance(name_expressions, str) else name_expressions
    return [f"--instantiate={instance}" for instance in instances]


def translate_quietly(name: str, source: str, words: list[str]) -> Translation:
    native, text = _native.translate(name, source, words)
    diagnostics = tuple(map(_diagnostic, json.loads(text)))
    if native is None:
        raise TranslationError(diagnostics)
    manifest = json.loads(native.manifest())
    return Translation(native.opencl(), manifest, diagnostics, tuple(native.dependencies()), native)


def warn_of(translation: Translation) -> Translation:
    """Issues its warnings, in the name of the caller's caller."""
    for diagnostic in translation.warnings:
        warnings.warn(TranslationWarning(diagnostic), stacklevel=3)
    return translation


def _diagnostic(data: Json) -> Diagnostic:
    location = data["location"] and Location(**data["location"])
    if data["code"] in ABOUT_INSTANCES:
        data["rendered"] = f"{data['rendered'].rstrip()}\n  = help: {INSTANCES_HELP}"
        data["help"] = INSTANCES_HELP
    return Diagnostic(
        data["severity"], data["code"], data["message"], location, data["help"], data["rendered"]
    )
