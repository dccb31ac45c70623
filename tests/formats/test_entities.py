import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import shared_text

from annoport import InputError
from annoport.formats import FORMATS

FORM = st.sampled_from(["#", "_", "1", "New York"]) | st.text(st.characters(categories=["L", "P", "S"]), min_size=1)
SENTENCES = st.lists(st.lists(st.tuples(FORM, st.sampled_from(["O", "_", "B-PER", "I-WORK_OF_ART"])), min_size=1))


def rewritten(text, format):
    return "".join(FORMATS[format].render(FORMATS[format].parse(text.split("\n"), "test")))


@given(SENTENCES)
def test_any_file_is_written_back(sentences):
    conll = "".join("".join(f"{form}\t{tag}\n" for form, tag in rows) + "\n" for rows in sentences)
    iob2 = "".join(
        "# a note\n" + "".join(f"{id_}\t{form}\t{tag}\t-\tx\n" for id_, (form, tag) in enumerate(rows, 1)) + "\n"
        for rows in sentences
    )
    assert (rewritten(conll, "conll"), rewritten(iob2, "iob2")) == (conll, iob2)


@pytest.mark.parametrize("name", ["en_ewt-dev.iob2", "pud-zh.conll"])
def test_real_files_are_written_back(name):
    text = shared_text(f"entities/{name}")
    assert rewritten(text, name.partition(".")[2]).rstrip() == text.rstrip()


def test_a_document_mark_is_not_a_word():
    assert rewritten("-DOCSTART-\tO\n\nAna\tB-PER\n", "conll") == "Ana\tB-PER\n\n"


@pytest.mark.parametrize(
    ("text", "format", "message"),
    [
        ("a\tO\nb O", "conll", "line 2: expected a word, a tab"),
        ("a\tNN\tO", "conll", "line 1: expected a word, a tab"),
        ("a\tS-PER", "conll", "line 1: the tag 'S-PER'"),
        ("1\ta\tO\n3\tb\tO", "iob2", "line 2: expected the ID 2"),
    ],
)
def test_an_error_gives_its_line(text, format, message):
    with pytest.raises(InputError, match=message):
        rewritten(text, format)
