from dataclasses import replace

import pytest

from annoport import Corpus, InputError
from annoport.corpus import Column
from annoport.metrics import score_features


def inflected(words, feats):
    return replace(Corpus.of_words([words.split()]), feats=Column.encode(feats.split()))


def test_each_value_is_an_item_and_needs_a_matching_word():
    gold = inflected("a b cd", "Case=Nom|Number=Sing Number=Plur Number=Sing")
    system = inflected("a b c d", "Number=Sing Number=Sing|Number[psor]=Plur Number=Sing _")
    assert {name: (s.correct, s.gold, s.system) for name, s in score_features(gold, system).items()} == {
        "All": (1, 4, 4),
        "Case": (0, 1, 0),
        "Number": (1, 3, 3),
        "Number[psor]": (0, 0, 1),
    }


def test_gold_without_features_is_refused():
    with pytest.raises(InputError, match="no features"):
        score_features(inflected("a", "_"), inflected("a", "Case=Nom"))
