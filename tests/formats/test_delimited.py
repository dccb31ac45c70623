import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annoport import InputError, Text
from annoport.formats import delimited
from annoport.formats.columns import Selection
from annoport.runtime import Problems

EN, DE = ['He said "no", twice.', "Yes; he did.", "Then he left."], ["Er sagte nein, zweimal.", "Ja.", "Dann ging er."]
ROWS = ['"He said ""no"", twice.","Er sagte nein, zweimal."', "Yes; he did.,Ja.", "Then he left.,Dann ging er."]


def texts(lines, columns="en,de", problems=None, parse=delimited.parse_csv):
    selection, problems = Selection.parse(columns), problems or Problems()
    return parse(lines, "t", selection, problems).texts(selection.names, selection.key, problems)


@pytest.mark.parametrize(
    "lines",
    [
        ['a 1\tHe said "no", twice.', "a 2\tYes, he did."],
        [' a  1 \t He said "no", twice.\t', "\t", "a\xa02\tYes, he did.", ""],
        ['"a 1"\t"He said ""no"", twice."', '"a 2"\t"Yes, he did."'],
        ['a 1\t"He said ""no"", twice."', 'a 2\t"Yes, he did."'],
        ['a 1\t"He said ""no"",', 'twice."', "a 2\tYes, he did."],
        ["Nummer\tSatz", 'a 1\tHe said "no", twice.', "a 2\tYes, he did."],
        ["Stories of 2024", 'a 1\tHe said "no", twice.', "a 2\tYes, he did."],
        ["Stories\t", "\t", "id\ttext", 'a 1\tHe said "no", twice.', "id\ttext", "a 2\tYes, he did."],
        ['a 1;"He said ""no"", twice."', "a 2;Yes, he did."],
    ],
)
def test_keyed_text_as_editors_and_spreadsheets_save_it(lines):
    assert delimited.parse_keyed(lines, "t") == Text(['He said "no", twice.', "Yes, he did."], ["a 1", "a 2"], "t")


@pytest.mark.parametrize("segments", [['"Go."', '"No."'], ['"Go', "home", 'now."'], ['"Go," he said.', 'a "" b']])
def test_quoted_speech_keeps_its_marks(segments):
    assert delimited.parse_keyed([f"{key}\t{text}" for key, text in enumerate(segments)], "t").segments == segments


def test_a_spreadsheets_quoting_may_begin_late():
    lines = [*(f"{key}\tYes." for key in range(1500)), '1500\t"Say ""no""."']
    assert delimited.parse_keyed(lines, "t").segments[-1] == 'Say "no".'


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["a\tx", "b y"], "line 2: expected a key, a tab"),
        (["GEN 1:1 x", "GEN 1:2\ty", "GEN 1:3\tz"], "line 1: expected a key, a tab"),
        (["a\tx", "b\tx", "c\tx\ty"], "line 3: expected a key, a tab and the text, but found 3"),
        (["1\tx\ty"], "has the columns 1 '1', 2 'x', 3 'y'; choose with --columns, such as --columns 2,3"),
        (["a\tx", "", "a\ty"], "line 3: the key 'a' is also on line 1"),
        (["In the beginning God created\tAm Anfang", "地是空虚混沌。\tUnd die Erde"], "choose with --columns"),
        (["One line.", "Another."], "use --format txt"),
    ],
)
def test_malformed_keyed_text_is_refused(lines, message):
    with pytest.raises(InputError, match=message):
        delimited.parse_keyed(lines, "t")


@pytest.mark.parametrize("columns", ["en,de", " EN , De", "1,2"])
@pytest.mark.parametrize(
    "lines",
    [
        ["en,de", *ROWS],
        ["sep=,", "en-US,de_DE", *ROWS, ",", ""],
        ["Sentences,", "Exported 2024-01-02,", ",", "en,de", ROWS[0], "", *ROWS[1:]],
        ["en, de", ROWS[0].replace('","', '", "'), '"Yes;', 'he did.",Ja.', ROWS[2]],
        [
            "en;de",
            '"He said ""no"", twice.";Er sagte nein, zweimal.',
            '"Yes; he did.";Ja.',
            "Then he left.;Dann ging er.",
        ],
        ["en\tde", *map("\t".join, zip(EN, DE, strict=True))],
        ["en,de,notes", ROWS[0] + ",check", *ROWS[1:]],
    ],
)
def test_a_table_as_people_save_it(lines, columns):
    assert [(text.segments, text.keys) for text in texts(lines, columns)] == [(EN, None), (DE, None)]


