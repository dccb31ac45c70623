"""Known words that look like an unknown one, and how they are translated."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import regex
from scipy import sparse

from ...formats.model_file import State, require, require_array, require_offsets
from ...learning.features import hash_strings
from ...runtime.arrays import Floats, Ints, offsets_of, owners, ranks_in_groups
from ..clitics import JOIN
from ..text import UNSEEN, AlignedText, Vocabulary, linked_runs
from .chunking import LONGEST_WORD

_MOST_TRANSLATIONS, _MOST_WORDS, _MOST_RELATIVES = 3, 3, 6
_BUCKETS = 2**17
_LEAST_LIKENESS = 0.15
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}-]*")


@dataclass(frozen=True, eq=False, repr=False)
class Relatives:
    source: Vocabulary
    target: Vocabulary
    counts: Ints  # Of each unit in the training text.
    offsets: Ints  # For each unit, in `translations` and `shares`.
    translations: Ints  # [entries, words], padded with `UNSEEN`.
    shares: Floats
    index: sparse.csr_array  # [hashed letter n-grams, units]: their rarity, with each unit's column of length 1.

    @classmethod
    def train(cls, text: AlignedText) -> "Relatives":
        source, target, ids = text.source_vocabulary, text.target_vocabulary, text.source.ids
        starts, stops = linked_runs(*text.linked, len(ids))
        places = starts[:, None] + np.arange(_MOST_WORDS)
        words = np.where(places < stops[:, None], text.target.ids.take(places, mode="clip"), UNSEEN)
        plain = np.array([True, *(bool(_WORD.fullmatch(word)) for word in target.words[1:])])
        usable = (stops > starts) & (stops - starts <= _MOST_WORDS) & plain[words].all(axis=1)
        units, words, counts = ids[usable], words[usable], np.bincount(ids, minlength=len(source))
        kinds = (words.astype(np.int64) * [1, 1_000_003, 1_000_003**2]).sum(axis=1) * len(source) + units
        _, first, seen = np.unique(kinds, return_index=True, return_counts=True)
        order = np.lexsort((-seen, units[first]))
        first, seen = first[order], seen[order]
        kept = ranks_in_groups(units[first]) < _MOST_TRANSLATIONS
        first, seen = first[kept], seen[kept]
        sizes = np.bincount(units[first], minlength=len(source))
        grams = _grams(
            [unit if size and JOIN not in unit else "" for unit, size in zip(source.words, sizes, strict=True)]
        )
        index = _weighted(grams, np.bincount(grams.indices, minlength=_BUCKETS), len(source)).T.tocsr()
        shares = (seen / counts[units[first]]).astype(np.float32)
        return cls(
            source, target, counts.astype(np.int32), offsets_of(sizes), words[first].astype(np.int32), shares, index
        )

    @classmethod
    def restore(cls, state: State, source: Vocabulary, target: Vocabulary) -> "Relatives":
        counts, offsets, translations, shares = (
            state[name] for name in ("counts", "offsets", "translations", "shares")
        )
        require_array(translations, np.int32, len(shares), None, below=len(target))
        require_offsets(offsets, np.int64, len(source), len(require_array(shares, np.float32, None)))
        require_array(counts, np.int32, len(source), below=2**31)
        require(counts[np.diff(offsets) > 0].all(), "a translated unit was never seen")
        rarity, units, bounds = state["index"]  # SciPy's own code indexes with these.
        require_array(units, np.int32, len(require_array(rarity, np.float32, None)), below=len(source))
        require_offsets(bounds, np.int32, _BUCKETS, len(units))
        require(counts[units].all(), "an indexed unit was never seen")
        index = sparse.csr_array((rarity, units, bounds), (_BUCKETS, len(source)))
        return cls(source, target, counts, offsets, translations, shares, index)

    def state(self) -> State:
        arrays = {name: getattr(self, name) for name in ("counts", "offsets", "translations", "shares")}
        return arrays | {"index": [self.index.data, self.index.indices, self.index.indptr]}

    def translate(self, unit: int) -> list[tuple[str, float]]:
        own = slice(self.offsets[unit], self.offsets[unit + 1])
        texts = (" ".join(self.target.words[word] for word in row if word) for row in self.translations[own].tolist())
        return list(zip(texts, self.shares[own].tolist(), strict=True))

    def nearest(self, words: Sequence[str]) -> Iterator[list[tuple[int, float]]]:
        """For each word, the other units that share most of its rarer letter sequences, with the cosines."""
        found = _weighted(_grams(words), np.diff(self.index.indptr), len(self.source)) @ self.index
        for word, (start, stop) in zip(words, pairwise(found.indptr.tolist()), strict=True):
            alike = start + np.flatnonzero(found.data[start:stop] > _LEAST_LIKENESS)
            best = alike[np.argsort(-found.data[alike], kind="stable")[: _MOST_RELATIVES + 1]]
            pairs = zip(found.indices[best].tolist(), found.data[best].tolist(), strict=True)
            yield [(unit, likeness) for unit, likeness in pairs if self.source.words[unit] != word][:_MOST_RELATIVES]


def _grams(words: Sequence[str]) -> sparse.csr_array:
    padded = [f" {word[:LONGEST_WORD]} " if word else "" for word in words]
    grams = [
        {word[at : at + size]: None for size in (2, 3, 4) for at in range(len(word) - size + 1)} for word in padded
    ]
    buckets = (hash_strings(gram for own in grams for gram in own) % _BUCKETS).astype(np.int32)
    offsets = offsets_of(list(map(len, grams))).astype(np.int32)
    return sparse.csr_array((np.ones(len(buckets), np.float32), buckets, offsets), (len(words), _BUCKETS))


def _weighted(grams: sparse.csr_array, holders: Ints, units: int) -> sparse.csr_array:
    """A sequence that no unit has says nothing about which is nearest, so it counts for little."""
    held, rows = holders[grams.indices], owners(grams.indptr)
    rarity = np.where(held, np.log(units / np.maximum(held, 1)) ** 0.5, 1.0)
    grams.data = (rarity / np.sqrt(np.bincount(rows, rarity**2) + 1e-9)[rows]).astype(np.float32)
    return grams
