"""Links with their confidence and character offsets, as JSON Lines: an object for each pair."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

VERSION = 1
# JSON allows these in a string, but many programs take them for line ends.
_LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


class ScoredPair(NamedTuple):
    """Each tuple has the source first."""

    number: int
    key: str | None
    score: float
    texts: tuple[str, str]
    words: tuple[Sequence[str], Sequence[str]]
    spans: tuple[Sequence[tuple[int, int]], Sequence[tuple[int, int]]]
    links: Sequence[tuple[int, int, float]]


def render(pairs: Iterable[ScoredPair]) -> Iterator[str]:
    for pair in pairs:
        source, target = (
            {"text": text, "words": words, "offsets": spans}
            for text, words, spans in zip(pair.texts, pair.words, pair.spans, strict=True)
        )
        record = {
            "version": VERSION,
            "pair": pair.number,
            **({} if pair.key is None else {"key": pair.key}),
            "score": round(pair.score, 4),
            "source": source,
            "target": target,
            "links": [(i, j, round(confidence, 4)) for i, j, confidence in pair.links],
        }
        line = json.dumps(record, ensure_ascii=False)
        yield (line if line.isprintable() else line.translate(_LINE_ENDS)) + "\n"
