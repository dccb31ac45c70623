import os
import signal
import subprocess
import sys

import pytest
from full_disk import full_disk

from annoport.runtime import InputError, atomic_path, refuse_to_overwrite, write_text
from annoport.runtime.files import written_together

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX locks and links")


def contents(folder):
    return {file.name: file.read_text() for file in folder.iterdir()}


def test_files_written_together_come_all_or_not_at_all(tmp_path):
    def write_both(first, second):
        with written_together():
            write_text(tmp_path / "a", [first])
            write_text(tmp_path / "b", [second])

    write_both("old", "old")
    with pytest.raises(InputError, match="b: cannot be written"), full_disk(100):
        write_both("new", "new" * 100)
    assert contents(tmp_path) == {"a": "old", "b": "old"}
    write_both("new", "new")
    assert contents(tmp_path) == {"a": "new", "b": "new"}


def test_the_litter_of_a_killed_writer_is_cleared_and_a_live_ones_is_not(tmp_path):
    script = "from annoport.runtime import atomic_path\nwith atomic_path('a'): input('ready\\n')"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    (tmp_path / ".annoport-notes.part").write_text("mine")
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, **pipes) as writer:
        writer.stdout.readline()
        write_text(tmp_path / "b", ["b"])
        assert len(contents(tmp_path)) == 3
        writer.kill()
    write_text(tmp_path / "b", ["b"])
    assert contents(tmp_path) == {".annoport-notes.part": "mine", "b": "b"}


def test_what_another_computer_writes_is_never_taken_for_litter(tmp_path):
    script = """
import os, socket
socket.gethostname = lambda: "another computer"
from annoport.runtime import atomic_path
with atomic_path("a"):
    os._exit(0)
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    write_text(tmp_path / "b", ["b"])
    assert len(contents(tmp_path)) == 2


def test_a_signal_between_slow_renamings_leaves_no_old_file_beside_a_new_one(tmp_path):
    script = """
import os, pathlib, signal, time
from annoport.cli.stopping import stop_at_signals
from annoport.runtime.files import write_text, written_together

def replace_slowly(source, target):
    os.replace(source, target)
    if target.name == "a":
        signal.raise_signal(signal.SIGTERM)
        time.sleep(0.6)

pathlib.Path.replace = replace_slowly
stop_at_signals()
with written_together():
    write_text("a", ["new"])
    write_text("b", ["new"])
"""
    (tmp_path / "b").write_text("old")
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=False).returncode == -signal.SIGTERM
    assert contents(tmp_path) == {"a": "new", "b": "new"}


def test_a_private_file_is_private_while_it_is_written(tmp_path):
    (path := tmp_path / "a").touch(0o600)
    with atomic_path(path) as temporary:
        assert temporary.stat().st_mode & 0o077 == 0


def test_half_a_character_is_named(tmp_path):
    with pytest.raises(InputError, match="half a character"):
        write_text(tmp_path / "a", ["\ud800"])
    assert not contents(tmp_path)


def test_an_input_is_known_under_any_name(tmp_path):
    (books := tmp_path / "books").mkdir()
    (book := books / "GEN.usfm").touch()
    (tmp_path / "soft").symlink_to(book)
    (tmp_path / "hard").hardlink_to(book)
    for output in book, tmp_path / "soft", tmp_path / "hard", books / ".." / "books" / "GEN.usfm":
        for source in book, tmp_path / "soft", books:
            with pytest.raises(InputError, match="input"):
                refuse_to_overwrite(output, [source])
    refuse_to_overwrite([books / "new.conllu", None, os.devnull, os.devnull], [books, "x" * 5000])
    with pytest.raises(InputError, match="two results"):
        refuse_to_overwrite([books / "new", tmp_path / "books" / "." / "new"], [])
