"""Delexicalized and induced parsers, and induced tags."""

from dataclasses import replace

import numpy as np
import pytest
from support import all_trees, assert_valid_ud, bare, corpus_of, run_annoport
from toy_language import parallel

import annoport
from annoport.corpus.layers import confidence_of

ENGLISH, TOY = parallel(300)
UNSEEN = parallel(60, seed=1)[1]


def tagged(corpus):
    return replace(bare(corpus), upos=corpus.upos)


def attachment(found):
    assert all_trees(found)
    return (found.head == UNSEEN.head).mean()


def saved(model, folder):
    model.save(folder / "model.annoport")
    return annoport.Model.load(folder / "model.annoport")


@pytest.fixture(scope="module")
def delexicalized(tmp_path_factory):
    return saved(annoport.train([ENGLISH, parallel(50, 2)[0]], delexicalized=True), tmp_path_factory.mktemp("models"))


@pytest.fixture(scope="module")
def induced(tmp_path_factory):
    return saved(annoport.induce(tagged(TOY)), tmp_path_factory.mktemp("models"))


def test_a_delexicalized_parser_serves_another_word_order_and_ignores_words(delexicalized):
    found = annoport.annotate(delexicalized, tagged(UNSEEN))
    assert attachment(found) > 0.85
    blank = replace(tagged(UNSEEN), form=UNSEEN.form.map(lambda form: "x"))
    assert annoport.annotate(delexicalized, blank).head.tolist() == found.head.tolist()
    assert delexicalized.columns == ["head", "deprel"] and "dog" not in delexicalized.vocabulary.words


@pytest.mark.parametrize(
    ("text", "message"),
    [(["Some raw text."], "has no UPOS tags"), (corpus_of("a/NN b/VERB"), "UPOS tags for only 50%")],
)
def test_a_delexicalized_parser_says_that_it_needs_tags(delexicalized, text, message):
    with pytest.raises(annoport.InputError, match=f"{message}.*delexicalized"):
        annoport.annotate(delexicalized, text)


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        (tagged(TOY), {"delexicalized": True}, "has no trees"),
        (replace(bare(TOY), head=TOY.head), {"delexicalized": True}, "no UPOS"),
        (TOY, {"delexicalized": True, "induced_tags": 20}, "UPOS alone"),
        (TOY, {"induced_tags": 1000}, "from 2 to 250"),
        (TOY, {"layers": ["trees"]}, "not a layer"),
        (TOY, {"layers": ["lemma"]}, "no lemma"),
        (TOY, {"relations": ["subject"]}, "not a UD relation"),
    ],
)
def test_training_refuses(corpus, options, message):
    with pytest.raises(annoport.AnnoportError, match=message):
        annoport.train(corpus, **options)


def test_training_only_some_layers():
    assert annoport.train(TOY, layers=["upos"]).columns == ["upos"]
    assert "ArgOf" in annoport.train(TOY, layers=["arguments"], relations=["nsubj"]).columns


def test_an_induced_model_tags_and_parses_new_words(induced, tmp_path):
    annoport.annotate(induced, bare(UNSEEN), tmp_path / "found.conllu")
    found = annoport.read(tmp_path / "found.conllu")
    assert attachment(found) > 0.7
    assert found.deprel.take(UNSEEN.upos.isin("ADP")).values() == ["case"]
    assert not np.isnan(confidence_of(found, "head")).any()
    assert_valid_ud(tmp_path / "found.conllu")


@pytest.mark.parametrize("kind", ["induced", "delexicalized"])
def test_given_heads_are_kept_and_odd_sentences_parsed(kind, request):
    long = " ".join(["a/NOUN b/ADP c/VERB"] * 60)
    corpus = corpus_of("a/NOUN/3 b/ADP/4 c/ADP d/VERB", "./PUNCT !/PUNCT", "a/X", long)
    found = annoport.annotate(request.getfixturevalue(kind), corpus)
    assert all_trees(found) and found.head[:2].tolist() == [3, 4]
    assert np.isnan(confidence_of(found, "head")[:4]).tolist() == [True, True, False, False]
    assert all_trees(annoport.annotate(request.getfixturevalue(kind), corpus_of("./PUNCT")))


def test_induction_ignores_trees_and_the_number_of_threads(tmp_path):
    annoport.induce(TOY, tmp_path / "a", threads=1)
    annoport.induce(tagged(TOY), tmp_path / "b", threads=3)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_induction_over_a_tagset_of_the_language():
    model = annoport.induce(replace(bare(TOY), xpos=TOY.upos.map(str.lower)))
    found = annoport.annotate(model, bare(UNSEEN))
    assert all_trees(found) and found.xpos.strings() == UNSEEN.upos.map(str.lower).strings()


def test_induced_tags_can_be_the_only_ones_in_training(tmp_path):
    trees = replace(bare(TOY), head=TOY.head, deprel=TOY.deprel)
    model = saved(annoport.train(trees, induced_tags=12), tmp_path)
    found = annoport.annotate(model, bare(UNSEEN))
    assert model.columns == ["xpos", "head", "deprel"] and attachment(found) > 0.9
    assert set(found.xpos.values()) <= {f"C{number}" for number in range(1, 13)}
    assert annoport.score("tags", UNSEEN, found, column="xpos").many_to_one > 0.85


def test_the_parser_of_a_transfer_sees_only_induced_tags():
    model = annoport.transfer(bare(TOY), ENGLISH, layers=["tree"], induced_tags=12).model
    found = annoport.annotate(model, bare(UNSEEN))
    assert attachment(found) > 0.85
    misled = replace(bare(UNSEEN), upos=UNSEEN.upos.map(lambda tag: "PUNCT" if tag == "PUNCT" else "X"))
    assert annoport.annotate(model, misled).head.tolist() == found.head.tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [([""], "no words"), (["! ?"], "no sentence of"), (corpus_of("a/NN b/VB"), "move them to XPOS")],
)
def test_induction_refuses(text, message):
    with pytest.raises(annoport.InputError, match=message):
        annoport.induce(text)


def test_induce_from_raw_text_on_the_command_line(tmp_path):
    (tmp_path / "toy.txt").write_text("".join(sentence.text + "\n" for sentence in TOY), encoding="utf-8")
    run = run_annoport("induce", "toy.txt", "--induced-tags", 8, "-o", "toy.annoport", cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    found = annoport.annotate(tmp_path / "toy.annoport", bare(UNSEEN))
    assert all_trees(found) and len(found.xpos.values()) == 8
    stops = found.form.isin(".")
    assert (found.head[found.head_words()[stops]] == 0).all()
