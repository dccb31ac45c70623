import numpy as np

from annoport.learning.affixes import induce_suffixes, longest_suffix
from annoport.learning.word_classes import induce_classes
from annoport.runtime import Runtime


def test_classes_recover_the_slots_of_a_grammar():
    random = np.random.default_rng(0)
    words = (random.integers(8, size=(400, 3)) + np.array([0, 8, 16])).ravel()
    classes = induce_classes(words, np.arange(0, 1201, 3), np.zeros((24, 1), int), 3, Runtime(1))
    assert sorted(map(tuple, classes.reshape(3, 8).tolist())) == [(0,) * 8, (1,) * 8, (2,) * 8]


def test_suffixes_are_the_endings_that_stems_share():
    random = np.random.default_rng(0)
    stems = ["".join(random.choice(list("bdfgkmpt"), 6)) for _ in range(40)]
    suffixes = induce_suffixes([stem + ending for stem in stems for ending in ("", "lar", "in")])
    assert suffixes == ["in", "lar"]
    assert [longest_suffix(word, suffixes) for word in ("kitaplar", "lar", "kitap")] == ["lar", "", ""]
