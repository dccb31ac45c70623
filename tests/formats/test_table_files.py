"""Workbooks, TMX and JSON Lines, and what holds for every format of table."""

import datetime
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annoport import AnnoportError, InputError, Text, read, write
from annoport.runtime import Problems
from annoport.workflows.inputs import Reader

CHARACTER = st.characters(exclude_categories=["Cs", "Cc", "Cn", "Zl", "Zp"]) | st.sampled_from("\"',;=+-@<>&\\ ")
SEGMENT = st.text(CHARACTER, max_size=12).map(str.strip)
TMX = """<?xml version="1.0" encoding="{}"?>
<!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header/><body>
<tu><note>no text</note><tuv xml:lang="en-US"><prop type="x">no</prop>
<seg>A <bpt i="1">&lt;b></bpt><hi>café</hi><ept i="1">&lt;/b></ept> &amp;<![CDATA[ <more>]]></seg></tuv>
<tuv xml:lang="DE"><seg>Eins<ph>&lt;br/></ph>zwei<ph/>.</seg></tuv></tu>
<tu><tuv lang="en-GB"><seg>Two
  lines</seg></tuv></tu>
</body></tmx>"""


def segments(path, columns):
    first, rest = Reader(columns=columns).read_all(path)
    return [text.segments for text in (first, *rest)]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("name", ["t.csv", "t.tsv", "t.xlsx", "t.tmx", "t.jsonl.gz"])
@settings(max_examples=25)
@given(rows=st.lists(st.tuples(SEGMENT, SEGMENT), min_size=1, max_size=4))
def test_any_table_is_read_back(tmp_path_factory, name, rows):
    keys = [f"-{number} a" for number in range(len(rows))]
    texts = [
        Text(list(own), keys, language) for own, language in zip(zip(*rows, strict=True), ("en", "id"), strict=True)
    ]
    write(texts, path := tmp_path_factory.getbasetemp() / name)
    first, rest = Reader(columns="en,id").read_all(path)
    assert [(text.segments, text.keys) for text in (first, *rest)] == [(text.segments, keys) for text in texts]


def test_no_spreadsheet_computes_a_cell(tmp_path):
    text = Text(["=1+1", "@a", "<r>x</r>"])
    for name in ("t.csv", "t.xlsx", "again.xlsx"):
        write(text, tmp_path / name)
        assert read(tmp_path / name).segments == text.segments
    assert '"\'=1+1"' in (tmp_path / "t.csv").read_text(encoding="utf-8")
    assert {cell.data_type for cell in openpyxl.load_workbook(tmp_path / "t.xlsx").active["B"]} == {"s"}
    assert (tmp_path / "t.xlsx").read_bytes() == (tmp_path / "again.xlsx").read_bytes()


def test_keys_that_a_spreadsheet_took_for_numbers_times_and_dates(tmp_path):
    keys = [7.0, 1.5, datetime.time(1, 2), datetime.timedelta(hours=25, minutes=13), datetime.datetime(2024, 3, 1)]
    path = workbook(tmp_path / "t.xlsx", a=[["Title"], [], ["id", "en"], *([key, datetime.time(9, 5)] for key in keys)])
    text = read(path)
    assert (text.keys, set(text.segments), text.line_of(0)) == (["7", "1.5", "1:2", "25:13", "2024-03-01"], {"9:05"}, 4)


