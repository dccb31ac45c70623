"""Evidence on relations, once the target has its heads."""

import numpy as np

from ..corpus import Corpus
from ..corpus.evidence import Evidence, vote_matrix
from ..corpus.universal import USUAL_RELATIONS, base_relation
from .source import Source

_UNPARALLEL = 0.2
_USUAL_VOTE = 0.3


def relation_evidence(source: Source, target: Corpus) -> Evidence:
    """A relation carries over fully where the two words' heads are linked too, and weakly elsewhere."""
    words, targets = source.ends
    heads = target.head_words()
    parallel = np.minimum(source.weight_between(source.heads[words], heads[targets]), 1)
    weights = source.carrying * (_UNPARALLEL + (1 - _UNPARALLEL) * parallel)

    # UD calls a noun that follows its noun, or has an adposition, `nmod`, whatever its translation is.
    marked = np.zeros(target.word_count + 1, bool)
    marked[heads[target.upos.isin("ADP")]] = True
    under_nominal = target.upos.isin("NOUN", "PROPN", "PRON", "NUM")[heads] & (heads >= 0)
    modifier = target.upos.isin("NOUN", "PROPN") & under_nominal & (marked[:-1] | (target.head < target.ids))
    recast = modifier[targets] & source.corpus.deprel.map(base_relation).isin("compound", "amod")[words]
    carried = source.carry("deprel", weights * ~recast)
    labels = sorted({*(carried.labels or ()), "nmod"})
    options = np.full(np.count_nonzero(recast), labels.index("nmod"))
    votes = vote_matrix(targets[recast], options, weights[recast], (target.word_count, len(labels)))
    return Evidence.soft(labels, source.name, carried.relabelled(labels).pooled() + votes)


def usual_relations(target: Corpus, projected: Evidence) -> Evidence:
    """For function words that got few votes, the relation that UD gives their tag."""
    usual = target.upos.map(lambda tag: USUAL_RELATIONS.get(tag, "_"))
    labels, words = usual.values(), np.flatnonzero(usual.known)
    weights = _USUAL_VOTE * np.maximum(1 - projected.pooled().sum(axis=1)[words], 0)
    return Evidence.soft(
        labels, "grammar", vote_matrix(words, usual.indices_in(labels)[words], weights, (len(usual), len(labels)))
    )
