"""Finding and repairing stretches of a parallel text that are out of step, although keys or counts match."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from ..corpus import ParallelText
from ..runtime import Runtime
from ..runtime.arrays import Bools, Floats, Ints
from .anchors import GOOD_ODDS, by_rare_terms, likely
from .lattice import Priors
from .lexicon import alike_terms
from .merging import Pairing, groups_of, parallel_text
from .odds import NO_PAIRS, Odds
from .search import WIDE, Beads, search
from .sentences import FEW_SURE, SURE, USUAL_SHAPES, align_sides
from .terms import Side, filled_segments

_FEWEST_PAIRS = 20
# In log odds: the most that one pair counts, what makes a run suspect, and what a change must gain.
_ONE_PAIR, _SUSPECT, _CONVINCING = 6.0, 7.0, 20.0
_CONTEXT = 25  # Pairs on either side of a suspect run that are aligned again with it.
_FEWEST_WRONG = 2
_FEW_WORDS = 3  # The length of so short a segment, as in a word list, is no sign that its pair is wrong.
_MUCH = 0.1  # If this share is suspect, the lexicon is learned as for unaligned texts.
_HARDLY_ANY = 0.1


class Stretch(NamedTuple):
    """Target segments that were out of step. If none is repaired or left out, they stayed paired as given."""

    first: str  # The key or one-based position of a target segment.
    last: str
    pairs: int  # How many of the given pairs were undone.
    repaired: int  # Segments that now have another translation.
    left_out: int  # Segments that had one, and now have none.
    example: tuple[str, str] | None = None  # A repaired target segment, and the source segment now opposite it.

    @property
    def outcome(self) -> str:
        if not self.repaired and not self.left_out:
            return "kept as given, since nothing in the two texts looks like a translation"
        done = [
            f"{count:,} {what}" for count, what in ((self.repaired, "repaired"), (self.left_out, "left out")) if count
        ]
        return ", ".join(done) + (" ({} translates {})".format(*self.example) if self.example else "")

    def __str__(self) -> str:
        return f"{self.first} to {self.last}: {self.pairs:,} pairs out of step; {self.outcome}"


def repair_drift(text: ParallelText, runtime: Runtime) -> tuple[ParallelText, list[Stretch]]:
    """The text with its stretches repaired or left out, or the very same text if it has none.

    The target's segments stay as they are, so a source segment that translates two of them is left out.
    """
    if text.whole.sum() < _FEWEST_PAIRS:
        return text, []
    sources, targets, given = _in_step(text)
    sides = Side.of(text.source, sources), Side.of(text.target, targets)
    alike = alike_terms(*sides)
    # A lexicon that was learned from wrong pairs excuses some of them, so look with none too, and later a better one.
    suspect = _suspect(Odds.learn(*sides, alike, given), given) | _suspect(Odds.learn(*sides, alike, NO_PAIRS), given)
    if not suspect.any():
        return text, []
    sound = given[~suspect] if suspect.mean() < _MUCH else align_sides(*sides, alike, runtime).single(SURE)
    odds, short = Odds.learn(*sides, alike, sound), _short(text)
    if len(sound) < FEW_SURE * len(given) and len(likely(odds, sound)) < _HARDLY_ANY * len(given):
        first, last = map(text.target.segment_key, targets[given[[0, -1], 1]].tolist())
        return text, [] if short.mean() > 0.5 else [Stretch(first, last, len(given), 0, 0)]

    suspect |= _suspect(odds, given)
    groups, stretches, replaced = [groups_of(text.source_segments, text.target_segments)], [], []
    for pairs, beads in _changes(odds, given, suspect, short, (len(sources), len(targets)), runtime):
        found = _usable(beads, sources, targets)
        # A pair that is good in itself, and whose segments have found nothing better, stays.
        rivalled = np.isin(targets[pairs[:, 1]], found[:, 2])
        rivalled |= np.isin(sources[pairs[:, 0]], [own for group in found.tolist() for own in range(*group[:2])])
        old = targets[pairs[rivalled | (odds.of_pairs(pairs) < GOOD_ODDS), 1]]
        if not len(old):
            continue
        first, last = map(text.target.segment_key, np.sort(np.append(old, found[:, 2]))[[0, -1]].tolist())
        middle = found[len(found) // 2 :][:1].tolist()
        example = [(text.target.segment_key(own), text.source.segment_key(other)) for other, _, own, _ in middle]
        stretches.append(Stretch(first, last, len(old), len(found), len(np.setdiff1d(old, found[:, 2])), *example))
        groups.append(found)
        replaced.append(old)
    if not stretches:
        return text, []
    groups[0] = groups[0][text.whole & ~np.isin(text.target_segments, np.concatenate(replaced))]
    mended = np.concatenate(groups)
    return parallel_text(text.source, text.target, Pairing(mended[np.argsort(mended[:, 2])], text.paired_by)), stretches


def _in_step(text: ParallelText) -> tuple[Ints, Ints, Ints]:
    """The segments that have words, with the source's put in the target's order, and the pairs as places in those."""
    sources, targets = filled_segments(text.source), filled_segments(text.target)
    rows = np.searchsorted(sources, text.source_segments[text.whole])
    # A segment with no partner stays behind the last one that has one.
    by_row = np.argsort(rows)
    leader = np.maximum(np.searchsorted(rows[by_row], np.arange(len(sources)), "right") - 1, 0)
    order = np.argsort(by_row[leader], kind="stable")
    columns = np.searchsorted(targets, text.target_segments[text.whole])
    return sources[order], targets, np.stack([np.argsort(order)[rows], columns], axis=1)


def _short(text: ParallelText) -> Bools:
    """For each pair with words on both sides, whether one has very few."""
    sides = (text.source, text.source_segments), (text.target, text.target_segments)
    return np.minimum(*(np.diff(side.segment_word_offsets)[own[text.whole]] for side, own in sides)) <= _FEW_WORDS


def _suspect(odds: Odds, pairs: Ints) -> Bools:
    """Runs of pairs that are likelier to be strangers, or to belong with the next partner or the one before."""
    own = odds.of_pairs(pairs)
    shifted = (odds.of_pairs(np.stack([pairs[:, 0], np.roll(pairs[:, 1], step)], axis=1)) for step in (-1, 1))
    return np.any([_losing_runs(own - rival) for rival in (0, *shifted)], axis=0)


def _losing_runs(odds: Floats) -> Bools:
    """Where the odds stay below 0, by a chain of two states that pays to change."""
    against, toll = np.clip(-odds, -_ONE_PAIR, _ONE_PAIR).tolist(), _SUSPECT / 2

    def leads(values: list[float]) -> Floats:
        return np.array(
            list(accumulate(values, lambda lead, own: own + max(-toll, min(lead, toll)), initial=-toll))[1:]
        )

    return leads(against) + leads(against[::-1])[::-1] > np.array(against)


def _changes(
    odds: Odds, given: Ints, suspect: Bools, short: Bools, sizes: tuple[int, int], runtime: Runtime
) -> Iterator[tuple[Ints, Beads]]:
    """Align the suspect runs again. Yields each run of given pairs with the beads that are far better."""
    near = np.convolve(suspect, np.ones(2 * _CONTEXT + 1))[_CONTEXT:-_CONTEXT] > 0
    fences, priors = np.concatenate([[(-1, -1)], given, [sizes]]), Priors(np.log(USUAL_SHAPES))
    for start, stop in np.flatnonzero(np.diff(near, prepend=False, append=False)).reshape(-1, 2).tolist():
        pairs, (rows, columns) = given[start:stop], map(range, fences[start] + 1, fences[stop + 1])
        is_long = min(len(rows), len(columns)) > WIDE
        anchors = np.concatenate([likely(odds, pairs), by_rare_terms(odds, rows, columns)]) if is_long else NO_PAIRS
        beads = search(odds, priors, anchors, rows, columns, runtime)

        # Where a given pair is also a bead, both ways agree, and what lies on either side can be judged apart.
        bead = np.searchsorted(beads.groups[:, 3], pairs[:, 1], "right")
        around, own = np.append(beads.groups, [[-1] * 4], axis=0)[bead], groups_of(*pairs.T)
        inside: Bools = np.logical_and(*((around[:, ::2] <= pairs) & (pairs < around[:, 1::2])).T)
        agreed = np.flatnonzero((around == own).all(axis=1))
        old_odds = np.maximum(odds.of_pairs(pairs), np.where(short[start:stop], 0, -_ONE_PAIR))
        ends = [(-1, -1), *zip(agreed.tolist(), bead[agreed].tolist(), strict=True), (len(pairs), len(beads.groups))]
        for (pair, first), (next_pair, last) in pairwise(ends):
            old, new = slice(pair + 1, next_pair), Beads(*(part[first + 1 : last] for part in beads))
            if (~inside[old]).sum() >= _FEWEST_WRONG and new.odds.sum() - old_odds[old].sum() >= _CONVINCING:
                yield pairs[old], new


def _usable(beads: Beads, sources: Ints, targets: Ints) -> Ints:
    """As groups of segments, the sure beads that have one target segment, and source segments that are neighbours."""
    groups = beads.groups[(beads.confidence >= SURE) & (beads.groups[:, 3] - beads.groups[:, 2] == 1)]
    groups = groups[[(np.diff(sources[start:stop]) == 1).all() for start, stop in groups[:, :2].tolist()]]
    own = targets[groups[:, 2]]
    return np.stack([sources[groups[:, 0]], sources[groups[:, 1] - 1] + 1, own, own + 1], axis=1)
