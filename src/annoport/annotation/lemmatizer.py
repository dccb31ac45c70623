"""Lemmas: a dictionary of the words seen, and for other words the edit that is usual for their ending."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from heapq import nlargest
from itertools import chain, takewhile
from typing import NamedTuple

import numpy as np

from ..corpus import UNKNOWN, Column, Corpus
from ..corpus.column import composed
from ..corpus.evidence import best_options
from ..formats.model_file import State, require
from ..runtime import Runtime
from ..runtime.arrays import Ints
from .draft import Draft

_LONGEST_ENDING = 6
_BACKOFF = 0.35  # The weight of each shorter ending against the next longer one.
_LONGEST_EDITED = 64


class _Edit(NamedTuple):
    lower: bool
    old_start: str
    new_start: str
    old_end: str
    new_end: str

    @classmethod
    def between(cls, form: str, lemma: str) -> "_Edit":
        lower = lemma == lemma.lower()
        form = form.lower() if lower else form
        if form.startswith(lemma):
            return cls(lower, "", "", form[len(lemma) :], "")
        at_form, at_lemma, size = SequenceMatcher(None, form, lemma).find_longest_match()
        return cls(lower, form[:at_form], lemma[:at_lemma], form[at_form + size :], lemma[at_lemma + size :])

    def apply(self, form: str) -> str | None:
        lower, old_start, new_start, old_end, new_end = self
        form = form.lower() if lower else form
        if (
            form.endswith(old_end)
            and form.startswith(old_start)
            and len(old_start) < (stop := len(form) - len(old_end))
        ):
            return new_start + form[len(old_start) : stop] + new_end
        return None


@dataclass(frozen=True, eq=False)
class Lemmatizer:
    entries: Mapping[str, tuple[str, float]]  # `form TAB tag TAB feats`, and `form TAB tag`: the lemma, how surely.
    edits: Sequence[_Edit]
    usual_edits: Mapping[str, Sequence[tuple[int, float]]]  # For each context of `_contexts`: edits and their shares.

    columns = ("lemma",)

    @classmethod
    def train(cls, draft: Draft) -> "Lemmatizer":
        evidence = draft.evidence("lemma")
        lemmas, weights = best_options(evidence.certain + evidence.pooled())
        voted = np.flatnonzero(lemmas >= 0)
        keys, key_of_word = _word_keys(draft.corpus)
        labels = list(map(composed, evidence.labels or ()))
        pairs, pair_of_word = np.unique(key_of_word[voted] * len(labels) + lemmas[voted], return_inverse=True)
        totals, counts = np.bincount(pair_of_word, weights[voted]), np.bincount(pair_of_word)

        votes: dict[str, Counter[str]] = defaultdict(Counter)
        occurrences: Counter[str] = Counter()
        by_context: dict[str, list[tuple[int, float]]] = defaultdict(list)  # Most have one item, so these are lists.
        edits: dict[_Edit, int] = {}
        for pair, total, count in zip(pairs.tolist(), totals.tolist(), counts.tolist(), strict=True):
            (form, tag, feats), lemma = keys[pair // len(labels)], labels[pair % len(labels)]
            for entry in (f"{form}\t{tag}\t{feats}", f"{form}\t{tag}"):
                votes[entry][lemma] += total
                occurrences[entry] += count
            if max(len(form), len(lemma)) <= _LONGEST_EDITED:
                vote = edits.setdefault(_Edit.between(form, lemma), len(edits)), total / count
                for context in reversed([*chain(*_contexts(form, tag, feats))]):
                    by_context[context].append(vote)
        best = {entry: found.most_common(1)[0] for entry, found in votes.items()}
        entries = {
            entry: (lemma, round(weight / (occurrences[entry] + 0.02), 2))
            for entry, (lemma, weight) in best.items()
            if entry.count("\t") == 1 or lemma != best[entry.rpartition("\t")[0]][0]
        }
        usual = {context: _usual(cast) for context, cast in by_context.items() if sum(w for _, w in cast) > 1}
        return cls(entries, list(edits), usual)

    @classmethod
    def from_state(cls, state: State) -> "Lemmatizer":
        usual = [choice for choices in state["usual_edits"].values() for choice in choices]
        require(all(0 <= edit < len(state["edits"]) and share >= 0 for edit, share in usual), "an edit is unknown")
        return cls(state["entries"], [_Edit(*edit) for edit in state["edits"]], state["usual_edits"])

    def state(self) -> State:
        return {"entries": self.entries, "edits": self.edits, "usual_edits": self.usual_edits}

    def apply(self, draft: Draft, runtime: Runtime) -> Draft:
        keys, key_of_word = _word_keys(draft.corpus)
        lemmas, confidence = zip(*(self._lemmatize(*key) for key in keys), strict=True)
        return draft.filled("lemma", Column.of_labels(key_of_word, lemmas), np.array(confidence)[key_of_word])

    @cached_property
    def _lemmas(self) -> set[str]:
        return {lemma for lemma, _ in self.entries.values()}

    @cached_property
    def _chosen(self) -> dict[tuple[str, ...], tuple[list[tuple[_Edit, float]], float]]:
        return {}

    def _choices(self, contexts: tuple[str, ...]) -> tuple[list[tuple[_Edit, float]], float]:
        """The edits of these known contexts with their weights, and the total. Many words have the same contexts."""
        if contexts not in self._chosen:
            shares: dict[int, float] = defaultdict(float)
            weight, total = 1.0, 0.0
            for context in contexts:
                for edit, share in self.usual_edits[context]:
                    shares[edit] += weight * share
                weight, total = weight * _BACKOFF, total + weight
            self._chosen[contexts] = [(self.edits[edit], share) for edit, share in shares.items()], total
        return self._chosen[contexts]

    def _known_contexts(self, form: str, tag: str, feats: str) -> tuple[str, ...]:
        """From the most specific to the least. Past an ending that is unknown, the longer ones are too."""
        known: list[str] = []
        for contexts in _contexts(form, tag, feats):
            known += takewhile(self.usual_edits.__contains__, contexts)
        return tuple(known[::-1])

    def _lemmatize(self, form: str, tag: str, feats: str) -> tuple[str, float]:
        for written in (form, form.lower()) if tag != "PROPN" else (form,):
            if found := self.entries.get(f"{written}\t{tag}\t{feats}") or self.entries.get(f"{written}\t{tag}"):
                return found
        edits, total = self._choices(self._known_contexts(form, tag, feats))
        scores: dict[str, float] = {}
        for edit, share in edits:
            if lemma := edit.apply(form):
                scores[lemma] = scores.get(lemma, 0) + share
        if not scores:
            return form, 0.3
        # An edit that gives a lemma already known is far more likely right.
        lemma = max(scores, key=lambda lemma: scores[lemma] * (10 if lemma in self._lemmas else 1))
        return lemma, scores[lemma] / total


def _usual(votes: Sequence[tuple[int, float]]) -> list[tuple[int, float]]:
    """The edits that have the most weight, with their shares."""
    weights: dict[int, float] = defaultdict(float)
    for edit, weight in votes:
        weights[edit] += weight
    total = sum(weights.values()) + 0.5
    return [(edit, round(weights[edit] / total, 2)) for edit in nlargest(3, weights, weights.__getitem__)]


def _contexts(form: str, tag: str, feats: str) -> list[Iterator[str]]:
    """What chooses an edit: the tag with ever longer endings, and then the same with the features."""
    kind, lower = f"{tag}{'^' * form[:1].isupper()}", form.lower()
    endings = [lower[start:] for start in range(len(lower), max(len(lower) - _LONGEST_ENDING, 1) - 1, -1)]
    descriptions = (f"{kind}\t",) if feats == UNKNOWN else (f"{kind}\t", f"{kind} {feats}\t")
    return [map(description.__add__, endings) for description in descriptions]


def _word_keys(corpus: Corpus) -> tuple[list[tuple[str, str, str]], Ints]:
    """The distinct (form, tag, feats) triples, and each word's."""
    form, tag, feats = corpus.form.map(composed), corpus.upos, corpus.feats
    codes = (form.codes.astype(np.int64) * len(tag.table) + tag.codes) * len(feats.table) + feats.codes
    distinct, key_of_word = np.unique(codes, return_inverse=True)
    examples = np.empty(len(distinct), np.int64)
    examples[key_of_word] = np.arange(len(codes))
    columns = (column.take(examples).strings() for column in (form, tag, feats))
    return list(zip(*columns, strict=True)), key_of_word
