import numpy as np
import pytest
from support import parse_conllu

from annoport.corpus import Column, Corpus, Links, ParallelText
from annoport.corpus.universal import RELATIONS, UPOS_TAGS, foreign_labels

SENTENCE = """\
1 Ve ir VERB _ Mood=Imp 0 root _ Gloss=a=b
2-3 al _ _ _ _ _ _ _ _
2 a a IN _ _ 4 prep _ _
3 el el DET _ _ 4 det:art _ _
4 río _ _ _ _ _ _ _ SpaceAfter=No
5 . . PUNCT _ _ 1 punct _ _
""".replace(" ", "\t")


def test_views_give_none_for_what_is_unknown():
    corpus = parse_conllu(SENTENCE)
    verb, noun = corpus[0][0], corpus[-1][-2]
    assert (verb.id, verb.lemma, verb.feats, verb.head, verb.misc) == (1, "ir", {"Mood": "Imp"}, 0, {"Gloss": "a=b"})
    assert (noun.form, noun.lemma, noun.upos, noun.feats, noun.head) == ("río", None, None, {}, None)
    assert corpus.head_words().tolist() == [-1, 3, 3, -1, 0]
    with pytest.raises(IndexError):
        corpus[1]


def test_text_and_spans_follow_the_tokens():
    corpus = parse_conllu(SENTENCE)
    assert corpus.segment_text(0) == "Ve al río."
    assert corpus.spans(0) == [(0, 2), (3, 5), (3, 5), (6, 9), (9, 10)]


def test_taking_segments_keeps_keys_attributes_and_empty_ones():
    corpus = Corpus.of_words([["a", "b"], [], ["c"]], keys=["x", "y", "z"])
    taken = corpus.with_attributes({"NER": Column.encode(["O", "O", "B-PER"])}).take_segments(np.array([2, 1, 0]))
    assert [taken.segment_text(index) for index in range(3)] == ["c", "", "a b"]
    assert (taken.keys, taken.attribute("NER").strings()) == (["z", "y", "x"], ["B-PER", "O", "O"])


def test_concatenating_keeps_an_item_wherever_it_was_stored():
    glossed = Corpus.of_words([["x"], []]).with_attributes({"Gloss": Column.encode(["y"])})
    both = Corpus.concatenate([glossed, parse_conllu(SENTENCE)])
    assert both.attribute("Gloss").strings() == ["y", "a=b", "_", "_", "_", "_"]
    assert both.segment_word_offsets.tolist() == [0, 1, 1, 6]


def test_labels_that_are_not_universal_are_listed():
    assert (len(set(UPOS_TAGS)), len(set(RELATIONS))) == (17, 37)
    assert foreign_labels(parse_conllu(SENTENCE)) == ["IN", "prep"]


def test_links_stay_with_their_pairs():
    links = Links.concatenate([Links.of_pairs([[(0, 1), (1, 0)], []]), Links.of_pairs([[(2, 2)]])])
    links.weight[0] = 0.2
    assert list(links.above(0.5)) == [[(1, 0)], [], [(2, 2)]]


def test_a_parallel_text_finds_linked_words_and_unpaired_segments():
    source, target = Corpus.of_words([["a"], ["b", "c"], ["d"]]), Corpus.of_words([["x", "y"], []])
    parallel = ParallelText(source, target, np.array([1, 2]), np.array([0, 1]))
    assert [words.tolist() for words in parallel.linked_words(Links.of_pairs([[(1, 0)], []]))] == [[2], [0]]
    assert [segments.tolist() for segments in parallel.unpaired()] == [[0, 2], []]
    assert parallel.sides[0].form.strings() == ["b", "c", "d"]


def test_a_slice_of_a_corpus_is_a_corpus():
    corpus = Corpus.of_words([["a"], ["b", "c"], ["d"]])
    assert [sentence.text for sentence in corpus[:0:-1]] == ["d", "b c"]
    assert len(corpus[5:]) == 0
