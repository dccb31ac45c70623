"""Hashed features, described by templates and computed inside the kernels, so that they are never stored.

An atom is a number for each item, such as the hash of a word's suffix. A template joins atoms, each read at some
position: `"upos@-1 form"` is the previous word's tag with this word's form, and `"form@head"` follows the array
of item indices that is named `head`.
"""

import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from ..corpus import Column
from ..runtime import AnnoportError
from ..runtime.arrays import Floats, Ints, owners
from ..runtime.errors import excerpt
from ..runtime.kernels import kernel

# The value of a lexical atom for a word that training never saw.
UNSEEN = 1
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def hash_strings(texts: Iterable[str]) -> Ints:
    encoded = map(str.encode, texts, repeat("utf-8"), repeat("surrogatepass"))
    return np.fromiter(map(zlib.crc32, encoded, repeat(0x5EED)), np.uint32)


def hash_column(column: Column) -> Ints:
    return hash_strings(column.table)[column.codes]


class FeatureArrays(NamedTuple):
    atoms: Ints  # uint32 [items + 1, atoms]; the last row stands for "no such item".
    positions: Ints  # int32 [items, positions], rows of `atoms`.
    term_offsets: Ints  # uint32 [templates + 1]
    terms: Ints  # uint32 [terms, 2]: a position and an atom.
    seeds: Ints  # uint64 [templates]


@dataclass(frozen=True, eq=False)
class Items:
    """Things to label, in sequences, with what is known of each."""

    offsets: Ints
    atoms: Mapping[str, Ints]
    positions: Mapping[str, Ints] = field(default_factory=dict)
    # In training, item `i` hides its `lexical` atoms with probability `rarity[i]`, to prepare for unseen words.
    lexical: Sequence[str] = ()
    rarity: Floats | None = None
    # The arrays of the latest templates, which epochs and sister classifiers ask for again.
    _latest: list[Any] = field(default_factory=lambda: [None], init=False)

    def __len__(self) -> int:
        return int(self.offsets[-1])

    def extended(self, atoms: Mapping[str, Ints], positions: Mapping[str, Ints] | None = None) -> "Items":
        return replace(self, atoms={**self.atoms, **atoms}, positions={**self.positions, **(positions or {})})

    def arrays(self, templates: Sequence[str], random: np.random.Generator | None = None) -> FeatureArrays:
        """What kernels need for these templates. With `random`, rare items are disguised as unseen ones."""
        if (latest := self._latest[0]) is None or latest[0] != templates:
            latest = self._latest[0] = (templates, *self._gather(templates))
        _, arrays, lexical_columns = latest
        if random is None or self.rarity is None:
            return arrays
        atoms = arrays.atoms.copy()
        atoms[np.ix_(np.flatnonzero(random.random(len(self), np.float32) < self.rarity), lexical_columns)] = UNSEEN
        return arrays._replace(atoms=atoms)

    def _gather(self, templates: Sequence[str]) -> tuple[FeatureArrays, Ints]:
        atom_index: dict[str, int] = {}
        position_index = {"0": 0}
        terms, term_offsets = [], [0]
        for template in templates:
            for atom, _, position in (term.partition("@") for term in template.split()):
                place = position_index.setdefault(position or "0", len(position_index))
                terms.append((place, atom_index.setdefault(atom, len(atom_index))))
            term_offsets.append(len(terms))

        atoms = np.zeros((len(atom_index), len(self) + 1), np.uint32)
        for name, index in atom_index.items():
            if name not in self.atoms:
                raise _unknown(name)
            atoms[index, :-1] = self.atoms[name]
        positions = np.empty((len(position_index), len(self)), np.int32)
        sequence = owners(self.offsets)
        for name, index in position_index.items():
            if name not in self.positions and not re.fullmatch(r"-?[0-9]{1,3}", name):
                raise _unknown(name)
            found = self.positions[name] if name in self.positions else _neighbours(sequence, int(name))
            positions[index] = np.where(found < 0, len(self), found)
        arrays = FeatureArrays(
            atoms.T.copy(),
            positions.T.copy(),
            np.array(term_offsets, np.uint32),
            np.array(terms, np.uint32).reshape(-1, 2),
            hash_strings(templates).astype(np.uint64),
        )
        return arrays, np.array([index for name, index in atom_index.items() if name in self.lexical], np.int64)


def _unknown(name: str) -> AnnoportError:
    problem = f"the model asks for the feature {excerpt(name)}, which none of its parts gives"
    return AnnoportError(f"{problem}; it is damaged, so copy or train it again")


def _neighbours(sequence: Ints, step: int) -> Ints:
    other = np.arange(step, len(sequence) + step, dtype=np.int32)
    inside = (other >= 0) & (other < len(sequence)) & (np.roll(sequence, -step) == sequence)
    return np.where(inside, other, -1)


@kernel
def mix(value: np.uint64) -> np.uint64:
    value *= MULTIPLIER
    return (value ^ (value >> np.uint64(32))) * MULTIPLIER


@kernel
def hash_items(features: FeatureArrays, items: Ints, keys: Ints) -> None:
    """Fill `keys[i, t]` (uint64) with the hash of template `t` at `items[i]`."""
    atoms, positions, term_offsets, terms, seeds = features
    for i in range(len(items)):
        item = np.uint64(items[i])
        for template in range(len(seeds)):
            key = seeds[template]
            for term in range(term_offsets[template], term_offsets[template + 1]):
                row = np.uint32(positions[item, terms[term, 0]])
                key = key * MULTIPLIER + np.uint64(atoms[row, terms[term, 1]])
            keys[i, template] = mix(key)
