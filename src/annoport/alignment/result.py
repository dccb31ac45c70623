"""The alignment of a whole text, and what can be read from it."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import overload

import numpy as np

from ..corpus import Corpus, Links
from ..corpus.column import fold
from ..formats.lexicon import Entry
from ..formats.scored_links import ScoredPair
from ..runtime.arrays import Floats
from ..runtime.spool import Spool
from ..runtime.tabular import Table, Tabular, notebook_html
from .aligner import Aligner
from .blocks import Blocks
from .decoding import Found
from .linksets import accumulated
from .pairs import AlignedPair

_WORD = re.compile(r"\S+")
_SHOWN_PAIRS = 5


class Alignment(Tabular):
    """A sequence of `AlignedPair`s. Those of a large text wait in a temporary file until they are asked for."""

    def __init__(self, blocks: Blocks, aligner: Aligner | None) -> None:
        self.aligner = aligner  # None if other translations helped, since no one model gives those links.
        self._blocks, self._found, self._link_count = blocks, Spool[Found](), 0

    def gather(self, runs: Iterable[Found]) -> Iterator[Links]:
        """Keep what is found for one run of pairs after another, and pass the links on."""
        runs = iter(runs)
        for pairs in self._blocks.sizes:
            own: list[Found] = []
            while pairs:
                own.append(run := next(runs))
                pairs -= len(run.links)
                yield run.links
            scores = np.concatenate([np.zeros(0, np.float32), *(run.scores for run in own)])
            links = accumulated(own.pop(0).links for _ in range(len(own)))
            self._found.append(Found(links, scores))
            self._link_count += len(links.weight)
        next(runs, None)  # Let the work end.

    @cached_property
    def links(self) -> Links:
        """The links of all pairs, in memory."""
        return self._found[0].links if len(self._found) == 1 else accumulated(found.links for found in self._found)

    @cached_property
    def scores(self) -> Floats:
        return np.concatenate([found.scores for found in self._found])

    def count_scoring(self, least: float) -> int:
        """The number of pairs that score at least so much."""
        return sum(int(np.count_nonzero(found.scores >= least)) for found in self._found)

    def __len__(self) -> int:
        return len(self._blocks)

    @overload
    def __getitem__(self, pair: int) -> AlignedPair: ...
    @overload
    def __getitem__(self, pair: slice) -> list[AlignedPair]: ...
    def __getitem__(self, pair: int | slice) -> AlignedPair | list[AlignedPair]:
        if isinstance(pair, slice):
            return [self[number] for number in range(len(self))[pair]]
        pair = range(len(self))[pair]
        block = bisect_right(self._blocks.offsets, pair) - 1
        text, (links, scores), pair = self._blocks.texts[block], self._found[block], pair - self._blocks.offsets[block]
        source, target = (
            _words(text.source, text.source_segments[pair]),
            _words(text.target, text.target_segments[pair]),
        )
        return AlignedPair.of(source, target, links, pair, scores[pair])

    def __iter__(self) -> Iterator[AlignedPair]:
        return (self[pair] for pair in range(len(self)))

    def __repr__(self) -> str:
        return f"<Alignment of {len(self)} pairs, {self._link_count} links>"

    def _repr_html_(self) -> str:
        return notebook_html((pair.svg() for pair in islice(self, _SHOWN_PAIRS)), repr(self).strip("<>"))

    def as_table(self) -> Table:
        """A row for each link. Pairs and words count from 0."""
        return ["pair", "source", "target", "source_word", "target_word", "confidence"], (
            (number, i, j, pair.source[i], pair.target[j], confidence)
            for number, pair in enumerate(self)
            for i, j, confidence in pair.links
        )

    def lexicon(self) -> list[Entry]:
        """The linked words in lower case, by source word and then the commonest first."""
        frequencies = Counter[str](), Counter[str]()
        counts, weights = Counter[tuple[str, str]](), dict[tuple[str, str], float]()
        for text, (links, _) in zip(self._blocks.texts, self._found, strict=True):
            sides = zip((text.source, text.target), text.linked_words(links), strict=True)
            source, target = linked = [side.form.map(fold).take(words) for side, words in sides]
            for frequency, side in zip(frequencies, linked, strict=True):
                frequency.update(dict(zip(side.table, side.counts().tolist(), strict=True)))
            cells, entry = np.unique(source.codes.astype(np.int64) << 32 | target.codes, return_inverse=True)
            sums = cells.tolist(), np.bincount(entry).tolist(), np.bincount(entry, links.weight).tolist()
            for cell, count, weight in zip(*sums, strict=True):
                words = source.table[cell >> 32], target.table[cell & 0xFFFFFFFF]
                counts[words] += count
                weights[words] = weights.get(words, 0) + weight
        entries = (
            Entry(*words, n, n / frequencies[0][words[0]], n / frequencies[1][words[1]], weights[words] / n)
            for words, n in counts.items()
        )
        return sorted(entries, key=lambda entry: (entry.source, -entry.count, entry.target))

    def scored_pairs(self) -> Iterator[ScoredPair]:
        """Each pair with its words' character offsets."""
        for first, text in zip(self._blocks.offsets, self._blocks.texts, strict=False):
            segments = zip(text.source_segments.tolist(), text.target_segments.tolist(), strict=True)
            for number, (ours, theirs) in enumerate(segments, first):
                pair = self[number]
                yield ScoredPair(
                    number + 1,
                    text.target.keys[theirs] if text.target.keys else None,
                    pair.score,
                    (text.source.segment_text(ours), text.target.segment_text(theirs)),
                    (pair.source, pair.target),
                    (_spans(text.source, ours, pair.source), _spans(text.target, theirs, pair.target)),
                    pair.links,
                )


def _words(corpus: Corpus, segment: int) -> list[str]:
    first, last = corpus.segment_word_offsets[segment : segment + 2]
    return [corpus.form.table[code] for code in corpus.form.codes[first:last].tolist()]


def _spans(corpus: Corpus, segment: int, words: list[str]) -> list[tuple[int, int]]:
    text = corpus.segment_text(segment)
    if text.split() == words:  # The common case, and far quicker than building tokens.
        return [match.span() for match in _WORD.finditer(text)]
    return corpus.spans(segment)
