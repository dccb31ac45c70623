import pytest

from annoport import InputError
from annoport.formats.gazetteer import Name, read_gazetteer


def test_translations_and_types_are_optional(tmp_path):
    file = tmp_path / "names.tsv"
    file.write_bytes(
        "Name\tTranslation\r\n# A\r\n北京\tBeijing\tlocation\r\n\r\n李白\t_\tPER\r\n纽约\t New  York\t".encode()
    )
    assert read_gazetteer(file) == [Name("北京", "Beijing", "LOC"), Name("李白", "", "PER"), Name("纽约", "New York")]


@pytest.mark.parametrize(
    ("text", "message"),
    [("Roma,Rome", "line 1: expected a name"), ("Roma\tLOC", "wrong column"), ("\n", "no names")],
)
def test_bad_lists_are_refused(tmp_path, text, message):
    (tmp_path / "names.tsv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_gazetteer(tmp_path / "names.tsv")


def test_a_quoted_tab_parts_no_columns(tmp_path):
    (tmp_path / "names.tsv").write_text('"New\tYork"\tNueva York\n')
    assert read_gazetteer(tmp_path / "names.tsv") == [Name("New York", "Nueva York")]