def test_a_first_row_is_a_header_only_if_it_stands_out():
    assert texts(["English,German", *ROWS], "1")[0].segments == EN
    assert texts(ROWS, "1")[0].segments == EN
    assert texts(["house,Haus", "dog,Hund", "cat,Katze"], "1")[0].segments == ["house", "dog", "cat"]
    assert texts(["test,Hello,Hallo", *(f"test,{row}" for row in ROWS)], "2")[0].segments == ["Hello", *EN]
    assert texts([*ROWS, "", "Part Two,Teil Zwei", *ROWS], "1")[0].segments == [*EN, "Part Two", *EN]
    assert texts(["Untranslated.,", *ROWS], "2")[0].segments == ["", *DE]


@pytest.mark.parametrize(
    ("lines", "columns", "keys"),
    [
        (["n,Stelle,en", "1,GEN 1:1,a", "2,GEN 1:2,b"], "en", ["GEN 1:1", "GEN 1:2"]),
        (["Book,Chapter,Verse,Text", "GEN,1,1,a", "GEN,1,2,b"], None, ["GEN 1:1", "GEN 1:2"]),
        (["b,c,v,en", "GEN,1,1,a", "GEN,1,2,b"], "en,key=b+c+v", ["GEN 1:1", "GEN 1:2"]),
        (["id,en", "7.0,a", "9.0,b"], "en", ["7", "9"]),
        ([",en,de", "7,a,x", "9,b,y"], "en", ["7", "9"]),
        (["id,en", "s1,a", "s1,b"], "en,key=none", None),
        (["id,en", "Ini rumah saya.,a", "Itu anjing.,b"], "en", None),
        (["lines,score,en", "1,0.9,a", ",0.1,b"], "en", None),
    ],
)
def test_keys(lines, columns, keys):
    (text,) = texts(lines, columns)
    assert (text.segments, text.keys) == (["a", "b"], keys)


@pytest.mark.parametrize("bad", ['2,"b,y', "2,b,stray,y", "2,b", "1,b,y", ",b,y"])
def test_a_skipped_row_keeps_its_place(bad):
    lines, problems = ["id,en,de", "1,a,x", bad, '3,"c",z'], Problems(lenient=True)
    with pytest.raises(InputError, match="line 3"):
        texts(lines)
    english, german = texts(lines, problems=problems)
    assert (english.segments, german.segments, english.lines) == (["a", "", "c"], ["x", "", "z"], [2, 3, 4])
    assert [error.line for error in problems.found] == [3]


CELL = st.text('ab,;"\t\n \u2028\x85é𝔞', max_size=8).map(lambda cell: f"x{cell}.")


@given(st.lists(st.tuples(CELL, CELL), min_size=1, max_size=5), st.sampled_from(",;"), st.booleans())
def test_whatever_the_csv_module_writes_is_read(rows, separator, quote_all):
    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator, quoting=int(quote_all), lineterminator="\n")
    writer.writerows([("en", "de"), *rows])
    found = zip(*(text.segments for text in texts(file.getvalue().split("\n"))), strict=True)
    assert [[cell.split() for cell in row] for row in found] == [[cell.split() for cell in row] for row in rows]


def test_a_verse_a_line_may_have_a_space_for_the_tab():
    text = delimited.parse_keyed(['GEN 1:1 Light; "good", he said.', "GEN 1:2", "", "1SA 2:3-4  Go."], "t")
    assert text == Text(['Light; "good", he said.', "", "Go."], ["GEN 1:1", "GEN 1:2", "1SA 2:3-4"], "t")


def test_of_two_header_rows_the_one_with_the_names_is_taken():
    first, _ = texts(["ID,Sentence,Sentence", ",en,de", "1,One.,Eins.", "2,Two.,Zwei."])
    assert (first.segments, first.keys) == (["One.", "Two."], ["1", "2"])


def test_settings_among_the_columns_have_any_letter_case():
    assert Selection.parse("en,Sheet=Data,KEY=id") == Selection(["en"], key="id", sheet="Data")


def test_a_first_row_that_may_be_a_title_is_kept_with_a_note():
    english, german = texts(["My stories,", *ROWS], "1,2", problems := Problems())
    assert (english.segments, german.segments) == (["My stories", *EN], ["", *DE])
    assert problems.notes == ["t: 'My stories' is read as text; remove its row if it is a title."]
