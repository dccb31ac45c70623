"""Link posteriors in one direction: each word of one side (a step) picks a word of the other (a state), or none."""

from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Floats, Ints
from ..runtime.kernels import kernel
from .bitext import LONGEST

_DISTANCES = np.arange(-LONGEST, LONGEST + 2)
_EDGES = [0, 1, 2, 3, 4, 5, 7, 10, 15, 25]
BANDS = 2 * len(_EDGES) + 1
BAND_OF = (np.sign(_DISTANCES) * np.searchsorted(_EDGES, abs(_DISTANCES)) + len(_EDGES)).astype(np.uint8)
_BAND_WIDTHS = np.minimum(np.bincount(BAND_OF), 25)
_FIRST_GUESS = np.bincount(BAND_OF, (1 + abs(_DISTANCES - 1)) ** -1.3)
_SMOOTHING = 200
_JUMP_FLOOR = 0.0008
_DIAGONAL_PULL = 3


class Chain(NamedTuple):
    """One direction of a batch."""

    step_offsets: Ints
    state_offsets: Ints
    step_roles: Ints
    state_roles: Ints
    steps_are_rows: bool
    emission: Floats  # By cell: how much likelier the step's word is given the state's word than given nothing.
    unlinked: Floats  # By step: the weight of picking no word.


def jump_weights(counts: Floats) -> Floats:
    """From (2, roles, BANDS) counts, the two factors of a jump's weight: by the word left, and by the step's word."""
    overall = counts[0].sum(0) + 20 * _FIRST_GUESS
    overall /= overall.sum()
    shares = (counts + _SMOOTHING * overall) / (counts.sum(2, keepdims=True) + _SMOOTHING)
    return np.array([shares[0] / _BAND_WIDTHS + _JUMP_FLOOR, shares[1] / overall], np.float32)


@kernel
def diagonal_posteriors(chain: Chain, posterior: Floats) -> None:
    """With no jumps, but a pull towards the diagonal (Dyer, Chahuneau and Smith 2013)."""
    first = 0
    for piece in range(len(chain.step_offsets) - 1):
        steps = chain.step_offsets[piece + 1] - chain.step_offsets[piece]
        states = chain.state_offsets[piece + 1] - chain.state_offsets[piece]
        step_stride, state_stride = (states, 1) if chain.steps_are_rows else (1, steps)
        for step in range(steps):
            start, total = first + step * step_stride, 0.0
            unlinked = chain.unlinked[chain.step_offsets[piece] + step]
            for state in range(states):
                pull = 1 / (1 + _DIAGONAL_PULL * abs((state + 0.5) / states - (step + 0.5) / steps)) ** 2
                weight = pull * chain.emission[start + state * state_stride]
                posterior[start + state * state_stride] = weight
                total += weight + pull * unlinked
            for state in range(states):
                posterior[start + state * state_stride] /= total
        first += steps * states


@kernel
def _sum_steps(
    cells: Floats, first: np.uint64, steps: np.uint64, states: np.uint64, by_row: bool, sums: Floats
) -> None:
    """Sum each step's cells, walking them in the order in which they lie, so that the loops vectorize."""
    for step in range(steps):
        total = np.float32(0)
        for state in range(states if by_row else np.uint64(0)):
            total += cells[first + step * states + state]
        sums[step] = total
    for state in range(np.uint64(0) if by_row else states):
        for step in range(steps):
            sums[step] += cells[first + state * steps + step]


