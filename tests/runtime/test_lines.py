import gzip
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annoport.runtime import InputError, Problems, lines, read_lines, write_text
from annoport.runtime.lines import stream_lines

LINES = st.lists(st.text("aé𐐷 \u2028\x85", max_size=5), max_size=8)


@given(LINES, st.sampled_from(["\n", "\r\n"]), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.integers(1, 9))
def test_the_lines_are_the_same_wherever_the_blocks_end(tmp_path_factory, written, end, encoding, block):
    path = tmp_path_factory.getbasetemp() / "lines.txt"
    text = "".join(line + end for line in written)
    path.write_bytes((text.removesuffix(end) if block % 2 and all(written[-1:]) else text).encode(encoding))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "_BLOCK", block)
        encoding = encoding.removesuffix("-sig")
        assert read_lines(path, encoding) == list(stream_lines(path, encoding)) == written


def test_carriage_returns_alone_end_the_lines_of_a_file_of_many_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "_BLOCK", 5)
    (path := tmp_path / "a.txt").write_bytes(b"a\rbcd\r\ref\rg\r\n")
    assert read_lines(path) == ["a", "bcd", "", "ef", "g"]


def test_bad_bytes_stop_a_lenient_reader_unless_it_lists_them(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "_BLOCK", 4)
    (path := tmp_path / "a.txt").write_bytes(b"a\ncaf\xe9\nb\n\0\n\xc3")
    with pytest.raises(InputError, match="line 2: byte 0xe9"):
        read_lines(path, problems=Problems(lenient=True))
    problems = Problems(lenient=True, bad_bytes=True)
    assert read_lines(path, problems=problems) == ["a", "caf\ufffd", "b", "\ufffd", "\ufffd"]
    assert [error.line for error in problems.found] == [2, 4, 5]


@pytest.mark.parametrize("read", [read_lines, lambda path: list(stream_lines(path))])
@pytest.mark.parametrize(
    ("limit", "name", "text", "message"),
    [
        ("MAX_LINE", "a.txt", "a\n" + "b" * 1001, "line 2: this line has more than 1,000 characters"),
        ("MAX_BLANK_LINES", "a.txt", ("a" + "\n" * 50) * 40, "more than 1,000 blank lines"),
        ("MAX_MARKS", "a.txt", "a\nb" + "\u0301" * 2001, "line 2: one letter has more than 1,000 accents"),
        ("FREE_EXPANSION", "a.txt.gz", "a\n" * 500_000, "unpacks to more than 200 times its size"),
    ],
    ids=["line", "blanks", "marks", "bomb"],
)
def test_limits_are_refused_by_name(tmp_path, monkeypatch, read, limit, name, text, message):
    monkeypatch.setattr(lines, "_BLOCK", 100)
    monkeypatch.setattr(lines, limit, 1000)
    write_text(tmp_path / name, [text])
    with pytest.raises(InputError, match=re.escape(message)):
        read(tmp_path / name)


def test_a_stream_is_lazy_and_has_no_limit_on_its_size(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "_BLOCK", 4)
    monkeypatch.setattr(lines, "MAX_BYTES", 4)
    (path := tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"a\nb\nc\nd\n\xff"))
    stream = stream_lines(path)
    assert [next(stream) for _ in "abcd"] == [*"abcd"]
    with pytest.raises(InputError, match="line 5"):
        next(stream)


def test_a_sentence_in_place_of_a_name_gets_advice():
    with pytest.raises(InputError, match="list of strings"):
        read_lines("The dog sleeps.")
    with pytest.raises(InputError, match="check its name"):
        read_lines("my text.txt")
