"""A backed-off n-gram model as a trie, in which one node is a whole decoder state."""

from typing import Any, NamedTuple

import numpy as np

from ..formats.model_file import State, require, require_array
from ..runtime.arrays import Floats, Ints, offsets_of
from ..runtime.kernels import kernel
from .text import END, START, Sentences
from .trie import key_of, parents_and_words

_FIRST_CHILD, _SUFFIX, _PROBABILITY, _BACKOFF = range(4)
SENTENCE_START = START + 1


class LanguageModel(NamedTuple):
    """Every word `w` of the vocabulary is node `w + 1`. Scores are natural logarithms."""

    words: Ints  # int32, each node's last word.
    # [nodes + 1, 4] int32: first child, longest suffix, and the bits of two floats. One cache line serves a step.
    nodes: Ints

    @classmethod
    def of(cls, keys: Ints, suffixes: Ints, probabilities: Floats, backoffs: Floats) -> "LanguageModel":
        """From a trie's keys, and the other arrays with an entry for the root too."""
        parents, words = parents_and_words(keys)
        nodes = np.zeros((len(keys) + 2, 4), np.int32)
        nodes[:, _FIRST_CHILD] = offsets_of(np.bincount(parents, minlength=len(keys) + 1)) + 1
        nodes[:-1, _SUFFIX] = suffixes
        nodes.view(np.float32)[:-1, _PROBABILITY] = probabilities
        nodes.view(np.float32)[:-1, _BACKOFF] = backoffs
        return cls(np.append(np.int32(0), words), nodes)

    @classmethod
    def restore(cls, state: State, vocabulary: int) -> "LanguageModel":
        words = require_array(state["words"], np.int32, None, below=vocabulary)
        nodes = require_array(state["nodes"], np.int32, len(words) + 1, 4)
        first, suffixes, numbers = nodes[:, _FIRST_CHILD].copy(), nodes[1:-1, _SUFFIX].copy(), np.arange(1, len(words))
        ordered = (first[1:] >= first[:-1]).all() and (first[1:-1] > numbers).all()
        require(ordered and (first[0], first[1], first[-1]) == (1, vocabulary + 1, len(words)), "a trie is malformed")
        require(suffixes.min() >= 0 and (suffixes < numbers).all(), "an n-gram backs off in a circle")
        require_array(nodes.view(np.float32), np.float32, None, 4)
        return cls(words, nodes)

    def state(self) -> State:
        return self._asdict()

    def contents(self) -> tuple[Ints, Floats, Floats]:
        """The keys, probabilities and backoffs of all nodes but the root."""
        parents = np.repeat(np.arange(len(self.words)), np.diff(self.nodes[:, _FIRST_CHILD]))
        numbers = self.nodes.view(np.float32)[1:-1]
        return key_of(parents, self.words[1:]), numbers[:, _PROBABILITY], numbers[:, _BACKOFF]

    def score(self, text: Sentences) -> Floats:
        """The log probability of each sentence, with its end."""
        return _score_sentences(self.words, self.nodes, text.ids, text.offsets)


@kernel
def advance(words: Ints, nodes: Ints, state: int, word: int) -> tuple[float, int]:
    """The score of a word in a state, and the next state. State 0 knows no history."""
    score: Any = 0.0
    found = word + 1
    while state:
        low, size = nodes[state, _FIRST_CHILD], nodes[state + 1, _FIRST_CHILD] - nodes[state, _FIRST_CHILD]
        while size > 1:
            half = size >> 1
            low += half * (words[low + half] <= word)
            size -= half
        if size and words[low] == word:
            found = low
            break
        score += np.int32(nodes[state, _BACKOFF]).view(np.float32)
        state = nodes[state, _SUFFIX]
    score += np.int32(nodes[found, _PROBABILITY]).view(np.float32)
    # Any next word would back off from a childless node. Doing so now lets more hypotheses recombine.
    while found and word != END and nodes[found, _FIRST_CHILD] == nodes[found + 1, _FIRST_CHILD]:
        score += np.int32(nodes[found, _BACKOFF]).view(np.float32)
        found = nodes[found, _SUFFIX]
    return score, found


@kernel
def _score_sentences(words: Ints, nodes: Ints, ids: Ints, offsets: Ints) -> Floats:
    scores = np.zeros(len(offsets) - 1)
    for sentence in range(len(scores)):
        state, stop = np.int64(SENTENCE_START), offsets[sentence + 1]
        for place in range(offsets[sentence], stop + 1):
            score, state = advance(words, nodes, state, ids[place] if place < stop else END)  # type: ignore[arg-type,assignment]
            scores[sentence] += score
    return scores
