from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from support import bare, corpus_of, run_annoport
from toy_language import parallel

import annoport
from annoport import AnnoportError, InputError, Knowledge, Settings
from annoport.corpus.layers import certain
from annoport.corpus.selection import most_useful
from annoport.formats import render
from annoport.workflows.bootstrapping.choice import choose
from annoport.workflows.bootstrapping.layer import Layer
from annoport.workflows.bootstrapping.oracle import GoldOracle
from annoport.workflows.bootstrapping.plan import Plan

ENGLISH, TOY = parallel(80)
SEED, TEST = parallel(15, seed=1)[1], parallel(30, seed=2)[1]
# The linguist calls the object particle a PART, which no translation can teach.
GOLD, GOLD_TEST = (
    replace(one, upos=one.upos.map(lambda tag: "PART").where(one.form.isin("wo"), one.upos)) for one in (TOY, TEST)
)
ACTIVE = {"layer": "upos", "test": GOLD_TEST, "step": 40}


def test_active_learning_teaches_what_translations_cannot():
    result = annoport.bootstrap(bare(TOY), ENGLISH, oracle=GOLD, rounds=3, **ACTIVE)
    assert [point.words for point in result.curve] == [0, 40, 80, 120]
    assert result.curve[0].scores["model"] < 90 < result.curve[-1].scores["model"]
    decided = certain(result.corpus, "upos")
    assert decided.sum() == 120
    assert result.corpus.upos.take(decided).strings() == GOLD.upos.take(decided).strings()
    assert "<path" in result.curve_svg()


def test_an_interrupted_run_resumes_to_the_same_bytes_and_asks_nothing_twice(tmp_path):
    class Person(GoldOracle):
        def __init__(self, patience):
            super().__init__(GOLD)
            self.patience = patience

        def correct(self, sentences, words):
            self.patience -= 1
            if self.patience < 0:
                raise KeyboardInterrupt
            return super().correct(sentences, words)

    options = ACTIVE | {"layer": "tree", "rounds": 3}
    annoport.bootstrap(bare(TOY), ENGLISH, tmp_path / "whole", oracle=Person(3), **options)
    with pytest.raises(KeyboardInterrupt):
        annoport.bootstrap(bare(TOY), ENGLISH, tmp_path / "parts", oracle=Person(2), **options)
    annoport.bootstrap(bare(TOY), ENGLISH, tmp_path / "parts", oracle=Person(1), **options)
    for name in ("corpus.conllu", "model.annoport", "curve.tsv", "curve.svg"):
        assert (tmp_path / "parts" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()

    with pytest.raises(InputError, match="other texts or options"):
        annoport.bootstrap(bare(TOY), ENGLISH, tmp_path / "parts", oracle=GOLD, **options | {"step": 5})
    (tmp_path / "parts" / "corpus.conllu").write_text("# mine\n")
    with pytest.raises(InputError, match="has been edited"):
        annoport.bootstrap(bare(TOY), ENGLISH, tmp_path / "parts", oracle=GOLD, **options)


def with_first_end_moved(corpus):
    return replace(corpus, sentence_offsets=corpus.sentence_offsets - (np.arange(len(corpus) + 1) == 1))


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda shown: None, "returned NoneType, not a Corpus"),
        (lambda shown: replace(shown, head=shown.head + 99), "but the head"),
        (lambda shown: with_first_end_moved(bare(shown)), "changed the words or sentences"),
    ],
)
def test_a_malformed_answer_is_refused(answer, message):
    oracle = SimpleNamespace(correct=lambda sentences, words: answer(sentences))
    with pytest.raises(AnnoportError, match=message):
        annoport.bootstrap(bare(TOY), ENGLISH, oracle=oracle, rounds=1, layer="upos")


@pytest.mark.parametrize("method", ["self", "co", "corrected"])
def test_the_papers_methods_run_from_a_seed(method):
    result = annoport.bootstrap(
        *(bare(TOY), [ENGLISH, ENGLISH]),
        **{"method": method, "layer": "arguments", "rounds": 2, "step": 20, "pool": 30, "seed_only": True},
        oracle=TOY if method == "corrected" else None,
        test=TEST,
        knowledge=Knowledge(gold=SEED),
        settings=Settings(without=["parser", "votes", "joint"]),
    )
    assert [point.words for point in result.curve] == [0, 20, 40]
    assert list(result.curve[-1].scores) == (["model"] if method == "self" else ["en", "en2"])
    assert min(result.curve[-1].scores.values()) > 80
    # A model's own labels never become gold.
    assert certain(result.corpus, "ArgOf").sum() == (40 if method == "corrected" else 0)


