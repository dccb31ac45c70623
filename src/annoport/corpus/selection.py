"""Choosing what a person should look at next."""

import heapq
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from ..runtime.arrays import Bools, Floats, Ints
from .column import fold
from .corpus import Corpus
from .layers import ARGUMENTS, ENTITIES, confidence_of, given

REVIEWED_LAYERS = ("upos", "head", "deprel", ENTITIES, ARGUMENTS)
_COST_OF_A_SENTENCE = 3  # In words: it must be read before any word is judged.


class Oracle(Protocol):
    """Whoever knows the right answer: a gold file, or a person."""

    def correct(self, sentences: Corpus, words: Bools) -> Corpus:
        """The same sentences with right values, without confidence marks, on at least these words.

        A word that keeps its marks, or has no value, counts as skipped.
        """
        ...


def doubt(draft: Corpus, layers: Sequence[str] = REVIEWED_LAYERS) -> Floats:
    """The chance that each word has a mistake in some of the layers, by its confidence marks."""
    right = np.ones(draft.word_count)
    for layer in layers:
        if (known := given(draft, layer)).any():
            right *= np.nan_to_num(confidence_of(draft, layer), nan=1) * known
    return 1 - right


def most_useful(
    draft: Corpus,
    count: int,
    *,
    doubts: Floats | None = None,
    done: Bools | None = None,
    by_word: bool = False,
) -> Ints:
    """Up to `count` sentences that teach most for their length, the best first. No text comes twice.

    A doubtful word is worth more if its type is often in doubt, and less each time that the type has been seen.
    `done` marks the sentences that are not to be offered. With `by_word`, it and the result are of words instead.
    """
    cost, offsets = (0, np.arange(draft.word_count + 1)) if by_word else (_COST_OF_A_SENTENCE, draft.sentence_offsets)
    doubts = doubt(draft) if doubts is None else doubts
    lengths, types = np.diff(offsets), draft.form.map(fold).codes
    done = np.zeros(len(lengths), bool) if done is None else done
    finished = np.repeat(done, lengths)
    seen = np.bincount(types, finished)
    worth = doubts * np.log(2 + np.bincount(types, doubts * ~finished))[types]

    def text(unit: int) -> bytes:
        return types[offsets[unit] : offsets[unit + 1]].tobytes()

    def gain(unit: int) -> float:
        words = slice(offsets[unit], offsets[unit + 1])
        return float((worth[words] / np.sqrt(1 + seen[types[words]])).sum() / (lengths[unit] + cost))

    gains = np.add.reduceat(worth / np.sqrt(1 + seen[types]), offsets[:-1]) / (lengths + cost) if len(types) else done
    queue = [(-value, unit) for unit, value in enumerate(gains.tolist()) if not done[unit]]
    heapq.heapify(queue)
    chosen, texts = list[int](), set(map(text, np.flatnonzero(done).tolist() if cost else ()))
    # Gains only fall, so a unit that is still the best when judged afresh is the best of all.
    while queue and len(chosen) < count:
        unit = heapq.heappop(queue)[1]
        if text(unit) in texts:
            continue
        if queue and (fresh := -gain(unit)) > queue[0][0] + 1e-9:
            heapq.heappush(queue, (fresh, unit))
            continue
        chosen.append(unit)
        texts.update([text(unit)] if cost else ())
        np.add.at(seen, types[offsets[unit] : offsets[unit + 1]], 1)
    return np.array(chosen, np.int64)
