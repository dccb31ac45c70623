"""Links found by way of a third language: source to other source to target (Kumar, Och and Macherey 2007)."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy import sparse

from ..corpus import Links, ParallelText
from ..runtime import Runtime
from ..runtime.arrays import offsets_of, owners
from .aligner import Aligner
from .decoding import LEAST

_MOST_BRIDGES = 3
_NOT_CERTAIN = 0.99


def bridged_links(texts: Sequence[ParallelText], direct: Sequence[Links], runtime: Runtime) -> list[Links]:
    """For each text, the mean over a few other sources of the probability of reaching a target word through them."""
    to_target = [_matrix(text, links) for text, links in zip(texts, direct, strict=True)]

    @cache
    def between(ours: int, theirs: int) -> sparse.csr_array:
        if ours > theirs:
            return between(theirs, ours).T
        text = _joined(texts[ours], texts[theirs])
        return _matrix(text, Aligner.train(text, runtime).apply(text, runtime))

    found = []
    for own, text in enumerate(texts):
        bridges = [other for other in range(len(texts)) if other != own][:_MOST_BRIDGES]
        total = sum((between(own, other) @ to_target[other]).minimum(_NOT_CERTAIN) for other in bridges)
        # A translation that lacks a segment has no vote on it.
        voters = sum(
            np.isin(text.target_segments, texts[other].target_segments[np.diff(direct[other].offsets) > 0])
            for other in bridges
        )
        links = _links(text, total)
        weight = (links.weight / np.maximum(voters, 1)[links.pair_of_link()]).astype(np.float32)
        found.append(Links(links.offsets, links.source, links.target, weight).above(LEAST))
    return found


def _joined(ours: ParallelText, theirs: ParallelText) -> ParallelText:
    """Two sources, paired where they translate the same target segment."""
    _, own, other = np.intersect1d(ours.target_segments, theirs.target_segments, return_indices=True)
    return ParallelText(ours.source, theirs.source, ours.source_segments[own], theirs.source_segments[other])


def _matrix(text: ParallelText, links: Links) -> sparse.csr_array:
    """Links as source words x target words."""
    shape = text.source.word_count, text.target.word_count
    return sparse.csr_array((links.weight, text.linked_words(links)), shape)


def _links(text: ParallelText, matrix: sparse.csr_array) -> Links:
    cells = matrix.tocoo()
    source_offsets, target_offsets = text.source.segment_word_offsets, text.target.segment_word_offsets
    pair_of_segment = np.full(text.target.segment_count, -1)
    pair_of_segment[text.target_segments] = np.arange(len(text))
    pair = pair_of_segment[owners(target_offsets)[cells.col]]
    order = np.lexsort((cells.col, cells.row, pair))
    order = order[(pair >= 0)[order] & (owners(source_offsets)[cells.row] == text.source_segments[pair])[order]]
    pair = pair[order]
    return Links(
        offsets_of(np.bincount(pair, minlength=len(text))),
        (cells.row[order] - source_offsets[text.source_segments[pair]]).astype(np.int32),
        (cells.col[order] - target_offsets[text.target_segments[pair]]).astype(np.int32),
        cells.data[order],
    )
