"""The bytes of an argument that is passed by value."""

import math
import numbers
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..translation import Json
from .dtypes import DType, Types, holds


class Member(NamedTuple):
    """What was given for a pointer in a struct."""

    type: Json
    value: object
    place: str


class Value:
    """An argument in CUDA's layout. Its pointers are left as zeros, and listed by offset."""

    def __init__(self, types: Types, type_: Json, value: object, place: str) -> None:
        self.bytes = bytearray(types.dtype(type_).itemsize)
        self.pointers: dict[int, Member] = {}
        self._types = types
        self._write(type_, value, 0, place)

    def _write(self, type_: Json, value: object, offset: int, place: str) -> None:
        dtype = self._types.dtype(type_)
        if type_["kind"] == "pointer":
            self.pointers[offset] = Member(type_, value, place)
        elif dtype.kind != "V":
            self.bytes[offset : offset + dtype.itemsize] = _number(dtype, value, place)
        elif isinstance(value, np.ndarray | np.generic) and _is_image(value, dtype):
            self.bytes[offset : offset + dtype.itemsize] = value.tobytes()
        elif type_["kind"] == "array":
            element, length = type_["of"], type_["length"]
            for index, item in enumerate(_items(value, length, place, f"{length} elements")):
                start = offset + index * (dtype.itemsize // length)
                self._write(element, item, start, f"{place}[{index}]")
        else:
            struct = self._types.structs[type_["name"]]
            fields = self._types.fields(struct)
            for name, item in _members(struct, list(fields), value, place).items():
                field = fields[name]
                self._write(field["type"], item, offset + field["offset"], f"{place}.{name}")


def describe(value: object) -> str:
    """What a value is, for a message."""
    if isinstance(value, np.ndarray):
        return f"a NumPy array of {value.dtype} with shape {value.shape}"
    if isinstance(value, np.void):
        return f"a record of {value.dtype}"
    if isinstance(value, tuple | list):
        return f"a {type(value).__name__} of {len(value)}"
    return type(value).__name__


def _is_image(value: np.ndarray[Any, Any] | np.generic, dtype: DType) -> bool:
    return value.nbytes == dtype.itemsize and holds(value.dtype, dtype.base)


def _number(dtype: DType, value: object, place: str) -> bytes:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    if type(value) is dtype.type:
        return np.asarray(value).tobytes()
    if isinstance(value, np.bool_):
        value = bool(value)
    if dtype.kind == "f" and isinstance(value, numbers.Real):
        with np.errstate(over="ignore", under="ignore"):
            number = np.asarray(value, dtype)
        fits = bool(np.isfinite(number)) or not math.isfinite(value)
    elif dtype.kind != "f" and isinstance(value, numbers.Integral):
        least, most = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        fits = least <= int(value) <= most
        number = np.asarray(int(value) if fits else 0, dtype)
    else:
        wanted = "a real number" if dtype.kind == "f" else "an integer"
        raise TypeError(f"{place} is {dtype}: it takes {wanted}, not {describe(value)}")
    if not fits:
        raise OverflowError(f"{place} is {dtype}, which cannot hold {value}")
    return number.tobytes()


def _items(value: object, count: int, place: str, wanted: str) -> list[object]:
    if isinstance(value, np.ndarray) and value.ndim > 0 and len(value) == count:
        return list(value)
    if isinstance(value, tuple | list) and len(value) == count:
        return list(value)
    raise TypeError(f"{place} takes {wanted}, not {describe(value)}")


def _members(struct: Json, names: list[str], value: object, place: str) -> Mapping[str, object]:
    listed = ", ".join(names)
    if struct["is_union"]:
        if isinstance(value, Mapping) and len(value) == 1 and set(value) <= set(names):
            return value
        raise TypeError(f"{place} takes a dict with one of {listed}, or a record of its dtype")
    if isinstance(value, Mapping):
        if set(value) != set(names):
            given = ", ".join(map(str, value))
            raise TypeError(f"{place} has the members {listed}, and was given {given or 'none'}")
        return value
    if isinstance(value, complex | np.complexfloating) and len(names) == 2:
        value = (value.real, value.imag)
    wanted = f"a `{struct['name']}`: a tuple or dict of ({listed}), or a record of its dtype"
    return dict(zip(names, _items(value, len(names), place, wanted), strict=True))
