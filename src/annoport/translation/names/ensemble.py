"""The name recognizer of Carpuat et al. (2006): boosting, an SVM and transformation rules, by majority vote.

It labels words, except that each Chinese character is labelled alone, so that a wrong word break does less harm.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex

from ...annotation import Vocabulary
from ...corpus import Column, Corpus
from ...corpus.layers import ENTITIES
from ...corpus.spans import OUTSIDE, Span, spans_of, tags_of
from ...formats.model_file import State, require, require_array, require_labels
from ...learning.boosting import train_boosting
from ...learning.examples import binary_examples, template_keys, with_bias
from ...learning.features import Items, hash_column, hash_strings
from ...learning.maximum_entropy import normalized
from ...learning.sparse_weights import SparseWeights
from ...learning.svm import train_svm
from ...learning.transformations import Transformations
from ...runtime import Runtime
from ...runtime.arrays import Floats, Ints, offsets_of, owners
from ...runtime.kernels import kernel
from .gazetteer import Gazetteer

_PIECES = regex.compile(r"\p{Han}|\P{Han}+")
_TEMPLATES = [
    *(f"{atom}@{step}" for atom in ("form", "stem", "tag", "subclass") for step in range(-2, 3)),
    *(f"{side}{length}" for side in ("prefix", "suffix") for length in range(1, 5)),
    *("first shape", "capitals shape", "shape@-1 shape shape@1", "listed", "listed listed@1"),
    *("form@-1 form", "form form@1", "form@-2 form@-1", "form@1 form@2", "form@-1 form@1", "form tag@1", "tag@-1 form"),
    *("tag@-1 tag", "tag tag@1", "tag@-1 tag tag@1", "edge", "edge form", "edge word", "edge subclass", "edge form@1"),
    "edge form@-1",
]
_RULE_CONTEXTS = ["label@-1", "label@1", "label@-1 label@1", "label@-2 label@-1", "label@1 label@2"]
_RULE_CONTEXTS += [f"label@{step} {atom}" for step in (-1, 1) for atom in ("form", "edge", "subclass", "shape", "tag")]
_ROUNDS, _SHRINKAGE = 2500, 0.5
_COST, _EPOCHS = 0.05, 12
_MOST_LABELS = 64
_EAGERNESS = 0.5  # Voters that learned from gold history are too slow to open a name.


@dataclass(frozen=True, eq=False)
class Ensemble:
    labels: Sequence[str]  # `O` comes first.
    templates: Sequence[str]
    vocabulary: Vocabulary
    linear: Sequence[SparseWeights]  # Of boosting and of the SVM.
    usual: Ints  # [forms, 2]: the sorted hashes of the forms that are mostly in names, and their commonest labels.
    rules: Transformations

    @classmethod
    def train(cls, corpus: Corpus, gazetteer: Gazetteer, runtime: Runtime) -> "Ensemble":
        pieces, starts = _pieces(corpus)
        names = spans_of(corpus.attribute(ENTITIES), corpus.sentence_offsets)
        tags = tags_of((Span(starts[start], starts[stop], kind) for start, stop, kind in names), pieces.word_count)
        labels = list(dict.fromkeys([OUTSIDE, *tags.values()]))
        gold, vocabulary = tags.indices_in(labels), Vocabulary.train(pieces, [], runtime)
        items = _items(corpus, vocabulary, gazetteer)
        before = (np.where(pieces.ids > step, np.roll(gold, step), 0) for step in (2, 1))
        history = _history_keys(len(labels))[tuple(before)]
        examples, kept = binary_examples(np.hstack([_keys(items, _TEMPLATES), history]), gold, len(labels), fewest=2)
        forms, form_of = np.unique(items.atoms["form"], return_inverse=True)
        counts = np.zeros((len(forms), len(labels)), np.int32)
        np.add.at(counts, (form_of, gold), 1)
        # A form seen once starts outside, as unseen ones will, or the rules would have nothing to learn from.
        commonest = counts.argmax(axis=1) * (counts.sum(axis=1) > 1)
        linear = runtime.together(
            lambda: train_boosting(examples, min(_ROUNDS, len(gold)), _SHRINKAGE, 0.1),
            lambda: train_svm(examples, _COST, _EPOCHS, runtime.random("names")),
            stage="Learning to find names",
        )
        rules = Transformations.train(items, commonest[form_of], gold, _TEMPLATES + _RULE_CONTEXTS)
        usual = np.column_stack([forms, commonest])[(commonest > 0) | (forms == forms[-1])]
        return cls(labels, _TEMPLATES, vocabulary, [SparseWeights.of_matrix(kept, w) for w in linear], usual, rules)

    @classmethod
    def from_state(cls, state: State) -> "Ensemble":
        labels, linear = state["labels"], [SparseWeights.from_state(weights) for weights in state["linear"]]
        require(len(require_labels(labels)) <= _MOST_LABELS, "a recognizer has too many labels")
        require([len(weights.problem_offsets) for weights in linear] == [2, 2], "a recognizer is malformed")
        usual = require_array(state["usual"], np.int64, None, 2)
        require(len(require_array(usual[:, 1], np.int64, None, below=len(labels))), "a recognizer knows no forms")
        vocabulary = Vocabulary.from_state(state["vocabulary"])
        rules = Transformations.from_state(state["rules"], len(labels))
        return cls(labels, state["templates"], vocabulary, linear, usual, rules)

    def state(self) -> State:
        parts = {"vocabulary": self.vocabulary.state(), "rules": self.rules.state()}
        return vars(self) | parts | {"linear": [weights.state() for weights in self.linear]}

    def opinions(self, corpus: Corpus, gazetteer: Gazetteer) -> list[Ints]:
        """Each word's label according to boosting, the SVM and the rules: that of its first character."""
        items, size = _items(corpus, self.vocabulary, gazetteer), len(self.labels)
        keys, history = _keys(items, self.templates), _history_keys(size).reshape(size * size, -1)
        found = []
        for weights in self.linear:
            own, after = (weights.scores(rows, size) for rows in (keys, history))
            own[:, 0] -= _EAGERNESS
            found.append(np.zeros(len(items), np.int64))
            _best_paths(np.exp(normalized(own)), np.exp(normalized(after)), items.offsets, found[-1])
        forms, commonest = self.usual[np.searchsorted(self.usual[:, 0], items.atoms["form"]) % len(self.usual)].T
        found.append(self.rules.apply(items, commonest * (forms == items.atoms["form"])))
        return [labels[items.atoms["edge"] % 2 == 1] for labels in found]

    def find(self, corpus: Corpus, gazetteer: Gazetteer) -> list[Span]:
        boosted, separated, ruled = self.opinions(corpus, gazetteer)
        voted = np.where(boosted == ruled, boosted, separated)  # Where all three differ, the SVM is right most often.
        return spans_of(Column.of_labels(voted, self.labels), corpus.sentence_offsets)


