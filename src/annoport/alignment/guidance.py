"""What a user knows about a parallel text before it is aligned."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..corpus import Column, Corpus, Links, ParallelText
from ..corpus.column import fold
from ..runtime import InputError
from ..runtime.arrays import Ints, offsets_of, take_groups
from .linksets import without_links

_STEM = 4


@dataclass(frozen=True)
class Guidance:
    """Help for the alignment of one parallel text."""

    word_list: Sequence[tuple[str, str]] = ()  # (source, target) translations; either may be several words.
    known_links: Links | None = None  # An entry for each pair. Weight 1 is certain; less is a hint.
    extra_texts: Sequence[ParallelText] = ()  # Used only for training.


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

    def words(self, segment: int) -> list[str]:
        return [self.form[word] for word in range(self.offsets[segment], self.offsets[segment + 1])]


def paired_words(text: ParallelText) -> tuple[Segments, Segments]:
    return Segments.of(text.source, text.source_segments), Segments.of(text.target, text.target_segments)


def check_links_fit(links: Links, text: ParallelText, name: object = "the known links") -> None:
    if len(links) != len(text):
        raise InputError(name, f"has {len(links)} lines of links for {len(text)} pairs; give each pair a line")
    pair = links.pair_of_link()
    rows, columns = (side.lengths[pair] for side in paired_words(text))
    outside = (links.source >= rows) | (links.target >= columns) | (np.minimum(links.source, links.target) < 0)
    for link in np.flatnonzero(outside)[:1].tolist():
        problem = (
            f"the link {links.source[link]}-{links.target[link]} is outside its pair of {rows[link]} source and "
            f"{columns[link]} target words; count from 0, source first"
        )
        raise InputError(name, problem, int(pair[link]) + 1)


def training_text(text: ParallelText, guidance: Guidance) -> tuple[Segments, Segments, Links | None]:
    """The text, then the extra texts, then the word list's entries as short pairs; and the links known in them."""
    parts = [paired_words(part) for part in (text, *guidance.extra_texts)]
    if guidance.known_links is not None:
        check_links_fit(guidance.known_links, text)
    known = [without_links(len(text)) if guidance.known_links is None else guidance.known_links]
    known += [without_links(len(extra)) for extra in guidance.extra_texts]
    if entries := _relevant(guidance.word_list, parts):
        source, target = (Segments.of(Corpus.of_words(side)) for side in zip(*entries, strict=True))
        parts.append((source, target))
        known.append(Links.of_pairs([[(0, 0)] * (len(ours) == len(theirs) == 1) for ours, theirs in entries]))
    source, target = (Segments.concatenate(side) for side in zip(*parts, strict=True))
    return source, target, Links.concatenate(known) if any(len(links.weight) for links in known) else None


def _relevant(
    word_list: Sequence[tuple[str, str]], parts: Sequence[tuple[Segments, Segments]]
) -> list[tuple[list[str], list[str]]]:
    """The entries whose stems all occur. The rest of a big dictionary would only distort the text's frequencies."""
    if not word_list:
        return []
    stems = [{fold(word)[:_STEM] for part in side for word in part.form.table} for side in zip(*parts, strict=True)]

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
