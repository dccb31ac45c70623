"""The one model file: a safetensors file of arrays, plus JSON for everything else. Loading runs no code.

A model's state is a nested dict or list of JSON values and NumPy arrays.
"""

import json
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np
import safetensors
import safetensors.numpy

from ..runtime import InputError, PathLike, atomic_path

State: TypeAlias = dict[str, Any]
Model = TypeVar("Model")

_HEADER = "annoport"
_DOCUMENT = "document"
_ARRAY = "$array"


def write_model(path: PathLike, kind: str, version: int, state: State) -> None:
    arrays: dict[str, Any] = {}

    def set_aside(array: Any) -> Any:
        if isinstance(array, np.generic):
            return array.item()
        arrays[name := f"a{len(arrays)}"] = np.ascontiguousarray(array)
        return {_ARRAY: [name]}

    document = json.dumps(state, default=set_aside, ensure_ascii=False, separators=(",", ":"))
    arrays[_DOCUMENT] = np.frombuffer(zlib.compress(document.encode()), np.uint8)
    # One metadata key only: safetensors writes several in a random order.
    header = json.dumps({"kind": kind, "version": version, "checksum": _checksum(arrays)})
    with atomic_path(path) as temporary:
        temporary.write_bytes(safetensors.numpy.save(arrays, {_HEADER: header}))


def read_model(
    path: PathLike, kind: str, version: int, restore: Callable[[State], Model], *, mapped: bool = False
) -> Model:
    """Read a model of this kind. `restore` builds it, and checks with `require` whatever a kernel will trust.

    If `mapped`, the arrays are views of the file, which processes share, rather than copies.
    """
    if not Path(path).is_file():
        raise InputError(path, "no such model file; check its name and folder")
    try:
        with safetensors.safe_open(Path(path), "numpy") as file:
            header = json.loads(file.metadata()[_HEADER])
            if header["kind"] != kind:
                raise InputError(path, f"holds a model for {header['kind']}, but this command needs one for {kind}")
            if header["version"] > version:
                raise InputError(path, f"has format version {header['version']}, from a newer annoport; upgrade")
            arrays = _map_arrays(path) if mapped else {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        require(_checksum(arrays) == header["checksum"], "the checksum differs")

        def put_back(value: State) -> Any:
            return arrays[value[_ARRAY][0]] if isinstance(value.get(_ARRAY), list) and len(value) == 1 else value

        return restore(json.loads(zlib.decompress(arrays[_DOCUMENT]), object_hook=put_back))
    except OSError as error:
        raise InputError(path, f"cannot be read: {error}") from None
    except (safetensors.SafetensorError, zlib.error, LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(path, f"is not an annoport model, or is damaged ({error}); copy or train it again") from None


def require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


def require_array(array: Any, dtype: type, *shape: int | None, below: int | None = None) -> Any:
    """The array, if it has this type and shape (None is any size), is finite, and holds indices `below` a size."""
    require(array.dtype == dtype and array.ndim == len(shape), "an array has the wrong type")
    require(all(size in (None, own) for size, own in zip(shape, array.shape, strict=True)), "an array's size is wrong")
    if array.dtype == np.float16:  # NumPy is slow at these, so look at the exponent's bits.
        require((array.view(np.uint16) & 0x7FFF).max(initial=0) < 0x7C00, "a number is not finite")
    elif array.dtype.kind == "f":
        require(np.isfinite([array.min(initial=0), array.max(initial=0)]).all(), "a number is not finite")
    elif below is not None and array.size:
        require(array.min() >= 0 and array.max() < below, "an index is out of range")
    return array


def _map_arrays(path: PathLike) -> dict[str, Any]:
    """The arrays of a file whose layout safetensors has checked. It can only copy them itself."""
    # Copy-on-write makes them writable, and so of the same type to Numba as the arrays of a model just trained.
    data = np.asarray(np.memmap(path, mode="c"))
    start = 8 + int(data[:8].view("<u8")[0])
    arrays = {}
    for name, entry in json.loads(data[8:start].tobytes()).items():
        if name != "__metadata__":
            first, last = entry["data_offsets"]
            kind = entry["dtype"]
            dtype = "?" if kind == "BOOL" else f"<{kind[0].lower()}{int(kind[1:]) // 8}"
            arrays[name] = data[start + first : start + last].view(dtype).reshape(entry["shape"])
            require(arrays[name].flags.aligned, "an array is misplaced")
    return arrays


def _checksum(arrays: dict[str, Any]) -> int:
    checksum = 0
    for name in sorted(arrays):
        checksum = zlib.crc32(arrays[name].reshape(-1).view(np.uint8), checksum)
    return checksum
