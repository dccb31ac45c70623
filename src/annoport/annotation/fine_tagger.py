"""A tagger whose tags stand in XPOS and are the parser's only ones: induced tags, or a language's own."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..corpus import Column
from ..corpus.evidence import Evidence
from ..formats.model_file import State
from ..learning.classifier import Classifier
from ..learning.weights import Schedule
from ..runtime import Runtime
from . import settings, templates
from .draft import Draft
from .tagger import with_tag_atoms
from .vocabulary import INDUCED

# Loose learning lets the context overrule the class of a rare word.
_INDUCED_SCHEDULE = Schedule(2, 0.04, 0.5)


@dataclass(frozen=True, eq=False)
class FineTagger:
    classifier: Classifier  # Its labels come commonest first, since the parser counts only the first few between words.

    columns = ("xpos",)

    @classmethod
    def induce(cls, draft: Draft, runtime: Runtime) -> tuple["FineTagger", Draft]:
        """Learn to tag words in context, unseen ones too, from the vocabulary's classes of word types."""
        _, classes, counts = np.unique(draft.items.atoms[INDUCED], return_inverse=True, return_counts=True)
        ranks = np.argsort(np.argsort(-counts, kind="stable"))
        tags = Column.of_labels(ranks[classes], [f"C{rank + 1}" for rank in range(len(counts))])
        return cls._learn(draft, tags, [INDUCED, *templates.TAGS], _INDUCED_SCHEDULE, runtime)

    @classmethod
    def train(cls, draft: Draft, runtime: Runtime) -> tuple["FineTagger", Draft]:
        """Learn the corpus's own XPOS."""
        schedule = settings.schedule("xpos", len(draft.items), soft=False)
        return cls._learn(draft, draft.corpus.xpos, templates.TAGS, schedule, runtime)

    @classmethod
    def _learn(
        cls, draft: Draft, tags: Column, features: Sequence[str], schedule: Schedule, runtime: Runtime
    ) -> tuple["FineTagger", Draft]:
        counts = dict(zip(tags.table, tags.counts().tolist(), strict=True))
        labels = sorted(tags.values(), key=lambda label: -counts[label])
        votes = Evidence.of_column(tags, tags.known, np.full(len(tags), np.nan)).relabelled(labels).votes()
        tagger = cls(
            Classifier.train(draft.items, votes, labels, features, runtime, stage="Learning XPOS", schedule=schedule)
        )
        return tagger, tagger.apply(draft, runtime)

    @classmethod
    def from_state(cls, state: State) -> "FineTagger":
        return cls(Classifier.from_state(state["classifier"]))

    def state(self) -> State:
        return {"classifier": self.classifier.state()}

    def apply(self, draft: Draft, runtime: Runtime) -> Draft:
        """Given XPOS of another tagset stays in the corpus, but the parser does not see it."""
        labels = self.classifier.labels
        votes = draft.evidence("xpos").relabelled(labels).votes()
        best, confidence = np.empty(len(draft.items), np.int32), np.empty(len(draft.items), np.float32)
        for words, probabilities in self.classifier.shards(draft.items, runtime, votes):
            best[words], confidence[words] = probabilities.argmax(axis=1), probabilities.max(axis=1)
        tags = Column.of_labels(best, labels)
        return with_tag_atoms(draft.filled("xpos", tags, confidence), tags)
