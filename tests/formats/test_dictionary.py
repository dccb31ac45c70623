import pytest

from annoport import InputError
from annoport.formats import lexicon
from annoport.formats.dictionary import read_dictionary

CEDICT = """# CC-CEDICT
#! version=1
畫 画 [hua4] /to draw (a line); to paint sth/picture/CL:幅[fu2]/
畫 画 [hua4] /(fig.) to draw up/
融 融 [rong2] /to melt/
貓 猫 [mao1] /cat/
"""


def read(tmp_path, text):
    (tmp_path / "words").write_text(text, "utf-8")
    return read_dictionary(tmp_path / "words")


def test_cedict_gives_verbal_meanings_in_both_scripts_with_their_shares(tmp_path):
    drawing = [(english, ("畫", "画"), 0.25) for english in ("draw", "paint", "draw up")]
    assert read(tmp_path, CEDICT).translations == [*drawing, ("melt", ("融",), 1)]


def test_a_broken_cedict_line_is_named(tmp_path):
    with pytest.raises(InputError, match="line 7: expected an entry"):
        read(tmp_path, CEDICT + "走 走 /to walk/\n")


def test_a_word_lists_meanings_share_a_word(tmp_path):
    found = read(tmp_path, "to Walk\tlaufen\nrun\tlaufen\nrun\tlaufen\n")
    assert found[:2] == ([("walk", ("laufen",), 0.5), ("run", ("laufen",), 0.5)], False)


@pytest.mark.parametrize("resave", [str, lambda text: text.replace("\t", ";").replace(".", ",")])
def test_our_lexicon_keeps_its_probabilities(tmp_path, resave):
    text = "".join(lexicon.render([lexicon.Entry("melted", "schmolz", 3, 0.5, 0.75, 0.9)]))
    assert read(tmp_path, resave(text))[:2] == ([("melted", ("schmolz",), 0.75)], True)
    with pytest.raises(InputError, match="line 3"):
        read(tmp_path, resave(text + "melt\tschmelzen\n"))
