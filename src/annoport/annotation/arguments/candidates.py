"""The verb and word pairs to decide on, and the votes on each."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...corpus import UNKNOWN, Corpus
from ...corpus.arguments import Pairs, PairVotes
from ...corpus.evidence import Evidence, Matrix, scale_rows, vote_matrix
from ...runtime.arrays import Bools, Ints, places_in

_NEAREST = 6  # On each side of a verb.
_LEAST_VOTE = 0.1


@dataclass(frozen=True, eq=False)
class Candidates:
    """Pairs in the order of their verbs, and then of their words."""

    verb: Ints
    word: Ints
    word_count: int

    @classmethod
    def find(cls, corpus: Corpus, verbs: Bools, words: Bools, voted: Iterable[Pairs]) -> "Candidates":
        """Each of the `verbs` with the nearest of the `words` in its sentence, and any pair with a fair vote."""
        size, heads, places = corpus.word_count, np.flatnonzero(verbs), np.flatnonzero(words)
        keys = [(pairs.verb * np.int64(size) + pairs.word)[pairs.confidence >= _LEAST_VOTE] for pairs in voted]
        for side, steps in (("left", range(-_NEAREST, 0)), ("right", range(_NEAREST))):
            start = np.searchsorted(places, heads, side)  # type: ignore[call-overload]
            for step in steps:
                inside = (start + step >= 0) & (start + step < len(places))
                verb, word = heads[inside], places[start[inside] + step]
                keys.append((verb * size + word)[corpus.sentence_of_word[verb] == corpus.sentence_of_word[word]])
        return cls(*np.divmod(np.unique(np.concatenate(keys)), size), size)

    def __len__(self) -> int:
        return len(self.verb)

    @cached_property
    def offsets(self) -> Ints:
        """Where each verb's pairs begin."""
        return np.append(np.flatnonzero(np.diff(self.verb, prepend=-1)), len(self))

    def evidence(self, labels: Sequence[str], certain: PairVotes, voters: Mapping[str, PairVotes]) -> Evidence:
        """`labels` begin with `_`, for a word that is no argument of the verb."""
        assert labels[0] == UNKNOWN
        sources = {name: self._matrix(labels, votes) for name, votes in voters.items()}
        return Evidence(labels, self._matrix(labels, certain), {name: m for name, m in sources.items() if m.nnz})

    def _matrix(self, labels: Sequence[str], votes: PairVotes) -> Matrix:
        keys, pairs = self.verb * self.word_count + self.word, votes.pairs
        wanted = pairs.verb * np.int64(self.word_count) + pairs.word
        rows, options = places_in(keys, wanted), pairs.label.indices_in(labels)
        found, shape = rows >= 0, (len(self), len(labels))
        named, unnamed = found & (options > 0), found & (options <= 0)
        matrix = vote_matrix(rows[named], options[named], pairs.confidence[named], shape)
        # A relation that is not among the labels may be any of them.
        for option in range(1, len(labels)) if unnamed.any() else ():
            share = pairs.confidence[unnamed] / (len(labels) - 1)
            matrix += vote_matrix(rows[unnamed], np.full(len(share), option), share, shape)
        rest = votes.verb_weight[self.verb] * votes.word_weight[self.word] - matrix.sum(axis=1)
        none = vote_matrix(np.arange(len(self)), np.zeros(len(self), np.int32), 1, shape)
        return matrix + scale_rows(none, np.where(rest > 0.01, rest, 0))
