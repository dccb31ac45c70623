"""Partial translations, as rows of two matrices, and the scores of adding a phrase to one."""

from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Floats, Ints
from ..runtime.kernels import kernel
from .extraction import BACK, FORWARD, MONOTONE, SWAP
from .joint import joint_score
from .language_model import advance

# The features that depend on more than the option itself.
DYNAMIC = ("language model", "class model", "joint model", "jumps", "distortion", "pair order", "orientation")
WORD_MODEL, CLASS_MODEL, JOINT_MODEL, JUMPS, DISTORTION, PAIR_ORDER, ORIENTATION = range(len(DYNAMIC))
# A hypothesis's values: its last step's dynamic features, its whole score, and an estimate for the rest.
SCORE, FUTURE, VALUES = range(len(DYNAMIC), len(DYNAMIC) + 3)
# Its state. Two that agree before `OPTION` are recombined: the loser joins the winner's chain of rivals.
COVERAGE, WORD_STATE, CLASS_STATE, LAST, SECOND, THIRD, ANCHOR, EDGE, OPTION, PARENT, RIVAL, FIELDS = range(12)
# The columns of `Choices.spans` and of `Choices.words`.
FIRST_UNIT, LAST_UNIT, FIRST_WORD, LAST_WORD, FIRST_ANCHOR = range(5)
WORD, CLASS, RANK, WORD_ANCHOR = range(4)


class Models(NamedTuple):
    words: Ints
    word_nodes: Ints
    classes: Ints
    class_nodes: Ints
    joint: Floats
    weights: Floats  # Of the dynamic features.


class Choices(NamedTuple):
    """One sentence's options, by span. Ranges exclude their last."""

    spans: Ints
    words: Ints
    scores: Floats  # The weighted sum of each option's own features.
    orientations: Floats
    contexts: Floats  # From the joint model.
    order: Floats  # From the order model.


@kernel
def add_words(
    models: Models,
    choices: Choices,
    words: Ints,
    first: int,
    last: int,
    states: Ints,
    values: Floats,
    old: int,
    new: int,
) -> float:
    """Fill in what follows from the target words `first:last`, and return its weighted score."""
    by_word = by_class = joint = jumps = 0.0
    word_state, class_state, anchor = states[old, WORD_STATE], states[old, CLASS_STATE], states[old, ANCHOR]
    recent, second, third = states[old, LAST], states[old, SECOND], states[old, THIRD]
    for word in range(first, last):
        score, word_state = advance(models.words, models.word_nodes, word_state, words[word, WORD])
        by_word += score
        score, class_state = advance(models.classes, models.class_nodes, class_state, words[word, CLASS])
        by_class += score
        place, rank = words[word, WORD_ANCHOR], words[word, RANK]
        joint += joint_score(
            models.joint, choices.contexts, min(place, len(choices.contexts) - 1), rank, recent, second, third
        )
        jumps += choices.order[0, anchor + 1, place + 1]
        anchor, recent, second, third = place, rank, recent, second
    states[new, WORD_STATE], states[new, CLASS_STATE], states[new, ANCHOR] = word_state, class_state, anchor
    states[new, LAST], states[new, SECOND], states[new, THIRD] = recent, second, third
    values[new, WORD_MODEL] += by_word
    values[new, CLASS_MODEL] += by_class
    values[new, JOINT_MODEL] += joint
    values[new, JUMPS] += jumps
    weights = models.weights
    return (
        weights[WORD_MODEL] * by_word
        + weights[CLASS_MODEL] * by_class
        + weights[JOINT_MODEL] * joint
        + weights[JUMPS] * jumps
    )


@kernel
def bits(start: int, stop: int) -> int:
    return (1 << stop) - (1 << start)


@kernel
def orientation_of(coverage: int, edge: int, start: int, stop: int) -> int:
    """How a span follows a phrase that ended at `edge`."""
    if start >= edge:
        return FORWARD if bits(edge, start) & ~coverage else MONOTONE
    return BACK if bits(stop, edge) & ~coverage else SWAP


@kernel
def sift_down(priorities: Floats, items: Ints, size: int, place: int) -> None:
    """Restore a heap, with the highest priority on top, after the one at `place` fell."""
    priority, item = priorities[place], items[place]
    while 2 * place + 1 < size:
        child = 2 * place + 1
        child += priorities[min(child + 1, size - 1)] > priorities[child]
        if priorities[child] <= priority:
            break
        priorities[place], items[place], place = priorities[child], items[child], child
    priorities[place], items[place] = priority, item


@kernel
def estimate_options(models: Models, choices: Choices) -> tuple[Floats, Ints, Ints, Floats]:
    """Score each option out of context.

    Returns the estimates, the options with each span's best first, each span's range in that order [start, stop, 2],
    and the best estimate for translating each span in any number of phrases.
    """
    spans, size = choices.spans, len(choices.contexts)
    estimates, ranked = np.zeros(len(spans), np.float32), np.zeros(len(spans), np.int64)
    ranges, future = np.zeros((size + 1, size + 1, 2), np.int64), np.zeros((size + 1, size + 1), np.float32)
    states, values = np.zeros((2, FIELDS), np.int64), np.zeros((2, VALUES), np.float32)
    blank, scratch = np.int64(0), np.int64(1)
    for option in range(len(spans)):
        start, stop = spans[option, FIRST_UNIT], spans[option, LAST_UNIT]
        states[blank, ANCHOR] = spans[option, FIRST_ANCHOR]
        first, last = spans[option, FIRST_WORD], spans[option, LAST_WORD]
        words = add_words(models, choices, choices.words, first, last, states, values, blank, scratch)  # type: ignore[arg-type]
        estimates[option] = choices.scores[option] + words
        if not ranges[start, stop, 1]:
            ranges[start, stop, 0] = option
        ranges[start, stop, 1], place = option + 1, option
        while place > ranges[start, stop, 0] and estimates[ranked[place - 1]] < estimates[option]:
            ranked[place] = ranked[place - 1]
            place -= 1
        ranked[place] = option
    for length in range(1, size + 1):
        for start in range(size - length + 1):
            stop = start + length
            best = estimates[ranked[ranges[start, stop, 0]]] if ranges[start, stop, 1] else np.float32(-np.inf)
            for middle in range(start + 1, stop):
                best = max(best, future[start, middle] + future[middle, stop])
            future[start, stop] = best
    return estimates, ranked, ranges, future
