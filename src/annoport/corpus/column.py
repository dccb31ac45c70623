"""A string for each word, stored as integer codes into a table."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..runtime.arrays import Bools, Ints

UNKNOWN = "_"


def composed(text: str) -> str:
    """With accents composed (NFC), and as a plain string even if `text` is of a subclass."""
    return unicodedata.normalize("NFC", str(text))


def fold(form: str) -> str:
    """The spelling under which models know a word: lower case, composed accents, a plain apostrophe."""
    return unicodedata.normalize("NFC", form.lower()).replace("’", "'")


@dataclass(frozen=True, eq=False)
class Column:
    """`codes` (int32) index `table`, whose strings are distinct. Code 0 is always `_`."""

    codes: Ints
    table: Sequence[str]

    @classmethod
    def encode(cls, values: Sequence[str]) -> "Column":
        index: dict[str, int] = defaultdict(count(1).__next__, {UNKNOWN: 0})
        codes = np.fromiter(map(index.__getitem__, values), np.int32, len(values))
        return cls(codes, list(index))

    @classmethod
    def of_labels(cls, indices: Ints, labels: Sequence[str]) -> "Column":
        """The column that has `labels[index]` for each index, and `_` for -1."""
        return cls.encode([*labels, UNKNOWN]).take(indices)

    @classmethod
    def unknown(cls, length: int) -> "Column":
        return cls(np.zeros(length, np.int32), [UNKNOWN])

    @classmethod
    def concatenate(cls, columns: Iterable["Column"]) -> "Column":
        index = {UNKNOWN: 0}
        parts = [np.zeros(0, np.int32)]
        for column in columns:
            parts.append(column.per_word(lambda value: index.setdefault(value, len(index)), np.int32))
        return cls(np.concatenate(parts), list(index))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, word: int) -> str:
        return self.table[self.codes[word]]

    @property
    def known(self) -> Bools:
        return self.codes != 0

    def strings(self) -> list[str]:
        return np.array(self.table, object)[self.codes].tolist()

    def counts(self) -> Ints:
        """How often each string of the table occurs."""
        return np.bincount(self.codes, minlength=len(self.table))

    def values(self) -> list[str]:
        """The known strings that occur, sorted."""
        return sorted(self.table[code] for code in np.flatnonzero(self.counts()).tolist() if code)

    def take(self, words: Ints | slice) -> "Column":
        return Column(self.codes[words], self.table)

    def compact(self) -> "Column":
        """The same column without the strings that do not occur."""
        used = np.zeros(len(self.table), bool)
        used[0] = used[self.codes] = True
        codes = (np.cumsum(used, dtype=np.int32) - 1).take(self.codes)
        return Column(codes, [self.table[code] for code in np.flatnonzero(used).tolist()])

    def per_word(self, function: Callable[[str], Any], dtype: DTypeLike) -> NDArray[Any]:
        """`function` of each word's string, computed once for each distinct string."""
        return np.array([function(value) for value in self.table], dtype).take(self.codes, axis=0)

    def map(self, function: Callable[[str], str]) -> "Column":
        return Column.encode([function(value) for value in self.table]).take(self.codes)

    def indices_in(self, labels: Sequence[str]) -> Ints:
        """Each word's position in `labels`, or -1."""
        index = {label: position for position, label in enumerate(labels)}
        return self.per_word(lambda value: index.get(value, -1), np.int32)

    def isin(self, *values: str) -> Bools:
        return self.per_word(set(values).__contains__, bool)

    def where(self, keep: Bools, other: "Column") -> "Column":
        """This column where `keep` holds, and `other` elsewhere."""
        tables = Column.encode([*self.table, *other.table])
        theirs = tables.codes[len(self.table) :].take(other.codes)
        return Column(np.where(keep, tables.codes.take(self.codes), theirs), tables.table)
