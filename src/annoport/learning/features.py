"""Hashed features, described by templates and computed inside the kernels, so that they are never stored.

An atom is a number for each item, such as the hash of a word's suffix. A template joins atoms, each read at some
position: `"upos@-1 form"` is the previous word's tag with this word's form, and `"form@head"` follows the array
of item indices that is named `head`.
"""

import re
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import repeat
from typing import NamedTuple

import numpy as np

from ..corpus import Column
from ..runtime import AnnoportError
from ..runtime.arrays import Bools, Floats, Ints
from ..runtime.errors import excerpt
from ..runtime.kernels import kernel
from ..runtime.memory import return_freed_memory

# The value of a lexical atom for a word that training never saw.
UNSEEN = 1
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def hash_strings(texts: Iterable[str]) -> Ints:
    encoded = map(str.encode, texts, repeat("utf-8"), repeat("surrogatepass"))
    return np.fromiter(map(zlib.crc32, encoded, repeat(0x5EED)), np.uint32)


def hash_column(column: Column) -> Ints:
    return hash_strings(column.table)[column.codes]


class FeatureArrays(NamedTuple):
    """A term is an atom at a position. Template `t` joins the terms `joined[offsets[t]:offsets[t + 1]]`."""

    atoms: Ints  # uint32 [atoms, items + 1]; the last column stands for "no such item".
    positions: Ints  # uint32 [positions, items], columns of `atoms`.
    terms: Ints  # uint32 [terms, 3]: a position, an atom, and whether that is lexical.
    joined: Ints  # uint32
    offsets: Ints  # uint32 [templates + 1]
    seeds: Ints  # uint64 [templates]
    disguised: Bools  # The columns of `atoms` whose lexical atoms read as `UNSEEN`; empty if there are none.


class _Gathered(NamedTuple):
    atom_names: list[str]
    position_names: list[str]
    atoms: Ints
    positions: Ints


class LazyAtoms(Mapping[str, Ints]):
    """Atoms that are computed when asked for, since all of them for all items would take much memory."""

    def __init__(self, makers: Mapping[str, Callable[[], Ints]]) -> None:
        self._makers = makers

    @classmethod
    def joined(cls, *parts: Mapping[str, Ints]) -> "LazyAtoms":
        """All the atoms, none computed sooner than before. A later one replaces an earlier of its name."""
        makers: dict[str, Callable[[], Ints]] = {}
        for part in parts:
            makers |= (
                part._makers if isinstance(part, cls) else {name: partial(np.asarray, part[name]) for name in part}
            )
        return cls(makers)

    def __getitem__(self, name: str) -> Ints:
        return self._makers[name]()

    def __contains__(self, name: object) -> bool:
        return name in self._makers

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)


