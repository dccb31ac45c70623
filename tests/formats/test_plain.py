import pytest
from hypothesis import given
from hypothesis import strategies as st

from annoport import AnnoportError, InputError, Text, read, write
from annoport.formats import format_of, plain

SEGMENT = st.text(st.characters(exclude_categories=["Cs", "Cc"], exclude_characters="\ufeff")).map(str.strip)


@pytest.mark.parametrize("name", ["a.txt", "a.tsv", "a.TXT.gz", "a.tsv.xz"])
@given(segments=st.lists(SEGMENT, max_size=5))
def test_any_text_is_read_back(tmp_path_factory, name, segments):
    keys = [f"GEN 1:{verse}" for verse in range(len(segments))]
    write(Text(segments, keys), path := tmp_path_factory.getbasetemp() / name)
    text = read(path)
    assert (text.segments, text.keys) == (segments, keys if ".tsv" in name else None)


@pytest.mark.parametrize(
    "lines",
    [
        ['a 1\tHe said "no", twice.', "a 2\tYes, he did."],
        [' a  1 \t He said "no", twice.\t', "\t", "a\xa02\tYes, he did.", ""],
        ['"a 1"\t"He said ""no"", twice."', '"a 2"\t"Yes, he did."'],
        ['a 1\t"He said ""no"", twice."', 'a 2\t"Yes, he did."'],
    ],
)
def test_keyed_text_as_editors_and_spreadsheets_save_it(lines):
    assert plain.parse_keyed(lines, "t") == Text(['He said "no", twice.', "Yes, he did."], ["a 1", "a 2"], "t")


def test_quoted_speech_keeps_its_marks():
    assert plain.parse_keyed(['1\t"Go."', '2\t"No."'], "t").segments == ['"Go."', '"No."']


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["a\tx", "b y"], "line 2: expected a key, a tab"),
        (["a\tx\ty"], "line 1: found more than two columns"),
        (["a\tx", "", "a\ty"], "line 3: the key 'a' is also on line 1"),
        (["In the beginning God created\tGEN 1:1", "地是空虚混沌。\tGEN 1:2"], "first column holds text"),
    ],
)
def test_malformed_keyed_text_is_refused(lines, message):
    with pytest.raises(InputError, match=message):
        plain.parse_keyed(lines, "t")


@pytest.mark.parametrize(
    ("lines", "format"),
    [
        (["# text = a", "1" + "\t_" * 9], "conllu"),
        ([f"GEN 1:{verse}\tSome text." for verse in range(3)], "tsv"),
        (["Ana\tB-PER", "sings\tO", "", "Yes\tO"], "conll"),
    ],
)
def test_another_format_is_not_taken_for_plain_text(lines, format):
    with pytest.raises(InputError, match=f"--format {format}$"):
        plain.parse_lines(lines, "t")


def test_the_extension_picks_the_format():
    assert [format_of(name) for name in ("a.CoNLLU.gz", "corpus.en", "-", "a.gz")] == ["conllu", "txt", "txt", "txt"]
    assert format_of("a.csv", "tsv") == "tsv"
    for name, format in [("a.docx", None), ("a.links", None), ("a.txt", "word")]:
        with pytest.raises(AnnoportError, match="conllu"):
            format_of(name, format)
