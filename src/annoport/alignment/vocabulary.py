"""What the aligner knows about the words of one language before it has seen a link."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..corpus import Column
from ..corpus.column import fold
from ..corpus.universal import UPOS_TAGS
from ..formats.model_file import State, require, require_array
from ..runtime.arrays import Floats, Ints
from .spelling import romanize, signatures

LEVELS = 3  # Links are counted between short stems, between long stems, and between whole words.
KINDS = 128  # Shape x frequency x length.
_OWN_ROLES = 60
_SUFFIX_ROLES = 40
ROLES = 1 + KINDS + _OWN_ROLES + _SUFFIX_ROLES  # Role 0 is the edge of the sentence.
TRAITS = 8
_TAGGED_BANDS = KINDS // len(UPOS_TAGS)
_MARK, _NUMBER, _NAME, _PLAIN = range(4)
_AT_ONCE = 2**14  # Words described. Each takes a kilobyte meanwhile.
_ACCENTS = dict.fromkeys(range(0x300, 0x370))


class Words(NamedTuple):
    """A description of each of `n` words."""

    units: Ints  # (LEVELS, n) int32: the stems and the word, numbered in one series. 0 is any unseen unit.
    kind: Ints  # Words of some kinds tend to translate each other: rare ones, names, punctuation.
    role: Ints  # Decides how far the translation jumps at this word.
    spelling: Ints  # (3, n) uint64
    traits: Floats  # (n, TRAITS), for the link classifier.

    def take(self, words: Ints) -> "Words":
        return Words(
            self.units.take(words, 1),
            self.kind.take(words),
            self.role.take(words),
            self.spelling.take(words, 1),
            self.traits.take(words, 0),
        )


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The folded words of a training text, the most frequent first."""

    words: Sequence[str]
    counts: Ints  # (words, 4): in all, in lower case, after a break, before a break.
    tags: Ints | None = None  # If the text was tagged: each word's usual place in UPOS_TAGS and, last, a rare word's.

    @classmethod
    def restore(cls, state: State) -> "Vocabulary":
        words, counts, tags = state["words"], state["counts"], state["tags"]
        require(all(isinstance(word, str) for word in words), "a word is no string")
        require_array(counts, np.int32, len(words), 4, below=2**31)
        if tags is not None:
            require_array(tags, np.int64, len(words) + 1, below=len(UPOS_TAGS))
        return cls(words, counts, tags)

    def state(self) -> State:
        return {"words": list(self.words), "counts": self.counts, "tags": self.tags}

    @property
    def unit_count(self) -> int:
        return len(self._index.frequency)

    @cached_property
    def nested(self) -> bool:
        """Whether words with the same long stem have the same short one, as they do outside Chinese characters."""
        return not any(_is_han(word[:1]) for word in self.words[:200])

    def describe(self, spellings: Sequence[str]) -> Words:
        """Describe any words, seen in training or not."""
        index = self._index
        rank = np.array([index.rank.get(fold(spelling), -1) for spelling in spellings], np.int64)
        words, unseen = self._described.take(rank), np.flatnonzero(rank < 0)
        if len(unseen):
            new = [spellings[word] for word in unseen.tolist()]
            folded = [fold(spelling) for spelling in new]
            units, counts = np.zeros((LEVELS, len(new)), np.int32), np.zeros((len(new), 4), np.int32)
            for level, stems in enumerate(zip(*map(_stems, folded), strict=True)):
                units[level] = [index.stems[level].get(stem, 0) for stem in stems]
            counts[:, 1] = [not spelling[:1].isupper() for spelling in new]
            found = self._describe(folded, rank[unseen], units, counts)
            words.units[:, unseen], words.spelling[:, unseen] = found.units, found.spelling
            words.kind[unseen], words.role[unseen], words.traits[unseen] = found.kind, found.role, found.traits
        return words

    def describe_text(self, form: Column, upos: Column | None) -> tuple[Words, Ints]:
        """The text's distinct words, told apart by tag if tags were learned from, and the code of each of its words."""
        types = self.describe(form.table)
        if self.tags is None or upos is None:
            return types, form.codes
        tagged, codes = np.unique(
            form.codes.astype(np.int64) << 8 | upos.indices_in(UPOS_TAGS) + 1, return_inverse=True
        )
        types, tags = types.take(tagged >> 8), (tagged & 255) - 1
        usual, bands = np.divmod(types.kind, _TAGGED_BANDS)
        types.kind[:], types.role[:] = _by_tag(np.where(tags < 0, usual, tags), bands, types.role)
        return types, codes.astype(np.int32)

    @cached_property
    def _described(self) -> Words:
        words, index = [*self.words, ""], self._index
        ranks, parts = np.arange(len(words)), []
        for first in range(0, len(words), _AT_ONCE):
            own = slice(first, first + _AT_ONCE)
            parts.append(self._describe(words[own], ranks[own], index.units[:, own], index.counts[own]))
        _, kind, role, spelling, traits = zip(*parts, strict=True)
        return Words(index.units, np.hstack(kind), np.hstack(role), np.hstack(spelling), np.vstack(traits))

    def _describe(self, words: Sequence[str], rank: Ints, units: Ints, counts: Ints) -> Words:
        index = self._index
        romanized = romanize(words)
        length = np.array([len(word) for word in romanized])
        shape = np.array([_shape(word) for word in words])
        shape[(shape == _PLAIN) & (counts[:, 1] == 0)] = _NAME
        band = np.minimum(np.log2(np.maximum(index.frequency[units[1]], 1)) / 1.5, 7).astype(np.int64)
        kind = (shape * 8 + band) * 4 + np.searchsorted([3, 5, 8], length)
        suffix = np.array([index.suffixes.get(word[-2:], 0) for word in words])
        role = np.where((suffix > 0) & (shape == _PLAIN), suffix, 1 + kind)
        role = np.where((rank >= 0) & (rank < _OWN_ROLES), 1 + KINDS + rank, role)
        if self.tags is not None:
            kind, role = _by_tag(self.tags[rank], band, role)
        traits = [
            shape == _MARK,
            shape == _NUMBER,
            shape == _NAME,
            length / (length + index.mean_length),
            counts[:, 0] / (counts[:, 0] + index.total / 200),
            counts[:, 0] / (counts[:, 0] + index.total / 2000),
            *((counts[:, 2:].T + 1) / (counts[:, 2:].T + 2 + counts[:, 0] * index.break_rate)),
        ]
        return Words(
            units,
            kind.astype(np.uint8),
            role.astype(np.uint8),
            signatures(romanized),
            np.array(traits, np.float32).T.copy(),
        )

    @cached_property
    def _index(self) -> "_Index":
        stems = [dict[str, int]() for _ in range(LEVELS - 1)]
        units = np.zeros((LEVELS, len(self.words) + 1), np.int32)  # The last column is for unseen words.
        units[-1, :-1] = np.arange(len(self.words)) + 1
        for level, numbers in enumerate(stems):
            first = int(units.max()) + 1
            units[level, :-1] = [numbers.setdefault(_stems(word)[level], first + len(numbers)) for word in self.words]
        counts = np.concatenate([self.counts, np.zeros((1, 4), np.int32)])
        total = max(int(counts[:, 0].sum()), 1)
        suffixes: Counter[str] = Counter()
        for word, count in zip(self.words[_OWN_ROLES:], self.counts[_OWN_ROLES:, 0].tolist(), strict=True):
            suffixes[word[-2:]] += count
        common = [len(word) for word in romanize(self.words[:2000])]
        return _Index(
            rank={word: rank for rank, word in enumerate(self.words)},
            stems=stems,
            suffixes={suffix: ROLES - 1 - n for n, (suffix, _) in enumerate(suffixes.most_common(_SUFFIX_ROLES))},
            units=units,
            counts=counts,
            frequency=np.bincount(units.ravel(), np.tile(counts[:, 0], LEVELS)),
            total=total,
            mean_length=(sum(common) + 1) / (len(common) + 1),
            break_rate=int(counts[:, 2].sum()) / total,
        )


