import pytest
from support import corpus_of

from annoport import InputError
from annoport.metrics import score_number


def tagged(*words):
    return corpus_of(" ".join("w/{}/_/_/{}".format(*word.replace(" ", " Number=").split(), "_") for word in words))


def test_only_the_nouns_that_the_gold_marks_are_scored():
    gold = tagged("NOUN Plur", "NOUN Plur", "PROPN Sing", "NOUN Sing", "NOUN Sing", "NOUN", "VERB Plur")
    system = tagged("NOUN Plur", "NOUN", "NOUN Sing", "VERB", "NOUN Plur", "NOUN Plur", "VERB Plur")
    assert {name: (s.correct, s.gold, s.system) for name, s in score_number(gold, system).items()} == {
        "Noun": (1, 5, 4),
        "Number": (3, 5, 5),
        "Plural": (1, 2, 2),
        "Singular": (2, 3, 3),
    }


def test_gold_without_number_is_refused():
    with pytest.raises(InputError, match="no noun with Number"):
        score_number(tagged("VERB Sing"), tagged("NOUN Sing"))
