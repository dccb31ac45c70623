from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis.strategies import lists, sampled_from, tuples
from sklearn.metrics import homogeneity_completeness_v_measure

from annoport import Corpus, InputError
from annoport.corpus import Column
from annoport.metrics import score_tags


def tagged(upos, xpos):
    return replace(Corpus.of_words([["w"]] * len(upos)), upos=Column.encode(upos), xpos=Column.encode(xpos))


@given(lists(tuples(sampled_from(["NOUN", "VERB", "ADP"]), sampled_from("01234")), min_size=1, max_size=30))
def test_figures_equal_plain_references(words):
    true, induced = zip(*words, strict=True)
    scores = score_tags(tagged(true, induced), tagged(true, induced))
    pairs = Counter(words)
    assert scores.many_to_one == sum(max(pairs[tag, own] for tag in true) for own in set(induced)) / len(words)
    expected = homogeneity_completeness_v_measure(true, induced)
    assert (scores.homogeneity, scores.completeness, scores.v_measure) == pytest.approx(expected, abs=1e-9)
    assert (scores.tags, scores.words) == (len(set(induced)), len(words))


def test_an_empty_column_points_to_the_option():
    corpus = tagged(["NOUN", "_"], ["_", "_"])
    assert score_tags(corpus, corpus, column="upos").words == 1
    with pytest.raises(InputError, match="--column"):
        score_tags(corpus, corpus)
