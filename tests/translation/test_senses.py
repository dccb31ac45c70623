import numpy as np
import pytest

from annoport import mt
from annoport.runtime.arrays import places_in
from annoport.translation.senses.hashing import run_hashes

CUES = {"water": "shore", "geld": "bank"}
FILLERS = [f"w{letter}" for letter in "abcdefghij"]


def pairs(count, seed):
    """The cue to `oever` is six words away, beyond any phrase or n-gram."""
    random, source, target = np.random.default_rng(seed), [], []
    for _ in range(count):
        cue, middle = random.choice(list(CUES)), " ".join(random.choice(FILLERS, 6, replace=False))
        source.append(f"{cue} {middle} oever")
        target.append(f"{cue} {middle} {CUES[cue]}")
    return source, target


def test_a_distant_word_chooses_the_translation(tmp_path):
    source, target = pairs(40, 1)
    right = {}
    for senses in False, True:
        mt.train(*pairs(1500, 0), tmp_path / "model", senses=senses, names=False, rounds=0, split=False)
        found = mt.translate(tmp_path / "model", [*source, "", "onbekend"])
        right[senses] = sum(ours.text == theirs for ours, theirs in zip(found, target, strict=False))
        assert [translation.text for translation in found[-2:]] == ["", "onbekend"]
    assert right[False] < 32 and right[True] == 40


@pytest.mark.parametrize("advisers", [{"senses": True, "names": False}, {"senses": False, "names": True}])
def test_a_tiny_text_is_enough(tmp_path, advisers):
    mt.train(["een hond", "een kat", "hond"], ["a dog", "a cat", "dog"], tmp_path / "model", **advisers)
    assert [translation.text for translation in mt.translate(tmp_path / "model", ["een hond", "xyz"])] == [
        "a dog",
        "xyz",
    ]


def test_a_text_with_no_rare_word_is_enough(tmp_path):
    mt.train(["een hond", "een kat", "hond"] * 5, ["a dog", "a cat", "dog"] * 5, tmp_path / "model")
    assert mt.translate(tmp_path / "model", ["een kat"])[0].text == "a cat"
    assert mt.translate(tmp_path / "model", ["xyz"])[0].text == "xyz"


def test_equal_runs_hash_alike_and_are_found():
    hashes = run_hashes(np.array([3, 4, 3, 4, 3]), np.array([0, 2, 1, 0]), np.array([2, 2, 2, 3]))
    assert hashes[0] == hashes[1] and len(set(hashes.tolist())) == 3
    assert places_in(hashes[:1], hashes).tolist() == [0, 0, -1, -1]
    assert places_in(hashes[:0], hashes).tolist() == [-1] * 4
