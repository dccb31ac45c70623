"""One sentence with the parts of its translations that go with it."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...corpus import Corpus
from ...workspace.passage import EditableSentence, Passage, corpus_of, pack
from ...workspace.relinking import Cells, Relinker

LIKELY = 0.5


class Place(NamedTuple):
    """A sentence by its segment and its number there, both from 0. Edits to other segments do not move it."""

    segment: int
    sentence: int


class Translation(NamedTuple):
    name: str
    corpus: Corpus  # The whole segment.
    words: range  # Its positions from the first to the last sentence that goes with ours.
    cells: Cells  # With target positions in our sentence.
    decided: set[tuple[int, int]]


@dataclass(frozen=True, eq=False)
class Sheet:
    place: Place
    passage: Passage
    relinkers: Sequence[Relinker]

    @property
    def sentence(self) -> EditableSentence:
        return self.passage[self.place.sentence]

    @property
    def revision(self) -> int:
        """Changes whenever anything in the segment does."""
        return zlib.crc32(pack(self.passage))

    @cached_property
    def corpus(self) -> Corpus:
        return corpus_of([[self.sentence]])

    @cached_property
    def translations(self) -> list[Translation]:
        segment, found = self.place.segment, []
        start = sum(len(sentence.words) for sentence in self.passage[: self.place.sentence])
        ours = range(start, start + len(self.sentence.words))
        for relinker in self.relinkers:
            if (opposite := relinker.source_segment(segment)) is None:
                continue
            corpus = relinker.source.text.source.take_segments(np.array([opposite]))
            cells, decided = relinker.cells(segment, self.passage), relinker.decisions(segment, self.passage)[0]
            own = {(i, j - start): weight for (i, j), weight in cells.items() if j in ours}
            made = {(i, j - start) for i, j in decided if j in ours}
            if corpus.word_count:
                found.append(Translation(relinker.source.name, corpus, _opposite(corpus, cells, ours), own, made))
        return found


def _opposite(source: Corpus, cells: Cells, ours: range) -> range:
    """A source sentence is left out if it has likely links, and none of them to our words."""
    linked = [(source.sentence_of_word[i], j in ours) for (i, j), weight in cells.items() if weight >= LIKELY]
    others = {sentence for sentence, _ in linked} - {sentence for sentence, own in linked if own}
    shown = [sentence for sentence in range(len(source)) if sentence not in others] or [0, len(source) - 1]
    return range(source.sentence_offsets[shown[0]], source.sentence_offsets[shown[-1] + 1])
