"""How the process of a command ends: by a signal, a closed pipe or a full disk."""

import os
import signal
import subprocess
import sys

import pytest
from full_disk import full_disk
from support import run_annoport

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

# It is in the middle of a file, has a child, and never comes back to Python by itself.
STUCK = """
import ctypes, os, signal, subprocess, sys, typer
from annoport.cli.running import run
from annoport.runtime import atomic_path
from annoport.runtime.leftovers import if_stopped

def stuck():
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    with atomic_path("out.txt") as temporary, if_stopped(child.kill):
        temporary.write_text("half")
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGTERM])
        print("ready", flush=True)
        ctypes.CDLL(None).sleep(600)

app = typer.Typer()
app.command()(stuck)
run(app)
"""
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
CONVERT = [sys.executable, "-m", "annoport", "convert", "in.conllu", "-"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in.conllu").write_text("1\tword\t_\t_\t_\t_\t_\t_\t_\t_\n\n" * 5000)
    (tmp_path / "out.txt").write_text("old")
    return tmp_path


def is_untouched(folder):
    return (folder / "out.txt").read_text() == "old" and len(list(folder.iterdir())) == 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_native_code_and_leaves_nothing(folder, number):
    with subprocess.Popen([sys.executable, "-c", STUCK], cwd=folder, **PIPES) as process:
        process.stdout.readline()
        process.send_signal(number)
        # The pipes close only when the child has ended too.
        assert process.communicate(timeout=120) == ("", "Stopped.\n")
    assert process.returncode == -number and is_untouched(folder)


def test_a_closed_pipe_ends_quietly(folder):
    with subprocess.Popen(CONVERT, cwd=folder, **PIPES) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == ""


def test_a_full_disk_is_one_message(folder):
    with full_disk(1000):
        run = run_annoport("convert", "in.conllu", "out.txt", cwd=folder)
    assert (run.returncode, run.stderr) == (1, "error: out.txt: cannot be written: File too large\n")
    assert is_untouched(folder)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")  # noqa: PTH110
def test_a_full_standard_output_is_one_message(folder):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        run = subprocess.run(CONVERT, cwd=folder, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (run.returncode, run.stderr) == (1, "error: No space left on device\n")


def test_a_file_given_as_standard_input_is_an_input(folder):
    with (folder / "out.txt").open() as given:
        run = subprocess.run([*CONVERT[:4], "-", "out.txt"], cwd=folder, stdin=given, check=False, **PIPES)
    assert "is also an input" in run.stderr and is_untouched(folder)
