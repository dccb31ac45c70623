"""The one model file: a safetensors file of arrays, plus JSON for everything else. Loading runs no code.

A model's state is a nested dict or list of JSON values and NumPy arrays.
"""

import json
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np
import safetensors
import safetensors.numpy

from ..corpus.soundness import are_offsets
from ..runtime import AnnoportError, InputError, PathLike, atomic_path
from .declared_types import LARGEST, check_declared_types

State: TypeAlias = dict[str, Any]
Model = TypeVar("Model")

_HEADER = "annoport"
_DOCUMENT = "document"
_ARRAY = "$array"
# The JSON may be this large, plus so many times the size of the file. A file cannot then be small and fill the memory.
_FREE_BYTES, _MOST_EXPANSION = 2**22, 20
_HALF_A_CHARACTER = re.compile(r"\\u[dD][89a-fA-F]")


def write_model(path: PathLike, kind: str, version: int, state: State) -> None:
    arrays: dict[str, Any] = {}

    def set_aside(array: Any) -> Any:
        if isinstance(array, np.generic):
            return array.item()
        arrays[name := f"a{len(arrays)}"] = np.ascontiguousarray(array)
        return {_ARRAY: [name]}

    document = json.dumps(state, default=set_aside, ensure_ascii=False, separators=(",", ":"))
    with atomic_path(path) as temporary:
        packed = zlib.compress(encoded := document.encode())
        if len(encoded) > _room(len(packed) + sum(array.nbytes for array in arrays.values())):
            packed = zlib.compress(encoded, 0)
        arrays[_DOCUMENT] = np.frombuffer(packed, np.uint8)
        # One metadata key only: safetensors writes several in a random order.
        header = json.dumps({"kind": kind, "version": version, "checksum": _checksum(arrays)})
        temporary.write_bytes(safetensors.numpy.save(arrays, {_HEADER: header}))


def read_model(
    path: PathLike, kind: str, version: int, restore: Callable[[State], Model], *, mapped: bool = False
) -> Model:
    """Read a model of this kind. `restore` builds it, and checks with `require` whatever a kernel will trust.

    The plain values in the result are then checked against the types that its classes declare.
    If `mapped`, the arrays are views of the file, which processes share, rather than copies.
    """
    with _reading(path):
        with safetensors.safe_open(Path(path), "numpy") as file:
            header = _header(file)
            if header["kind"] != kind:
                raise InputError(path, f"holds a model for {header['kind']}, but this command needs one for {kind}")
            if header["version"] > version:
                raise InputError(path, f"has format version {header['version']}, from a newer annoport; upgrade")
            arrays = _map_arrays(path) if mapped else {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        require(_checksum(arrays) == header["checksum"], "the checksum differs")

        def put_back(value: State) -> Any:
            """Each array serves once, so that no file can ask for the same work again and again."""
            return arrays.pop(value[_ARRAY][0]) if isinstance(value.get(_ARRAY), list) and len(value) == 1 else value

        document = _unpacked(arrays.pop(_DOCUMENT), _room(Path(path).stat().st_size))
        with np.errstate(all="ignore"):  # Checks may compute with numbers that they then refuse.
            model = restore(json.loads(document, object_hook=put_back))
        check_declared_types(model)
        return model


def kind_of(path: PathLike) -> str:
    """What a model file says that it holds."""
    with _reading(path), safetensors.safe_open(Path(path), "numpy") as file:
        return _header(file)["kind"]


def _header(file: Any) -> State:
    require(_HEADER in (file.metadata() or {}), "it holds another program's tensors")
    header = json.loads(file.metadata()[_HEADER])
    require(re.fullmatch(r"[a-z ]{1,40}", header["kind"]) and type(header["version"]) is int, "its header is malformed")
    return header


@contextmanager
def _reading(path: PathLike) -> Iterator[None]:
    try:
        if not Path(path).is_file():
            raise InputError(path, "no such model file; check its name and folder")
        yield
    except OSError as error:
        raise InputError(path, f"cannot be read: {error}") from None
    except (AnnoportError, ImportError, MemoryError):
        raise
    except Exception as error:  # Values of the wrong shape fail in too many ways to list.
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        problem = f"is not an annoport model, or is damaged ({cause[:200]}); copy or train it again"
        raise InputError(path, problem) from None


def require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


def require_array(array: Any, dtype: type, *shape: int | None, below: int | None = None) -> Any:
    """The array, if it has this type and shape (None is any size), no huge number, and indices `below` a size."""
    typed = isinstance(array, np.ndarray) and array.dtype == dtype and array.ndim == len(shape)
    require(typed, "an array has the wrong type")
    require(all(size in (None, own) for size, own in zip(shape, array.shape, strict=True)), "an array's size is wrong")
    if array.dtype == np.float16:  # NumPy is slow at these, so look at the exponent's bits.
        require((array.view(np.uint16) & 0x7FFF).max(initial=0) < 0x7C00, "a number is not finite")
    elif array.dtype.kind == "f":
        require(array.min(initial=0) >= -LARGEST and array.max(initial=0) <= LARGEST, "a number is huge or not finite")
    elif below is not None and array.size:
        require(array.min() >= 0 and array.max() < below, "an index is out of range")
    return array


def require_offsets(offsets: Any, dtype: type, groups: int | None, total: int) -> Any:
    """The array, if it divides `total` items among that many groups (None is any number)."""
    require_array(offsets, dtype, None if groups is None else groups + 1)
    require(are_offsets(offsets, total), "offsets are out of order or range")
    return offsets


def require_labels(labels: Any) -> Any:
    """The labels, if each can be written as a cell of a line."""
    require(isinstance(labels, list) and labels and all(labels), "labels are missing")
    require(not set("\t\n\r\0").intersection("".join(labels)), "a label has a tab or a line break")
    return labels


def _room(file_size: int) -> int:
    return _FREE_BYTES + _MOST_EXPANSION * file_size


def _unpacked(packed: Any, room: int) -> str:
    unpacker = zlib.decompressobj()
    data = unpacker.decompress(packed, room + 1)
    require(unpacker.eof and len(data) <= room, "its text is cut short, or unpacks to too much")
    document = data.decode()
    require(not ("\\u" in document and _HALF_A_CHARACTER.search(document.replace("\\\\", "_"))), "a text is malformed")
    return document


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