@pytest.mark.parametrize("layer", ["entities", "feats", "tree"])
def test_self_training_needs_no_translation(layer):
    options = {"method": "self", "layer": layer, "rounds": 1, "step": 10}
    result = annoport.bootstrap(bare(TOY), test=TEST, knowledge=Knowledge(gold=SEED), **options)
    assert result.curve[-1].words == 10
    assert result.curve[-1].scores["model"] > 60


def test_self_training_keeps_to_the_share_of_positive_examples():
    draft = corpus_of(*["a/_/_/_/_/NER=O|NERConf=0.99 " * 5 + "b/_/_/_/_/NER=B-PER|NERConf=0.6"] * 20)
    plan = Plan("self", "entities", 10, None, 0.9, "uncertainty", "word", False)
    words = choose(plan, Layer("entities", ()), [draft], np.ones(120, bool), np.random.default_rng(0))
    assert sorted(draft.form.take(words).strings()) == ["a", *["b"] * 9]


def test_disagreement_picks_the_words_on_which_views_differ():
    views = [corpus_of(f"a/X/_/_/_/UposConf=0.3 b/{tag}/_/_/_/UposConf=0.9") for tag in ("NOUN", "VERB")]
    for select, expected in (("disagreement", [1]), ("uncertainty", [0])):
        plan = Plan("active", "upos", 1, None, None, select, "word", False)
        assert choose(plan, Layer("upos", ()), views, np.ones(2, bool), np.random.default_rng(0)).tolist() == expected


def test_the_oracle_never_overwrites_what_the_target_gives():
    tagged = replace(bare(TOY), upos=TOY.upos)
    result = annoport.bootstrap(tagged, ENGLISH, oracle=GOLD, rounds=1, select="random", layers=["tree"])
    assert result.corpus.upos.strings() == TOY.upos.strings()
    assert certain(result.corpus, "head").sum() == 100


def test_a_run_does_not_resume_from_gold_that_has_since_been_corrected(tmp_path):
    options = {"method": "self", "layer": "upos", "rounds": 0}
    annoport.bootstrap(bare(TOY), (), tmp_path, knowledge=Knowledge(gold=SEED), **options)
    with pytest.raises(InputError, match="other texts"):
        annoport.bootstrap(
            bare(TOY), (), tmp_path, knowledge=Knowledge(gold=replace(SEED, head=SEED.head * 0 - 1)), **options
        )


def test_the_queue_begins_with_doubt_and_has_no_repeats():
    sure, doubtful = "a/X/0/root/_/HeadConf=0.9", "b/X/0/root/_/HeadConf=0.2"
    draft = corpus_of(sure, doubtful, doubtful, sure.replace("a", "c", 1))
    assert most_useful(draft, 9).tolist() == [1, 0, 3]
    assert most_useful(draft, 9, done=np.array([0, 1, 0, 0], bool)).tolist() == [0, 3]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "needs answers"),
        ({"method": "co"}, "two or more"),
        ({"method": "self", "oracle": TOY}, "asks no oracle"),
        ({"oracle": bare(TOY)}, "no certain annotation"),
        ({"oracle": corpus_of("a/X/0/root")}, "no sentence with the same words"),
        ({"oracle": TOY, "test": SEED, "knowledge": Knowledge(gold=SEED)}, "test on others"),
        ({"oracle": TOY, "test": TOY}, "every sentence"),
        ({"oracle": TOY, "settings": Settings(cutoff=3)}, "options are for arguments"),
    ],
)
def test_a_run_that_could_not_work_is_refused(options, message):
    with pytest.raises(AnnoportError, match=message):
        annoport.bootstrap(bare(TOY), ENGLISH, **options)


def test_the_command_prints_its_curve(tmp_path):
    for name, corpus in {"toy": bare(TOY), "en": ENGLISH, "gold": GOLD, "test": GOLD_TEST}.items():
        (tmp_path / f"{name}.conllu").write_text("".join(render(corpus)))
    arguments = "toy.conllu --from en.conllu --oracle gold.conllu --test test.conllu --rounds 1 --unit sentence -o out"
    run = run_annoport("bootstrap", *arguments.split(), cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    assert run.stdout.split()[:5] == ["Round", "Words", "Changed", "LAS", "model"]
    assert len((tmp_path / "out" / "curve.tsv").read_text().splitlines()) == 3
