import sqlite3
import zlib
from contextlib import closing

import pytest
from full_disk import full_disk
from review_support import edit, written
from support import corpus_of

from annoport.runtime import InputError
from annoport.workflows.reviewing import Review
from annoport.workflows.reviewing.edits import Label
from annoport.workspace import read_folder


@pytest.fixture
def file(tmp_path):
    file = written(corpus_of("a/X/0/root b/X/1/dep"), tmp_path / "a.conllu")
    with Review(file) as review:
        edit(review, 0, Label(1, "lemma", "first"))
    return file


def test_an_edit_on_a_full_disk_is_refused_and_changes_nothing(file):
    with Review(file) as review:
        with pytest.raises(InputError, match="check the disk"), full_disk(100):
            edit(review, 0, Label(1, "lemma", "lost"))
        edit(review, 0, Label(2, "lemma", "second"))
    assert [word.lemma for word in read_folder(file).corpus[0]] == ["first", "second"]


@pytest.mark.parametrize(
    ("column", "change"),
    [
        ("passage", lambda old: old[:-5]),
        ("passage", lambda old: zlib.compress(zlib.decompress(old).replace(b", 1, [", b", 9, ["))),
        ("statuses", lambda old: old[1:]),
        ("position", lambda old: "x"),
        ("length", lambda old: -1),
    ],
)
def test_a_damaged_correction_is_named(file, column, change):
    with closing(sqlite3.connect(f"{file}.review/corrections.sqlite")) as database, database:
        database.create_function("damaged", 1, change)
        database.execute(f"UPDATE versions SET {column} = damaged({column})")
    with pytest.raises(InputError, match=r"corrections\.sqlite.*restore a copy"):
        read_folder(file)
