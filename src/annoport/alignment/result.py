"""The alignment of a whole text, and what can be read from it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..corpus import Corpus, Links, ParallelText
from ..corpus.column import fold
from ..formats.lexicon import Entry
from ..formats.scored_links import ScoredPair
from ..runtime.arrays import Floats
from .aligner import Aligner
from .guidance import Segments, paired_words
from .linksets import accumulated, pair_scores
from .pairs import AlignedPair
from .symmetrization import one_way_links, symmetrized

_WORD = re.compile(r"\S+")


@dataclass(frozen=True, eq=False, repr=False)
class Alignment:
    """A sequence of `AlignedPair`s."""

    text: ParallelText
    links: Links
    scores: Floats
    aligner: Aligner | None  # None if other translations helped, since no one model gives those links.

    @classmethod
    def of(
        cls,
        text: ParallelText,
        probable: Iterable[Links],
        aligner: Aligner | None,
        *,
        threshold: float,
        method: str | None = None,
        min_score: float = 0,
    ) -> "Alignment":
        """From the `probable` links of one run of pairs after another, keep those from `threshold` up.

        They are symmetrized if there is a method. Pairs below `min_score` get none.
        """
        rows, columns = (side.lengths for side in paired_words(text))
        scores = np.zeros(len(text), np.float32)

        def chosen() -> Iterator[Links]:
            done = 0
            for links in probable:
                own = slice(done, done := done + len(links))
                scores[own] = pair_scores(links, rows[own], columns[own])
                good = np.repeat(scores[own] >= min_score, np.diff(links.offsets))
                links = links.keep(good & (links.weight >= threshold))
                yield symmetrized(*one_way_links(links), method) if method else links

        return cls(text, accumulated(chosen()), scores, aligner)

    def __len__(self) -> int:
        return len(self.links)

    def __getitem__(self, pair: int) -> AlignedPair:
        pair = range(len(self))[pair]
        source, target = self._sides
        return AlignedPair.of(source.words(pair), target.words(pair), self.links, pair, self.scores[pair])

    def __iter__(self) -> Iterator[AlignedPair]:
        return (self[pair] for pair in range(len(self)))

    def __repr__(self) -> str:
        return f"<Alignment of {len(self)} pairs, {len(self.links.weight)} links>"

    def lexicon(self) -> list[Entry]:
        """The linked words in lower case, by source word and then the commonest first."""
        sides = self.text.source, self.text.target
        words = self.text.linked_words(self.links)
        source, target = (side.form.map(fold).take(own) for side, own in zip(sides, words, strict=True))
        cells, entry = np.unique(source.codes.astype(np.int64) << 32 | target.codes, return_inverse=True)
        ours, theirs, counts = cells >> 32, cells & 0xFFFFFFFF, np.bincount(entry)
        columns = (
            [source.table[code] for code in ours.tolist()],
            [target.table[code] for code in theirs.tolist()],
            counts.tolist(),
            (counts / source.counts()[ours]).tolist(),
            (counts / target.counts()[theirs]).tolist(),
            (np.bincount(entry, self.links.weight) / counts).tolist(),
        )
        return sorted(map(Entry, *columns), key=lambda entry: (entry.source, -entry.count, entry.target))

    def scored_pairs(self) -> Iterator[ScoredPair]:
        """Each pair with its words' character offsets."""
        text = self.text
        segments = zip(text.source_segments.tolist(), text.target_segments.tolist(), strict=True)
        for number, (pair, (ours, theirs)) in enumerate(zip(self, segments, strict=True), 1):
            yield ScoredPair(
                number,
                text.target.keys[theirs] if text.target.keys else None,
                pair.score,
                (text.source.segment_text(ours), text.target.segment_text(theirs)),
                (pair.source, pair.target),
                (_spans(text.source, ours, pair.source), _spans(text.target, theirs, pair.target)),
                pair.links,
            )

    @cached_property
    def _sides(self) -> tuple[Segments, Segments]:
        return paired_words(self.text)


def _spans(corpus: Corpus, segment: int, words: list[str]) -> list[tuple[int, int]]:
    text = corpus.segment_text(segment)
    if text.split() == words:  # The common case, and far quicker than building tokens.
        return [match.span() for match in _WORD.finditer(text)]
    return corpus.spans(segment)
