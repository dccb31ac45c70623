"""Text as the translator sees it: numbered words in sentences, and the links between two such texts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..alignment.linksets import take_pairs
from ..corpus import Column, Links
from ..formats.model_file import require
from ..runtime.arrays import Bools, Ints, offsets_of, take_groups
from .clitics import JOIN

UNSEEN, START, END = range(3)
# The spaces keep these apart from any word of a text.
RESERVED = (" <unk>", " <s>", " </s>")


def split_column(words: Column, split: Callable[[str], Sequence[str]]) -> tuple[Column, Ints]:
    """Each word's pieces, and its offset among them. Each distinct word is split once."""
    pieces = list(map(split, words.table))
    entries, offsets = take_groups(offsets_of(list(map(len, pieces))), words.codes)
    return Column.encode([piece for own in pieces for piece in own]).take(entries), offsets


@dataclass(frozen=True, eq=False, repr=False)
class Vocabulary:
    """The words of one language, numbered. The first three are `UNSEEN`, `START` and `END`."""

    words: Sequence[str]

    @classmethod
    def of(cls, words: Iterable[str]) -> "Vocabulary":
        return cls(list(dict.fromkeys([*RESERVED, *words])))

    @classmethod
    def restore(cls, words: list[str]) -> "Vocabulary":
        require(
            tuple(words[:3]) == RESERVED and set(map(type, words)) == {str} and all(words), "a vocabulary is malformed"
        )
        return cls(words)

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def ids(self, column: Column) -> Ints:
        index = self.index
        return column.per_word(lambda word: index.get(word, UNSEEN), np.int32)


@dataclass(frozen=True, eq=False, repr=False)
class Sentences:
    """Sentence `s` is `ids[offsets[s]:offsets[s + 1]]`."""

    ids: Ints  # int32
    offsets: Ints  # int64

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, sentence: int) -> Ints:
        return self.ids[self.offsets[sentence] : self.offsets[sentence + 1]]

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    def take(self, sentences: Ints) -> "Sentences":
        items, offsets = take_groups(self.offsets, sentences)
        return Sentences(self.ids[items], offsets)

    def with_edges(self) -> "Sentences":
        """Each sentence between `START` and `END`."""
        ids = np.insert(self.ids, np.repeat(self.offsets, 2)[1:-1], np.tile([START, END], len(self)))
        return Sentences(ids, self.offsets + 2 * np.arange(len(self) + 1))

    def followed_by(self, other: "Sentences") -> "Sentences":
        return Sentences(np.append(self.ids, other.ids), np.append(self.offsets, other.offsets[1:] + len(self.ids)))


@dataclass(frozen=True, eq=False, repr=False)
class Source(Sentences):
    """Source sentences in units: words in lower case, or their pieces. `ids` and `offsets` count units."""

    units: Column  # Each unit's spelling, also where its id is `UNSEEN`. An affix has a `+` on its inner side.
    word_of: Ints  # For each unit, its word's index in `words`.
    words: Column  # As written. `take` leaves this whole, so reach it through `word_of`.
    spaced: Bools  # For each of `words`, whether a space follows.

    def take(self, sentences: Ints) -> "Source":
        return self._of_units(*take_groups(self.offsets, sentences))

    def keep(self, units: Bools) -> "Source":
        return self._of_units(np.flatnonzero(units), offsets_of(units)[self.offsets])

    def spelled(self, start: int, stop: int) -> str:
        """These units joined, without the marks of affixes."""
        return "".join(self.units[unit].strip(JOIN) for unit in range(start, stop))

    def written(self, start: int, stop: int) -> str:
        """The words of these units as the text has them, or the part of a word that they are."""
        word_of = self.word_of
        first, last = word_of[start], word_of[stop - 1]
        if (start and word_of[start - 1] == first) or (stop < len(word_of) and word_of[stop] == last):
            part, whole = self.spelled(start, stop), self.words[first]
            place = whole.lower().find(part) if len(whole.lower()) == len(whole) else -1
            return whole[place : place + len(part)] if place >= 0 else part
        words = range(first, last + 1)
        return "".join(self.words[word] + " " * bool(word < last and self.spaced[word]) for word in words)

    def _of_units(self, items: Ints, offsets: Ints) -> "Source":
        return replace(
            self, ids=self.ids[items], offsets=offsets, units=self.units.take(items), word_of=self.word_of[items]
        )


@dataclass(frozen=True, eq=False, repr=False)
class AlignedText:
    """Sentence pairs. The target is truecased, and links count source units and target words within a sentence."""

    source: Source
    target: Sentences
    links: Links
    source_vocabulary: Vocabulary
    target_vocabulary: Vocabulary

    def __len__(self) -> int:
        return len(self.source)

    def take(self, pairs: Ints) -> "AlignedText":
        source, target = self.source.take(pairs), self.target.take(pairs)
        return replace(self, source=source, target=target, links=take_pairs(self.links, pairs))

    @cached_property
    def linked(self) -> tuple[Ints, Ints]:
        """For each link, its index in `source.ids` and in `target.ids`."""
        pair = self.links.pair_of_link()
        return self.source.offsets[pair] + self.links.source, self.target.offsets[pair] + self.links.target


def linked_runs(own: Ints, other: Ints, size: int) -> tuple[Ints, Ints]:
    """For each of `size` items, the start and stop of the run that holds all it is linked to; empty if nothing."""
    starts, stops = np.full(size, np.iinfo(np.int64).max), np.zeros(size, np.int64)
    np.minimum.at(starts, own, other)
    np.maximum.at(stops, own, other + 1)
    return np.minimum(starts, stops), stops
