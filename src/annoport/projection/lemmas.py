"""Draft lemmas: forms that look alike and translate the same source lemma share one of them as their lemma."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from operator import eq

import numpy as np
from scipy import sparse

from ..corpus import Column, Corpus
from ..corpus.column import composed, fold
from ..corpus.evidence import Evidence, vote_matrix
from ..runtime.arrays import Bools
from .source import Source

_UNINFLECTED = ("ADP", "ADV", "CCONJ", "INTJ", "NUM", "PART", "PUNCT", "SCONJ", "SYM", "X")
_LEAST_SHARE = 0.25  # Of a form's occurrences, for it to count as a translation of a lemma.
_SHARED_STEM, _LONGEST_ENDING = 0.6, 6
_CONFIDENCE = 0.6


def lemma_evidence(sources: Sequence[Source], target: Corpus) -> Evidence:
    written = target.form.map(composed)
    forms = written.map(fold)
    counts, inflects = forms.counts(), ~target.upos.isin(*_UNINFLECTED)
    relatives: dict[int, set[int]] = defaultdict(set)
    citing = np.zeros(len(counts))
    for source in sources:
        words, targets = source.ends
        weights = source.links.weight * inflects[targets]
        # A form that translates a source word in its dictionary form is likelier to be a dictionary form itself.
        bare = source.corpus.form.map(fold).indices_in(source.lexemes.table) == source.lexemes.codes
        citing += np.bincount(forms.codes[targets], weights * (2 * bare[words] - 1), len(counts))
        table = sparse.csr_array(
            (weights, (source.lexemes.codes[words], forms.codes[targets])), (len(source.lexemes.table), len(counts))
        )
        table.data *= table.data >= _LEAST_SHARE * counts[table.indices]
        table.eliminate_zeros()
        for row in np.flatnonzero(np.diff(table.indptr) > 1).tolist():
            group = table.indices[table.indptr[row] : table.indptr[row + 1]].tolist()
            for family in _by_stem(group, forms.table):
                for form in family:
                    relatives[form].update(family)

    def merit(form: int) -> tuple[float, str]:
        word = forms.table[form]
        return 2 * citing[form] / (counts[form] * len(sources) + 1) + 0.3 * np.log(counts[form]) - len(word), word

    lemma_of = list(forms.table)
    for form, kin in relatives.items():
        lemma_of[form] = forms.table[max(kin, key=merit)]
    lemmas = Column.of_labels(forms.codes, lemma_of).where(inflects, forms)
    lemmas = lemmas.map(lambda word: word[:1].upper() + word[1:]).where(_capitalized(target, forms), lemmas)
    # What does not inflect, or keeps its length, is best left as it was written.
    unchanged = lemmas.per_word(len, int) == written.per_word(len, int)
    as_written = (
        unchanged & (lemmas.map(fold).indices_in(forms.table) == forms.codes) & ~written.per_word(str.istitle, bool)
    )
    lemmas = written.where(as_written, lemmas)
    labels, words = lemmas.table, np.flatnonzero(lemmas.known)
    return Evidence.soft(
        labels, "links", vote_matrix(words, lemmas.codes[words], _CONFIDENCE, (len(lemmas), len(labels)))
    )


def _by_stem(group: list[int], spellings: Sequence[str]) -> list[list[int]]:
    """Runs of forms, in alphabetical order, that share most of the shorter one."""
    families: list[list[int]] = []
    before = ""
    for form in sorted(group, key=spellings.__getitem__):
        word = spellings[form]
        shared = sum(1 for _ in takewhile(bool, map(eq, before, word)))
        if shared < max(3, _SHARED_STEM * min(len(before), len(word)), max(len(before), len(word)) - _LONGEST_ENDING):
            families.append([])
        families[-1].append(form)
        before = word
    return families


def _capitalized(target: Corpus, forms: Column) -> Bools:
    """The words whose lemma has a capital: those that have one away from a sentence's start, and names."""
    capital, inner = target.form.per_word(lambda form: form[:1].isupper(), bool), target.ids > 1
    tags = target.upos.codes
    by_tag = (np.bincount(tags, capital & inner) / np.maximum(np.bincount(tags, inner), 1))[tags]
    by_form = (np.bincount(forms.codes, capital & inner)[forms.codes] + by_tag / 2) / (
        np.bincount(forms.codes, inner)[forms.codes] + 0.5
    )
    return capital & (by_form > 0.5)
