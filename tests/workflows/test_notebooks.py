import sys
from html.parser import HTMLParser

import pytest
from support import corpus_of
from toy_language import parallel

import annoport

CORPUS = corpus_of(
    "<b>/NOUN/2/nsubj/_/HeadConf=0.40|NER=B-PER|form=x sleeps/VERB/0/root/Tense=Pres",
    "Who/PRON knows",
)


def tags_of(page):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: found.append(tag)
    parser.feed(page)
    return found


def test_a_corpus_is_a_table_of_words():
    words = CORPUS.to_pandas()
    assert words["form"].tolist() == ["<b>", "sleeps", "Who", "knows"]
    assert words["sentence"].tolist() == [0, 0, 1, 1]
    assert words["head"].isna().tolist() == [False, False, True, True]
    assert words["upos"].isna().tolist() == [False, False, False, True]
    assert words.query("HeadConf < 0.5")[["NER", "misc.form", "HeadConf"]].values.tolist() == [["B-PER", "x", 0.4]]


def test_matches_groups_and_scores_are_tables():
    matches = annoport.search(CORPUS, "pattern { V -[nsubj]-> S }")
    assert matches.to_pandas()[["V.form", "S.form"]].values.tolist() == [["sleeps", "<b>"]]
    assert matches.groups("S.upos").to_pandas().to_dict("records") == [{"S.upos": "NOUN", "count": 1}]
    assert "V.form" in annoport.search(CORPUS, "pattern { V [upos=X] }").to_pandas().columns
    gold = parallel(5)[0]
    assert annoport.score("trees", gold, gold).to_pandas().set_index("score").loc["LAS", "f1"] == 1
    scores = annoport.score("translation", ["a b c d e"], ["a b c d e"], metrics=["WER"])
    assert scores.to_pandas()[["score", "value"]].values.tolist() == [["WER", 0]]


def test_an_alignment_is_a_table_of_links_and_draws_its_first_pairs():
    alignment = annoport.align(*parallel(100))
    links = alignment.to_pandas()
    first = links[links["pair"] == 0]
    assert list(zip(first["source"], first["target"], strict=True)) == alignment.links[0]
    assert tags_of(alignment._repr_html_()).count("svg") == 5


def test_text_stays_text_in_a_notebook():
    assert tags_of(CORPUS._repr_html_()).count("svg") == 2
    for page in (
        CORPUS._repr_html_(),
        CORPUS[0]._repr_svg_(),
        annoport.search(CORPUS, "pattern { X [] }")._repr_html_(),
    ):
        assert "&lt;b&gt;" in page and "b" not in tags_of(page)


def test_a_transfer_shows_its_report():
    english, toy = parallel(60)
    page = annoport.transfer([sentence.text for sentence in toy], english, layers=["upos"])._repr_html_()
    assert tags_of(page) == ["iframe"] and "&lt;svg" in page


def test_without_pandas_the_message_says_what_to_do(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(annoport.AnnoportError, match="pip install pandas"):
        CORPUS.to_pandas()


def test_a_slice_of_a_sentence_is_a_list_of_words():
    assert [word.form for word in corpus_of("a b c")[0][1:]] == ["b", "c"]
