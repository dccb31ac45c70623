from dataclasses import replace

import numpy as np
import pytest
from support import parse_conllu

from annoport import InputError
from annoport.corpus import Column, Corpus
from annoport.corpus.layers import confidence_of, erase, fill, given
from annoport.formats import render

WORDS = Corpus.of_words([["a", "b"], ["c"]])
PARTLY = replace(WORDS, upos=Column.encode(["X", "_", "_"]), head=np.array([0, -1, -1], np.int32))


def saved_and_read(corpus):
    return parse_conllu("".join(render(corpus)))


@pytest.mark.parametrize(
    ("layer", "values"), [("upos", Column.encode(["ADJ", "ADV", "_"])), ("head", np.array([2, 1, -1]))]
)
def test_a_saved_draft_stays_a_draft_and_can_be_erased(layer, values):
    filled = saved_and_read(fill(PARTLY, layer, values, np.array([0.1, 0.678, 0.3])))
    assert (filled[0][0].upos, filled[0][0].head) == ("X", 0)
    assert given(filled, layer).tolist() == [True, True, False]
    np.testing.assert_allclose(confidence_of(filled, layer), [np.nan, 0.68, np.nan])
    assert list(render(erase(filled, layer, np.array([False, True, False])))) == list(render(PARTLY))


def test_no_features_is_a_value_only_beside_other_features_or_a_mark():
    tagged = replace(WORDS, upos=Column.encode(["X"] * 3), feats=Column.encode(["Case=Nom", "_", "_"]))
    assert given(tagged, "feats").tolist() == [True, True, False]
    assert given(saved_and_read(fill(tagged, "feats", Column.unknown(3), np.ones(3))), "feats").all()


@pytest.mark.parametrize("mark", ["high", "1.5", "nan"])
def test_a_malformed_mark_is_refused(mark):
    with pytest.raises(InputError, match="UposConf is"):
        confidence_of(WORDS.with_attributes({"UposConf": Column.encode([mark, "_", "_"])}), "upos")
