from dataclasses import replace

import numpy as np
import pytest
from support import bare, corpus_of
from toy_language import STEMS, parallel

import annoport
from annoport import AnnoportError, Settings, Task
from annoport.corpus.arguments import stated_pairs

ENGLISH, TOY = parallel(200)
UNSEEN = parallel(50, seed=1)[1]
PAPER = ["parser", "votes", "joint"]


def f1(gold, found):
    return annoport.score("arguments", gold, found)["Labelled"].f1


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("arguments")


@pytest.fixture(scope="module")
def result(folder):
    return annoport.transfer(bare(TOY), ENGLISH, folder, layers=["arguments", "feats"])


def test_arguments_are_labelled_with_translations_and_without(result, folder):
    assert f1(TOY, result.corpus) > 0.95
    assert f1(UNSEEN, annoport.annotate(folder / "model.annoport", bare(UNSEEN))) > 0.95


def test_the_papers_classifier_learns_from_the_consensus_of_two_sources():
    settings = Settings(consensus="sentence", without=PAPER, prior=50, cutoff=5)
    result = annoport.transfer(bare(TOY), [ENGLISH, ENGLISH], layers=["arguments"], settings=settings)
    assert f1(TOY, result.corpus) > 0.9
    assert f1(UNSEEN, annoport.annotate(result.model, bare(UNSEEN))) > 0.9


def test_given_arguments_and_given_trees_are_obeyed(result):
    noun, verb = STEMS["dog"], STEMS["help"]
    stated = corpus_of(f"{noun} {noun} wo/_/_/_/_/ArgOf=4 {verb}")
    assert [word.misc.get("ArgOf") for word in annoport.annotate(result.model, stated)[0]] == [None, None, "4", None]
    tree = corpus_of(f"{noun}/NOUN/4/iobj {noun}/NOUN/4/obl wo/ADP/2/case {verb}/VERB/0/root")
    pairs = stated_pairs(annoport.annotate(result.model, tree))
    assert (pairs.word.tolist(), pairs.label.strings()) == ([0], ["iobj"])


def test_text_with_no_verb_has_no_arguments(result):
    assert not len(stated_pairs(annoport.annotate(result.model, ["."])).word)


def test_a_corpus_with_nothing_but_arguments_trains_a_model(result):
    items = {name: result.corpus.attribute(name) for name in ("ArgOf", "ArgRel")}
    model = annoport.train(bare(TOY).with_attributes(items))
    assert model.columns == ["ArgOf"]
    assert f1(UNSEEN, annoport.annotate(model, bare(UNSEEN))) > 0.8


@pytest.mark.parametrize(
    "wrong", [{"relations": ["subject"]}, {"relations": []}, {"without": "colour"}, {"consensus": "all"}, {"prior": -1}]
)
def test_wrong_settings_are_refused(wrong):
    with pytest.raises(AnnoportError):
        Settings(**wrong)


def test_valency_counts_each_verbs_frames(tmp_path):
    sees = "=we/PRON/2/nsubj see/VERB/0/root it/PRON/2/obj"
    corpus = corpus_of(sees, sees, "See/VERB/0/root to/ADP/3/case it/PRON/1/obl")
    rows = annoport.valency(corpus, tmp_path / "frames.tsv", relations=["obl", "obj", "nsubj"])
    assert [row[:4] for row in rows] == [("see", "nsubj obj", 2, 0.667), ("see", "obl(to)", 1, 0.333)]
    assert "\t'=we see it" in (tmp_path / "frames.tsv").read_text()
    assert [row.frame for row in annoport.valency(corpus)] == ["nsubj obj", "none"]


def test_valency_reads_a_folder(result, folder):
    assert annoport.valency(folder)[0].frame == "nsubj obj(wo)"
    with pytest.raises(AnnoportError, match="also an input"):
        annoport.valency(folder, folder / "model.annoport")


ROLE = Task(
    "Role",
    label=lambda word: word.misc.get("Role"),
    candidates=lambda word: word.upos == "NOUN",
    features=lambda word: {"next word@1": (after := word.neighbour(1)) and after.form, "relation": word.deprel},
)


def test_a_users_task_is_projected_learned_and_stored(result, folder, tmp_path):
    ROLE.train(folder).save(tmp_path / "role")
    task = ROLE.load(tmp_path / "role")
    for gold, found in ((UNSEEN, task.apply(annoport.annotate(result.model, bare(UNSEEN)))), (TOY, task.apply(result))):
        nouns = np.flatnonzero(gold.upos.isin("NOUN"))
        right = np.equal(found.attribute("Role").take(nouns).strings(), gold.deprel.take(nouns).strings())
        assert right.mean() > 0.9


def test_a_task_may_be_about_pairs(result):
    task = Task(
        "Place",
        heads=lambda word: word.upos == "VERB",
        candidates=lambda word: word.upos == "NOUN",
        label=lambda head, word: word.parent == head and word.deprel == "obl",
        features=lambda head, word: {"marks": [child.form for child in word.children if child.upos == "ADP"]},
    ).train(result)
    found = task.apply(UNSEEN)
    expected = [f"{word.head}:Yes" if word.deprel == "obl" else "_" for sentence in UNSEEN for word in sentence]
    assert found.attribute("Place").strings() == expected


def test_a_task_says_what_is_wrong(result):
    with pytest.raises(AnnoportError, match="not trained"):
        ROLE.apply(UNSEEN)
    with pytest.raises(AnnoportError, match="MISC cannot hold"):
        replace(ROLE, label=lambda word: "a|b").train(result)
    with pytest.raises(AnnoportError, match="no candidate"):
        replace(ROLE, candidates=lambda word: False).train(result)
