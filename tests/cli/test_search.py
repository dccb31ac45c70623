import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from support import corpus_of, run_annoport

import annoport
from annoport.corpus import Links, ParallelText
from annoport.runtime import Runtime
from annoport.workflows.search import load_index
from annoport.workspace import Folder

OBJECTS = "pattern { V -[obj]-> O }"
MADE_ACTIVE = "pattern { E@en -[aux:pass]-> *; E ~ V } without { V -[aux]-> * }"


@pytest.fixture
def folder(tmp_path):
    dutch = corpus_of("Men/PRON/2/nsubj ziet/VERB/0/root 日本\x1b/PROPN/2/obj", "wordt/AUX/2/aux gezien/VERB/0/root")
    english = corpus_of(*["Japan/PROPN/3/nsubj:pass is/AUX/3/aux:pass seen/VERB/0/root"] * 2)
    text = ParallelText(english, dutch, np.arange(2), np.arange(2))
    source = SimpleNamespace(name="en", text=text, links=Links.of_pairs([[(0, 2), (2, 1)], [(1, 0), (2, 1)]]))
    Folder(tmp_path / "nl").write(replace(dutch, name="nl"), [source], lambda path: path.touch(), "", Runtime(1))
    return tmp_path / "nl"


def test_a_concordance_across_links_leaves_the_folder_as_it_was(folder):
    before = sorted(folder.rglob("*"))
    run = run_annoport("search", folder, MADE_ACTIVE)
    assert [line.split() for line in run.stdout.splitlines()] == [
        ["1", "Men", "[ziet]", "日本\ufffd"],
        ["en", "[seen]", "Japan", "is", "seen"],
    ]
    assert run.stderr == "1 match in 1 sentence.\n"
    assert sorted(folder.rglob("*")) == before


def test_counts(folder):
    run = run_annoport(
        "search", "-", OBJECTS, "--count", "--format", "conllu", stdin=(folder / "corpus.conllu").read_text()
    )
    assert (run.stdout, run.stderr) == ("1\n", "")
    run = run_annoport(
        "search", folder, "pattern { X [upos] }", "--by", "X.upos", "--by", "whether { X ~ * }", "--limit", 1
    )
    assert run.stdout == "count  share  X.upos  whether { X ~ * }\n    2  40.0%  VERB    Yes\n"
    assert "5 matches in 4 groups" in run.stderr


def test_a_slip_is_shown_before_the_corpus_is_read():
    run = run_annoport("search", "missing.conllu", "pattern { V -[obj] O }")
    assert run.returncode == 1
    assert run.stderr.splitlines()[1:] == ["  pattern { V -[obj] O }", " " * 19 + "^"]


def test_files_in_and_out(folder, tmp_path):
    (tmp_path / "active.req").write_bytes(f"\ufeff% Passives\r\n{MADE_ACTIVE}\r\n".encode())
    index = load_index(folder)
    for name in "out.json", "out.tsv", "out.conllu.gz":
        assert annoport.search(index, str(tmp_path / "active.req"), tmp_path / name).count == 1
    assert json.loads((tmp_path / "out.json").read_text())["matches"][0]["translations"] == {"en": "Japan is seen"}
    header = (tmp_path / "out.tsv").read_text().splitlines()[0]
    assert header == "sent_id\tleft\tmatch\tright\tE.id\tE.form\tV.id\tV.form\ttext\ttext@en"
    assert annoport.read(tmp_path / "out.conllu.gz").word_count == 3


def test_refusals(folder, tmp_path):
    for corpus, request, output, keys, words in [
        (folder, OBJECTS, folder / "corpus.conllu", (), "also an input"),
        (folder, OBJECTS, tmp_path / "out.xlsx", (), "choose from tsv, conllu, json"),
        (folder, OBJECTS, tmp_path / "out.conllu", "V.form", "choose from tsv, json"),
        (folder / "corpus.conllu", MADE_ACTIVE, None, (), "only a `transfer` folder has sources"),
        (folder, " ", None, (), "is empty"),
    ]:
        with pytest.raises(annoport.AnnoportError, match=words):
            annoport.search(corpus, request, output, by=keys)
