"""Aligning sentences: by lengths and alike spellings first, then with a lexicon learned from the sure pairs.

The plan is Moore's (2002). Anchors, and a state for missing passages, keep it linear where his band must widen.
"""

import numpy as np

from ..corpus import Corpus
from ..runtime import InputError, Runtime
from ..runtime.arrays import Floats, Ints
from .anchors import by_lengths, by_rare_terms, likely
from .lattice import PAIRED, SHAPES, Priors
from .lexicon import alike_terms
from .odds import NO_PAIRS, Odds
from .search import Beads, search
from .terms import Side, filled_segments

USUAL_SHAPES = np.array([0.89, 0.03, 0.03, 0.004, 0.003, 0.003, 0.02, 0.02])
_PRIOR_BEADS = 30
SURE = 0.8
FEW_SURE = 0.3
# While there is little lexicon, dear gaps draw out weak evidence. Later they would pair strangers.
_EAGER_PASSES, _EAGER_GAP, _FAIR_GAP = 2, -1.0, -0.7
_FEWEST_PASSES, _MOST_PASSES, _GROWTH = 3, 8, 1.02


def align_sentences(source: Corpus, target: Corpus, runtime: Runtime, least_confidence: float = 0) -> Beads:
    """The groups of segments that translate each other. Blank segments are passed over."""
    filled = filled_segments(source), filled_segments(target)
    for corpus, segments in zip((source, target), filled, strict=True):
        if not len(segments):
            raise InputError(corpus.name, "has no words")
    sides = Side.of(source, filled[0]), Side.of(target, filled[1])
    with runtime.stage("Aligning sentences", 0):
        beads = align_sides(*sides, alike_terms(*sides), runtime)
    if (beads.confidence >= SURE).sum() < FEW_SURE * min(map(len, sides)):
        runtime.progress.note(f"Little of {source.name} and {target.name} matches; check that they are translations.")
    beads = Beads(*(part[beads.confidence >= least_confidence] for part in beads))
    paired = (beads.groups[:, 1::2] - beads.groups[:, ::2]).sum(axis=0)
    runtime.progress.note(
        f"Found {len(beads.groups):,} pairs, {(beads.confidence < SURE).sum():,} of them unsure. They hold "
        f"{paired[0]:,} of the {len(sides[0]):,} segments of {source.name}, "
        f"and {paired[1]:,} of the {len(sides[1]):,} of {target.name}."
    )
    ends = [own[beads.groups[:, 2 * side + end] - end] + end for side, own in enumerate(filled) for end in (0, 1)]
    return beads._replace(groups=np.stack(ends, axis=1))


def align_sides(source: Side, target: Side, alike: Ints, runtime: Runtime) -> Beads:
    rows, columns = range(len(source)), range(len(target))
    sure, shares = NO_PAIRS, USUAL_SHAPES
    for number in range(1, _MOST_PASSES + 1):
        odds = Odds.learn(source, target, alike, sure)
        anchors = [by_rare_terms(odds, rows, columns), likely(odds, sure) if len(sure) else by_lengths(odds)]
        priors = Priors(np.log(shares), _EAGER_GAP if number <= _EAGER_PASSES else _FAIR_GAP)
        beads = search(odds, priors, np.concatenate(anchors), rows, columns, runtime)
        before, sure, shares = len(sure), beads.single(SURE), _shares(beads)
        if number >= _FEWEST_PASSES and len(sure) <= _GROWTH * before:
            break
    return beads


def _shares(beads: Beads) -> Floats:
    """How common each shape is in this text. Missing passages do not count."""
    sizes = beads.groups[:, 1::2] - beads.groups[:, ::2]
    skipped = beads.groups[1:, ::2] - beads.groups[:-1, 1::2]
    skipped = skipped[skipped.sum(axis=1) <= 2].sum(axis=0)
    counts = np.append((sizes[:, None] == SHAPES[:PAIRED]).all(axis=2).sum(axis=0), skipped)
    return (counts + _PRIOR_BEADS * USUAL_SHAPES) / (counts.sum() + _PRIOR_BEADS)
