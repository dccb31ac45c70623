"""Helpers that several test modules share."""

import lzma
import re
import subprocess
import sys
from importlib import resources
from pathlib import Path

import pytest

from annoport.corpus import Corpus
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


def demo_lines():
    """The English lines of the demo text, and the Spanish ones."""
    folder = resources.files("annoport.workflows") / "demo_text"
    return [(folder / name).read_text("utf-8").splitlines() for name in ("en.txt", "es.txt")]


def parse_conllu(text):
    return conllu.parse(text.splitlines(), "test.conllu")


def run_annoport(*arguments, cwd=None, stdin=None):
    command = [sys.executable, "-m", "annoport", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, input=stdin or "", capture_output=True, encoding="utf-8", check=False)


def is_tree(heads):
    """Whether one-based heads have one root and no cycle."""
    if heads.count(0) != 1 or None in heads:
        return False
    ancestors = [0, *heads]
    for _ in range(len(ancestors).bit_length()):
        ancestors = [ancestors[ancestor] for ancestor in ancestors]
    return not any(ancestors)


def all_trees(corpus):
    return all(is_tree([word.head for word in sentence]) for sentence in corpus)


def bare(corpus):
    return Corpus.of_forms(corpus.form, corpus.sentence_offsets)


def without_marks(draft):
    """The draft as if it were gold."""
    text = re.sub(r"(?<=[\t|])\w+(Conf|From)=[^|\n]*\|?|# confidence = .*\n", "", "".join(conllu.render(draft)))
    return parse_conllu(text.replace("|\n", "\n").replace("\t\n", "\t_\n"))


def corpus_of(*sentences):
    """A corpus from sentences written as `form/UPOS/head/deprel/feats/misc`, with trailing fields left out."""
    lines = []
    for sentence in sentences:
        for number, word in enumerate(sentence.split(), 1):
            form, upos, head, deprel, feats, misc = [*word.split("/"), *"_____"][:6]
            lines.append("\t".join([str(number), form, "_", upos, "_", feats, head, deprel, "_", misc]))
        lines.append("")
    return conllu.parse(lines, "test.conllu")


def assert_valid_ud(path):
    validator = Path(sys.executable).with_name("udvalidate")
    run = subprocess.run([validator, "--lang", "ud", "--level", "2", path], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
