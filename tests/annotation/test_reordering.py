from collections import Counter

import numpy as np
from support import all_trees, corpus_of
from toy_language import parallel

from annoport.annotation.reordering import reordered


def arcs(sentence):
    forms = ["root", *(word.form for word in sentence)]
    return Counter((word.form, word.upos, word.deprel, forms[word.head]) for word in sentence)


def test_reordering_keeps_each_tree_and_varies_the_order():
    english, languages = parallel(200)[0], np.arange(200) % 20
    moved = reordered(english, languages, np.random.default_rng(0))
    assert all_trees(moved)
    assert list(map(arcs, moved)) == list(map(arcs, english))
    assert all(moved[index].text == english[index].text for index in range(0, 200, 20))
    for sentence in moved:
        spans = [sorted((word.id, word.head)) for word in sentence]
        assert not any(a < c < b < d for a, b in spans for c, d in spans)
    objects = moved.deprel.isin("obj")
    orders = set(zip(languages[moved.sentence_of_word[objects]], (moved.head < moved.ids)[objects], strict=True))
    assert len(orders) == 20 and {after for _, after in orders} == {True, False}


def test_a_partial_tree_keeps_its_order():
    corpus = corpus_of("in/ADP/2/case town/NOUN/_/_ sleep/VERB/0/root")
    for seed in range(10):
        assert reordered(corpus, np.array([1]), np.random.default_rng(seed)).head.tolist() == [2, -1, 0]
