"""Morphological features: each `Name=Value` on a word is one item."""

from functools import partial

import numpy as np

from ..corpus import Corpus
from ..corpus.frame import item_value, parse_items
from ..runtime import InputError
from .bootstrap import Bootstrap
from .matching import match_words, same_values
from .scores import OVERALL, Score, Scores


def score_features(gold: Corpus, system: Corpus, seed: int = 0) -> Scores:
    """Scores overall and by feature, for every feature that either side uses."""
    if not gold.feats.known.any():
        raise InputError(gold.name, "has no features in its FEATS column to score against")
    matching = match_words(gold, system)
    items = {}
    for name in sorted(
        {name for side in (gold, system) for feats in side.feats.values() for name in parse_items(feats)}
    ):
        expected, found = (side.feats.map(partial(item_value, name=name)) for side in (gold, system))
        matched = expected.take(matching.gold_words)
        correct = matching.gold_words[matched.known & same_values(matched, found.take(matching.system_words))]
        items[name] = (
            gold.sentence_of_word[correct],
            gold.sentence_of_word[expected.known],
            matching.gold_sentence_of_system_word[found.known],
        )
    right, ours, theirs = map(np.concatenate, zip(*items.values(), strict=True))
    bootstrap = Bootstrap(len(gold), seed)
    rows = {OVERALL: (right, ours, theirs)} | items
    return Scores({name: Score.of_items(*sentences, bootstrap) for name, sentences in rows.items()})
