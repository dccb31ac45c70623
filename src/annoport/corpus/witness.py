"""The interface between those who have evidence and those who learn from it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..runtime.arrays import Floats, Ints
from .arguments import PairVotes
from .corpus import Corpus
from .evidence import Evidence


class Counterparts(NamedTuple):
    """For each word of a corpus, its likeliest translation in one source."""

    source: Corpus
    word: Ints  # In the source; -1 if there is none.
    weight: Floats
    links_out: Ints  # How many source words it is linked to.
    links_in: Ints  # How many words its counterpart is linked to.
    mutual: Ints  # Whether it is also its counterpart's likeliest translation.


class Witness:
    """Outside evidence on a corpus, such as its translations. This base class has none.

    Evidence is asked for layer by layer, with the corpus as annotated so far, since a vote on a relation depends on
    the head, and a vote on a feature depends on the tag.
    """

    def layers(self) -> Sequence[str]:
        return ()

    def evidence(self, layer: str, corpus: Corpus) -> Evidence | None:
        return None

    def argument_votes(self) -> Mapping[str, PairVotes]:
        """Votes on verbs' arguments, by source."""
        return {}

    def counterparts(self) -> Sequence[Counterparts]:
        return ()

    def tag_affinity(self, tags: Sequence[str]) -> Floats | None:
        """The prior log-odds [tags, tags + 1] of each tag depending on each tag, or on the root."""
        return None


class Relay(Witness):
    """Passes on all that another witness says. A subclass adds votes of its own."""

    def __init__(self, witness: Witness) -> None:
        self._witness = witness

    def layers(self) -> Sequence[str]:
        return self._witness.layers()

    def evidence(self, layer: str, corpus: Corpus) -> Evidence | None:
        return self._witness.evidence(layer, corpus)

    def argument_votes(self) -> Mapping[str, PairVotes]:
        return self._witness.argument_votes()

    def counterparts(self) -> Sequence[Counterparts]:
        return self._witness.counterparts()

    def tag_affinity(self, tags: Sequence[str]) -> Floats | None:
        return self._witness.tag_affinity(tags)
