"""Matches as lines of text around their first node."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from ..corpus import Sentence
from .conditions import Rows
from .graph import ANCHOR_FORM
from .languages import Languages
from .syntax import Block, Side


class Found(NamedTuple):
    """The word that a node matched. `sentence` counts in its own corpus, and the anchor's `id` is 0."""

    source: Side
    sentence: int
    id: int
    form: str


class Line(NamedTuple):
    sentence: int
    sent_id: str  # The sentence's number from 1, if it has no such comment.
    left: str
    match: str
    right: str
    words: Mapping[str, Found]
    pieces: list[tuple[str, bool]]  # They spell left, match and right, and tell which tokens any node matched.
    text: str
    translations: Mapping[str, str]  # In each source that the pattern names.

    def as_dict(self) -> dict[str, Any]:
        return self._asdict() | {"words": {name: found._asdict() for name, found in self.words.items()}}


class _Spelling(NamedTuple):
    text: str
    spans: list[tuple[int, int]]  # By ID. The words of a multiword token share one, and the anchor's is empty.

    @classmethod
    def of(cls, sentence: Sentence) -> "_Spelling":
        text, spans = "", [(0, 0)]
        for form, first, last, space_after in sentence.tokens():
            spans += [(len(text), len(text) + len(form))] * (last - first + 1)
            text += form + " " * space_after
        return cls(text.rstrip(), spans)


class Concordance:
    def __init__(self, languages: Languages, pattern: Block, by_segment: bool) -> None:
        self._languages, self._by_segment = languages, by_segment
        self._sides = {node: pattern.sides[node] for node in pattern.nodes}
        self._sources = [side for side in dict.fromkeys(self._sides.values()) if side]
        self._spelling = lru_cache(16)(lambda side, index: _Spelling.of(languages.graph(side).corpus[index]))
        self._context = lru_cache(1)(self._read_context)

    def lines(self, rows: Rows) -> Iterator[Line]:
        columns = [self._found(side, rows, node) for node, side in self._sides.items()]
        for sentence, *found in zip(rows.sentence.tolist(), *columns, strict=True):
            own = [word for word in found if word.source is None] or found
            pivot = next((word for word in own if word.id), own[0] if own else Found(None, sentence, 0, ""))
            text, spans = self._spelling(pivot.source, pivot.sentence)
            start, stop = spans[pivot.id]
            marked = {spans[word.id] for word in found if word.id and word[:2] == pivot[:2]}
            cuts = [0, *(end for span in sorted(marked) for end in span), len(text)]
            pieces = [(text[cuts[n] : cuts[n + 1]], n % 2 == 1) for n in range(len(cuts) - 1) if cuts[n] < cuts[n + 1]]
            sent_id, whole, translations = self._context(sentence)
            words = dict(zip(self._sides, found, strict=True))
            yield Line(
                sentence, sent_id, text[:start], text[start:stop], text[stop:], words, pieces, whole, translations
            )

    def _found(self, side: Side, rows: Rows, node: str) -> Iterator[Found]:
        graph = self._languages.graph(side)
        sentences, form = graph.sentence[rows[node]], graph.corpus.form
        ids, codes = rows[node] - graph.offsets[sentences], form.codes[rows[node] - sentences - 1]
        for sentence, position, code in zip(sentences.tolist(), ids.tolist(), codes.tolist(), strict=True):
            yield Found(side, sentence, position, form.table[code] if position else ANCHOR_FORM)

    def _read_context(self, index: int) -> tuple[str, str, dict[str, str]]:
        def segment_text(side: Side) -> str:
            return self._languages.graph(side).corpus.segment_text(int(self._languages.segments(side)[index]))

        frame = self._languages.corpus.frames[index]
        text = segment_text(None) if self._by_segment else frame.comment("text") or self._spelling(None, index).text
        return frame.comment("sent_id") or str(index + 1), text, {side: segment_text(side) for side in self._sources}
