import numpy as np
import pytest
from support import corpus_of

from annoport import InputError
from annoport.corpus import Column
from annoport.corpus.evidence import Evidence, best_options, vote_matrix
from annoport.corpus.layers import confidence_of, erase, fill, given
from annoport.corpus.spans import Span, spans_of, tags_of


def test_unmarked_values_are_certain_marked_ones_soft_and_gaps_silent():
    evidence = Evidence.of_layer(corpus_of("a/NOUN b/VERB/_/_/_/UposConf=0.40 c"), "upos")
    votes = evidence.votes()
    assert evidence.labels == ["NOUN", "VERB"]
    assert votes.binding.tolist() == [True, False, False]
    assert votes.voted.tolist() == [True, True, False]
    assert votes.weights == pytest.approx([1, 0.4])


def test_a_bad_mark_is_refused():
    with pytest.raises(InputError, match="UposConf is 'high'"):
        confidence_of(corpus_of("a/NOUN/_/_/_/UposConf=high"), "upos")


def test_sources_stay_apart_until_pooled_and_certain_votes_win():
    first = Evidence.soft(["A", "B"], "en", vote_matrix([0, 1], [0, 1], 0.5, (3, 2)))
    second = Evidence.soft(["B", "C"], "de", vote_matrix([0, 1], [1, 0], 0.3, (3, 2)))
    both = Evidence(["C"], vote_matrix([0], [0], 1, (3, 1))) | first | second
    assert both.pooled().toarray() == pytest.approx(np.array([[0.5, 0, 0.3], [0, 0.8, 0], [0, 0, 0]]))
    assert both.votes().options.tolist() == [2, 1]
    assert best_options(both.pooled())[0].tolist() == [0, 1, -1]
    assert both.origins(np.array([2, 1, 0])).strings() == ["de", "en,de", "model"]


def test_filling_keeps_what_is_given_and_erasing_undoes_it():
    corpus = corpus_of("a/NOUN b")
    filled = fill(corpus, "upos", Column.encode(["X", "VERB"]), np.array([0.9, 0.257]))
    assert [(word.upos, word.misc) for word in filled[0]] == [("NOUN", {}), ("VERB", {"UposConf": "0.26"})]
    erased = erase(filled, "upos", np.array([False, True]))
    assert [(word.upos, word.misc) for word in erased[0]] == [("NOUN", {}), (None, {})]


def test_no_features_is_known_only_beside_other_gold_features():
    corpus = corpus_of("a/NOUN/_/_/Number=Sing b/ADP c", "a/NOUN b/ADP", "a/X/_/_/Case=Nom/FeatsConf=0.5 b/ADP")
    assert given(corpus, "feats").tolist() == [True, True, False, False, False, True, False]


def test_spans_never_cross_sentences_and_a_stray_inside_tag_begins_one():
    tags = Column.encode(["B-PER", "I-PER", "I-PER", "I-LOC", "O", "B-LOC", "B-LOC"])
    spans = spans_of(tags, np.array([0, 2, 7]))
    assert spans == [Span(0, 2, "PER"), Span(2, 3, "PER"), Span(3, 4, "LOC"), Span(5, 6, "LOC"), Span(6, 7, "LOC")]
    assert spans_of(tags_of(spans, 7), np.array([0, 7])) == spans