def test_the_sheet_is_the_one_with_the_columns_unless_it_is_named(tmp_path):
    sheets = {"cover": [["About"]], "old": [["en", "fr"], ["a", "b"]], "new": [["en", "de"], ["c", "d"], ["#NAME?"]]}
    path = workbook(tmp_path / "t.xlsx", **sheets)
    assert segments(path, "en,fr") == [["a"], ["b"]]
    assert segments(path, "de") == segments(path, "2,sheet=NEW") == [["d", ""]]
    with pytest.raises(InputError, match="line 3: a cell holds the error #NAME"):
        segments(path, "en,de")
    with pytest.raises(InputError, match=r"no sheet 'x'; it has .*'old', 'new'"):
        segments(path, "en,sheet=x")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda xml: b'<!DOCTYPE a [<!ENTITY e "x">]>' + xml.replace(b"<v>1<", b"<v>&e;<"), "EntitiesForbidden"),
        (lambda xml: xml + b" " * 2**26, "unpacks to more than 64 MiB"),
        (lambda xml: xml[:-40], "no readable workbook"),
    ],
)
def test_a_bad_workbook_is_refused(tmp_path, change, message):
    with (
        zipfile.ZipFile(workbook(tmp_path / "good.xlsx", a=[[1, "One."]])) as good,
        zipfile.ZipFile(tmp_path / "bad.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bad,
    ):
        for part in good.namelist():
            bad.writestr(part, change(good.read(part)) if "sheet2" in part else good.read(part))
    with pytest.raises(InputError, match=message):
        read(tmp_path / "bad.xlsx")


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "windows-1252"])
def test_tmx_gives_text_without_codes(tmp_path, encoding):
    (path := tmp_path / "t.tmx").write_bytes(TMX.format(encoding).encode(encoding))
    assert segments(path, "en,de") == [["A café & <more>", "Two lines"], ["Eins zwei.", ""]]
    assert segments(path, "en_gb") == [["", "Two lines"]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('SYSTEM "tmx14.dtd"', '[<!ENTITY a "b">]', "line 2: has the XML entity 'a'"),
        ('SYSTEM "tmx14.dtd"', '[<!ENTITY a SYSTEM "other.txt">]', "line 2: has the XML entity 'a'"),
        ("&amp;", "&nbsp;", "line 5: has the XML entity 'nbsp'"),
        ("</body></tmx>", "", "line 9: is not well-formed"),
        ("<tmx ", "<xliff ", "is not TMX"),
        ('"DE"', '"en-GB"', "columns 1 and 2 answer to the same name"),
        ('"DE"', '"en-US"', "line 4: this unit has two texts"),
    ],
)
def test_bad_tmx_is_refused(tmp_path, old, new, message):
    (path := tmp_path / "t.tmx").write_bytes(TMX.format("UTF-8").replace(old, new).encode())
    with pytest.raises(AnnoportError, match=message):
        segments(path, "en")


def test_json_lines_nested_and_flat(tmp_path):
    lines = '{"id": 7, "translation": {"en": "a", "de": "x"}, "tags": []}\n\n{"de": null, "en": "b\\nc", "id": "8"}\n'
    (path := tmp_path / "t.jsonl").write_text(lines)
    assert segments(path, "en,de") == [["a", "b c"], ["x", ""]]
    assert read(path, column="en").keys == ["7", "8"]


@pytest.mark.parametrize(
    "bad", ['{"en": "b"', "[1]", '{"en": ["b"]}', '{"en": "\\ud800"}', pytest.param("[" * 10**5, id="deep")]
)
def test_a_bad_json_line_is_refused_or_skipped(tmp_path, bad):
    (path := tmp_path / "t.jsonl").write_text(f'{{"en": "a"}}\n{bad}\n{{"en": "c"}}')
    with pytest.raises(InputError, match="line 2"):
        read(path)
    assert read(path, problems=Problems(lenient=True)).segments == ["a", "", "c"]


def test_json_lines_may_list_each_rows_languages(tmp_path):
    row = '{{"translations": {{"language": [{}], "translation": [{}]}}}}\n'.format
    (path := tmp_path / "t.jsonl").write_text(row('"de", "en", "en"', '"Ja.", "Yes.", "Aye."') + row('"en"', '"No."'))
    assert segments(path, "en,de") == [["Yes.", "No."], ["Ja.", ""]]
    path.write_text(row('"en"', '"No."') + row('"de", "en"', '"Yes."'))
    with pytest.raises(InputError, match="line 2"):
        segments(path, "en")
