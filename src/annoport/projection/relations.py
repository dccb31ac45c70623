"""Evidence on relations, once the target has its heads."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from ..annotation.settings import K
from ..corpus import Corpus
from ..corpus.evidence import Evidence
from ..runtime.arrays import Ints, owners
from .source import Source


def relation_evidence(source: Source, target: Corpus) -> Evidence:
    """A relation carries over fully where the two words' heads are linked too, and weakly elsewhere."""
    words, targets = source.ends
    parallel = np.minimum(source.weight_between(source.heads[words], target.head_words()[targets]), 1)
    return source.carry("deprel", source.carrying * (K("ra", 0.2) + (1 - K("ra", 0.2)) * parallel))


def suited_relations(evidence: Evidence, sources: Sequence[Source], target: Corpus) -> Evidence:
    """Weigh the votes by how they suit the word's tag and its head's, as judged by the sources' own trees."""
    labels, tags = evidence.labels or (), target.upos.values()
    counts = np.zeros((len(tags) + 1, len(tags) + 1, 8, len(labels)))
    for source in sources:
        relation = source.corpus.deprel.indices_in(labels)
        usable = (relation >= 0) & (source.heads >= 0)
        np.add.at(counts, (*(part[usable] for part in _situations(source.corpus, tags)), relation[usable]), 1)
    usual = np.full(len(labels), 1 / len(labels))
    for axes in ((0, 1, 2), (1, 2), (2,), ()):
        seen = counts.sum(axis=axes, keepdims=True)
        usual = (seen + K("rsm", 10) * usual) / (seen.sum(axis=-1, keepdims=True) + K("rsm", 10))
        if axes == (2,):
            coarse = usual
    usual = (K("rfine", 0.5) * usual + (1 - K("rfine", 0.5)) * coarse).reshape(-1, len(labels))
    situation = np.ravel_multi_index(_situations(target, tags), counts.shape[:-1], mode="wrap")
    suited = {}
    for name, votes in evidence.sources.items():
        chance = usual[situation[owners(votes.indptr)], votes.indices]
        suited[name] = votes.copy()
        suited[name].data *= chance / (chance + K("rk", 0.03))
    expected = sparse.csr_array(np.where(usual > 0.03, usual * K("rp", 0.001), 0).astype(np.float32))[situation]
    return replace(evidence, sources=suited | {"grammar": expected})


def _situations(corpus: Corpus, tags: Sequence[str]) -> tuple[Ints, Ints, Ints]:
    """What decides a relation in any word order: the word's tag, its head's, and the function words under it."""
    tag, heads = corpus.upos.indices_in(tags), corpus.head_words()
    markers = np.zeros(corpus.word_count + 1, np.int64)
    for bit, group in enumerate((("ADP",), ("SCONJ", "PART"), ("CCONJ",))):
        markers[heads[corpus.upos.isin(*group)]] |= 1 << bit
    return tag, tag[heads], markers[:-1]


