"""Evidence on parts of speech."""

from dataclasses import replace

import numpy as np

from ..annotation.settings import K
from ..corpus import Corpus
from ..corpus.column import fold
from ..corpus.evidence import Evidence, vote_matrix
from ..runtime.arrays import owners
from .source import Source
from .spelling import NUMBER, PUNCTUATION, character_kinds

_CLOSED = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")


def tag_evidence(source: Source, target: Corpus) -> Evidence:
    """The linked words' tags, less what the target word plainly is not."""
    evidence = source.carry("upos")
    labels = list(evidence.labels or ())
    votes = evidence.sources[source.name].tocoo()
    (words, tags), weights = votes.coords, votes.data
    types = target.form.map(fold)
    counts = types.counts()[types.codes[words]]
    # Closed classes are small, so their words are frequent.
    weights = weights * np.where(np.isin(labels, _CLOSED)[tags], counts / (counts + K("closed", 3)), 1)
    if "PROPN" in labels and "NOUN" in labels and _capitalizes_names(target, words[tags == labels.index("PROPN")]):
        common = (tags == labels.index("PROPN")) & target.form.per_word(str.islower, bool)[words]
        tags = np.where(common, labels.index("NOUN"), tags)
        weights = weights * np.where(common, K("common", 0.4), 1)
    return Evidence.soft(labels, source.name, vote_matrix(words, tags, weights, votes.shape))


def _capitalizes_names(target: Corpus, names) -> bool:
    return bool(len(names)) and target.form.per_word(lambda form: form[:1].isupper(), bool)[names].mean() > 0.3


def spelling_evidence(target: Corpus) -> Evidence:
    kinds = character_kinds(target.form)
    words = np.flatnonzero((kinds == PUNCTUATION) | (kinds == NUMBER))
    numbers = kinds[words] == NUMBER
    votes = vote_matrix(words, numbers.astype(int), np.where(numbers, 0.5, 2), (len(kinds), 2))
    return Evidence.soft(["PUNCT", "NUM"], "spelling", votes)
