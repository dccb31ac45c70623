"""A model of the senses of some lemmas, learned from samples of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...annotation import Model, Vocabulary
from ...annotation.model import ENGLISH
from ...annotation.vocabulary import spelling
from ...corpus import UNKNOWN, Corpus
from ...corpus.column import fold
from ...formats.model_file import State, read_model, require, require_labels, write_model
from ...formats.sense_rows import SenseRow
from ...learning.features import Items, hash_column
from ...runtime import AnnoportError, PathLike, Runtime
from ...runtime.arrays import Floats, Ints
from ...runtime.errors import excerpt
from .committee import MOST_SENSES, Committee, Settings
from .contexts import Contexts, FeatureSet, valued
from .topics import Topics

FORMAT_VERSION = 1
_KIND = "senses"
_WINDOW = 50
_SHARD_ROWS = 1000

_COLLOCATIONS = """word, word@-1, word@1, word@-2, word@2, word@-2 word@-1, word@-1 word@1, word@1 word@2, word@-1 word,
    word word@1, word@-3 word@-2 word@-1, word@1 word@2 word@3, word@-2 word@-1 word@1, word@-1 word@1 word@2"""
_TAGS = """tag, tag@-1, tag@1, tag@-2, tag@2, tag@-3, tag@3, tag@-2 tag@-1, tag@-1 tag@1, tag@1 tag@2, tag tag@1,
    tag@-1 tag, word@1 tag@2, tag@-2 word@-1"""
_GOVERNOR = "relation, lemma@head, relation lemma@head, relation tag@head"
_DEPENDENTS = "relation, lemma, relation lemma, relation tag, lemma@mark, lemma@mark lemma"


def _feature_set(trees: bool) -> FeatureSet:
    own = valued(_COLLOCATIONS, 1.0) | valued(_TAGS, 0.5) | (valued(_GOVERNOR, 1.0) if trees else {})
    around = {"lemma": 3.0, "opening": 1.5, "suffix3": 0.7}
    return FeatureSet(own, {}, [], around, {}, _WINDOW, valued(_DEPENDENTS, 1.0) if trees else {})


@dataclass(frozen=True, eq=False)
class Describer:
    """Gives words their tags, lemmas and heads. With no annotator, word classes and stems stand in for them."""

    vocabulary: Vocabulary
    annotator: Model | str | None  # `en` stands for the built-in model.

    @cached_property
    def _model(self) -> Model:
        return self.annotator if isinstance(self.annotator, Model) else Model.load(ENGLISH)

    def items(self, corpus: Corpus, runtime: Runtime) -> Items:
        items, words = self.vocabulary.describe(corpus), corpus.form.map(spelling)
        atoms = {"word": hash_column(words), "opening": hash_column(words.map(lambda word: word[:5]))}
        atoms |= {"tag": items.atoms["class"], "lemma": items.atoms["stem"]}
        if self.annotator is None:
            return items.extended(atoms)
        corpus = self._model.apply(corpus, runtime)
        for name, column in ("tag", corpus.upos), ("tag", corpus.xpos), ("lemma", corpus.lemma.map(spelling)):
            atoms[name] = np.where(column.known, hash_column(column), atoms[name])
        if "head" not in self._model.columns:
            return items.extended(atoms)
        heads, marks = corpus.head_words(), np.full(corpus.word_count, -1)
        marking = np.flatnonzero(corpus.deprel.isin("case", "mark") & (heads >= 0))
        marks[heads[marking]] = marking
        return items.extended(atoms | {"relation": hash_column(corpus.deprel)}, {"head": heads, "mark": marks})


@dataclass(frozen=True, eq=False, repr=False)
class SenseModel:
    senses: Mapping[str, Sequence[str]]  # Of each lemma, in lower case.
    describer: Describer
    topics: Topics
    features: FeatureSet
    committee: Committee

    def __repr__(self) -> str:
        return f"<SenseModel of {len(self.senses)} lemmas, {sum(map(len, self.senses.values()))} senses>"

    @classmethod
    def train(cls, rows: Sequence[SenseRow], annotator: Model | str | None, runtime: Runtime) -> "SenseModel":
        """Learn from the rows whose sense is given, and not predicted. The others only show how words are used."""
        labelled = np.array([n for n, row in enumerate(rows) if is_labelled(row)], np.int64)
        pairs = [(fold(rows[n].lemma), rows[n].sense) for n in labelled.tolist()]
        senses: dict[str, dict[str, int]] = {}
        for lemma, sense in sorted(set(pairs)):
            own = senses.setdefault(lemma, {})
            own[sense] = len(own)
            if len(own) > MOST_SENSES:
                raise AnnoportError(f"{excerpt(lemma)} has over {MOST_SENSES} senses; check the second column")
        corpus, targets = _passages(rows)
        describer = Describer(Vocabulary.train(corpus, [], runtime), annotator)
        items = describer.items(corpus, runtime)
        topics = Topics.train(items.atoms["lemma"], items.offsets, runtime)
        chosen = _feature_set(trees="head" in items.positions)
        contexts, targets = _contexts(items, chosen, topics), targets[labelled]
        number = {lemma: index for index, lemma in enumerate(senses)}
        committee = Committee.train(
            lambda examples: contexts.features(targets[examples], targets[examples] + 1),
            np.array([number[lemma] for lemma, _ in pairs]),
            np.array([senses[lemma][sense] for lemma, sense in pairs]),
            np.array([len(own) for own in senses.values()]),
            Settings(),
            runtime,
        )
        return cls({lemma: list(own) for lemma, own in senses.items()}, describer, topics, chosen, committee)

    def opinions(self, rows: Sequence[SenseRow], runtime: Runtime) -> Floats:
        """Log-probabilities [rows, voters, senses]. Every lemma must be known."""
        number, (corpus, targets) = {lemma: index for index, lemma in enumerate(self.senses)}, _passages(rows)
        contexts = _contexts(self.describer.items(corpus, runtime), self.features, self.topics)
        words = np.array([number[fold(row.lemma)] for row in rows])
        return self.committee.opinions(words, *contexts.features(targets, targets + 1))

    def predict(self, rows: Sequence[SenseRow], runtime: Runtime, *, majority: bool = False) -> list[SenseRow]:
        """The rows with the likeliest senses, or those that most voters choose."""

        def predict(start: int) -> list[SenseRow]:
            own = rows[start : start + _SHARD_ROWS]
            opinions = self.opinions(own, Runtime(1))
            pooled = np.exp(self.committee.pooled(opinions))
            best = self.committee.majority(opinions) if majority else pooled.argmax(axis=1)
            return [
                row._replace(sense=self.senses[fold(row.lemma)][sense], confidence=float(shares[sense]))
                for row, sense, shares in zip(own, best, pooled, strict=True)
            ]

        shards = runtime.map(predict, range(0, len(rows), _SHARD_ROWS), "Choosing senses")
        return [row for shard in shards for row in shard]

    @classmethod
    def load(cls, path: PathLike) -> "SenseModel":
        return read_model(path, _KIND, FORMAT_VERSION, cls._from_state)

    @classmethod
    def _from_state(cls, state: State) -> "SenseModel":
        committee, senses, stored = Committee.from_state(state["committee"]), dict(state["senses"]), state["annotator"]
        require(committee.voters.senses.tolist() == list(map(len, senses.values())), "the senses differ")
        for labels in senses.values():
            require_labels(labels)
        annotator = stored if stored in (None, ENGLISH) else Model.from_state(stored)
        describer = Describer(Vocabulary.from_state(state["vocabulary"]), annotator)
        return cls(
            senses, describer, Topics.from_state(state["topics"]), FeatureSet.from_state(state["features"]), committee
        )

    def save(self, path: PathLike) -> None:
        annotator = self.describer.annotator
        state = {
            "senses": list(self.senses.items()),
            "vocabulary": self.describer.vocabulary.state(),
            "annotator": annotator.state() if isinstance(annotator, Model) else annotator,
            "topics": self.topics.state(),
            "features": self.features,
            "committee": self.committee.state(),
        }
        write_model(path, _KIND, FORMAT_VERSION, state)


def is_labelled(row: SenseRow) -> bool:
    return row.sense != UNKNOWN and row.confidence is None


def _passages(rows: Sequence[SenseRow]) -> tuple[Corpus, Ints]:
    """The words within the window of each row's word, and that word's index among them all."""
    before = np.minimum([row.position for row in rows], _WINDOW)
    corpus = Corpus.of_words(
        row.tokens.split()[max(row.position - _WINDOW, 0) : row.position + _WINDOW + 1] for row in rows
    )
    return corpus, corpus.sentence_offsets[:-1] + before


def _contexts(items: Items, chosen: FeatureSet, topics: Topics) -> Contexts:
    rows = topics.rows(items.atoms["lemma"])
    return Contexts(items, chosen, topics.salience[rows], (rows, topics.vectors))