@dataclass(frozen=True, eq=False)
class Items:
    """Things to label, in sequences, with what is known of each."""

    offsets: Ints
    atoms: Mapping[str, Ints]
    positions: Mapping[str, Ints] = field(default_factory=dict)
    # In training, item `i` hides its `lexical` atoms with probability `rarity[i]`, to prepare for unseen words.
    lexical: Sequence[str] = ()
    rarity: Floats | None = None
    # What was gathered last, which epochs and sister classifiers ask for again.
    _latest: list[_Gathered] = field(default_factory=list, init=False)
    _gathering: threading.Lock = field(default_factory=threading.Lock, init=False)

    def __len__(self) -> int:
        return int(self.offsets[-1])

    def extended(self, atoms: Mapping[str, Ints], positions: Mapping[str, Ints] | None = None) -> "Items":
        self.release()
        placed = {name: found.astype(np.int32, copy=False) for name, found in (positions or {}).items()}
        return replace(self, atoms=LazyAtoms.joined(self.atoms, atoms), positions={**self.positions, **placed})

    def release(self) -> None:
        """Free what `arrays` has kept."""
        with self._gathering:
            self._latest.clear()

    def arrays(self, templates: Sequence[str], random: np.random.Generator | None = None) -> FeatureArrays:
        """What kernels need for these templates. With `random`, rare items are disguised as unseen ones."""
        terms, joined, offsets, seeds = _parsed(tuple(templates))
        atom_names, position_names, atoms, positions = self._gathered(*({term[i] for term in terms} for i in (0, 1)))
        rows = [(position_names.index(place), atom_names.index(atom), atom in self.lexical) for atom, place in terms]
        disguised = np.zeros(0, bool)
        if random is not None and self.rarity is not None:
            disguised = np.append(random.random(len(self), np.float32) < self.rarity, False)
        return FeatureArrays(
            atoms, positions, np.array(rows, np.uint32).reshape(-1, 3), joined, offsets, seeds, disguised
        )

    def _gathered(self, atoms: set[str], positions: set[str]) -> _Gathered:
        with self._gathering:
            if not any(atoms <= {*has.atom_names} and positions <= {*has.position_names} for has in self._latest):
                self._latest.clear()  # First, since it is large.
                self._latest.append(self._gather(sorted(atoms), sorted(positions)))
            return self._latest[0]

    def _gather(self, atom_names: list[str], position_names: list[str]) -> _Gathered:
        return_freed_memory(4 * len(self) * (len(atom_names) + len(position_names)))
        atoms = np.zeros((len(atom_names), len(self) + 1), np.uint32)
        for index, name in enumerate(atom_names):
            if name not in self.atoms:
                raise _unknown(name)
            atoms[index, :-1] = self.atoms[name]
        positions = np.empty((len(position_names), len(self)), np.uint32)
        for index, name in enumerate(position_names):
            if name not in self.positions and not re.fullmatch(r"-?[0-9]{1,3}", name):
                raise _unknown(name)
            # Unsigned, -1 is past every item.
            positions[index] = self.positions[name] if name in self.positions else _neighbours(self.offsets, int(name))
        return _Gathered(atom_names, position_names, atoms, np.minimum(positions, np.uint32(len(self)), out=positions))


@lru_cache(maxsize=128)
def _parsed(templates: tuple[str, ...]) -> tuple[list[tuple[str, str]], Ints, Ints, Ints]:
    """The distinct terms as (atom, position), and then `joined`, `offsets` and `seeds`."""
    terms: dict[tuple[str, str], int] = {}
    joined, offsets = [], [0]
    for template in templates:
        for atom, _, position in (term.partition("@") for term in template.split()):
            joined.append(terms.setdefault((atom, position or "0"), len(terms)))
        offsets.append(len(joined))
    seeds = hash_strings(templates).astype(np.uint64)
    return list(terms), np.array(joined, np.uint32), np.array(offsets, np.uint32), seeds


def _unknown(name: str) -> AnnoportError:
    problem = f"the model asks for the feature {excerpt(name)}, which none of its parts gives"
    return AnnoportError(f"{problem}; it is damaged, so copy or train it again")


def _neighbours(offsets: Ints, step: int) -> Ints:
    """The item `step` places from each in its sequence, or -1."""
    other = np.arange(step, offsets[-1] + step, dtype=np.int32)
    for near_edge in range(1, min(abs(step), int(np.diff(offsets).max(initial=0))) + 1):
        long = np.diff(offsets) >= near_edge
        other[offsets[1:][long] - near_edge if step > 0 else offsets[:-1][long] + near_edge - 1] = -1
    return other


@kernel
def mix(value: np.uint64) -> np.uint64:
    value *= MULTIPLIER
    return (value ^ (value >> np.uint64(32))) * MULTIPLIER


@kernel
def hash_items(features: FeatureArrays, items: Ints) -> Ints:
    """The uint64 hashes [templates, items]. It is fastest on a few hundred items, as every inner loop is over those."""
    atoms, positions, terms, joined, offsets, seeds, disguised = features
    values = np.empty((len(terms), len(items)), np.uint32)
    for term in range(len(terms)):
        position, atom, hides = terms[term, 0], terms[term, 1], terms[term, 2] and len(disguised)
        for i in range(len(items)):
            item = positions[position, np.uint64(items[i])]
            values[term, i] = UNSEEN if hides and disguised[item] else atoms[atom, item]
    keys = np.empty((len(seeds), len(items)), np.uint64)
    for template in range(len(seeds)):
        seed = seeds[template]
        for i in range(len(items)):
            keys[template, i] = seed
        for entry in range(offsets[template], offsets[template + 1]):
            term = joined[entry]
            for i in range(len(items)):
                keys[template, i] = keys[template, i] * MULTIPLIER + values[term, i]
        for i in range(len(items)):
            keys[template, i] = mix(keys[template, i])
    return keys
