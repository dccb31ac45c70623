import shutil
from itertools import count
from pathlib import Path

import pytest
from full_disk import full_disk
from support import corpus_of

from annoport.corpus import Links
from annoport.pairing import pair
from annoport.runtime import InputError, Runtime
from annoport.workspace import read_folder
from annoport.workspace.folder import Folder, StoredSource


def write(folder, word, sources):
    corpus = corpus_of(f"{word}/X/0/root")
    linked = [StoredSource(f"{word}{n}", pair(corpus, corpus), Links.of_pairs([[(0, 0)]])) for n in range(sources)]
    Folder(folder).write(corpus, linked, lambda path: path.write_text(word), word * 1000, Runtime(1))


def runs_in(folder):
    """The word of the run that each part is from."""
    corpus, sources = read_folder(folder)
    words = [corpus.form[0], *(source.text.source.form[0] for source in sources)]
    files = [(folder / name).read_text()[:3] for name in ("model.annoport", "report.html")]
    return {*words, *files, *(source.name[:3] for source in sources)}, len(list(folder.glob("sources/*")))


def killed_copies(tmp_path, monkeypatch):
    """The folder as a kill would leave it before each renaming or removal."""
    write(folder := tmp_path / "folder", "old", 2)
    copies, numbers = [], count()

    def watched(operation):
        def copy_first(*arguments, **options):
            copies.append(Path(shutil.copytree(folder, tmp_path / str(next(numbers)))))
            return operation(*arguments, **options)

        return copy_first

    with monkeypatch.context() as patch:
        for name in ("replace", "rename", "unlink"):
            patch.setattr(Path, name, watched(getattr(Path, name)))
        write(folder, "new", 1)
    return copies


def test_a_kill_at_any_step_leaves_one_whole_run(tmp_path, monkeypatch):
    copies = killed_copies(tmp_path, monkeypatch)
    found = list(map(runs_in, copies))
    old, new = found.count(({"old"}, 4)), found.count(({"new"}, 2))
    assert min(old, new) > 5 and old + new == len(found)
    for copy in copies:
        write(copy, "end", 1)
        assert runs_in(copy) == ({"end"}, 2) and not list(copy.rglob(".*"))


def test_an_edit_made_after_a_kill_is_not_overwritten(tmp_path, monkeypatch):
    copy = next(copy for copy in killed_copies(tmp_path, monkeypatch) if (copy / ".annoport-incoming").exists())
    (copy / "corpus.conllu").write_text("mine")
    with pytest.raises(InputError, match="has been edited"):
        read_folder(copy)
    assert (copy / "corpus.conllu").read_text() == "mine"


def test_a_full_disk_leaves_the_earlier_run(tmp_path):
    write(tmp_path, "old", 1)
    with pytest.raises(InputError, match="cannot be written"), full_disk(2500):
        write(tmp_path, "new", 1)
    assert runs_in(tmp_path) == ({"old"}, 2) and not list(tmp_path.rglob(".*"))


def test_a_users_own_hidden_folder_is_left_alone(tmp_path):
    (mine := tmp_path / ".incoming" / "download").parent.mkdir()
    mine.write_text("mine")
    with pytest.raises(InputError, match="name a folder that `transfer` wrote"):
        read_folder(tmp_path)
    write(tmp_path, "new", 1)
    assert runs_in(tmp_path) == ({"new"}, 2) and mine.read_text() == "mine"
