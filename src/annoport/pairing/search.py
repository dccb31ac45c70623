"""Finding the beads between two nodes, in a corridor along some anchors."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..runtime import Runtime
from ..runtime.arrays import Floats, Ints
from .anchors import longest_chain
from .lattice import SHAPES, Band, Priors, share_out, weigh_paths
from .odds import Odds

_MARGIN = 4  # How far an anchor may be from the truth.
_PEERS = 5  # The anchors on either side with which one is compared.
WIDE = 80  # How far the path may stray from the straight line between two anchors.
_SHARD, _LONGEST_STRIDE = 2000, 20_000  # In segments of both sides together.


class Beads(NamedTuple):
    groups: Ints  # (beads, 4): start and stop of source segments, then of target segments. All rise.
    confidence: Floats
    odds: Floats

    def single(self, least_confidence: float = 0) -> Ints:
        """(pairs, 2): the beads with one segment on each side."""
        ones = (self.groups[:, 1::2] - self.groups[:, ::2] == 1).all(axis=1)
        return self.groups[ones & (self.confidence >= least_confidence), ::2]


def search(odds: Odds, priors: Priors, anchors: Ints, rows: range, columns: range, runtime: Runtime) -> Beads:
    """The beads that are likelier than not. No two of those can clash, so they need no decoding."""
    corners = np.array([(rows.start, columns.start), (rows.stop, columns.stop)])
    nodes = _guide(_steady(np.concatenate([corners[:1], longest_chain(anchors), corners[1:]])))

    def in_shard(ends: tuple[int, int]) -> Beads:
        return _beads(odds, priors, _corridor(nodes[ends[0] : ends[1] + 1]))

    found = runtime.map(in_shard, list(pairwise(_cuts(nodes))))
    return Beads(*map(np.concatenate, zip(*found, strict=True)))


def _steady(nodes: Ints) -> Ints:
    """Without a few anchors that stand aside from those before and after them. One false one would mislead the path."""
    leads = nodes[:, 0] - nodes[:, 1]
    usual = np.median(sliding_window_view(np.pad(leads, _PEERS, "edge"), 2 * _PEERS + 1), axis=1)
    return nodes[np.abs(leads - usual) <= _MARGIN // 2]


def _guide(nodes: Ints) -> Ints:
    """The nodes, with more on the line between any that are very far apart, to keep shards small."""
    strides = np.diff(nodes.sum(axis=1)) // _LONGEST_STRIDE + 1
    places = np.append(0, np.cumsum(strides))
    return np.stack([np.interp(np.arange(places[-1] + 1), places, own) for own in nodes.T], axis=1).astype(np.int64)


def _cuts(nodes: Ints) -> list[int]:
    """The path must pass through a cut, so cut at the nodes that are most in step with their neighbours."""
    slips = np.abs(np.diff(nodes[:, 0] - nodes[:, 1]))
    doubt = np.convolve(slips, np.ones(6))[3 : len(nodes) + 1]
    shard = (nodes[1:-1] - nodes[0]).sum(axis=1) // _SHARD
    order = np.lexsort((doubt, shard))
    shards, firsts = np.unique(shard[order], return_index=True)
    return [0, *(order[firsts[shards > 0]] + 1).tolist(), len(nodes) - 1]


def _corridor(nodes: Ints) -> Band:
    """All between two nodes that are close on either side, as around a missing passage; else a strip."""
    rows = np.arange(nodes[0, 0], nodes[-1, 0] + 1)

    def edge(side: str, sign: int) -> Ints:
        moved = np.clip(rows + sign * _MARGIN, rows[0], rows[-1])
        after = np.clip(np.searchsorted(nodes[:, 0], moved, side), 1, len(nodes) - 1)  # type: ignore[call-overload]
        (top, left), (bottom, right) = nodes[after - 1].T, nodes[after].T
        slope = (right - left) / np.maximum(bottom - top, 1)
        strayed = left + slope * (moved - top) + sign * WIDE * np.maximum(slope, 1)
        return np.clip(strayed, left, right).astype(np.int64) + sign * _MARGIN

    starts, stops = np.maximum(edge("left", -1), nodes[0, 1]), np.minimum(edge("right", 1), nodes[-1, 1]) + 1
    return Band.between(rows[0], starts, stops)


def _beads(odds: Odds, priors: Priors, band: Band) -> Beads:
    scores = odds.of_band(band)
    (forward, mass), chances = np.zeros((2, len(scores), 2)), np.zeros(scores.shape, np.float32)
    weigh_paths(band, scores, priors, forward)
    share_out(band, scores, priors, forward, mass, chances)
    # Rounding must not let both sides of a tie through.
    nodes, shapes = np.nonzero(chances > 0.501)
    row = np.searchsorted(band.offsets, nodes, "right") - 1
    i, j = band.first + row, band.starts[row] + nodes - band.offsets[row]
    groups = np.stack([i - SHAPES[shapes, 0], i, j - SHAPES[shapes, 1], j], axis=1)
    return Beads(groups, np.minimum(chances[nodes, shapes], 1), scores[nodes, shapes])
