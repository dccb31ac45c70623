"""Splitting the source into units, and writing the target back out."""

from itertools import product

import pytest

from annoport.corpus import Column, Text
from annoport.segmentation import split_text
from annoport.translation.clitics import Clitics
from annoport.translation.units import Splitter, normalized
from annoport.translation.writing import Writing


def splitter_of(words):
    return Splitter.train(Column.encode(words))


def writing_of(lines):
    text = split_text(Text(lines))
    writing, pieces, _ = Writing.train(text, Clitics.train(text.form.table), False)
    return writing, pieces.strings()


@pytest.mark.parametrize(
    ("one", "other"), [("我們", "我们"), ("أَحمد", "احمد"), ("كتـــاب", "كتاب"), ("ＡＢ", "ab"), ("Café", "cafe\u0301")]
)
def test_free_variants_are_one_unit(one, other):
    assert normalized(one) == normalized(other)


def test_clitics_come_off_rare_words_only():
    stems = ["".join(letters) for letters in product("كدس", "تمر", "بجف")]
    words = [*stems * 3, *("ال" + stem for stem in stems[1:]), *(stem + "ها" for stem in stems[1:]), *["الكتج"] * 200]
    splitter = splitter_of(words)
    assert splitter.split("الكتب") == ["ال+", "كتب"]
    assert splitter.split("كتبها") == ["كتب", "+ها"]
    assert splitter.split("الكتج") == ["الكتج"]
    assert splitter.split("الزلزال") == ["الزلزال"]


def test_rare_compounds_and_chinese_words_fall_into_known_parts():
    splitter = splitter_of(["Arbeit", "Zimmer", "我们"] * 200 + ["火车"])
    assert splitter.split("Arbeitszimmer") == ["arbeit", "+s", "zimmer"]
    assert splitter.split("Arbeit-Zimmer") == ["arbeit", "-", "zimmer"]
    assert [splitter.split(word) for word in ("我們", "火車")] == [["我们"], ["火", "车"]]


def test_an_apostrophe_goes_with_the_productive_side():
    clitics = Clitics.train(["l'uomo", "l'arte", "l'isola", "Tom's", "cat's", "it's", "o'clock"])
    assert [clitics.split(word) for word in ("L'acqua", "Ann's", "o'clock")] == [
        ["L'+", "acqua"],
        ["Ann", "+'s"],
        ["o'clock"],
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["The cat said, \"it's Tom's (or Ann's) hat\" and the rest.", "Tom saw the $5 cat; so did Tom."],
        ["Le chat dit : « bonjour » à le chien !", "Le chien (le grand) dort."],
        ["猫说：“你好”，然后走了。"],
        ["no capitals here, ever.", "none at all."],
    ],
)
def test_text_is_written_as_the_training_text_was(lines):
    writing, _ = writing_of(lines)
    for line in lines:
        assert writing.text(writing.words(writing_of([*lines, line])[1][len(writing_of(lines)[1]) :], True)[0]) == line


def test_only_a_first_word_that_is_usually_small_loses_its_capital():
    assert writing_of(["The cat saw Tom.", "Tom saw the cat."])[1][::5] == ["the", "Tom"]
