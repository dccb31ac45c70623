from dataclasses import replace

import numpy as np
import pytest
from made_up_sentences import sentences
from support import shared_file

import annoport
from annoport import Text
from annoport.pairing import pair
from annoport.pairing.drift import repair_drift
from annoport.runtime import Runtime
from annoport.segmentation import split_text

SOURCE, TARGET = sentences(500)
RIGHT = set(zip(SOURCE, TARGET, strict=True))
STRAY = sentences(1, seed=9)[1]


def parallel(source, target, source_keys=None, target_keys=None):
    return pair(split_text(Text(source, source_keys)), split_text(Text(target, target_keys)))


def pairs_of(text):
    segments = zip(text.source_segments[text.whole], text.target_segments[text.whole], strict=True)
    return {(text.source.segment_text(ours), text.target.segment_text(theirs)) for ours, theirs in segments}


@pytest.mark.parametrize("count", [1, 5, 20, 60, 500])
def test_a_clean_text_is_returned_as_it_is(count):
    text = parallel(SOURCE[:count], TARGET[:count])
    assert repair_drift(text, Runtime(1)) == (text, [])


def test_one_bad_pair_is_not_drift():
    text = parallel(SOURCE, TARGET[:100] + STRAY + TARGET[101:])
    assert repair_drift(text, Runtime(1)) == (text, [])


def test_two_slips_that_cancel_out():
    text = parallel(SOURCE, TARGET[:200] + TARGET[201:270] + STRAY + TARGET[270:])
    mended, (stretch,) = repair_drift(text, Runtime(1))
    assert pairs_of(mended) == RIGHT - {(SOURCE[200], TARGET[200])}
    assert stretch[:5] == ("201", "270", 70, 69, 1)
    assert str(stretch) == "201 to 270: 70 pairs out of step; 69 repaired, 1 left out (235 translates 236)"
    assert mended.target is text.target


@pytest.mark.parametrize("invisible", ["", "\u200b", "\ufeff"])
def test_an_invisible_line_that_shifts_nearly_everything(invisible):
    mended = repair_drift(parallel(SOURCE, [*TARGET[:3], invisible, *TARGET[3:-1]]), Runtime(1))[0]
    assert pairs_of(mended) == RIGHT - {(SOURCE[-1], TARGET[-1])}


def test_a_line_that_the_source_has_as_two_is_merged_there():
    target = [*TARGET[:50], f"{TARGET[50]} {TARGET[51]}", *TARGET[52:90], *STRAY, *TARGET[90:]]
    mended = repair_drift(parallel(SOURCE, target), Runtime(1))[0]
    assert pairs_of(mended) - RIGHT == {(f"{SOURCE[50]} {SOURCE[51]}", target[50])}
    assert len(mended) == 499


def test_a_stretch_with_no_translation_is_left_out():
    text = parallel(SOURCE, TARGET[:200] + sentences(30, seed=5)[1] + TARGET[230:])
    mended, (stretch,) = repair_drift(text, Runtime(1))
    assert pairs_of(mended) == pairs_of(text) & RIGHT
    assert (stretch.repaired, stretch.left_out) == (0, 30)


def test_chapters_numbered_one_off_in_a_source_of_another_order():
    keys = [f"PSA {verse // 20 + 1}:{verse % 20 + 1}" for verse in range(520)]
    moved = slice(400, 500), slice(400)
    source, source_keys = ([own for part in moved for own in side[part]] for side in (SOURCE, keys))
    kept = [*range(100), *range(120, 200), *range(220, 500)]
    text = parallel(source, [TARGET[verse] for verse in kept], source_keys, keys[:180] + keys[220:500])
    mended, (stretch,) = repair_drift(text, Runtime(1))
    assert pairs_of(mended) == {(SOURCE[verse], TARGET[verse]) for verse in kept}
    assert stretch[:2] == ("PSA 6:1", "PSA 9:20")
    assert (np.diff(mended.target_segments) > 0).all()


def test_unrelated_texts_are_reported_and_kept():
    text = parallel(SOURCE, sentences(500, seed=3)[1])
    mended, (stretch,) = repair_drift(text, Runtime(1))
    assert mended is text
    assert "kept as given" in stretch.outcome


def test_a_word_list_is_not_drift_although_its_lengths_disagree():
    words = [[line.split()[0] for line in side] for side in (SOURCE, TARGET)]
    glosses = [" ".join(line.split()[: number % 9 + 1]) for number, line in enumerate(SOURCE[:50])]
    for text in parallel(*words), parallel(glosses + SOURCE[50:], words[1][:50] + TARGET[50:]):
        assert repair_drift(text, Runtime(1)) == (text, [])


def test_the_russian_psalms():
    def books(language):
        text = annoport.read(shared_file(f"bibles/{language}.tsv"))
        rows = [row for row in zip(text.segments, text.keys, strict=True) if row[1].startswith(("PSA", "MAT"))]
        return split_text(replace(text, segments=[row[0] for row in rows], keys=[row[1] for row in rows]))

    mended, stretches = repair_drift(pair(books("en"), books("ru")), Runtime(1))
    segments = zip(mended.source_segments, mended.target_segments, strict=True)
    opposite = {mended.target.keys[theirs]: mended.source.keys[ours] for ours, theirs in segments}
    known = {"PSA 22:4": "PSA 23:4", "PSA 50:12": "PSA 51:10", "PSA 118:105": "PSA 119:105", "PSA 150:6": "PSA 150:6"}
    assert known.items() <= opposite.items()
    assert all(stretch.first.startswith("PSA") for stretch in stretches)
