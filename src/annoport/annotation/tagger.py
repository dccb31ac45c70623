"""The part-of-speech tagger, whose tags the later layers build on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..corpus import Column, Corpus
from ..corpus.column import fold
from ..corpus.evidence import Evidence, vote_matrix
from ..formats.model_file import State
from ..learning.classifier import Classifier
from ..learning.features import UNSEEN, hash_column
from ..runtime import Runtime
from ..runtime.arrays import Bools, Floats, offsets_of, owners, take_groups
from . import settings, templates
from .settings import K
from .draft import Draft

_CLOSED_CLASSES = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ")
_RIVAL = 0.12
_FOLDS = 3
_LARGEST_CHAIN = 64


@dataclass(frozen=True, eq=False)
class Tagger:
    classifier: Classifier
    word_tags: Mapping[str, Sequence[str]]  # The only tags that these words may have.

    @classmethod
    def train(
        cls, draft: Draft, word_tags: Mapping[str, Sequence[str]], runtime: Runtime, *, with_mistakes: bool
    ) -> tuple["Tagger", Draft]:
        """`with_mistakes` gives later layers the tags of taggers that never saw the sentence, as new text will."""
        evidence = draft.evidence("upos")
        if word_tags:
            evidence |= _listed_tags(draft.corpus, word_tags)
        labels, votes, soft = evidence.labels or (), evidence.votes(), bool(evidence.sources)
        schedule = settings.schedule("upos", len(draft.items), soft)

        def learn(among: Bools | None, stage: str, epochs: int) -> Classifier:
            return Classifier.train(
                *(draft.items, votes, labels, templates.TAGS, runtime),
                stage=stage,
                chain=len(labels) <= _LARGEST_CHAIN,
                among=among,
                schedule=schedule._replace(epochs=epochs),
                noise=settings.noise("upos", training=True),
            )

        folds = [draft.corpus.sentence_of_word % _FOLDS == fold for fold in range(_FOLDS if with_mistakes else 0)]
        whole, *partial = runtime.together(
            lambda: learn(None, "Learning tags", schedule.epochs),
            *(lambda n=n: learn(~folds[n], f"Learning tags, fold {n + 1}", 3) for n in range(len(folds))),  # type: ignore[misc]
        )
        tagger = cls(whole, word_tags)
        draft = tagger.apply(draft, runtime, evidence)
        if folds:
            probabilities = np.empty((len(draft.items), len(labels)), np.float32)
            for held_out, classifier in zip(folds, partial, strict=True):
                probabilities[held_out] = classifier.probabilities(draft.items, runtime, among=held_out)
            draft = with_tag_atoms(draft, Column.of_labels(probabilities.argmax(axis=1), labels), _rivals(probabilities))
        return tagger, draft

    @classmethod
    def from_state(cls, state: State) -> "Tagger":
        return cls(Classifier.from_state(state["classifier"]), state["word_tags"])

    def state(self) -> State:
        return {"classifier": self.classifier.state(), "word_tags": self.word_tags}

    def apply(self, draft: Draft, runtime: Runtime, evidence: Evidence | None = None) -> Draft:
        labels = self.classifier.labels
        if evidence is None:
            evidence = draft.evidence("upos")
            if self.word_tags:
                evidence |= _listed_tags(draft.corpus, self.word_tags)
        evidence = evidence.relabelled(labels)
        noise = settings.noise("upos", training=False)
        probabilities = self.classifier.probabilities(draft.items, runtime, evidence.votes(), noise=noise)
        draft = draft.labelled("upos", labels, probabilities, evidence)
        return with_tag_atoms(draft, draft.corpus.upos, _rivals(probabilities))


def with_tag_atoms(draft: Draft, tags: Column, rivals: Floats | None = None) -> Draft:
    """`fine` refines the tag: by the word itself for a function word or a common one, else by its ending."""
    atoms, tag = draft.items.atoms, hash_column(tags)
    whole = tags.isin(*_CLOSED_CLASSES) | (atoms["common"] != UNSEEN)
    fine = np.where(whole, atoms["form"], atoms["ending"]) * np.uint32(31) + tag
    rivals = np.zeros(len(tags), np.uint8) if rivals is None else rivals
    return replace(draft.knowing({"tag": tag, "fine": fine, "rival": rivals + 1}))


def _rivals(probabilities: Floats) -> Floats:
    """One more than each word's second-best tag, or 0 where that is unlikely. This spends `probabilities`."""
    probabilities[np.arange(len(probabilities)), probabilities.argmax(axis=1)] = 0
    return np.where(probabilities.max(axis=1) > _RIVAL, probabilities.argmax(axis=1) + 1, 0)


def _listed_tags(corpus: Corpus, word_tags: Mapping[str, Sequence[str]]) -> Evidence:
    labels = sorted({tag for tags in word_tags.values() for tag in tags})
    allowed = [word_tags.get(fold(form), ()) for form in corpus.form.table]
    options = np.array([labels.index(tag) for tags in allowed for tag in tags], np.int64)
    entries, offsets = take_groups(offsets_of([len(tags) for tags in allowed]), corpus.form.codes)
    return Evidence(labels, vote_matrix(owners(offsets), options[entries], 1, (corpus.word_count, len(labels))))
