import codecs

import numpy as np
import pytest

import annoport
from annoport.alignment.similarity import Similarities
from annoport.neural.encoder import Encoder
from annoport.runtime.arrays import offsets_of

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Too few to learn from, with each target word's source.
PAIRS = [
    ("I have eaten bread", "Ich habe Brot gegessen", "0132"),
    ("yesterday we bought flowers", "wir kauften gestern Blumen", "1203"),
    ("she wants to drink water", "sie will Wasser trinken", "0143"),
    ("children must read books", "Kinder müssen Bücher lesen", "0132"),
    ("today he sings songs", "er singt heute Lieder", "1203"),
    ("dogs can smell meat", "Hunde können Fleisch riechen", "0132"),
    ("my brother has lost money", "mein Bruder hat Geld verloren", "01243"),
    ("you should close windows", "du solltest Fenster schließen", "0132"),
]
SOURCE, TARGET, ORDERS = map(list, zip(*PAIRS, strict=True))


@pytest.fixture(scope="module", autouse=True)
def opened_once():
    pytest.importorskip("transformers")
    encoder = Encoder.open(MULTILINGUAL)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Encoder, "open", lambda _: encoder)
        yield


def f1(result):
    gold = [{(int(i), j) for j, i in enumerate(order)} for order in ORDERS]
    right = sum(len(own & set(found)) for own, found in zip(gold, result.links, strict=True))
    return 2 * right / (sum(map(len, gold)) + len(result.links.weight))


def test_an_encoder_links_what_statistics_cannot_and_a_saved_aligner_keeps_it(tmp_path):
    result = annoport.align(SOURCE, TARGET, save=tmp_path / "model", encoder=MULTILINGUAL)
    assert f1(result) > 0.85 and f1(annoport.align(SOURCE, TARGET)) < 0.7
    aligner = annoport.Aligner.load(tmp_path / "model")
    assert np.array_equal(annoport.align(SOURCE, TARGET, model=aligner).links.weight, result.links.weight)
    assert str(aligner.align_pair(SOURCE[0], TARGET[0])) == str(result[0])
    with pytest.raises(annoport.AnnoportError, match="leave out --encoder"):
        annoport.align(SOURCE, TARGET, model=annoport.align(SOURCE, TARGET).aligner, encoder=MULTILINGUAL)


def test_an_enciphered_language_is_no_worse_off():
    source = [f"{one} and {other}" for one, other in zip(SOURCE, SOURCE[3:] + SOURCE[:3], strict=True)] + SOURCE
    target = [f"{one} und {other}" for one, other in zip(TARGET, TARGET[3:] + TARGET[:3], strict=True)] + TARGET
    target = [codecs.encode(line, "rot13") for line in target]
    result = annoport.align(source, target, encoder=MULTILINGUAL)
    assert result.aligner.comparison is None
    assert np.array_equal(result.links.weight, annoport.align(source, target).links.weight)


def test_empty_and_long_pairs_go_with_other_help():
    source, target = [*SOURCE, "", " ".join(SOURCE * 8)], [*TARGET, "allein", " ".join(TARGET * 8)]
    help_ = {"word_lists": [[("bread", "Brot")]], "extra": [(SOURCE[:2], TARGET[:2])], "via": [source]}
    links = annoport.align(source, target, encoder=MULTILINGUAL, **help_).links
    assert (3, 2) in links[0] and not links[8] and max(links[9])[0] > 250
    assert not annoport.align([""], [""], encoder=MULTILINGUAL).links.weight.size


def test_features_match_a_plain_reference():
    random, shapes = np.random.default_rng(0), [(3, 4), (1, 1), (5, 2)]
    pieces = [random.normal(size=(2, *shape)).astype(np.float16).astype(np.float32) for shape in shapes]
    rows, columns = map(offsets_of, zip(*shapes[::2], strict=True))
    taken = Similarities.of(pieces, 0.5).take(np.array([0, 2]), np.array([0, 12, 22]))
    found = taken.features(rows, columns, np.ones(22), np.arange(12, 22))
    weights = np.exp(3 * pieces[2][0])
    assert np.allclose(found[:, 0], (weights / weights.sum(1, keepdims=True)).ravel())
    assert np.allclose(found[:, 3], (weights / weights.sum(0)).ravel())
    assert np.allclose(found[:, 4], np.tile(pieces[2][0].max(0) / 4, 5))
