"""From counts and a text to its links."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..corpus import Links
from ..runtime.arrays import Floats, Ints
from .bitext import Bitext
from .candidates import Candidates, find_candidates
from .classifier import Classifier
from .lattice import Lattice, fill_lattice
from .linksets import merged, pair_scores, take_pairs
from .own_links import OwnLinks
from .shards import Shard, grouped
from .statistics import Statistics
from .symmetrization import one_way_links, symmetrized

LEAST = 0.02  # Weaker links are not reported.
THRESHOLD = 0.45


class Found(NamedTuple):
    """For a run of pairs."""

    links: Links
    scores: Floats


class Selection(NamedTuple):
    """Which links to report: those from `threshold` up, symmetrized if there is a method, of pairs from `min_score`."""

    threshold: float = 0
    method: str | None = None
    min_score: float = 0

    def apply(self, probable: Links, rows: Ints, columns: Ints) -> Found:
        """For pairs of so many source and target words."""
        scores = pair_scores(probable, rows, columns)
        good = np.repeat(scores >= self.min_score, np.diff(probable.offsets))
        links = probable.keep(good & (probable.weight >= self.threshold))
        return Found(symmetrized(*one_way_links(links), self.method) if self.method else links, scores)


class Decoder(NamedTuple):
    statistics: Statistics
    classifier: Classifier
    beam: float
    selection: Selection


class Run(NamedTuple):
    """A shard that holds a run of whole pairs."""

    shard: Shard
    bounds: Ints  # Of each pair's pieces.
    origins: Ints
    lengths: Ints  # (2, pairs)
    known_links: Links | None


def runs_of(
    bitext: Bitext, pairs: int, known_links: Links | None, recall: Callable[[Ints], OwnLinks], cells: int
) -> Iterator[Run]:
    """The bitext's first `pairs` pairs, in a job of so many cells. `recall` gives the own links of its pieces."""
    sides = bitext.source, bitext.target
    for group in grouped(bitext.runs(pairs) if pairs != 1 else [(0, 1)], cells):
        first, last = group[0][0], group[-1][1]
        bounds = np.searchsorted(bitext.pair, np.arange(first, last + 1))
        pieces = np.arange(bounds[0], bounds[-1])
        cuts = [bounds[start - first] for start, _ in group]
        # A run is more than one batch only if a pair is very long.
        batches = [own for span in pairwise([*cuts, bounds[-1]]) for own in bitext.batches(np.arange(*span), 2)]
        yield Run(
            Shard.of(bitext, batches, recall(pieces)),
            (bounds - bounds[0]).astype(np.int32),
            bitext.origins(pieces),
            np.array([np.diff(side.offsets[first : last + 1]) for side in sides], np.int32),
            None if known_links is None else take_pairs(known_links, np.arange(first, last)).above(1),
        )


def decode(decoder: Decoder, run: Run) -> Found:
    statistics, classifier, beam, selection = decoder
    parts = [
        classified_links(fill_lattice(batch, statistics, beam, count_jumps=False), statistics, classifier, LEAST)
        for batch in run.shard.batches()
    ]
    found = parts[0] if len(parts) == 1 else Links.concatenate(parts)
    if run.origins.any():
        row, column = np.repeat(run.origins, np.diff(found.offsets), 1)
        found = replace(found, source=found.source + row, target=found.target + column)
    links = replace(found, offsets=found.offsets[run.bounds])
    return selection.apply(links if run.known_links is None else merged(links, run.known_links), *run.lengths)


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
