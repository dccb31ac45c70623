from dataclasses import replace

import numpy as np
import pytest
from support import corpus_of

import annoport
from annoport.corpus import Column, Links
from annoport.corpus.soundness import check_corpus, check_links

CORPUS = corpus_of("a/X/2/dep b/X/0/root", "c/X/0/root")
LINKS = Links.of_pairs([[(0, 0), (1, 1)], [(0, 0)]])
BROKEN_CORPORA = [
    ({"head": np.array([3, 0, 0], np.int32)}, "sentence 1 has 2 words, but the head 3"),
    ({"head": np.array([2, 0, -2], np.int32)}, "the head -2"),
    ({"head": np.array([2.0, 0, 0])}, "whole number"),
    ({"head": np.array([2, 0], np.int32)}, "whole number"),
    ({"upos": Column(np.array([0, 1, 9], np.int32), ["_", "X"])}, "upos has a code outside"),
    ({"lemma": Column.unknown(2)}, "lemma has not one code"),
    ({"sentence_offsets": np.array([0, 2, 9])}, "sentences do not fit"),
    ({"sentence_offsets": np.array([0, 0, 3])}, "has no words"),
    ({"segment_offsets": np.array([0, 3, 2])}, "segments do not fit"),
    ({"keys": ["1"]}, "keys"),
    ({"form": Column.encode(["a", "b", ""])}, "sentence 2 has an empty word"),
]
BROKEN_LINKS = [
    ({"source": np.array([0, -1, 0], np.int32)}, "line 1: the link -1-1"),
    ({"target": np.array([0, 1], np.int32)}, "do not fit together"),
    ({"offsets": np.array([0, 9, 3])}, "do not fit together"),
    ({"weight": np.array([1, np.nan, 1], np.float32)}, "not a number"),
]


def test_what_we_build_is_sound():
    assert check_corpus(CORPUS) is check_links(LINKS) is None


@pytest.mark.parametrize(("change", "message"), BROKEN_CORPORA)
@pytest.mark.parametrize(
    "use",
    [
        check_corpus,
        annoport.train,
        annoport.export,
        annoport.valency,
        lambda corpus: annoport.search(corpus, "pattern { X -> Y }"),
        lambda corpus: annoport.score("trees", CORPUS, corpus),
        lambda corpus: annoport.project(["a b", "c"], [corpus], links=[LINKS]),
        lambda corpus: annoport.align(corpus, ["a b", "c"]),
    ],
    ids=["check", "train", "export", "valency", "search", "score", "project", "align"],
)
def test_a_broken_corpus_is_refused(use, change, message):
    with pytest.raises(annoport.InputError, match=message):
        use(replace(CORPUS, **change))


@pytest.mark.parametrize(("change", "message"), BROKEN_LINKS)
@pytest.mark.parametrize(
    "use",
    [
        check_links,
        lambda links: annoport.project(["a b", "c"], [CORPUS], links=[links]),
        lambda links: annoport.align(CORPUS, ["a b", "c"], known_links=links),
        lambda links: annoport.symmetrize(links, LINKS),
        lambda links: annoport.score("links", LINKS, links),
    ],
    ids=["check", "project", "align", "symmetrize", "score"],
)
def test_broken_links_are_refused(use, change, message):
    with pytest.raises(annoport.InputError, match=message):
        use(replace(LINKS, **change))
