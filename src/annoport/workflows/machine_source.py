"""An English source for a text that has none, from a translation engine."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..corpus import Corpus, Links, Text
from ..runtime import AnnoportError, InputError, PathLike, Runtime
from ..runtime.arrays import offsets_of
from ..translation.engines import Engine, Reply, translate_segments
from .knowledge import Knowledge
from .sources import is_english

NAME = "machine"
# An engine's links are hints to our aligner, which still weighs them against the rest of the text.
_LINK_WEIGHT = 0.9


@dataclass(frozen=True, eq=False)
class MachineSource:
    english: Text | Corpus  # Pairs with the target by position.
    links: Links | None

    @classmethod
    def translate(cls, target: Corpus, engine: Engine, cache: PathLike | None, runtime: Runtime) -> "MachineSource":
        replies = translate_segments(target, engine, cache, runtime)
        if not any(reply.text for reply in replies):
            raise InputError(target.name, "has no letters to translate")
        text = Text([reply.text for reply in replies], name=NAME)
        if not is_english(text):
            advice = "check its direction" + f", and if you change it under the same name, delete {cache}" * bool(cache)
            raise InputError(engine.name, f"wrote something other than English; {advice}")
        if not any(reply.links for reply in replies):
            return cls(text, None)
        # Blank segments at the end of a text are not paired.
        paired = int(np.searchsorted(target.segment_offsets, len(target)))
        links = Links.of_pairs([[(english, own) for english, own in reply.links] for reply in replies[:paired]])
        return cls(_words_of(replies), replace(links, weight=links.weight * np.float32(_LINK_WEIGHT)))

    def guiding(self, knowledge: Knowledge, earlier_sources: int) -> Knowledge:
        """The user's knowledge with the engine's links, for a job in which this source comes after the others."""
        if len(knowledge.known_links) > earlier_sources:
            raise AnnoportError("a machine translation takes no --known-links; give them only for each --from")
        known: list[PathLike | Links] = [*knowledge.known_links] or [""] * earlier_sources
        return replace(knowledge, known_links=[*known, "" if self.links is None else self.links])


def _words_of(replies: Sequence[Reply]) -> Corpus:
    corpus = Corpus.of_words((words for reply in replies for words in reply.sentences), name=NAME)
    return replace(corpus, segment_offsets=offsets_of([len(reply.sentences) for reply in replies]))
