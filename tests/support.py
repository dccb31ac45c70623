"""Helpers that several test modules share."""

import lzma
import subprocess
import sys
from pathlib import Path

import pytest

from annoport.formats import conllu

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"


def shared_file(name):
    """The path of a development data file. The test is skipped where the data is absent."""
    path = SHARED / f"{name}.xz"
    if not path.exists():
        pytest.skip("the development data is not here")
    return path


def shared_text(name):
    return lzma.decompress(shared_file(name).read_bytes()).decode()


def parse_conllu(text):
    return conllu.parse(text.splitlines(), "test.conllu")


def run_annoport(*arguments, cwd=None, stdin=None):
    command = [sys.executable, "-m", "annoport", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, input=stdin or "", capture_output=True, encoding="utf-8", check=False)
