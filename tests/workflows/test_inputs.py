from itertools import pairwise

import numpy as np
import pytest

import annoport
from annoport import AnnoportError, Progress
from annoport.corpus.text import short_name
from annoport.workflows.inputs import Reader, listed

FILES = {
    "t.csv": "ref,nl,en,de\nGEN 1:1,Een.,One.,Eins.\nGEN 1:2,Twee.,Two.,Zwei.\n",
    "u.csv": "en,fr\nOne.,Un.\nTwo.,Deux.\n",
    "es.txt": "Uno.\nDos.\n",
    "sw.tsv": "GEN 1:1-2\tMoja. Mbili.\nGEN 1:3\tTatu.\n",
    "bad.csv": "en,de\nOne.,Eins.\nTwo,,Zwei.\n",
    "ner.conllu": "1\tAna\t_\t_\t_\t_\t_\t_\t_\tNER=B-PER|NERConf=0.60\n\n",
}


class Notes(Progress):
    def __init__(self):
        self.said = []

    def note(self, message):
        self.said.append(message)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in FILES.items():
        (tmp_path / name).write_text(content)
    return tmp_path


@pytest.mark.parametrize(
    ("files", "columns", "names"),
    [
        ("t.csv", "nl,en,de", "nl en de"),
        ("t.csv", [3, "2"], "en nl"),
        ("t.csv t.csv", "nl,en", "nl en"),
        ("t.csv t.csv", "nl,en,de", "nl en de"),
        ("es.txt t.csv", "en,de", "es en de"),
        ("es.txt t.csv", "-,en", "es en"),
        ("t.csv es.txt", "nl", "nl es"),
        ("sw.tsv t.csv", "en,de", "sw en de"),
        ("sw.tsv t.csv", "3", "sw en"),
        ("sw.tsv t.csv", "2,3", "sw en"),
        ("sw.tsv t.csv", "en,key=ref", "sw en"),
        ("t.csv sw.tsv", "nl,en", "nl en sw"),
        ("t.csv u.csv", "nl,de,fr", "nl de fr"),
        ("t.csv u.csv", "nl,en,fr", "nl en fr"),
        ("sw.tsv sw.tsv", None, "sw sw"),
    ],
)
def test_columns_go_to_the_tables_in_order(files, columns, names):
    first, rest = Reader(columns=columns).read_all(files.split()[0], files.split()[1:])
    assert " ".join(short_name(text.name) for text in (first, *rest)) == names


@pytest.mark.parametrize(
    ("files", "columns", "message"),
    [
        ("t.csv", None, "has the columns 1 'ref', 2 'nl', 3 'en', 4 'de'; choose with --columns"),
        ("sw.tsv t.csv", "en,fr", "t.csv: has no column 'fr'"),
        ("t.csv u.csv", "nl", "u.csv: has the columns"),
        ("t.csv t.csv", "nl", "a column for each time"),
        ("es.txt", "en", "es.txt: has no columns"),
    ],
)
def test_columns_that_do_not_fit_are_refused(files, columns, message):
    with pytest.raises(AnnoportError, match=message):
        Reader(columns=columns).read_all(files.split()[0], files.split()[1:])


def test_skipped_rows_are_counted_once():
    notes = Notes()
    first, (second,) = Reader(columns="en,de", lenient=True, progress=notes).read_all("bad.csv", ["bad.csv"])
    assert (first.segments, second.segments) == (["One.", ""], ["Eins.", ""])
    assert [note[:36] for note in notes.said] == ["Skipped 1 sentence or row of bad.csv"]


def test_a_table_keeps_all_its_texts_through_every_format(folder):
    names = ["t.csv", "a.xlsx", "a.tmx", "a.jsonl", "a.csv", "a.tsv"]
    for before, after in pairwise(names):
        annoport.convert(before, after)
    assert (folder / "a.tsv").read_text() == FILES["t.csv"].replace(",", "\t").replace("ref", "key")
    with pytest.raises(AnnoportError, match="txt holds one text"):
        annoport.convert("t.csv", "a.txt", columns="nl,en")


def test_texts_are_joined_by_key_and_lose_nothing(folder):
    annoport.convert("t.csv", "a.tsv", translations=["sw.tsv", "es.txt"], columns="en", names=["en", "swh", "es"])
    rows = ["key\ten\tswh\tes", "GEN 1:1-2\tOne. Two.\tMoja. Mbili.\tUno. Dos.", "GEN 1:3\t\tTatu.\t"]
    assert (folder / "a.tsv").read_text().splitlines() == rows


def test_lost_confidence_is_noted():
    annoport.convert("ner.conllu", "a.conll", progress=(notes := Notes()))
    assert "read back as gold" in notes.said[0]


def test_translations_are_scored_from_columns():
    scores = annoport.score("translation", "t.csv", "u.csv", columns="en,en", metrics=["wer"])
    assert [row.value for row in scores.values()] == [0]


def test_a_generator_of_files_can_be_looked_at_twice(folder):
    assert listed(folder.glob("*.txt")) == [folder / "es.txt"]


@pytest.mark.parametrize("text", [{"One.": "Een."}, {"One.", "Two."}, np.array([["One.", "Een."]]), None, 3])
def test_what_is_no_list_of_segments_is_refused(text):
    with pytest.raises(AnnoportError, match=f"a string for each segment, not {type(text).__name__}"):
        Reader().read(text)


def test_a_gap_in_a_list_is_named():
    with pytest.raises(AnnoportError, match="segment 2 is 'nan'"):
        Reader().read(["One.", float("nan")])
