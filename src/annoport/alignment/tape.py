"""An array that moves to a temporary file once it is large."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..runtime.arrays import Ints, offsets_of
from ..runtime.spool import ScratchFile

_TAPE_MEMORY = 2**24  # Bytes.


class Tape:
    """An array that grows at its end, and is read in ranges."""

    def __init__(self, dtype: DTypeLike) -> None:
        self._dtype, self._length = np.dtype(dtype), 0
        self._memory: bytearray | None = bytearray()
        self._file = ScratchFile()

    def __len__(self) -> int:
        return self._length

    def append(self, values: NDArray[Any]) -> None:
        data = np.ascontiguousarray(values, self._dtype).data
        self._length += len(values)
        if self._memory is not None and len(self._memory) + data.nbytes <= _TAPE_MEMORY:
            self._memory += data
        else:
            with self._file.at(None) as file:
                file.writelines([self._memory or b"", data])
            self._memory = None

    def read(self, starts: Ints, lengths: Ints) -> NDArray[Any]:
        """The ranges, one after another."""
        if self._memory is not None:
            return np.frombuffer(self._memory, self._dtype)[ranges(starts, lengths)[0]]
        starts, lengths = starts[lengths > 0], lengths[lengths > 0]
        offsets, size = offsets_of(lengths), self._dtype.itemsize
        values = np.empty(offsets[-1], self._dtype)
        apart = np.flatnonzero(starts != np.append(-1, starts + lengths)[:-1])  # Ranges that touch are read as one.
        bounds = pairwise([*offsets[apart].tolist(), len(values)])
        with self._file.at(0) as file:
            for start, (first, last) in zip(starts[apart].tolist(), bounds, strict=True):
                file.seek(start * size)
                file.readinto(values[first:last].data)
        return values


def ranges(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """The items of the ranges, and the ranges' offsets among those items."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths), offsets
