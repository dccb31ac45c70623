"""What every translation engine does."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from ...corpus import Corpus
from ...runtime import Runtime


class Reply(NamedTuple):
    """One segment in English. Where the engine failed on it, `text` is empty and `problem` says how."""

    text: str
    sentences: Sequence[Sequence[str]] = ()  # The English words, from an engine that gives links.
    links: Sequence[Sequence[int]] = ()  # An English word's position in the segment, and its original's.
    problem: str = "an empty reply"


class Engine(ABC):
    """Subclass this to give `transfer` an engine of your own."""

    name: str  # For messages, so it holds no secret.
    identity: Sequence[str | None]  # All that decides the replies; the cache keeps engines apart by it.
    batch_size = 500  # The segments in one call, and so the most work that a stopped run loses.
    concurrency = 1

    def request(self, corpus: Corpus, segment: int) -> str:
        """What the engine is given for a segment: by default its text, on one line."""
        return one_line(corpus.segment_text(segment))

    @abstractmethod
    def translate(self, requests: Sequence[str], runtime: Runtime) -> list[Reply]:
        """A reply for each request."""


def one_line(text: str) -> str:
    return " ".join(text.split())
