"""The best distinct translations in a search graph."""

import heapq

import numpy as np

from ..runtime.arrays import Floats, Ints
from ..runtime.kernels import kernel
from .hypotheses import FIRST_WORD, LAST_WORD, OPTION, PARENT, RIVAL, SCORE

_TRIES = 12  # Paths to look at for each one wanted, since many spell the same words.
_MIX = 0x2545F4914F6CDD1D


@kernel
def best_paths(states: Ints, values: Floats, final: int, spans: Ints, words: Ints, size: int, wanted: int) -> Ints:
    """A row for each translation, the best first: its hypotheses from last to first, padded with 0.

    Every path is an earlier one up to some step, where it takes a rival, and from there on follows the parents.
    """
    paths = np.zeros((wanted * _TRIES, size + 1), np.int64)
    spellings, distinct, found = np.zeros(wanted, np.int64), np.zeros((wanted, size + 1), np.int64), 0
    queue = [(0.0, np.int64(0), np.int64(0), final)]
    for path in range(len(paths)):
        if not queue or found == wanted:
            break
        cost, earlier, branch, taken = heapq.heappop(queue)
        for shared in range(branch):
            paths[path, shared] = paths[earlier, shared]
        paths[path, branch] = taken
        spelling = 0
        for step in range(size):
            hypothesis = paths[path, step]
            if not hypothesis:
                break
            option = states[hypothesis, OPTION]
            for word in range(spans[option, LAST_WORD] - 1, spans[option, FIRST_WORD] - 1, -1):
                spelling = (spelling + words[word] + 1) * _MIX
            if step >= branch:
                paths[path, step + 1] = states[hypothesis, PARENT]
            if wanted > 1 and (step > branch or path == 0):
                rival = states[hypothesis, RIVAL]
                while rival:
                    loss = values[hypothesis, SCORE] - values[rival, SCORE]
                    heapq.heappush(queue, (cost + loss, path, step, rival))  # type: ignore[misc]
                    rival = states[rival, RIVAL]
        is_new = True
        for other in range(found):
            is_new &= spellings[other] != spelling
        if is_new:
            for place in range(size):
                distinct[found, place] = paths[path, place]
            spellings[found] = spelling
            found += 1
    return distinct[:found]