class Census:
    """Counts one language's words, a block of text at a time, for a `Vocabulary`."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._counts = np.zeros((0, 4), np.int64)
        self._votes = np.zeros((0, len(UPOS_TAGS)), np.int64)

    def add(self, form: Column, offsets: Ints, upos: Column | None = None) -> None:
        numbers = self._numbers
        folded = np.array([numbers.setdefault(fold(spelling), len(numbers)) for spelling in form.table])
        counts = form.counts()
        marks = np.append(form.per_word(lambda spelling: _shape(spelling) == _MARK, bool), True)
        after, before = np.roll(marks, 1), np.roll(marks, -1)
        after[offsets], before[offsets - 1] = True, True
        columns = [
            counts,
            counts * np.array([not spelling[:1].isupper() for spelling in form.table]),
            *(np.bincount(form.codes[beside[:-1]], minlength=len(counts)) for beside in (after, before)),
        ]
        self._counts = _lengthened(self._counts, len(numbers))
        np.add.at(self._counts, folded, np.stack(columns, 1))
        if upos is not None:
            given, self._votes = upos.indices_in(UPOS_TAGS), _lengthened(self._votes, len(numbers))
            np.add.at(self._votes.ravel(), (folded[form.codes] * len(UPOS_TAGS) + given)[given >= 0], 1)

    def vocabulary(self) -> Vocabulary:
        frequency, words, tags = self._counts[:, 0], list(self._numbers), None
        order = np.argsort(-frequency, kind="stable")[: np.count_nonzero(frequency)]
        if 2 * self._votes.sum() > frequency.sum():
            votes = _lengthened(self._votes, len(words))[order]
            by_type = (votes > 0).mean(0)
            tags = np.append((votes + by_type / 2).argmax(1), by_type.argmax())
        counts = np.minimum(self._counts[order], np.iinfo(np.int32).max).astype(np.int32)
        return Vocabulary([words[word] for word in order.tolist()], counts, tags)


def _lengthened(table: Ints, rows: int) -> Ints:
    """With at least so many rows. It doubles, so that a text of many blocks does not copy it for each."""
    return table if rows <= len(table) else np.pad(table, ((0, max(rows - len(table), len(table))), (0, 0)))


def _by_tag(tags: Ints, bands: Ints, roles: Ints) -> tuple[Ints, Ints]:
    """Kinds and roles by part of speech, which tells more than shape and suffix. Common words keep their roles."""
    own = (roles > KINDS) & (roles <= KINDS + _OWN_ROLES)
    return tags * _TAGGED_BANDS + np.minimum(bands, _TAGGED_BANDS - 1), np.where(own, roles, 1 + tags)


class _Index(NamedTuple):
    rank: dict[str, int]
    stems: list[dict[str, int]]
    suffixes: dict[str, int]
    units: Ints
    counts: Ints
    frequency: Floats
    total: int
    mean_length: float
    break_rate: float


def _shape(word: str) -> int:
    if word[:1].isdigit():
        return _NUMBER
    return _PLAIN if word.isalpha() or any(map(str.isalnum, word)) else _MARK


def _stems(word: str) -> tuple[str, str]:
    if word[:1].isdigit():
        return word, word
    if not word.isascii():
        if _is_han(word[0]):  # Each character has a meaning of its own.
            return word[-1] if _is_han(word[-1]) else word[0], word[0]
        word = unicodedata.normalize("NFD", word).translate(_ACCENTS)
    return word[:3], word[:5]


def _is_han(character: str) -> bool:
    return "\u3400" <= character <= "\u9fff" or "\U00020000" <= character <= "\U0003ffff"
