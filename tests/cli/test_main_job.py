import subprocess
import sys

import pytest
from support import assert_valid_ud, run_annoport

DUTCH = "De hond slaapt in de tuin.\nHet meisje koopt een brood.\n"
ENGLISH = "The dog sleeps in the garden.\nThe girl buys a loaf.\n"


@pytest.fixture
def texts(tmp_path):
    (tmp_path / "nl.txt").write_text(DUTCH)
    (tmp_path / "en.txt").write_text(ENGLISH)
    (tmp_path / "short.txt").write_text("The dog sleeps.\n")
    (tmp_path / "bad.conllu").write_text("1\tdog\t_\n\n")
    (tmp_path / "tags.txt").write_text("hond\tNOUN\nde\tARTICLE\n")
    return tmp_path


def test_the_demo_parses_a_new_sentence_and_its_model_annotates(tmp_path):
    run = run_annoport("demo", "-o", "out", cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    assert "nsubj" in run.stdout
    assert run.stdout.rstrip().endswith("report.html")
    assert_valid_ud(tmp_path / "out" / "corpus.conllu")
    run = run_annoport("annotate", "out/model.annoport", "-", cwd=tmp_path, stdin="El perro come pan.\n")
    rows = [line.split("\t") for line in run.stdout.splitlines() if line[:1].isdigit()]
    assert [row[7] for row in rows] == ["det", "nsubj", "root", "obj", "punct"]


def test_project_train_and_export_follow_one_another(texts):
    for arguments in (
        ("project", "nl.txt", "--from", "en.txt", "-o", "nl.conllu", "--layers", "upos,tree"),
        ("train", "nl.conllu", "-o", "nl.annoport", "--raw", "nl.txt"),
        ("export", "nl.conllu", "-o", "parts", "--shares", "1,0,0"),
    ):
        run = run_annoport(*arguments, "--quiet", cwd=texts)
        assert (run.returncode, run.stdout, run.stderr) == (0, "", "")
    assert (texts / "parts" / "train.conllu").read_text() == (texts / "nl.conllu").read_text()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("nl.txt", "--from", "missing.txt"), ["missing.txt", "no such file"]),
        (("nl.txt", "--from", "short.txt"), ["short.txt has 1", "nl.txt has 2"]),
        (("nl.txt", "--from", "bad.conllu"), ["bad.conllu, line 1", "10 columns"]),
        (("en.txt", "--from", "nl.txt"), ["nl.txt", "not English", "annotate"]),
        (("nl.txt", "--from", "en.txt", "--word-tags", "tags.txt"), ["tags.txt, line 2", "ARTICLE"]),
    ],
)
def test_a_mistake_gets_one_message_and_writes_nothing(texts, arguments, words):
    run = run_annoport("transfer", *arguments, "-o", "out", cwd=texts)
    assert run.returncode == 1
    assert len(run.stderr.splitlines()) == 1
    assert all(word in run.stderr for word in words)
    assert not (texts / "out").exists()


def test_help_imports_nothing_heavy():
    program = "import sys, annoport.cli; sys.exit(bool({'numpy', 'numba', 'scipy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
