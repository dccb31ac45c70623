from dataclasses import replace

import numpy as np
import pytest
from support import all_trees, assert_valid_ud, bare, corpus_of
from toy_language import ADJECTIVES, STEMS, parallel

import annoport
from annoport import AnnoportError, InputError, Knowledge, Links, Text
from annoport.corpus import Column
from annoport.corpus.layers import erase
from annoport.formats import render

ENGLISH, TOY = parallel(300)
RAW = [sentence.text for sentence in TOY]


def text_of(corpus):
    return "".join(render(corpus))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("transfer") / "toy"


@pytest.fixture(scope="module")
def result(folder):
    return annoport.transfer(RAW, ENGLISH, folder)


def test_the_corpus_and_the_model_learn_a_language_of_another_order(result):
    unseen = parallel(50, seed=1)[1]
    for gold, found in ((TOY, result.corpus), (unseen, annoport.annotate(result.model, bare(unseen)))):
        scores = annoport.score("trees", gold, found)
        assert scores["UPOS"].f1 > 0.95
        assert scores["LAS"].f1 > 0.9
        assert annoport.score("entities", gold, found)["All"].f1 == 1


def test_only_categories_that_the_target_shows_are_copied(result):
    scores = annoport.score("features", TOY, result.corpus)
    assert min(scores["Number"].f1, scores["Tense"].f1) > 0.95
    assert "Gender" not in "".join(result.corpus.feats.values())


def test_inflected_forms_share_a_lemma(result):
    lemmas = dict(zip(result.corpus.form.strings(), result.corpus.lemma.strings(), strict=True))
    assert (lemmas[STEMS["dog"] + "ler"], lemmas[STEMS["help"] + "di"]) == (STEMS["dog"], STEMS["help"])


def test_the_folder_holds_a_valid_marked_treebank(result, folder):
    assert_valid_ud(folder / "corpus.conllu")
    corpus = annoport.read(folder / "corpus.conllu")
    assert all_trees(corpus)
    assert all(corpus.attribute(mark).known.all() for mark in ("UposConf", "HeadConf", "DeprelConf", "HeadFrom"))
    assert {"en", "spelling"} <= {name for names in corpus.attribute("UposFrom").values() for name in names.split(",")}
    assert 0 < float(corpus[0].frame.comment("confidence")) <= 1
    assert annoport.read(folder / "sources" / "1.conllu.gz").upos.strings() == ENGLISH.upos.strings()
    assert "<svg" in (folder / "report.html").read_text()


def test_project_gives_the_same_bytes_on_one_thread(result):
    assert text_of(annoport.project(RAW, ENGLISH, threads=1)) == text_of(result.corpus)


def test_an_edited_corpus_is_never_overwritten(tmp_path):
    for _ in range(2):
        annoport.transfer(RAW[:20], ENGLISH.take_sentences(np.arange(20)), tmp_path)
    edited = (tmp_path / "corpus.conllu").read_text().replace("NOUN", "X")
    (tmp_path / "corpus.conllu").write_text(edited)
    with pytest.raises(InputError, match="edited"):
        annoport.transfer(RAW, ENGLISH, tmp_path)
    assert (tmp_path / "corpus.conllu").read_text() == edited


def test_a_draft_as_target_is_kept_and_stays_a_draft(result):
    assert text_of(annoport.project(result.corpus, ENGLISH)) == text_of(result.corpus)


def test_unpaired_segments_are_annotated_and_reported_as_text():
    keys = [f"v{number}" for number in range(300)]
    target = Text([*RAW, "<script>alert(1)</script>"], [*keys, "<b>extra</b>"], "<i>.tsv")
    result = annoport.transfer(target, replace(ENGLISH, keys=keys))
    assert all_trees(result.corpus)
    assert "&lt;b&gt;extra" in result.report
    assert not any(markup in result.report for markup in ("<script", "<b>", "<i>"))


def test_texts_that_only_partly_overlap():
    keys = [f"v{number}" for number in range(300)]
    source = replace(ENGLISH, keys=keys).take_segments(np.arange(100, 300))
    result = annoport.transfer(Text(RAW[:250], keys[:250]), source)
    assert annoport.score("trees", TOY.take_sentences(np.arange(250)), result.corpus)["UAS"].f1 > 0.9
    assert result.sources[0].corpus.keys == keys[100:250]
    assert "100 of the segments" in result.report
    assert "50 of the segments" in result.report


