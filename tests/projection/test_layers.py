import numpy as np
import pytest
from support import all_trees, bare, corpus_of

from annoport.corpus import Links
from annoport.corpus.evidence import best_options
from annoport.pairing import pair
from annoport.projection import Projector, Rules, Source, project_plainly, propose_splits
from annoport.projection.entities import entity_evidence
from annoport.projection.trees import head_evidence


def source_of(source, target, links, name="en"):
    return Source(name, pair(source, target), Links.of_pairs(links))


def test_head_votes_are_products_of_link_weights():
    source, target = corpus_of("dogs/NOUN/2/nsubj bark/VERB/0/root"), corpus_of("x y z")
    links = Links(
        np.array([0, 3]), np.array([0, 1, 1], np.int32), np.array([2, 0, 1], np.int32), np.float32([0.8, 0.5, 0.25])
    )
    votes = head_evidence(Source("en", pair(source, target), links), target).pooled().toarray()
    assert votes[2].tolist() == pytest.approx([0, 0.4, 0.2, 0])
    assert votes[:2, 0].tolist() == pytest.approx([0.5, 0.25])


def test_unlinked_words_get_no_invented_head():
    source, target = corpus_of("dogs/NOUN/2/nsubj bark/VERB/0/root"), corpus_of("x y z")
    assert head_evidence(source_of(source, target, [[(0, 0), (1, 2)]]), target).votes().voted.tolist() == [1, 0, 1]


def test_entities_stay_whole_and_apart_under_reordering():
    tags = ["B-ORG", "I-ORG", "I-ORG", "O", "B-LOC"]
    source = corpus_of(" ".join(f"w/_/_/_/_/NER={tag}" for tag in tags))
    target = corpus_of("Paris v Banque de Centrale")
    evidence = entity_evidence(source_of(source, target, [[(4, 0), (3, 1), (2, 2), (0, 4), (1, 4)]]), target)
    found = [evidence.labels[option] for option in best_options(evidence.pooled())[0]]
    assert found == ["B-LOC", "O", "B-ORG", "I-ORG", "I-ORG"]


def test_consensus_leaves_disputed_and_unlinked_words_open_and_direct_does_not():
    target = corpus_of("a b c d")
    links = [[(0, 0), (1, 1), (2, 2)]]
    sources = [
        source_of(corpus_of("x/NOUN/2/nsubj y/VERB/0/root z/NOUN/2/obj"), target, links),
        source_of(corpus_of("x/NOUN/2/nsubj y/VERB/0/root z/ADJ/1/amod"), target, links, "de"),
    ]
    layers = ["upos", "head", "deprel"]
    agreed = project_plainly(sources, target, layers, Rules(), consensus=True)
    expected = [("NOUN", 2, "nsubj"), ("VERB", 0, "root"), (None, None, None), (None, None, None)]
    assert [(word.upos, word.head, word.deprel) for word in agreed[0]] == expected
    assert agreed[0][3].misc == {}
    direct = project_plainly(sources[:1], target, layers, Rules(), consensus=False)
    assert [(word.head, word.deprel) for word in direct[0]] == [(2, "nsubj"), (0, "root"), (2, "obj"), (3, "dep")]


def test_direct_projection_climbs_to_the_nearest_linked_ancestor():
    source, target = corpus_of("eat/VERB/0/root lots/NOUN/1/obj rice/NOUN/2/nmod"), corpus_of("a b")
    found = project_plainly([source_of(source, target, [[(0, 1), (2, 0)]])], target, ["head"], Rules(), consensus=False)
    assert found.head.tolist() == [2, 0]
    assert all_trees(found)


def test_a_source_with_random_tags_is_trusted_least():
    random = np.random.default_rng(0)
    tags = ["NOUN", "VERB", "ADJ", "ADV"]
    rows = random.integers(4, size=(100, 5))
    good = corpus_of(*(" ".join(f"w{tag}/{tags[tag]}" for tag in row) for row in rows))
    noisy = corpus_of(*(" ".join(f"w{tag}/{random.choice(tags)}" for tag in row) for row in rows))
    target, links = bare(good), [[(i, i) for i in range(5)]] * 100
    projector = Projector([source_of(noisy, target, links, "noisy"), source_of(good, target, links, "good")], ["upos"])
    trust = projector.evidence("upos", target).trust
    assert trust["good"] == pytest.approx(1)
    assert trust["noisy"] < 0.2


def test_a_contraction_is_proposed_with_its_words():
    phrase = "to/ADP/3/case the/DET/3/det house/NOUN/0/root"
    source = corpus_of(*[phrase] * 30)
    target = corpus_of(*["zu dem Haus"] * 20, *["zum Haus"] * 10)
    links = [[(0, 0), (1, 1), (2, 2)]] * 20 + [[(0, 0), (2, 1)]] * 10
    assert propose_splits(source_of(source, target, links)) == [("zum", ("zu", "dem"), "to the", 10)]
