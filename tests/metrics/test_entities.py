import pytest

from annoport import Corpus, InputError
from annoport.corpus import Column
from annoport.metrics import score_entities


def tagged(words, tags):
    corpus = Corpus.of_words([sentence.split() for sentence in words.split("/")])
    return corpus.with_attributes({"NER": Column.encode(tags.split())})


def counts(gold, system):
    return {name: (score.correct, score.gold, score.system) for name, score in score_entities(gold, system).items()}


def test_bounds_and_type_must_both_be_right():
    words = "Ana Ruiz saw New York and Rome"
    gold, system = tagged(words, "B-PER I-PER O B-LOC I-LOC O B-LOC"), tagged(words, "B-PER I-PER O B-LOC O O B-ORG")
    assert counts(gold, system) == {"All": (1, 3, 3), "LOC": (0, 2, 1), "ORG": (0, 0, 1), "PER": (1, 1, 1)}


def test_an_inside_tag_that_continues_nothing_opens_an_entity():
    gold, system = tagged("a b c / d", "B-PER B-LOC B-LOC B-LOC"), tagged("a b c / d", "I-PER I-LOC B-LOC I-LOC")
    assert counts(gold, system)["All"] == (4, 4, 4)


def test_spans_match_across_tokenizations():
    gold, system = tagged("北 京 大 学 好", "B-ORG I-ORG I-ORG I-ORG O"), tagged("北京 大学 好", "B-ORG I-ORG B-PER")
    assert counts(gold, system)["All"] == (1, 1, 2)


def test_unknown_gold_is_not_scored_unless_the_file_marks_only_entities():
    system = tagged("a b c", "B-PER B-PER B-PER")
    assert counts(tagged("a b c", "B-PER _ O"), system)["All"] == (1, 1, 2)
    assert counts(tagged("a b c", "B-PER _ _"), system)["All"] == (1, 1, 3)


@pytest.mark.parametrize(("tags", "message"), [("_ _", "no entity tags"), ("S-PER O", "'S-PER' is not")])
def test_unusable_gold_is_refused(tags, message):
    with pytest.raises(InputError, match=message):
        score_entities(tagged("a b", tags), tagged("a b", "O O"))
