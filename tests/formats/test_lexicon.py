import pytest

from annoport.formats.lexicon import parse_word_list


@pytest.mark.parametrize(
    "lines",
    [
        ['"ice\tcream"\tijs', 'dog\t"hond\t"'],
        ["Words, Dutch,", "target,source", "ijs,ice cream", "hond,dog"],
        ["My words", "Note;Source;Target", "cold;ice cream;ijs", ";dog;hond"],
        ["key,en,nl", "1,ice cream,ijs", "2,dog,hond"],
    ],
)
def test_word_lists_as_spreadsheets_save_them(lines):
    assert parse_word_list(lines, "list") == [("ice cream", "ijs"), ("dog", "hond")]


def test_words_that_look_like_markup_stay_entries():
    entries = [("key", "sleutel"), ('"', '"'), ("dog", "hond")]
    assert parse_word_list([f"{source}\t{target}\tnote" for source, target in entries], "list") == entries
