"""An oracle that simulates a person from a gold file."""

import numpy as np

from ...corpus import Corpus
from ...runtime.arrays import Bools
from ..gold import matching_sentences


class GoldOracle:
    """Answers with the gold sentence that has the same words, and skips a sentence that it lacks."""

    def __init__(self, gold: Corpus) -> None:
        self.gold = gold

    def knows(self, corpus: Corpus) -> Bools:
        return matching_sentences(corpus, self.gold) >= 0

    def correct(self, sentences: Corpus, words: Bools) -> Corpus:
        matches = matching_sentences(sentences, self.gold)
        both = Corpus.concatenate([sentences, self.gold])
        return both.take_sentences(np.where(matches < 0, np.arange(len(matches)), matches + len(sentences)))
