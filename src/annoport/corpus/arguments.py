"""Verb arguments in MISC: `ArgOf=5,12` names a word's verbs, and `ArgRel=nsubj,obj` its relation to each."""

from collections.abc import Collection, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Bools, Floats, Ints, offsets_of, owners, take_groups
from ..runtime.errors import InputError, excerpt
from .column import UNKNOWN, Column
from .corpus import Corpus
from .layers import ARGUMENT_LABELS, ARGUMENTS, confidence_of, fill, given
from .universal import base_relation

ARGUMENT_RELATIONS = ("nsubj", "obj", "iobj", "csubj", "ccomp", "xcomp")
UNLABELLED = "arg"


class Pairs(NamedTuple):
    """Verbs with the head words of their arguments, as indices in the whole corpus."""

    verb: Ints
    word: Ints
    label: Column
    confidence: Floats  # NaN if certain.

    @classmethod
    def concatenate(cls, parts: Sequence["Pairs"]) -> "Pairs":
        verbs, words, labels, confidence = zip(*parts, strict=True)
        return cls(np.concatenate(verbs), np.concatenate(words), Column.concatenate(labels), np.concatenate(confidence))

    def distinct(self) -> tuple["Pairs", Ints]:
        """Each pair once, with its first label, and the number of times that it occurs."""
        keys = self.verb * np.int64(self.word.max(initial=0) + 1) + self.word
        _, first, counts = np.unique(keys, return_index=True, return_counts=True)
        return self.take(first), counts

    def take(self, chosen: Ints | Bools) -> "Pairs":
        return Pairs(self.verb[chosen], self.word[chosen], self.label.take(chosen), self.confidence[chosen])


def argument_pairs(corpus: Corpus, relations: Collection[str] = ARGUMENT_RELATIONS) -> Pairs:
    """The pairs that MISC states, and those of the trees for the words on which it is silent."""
    implied = tree_pairs(corpus, relations)
    return Pairs.concatenate([stated_pairs(corpus), implied.take(~given(corpus, ARGUMENTS)[implied.word])])


def tree_pairs(corpus: Corpus, relations: Collection[str] = ARGUMENT_RELATIONS) -> Pairs:
    """The dependents of a VERB that have one of the relations, with any subtype. The label is the relation as named."""
    labels, heads = corpus.deprel.map(lambda relation: relation_label(relation, relations)), corpus.head_words()
    words = np.flatnonzero(labels.known & (heads >= 0) & corpus.upos.isin("VERB")[heads])
    marks = [confidence_of(corpus, "head")[words], confidence_of(corpus, "deprel")[words]]
    confidence = np.fmin.reduce([*marks, confidence_of(corpus, "upos")[heads[words]]])
    return Pairs(heads[words], words, labels.take(words), confidence)


def stated_pairs(corpus: Corpus) -> Pairs:
    """The pairs in MISC, in the order of their words. One with no `ArgRel` has its tree's relation, or `arg`."""
    stated, relations = corpus.attribute(ARGUMENTS), corpus.attribute(ARGUMENT_LABELS)
    listed = [value.split(",") * (code > 0) for code, value in enumerate(stated.table)]
    ids = np.array([int(id_) if id_.isdecimal() and len(id_) < 9 else 0 for own in listed for id_ in own], np.int64)
    entries, offsets = take_groups(offsets_of([len(own) for own in listed]), stated.codes)
    words, ids = owners(offsets), ids[entries]
    sentences = corpus.sentence_of_word[words]
    if (wrong := (ids < 1) | (ids > np.diff(corpus.sentence_offsets)[sentences]) | (ids == corpus.ids[words])).any():
        word, sentence = words[wrong][0], sentences[wrong][0]
        problem = f"word {corpus.ids[word]} of sentence {sentence + 1} has {ARGUMENTS}={excerpt(stated[word])}"
        advice = "give the IDs of other words of its sentence, with commas between them"
        raise InputError(corpus.name, f"{problem}; {advice}", corpus.frames[sentence].line)

    def nth(word: int, place: int) -> str:
        return (relations[word].split(",")[place:] or [UNKNOWN])[0] or UNKNOWN

    labels = Column.encode(list(map(nth, words.tolist(), (np.arange(len(words)) - offsets[words]).tolist())))
    from_tree = corpus.deprel.take(words).map(base_relation)
    fallback = from_tree.where(from_tree.known & (corpus.head[words] == ids), Column.of_labels(ids * 0, [UNLABELLED]))
    verbs = words - corpus.ids[words] + ids
    return Pairs(verbs, words, labels.where(labels.known, fallback), confidence_of(corpus, ARGUMENTS)[words])


def pair_columns(corpus: Corpus, pairs: Pairs) -> tuple[Column, Column]:
    """The values of `ArgOf` and of `ArgRel` that state these pairs."""
    pairs = pairs.take(np.lexsort((pairs.verb, pairs.word)))
    rows = zip(pairs.word.tolist(), corpus.ids[pairs.verb].astype(str).tolist(), pairs.label.strings(), strict=True)
    verbs, labels = [UNKNOWN] * corpus.word_count, [UNKNOWN] * corpus.word_count
    for word, own in groupby(rows, lambda row: row[0]):
        _, ids, names = zip(*own, strict=True)
        verbs[word], labels[word] = ",".join(ids), ",".join(names)
    return Column.encode(verbs), Column.encode(labels)


class PairVotes(NamedTuple):
    """What one voter says about arguments. A pair's `confidence` is the weight of its vote.

    Any verb and word get votes of `verb_weight * word_weight` in all: what is not for a relation is for none.
    """

    pairs: Pairs
    verb_weight: Floats  # For each word of the corpus.
    word_weight: Floats

    @classmethod
    def of_words(cls, pairs: Pairs, weights: Floats) -> "PairVotes":
        """Each word is an argument of just the verbs that `pairs` gives it, with its weight."""
        voted = pairs._replace(confidence=weights[pairs.word]).take(weights[pairs.word] > 0)
        return cls(voted, np.ones(len(weights), np.float32), weights)


def relation_label(relation: str, relations: Collection[str]) -> str:
    """The name in `relations` that covers a relation, or `_`."""
    return next((name for name in (relation, base_relation(relation)) if name in relations), UNKNOWN)


def with_arguments(corpus: Corpus, pairs: Pairs, confidence: Floats) -> Corpus:
    """State the pairs on the words whose arguments are not given, with each word's `confidence`."""
    verbs, labels = pair_columns(corpus, pairs)
    labels = corpus.attribute(ARGUMENT_LABELS).where(given(corpus, ARGUMENTS), labels)
    return fill(corpus, ARGUMENTS, verbs, confidence).with_attributes({ARGUMENT_LABELS: labels})
