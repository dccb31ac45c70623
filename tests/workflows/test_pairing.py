"""Texts that are unaligned, out of step or in merged verses, through the main job and its folder."""

from dataclasses import replace

import numpy as np
import pytest
from review_support import edit
from support import bare
from toy_language import parallel

import annoport
from annoport import AnnoportError, Knowledge, Links, Text
from annoport.runtime import Runtime
from annoport.workflows.assignment import Assignment
from annoport.workflows.inputs import Reader
from annoport.workflows.reviewing import Review
from annoport.workflows.reviewing.edits import Label
from annoport.workflows.settings import Settings
from annoport.workspace import read_folder

ENGLISH, TOY = parallel(200)
RAW = [sentence.text for sentence in TOY]
SLIPPED = [*RAW[:50], *RAW[51:120], RAW[0], *RAW[120:]]
RIGHT = {(ours.text, theirs.text) for ours, theirs in zip(ENGLISH, TOY, strict=True)}


def assignment(target, *sources, knowledge=None, reader=None, **options):
    given = {"layers": None, "knowledge": knowledge or Knowledge(), "settings": Settings()}
    return Assignment.read(target, sources, reader or Reader(), Runtime(1), **given, **options)


def are_translations(text):
    """For each pair, whether its sentences translate each other one by one."""
    segments = zip(text.source_segments[text.whole], text.target_segments[text.whole], strict=True)
    sides = ((text.source.segment(ours), text.target.segment(theirs)) for ours, theirs in segments)
    return [
        len(ours) == len(theirs) and all((a.text, b.text) in RIGHT for a, b in zip(ours, theirs, strict=True))
        for ours, theirs in sides
    ]


def test_drift_is_repaired_reported_and_stored(tmp_path):
    result = annoport.transfer(SLIPPED, ENGLISH, tmp_path, layers=["upos"])
    assert are_translations(read_folder(tmp_path).sources[0].text) == [True] * 199
    assert [sentence.text for sentence in result.corpus] == SLIPPED
    assert "69 repaired, 1 left out" in result.report


@pytest.mark.parametrize(
    "options",
    [{"keep_pairs": True}, {"links_given": True}, {"knowledge": Knowledge(known_links=Links.of_pairs([[]] * 200))}],
)
def test_pairs_stay_if_asked_or_linked(options):
    asked = assignment(SLIPPED, ENGLISH, **options)
    assert asked.texts[0].source_segments.tolist() == list(range(200))
    assert asked.drift == [[]]
    with pytest.raises(AnnoportError, match="--unaligned makes new pairs"):
        assignment(SLIPPED, ENGLISH, unaligned=True, **options)


def test_unaligned_paragraphs_and_two_sources(tmp_path):
    paragraphs = [" ".join(RAW[start : start + 4]).replace(" .", " !") for start in range(0, 200, 4)]
    sources = [ENGLISH.take_sentences(np.r_[:30, 31:200]), ENGLISH.take_sentences(np.r_[40:200])]
    capitalized = [" ! ".join(map(str.capitalize, line.split(" ! "))) for line in paragraphs]
    result = annoport.transfer(capitalized, sources, tmp_path, layers=["upos"], unaligned=True)
    assert len(result.corpus) == result.corpus.segment_count == 200
    stored = read_folder(tmp_path).sources
    assert stored[0].text.target_segments.tolist() == [*range(30), *range(31, 200)]
    assert stored[1].text.target_segments.tolist() == list(range(40, 200))


def test_unaligned_annotated_sentences_are_grouped_but_never_changed():
    joined = replace(ENGLISH, segment_offsets=np.r_[:61, 62:201])
    asked = assignment(bare(TOY), joined, ENGLISH, unaligned=True)
    assert np.array_equal(asked.target.corpus.sentence_offsets, TOY.sentence_offsets)
    assert [are_translations(text) for text in asked.texts] == [[True] * 199] * 2


def test_merged_verses_and_blank_sides_reach_the_folder(tmp_path):
    keys = [f"GEN 1:{verse}" for verse in range(1, 201)]
    source = replace(ENGLISH, segment_offsets=np.r_[:3, 4:201], keys=[*keys[:2], "GEN 1:3-4", *keys[4:]])
    target = Text([*RAW[:9], "", *RAW[10:]], [key.lower() for key in keys])
    annoport.transfer(target, source, tmp_path, layers=["upos"])
    corpus, (stored,) = read_folder(tmp_path)
    assert corpus.keys[1:4] == ["gen 1:2", "gen 1:3-4", "gen 1:5"]
    assert are_translations(stored.text) == [True] * 198


@pytest.mark.parametrize("unaligned", [False, True])
def test_a_correction_in_a_merged_segment_survives_a_second_run(tmp_path, unaligned):
    keys = [f"GEN 1:{verse}" for verse in range(1, 201)]
    source = replace(ENGLISH, segment_offsets=np.r_[:3, 4:201], keys=[*keys[:2], "GEN 1:3-4", *keys[4:]])
    target = RAW if unaligned else Text(RAW, keys)
    annoport.transfer(target, source, tmp_path, layers=["upos"], unaligned=unaligned)
    with Review(tmp_path) as review:
        edit(review, 2, Label(1, "upos", "INTJ"), sentence=1)
    again = annoport.transfer(target, source, tmp_path, layers=["upos"], unaligned=unaligned)
    assert again.corpus.segment(2)[1][0].upos == "INTJ"
    assert are_translations(again.sources[0].text) == [True] * 199


def test_one_table_supplies_the_target_and_its_source(tmp_path):
    rows = [("toy", "en"), *zip(SLIPPED, (sentence.text for sentence in ENGLISH), strict=True)]
    (tmp_path / "both.csv").write_text("".join(",".join(row) + "\n" for row in rows))
    asked = assignment(tmp_path / "both.csv", reader=Reader(columns="toy,en"))
    assert [stretch.repaired for stretch in asked.drift[0]] == [69]
