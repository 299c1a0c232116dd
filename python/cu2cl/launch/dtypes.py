"""The manifest's types as NumPy's, and which arrays hold which."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from ..translation import Json

DType = np.dtype[Any]

SCALARS = {
    "bool": "?",
    "char": "i1",
    "uchar": "u1",
    "short": "i2",
    "ushort": "u2",
    "int": "i4",
    "uint": "u4",
    "long": "i8",
    "ulong": "u8",
    "half": "f2",
    "float": "f4",
    "double": "f8",
}


class Types:
    """The types of one manifest."""

    def __init__(self, manifest: Json) -> None:
        self.structs: dict[str, Json] = {struct["name"]: struct for struct in manifest["structs"]}
        self._dtypes: dict[str, DType] = {"__half": np.dtype(np.float16)}

    def dtype(self, type_: Json) -> DType:
        match type_["kind"]:
            case "scalar":
                return np.dtype(SCALARS[type_["name"]])
            case "pointer":
                return np.dtype(np.uint64)
            case "array":
                element = self.dtype(type_["of"])
                return np.dtype((element.base, (type_["length"], *element.shape)))
            case _:
                if type_["name"] not in self._dtypes:
                    self._dtypes[type_["name"]] = self._record(self.structs[type_["name"]])
                return self._dtypes[type_["name"]]

    def pointee(self, pointer: Json) -> DType | None:
        """What a pointer points to, unless that is `void` or a class whose members nothing uses."""
        target = pointer["to"]
        if target["kind"] == "struct" and not self.structs.get(target["name"], {}).get("fields"):
            return None
        return None if target["kind"] == "void" else self.dtype(target).base

    def alignment(self, type_: Json) -> int:
        match type_["kind"]:
            case "void":
                return 1
            case "array":
                return self.alignment(type_["of"])
            case "struct":
                return int(self.structs.get(type_["name"], {}).get("alignment", 1))
            case _:
                return self.dtype(type_).itemsize

    def fields(self, struct: Json) -> dict[str, Json]:
        """By names that differ, which those of bases and anonymous members need not."""
        named: dict[str, Json] = {}
        for field in struct["fields"]:
            name = field["name"] or "anonymous"
            while name in named:
                name += "_"
            named[name] = field
        return named

    def _record(self, struct: Json) -> DType:
        fields = self.fields(struct)
        return np.dtype(
            {
                "names": list(fields),
                "formats": [self.dtype(field["type"]) for field in fields.values()],
                "offsets": [field["offset"] for field in fields.values()],
                "itemsize": struct["size"],
            }
        )


@lru_cache(maxsize=1024)
def holds(given: DType, wanted: DType) -> bool:
    """Whether a kernel that takes an array of `given` for one of `wanted` finds the same numbers.

    Signs do not count. Floats may stand for `float4`, and complex numbers for floats or `float2`.
    """
    if given.kind == "V" and given.names is None:
        return given.itemsize == wanted.itemsize
    own, other = set(_numbers(given, 0)), set(_numbers(wanted, 0))
    if given.names is not None and wanted.names is not None:
        # Either may name padding, or more members of a union.
        is_alike = given.itemsize == wanted.itemsize and (own <= other or other <= own)
        return is_alike and _names_agree(given, wanted)
    kinds = {(kind, size) for _, kind, size in own | other}
    if len(kinds) != 1:
        return False
    ((_, size),) = kinds
    return len(own) * size == given.itemsize and len(other) * size == wanted.itemsize


def _names_agree(first: DType, second: DType) -> bool:
    """Whether the members that both name lie in the same places, at any depth."""
    if first.fields is None or second.fields is None:
        return True
    pairs = [(first.fields[it], second.fields[it]) for it in first.fields if it in second.fields]
    return all(a[1] == b[1] and _names_agree(a[0].base, b[0].base) for a, b in pairs)


def _numbers(dtype: DType, offset: int) -> Iterator[tuple[int, str, int]]:
    """The offset, kind and size of each number in it."""
    if dtype.fields is not None:
        for field in dtype.fields.values():
            yield from _numbers(field[0], offset + field[1])
    elif dtype.shape:
        for start in range(0, dtype.itemsize, max(dtype.base.itemsize, 1)):
            yield from _numbers(dtype.base, offset + start)
    else:
        size = {"c": dtype.itemsize // 2, "S": 1}.get(dtype.kind, dtype.itemsize)
        kind = {"b": "i", "u": "i", "S": "i", "c": "f"}.get(dtype.kind, dtype.kind)
        for start in range(0, dtype.itemsize, max(size, 1)):
            yield offset + start, kind if dtype.isnative else "swapped", size
