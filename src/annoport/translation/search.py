"""Beam search over coverage stacks (Koehn 2004), filled lazily in order of promise (Huang and Chiang 2007)."""

from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Floats, Ints
from ..runtime.kernels import kernel
from .hypotheses import (
    ANCHOR,
    COVERAGE,
    DISTORTION,
    EDGE,
    FIELDS,
    FIRST_ANCHOR,
    FIRST_UNIT,
    FIRST_WORD,
    FUTURE,
    JUMPS,
    LAST_UNIT,
    LAST_WORD,
    OPTION,
    ORIENTATION,
    PAIR_ORDER,
    PARENT,
    RIVAL,
    SCORE,
    VALUES,
    Choices,
    Models,
    add_words,
    bits,
    orientation_of,
    sift_down,
)

# An edge joins a hypothesis to a span, and steps through the span's options.
_FROM, _NEXT, _END, _TURN = range(4)
_BASE, _REST, _LOSS = range(3)
_MIX = 0x2545F4914F6CDD1D


class Limits(NamedTuple):
    beam: int  # Hypotheses kept in a stack.
    pops: int  # Hypotheses scored for a stack.
    margin: float  # How far below the best a hypothesis may score.
    distortion: int


@kernel
def search(
    models: Models,
    choices: Choices,
    estimates: Floats,
    ranked: Ints,
    ranges: Ints,
    future: Floats,
    opening: Ints,
    closing: Ints,
    limits: Limits,
) -> tuple[Ints, Floats, int]:
    """All hypotheses, and the number of the best complete one.

    `opening` is the first state. `closing` holds the sentence's end as a row of words, or no row.
    """
    spans, orientations, order, weights = choices.spans, choices.orientations, choices.order, models.weights
    size, beam = len(choices.contexts), limits.beam
    states = np.empty((size * limits.pops + 1, FIELDS), np.int64)
    values = np.empty((len(states), VALUES), np.float32)
    for field in range(FIELDS):
        states[0, field] = opening[field]
    values[0, SCORE], values[0, FUTURE] = 0, future[0, size]
    stacks, heights = np.zeros((size + 1, beam), np.int64), np.zeros(size + 1, np.int64)
    heights[0], count = 1, 1
    # For each kept hypothesis, running sums of what each unit would lose by going before all the uncovered ones.
    losses = np.empty((size, beam, size + 1), np.float32)
    starts, inner, longest = _span_tables(ranges, order)
    room = max(beam * longest * (min(limits.distortion, size) + 1), limits.pops)
    edges, costs = np.empty((room, 4), np.int64), np.empty((room, 3), np.float32)
    priorities, heap = np.empty(room, np.float32), np.empty(room, np.int64)
    slots = np.zeros(4 * limits.pops, np.int64)

    for covered in range(1, size + 1):
        for place in range(heights[covered - 1]):
            _sum_losses(order, states[stacks[covered - 1, place], COVERAGE], losses[covered - 1, place])
        queued, best = 0, -np.inf
        for length in range(1, min(longest, covered) + 1):
            for place in range(heights[covered - length]):
                old = stacks[covered - length, place]
                coverage, edge, gap = states[old, COVERAGE], states[old, EDGE], 0
                while coverage >> gap & 1:
                    gap += 1
                # Apart from the first gap, a span must leave that gap within reach.
                for start in range(gap, min(max(gap + limits.distortion - length, gap), size - length) + 1):
                    stop = start + length
                    if not starts[length] >> start & 1 or coverage & bits(start, stop):
                        continue
                    left, right = start, stop
                    while left > gap and not coverage >> left - 1 & 1:
                        left -= 1
                    while right < size and not coverage >> right & 1:
                        right += 1
                    rest = values[old, FUTURE] - future[left, right] + future[left, start] + future[stop, right]
                    loss = losses[covered - length, place, stop] - losses[covered - length, place, start]
                    loss -= inner[start, stop]
                    orientation = orientation_of(coverage, edge, start, stop)
                    base = values[old, SCORE] + weights[PAIR_ORDER] * loss - weights[DISTORTION] * abs(start - edge)
                    option = ranked[ranges[start, stop, 0]]
                    priority = base + rest + estimates[option]
                    priority += weights[ORIENTATION] * orientations[option, orientation]
                    priority += weights[JUMPS] * order[0, states[old, ANCHOR] + 1, spans[option, FIRST_ANCHOR] + 1]
                    if priority < best - limits.margin:
                        continue
                    best = max(best, priority)
                    edges[queued, _FROM], edges[queued, _TURN] = old, orientation
                    edges[queued, _NEXT], edges[queued, _END] = ranges[start, stop, 0], ranges[start, stop, 1]
                    costs[queued, _BASE], costs[queued, _REST], costs[queued, _LOSS] = base, rest, loss
                    priorities[queued], heap[queued] = priority, queued
                    queued += 1
        for place in range(queued // 2 - 1, -1, -1):
            sift_down(priorities, heap, queued, place)

        first, best = count, -np.inf
        while queued and count - first < limits.pops and not priorities[0] < best - limits.margin:
            top, new = heap[0], count
            old, orientation, option = edges[top, _FROM], edges[top, _TURN], ranked[edges[top, _NEXT]]
            start, stop = spans[option, FIRST_UNIT], spans[option, LAST_UNIT]
            for value in range(VALUES):
                values[new, value] = 0
            values[new, DISTORTION], values[new, PAIR_ORDER] = -abs(start - states[old, EDGE]), costs[top, _LOSS]
            values[new, ORIENTATION] = orientations[option, orientation]
            score = costs[top, _BASE] + choices.scores[option]
            score += weights[ORIENTATION] * orientations[option, orientation]
            words = spans[option, FIRST_WORD], spans[option, LAST_WORD]
            score += add_words(models, choices, choices.words, words[0], words[1], states, values, old, new)
            if covered == size:
                score += add_words(models, choices, closing, np.int64(0), len(closing), states, values, new, new)  # type: ignore[arg-type]
            values[new, SCORE], values[new, FUTURE] = score, costs[top, _REST] * (covered < size)
            states[new, COVERAGE], states[new, EDGE] = states[old, COVERAGE] | bits(start, stop), stop
            states[new, OPTION], states[new, PARENT], states[new, RIVAL] = option, old, 0
            best, count = max(best, score + costs[top, _REST]), count + 1

            edges[top, _NEXT] += 1
            if edges[top, _NEXT] < edges[top, _END]:
                option = ranked[edges[top, _NEXT]]
                priority = costs[top, _BASE] + costs[top, _REST] + estimates[option]
                priority += weights[ORIENTATION] * orientations[option, orientation]
                priorities[0] = (
                    priority + weights[JUMPS] * order[0, states[old, ANCHOR] + 1, spans[option, FIRST_ANCHOR] + 1]
                )
            else:
                queued -= 1
                priorities[0], heap[0] = priorities[queued], heap[queued]
            sift_down(priorities, heap, queued, np.int64(0))  # type: ignore[arg-type]

        queued = _recombine(states, values, first, count, OPTION * (covered < size), slots, priorities, heap)
        for place in range(queued // 2 - 1, -1, -1):
            sift_down(priorities, heap, queued, place)
        best = priorities[0]
        while queued and heights[covered] < beam and not priorities[0] < best - limits.margin:
            stacks[covered, heights[covered]] = heap[0]
            heights[covered] += 1
            queued -= 1
            priorities[0], heap[0] = priorities[queued], heap[queued]
            sift_down(priorities, heap, queued, np.int64(0))  # type: ignore[arg-type]
    return states[:count], values[:count], stacks[size, 0]


@kernel
def _span_tables(ranges: Ints, order: Floats) -> tuple[Ints, Floats, int]:
    """For each length, the starts that have options, as bits; each span's losses within itself; the longest span."""
    size, longest = len(ranges) - 1, 0
    starts, inner = np.zeros(size + 1, np.int64), np.zeros((size + 1, size + 1), np.float32)
    for start in range(size):
        for stop in range(start + 1, size + 1):
            inner[start, stop] = inner[start, stop - 1]
            for other in range(start + 1, stop):
                inner[start, stop] += order[1, other, stop] + order[1, stop, other]
            if ranges[start, stop, 1]:
                starts[stop - start] |= 1 << start
                longest = max(longest, stop - start)
    return starts, inner, longest


@kernel
def _sum_losses(order: Floats, coverage: int, sums: Floats) -> None:
    sums[0] = 0
    for unit in range(len(sums) - 1):
        loss = np.float32(0)
        if not coverage >> unit & 1:
            for other in range(len(sums) - 1):
                loss += order[1, unit + 1, other + 1] * np.float32(~coverage >> other & 1)
        sums[unit + 1] = sums[unit] + loss


@kernel
def _recombine(
    states: Ints, values: Floats, first: int, last: int, fields: int, slots: Ints, totals: Floats, winners: Ints
) -> int:
    """List the best of each group of hypotheses that agree in their first `fields`, and return how many there are."""
    count = 0
    for slot in range(len(slots)):
        slots[slot] = -1
    for new in range(first, last):
        key = 0
        for field in range(fields):
            key = (key + states[new, field]) * _MIX
        slot = (key >> 33 & 0x7FFFFFFF) * len(slots) >> 31
        while slots[slot] >= 0:
            field = 0
            while field < fields and states[winners[slots[slot]], field] == states[new, field]:
                field += 1
            if field == fields:
                break
            slot = slot + 1 if slot + 1 < len(slots) else 0
        if slots[slot] < 0:
            slots[slot], winners[count] = count, new
            count += 1
            continue
        old = winners[slots[slot]]
        if values[new, SCORE] > values[old, SCORE]:
            states[new, RIVAL], winners[slots[slot]] = old, new
        else:
            states[new, RIVAL], states[old, RIVAL] = states[old, RIVAL], new
    for place in range(count):
        totals[place] = values[winners[place], SCORE] + values[winners[place], FUTURE]
    return count
