"""A user's own task: a projected label, the words that may take it, and their features."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product
from operator import or_
from typing import Any

import numpy as np

from ..annotation import settings
from ..corpus import UNKNOWN, Column, Corpus
from ..corpus.evidence import Evidence, Votes, vote_matrix
from ..corpus.layers import COLUMN_LAYERS, certain, fill
from ..corpus.soundness import check_corpus
from ..corpus.views import Word
from ..formats.model_file import read_model, write_model
from ..learning.classifier import Classifier
from ..learning.features import Items, hash_strings
from ..projection import Source
from ..runtime import AnnoportError, InputError, PathLike, Progress, Runtime
from ..runtime.arrays import Ints, offsets_of
from ..workspace import read_folder
from .transfer import Transfer

FORMAT_VERSION = 1
_KIND = "task"
_LEAST_LINK = 0.1
_RESERVED = "|=,: \t\n"


@dataclass(frozen=True, eq=False)
class Task:
    """Labels are written to MISC as `name=label`.

    `candidates` picks the target's words. `label` is asked about the source words linked to them, and None means that
    the word has no label. `features` gives a word's facts by name. With `heads`, which picks words too, the task is
    about pairs: `label` and `features` get the head and the word, and MISC has `name=HEAD:label,…`.
    """

    name: str
    label: Callable[..., object]
    candidates: Callable[[Word], object]
    features: Callable[..., Mapping[str, object]]
    heads: Callable[[Word], object] | None = None
    classifier: Classifier | None = None  # Once it is trained.

    def __post_init__(self) -> None:
        if not self.name.isidentifier() or self.name in COLUMN_LAYERS:
            raise AnnoportError(f"{self.name!r} cannot name a MISC item; use one word, such as Definite")

    def train(
        self, transferred: Transfer | PathLike | Corpus, *, seed: int = 0, progress: Progress | None = None
    ) -> "Task":
        """The task with a classifier, learned from a transfer or its folder, and from labels that the text has."""
        corpus, sources = _linked(transferred)
        examples = self._examples(corpus)
        evidence = self._evidence(corpus, examples, sources)
        if not evidence or evidence.labels == [UNKNOWN]:
            raise AnnoportError(f"no candidate for {self.name} is linked to a word with a label; check both functions")
        items, names = self._items(corpus, examples)
        classifier = Classifier.train(
            *(items, evidence.votes(), evidence.labels or (), names, Runtime(1, seed, progress)),
            stage=f"Learning {self.name}",
            schedule=settings.schedule(self.name, len(items), soft=bool(sources)),
            noise=settings.noise(self.name, training=True),
        )
        return replace(self, classifier=classifier)

    def apply(self, text: Corpus | Transfer | PathLike) -> Corpus:
        """Label an annotated corpus alone, or the text of a transfer with its translations at hand."""
        classifier = self._trained()
        corpus, sources = _linked(text)
        examples = self._examples(corpus)
        votes: Votes = self._evidence(corpus, examples, sources).relabelled(classifier.labels).votes()
        items, noise = self._items(corpus, examples, classifier.templates)[0], settings.noise(self.name, training=False)
        probabilities = classifier.probabilities(items, Runtime(), votes, noise=noise)
        values, confidence = [UNKNOWN] * corpus.word_count, np.full(corpus.word_count, np.nan)
        np.fmin.at(confidence, examples[:, -1], probabilities.max(axis=1))
        for (*head, word), best in zip(examples.tolist(), probabilities.argmax(axis=1).tolist(), strict=True):
            if (label := classifier.labels[best]) != UNKNOWN:
                value = f"{corpus.ids[head[0]]}:{label}" if head else label
                values[word] = value if values[word] == UNKNOWN else f"{values[word]},{value}"
        return fill(corpus, self.name, Column.encode(values), confidence)

    def save(self, path: PathLike) -> None:
        """Store the weights. The functions are your code, so define the task again to `load` them."""
        write_model(path, _KIND, FORMAT_VERSION, {"name": self.name, "classifier": self._trained().state()})

    def load(self, path: PathLike) -> "Task":
        def restore(state: dict[str, Any]) -> Classifier:
            if state["name"] != self.name:
                raise InputError(path, f"holds the task {state['name']}, not {self.name}")
            return Classifier.from_state(state["classifier"])

        return replace(self, classifier=read_model(path, _KIND, FORMAT_VERSION, restore))

    def _trained(self) -> Classifier:
        if self.classifier is None:
            raise AnnoportError(f"{self.name} is not trained; use the task that `train` or `load` returns")
        return self.classifier

    def _examples(self, corpus: Corpus) -> Ints:
        """A row for each candidate: its word, after its head if there is one."""
        tests = [self.heads, self.candidates] if self.heads else [self.candidates]
        rows = [
            row
            for sentence in corpus
            for row in product(*([word.index for word in sentence if test(word)] for test in tests))
            if len(set(row)) == len(row)
        ]
        return np.array(rows, np.int64).reshape(-1, len(tests))

    def _items(self, corpus: Corpus, examples: Ints, names: Sequence[str] | None = None) -> tuple[Items, Sequence[str]]:
        facts = [self.features(*(Word(corpus, index) for index in row)) for row in examples.tolist()]
        # A template's syntax must not be read into a user's name, so its hash stands for it.
        keys = {f"f{hash_strings([str(key)])[0]}": key for key in dict.fromkeys(key for own in facts for key in own)}
        names = names or ["always", *keys]
        atoms = {name: hash_strings(str(own.get(keys.get(name, ""))) for own in facts) for name in names}
        sizes = np.bincount(corpus.sentence_of_word[examples[:, -1]], minlength=len(corpus))
        return Items(offsets_of(sizes), atoms), names

    def _evidence(self, corpus: Corpus, examples: Ints, sources: Sequence[Source]) -> Evidence:
        stated, words = corpus.attribute(self.name), examples[:, -1]
        labels = stated.take(words).strings()
        if self.heads:
            by_head = (dict(item.partition(":")[::2] for item in value.split(",")) for value in labels)
            labels = [
                own.get(str(head), UNKNOWN) for own, head in zip(by_head, corpus.ids[examples[:, 0]], strict=True)
            ]
        gold = Evidence.of_column(Column.encode(labels), certain(corpus, self.name)[words], np.full(len(words), np.nan))
        return reduce(or_, (self._projected(source, examples) for source in sources), gold)

    def _projected(self, source: Source, examples: Ints) -> Evidence:
        links = source.matrix_of(source.carrying * (source.carrying > _LEAST_LINK))
        links.eliminate_zeros()
        bounds, words, weights = (part.tolist() for part in (links.indptr, links.indices, links.data))
        rows, labels, votes = [], [], []
        for row, example in enumerate(examples.tolist()):
            for chosen in product(*(range(bounds[word], bounds[word + 1]) for word in example)):
                linked = [Word(source.corpus, words[link]) for link in chosen]
                together = len({source.corpus.sentence_of_word[word.index] for word in linked}) == 1
                rows.append(row)
                labels.append(self._written(self.label(*linked) if together else None))
                votes.append(np.prod([weights[link] for link in chosen]))
        names, options = np.unique(np.array(labels, str), return_inverse=True)
        matrix = vote_matrix(np.array(rows, np.int64), options, np.array(votes), (len(examples), len(names)))
        return Evidence.soft(names.tolist(), source.name, matrix)

    def _written(self, label: object) -> str:
        if isinstance(label, bool | np.bool_):
            label = "Yes" if label else None
        text = UNKNOWN if label is None else str(label)
        if not text or any(character in text for character in _RESERVED):
            raise AnnoportError(f"{self.name} has the label {text!r}, which MISC cannot hold; avoid spaces and |=,:")
        return text


def _linked(transferred: Transfer | PathLike | Corpus) -> tuple[Corpus, Sequence[Source]]:
    if isinstance(transferred, Corpus):
        check_corpus(transferred)
        return transferred, ()
    if isinstance(transferred, Transfer):
        return transferred.corpus, transferred.sources
    corpus, sources = read_folder(transferred, with_sources=True)
    return corpus, [Source(*source) for source in sources]
