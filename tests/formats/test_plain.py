import pytest
from hypothesis import given
from hypothesis import strategies as st

from annoport import AnnoportError, InputError, Text, read, write
from annoport.formats import format_of, plain

SEGMENT = st.text(st.characters(exclude_categories=["Cs", "Cc"], exclude_characters="\ufeff")).map(str.strip)


@pytest.mark.parametrize("name", ["a.txt", "a.tsv", "a.TXT.gz", "a.tsv.xz"])
@given(segments=st.lists(SEGMENT.filter(lambda segment: '""' not in segment), max_size=5))
def test_any_text_is_read_back(tmp_path_factory, name, segments):
    keys = [f"GEN 1:{verse}" for verse in range(len(segments))]
    write(Text(segments, keys), path := tmp_path_factory.getbasetemp() / name)
    text = read(path)
    assert (text.segments, text.keys) == (segments, keys if ".tsv" in name else None)


@pytest.mark.parametrize(
    ("lines", "format"),
    [
        (["# text = a", "1" + "\t_" * 9], "conllu"),
        ([f"GEN 1:{verse}\tSome text." for verse in range(3)], "tsv"),
        (["A Bible", "verse\ttext", *(f"GEN 1:{verse}\tSome text." for verse in range(3))], "tsv"),
        ([f"1SA 1:{verse} Some text." for verse in range(3)], "tsv"),
        (["Ana\tB-PER", "sings\tO", "", "Yes\tO"], "conll"),
        (["Ana NNP B-NP S-PER", "sings VBZ B-VP O", "", "Yes UH O O"], "conll"),
        (["\\id GEN", "\\c 1"], "usfm"),
        (['<?xml version="1.0"?>', '<tmx version="1.4">'], "tmx"),
        (['{"translation": {"en": "Yes."}}'], "jsonl"),
    ],
)
def test_another_format_is_not_taken_for_plain_text(lines, format):
    with pytest.raises(InputError, match=f"--format {format}$"):
        plain.parse_lines(lines, "t")


def test_the_extension_picks_the_format(tmp_path):
    assert [format_of(name) for name in ("a.CoNLLU.gz", "corpus.en", "-", "a.gz")] == ["conllu", "txt", "txt", "txt"]
    assert [format_of(name) for name in ("41MAT.SFM", tmp_path, "a.bio")] == ["usfm", "usfm", "conll"]
    assert format_of("a.csv", "tsv") == "tsv"
    for name, format in [("a.docx", None), ("a.links", None), ("a.txt", "word")]:
        with pytest.raises(AnnoportError, match="conllu"):
            format_of(name, format)
