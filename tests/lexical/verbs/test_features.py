from dataclasses import replace

import numpy as np
import pytest
from support import corpus_of

from annoport import Corpus, InputError, Progress, verbs
from annoport.corpus import Column
from annoport.lexical.verbs.tally import Tally, axes, selection

ENGLISH = corpus_of(
    "she/PRON/2/nsubj melts/VERB/0/root ice/NOUN/2/obj",
    "ice/NOUN/2/nsubj melted/VERB/0/root in/ADP/4/case pans/NOUN/2/obl",
    "wax/NOUN/3/nsubj:pass was/AUX/3/aux:pass melted/VERB/0/root",
    "snow/NOUN/2/nsubj melts/VERB/0/root",
    "they/PRON/2/nsubj hurried/VERB/0/root up/ADP/2/compound:prt",
    "we/PRON/2/nsubj hurried/VERB/0/root",
    "the/DET/2/det melt/NOUN/0/root",
)


def tagged(*sentences):
    words = [[word.split("/") for word in sentence.split()] for sentence in sentences]
    corpus = Corpus.of_words([[form for form, _ in sentence] for sentence in words])
    return replace(corpus, xpos=Column.encode([tag for sentence in words for _, tag in sentence]))


CHINESE = tagged("冰/Na 被/P 融化/VC", "将/P 冰/Na 融化/VC", "將/Dd 融化/VH", "被/P ，/PU 化/VH", "融/VC 融化/Nv")
WORDS = [("melt", "融化"), ("melt", "化"), ("change", "化"), ("hurry", "趕路")]


def row(table, verb):
    return dict(zip(table.columns, table.values[table.verbs.index(verb)], strict=True))


def test_the_papers_english_features():
    melt = row(verbs.features(["melt", "hurry"], ENGLISH), "melt")
    expected = {"count": 4, "ANIM": 1 / 3, "TRANS": 2 / 4, "PASS": 1 / 4, "VBN": 1 / 4, "CAUS": 1 / 3}
    assert {name: melt[name] for name in expected} == pytest.approx(expected, abs=1e-5)


def test_general_features():
    melt = row(verbs.features(["melt", "hurry"], ENGLISH), "melt")
    assert melt["frame:nsubj+obj"] == melt["frame:passive+nsubj"] == melt["preposition:in"] == 0.25
    assert (melt["category:NOUN"], melt["overlap:intransitive-subject/object"]) == (0.2, 0.25)


def test_phrasal_and_unseen_verbs():
    notes, progress = [], Progress()
    progress.note = notes.append
    table = verbs.features(["melt", "hurry", "Hurry up", "sing"], ENGLISH, min_count=1, progress=progress)
    assert table["count"].tolist() == [4, 1, 1, 0]
    assert np.isnan(row(table, "sing")["TRANS"])
    assert notes == ["Seen fewer than 1 times as a verb: 'sing'."]


def test_chinese_features_are_pooled_by_each_translations_share():
    table = verbs.features(["melt", "hurry"], ENGLISH, others=[verbs.Language(CHINESE, WORDS, name="zh")])
    expected = {"count": 4, "tag:VC": 2 / 3.5, "passive": 1 / 3.5, "causative": 1 / 3.5, "pattern:V-V": 3 / 3.5}
    assert {name: row(table, "melt")[f"zh.{name}"] for name in expected} == pytest.approx(expected, abs=1e-5)
    assert np.isnan(row(table, "hurry")["zh.tag:VC"])


def test_a_further_language_with_its_own_tags_and_particles(tmp_path):
    (tmp_path / "ja.txt").write_text("verb-tags 動詞\npassive-after れる\n", "utf-8")
    japanese = tagged("溶かさ/動詞-他 れる/助動詞", "れる/助動詞 溶ける/動詞-自")
    others = [
        verbs.Language(CHINESE, WORDS),
        verbs.Language(japanese, [("melt", "溶かさ"), ("melt", "溶ける")], tmp_path / "ja.txt"),
    ]
    melt = row(verbs.features(["melt"], ENGLISH, others=others), "melt")
    assert (melt["other.count"], melt["other-2.passive-after"], melt["other-2.tag:動詞-他"]) == (4, 0.5, 0.5)


def test_a_lexicon_of_inflected_words(tmp_path):
    (tmp_path / "lexicon.tsv").write_text("source\ttarget\tsource_given_target\nmelted\t化\t0.5\n", "utf-8")
    table = verbs.features(["melt"], ENGLISH, others=[verbs.Language(CHINESE, tmp_path / "lexicon.tsv")])
    assert table["other.tag:VH"].tolist() == [1]


def test_typical_values_are_those_likelier_than_elsewhere():
    tally = Tally.of(np.array([1, 1, 2, 2, 3, 3, 3, 3]), 4, Column.encode(list("abababbb")))
    typical = tally.typical("near", selection(["x", "y"], ["_", "x", "y", "z"]))
    assert {name: column.tolist() for name, column in typical.items()} == {"near:a": [pytest.approx(1)] * 2}


def test_axes_keep_verbs_with_the_same_company_together():
    names = ["_", "walk", "run", "melt", "thaw"]
    counts = Tally.of(np.array([1, 1, 2, 2, 3, 3, 4, 4]), 5, Column.encode(list("ababcdcd"))).counts
    places = np.array(list(axes("axis", counts, names, counts.sum(1), selection(names[1:], names)).values()))
    assert places.T @ places == pytest.approx(np.kron(np.eye(2), np.ones((2, 2))))


@pytest.mark.parametrize(
    ("listed", "corpus", "other", "message"),
    [
        (["melt"], CHINESE, None, "parse it first"),
        (["schmelzen"], ENGLISH, None, "none of the listed verbs"),
        ([" "], ENGLISH, None, "has 0 verbs"),
        (["melt"], ENGLISH, (tagged("冰/Na"), WORDS), "has no VERB"),
        (["melt"], ENGLISH, (CHINESE, [("融化", "melt")]), "English word first"),
    ],
)
def test_input_that_gives_nothing_is_refused(listed, corpus, other, message):
    with pytest.raises(InputError, match=message):
        verbs.features(listed, corpus, others=[verbs.Language(*other)] if other else [])
