"""Evidence on parts of speech."""

import numpy as np

from ..corpus import Corpus
from ..corpus.column import fold
from ..corpus.evidence import Evidence, vote_matrix
from ..runtime.arrays import Ints
from .source import Source

_CLOSED = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")
_CLOSED_COUNT = 3
_RECAST_NAME = 0.4  # The weight for NOUN where a name's translation has no capital, as with months.


def tag_evidence(source: Source, target: Corpus) -> Evidence:
    """The linked words' tags, less what the target word plainly is not."""
    evidence = source.carry("upos")
    labels = list(evidence.labels or ())
    votes = evidence.sources[source.name].tocoo()
    (words, tags), weights = votes.coords, votes.data
    types = target.form.map(fold)
    counts = types.counts()[types.codes[words]]
    # Closed classes are small, so their words are frequent.
    weights = weights * np.where(np.isin(labels, _CLOSED)[tags], counts / (counts + _CLOSED_COUNT), 1)
    if "PROPN" in labels and "NOUN" in labels and _capitalizes_names(target, words[tags == labels.index("PROPN")]):
        common = (tags == labels.index("PROPN")) & target.form.per_word(str.islower, bool)[words]
        tags = np.where(common, labels.index("NOUN"), tags)
        weights = weights * np.where(common, _RECAST_NAME, 1)
    return Evidence.soft(labels, source.name, vote_matrix(words, tags, weights, votes.shape))


def _capitalizes_names(target: Corpus, names: Ints) -> bool:
    return bool(len(names)) and target.form.per_word(lambda form: form[:1].isupper(), bool)[names].mean() > 0.3
