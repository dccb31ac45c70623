import random

import pytest

from annoport import AnnoportError
from annoport.formats import pharaoh
from annoport.metrics import score_links


def links(*lines):
    return pharaoh.parse(list(lines), "links")


def test_possible_links_count_for_precision_only():
    scores = score_links(links("0-0 1-1 2?2 3?3"), links("0-0 2-2 4-4 4-4"))
    assert (scores.precision, scores.recall, scores.aer) == pytest.approx((2 / 3, 1 / 2, 1 - 3 / 5))
    assert (scores.f1, scores.sure, scores.possible, scores.system) == pytest.approx((4 / 7, 2, 2, 3))


def test_agrees_with_sets():
    rng = random.Random(0)
    sure, possible, found = (
        {(rng.randrange(50), rng.randrange(4), rng.randrange(4)) for _ in range(400)} for _ in "spf"
    )

    def spelled(cells, pair, mark):
        return " ".join(f"{i}{mark}{j}" for own, i, j in cells if own == pair)

    gold = links(*(f"{spelled(sure, pair, '-')} {spelled(possible, pair, '?')}" for pair in range(50)))
    system = links(*(spelled(found, pair, "-") for pair in range(50)))
    scores = score_links(gold, system)
    assert scores.aer == 1 - (len(found & sure) + len(found & (sure | possible))) / (len(found) + len(sure))
    assert scores.aer_interval[0] < scores.aer < scores.aer_interval[1]
    assert score_links(gold, system) == scores != score_links(gold, system, seed=1)


def test_a_system_with_no_links_scores_nothing():
    scores = score_links(links("0-0"), links("", ""))
    assert (scores.f1, scores.aer) == (0, 1)


def test_unequal_counts_and_empty_gold_are_refused():
    with pytest.raises(AnnoportError, match="1 pairs but the system has 2"):
        score_links(links("0-0"), links("0-0", "1-1"))
    with pytest.raises(AnnoportError, match="no sure links"):
        score_links(links(""), links("0-0"))
