"""The passes over a text that estimate its `Statistics`."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ..corpus import Links
from ..runtime import Runtime
from ..runtime.arrays import Floats, Ints
from .bitext import Batch, Bitext, PackedLinks
from .candidates import Candidates, find_candidates
from .classifier import Classifier
from .lattice import Lattice, fill_lattice
from .linksets import merged
from .statistics import Statistics, Tally

SMALL = 2_000_000  # Cells, in about 4,000 pairs of sentences.
LARGE = 10_000_000  # Cells, past which time counts for more than the last tenths of a point.
_GROWTH = 7


class Pass(NamedTuple):
    stride: int  # The pass reads every `stride`th piece.
    beam: float | None  # None before there is an HMM.
    least: float  # The weight of the weakest link that is counted.
    classifier: Classifier | None = None  # Weighs the links, in place of the two directions' agreement.


QUICK = [Pass(2, None, 0.003)] * 4 + [Pass(1, 3e-3, 0.03)] * 2


def plan(cells: int, classifier: Classifier | None) -> list[Pass]:
    """A large text is learned from a growing sample, since its common words need only a small part of it.

    With a classifier, spend the time that it takes to count the classifier's own links in the last passes.
    """
    stride = -(-cells // SMALL) or 1
    if stride == 1:
        passes = [Pass(1, None, 0.002)] * 4 + [Pass(1, 1e-3, 0.01)] * 3
        return passes + [Pass(1, 1e-3, 0.01, classifier)] * (4 if classifier else 0)
    stride = -(-2 * cells // SMALL)
    passes = [Pass(stride, None, 0.003)] * 3 + [Pass(stride, 3e-3, 0.03)] * 2
    while stride > 1:
        stride = max(stride // _GROWTH, 1)
        passes.append(Pass(stride, 3e-3, 0.05) if stride > 1 or cells <= LARGE else Pass(1, 1e-2, 0.08))
    return passes + ([Pass(1, 1e-3, 0.02), Pass(1, 1e-3, 0.02, classifier)] if classifier else [])


def distinct_pieces(bitext: Bitext, runtime: Runtime) -> Ints:
    """The first copy of each piece. A second copy would vouch for the first one's mistakes."""
    shards = bitext.shards(np.arange(len(bitext)))
    fingerprints = np.concatenate([np.zeros(0, np.uint64), *runtime.map(bitext.fingerprints, shards)])
    return np.sort(np.unique(fingerprints, return_index=True)[1])


def estimate(
    bitext: Bitext,
    pieces: Ints,
    passes: list[Pass],
    unit_counts: tuple[int, int],
    runtime: Runtime,
    statistics: Statistics | None = None,
) -> Statistics:
    """Make the passes over the pieces, starting from `statistics` or from nothing."""
    statistics = statistics or Tally(unit_counts).finish()
    shards = [bitext.shards(pieces[:: one.stride]) for one in passes]
    with runtime.stage("Training the aligner", sum(map(len, shards))) as advance:
        for one, own_shards in zip(passes, shards, strict=True):
            statistics = _count(partial(_expect, bitext, statistics, one), own_shards, unit_counts, runtime, advance)
    return statistics


def classified_links(lattice: Lattice, statistics: Statistics, classifier: Classifier, least: float) -> Links:
    """The links with a probability of at least `least`."""
    candidates = find_candidates(lattice, statistics, classifier.least)
    if classifier.takes_similarities:
        candidates = with_similarities(candidates, lattice)
    probabilities = classifier.probabilities(candidates)
    kept = np.flatnonzero(probabilities >= least)
    return lattice.links_at(candidates.cells[kept], probabilities[kept])


def with_similarities(candidates: Candidates, lattice: Lattice) -> Candidates:
    batch, agreed = lattice.batch, lattice.posteriors[0] * lattice.posteriors[1]
    assert batch.similarities
    more = batch.similarities.features(batch.source_offsets, batch.target_offsets, agreed, candidates.cells)
    return candidates._replace(cell_features=np.hstack([candidates.cell_features, more]))


_Expected = tuple[Batch, PackedLinks, Floats]


def _count(
    expect: Callable[[Ints], _Expected],
    shards: list[Ints],
    unit_counts: tuple[int, int],
    runtime: Runtime,
    advance: Callable[[int], None],
) -> Statistics:
    tally = Tally(unit_counts)
    for expected in runtime.map(expect, shards):
        tally.add(*expected)
        advance(1)
    return tally.finish()


def _expect(bitext: Bitext, statistics: Statistics, one: Pass, pieces: Ints) -> _Expected:
    batch = bitext.batch(pieces)
    lattice = fill_lattice(batch, statistics, one.beam)
    if one.classifier:
        links = classified_links(lattice, statistics, one.classifier, one.least)
    else:
        links = lattice.agreed_links(one.least, strict=one.beam is None)
    return batch, PackedLinks.of(merged(links, batch.hints.above(1))), lattice.jump_counts
