"""The interface between those who have evidence and those who learn from it."""

from collections.abc import Sequence

from ..runtime.arrays import Floats
from .corpus import Corpus
from .evidence import Evidence


class Witness:
    """Outside evidence on a corpus, such as its translations. This base class has none.

    Evidence is asked for layer by layer, with the corpus as annotated so far, since a vote on a relation depends on
    the head, and a vote on a feature depends on the tag.
    """

    def layers(self) -> Sequence[str]:
        return ()

    def evidence(self, layer: str, corpus: Corpus) -> Evidence | None:
        return None

    def tag_affinity(self, tags: Sequence[str]) -> Floats | None:
        """The prior log-odds [tags, tags + 1] of each tag depending on each tag, or on the root."""
        return None
