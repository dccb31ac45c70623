from support import corpus_of

import annoport
from annoport import Links, Settings
from annoport.corpus.arguments import stated_pairs

ENGLISH = corpus_of(*["dogs/NOUN/2/nsubj chase/VERB/0/root cats/NOUN/2/obj"] * 2)
GERMAN = corpus_of(*["Hunde/NOUN/2/nsubj jagen/VERB/0/root Katzen/NOUN/2/obj"] * 2)
TARGET = corpus_of("a b c v", "a b c v")
# In the second sentence the sources disagree about the object.
LINKS = [
    Links.of_pairs([[(0, 0), (1, 3), (2, 1)], [(0, 0), (1, 3), (2, 1)]]),
    Links.of_pairs([[(0, 0), (1, 3), (2, 1)], [(0, 0), (1, 3), (2, 2)]]),
]


def projected(method, **settings):
    found = annoport.project(
        TARGET, [ENGLISH, GERMAN], method=method, links=LINKS, layers=["arguments"], settings=Settings(**settings)
    )
    pairs = stated_pairs(found)
    return list(zip(pairs.word.tolist(), pairs.verb.tolist(), pairs.label.strings(), strict=True))


def test_direct_projection_takes_every_sources_pairs():
    assert projected("direct") == [(0, 3, "nsubj"), (1, 3, "obj"), (4, 7, "nsubj"), (5, 7, "obj"), (6, 7, "obj")]


def test_consensus_drops_the_disputed_word_or_its_sentence():
    assert projected("consensus") == [(0, 3, "nsubj"), (1, 3, "obj"), (4, 7, "nsubj")]
    assert projected("consensus", consensus="sentence") == [(0, 3, "nsubj"), (1, 3, "obj")]


def test_the_user_names_the_relations():
    assert projected("consensus", relations=["obj"]) == [(1, 3, "obj")]