def _pieces(corpus: Corpus) -> tuple[Corpus, Ints]:
    """The text with its Chinese words cut into characters, and each word's offsets among those pieces."""
    cut = [_PIECES.findall(word) for word in corpus.form.strings()]
    starts = offsets_of([len(pieces) for pieces in cut])
    forms = Column.encode([piece for pieces in cut for piece in pieces])
    return Corpus.of_forms(forms, starts[corpus.sentence_offsets]), starts


def _items(corpus: Corpus, vocabulary: Vocabulary, gazetteer: Gazetteer) -> Items:
    """Word classes stand in for parts of speech, and stems for lemmas."""
    pieces, starts = _pieces(corpus)
    items, word, place = vocabulary.describe(pieces), owners(starts), np.arange(pieces.word_count)
    listed = tags_of(gazetteer.find(pieces.form.strings(), pieces.sentence_offsets), len(word))
    edge = 4 * np.minimum(np.diff(starts), 4)[word] + 2 * (place + 1 == starts[word + 1]) + (place == starts[word])
    atoms = {"tag": items.atoms["class"], "listed": hash_column(listed), "word": hash_column(corpus.form)[word]}
    return items.extended(atoms | {"edge": edge})


def _keys(items: Items, templates: Sequence[str]) -> Ints:
    return with_bias(template_keys(items.arrays(templates), np.arange(len(items))))


def _history_keys(size: int) -> Ints:
    """[label two back, last label, features]."""
    pairs = [(earlier, last) for earlier in range(size) for last in range(size)]
    return hash_strings(text for pair in pairs for text in (f"after {pair}", f"after {pair[1]}")).reshape(size, size, 2)


@kernel
def _best_paths(own: Floats, after: Floats, offsets: Ints, labels: Ints) -> None:
    """Viterbi search, in which a label's probability is `own[item] * after[two back * size + last]`, normalized.

    Paths that end in the same label are merged.
    """
    size = own.shape[1]
    came_from, reach = np.zeros((len(own), size), np.int64), np.zeros((len(own), size), np.float64)
    for sentence in range(len(offsets) - 1):
        start, stop, best = offsets[sentence], offsets[sentence + 1], 0
        for item in range(start, stop):
            for last in range(size if item > start else 1):
                history = came_from[item - 1, last] * size + last if item > start else 0
                so_far, total = reach[item - 1, last] / reach[item - 1, best] if item > start else 1.0, 1e-30
                for label in range(size):
                    total += own[item, label] * after[history, label]
                for label in range(size):
                    chance = so_far * own[item, label] * after[history, label] / total
                    if chance > reach[item, label]:
                        reach[item, label], came_from[item, label] = chance, last
            for label in range(size):
                if reach[item, label] > reach[item, best]:
                    best = label
        for item in range(stop - 1, start - 1, -1):
            labels[item], best = best, came_from[item, best]