def test_source_lines_opposite_blank_ones_play_no_part():
    result = annoport.transfer([*[""] * 200, *RAW[200:]], ENGLISH, layers="tree")
    assert len(result.sources[0].corpus) == 100
    assert annoport.score("trees", TOY.take_sentences(np.arange(200, 300)), result.corpus)["UAS"].f1 > 0.9


def test_what_the_linguist_knows_is_obeyed():
    gold = corpus_of(" ".join(f"{word.form}/X" for word in TOY[0]), "novel/INTJ/0/root")
    knowledge = Knowledge(
        gold=[gold],
        word_tags={"WO": ["part"], "unseen": ["SYM"]},
        labels=["nsubj", "obj", "case", "punct", "nmod", "Tense"],
        splits={"pe": ["p", "e"]},
    )
    result = annoport.transfer(RAW, ENGLISH, knowledge=knowledge)
    corpus = result.corpus
    assert len(corpus) == len(RAW)
    assert {word.upos for sentence in list(corpus)[1:] for word in sentence if word.form == "wo"} == {"PART"}
    assert set(corpus.deprel.values()) <= {"nsubj", "obj", "case", "punct", "nmod", "root"}
    assert corpus.feats.values() == ["Tense=Past", "Tense=Pres"]
    assert "pe" not in corpus.form.values()
    new = annoport.annotate(result.model, ["unseen pe"])[0]
    assert ([word.form for word in new], new[0].upos) == (["unseen", "p", "e"], "SYM")


def test_gold_sentences_in_the_text_are_copied_unmarked():
    gold = corpus_of(" ".join(f"{word.form}/X" for word in TOY[0]))
    first = annoport.project(RAW, ENGLISH, knowledge=Knowledge(gold=[gold]))[0]
    assert {(word.upos, "UposConf" in word.misc, "HeadConf" in word.misc) for word in first} == {("X", False, True)}


def test_a_corrected_draft_keeps_its_corrections_and_is_otherwise_predicted_again(result):
    first = np.arange(result.corpus.word_count) == 0
    draft = erase(result.corpus, "upos", first)
    draft = replace(draft, upos=Column.encode(["INTJ"] * len(first)).where(first, draft.upos))
    found = annoport.project(RAW, ENGLISH, knowledge=Knowledge(gold=draft, word_tags={"wo": "PART"}))
    assert (found[0][0].upos, "UposConf" in found[0][0].misc) == ("INTJ", False)
    assert found.upos.take(found.form.isin("wo")).values() == ["PART"]
    assert found.attribute("HeadFrom").known.all()


def test_a_few_examples_of_a_word_outweigh_many_votes():
    some = TOY.take_sentences(np.arange(12))
    gold = replace(some, upos=some.upos.map(lambda tag: "DET" if tag == "ADJ" else tag))
    found = annoport.project(RAW, ENGLISH, layers="upos", knowledge=Knowledge(gold=gold))
    commonest = max(ADJECTIVES, key=lambda word: gold.form.isin(STEMS[word]).sum())
    assert found.upos.take(found.form.isin(STEMS[commonest])).values() == ["DET"]


def test_gold_files_join_each_other_and_the_targets_own_annotation():
    some = TOY.take_sentences(np.arange(5))
    trees, tags = replace(bare(some), head=some.head), replace(bare(some), upos=some.upos.map(lambda _: "X"))
    target = replace(bare(TOY), xpos=TOY.upos)
    found = annoport.project(target, ENGLISH, layers="tree", knowledge=Knowledge(gold=[trees, tags]))
    for word, gold in zip(found[4], some[4], strict=True):
        assert (word.upos, word.xpos, word.head, list(word.misc)) == ("X", gold.upos, gold.head, ["DeprelConf"])


def test_a_raw_target_is_split_as_its_gold_sentences_are():
    gold = corpus_of("我/PRON/_/_/_/SpaceAfter=No 们喜/X/_/_/_/SpaceAfter=No 欢/VERB")
    found = annoport.project(["你好。我们喜欢"], [["Hello. We like it"]], knowledge=Knowledge(gold=gold))
    assert [(word.form, word.upos) for word in found[1]] == [("我", "PRON"), ("们喜", "X"), ("欢", "VERB")]


def test_a_partly_annotated_english_source_is_completed():
    source, later = ENGLISH, ENGLISH.sentence_of_word > 0
    for layer in ("upos", "head", "deprel"):
        source = erase(source, layer, later)
    assert annoport.score("trees", TOY, annoport.project(RAW, source, layers=["tree"]))["UAS"].f1 > 0.7


def test_few_allowed_relations_never_make_a_second_root():
    found = annoport.project(RAW, ENGLISH, layers=["tree"], knowledge=Knowledge(labels=["nsubj", "obj"]))
    assert (found.deprel.isin("root") == (found.head == 0)).all()


