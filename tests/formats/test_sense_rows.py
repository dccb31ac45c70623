import pytest

from annoport import InputError
from annoport.formats.sense_rows import SenseRow, parse, render
from annoport.runtime import Problems

ROWS = [SenseRow("bank", "river", 2, '" the bank "'), SenseRow("bank", "_", 0, "bank it")]


def test_rows_read_back_with_their_confidence():
    rows = [*ROWS, SenseRow("bank", "money", 1, "a bank", 0.75)]
    assert parse("".join(render(rows, confidence=True)).splitlines(), "rows") == rows


def test_a_spreadsheet_gives_the_same_rows():
    lines = ["Lemma\tSense\tIndex\tTokens", 'bank\triver\t2.0\t""" the bank """\t', "\t\t\t", " bank \t\t0\tbank it"]
    assert parse(lines, "rows") == ROWS


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bank,river,0,bank", "with tabs between"),
        ("bank\triver\t-1\tbank", "no whole number"),
        ("bank\triver\t1\tbank", "count from 0"),
        ("bank\triver\t0\tbank\tit", "no confidence"),
    ],
)
def test_bad_rows_are_refused_by_line(line, message):
    with pytest.raises(InputError, match=f"rows, line 2: .*{message}"):
        parse(["", line], "rows")


@pytest.mark.parametrize("separator", "\t;,")
def test_a_header_names_the_columns_and_ends_the_titles(separator):
    lines = [
        "My senses",
        "",
        "Tokens|Remarks|Sense|Lemma|Word",
        '""" the bank """|seen|river|bank|2',
        "bank it|||bank|0",
    ]
    lines[2:] = [line.replace("|", separator) for line in lines[2:]]
    with pytest.raises(InputError, match="line 4: the word index 'seen'"):
        parse(lines, "rows")
    assert parse([line.replace("Word", "Index") for line in lines], "rows") == ROWS


def test_a_bad_row_can_be_skipped():
    assert parse(["bank", "bank;_;0;bank it", "bank;_;9;it"], "rows", problems := Problems(lenient=True)) == ROWS[1:]
    assert [error.line for error in problems.found] == [1, 3]
