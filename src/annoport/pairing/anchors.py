"""Pairs that can be found without a search, however far apart the texts have moved. The search stays near them."""

from bisect import bisect_left

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse

from ..runtime.arrays import Floats, Ints
from .lattice import Profile
from .odds import NO_PAIRS, Odds

_RUNS = 20, 60  # Short ones fit between slips, and long ones stand out where lengths agree only loosely.
_MOST_RUNS, _RUNS_AT_ONCE = 512, 16
_BEYOND_LUCK = 1.5  # Standard deviations beyond the best that luck would give.
_MEETINGS_PER_SEGMENT = 10
GOOD_ODDS = 3.0
_NEAR, _SLIP = 12, 2


def by_lengths(odds: Odds) -> Ints:
    """Runs of segments whose lengths rise and fall together. A fixed number of runs is sought, so time is linear."""
    sizes = odds.source.size[0, 1:], odds.target.size[0, 1:]
    order = 1 if len(sizes[0]) <= len(sizes[1]) else -1
    fewer, more = sizes[::order]
    found = [_matching_runs(fewer, more, length) for length in _RUNS if length <= len(fewer)]
    return np.concatenate([NO_PAIRS, *found])[:, ::order]


def _matching_runs(fewer: Floats, more: Floats, length: int) -> Ints:
    """The middles of the runs that correlate beyond luck, by Fisher's z."""
    sought, runs = sliding_window_view(fewer, length), _standardized(sliding_window_view(more, length)).T
    starts, found = np.arange(0, len(sought), len(sought) // _MOST_RUNS + 1), []
    least = np.tanh((np.sqrt(2 * np.log(len(more))) + _BEYOND_LUCK) / np.sqrt(length - 3))
    for batch in np.split(starts, range(_RUNS_AT_ONCE, len(starts), _RUNS_AT_ONCE)):
        correlations = _standardized(sought[batch]) @ runs
        found.append(np.stack([batch, correlations.argmax(axis=1)], axis=1)[correlations.max(axis=1) > least])
    return np.concatenate(found) + length // 2


def by_rare_terms(odds: Odds, rows: range, columns: range) -> Ints:
    """For each of these source segments, the target segment with which it shares most rare entries."""
    ours, theirs = _entries(odds.source, rows), _entries(odds.target, columns)
    meetings = ours.sum(axis=0).astype(np.float64) * theirs.sum(axis=0)
    order = np.argsort(meetings, kind="stable")
    rare = order[np.cumsum(meetings[order]) <= _MEETINGS_PER_SEGMENT * (len(rows) + len(columns))]
    shared = (ours[:, rare].multiply(odds.source.gain[rare, 0]).tocsr() @ theirs[:, rare].T).tocoo()
    best = np.lexsort((shared.col, -shared.data, shared.row))
    best = best[np.unique(shared.row[best], return_index=True)[1]]
    pairs = np.stack([shared.row[best], shared.col[best]], axis=1) + np.array([rows.start, columns.start])
    return likely(odds, pairs)


def likely(odds: Odds, pairs: Ints) -> Ints:
    """The pairs that have good odds, and another such pair nearby that is about in step with them."""
    pairs = pairs[odds.of_pairs(pairs) >= GOOD_ODDS]
    backed = np.zeros(len(pairs), bool)
    for apart in (1, 2, 3):
        rows, columns = (pairs[apart:] - pairs[:-apart]).T
        agree = (rows <= _NEAR) & (columns > 0) & (np.abs(rows - columns) <= _SLIP)
        backed[apart:] |= agree
        backed[:-apart] |= agree
    return pairs[backed]


def longest_chain(pairs: Ints) -> Ints:
    """The most pairs that rise on both sides."""
    pairs = pairs[np.lexsort((-pairs[:, 1], pairs[:, 0]))]
    ends, lengths = list[int](), []  # The least column in which a chain of each length can end.
    for column in pairs[:, 1].tolist():
        lengths.append(length := bisect_left(ends, column))
        ends[length : length + 1] = [column]
    chain: list[int] = []
    for number in reversed(range(len(pairs))):
        if lengths[number] == len(ends) - len(chain) - 1:
            chain.append(number)
    return pairs[chain[::-1]]


def _standardized(runs: Floats) -> Floats:
    centred = runs - runs.mean(axis=1, keepdims=True)
    centred /= np.linalg.norm(centred, axis=1, keepdims=True) + 1e-3
    return centred


def _entries(profile: Profile, segments: range) -> sparse.csr_array:
    offsets = profile.offsets[segments.start : segments.stop + 1]
    entries = profile.entries[offsets[0] : offsets[-1]]
    ones = np.ones(len(entries), np.float32)
    return sparse.csr_array((ones, entries.copy(), offsets - offsets[0]), (len(segments), len(profile.gain)))
