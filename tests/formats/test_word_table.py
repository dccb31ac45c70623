import pytest

from annoport import InputError
from annoport.formats.word_table import read_word_table


def rows_of(text, tmp_path):
    (tmp_path / "list").write_text(text, encoding="utf-8")
    return [row[:2] for row in read_word_table(tmp_path / "list", "utf-8", "zum\tzu dem")]


@pytest.mark.parametrize("line", ["Zum\tzu dem", "zum zu dem", "zum,zu,dem", 'zum;"zu dem"', "zum\tzu\tdem\t"])
def test_ways_to_type_a_line(line, tmp_path):
    assert rows_of(f"\ufeff# a comment\r\n\r\n{line}\r\n", tmp_path) == [("zum", ["zu", "dem"])]


@pytest.mark.parametrize("line", [",\tPUNCT", ", PUNCT", '",",PUNCT'])
def test_a_comma_can_be_listed(line, tmp_path):
    assert rows_of(line, tmp_path) == [(",", ["PUNCT"])]


@pytest.mark.parametrize("line", ["zum", "zum\tzu dem\tdative"])
def test_a_missing_or_further_column_is_refused(line, tmp_path):
    with pytest.raises(InputError, match="line 2"):
        rows_of(f"im\tin dem\n{line}\n", tmp_path)


def test_a_header_and_its_titles_are_no_rows(tmp_path):
    assert rows_of("German contractions\n\nToken;Words\nim;in dem\n", tmp_path) == [("im", ["in", "dem"])]


@pytest.mark.parametrize("separator", "\t;,")
def test_a_title_that_ends_in_a_separator_is_no_rule(separator, tmp_path):
    with pytest.raises(InputError, match=r"line 1.*title"):
        rows_of(f"Rules for German{separator}\nim{separator}in dem\n", tmp_path)
    assert len(rows_of(f"zum zu dem{separator}\nim in dem{separator}\n", tmp_path)) == 2
