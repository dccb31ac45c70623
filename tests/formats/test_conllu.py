import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SHARED, shared_text

from annoport import InputError, read
from annoport.formats import conllu
from annoport.runtime import Problems

ANY_TEXT = st.text(st.characters(exclude_categories=["Cs", "Cc"]), max_size=5).map(str.strip)
CELL = st.sampled_from(["_", "#", "10 000", "Gloss=a=b|SpaceAfter=No", "a\u2028b", "|"]) | ANY_TEXT.filter(bool)
WORD = "1\ta\t_\t_\t_\t_\t0\t_\t_\t_\n"
REST = "\t_" * 9 + "\n"


@st.composite
def sentences(draw):
    def row(id_, head="_"):
        cells = draw(st.lists(CELL, min_size=8, max_size=8))
        return "\t".join([str(id_), *cells[:5], str(head), *cells[5:]])

    def empty_nodes(word):
        return [row(f"{word}.{node + 1}") for node in range(draw(st.sampled_from([0, 0, 1, 2])))]

    length, covered = draw(st.integers(1, 4)), 0
    lines = [f"#{comment}" for comment in draw(st.lists(CELL, max_size=2))] + empty_nodes(0)
    for word in range(1, length + 1):
        if covered < word < length and draw(st.booleans()):
            covered = draw(st.integers(word + 1, length))
            lines.append(row(f"{word}-{covered}"))
        lines += [row(word, draw(st.just("_") | st.integers(0, length))), *empty_nodes(word)]
    return "\n".join(lines) + "\n\n"


def rewritten(text):
    return "".join(conllu.render(conllu.parse(text.split("\n"), "test")))


@given(st.lists(sentences(), max_size=2).map("".join))
def test_any_file_is_written_back_byte_for_byte(text):
    assert rewritten(text) == text


@given(sentences(), st.integers(0, 200), st.integers(0, 3), st.sampled_from(["", "\t", "\n", "9", "-", ".", "#"]))
def test_a_damaged_file_is_refused_or_keeps_all_its_characters(text, position, length, inserted):
    position %= len(text)
    damaged = text[:position] + inserted + text[position + length :]
    with contextlib.suppress(InputError):
        assert sorted("".join(rewritten(damaged).split())) == sorted("".join(damaged.split()))


@pytest.mark.parametrize("name", ["en_ewt-dev", "wo_wtb-dev", "pud-ar"])
def test_treebanks_are_written_back_byte_for_byte(name):
    text = shared_text(f"treebanks/{name}.conllu")
    assert rewritten(text) == text


@pytest.mark.parametrize("path", sorted(SHARED.glob("conllu-cases/valid/*")), ids=lambda path: path.stem)
def test_the_official_valid_cases_are_written_back(path):
    assert "".join(conllu.render(read(path))).encode() == path.read_bytes()


def test_stray_spaces_and_blank_lines_are_forgiven():
    clean = f"1-2{REST}{WORD}2{REST}\n{WORD}\n"
    assert rewritten("\n" + clean.replace("\n\n", "\n \n\n").replace("_\n", "_ \n").rstrip()) == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WORD.replace("\t", " "), "line 1: expected 10 columns"),
        (f"{WORD}3{REST}", "line 2: expected the ID 2 but found '3'"),
        (WORD + WORD, "line 2: expected the ID 2"),
        (WORD.replace("0", "2"), "line 1: HEAD is '2'"),
        (WORD.replace("0", "-1"), "line 1: HEAD is '-1'"),
        (WORD.replace("0", "9" * 30), "line 1: HEAD is"),
        (WORD.replace("a", ""), "line 1: FORM is empty"),
        (f"1-2\t{REST[2:]}{WORD}2{REST}", "line 1: FORM is empty"),
        (f"1-2{REST}{WORD}", "line 1: .* past the sentence's end"),
        (f"{WORD}1-2{REST}", "line 2: the range 1-2"),
        (f"{WORD}# note\n", "line 2: a comment inside"),
        (f"{WORD}\n# note\n", "line 3: this sentence has no words"),
    ],
)
def test_an_error_gives_its_line(text, message):
    with pytest.raises(InputError, match=message):
        rewritten(text)


def sentence(name, heads="011"):
    rows = (f"{id_}\t{name}\t_\t_\t_\t_\t{head}\t_\t_\t_\n" for id_, head in enumerate(heads, 1))
    return f"# sent_id = {name}\n" + "".join(rows) + "\n"


@pytest.mark.parametrize(
    ("bad", "lines"),
    [
        (sentence("b").replace("2\t", "2 "), [8]),
        (sentence("b").replace("\t", " "), [7]),
        (sentence("b").replace("2\tb", "2\t"), [8]),
        (sentence("b").replace("2\tb", "\n2\tb"), [9]),
        (sentence("b").replace("2\tb", "1\tb"), [8]),
        (sentence("b").replace("2\tb", "2 b").replace("3\tb", "\n3\tb"), [8, 10]),
        (sentence("b", "097"), [8, 9]),
        (sentence("b", "032"), [6]),
        (sentence("b", "001"), [6]),
    ],
)
def test_a_bad_sentence_keeps_its_place_and_its_key(bad, lines):
    problems = Problems(lenient=True)
    corpus = conllu.parse((sentence("a") + bad + sentence("c")).split("\n"), "test", problems)
    assert [corpus.segment_text(index) for index in range(3)] == ["a a a", "", "c c c"]
    assert corpus.keys == ["a", "b", "c"]
    assert [error.line for error in problems.found] == lines


def test_a_title_takes_no_place_and_sentences_that_run_together_take_two():
    text = "My treebank\n\n" + sentence("a")[:-1] + sentence("b") + sentence("c")
    corpus = conllu.parse(text.split("\n"), "test", Problems(lenient=True))
    assert [corpus.segment_text(index) for index in range(corpus.segment_count)] == ["", "", "c c c"]
