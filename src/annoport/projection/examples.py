"""What a few certain annotations of a word say about its other occurrences.

A frequent word has far more projected votes than examples, so without this a linguist's choice would be outvoted.
"""

from dataclasses import replace

import numpy as np

from ..corpus import Corpus
from ..corpus.evidence import Evidence, head_options, scale_rows, type_members, vote_matrix
from .trust import FARTHEST, as_offsets

NAME = "examples"


def with_examples(evidence: Evidence, target: Corpus, layer: str) -> Evidence:
    """Shift the votes on each word toward its examples, as far as those agree with each other."""
    own = Evidence.of_layer(target, layer)
    if not own.certain.nnz:
        return evidence
    types, members = type_members(target)
    counts = members @ (own.certain if layer != "head" else as_offsets(own.certain, target))
    # Squared, the shares add up to nearly 1 only where the examples are several and agree.
    shares = scale_rows(counts, 1 / (counts.sum(axis=1) + 1))
    shares.data **= 2
    votes = shares[types]
    if layer == "head":
        found = votes.tocoo()
        words, offsets = found.coords[0], found.coords[1] - FARTHEST
        heads = target.ids[words] + offsets
        inside = (heads > 0) & (heads <= np.diff(target.sentence_offsets)[target.sentence_of_word[words]])
        near = inside & (offsets != 0) & (np.abs(offsets) < FARTHEST)
        votes = vote_matrix(words[near], heads[near], found.data[near], (len(types), head_options(target)))
    rest = np.maximum(1 - votes.sum(axis=1), 0)
    lowered = replace(evidence, sources={name: scale_rows(cast, rest) for name, cast in evidence.sources.items()})
    return lowered | Evidence.soft(own.labels, NAME, votes)
