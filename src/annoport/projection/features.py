"""Evidence on morphological features, for the categories that the target language shows."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from ..corpus import Corpus
from ..corpus.evidence import Evidence, vote_matrix
from ..corpus.layers import NUMBER, given, labels_of
from ..runtime.arrays import Ints
from .source import Source

# These are about how the source happens to be written, not about what it says.
OF_THE_SOURCE_ALONE = ("Abbr", "ExtPos", "Foreign", "NumForm", "Style", "Typo")
# Users want noun number even where the language does not mark it (Baran and Xue 2011).
_ALWAYS = {NUMBER: "NOUN"}
_CLOSED = ("DET", "PRON", "NUM", "PART", "ADP", "CCONJ", "SCONJ")
_LEAST_CONTRASTS = 12
_COMMON_VALUE = 0.08
# A category is shown if words keep their form at most this often when its value changes, against when it does not.
_MOST_SAMENESS = 0.55


def feature_evidence(source: Source, target: Corpus, layer: str) -> Evidence:
    """Votes from linked words that have the same tag, for the tags on which the target shows the category."""
    words, targets = source.ends
    tags = target.upos.codes.take(targets)
    alike = source.corpus.upos.indices_in(target.upos.table).take(words) == tags
    sure = alike & (source.links.weight > 0.5) & given(source.corpus, layer).take(words)
    values = labels_of(source.corpus, layer).codes.take(words)
    shown = np.zeros(len(target.upos.table), bool)
    for tag in np.unique(tags[alike & (values > 0)]).tolist():
        name = target.upos.table[tag]
        chosen = np.flatnonzero(sure & (tags == tag))
        shown[tag] = _ALWAYS.get(layer) == name or _shows(source, chosen, values, name in _CLOSED)
    carried = source.carry(layer, source.carrying * alike * shown[tags])
    if layer != NUMBER:
        return carried
    # That a noun has no singular is a fact about the source's word, not about its translation.
    labels = ["Plur" if label == "Ptan" else label for label in carried.labels or ()]
    return replace(carried, labels=labels).relabelled(sorted(set(labels)))


def number_by_rule(source: Source, target: Corpus) -> Evidence:
    """Baran and Xue's mapping: a noun is plural if any noun linked to it is, and otherwise singular."""
    (words, targets), corpus = source.ends, source.corpus
    plural = corpus.upos.isin("NOUN", "PROPN") & labels_of(corpus, NUMBER).isin("Plur", "Ptan")
    values = np.zeros(target.word_count, np.int32)
    values[targets[plural[words] & (source.links.weight > 0.4)]] = 1
    nouns = np.flatnonzero(target.upos.isin("NOUN", "PROPN") & source.covered(NUMBER))
    return Evidence.soft(["Sing", "Plur"], source.name, vote_matrix(nouns, values[nouns], 1, (len(values), 2)))


def _shows(source: Source, chosen: Ints, values: Ints, closed: bool) -> bool:
    """Whether translations of one source lemma change their form with the value.

    In a closed class the value may instead go with the lemma, as a pronoun's person does. Then all its words are
    compared, and no two common values may look alike, as `he` and `she` do in Finnish.
    """
    words, targets = (end[chosen] for end in source.ends)
    lemmas, forms = source.lexemes.codes[words].astype(np.int64), source.target_types[targets]
    values = values[chosen]
    sameness = _sameness(lemmas, values, forms, _COMMON_VALUE * closed)
    if sameness is not None or not closed:
        return sameness is not None and sameness <= _MOST_SAMENESS
    counts = np.bincount(values, minlength=1)
    common = [value for value in np.flatnonzero(counts >= _COMMON_VALUE * counts[1:].sum()).tolist() if value]
    contrasts = [np.ones(len(values), bool), *(np.isin(values, two) for two in combinations(common, 2))]
    found = [_sameness(np.zeros_like(lemmas[among]), values[among], forms[among]) for among in contrasts]
    return found[0] is not None and all(share <= _MOST_SAMENESS for share in found if share is not None)


def _sameness(groups: Ints, values: Ints, forms: Ints, least_share: float = 0) -> float | None:
    """How often two words of a group share their form when their values differ, against when they agree."""
    pairs, same_value, same_form, same_both = (
        _pairs(groups, *keys) for keys in ((), (values,), (forms,), (values, forms))
    )
    if pairs - same_value < max(_LEAST_CONTRASTS, least_share * pairs) or not same_both:
        return None
    return (same_form - same_both) / (pairs - same_value) / (same_both / same_value)


def _pairs(groups: Ints, *keys: Ints) -> float:
    """The pairs of items in one group that agree on the keys. A group counts by its size, not by its square."""
    joined, per_group = groups, 1
    for key in keys:
        kinds = int(key.max(initial=0)) + 1
        joined, per_group = joined * kinds + key, per_group * kinds
    cells, sizes = np.unique(joined, return_counts=True)
    return float((sizes * (sizes - 1) / np.bincount(groups)[cells // per_group]).sum())
