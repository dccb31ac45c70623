"""What a user knows about a parallel text before it is aligned."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..corpus import Column, Corpus, Links, ParallelText
from ..corpus.column import fold
from ..corpus.soundness import check_links
from ..formats.link_positions import Lengths, misfits
from ..runtime import InputError
from ..runtime.arrays import Ints, offsets_of, take_groups
from .blocks import Blocks, in_blocks
from .linksets import without_links

_STEM = 4
_SMALL_PART = 2**21  # Source words.


@dataclass(frozen=True)
class Guidance:
    """Help for the alignment of one parallel text."""

    word_list: Sequence[tuple[str, str]] = ()  # (source, target) translations; either may be several words.
    known_links: Links | None = None  # An entry for each pair. Weight 1 is certain; less is a hint.
    extra_texts: Sequence[ParallelText | Blocks] = ()  # Used only for training.


class Segments(NamedTuple):
    """The words of one side of some pairs."""

    form: Column
    offsets: Ints
    upos: Column | None  # None if no word has a tag.

    @classmethod
    def of(cls, corpus: Corpus, segments: Ints | None = None) -> "Segments":
        offsets = corpus.segment_word_offsets
        words: Ints | slice
        if segments is None or np.array_equal(segments, np.arange(len(segments))):  # No need to copy.
            offsets = offsets if segments is None else offsets[: len(segments) + 1]
            words = slice(offsets[-1])
        else:
            words, offsets = take_groups(offsets, segments)
        return cls(corpus.form.take(words), offsets, corpus.upos.take(words) if len(corpus.upos.table) > 1 else None)

    @classmethod
    def concatenate(cls, parts: Sequence["Segments"]) -> "Segments":
        if len(parts) == 1:
            return parts[0]
        return cls(
            Column.concatenate(part.form for part in parts),
            offsets_of(np.concatenate([part.lengths for part in parts])),
            Column.concatenate(part.upos or Column.unknown(len(part.form)) for part in parts),
        )

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)


def paired_words(text: ParallelText) -> tuple[Segments, Segments]:
    return Segments.of(text.source, text.source_segments), Segments.of(text.target, text.target_segments)


def lengths_of(text: ParallelText | Blocks) -> Lengths:
    source, target = np.concatenate([own.lengths() for own in in_blocks(text).texts], 1)
    return source, target


def check_links_fit(links: Links, text: ParallelText | Blocks, name: object = "the known links") -> None:
    check_links(links, name)
    for error in misfits(links, lengths_of(text), name):
        raise error


class Part(NamedTuple):
    """Pairs to learn from."""

    source: Segments
    target: Segments
    known_links: Links | None
    text: ParallelText | None = None  # The block of the main text that they begin with.

    @classmethod
    def of(cls, text: ParallelText, known_links: Links | None = None) -> "Part":
        return cls(*paired_words(text), known_links, text)

    @classmethod
    def concatenate(cls, parts: Sequence["Part"]) -> "Part":
        if len(parts) == 1:
            return parts[0]
        known = [part.known_links or without_links(len(part.source.lengths)) for part in parts]
        source, target = ([part.source for part in parts], [part.target for part in parts])
        return cls(Segments.concatenate(source), Segments.concatenate(target), Links.concatenate(known), parts[0].text)


class TrainingText:
    """The text's blocks, then the extra texts, then the word list's entries as short pairs."""

    def __init__(self, blocks: Blocks, guidance: Guidance) -> None:
        if guidance.known_links is not None:
            check_links_fit(guidance.known_links, blocks)
        self._blocks, self._guidance, self._listed = blocks, guidance, list[Part]()
        if entries := _relevant(guidance.word_list, self._parts()):
            source, target = (Segments.of(Corpus.of_words(side)) for side in zip(*entries, strict=True))
            known = Links.of_pairs([[(0, 0)] * (len(ours) == len(theirs) == 1) for ours, theirs in entries])
            self._listed.append(Part(source, target, known))

    def __iter__(self) -> Iterator[Part]:
        """A part for each block. What follows the text joins the part before it while that is small."""
        waiting: list[Part] = []
        for part in self._parts():
            if waiting and (part.text is not None or sum(len(one.source.form) for one in waiting) > _SMALL_PART):
                yield Part.concatenate(waiting)
                waiting = []
            waiting.append(part)
        yield Part.concatenate(waiting)

    def _parts(self) -> Iterator[Part]:
        yield from map(Part.of, self._blocks.texts, self._blocks.cut(self._guidance.known_links))
        for extra in self._guidance.extra_texts:
            yield from (Part(*paired_words(text), None) for text in in_blocks(extra).texts)
        yield from self._listed


def _relevant(word_list: Sequence[tuple[str, str]], parts: Iterable[Part]) -> list[tuple[list[str], list[str]]]:
    """The entries whose stems all occur. The rest of a big dictionary would only distort the text's frequencies."""
    if not word_list:
        return []
    stems: list[set[str]] = [set(), set()]
    for part in parts:
        for own, side in zip(stems, (part.source, part.target), strict=True):
            own.update(fold(word)[:_STEM] for word in side.form.table)

    def occurring(entries: Iterable[tuple[list[str], list[str]]]) -> list[tuple[list[str], list[str]]]:
        return [
            entry
            for entry in entries
            if all(words and {fold(word)[:_STEM] for word in words} <= stems[side] for side, words in enumerate(entry))
        ]

    entries = [(source.split(), target.split()) for source, target in word_list]
    found, swapped = occurring(entries), occurring((target, source) for source, target in entries)
    if len(swapped) > 2 * len(found) + 2:
        problem = f"{len(found)} entries occur in the text, but {len(swapped)} would with their columns swapped"
        raise InputError("the word list", f"{problem}; put the source word first")
    return found
