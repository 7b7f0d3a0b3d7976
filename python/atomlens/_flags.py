"""Keyword arguments as flags, and arrays as the keys on standard input."""

import os
from collections.abc import Iterable, Mapping
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from ._errors import BadInput

_REPEATED = {"over", "output", "include", "define", "nvcc"}
_OUR_OWN = {"json", "csv", "rows", "html", "help"}
_PARTS = {"keys": ("row", "column"), "values": ("value_row", "value_column")}
TYPES = {
    "float16": "f16",
    "bfloat16": "bf16",
    "float32": "f32",
    "float64": "f64",
    "int32": "i32",
    "uint32": "u32",
    "int64": "i64",
    "uint64": "u64",
}


def _is_many(value: object) -> bool:
    single = isinstance(value, str | bytes) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not single


def _word(value: Any) -> str:
    if _is_many(value):
        return ",".join(map(_word, value))
    if isinstance(value, bytes | os.PathLike):
        return os.fsdecode(value)
    return str(value.item() if hasattr(value, "item") else value)


def flags_of(keywords: Mapping[str, Any]) -> list[str]:
    flags = []
    for name, value in keywords.items():
        flag = "--" + name.replace("_", "-")
        if name in _OUR_OWN:
            raise BadInput(f"{flag}: a result has every form; see help(atomlens.Study)")
        if isinstance(value, Mapping):
            value = [f"{key}={_word(each)}" for key, each in value.items()]
        if value is None or isinstance(value, bool | np.bool_):
            flags += [flag] if value else []
            continue
        for word in map(_word, value if name in _REPEATED and _is_many(value) else [value]):
            flags += [f"{flag}={word}"] if word else [flag, ""]  # one word may start with a dash
    return flags


def _name_of(dtype: Any) -> str:
    """Of a type of NumPy's or PyTorch's."""
    return str(getattr(dtype, "__name__", getattr(dtype, "name", dtype))).removeprefix("torch.")


def _is_bfloat16(numbers: Any) -> bool:
    return _name_of(getattr(numbers, "dtype", "")) == "bfloat16"


def _array_of(name: str, numbers: Any) -> NDArray[Any]:
    if isinstance(numbers, np.ma.MaskedArray) and np.any(numbers.mask):
        raise BadInput(f"{name}: some are masked; pass those that are not")
    if hasattr(numbers, "columns"):
        raise BadInput(f'{name}: give one column of the table, as in frame["dst"]')
    if hasattr(numbers, "detach"):
        numbers = numbers.detach().cpu()
    elif hasattr(numbers, "__cuda_array_interface__") and hasattr(numbers, "get"):
        numbers = numbers.get()
    if _is_bfloat16(numbers):  # .npy lacks it, and f32 holds it exactly
        numbers = numbers.float() if hasattr(numbers, "detach") else numbers.astype(np.float32)
    try:
        array = np.asarray(numbers)
    except ValueError as error:
        raise BadInput(f"{name}: {error}") from None
    if array.dtype.kind not in "biuf":
        raise BadInput(
            f"{name}: give an array of real numbers, as numpy.fromiter(..., 'int64') makes; "
            f"this {type(numbers).__name__} gives one of {array.dtype}"
        )
    return array


def with_arrays_in(stdin: IO[bytes], keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Writes those of `keys` and `values` that are no file's name, and names `stdin` instead."""
    if keywords.get("keys", "") is None:
        raise BadInput("keys: is None, as a traced site's are when the study lacks its key folder")
    given = {name: value for name, value in keywords.items() if value is not None}
    if "type" in given:
        given["type"] = TYPES.get(_name_of(given["type"]), _name_of(given["type"]))
    arrays: dict[str, Any] = {
        name: _array_of(name, given[name])
        for name in ("keys", "values")
        if name in given and not isinstance(given[name], str | bytes | os.PathLike)
    }
    if not arrays:
        return given
    # Those flags count from 1, and Python from 0.
    for name in arrays:
        if part := next((each for each in _PARTS[name] if each in given), None):
            raise BadInput(f"{part}: is for files; index the array instead, as in {name}=edges[1]")
    if "values" in arrays:
        dtype = "bfloat16" if _is_bfloat16(given["values"]) else arrays["values"].dtype.name
        given.setdefault("type", TYPES.get(dtype))
    if len(arrays) == 1:
        np.save(stdin, *arrays.values())
    else:
        np.savez(stdin, **arrays)
        given |= {"column": "keys", "value_column": "values"}
    stdin.seek(0)
    return {"stdin_name": "array", **given, **dict.fromkeys(arrays, "-")}
