from dataclasses import replace
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import parse_conllu

from annoport import AnnoportError, Corpus
from annoport.drawing import links_grid, links_svg, pair_svg, tree_svg, tree_text
from annoport.drawing.svg import PENS

SENTENCE = parse_conllu(
    "1\t那\t_\tDET\t_\t_\t2\tdet\t_\t_\n"
    "2\t狗\t_\tNOUN\t_\t_\t3\tnsubj\t_\tUposConf=0.90|HeadConf=0.30|DeprelConf=0.60\n"
    "3\tbarks\t_\tVERB\t_\t_\t0\troot\t_\t_\n"
    "4\t!\t_\t_\t_\t_\t_\t_\t_\t_\n"
)[0]


def elements(svg, tag):
    return ElementTree.fromstring(svg).findall(f".//{{*}}{tag}")


def places(svg):
    return {text.text: (float(text.get("x")), float(text.get("y"))) for text in elements(svg, "text")}


def test_a_tree_shows_words_tags_relations_and_doubt():
    svg = tree_svg(SENTENCE)
    assert svg._repr_svg_() == svg
    assert {"那", "狗", "barks", "!", "NOUN", "det", "nsubj", "root", "confidence"} <= set(places(svg))
    arc = next(group for group in elements(svg, "g") if group[0].text == "狗: nsubj (0.60) of barks (0.30)")
    assert arc[1].get("stroke") == PENS[-1].colour


def test_certain_links_need_no_legend():
    assert set(places(links_svg(["a"], ["b"], [(0, 0, 1)]))) == {"a", "b"}


def test_source_arcs_stand_above_and_target_words_below():
    target = list(Corpus.of_words([["x"], ["y"]]))
    svg = pair_svg([SENTENCE], target, [(2, 1, 0.9)])
    assert sorted(["y", "barks", "VERB", "root"], key=lambda text: places(svg)[text][1]) == [
        "root",
        "VERB",
        "barks",
        "y",
    ]
    assert "barks – y (0.90)" in [title.text for title in elements(svg, "title")]


def test_both_rows_run_the_way_of_the_target():
    at = places(links_svg(["big", "house"], ["בית", "גדול"], []))
    assert at["בית"] > at["גדול"]
    assert at["big"] > at["house"]


def test_wide_words_do_not_overlap_in_a_long_sentence():
    svg = tree_svg(Corpus.of_words([["中华人民共和国"] * 80])[0])
    centres = [float(text.get("x")) for text in elements(svg, "text")]
    assert min(after - before for before, after in pairwise(centres)) > 7 * 15


@given(st.lists(st.text(min_size=1) | st.sampled_from(["<script>", '"&', "\x1b[2J", "\ud800"]), min_size=1), st.data())
def test_any_words_and_heads_give_clean_pictures(words, data):
    heads = data.draw(st.lists(st.integers(-1, len(words)), min_size=len(words), max_size=len(words)))
    sentence = replace(Corpus.of_words([words]), head=np.array(heads, np.int32))[0]
    for svg in (tree_svg(sentence), pair_svg([sentence], [], []), links_svg(words, words, [(0, 0, 0.2)])):
        tags = {element.tag.partition("}")[2] for element in ElementTree.fromstring(svg.encode()).iter()}
        assert tags <= {"svg", "rect", "g", "title", "text", "path"}
    assert len(tree_text(sentence).splitlines()) == len(words)
    assert "\x1b" not in tree_text(sentence) + links_grid(words, words, [])


def test_tree_text_lines_up_wide_characters():
    assert tree_text(SENTENCE).split("\n") == [
        "barks     VERB        root",
        "└─ 狗     NOUN  0.90  nsubj  0.30",
        "   └─ 那  DET         det",
        "? !       _           _",
    ]


def test_grid():
    assert links_grid(["red", "house"], ["casa", "roja"], [(0, 1, 0.6), (1, 0, 1)]).split("\n")[:4] == [
        "┌ 0 casa",
        "│ ┌ 1 roja",
        "· ◐  0 red",
        "● ·  1 house",
    ]


@pytest.mark.parametrize("draw", [links_grid, links_svg])
def test_a_link_outside_the_pair_is_refused(draw):
    with pytest.raises(AnnoportError, match="link 0-1 is outside"):
        draw(["a"], ["b"], [(0, 1, 1)])
