import numpy as np
import pytest
from support import bare, corpus_of

from annoport import InputError
from annoport.corpus import Column
from annoport.corpus.arguments import Pairs, argument_pairs, stated_pairs, tree_pairs, with_arguments
from annoport.corpus.layers import ARGUMENTS, certain, given, keep_only, without_drafts
from annoport.formats import conllu, render

TREE = corpus_of(
    "It/PRON/3/nsubj:pass was/AUX/3/aux seen/VERB/0/root today/NOUN/3/obl:tmod", "I/PRON/2/nsubj ill/ADJ/0/root"
)


def listed(pairs):
    return sorted(zip(pairs.verb.tolist(), pairs.word.tolist(), pairs.label.strings(), strict=True))


def test_trees_give_the_named_dependents_of_verbs_with_any_subtype():
    assert listed(argument_pairs(TREE)) == [(2, 0, "nsubj")]
    assert listed(tree_pairs(TREE, ["nsubj:pass", "obl"])) == [(2, 0, "nsubj:pass"), (2, 3, "obl")]


def test_a_tree_speaks_where_misc_is_silent():
    corpus = corpus_of("a/X/3/nsubj b/X/3/obl/_/ArgOf=3 c/VERB/0/root", "a/X/2/nsubj c/VERB/0/root")
    assert listed(argument_pairs(corpus)) == [(2, 1, "obl"), (4, 3, "nsubj")]


@pytest.mark.parametrize("seed", range(5))
def test_pairs_survive_a_file(seed):
    random, corpus = np.random.default_rng(seed), bare(corpus_of("a b c d e", "f g h"))
    cells = [(v, w) for v in range(8) for w in range(8) if v != w and (v < 5) == (w < 5) and random.random() < 0.3]
    verbs, words = np.array(cells).T
    pairs = Pairs(
        verbs, words, Column.encode(random.choice(["obj", "nsubj"], len(cells)).tolist()), np.ones(len(cells))
    )
    text = "".join(render(with_arguments(corpus, pairs, np.full(8, 0.5))))
    assert listed(stated_pairs(conllu.parse(text.split("\n"), "test"))) == listed(pairs)


@pytest.mark.parametrize("value", ["3", "0", "1", "x", "2,", "-2", "9" * 30])
def test_an_id_that_is_no_other_word_is_refused(value):
    with pytest.raises(InputError, match="word 1 of sentence 1 has ArgOf"):
        stated_pairs(corpus_of(f"a/_/_/_/_/ArgOf={value} b"))


def test_dropping_drafts_beside_a_decision_leaves_gaps_and_not_nones():
    corpus = corpus_of("a/_/_/_/_/ArgOf=2 b c/_/_/_/_/ArgOf=2|ArgOfConf=0.6 d/_/_/_/_/ArgOfConf=0.9")
    assert given(without_drafts(corpus, [ARGUMENTS]), ARGUMENTS).tolist() == [True, True, False, False]
    only_none = keep_only(corpus, ARGUMENTS, np.array([False, True, False, False]))
    assert certain(only_none, ARGUMENTS).tolist() == [False, True, False, False]
