"""The part-of-speech tagger, whose tags the later layers build on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..corpus import Column, Corpus
from ..corpus.characters import NUMBER, PUNCTUATION, character_kinds
from ..corpus.column import fold
from ..corpus.evidence import Evidence, Votes, vote_matrix
from ..formats.model_file import State, require, require_labels
from ..learning.calibration import calibrated
from ..learning.classifier import Classifier
from ..learning.features import UNSEEN, hash_column
from ..runtime import Runtime
from ..runtime.arrays import Bools, Floats, offsets_of, owners, take_groups
from . import settings, templates
from .draft import Draft

_CLOSED_CLASSES = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ")
_RIVAL = 0.12
_FOLDS, _FOLD_EPOCHS = 3, 3
_SPELLING_VOTE = 1000


@dataclass(frozen=True, eq=False)
class Tagger:
    classifier: Classifier
    word_tags: Mapping[str, Sequence[str]]  # The only tags that these words may have.
    by_spelling: bool  # Whether digits and punctuation marks are tagged by what they are.
    calibration: Sequence[float]

    columns = ("upos",)

    @classmethod
    def train(
        cls, draft: Draft, word_tags: Mapping[str, Sequence[str]], runtime: Runtime, *, with_mistakes: bool
    ) -> tuple["Tagger", Draft]:
        """`with_mistakes` gives later layers the tags of taggers that never saw the sentence, as new text will."""
        evidence = draft.evidence("upos")
        soft = bool(evidence.sources)
        by_spelling = soft and "PUNCT" in (evidence.labels or ())
        evidence = _with_rules(evidence, draft.corpus, word_tags, by_spelling)
        labels, votes = evidence.labels or (), evidence.votes()
        schedule = settings.schedule("upos", len(draft.items), soft)

        def learn(among: Bools | None, stage: str, epochs: int) -> Classifier:
            return Classifier.train(
                *(draft.items, votes, labels, templates.TAGS, runtime),
                stage=stage,
                chain=True,
                among=among,
                schedule=schedule._replace(epochs=epochs),
                noise=settings.noise("upos", training=True),
            )

        folds = [draft.corpus.sentence_of_word % _FOLDS == fold for fold in range(_FOLDS if with_mistakes else 0)]
        whole, *others = runtime.together(
            partial(learn, None, "Learning tags", schedule.epochs),
            *(partial(learn, ~fold, f"Learning tags, fold {n}", _FOLD_EPOCHS) for n, fold in enumerate(folds, 1)),
        )
        tagger = cls(whole, word_tags, by_spelling, settings.calibration("upos", soft))
        draft = tagger.apply(draft, runtime, evidence)
        if folds:
            probabilities = np.empty((len(draft.items), len(labels)), np.float32)
            for held_out, classifier in zip(folds, others, strict=True):
                probabilities[held_out] = classifier.probabilities(draft.items, runtime, among=held_out)
            draft = with_tag_atoms(
                draft, Column.of_labels(probabilities.argmax(axis=1), labels), _rivals(probabilities)
            )
        return tagger, draft

    @classmethod
    def from_state(cls, state: State) -> "Tagger":
        parts: State = {"classifier": Classifier.from_state(state["classifier"])}
        require(len(state["calibration"]) == 2, "a calibration is malformed")
        require_labels(["X", *(tag for tags in state["word_tags"].values() for tag in tags)])
        return cls(**state | parts)

    def state(self) -> State:
        return vars(self) | {"classifier": self.classifier.state()}

    def apply(self, draft: Draft, runtime: Runtime, evidence: Evidence | None = None) -> Draft:
        labels = self.classifier.labels
        if evidence is None:
            evidence = _with_rules(
                draft.evidence("upos").relabelled(labels), draft.corpus, self.word_tags, self.by_spelling
            )
        evidence = evidence.relabelled(labels)
        noise = settings.noise("upos", training=False)
        rivals = np.empty(len(draft.items), np.uint16)

        def shards(votes: Votes) -> Iterator[tuple[slice, Floats]]:
            for words, probabilities in self.classifier.shards(draft.items, runtime, votes, noise=noise):
                yield words, probabilities
                rivals[words] = _rivals(probabilities)

        tagged = draft.labelled(
            "upos", labels, shards(evidence.votes()), partial(calibrated, self.calibration), evidence
        )
        return with_tag_atoms(tagged, tagged.corpus.upos, rivals)


def with_tag_atoms(draft: Draft, tags: Column, rivals: Floats | None = None) -> Draft:
    """`fine` refines the tag: by the word itself for a function word or a common one, else by its ending."""
    atoms, tag = draft.items.atoms, hash_column(tags)
    whole = tags.isin(*_CLOSED_CLASSES) | (atoms["common"] != UNSEEN)
    fine = np.where(whole, atoms["form"], atoms["ending"]) * np.uint32(31) + tag
    rivals = np.zeros(len(tags), np.uint8) if rivals is None else rivals
    return draft.knowing({"tag": tag, "fine": fine, "rival": rivals + 1})


def _rivals(probabilities: Floats) -> Floats:
    """One more than each word's second-best tag, or 0 where that is unlikely. This spends `probabilities`."""
    words = np.arange(len(probabilities))
    probabilities[words, probabilities.argmax(axis=1)] = 0
    second = probabilities.argmax(axis=1)
    return np.where(probabilities[words, second] > _RIVAL, second + 1, 0)


def _with_rules(
    evidence: Evidence, corpus: Corpus, word_tags: Mapping[str, Sequence[str]], by_spelling: bool
) -> Evidence:
    if by_spelling:
        # A Bible has no digits, and news has marks that it lacks, so these votes are cast on new text too.
        kinds = character_kinds(corpus.form)
        words = np.flatnonzero((kinds == PUNCTUATION) | (kinds == NUMBER))
        votes = vote_matrix(words, (kinds[words] == NUMBER).astype(int), _SPELLING_VOTE, (len(kinds), 2))
        evidence |= Evidence.soft(["PUNCT", "NUM"], "spelling", votes).relabelled(evidence.labels or ())
    return evidence | _listed_tags(corpus, word_tags) if word_tags else evidence


def _listed_tags(corpus: Corpus, word_tags: Mapping[str, Sequence[str]]) -> Evidence:
    labels = sorted({tag for tags in word_tags.values() for tag in tags})
    allowed = [word_tags.get(fold(form), ()) for form in corpus.form.table]
    options = np.array([labels.index(tag) for tags in allowed for tag in tags], np.int64)
    entries, offsets = take_groups(offsets_of([len(tags) for tags in allowed]), corpus.form.codes)
    return Evidence(labels, vote_matrix(owners(offsets), options[entries], 1, (corpus.word_count, len(labels))))
