"""Folders and files to review, and short ways to edit them."""

import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from toy_language import parallel

import annoport
from annoport.formats.segments import with_sentence_comments
from annoport.workflows.reviewing import Place
from annoport.workspace.passage import passage_of

ENGLISH, TOY = parallel(120)
LINES = [sentence.text for sentence in TOY]
TREE = ("upos", "head", "deprel")


@cache
def _template():
    folder = tempfile.TemporaryDirectory()
    annoport.transfer(LINES, ENGLISH, folder.name, threads=1)
    return folder


def toy_folder(parent):
    """A fresh copy of a transfer to the toy language."""
    return Path(shutil.copytree(_template().name, parent / "toy"))


def written(corpus, path):
    annoport.write(with_sentence_comments(corpus), path)
    return path


def sentence_of(corpus):
    return passage_of(corpus, range(1))[0]


def edit(review, segment, *edits, sentence=0):
    """Make the edits to the sentence as it stands, and return what the last one gave."""
    place = Place(segment, sentence)
    return [review.edit(place, review.sheet(place).revision, one) for one in edits][-1]


def words_at(review, segment, sentence=0):
    return review.sheet(Place(segment, sentence)).sentence.words


@contextmanager
def serving(path):
    """The process of `annoport review`, and its address."""
    command = [sys.executable, "-m", "annoport", "review", str(path), "--port", "0", "--no-browser", "--threads", "1"]
    with subprocess.Popen([*command, "--quiet"], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.kill()
