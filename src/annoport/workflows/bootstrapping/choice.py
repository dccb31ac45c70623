"""Which words a round takes."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ...corpus import Corpus
from ...corpus.selection import doubt, most_useful
from ...runtime.arrays import Bools, Floats, Ints, group_sums, take_groups
from .layer import Layer
from .plan import Plan

_SHARE_OF_DOUBT = 0.2  # Where the views disagree equally, their own doubt decides.


def choose(plan: Plan, layer: Layer, drafts: Sequence[Corpus], free: Bools, random: np.random.Generator) -> Ints:
    """About `plan.step` of the `free` words, given each view's annotation of the text."""
    corpus = drafts[0]
    sentences = np.flatnonzero(group_sums(free, corpus.sentence_offsets))
    pool = np.zeros(len(corpus), bool)
    pool[random.permutation(sentences)[: plan.pool_size]] = True
    free = free & pool[corpus.sentence_of_word]
    doubts = np.mean([doubt(draft, layer.columns) for draft in drafts], axis=0)
    quarrels = np.mean([layer.differs(*two) for two in combinations(drafts, 2)] or [0 * doubts], axis=0)
    if plan.method != "active":
        return _surest(plan, np.flatnonzero(free & (quarrels == 0)), doubts, layer.positive(corpus), random)

    offsets = corpus.sentence_offsets if plan.unit == "sentence" else np.arange(corpus.word_count + 1)
    sizes = group_sums(free, offsets)
    if plan.select == "random":
        units = random.permutation(np.flatnonzero(sizes))
    else:
        doubts = doubts if plan.select == "uncertainty" else quarrels + _SHARE_OF_DOUBT * doubts
        units = most_useful(corpus, plan.step, doubts=doubts * free, done=sizes == 0, by_word=plan.unit == "word")
    words = take_groups(offsets, units[: np.searchsorted(np.cumsum(sizes[units]), plan.step) + 1])[0]
    return words[free[words]]


def _surest(plan: Plan, words: Ints, doubts: Floats, positive: Bools, random: np.random.Generator) -> Ints:
    """The words of least doubt, with the planned share of positive examples if the layer has negative ones."""
    words = random.permutation(words)
    words = words[np.argsort(doubts[words], kind="stable")]
    if positive.all():
        return words[: plan.step]
    wanted = round(plan.step * (0.5 if plan.positives is None else plan.positives))
    return np.append(words[positive[words]][:wanted], words[~positive[words]][: plan.step - wanted])
