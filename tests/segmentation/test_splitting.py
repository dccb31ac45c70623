import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annoport import Text
from annoport.segmentation import Rules, split_on_spaces, split_text
from annoport.segmentation.sentences import MAX_RAW_SENTENCE
from annoport.segmentation.words import BREAK, clean

PIECES = st.sampled_from([*"aZ1 .!?。」\"'’‘-:,\u200b\u0301\t", "中文", "ภาษาไทย", "𠀋", "www.", "zum", ". ", "''"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("(Well-known, at 3.50 or 10:30...)", "( Well-known , at 3.50 or 10:30 ... )"),
        ("See https://example.org/a?b=1, or a.b@example.org.", "See https://example.org/a?b=1 , or a.b@example.org ."),
        ("the U.S. in 1914-18", "the U.S. in 1914 - 18"),
        ("ng'ombe k'a'ak' o‘zbek ʻokina 't", "ng'ombe k'a'ak' o‘zbek ʻokina 't"),
        ("a 'quoted word', ‘too’", "a ' quoted word ' , ‘ too ’"),
        ("'a 'o ka' ma', 'Go!'", "'a 'o ka' ma' , ' Go ! '"),
        ("``so'' and ,,so''", "`` so '' and ,, so ''"),
        ("ka:ma ma˥˩ ꞊ba ɔ̃́ŋ EU:n: a", "ka:ma ma˥˩ ꞊ba ɔ̃́ŋ EU:n : a"),
        ("می\u200cخواهم، نه؟", "می\u200cخواهم ، نه ؟"),
        ("צה״ל ג׳ירפה", "צה״ל ג׳ירפה"),
        ("Ինչո՞ւ։", "Ինչո՞ւ ։"),
        ("यह हिन्दी है।", "यह हिन्दी है ।"),
        ("བོད་ཡིག།", "བོད་ ཡིག །"),
        ("𞤀𞤣𞤤𞤢𞤥, 👩\u200d🔬!", "𞤀𞤣𞤤𞤢𞤥 , 👩\u200d🔬 !"),
        ("我们喜欢Python。", "我们 喜欢 Python 。"),
        ("ฉันกินข้าว", "ฉัน กิน ข้าว"),
        ("so\xadft cafe\u0301\xa0a\u200bb", "soft cafe\u0301 a b"),
        ("’t ka’ ʔa'a a\u200d 𐐷'𐐷 ǃxóõ", "’t ka’ ʔa'a a\u200d 𐐷'𐐷 ǃxóõ"),
    ],
)
def test_words(text, words):
    assert split_text(Text([text])).form.strings() == words.split()


@pytest.mark.parametrize(
    "marked",
    [
        "It rains. ¦Does it? ¦“Yes!” ¦Good.",
        "“Why?” she asked Dr. Li and J. Smith.",
        "Es kamen z. B. ca. 40 am 3. Mai.",
        "« Viens ! » ¦Il vint.",
        "He said, “Say ‘no.’ ” ¦They did.",
        ",,Kom hier.'' ¦Hij kwam. ¦,,Goed.''",
        "... And so it ends. -",
        "他说：「好。」¦「走吧！」¦走了。",
        '他说:"好。"¦她来了。¦"走吧。"',
        'वह बोला, "चलो।" ¦हम चले।',
        "هل جاء؟ ¦نعم.",
        "ის მოვიდა. ¦ჩვენ წავედით.",
        "ሰላም ነው።¦ደህና ነኝ።",
        "ฉันกินข้าว" * 4 + " ¦" + "ฉันกินข้าว" * 3 + " ฉันกินข้าว",
    ],
)
def test_sentences(marked):
    corpus = split_text(Text([marked.replace("¦", "")]))
    assert [sentence.text for sentence in corpus] == [sentence.strip() for sentence in marked.split("¦")]


@given(st.lists(st.lists(PIECES | st.text(max_size=2), max_size=25).map("".join), max_size=4))
def test_no_character_is_lost_or_moved_to_another_segment(segments):
    corpus = split_text(Text(segments), Rules({"zum": ["zu", "dem"]}))
    assert corpus.segment_count == len(segments)
    assert all(map(len, corpus))
    for index, segment in enumerate(segments):
        tokens = [token.form for sentence in corpus.segment(index) for token in sentence.tokens()]
        assert "".join(tokens) == "".join(clean(segment).replace(BREAK, "").split())
        assert all(start < end for start, end in corpus.spans(index))


@given(st.lists(PIECES | st.sampled_from(["É", "ệ", "한글", "が", "≠", "à"]), max_size=25).map("".join))
def test_decomposed_accents_split_alike_and_are_kept(segment):
    rules = Rules({"à": ["a", "a"]})
    whole, apart = (split_text(Text([unicodedata.normalize(form, segment)]), rules) for form in ("NFC", "NFD"))
    assert [unicodedata.normalize("NFD", form) for form in whole.form.strings()] == apart.form.strings()
    assert [unicodedata.normalize("NFD", sentence.text) for sentence in whole] == [one.text for one in apart]


# Quadratic work on any of these would hang the suite.
@pytest.mark.parametrize(
    "piece", ["a", "1", "a.", "a-", "a@", "1,", "'", "'a ", "www.", "!", ". ", '。"', ") ", "中", "🇳"]
)
def test_a_very_long_line_is_split_into_bounded_sentences(piece):
    corpus = split_text(Text([piece * 30_000]))
    assert "".join(corpus.form.strings()) == piece.strip() * 30_000
    assert np.diff(corpus.sentence_offsets).max() <= MAX_RAW_SENTENCE


def test_a_run_on_sentence_is_cut_at_its_best_pause():
    corpus = split_text(Text(["a " * 80 + "; " + "b, " * 50]))
    assert corpus[0].text.endswith("a ;")


def test_expansions_make_multiword_tokens():
    sentence = split_text(Text(["Zum Haus, zum."]), Rules({"zum": ["zu", "dem"]}))[0]
    assert [word.form for word in sentence] == ["Zu", "dem", "Haus", ",", "zu", "dem", "."]
    assert sentence.text == "Zum Haus, zum."


def test_tokenized_text_is_split_on_spaces_alone():
    corpus = split_on_spaces(Text(["a.b  c . D", ""]))
    assert (corpus.form.strings(), corpus.segment_offsets.tolist()) == (["a.b", "c", ".", "D"], [0, 1, 1])