@kernel
def chain_posteriors(chain: Chain, jumps: Floats, beam: float, posterior: Floats, jump_counts: Floats) -> None:
    """Forward-backward over the states that hold at least `beam` of a step's mass.

    A step that picks no word stays where it was (Och and Ney 2003), so a node is the last place linked: 0 before
    the first word, else the state + 1. Expected jumps are added to `jump_counts`, unless that is empty.
    """
    one, zero, cut = np.float32(1), np.float32(0), np.float32(beam)
    capacity = (LONGEST + 1) ** 2
    place, role = np.empty(capacity, np.uint32), np.empty(capacity, np.uint32)
    mass, linked = np.empty(capacity, np.float32), np.empty(capacity, np.float32)
    emitted, future = np.empty(capacity, np.float32), np.empty(capacity, np.float32)
    bounds, stay = np.empty(LONGEST + 2, np.uint64), np.empty(LONGEST, np.float32)
    carried, open_places = np.zeros(LONGEST + 1, np.float32), np.empty(LONGEST + 2, np.uint32)
    emission, counting, sums = chain.emission, len(jump_counts) > 0, np.empty(LONGEST, np.float32)
    first = 0
    for piece in range(len(chain.step_offsets) - 1):
        step_zero, state_zero = chain.step_offsets[piece], chain.state_offsets[piece]
        steps, states = chain.step_offsets[piece + 1] - step_zero, chain.state_offsets[piece + 1] - state_zero
        step_stride, state_stride = (states, 1) if chain.steps_are_rows else (1, steps)
        place[0], role[0], mass[0], bounds[0], bounds[1] = 0, 0, one, 0, 1
        _sum_steps(emission, np.uint64(first), np.uint64(steps), np.uint64(states), chain.steps_are_rows, sums)

        for step in range(steps):
            low, high, start = bounds[step], bounds[step + 1], first + step * step_stride
            unlinked, step_role = chain.unlinked[step_zero + step], chain.step_roles[step_zero + step]
            for node in range(low, high):
                carried[place[node]] = mass[node] * unlinked
            least, opened = (unlinked + sums[step]) * cut * np.float32(0.5), np.uint64(0)
            for state in range(states):
                open_places[opened] = state + 1
                opened += np.uint64(
                    (emission[np.uint64(start + state * state_stride)] > least) | (carried[state + 1] > 0)
                )
            end, total = high, carried[0]
            place[end], linked[end], emitted[end], mass[end], carried[0] = 0, zero, zero, total, zero
            end += np.uint64(1)
            for index in range(opened):
                to = open_places[index]
                weight, reach = emission[np.uint64(start + (np.int64(to) - 1) * state_stride)], zero
                weight = weight if weight > least else zero
                if weight > 0:
                    for node in range(low, high):
                        band = BAND_OF[np.uint32(to + LONGEST - place[node])]
                        reach += mass[node] * jumps[0, role[node], band] * jumps[1, step_role, band]
                place[end], emitted[end], linked[end] = to, weight, reach * weight
                mass[end], carried[to] = reach * weight + carried[to], zero
                total += mass[end]
                end += np.uint64(1)
            scale, kept = one / total, high
            for node in range(high, end):
                share = mass[node] * scale
                place[kept], mass[kept] = place[node], share
                linked[kept], emitted[kept] = linked[node] * scale, emitted[node] * scale
                kept += np.uint64(share > cut)
            for node in range(high, kept):
                role[node] = chain.state_roles[state_zero + place[node] - 1] if place[node] else 0
            stay[step], bounds[step + 2] = unlinked * scale, kept

        for cell in range(np.uint64(first), np.uint64(first + steps * states)):
            posterior[cell] = zero
        total = zero
        for node in range(bounds[steps], bounds[steps + 1]):
            future[node] = jumps[0, 0, BAND_OF[states + 1 + LONGEST - place[node]]]
            total += future[node] * mass[node]
        for node in range(bounds[steps], bounds[steps + 1]):
            future[node] /= total
        for step in range(steps - 1, -1, -1):
            low, high, end = bounds[step], bounds[step + 1], bounds[step + 2]
            step_role = chain.step_roles[step_zero + step]
            for node in range(low, high):
                future[node] = zero
            for node in range(high, end):
                to, ahead = place[node], emitted[node] * future[node]
                carried[to] = future[node]
                if ahead > 0:
                    share = linked[node] * future[node]
                    posterior[first + step * step_stride + (np.int64(to) - 1) * state_stride] = share
                    counted = counting and share > cut and min(steps, states) > 1
                    for before in range(low, high):
                        band = BAND_OF[np.uint32(to + LONGEST - place[before])]
                        weight = jumps[0, role[before], band] * jumps[1, step_role, band] * ahead
                        future[before] += weight
                        if counted:
                            jump_counts[0, role[before], band] += weight * mass[before]
                            jump_counts[1, step_role, band] += weight * mass[before]
            for node in range(low, high):
                future[node] += carried[place[node]] * stay[step]
            for node in range(high, end):
                carried[place[node]] = zero
        first += steps * states
