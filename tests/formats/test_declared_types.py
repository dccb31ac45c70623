from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pytest

from annoport.formats.declared_types import check_declared_types
from annoport.runtime.arrays import Ints


class Part(NamedTuple):
    size: int


@dataclass
class Whole:
    __module__ = "annoport.example"
    labels: Sequence[str]
    entries: Mapping[str, tuple[str, float]]
    parts: Sequence[Part]
    table: Ints | None


Part.__module__ = Whole.__module__
SOUND = Whole(["a"], {"a": ["b", 1], "c": ("d", 0.5)}, [Part(1)], np.arange(2))


def test_a_sound_model_passes():
    for table in SOUND.table, None:
        assert check_declared_types(replace(SOUND, table=table)) is None


@pytest.mark.parametrize(
    "change",
    [
        {"labels": "abc"},
        {"labels": ["a", None]},
        {"entries": {"a": ["b"]}},
        {"entries": {"a": ["b", float("nan")]}},
        {"entries": {"a": ["b", 1e300]}},
        {"parts": [Part(1), Part(1.5)]},
        {"parts": [Part(2**70)]},
        {"parts": [[1]]},
        {"table": [0, 1]},
    ],
    ids=str,
)
def test_a_wrong_value_is_named(change):
    with pytest.raises(ValueError, match=rf"Whole\.{next(iter(change))}|Part\.size"):
        check_declared_types(replace(SOUND, **change))
