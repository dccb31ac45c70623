import pytest
from support import corpus_of

from annoport import Corpus, InputError
from annoport.metrics import score_arguments

GOLD = corpus_of("Ana/PROPN/2/nsubj:pass saw/VERB/0/root Eva/PROPN/2/obj today/NOUN/2/obl")


def counts(system, **options):
    return {name: (s.correct, s.gold, s.system) for name, s in score_arguments(GOLD, system, **options).items()}


def test_pairs_in_misc_without_labels():
    system = corpus_of("Ana/_/_/_/_/ArgOf=2,3 saw Eva today/_/_/_/_/ArgOf=2")
    assert counts(system) == {"Unlabelled": (1, 2, 3), "Given verbs": (1, 2, 2)}


def test_pairs_from_trees_are_labelled_without_subtypes():
    system = corpus_of("Ana/PROPN/2/nsubj saw/VERB/0/root Eva/PROPN/2/iobj today/NOUN/2/obl")
    assert counts(system) == {
        "Unlabelled": (2, 2, 2),
        "Given verbs": (2, 2, 2),
        "Labelled": (1, 2, 2),
        "iobj": (0, 0, 1),
        "nsubj": (1, 1, 1),
        "obj": (0, 1, 0),
    }


def test_named_relations_hold_for_trees_and_for_misc():
    system = corpus_of("Ana/_/_/_/_/ArgOf=2|ArgRel=nsubj saw Eva today/_/_/_/_/ArgOf=2|ArgRel=obl")
    assert counts(system, relations=["obl"])["Labelled"] == (1, 1, 1)


def test_a_word_that_is_split_otherwise_is_wrong():
    system = corpus_of("An/_/_/_/_/ArgOf=3 a/_/_/_/_/ArgOf=3 saw Eva/_/_/_/_/ArgOf=3 today")
    assert counts(system)["Unlabelled"] == (1, 2, 3)


def test_a_system_with_no_pairs_scores_nothing_and_such_a_gold_is_refused():
    bare = Corpus.of_forms(GOLD.form, GOLD.sentence_offsets)
    assert counts(bare)["Unlabelled"] == (0, 2, 0)
    with pytest.raises(InputError, match="no arguments"):
        score_arguments(bare, GOLD)