@pytest.mark.parametrize(
    ("knowledge", "problem"),
    [
        (Knowledge(labels=["INTJ"]), "no source has any of the tags"),
        (Knowledge(labels=["Noun"]), "'Noun' is no UD tag"),
        (Knowledge(splits={"zum": "-> zu dem"}), "two or more words and nothing else"),
    ],
)
def test_mistaken_lists_are_refused(knowledge, problem):
    with pytest.raises(AnnoportError, match=problem):
        annoport.project(RAW, ENGLISH, knowledge=knowledge)


@pytest.mark.parametrize("seed", range(20))
def test_direct_projection_completes_a_partial_tree(seed):
    some, random = TOY.take_sentences(np.arange(10)), np.random.default_rng(seed)
    target = replace(bare(some), head=np.where(random.random(some.word_count) < 0.5, some.head, -1).astype(np.int32))
    links = Links.of_pairs([[(i, j) for i, j in enumerate(random.permutation(4))] for _ in some])
    found = annoport.project(target, ENGLISH.take_sentences(np.arange(10)), links=links, layers="tree", method="direct")
    assert all_trees(found)


def test_a_draft_stays_marked_in_iob2(result, tmp_path):
    annoport.write(result.corpus, tmp_path / "draft.iob2")
    assert (
        annoport.read(tmp_path / "draft.iob2").attribute("NERConf").strings()
        == result.corpus.attribute("NERConf").strings()
    )


def test_known_links_outweigh_the_evidence():
    known = Links.of_pairs([[(0, len(TOY[0]) - 2)], *[[]] * 299])
    links = annoport.transfer(RAW, ENGLISH, layers=["upos"], knowledge=Knowledge(known_links=[known])).sources[0].links
    assert (0, len(TOY[0]) - 2) in links.above(1)[0]


def test_layers_choose_what_is_carried_and_may_name_a_misc_item():
    corpus = annoport.project(RAW, ENGLISH, layers=["Role"])
    assert not corpus.upos.known.any()
    expected = TOY.deprel.where(TOY.upos.isin("NOUN"), TOY.xpos).strings()
    assert np.mean(np.array(corpus.attribute("Role").strings()) == expected) > 0.95
    with pytest.raises(AnnoportError, match="no source has the layer 'Gloss'"):
        annoport.project(RAW, ENGLISH, layers=["Gloss"])


@pytest.mark.parametrize("method", ["soft", "direct", "consensus"])
def test_given_links_are_used(method):
    source, target = corpus_of("dogs/NOUN/2/nsubj bark/VERB/0/root"), corpus_of("x y")
    for links, tags in (([(0, 0), (1, 1)], ["NOUN", "VERB"]), ([(0, 1), (1, 0)], ["VERB", "NOUN"])):
        assert annoport.project(target, source, links=[Links.of_pairs([links])], method=method).upos.strings() == tags


@pytest.mark.parametrize(
    "pairs",
    [
        (["Hallo"], ["Hello"]),
        (["Hund"], ["the dog and the cat " * 20]),
        (["!", "", "a b"], ["?", "Yes.", ""]),
        (["x " * 400], ["the dog " * 200]),
    ],
)
def test_tiny_and_odd_texts_still_give_trees(pairs):
    assert all_trees(annoport.transfer(pairs[0], [pairs[1]]).corpus)


def test_export_divides_by_text_and_filters_by_confidence(result, tmp_path):
    parts = annoport.export(result.corpus, tmp_path)
    texts = [{sentence.text for sentence in annoport.read(tmp_path / f"{name}.conllu")} for name in parts]
    assert sum(map(len, parts.values())) == len(result.corpus)
    assert sum(map(len, texts)) == len(set(RAW))
    assert len(texts[0]) > 4 * len(texts[2]) > 0

    with pytest.raises(InputError, match="exists"):
        annoport.export(result.corpus, tmp_path)
    annoport.export(result.corpus, tmp_path, shares=(1, 0, 0), overwrite=True)
    assert [file.name for file in tmp_path.iterdir()] == ["train.conllu"]

    least = float(np.median([float(mark) for mark in result.corpus.attribute("HeadConf").strings()]))
    (sure,) = annoport.export(result.corpus, shares=(1, 0, 0), min_confidence=least).values()
    kept = [word.head is not None for sentence in sure for word in sentence]
    assert kept == [float(mark) >= least for mark in result.corpus.attribute("HeadConf").strings()]
    assert not annoport.export(result.corpus, min_sentence_confidence=1)["train"]
