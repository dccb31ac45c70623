"""Each page's examples run in order, in an empty folder that gets a stand-in for each input that they name."""

import ast
import inspect
import os
import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from doc_examples import PAGES, arguments_of, check_usage, examples_of, words_of
from review_support import TREE, edit
from stand_ins import Stock
from typer.testing import CliRunner

import annoport
from annoport.cli import app
from annoport.web import review as serve
from annoport.workflows.reviewing import Review
from annoport.workflows.reviewing.edits import Accept

# Only the options of these are checked.
NOT_RUN = {
    r"sentence-transformers/|hf:|stanza:|spacy:|udpipe:": "needs a download",
    r"command:apertium|openai:": "needs another program or a paid service",
    r"SLURMCluster|tcp://|tls://": "needs a cluster",
    r"--install-completion": "changes the shell's settings; see test_completion.py",
}
# These need what one of those would have made.
AFTER_THOSE = {"annoport annotate estonian/model.annoport news.txt"}
_OUTPUT_OPTIONS = {"-o", "--save", "--sides", ">"}
_WRITING_FOLDERS = {"annoport.transfer", "annoport.bootstrap"}


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    return Stock(tmp_path_factory.mktemp("stock"))


@pytest.fixture(autouse=True)
def reviewer(monkeypatch):
    """In place of the server, which runs until it is stopped: a person who accepts a few sentences."""

    def review(path, **options):
        inspect.signature(serve).bind(path, **options)
        with Review(path) as opened:
            for segment in range(10):
                edit(opened, segment, Accept(TREE))

    monkeypatch.setattr(annoport, "review", review)


def run_command(line, stock):
    words = words_of(line)
    inputs = [word.removeprefix("mt:") for before, word in pairwise(words) if before not in _OUTPUT_OPTIONS]
    stock.provide(inputs, Path.cwd())
    if words[1:] == arguments_of(line):
        result = CliRunner().invoke(app, words[1:], catch_exceptions=False)
        assert result.exit_code == 0, result.output
    else:
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        subprocess.run(["bash", "-o", "pipefail", "-c", line], env=os.environ | {"PATH": path}, check=True)


def run_python(code, names, stock):
    nodes = list(ast.walk(ast.parse(code)))
    jobs = (node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) in _WRITING_FOLDERS)
    outputs = [output for job in jobs for output in job.args[2:]]
    constants = (node.value for node in nodes if isinstance(node, ast.Constant) and node not in outputs)
    stock.provide([value for value in constants if isinstance(value, str)], Path.cwd())
    exec(code, names)


def check_calls(code):
    for call in ast.walk(ast.parse(code)):
        if isinstance(call, ast.Call) and re.fullmatch(r"annoport[\w.]+", name := ast.unparse(call.func)):
            inspect.signature(eval(name)).bind(*call.args, **{keyword.arg: None for keyword in call.keywords})


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples_of(page))], ids=lambda page: page.name)
def test_the_examples_run(page, stock, tmp_path, monkeypatch, subtests):
    monkeypatch.chdir(tmp_path)
    names = {"annoport": annoport}
    for text, is_python in examples_of(page):
        with subtests.test(text.partition("\n")[0]):
            if text in AFTER_THOSE or any(re.search(pattern, text) for pattern in NOT_RUN):
                (check_calls if is_python else check_usage)(text)
            elif is_python:
                run_python(text, names, stock)
            else:
                run_command(text, stock)
