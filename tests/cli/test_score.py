import json

import pytest
from support import run_annoport

import annoport

GOLD = "1 Ana _ PROPN _ Number=Sing 2 nsubj _ NER=B-PER\n2 sings _ VERB _ Tense=Pres 0 root _ NER=O\n".replace(
    " ", "\t"
)
SYSTEM = "1 Ana _ NOUN _ Number=Sing _ _ _ NER=B-PER|UposConf=0.60\n2 sings _ VERB _ _ 0 root _ NER=O\n".replace(
    " ", "\t"
)


@pytest.fixture
def folder(tmp_path):
    files = {"gold": GOLD, "system.conllu": SYSTEM, "gold.conll": "Ana\tB-PER\nsings\tO\n", "gold.links": "0-0 1?1\n"}
    for name, content in (files | {"other.conllu": GOLD.replace("Ana", "Eva"), "a.txt": "Ana sings\n"}).items():
        (tmp_path / name).write_text(content)
    return tmp_path


def test_trees_as_tables(folder):
    rows = [
        line.split() for line in run_annoport("score", "trees", "gold", "system.conllu", cwd=folder).stdout.split("\n")
    ]
    assert ["LAS", "50.00", "50.00", "50.00", "50.0-50.0", "50.00", "2", "2"] in rows
    assert ["LAS", "100.00", "50.00"] in rows
    assert ["Left-branching", "100.00", "100.0-100.0"] in rows
    assert ["Right-branching", "0.00", "0.0-0.0"] in rows
    assert ["UPOS", "60.00", "60.00", "0.00", "1"] in rows


@pytest.mark.parametrize(
    ("kind", "gold", "row", "f1"),
    [
        ("trees", "gold", "UPOS", 0.5),
        ("entities", "gold.conll", "PER", 1),
        ("features", "gold", "All", 2 / 3),
        ("number", "gold", "Number", 1),
    ],
)
def test_json_has_the_figures_of_the_function(folder, kind, gold, row, f1):
    printed = json.loads(run_annoport("score", kind, gold, "-", "--json", cwd=folder, stdin=SYSTEM).stdout)
    assert (
        printed[row]["f1"] == annoport.score(kind, folder / gold, annoport.read(folder / "system.conllu"))[row].f1 == f1
    )


def test_links(folder):
    result = run_annoport("score", "links", "gold.links", "-", cwd=folder, stdin="0-0 1-1 2-2\n")
    assert result.stdout.split("\n")[1].split() == ["Links", "66.67", "100.00", "80.00", "25.00", "25.0-25.0"]
    assert annoport.score("links", folder / "gold.links", annoport.Links.of_pairs([[(0, 0)]])).as_dict()["aer"] == 0


def test_arguments_and_tags(folder):
    result = run_annoport("score", "arguments", "gold", "gold", "--relations", "nsubj,obl", cwd=folder)
    assert result.stdout.split("\n")[1].split()[:4] == ["Unlabelled", "100.00", "100.00", "100.00"]
    result = run_annoport("score", "tags", "gold", "system.conllu", "--column", "upos", cwd=folder)
    assert result.stdout.split("\n")[1].split() == ["Many-to-one", "100.00", "100.0-100.0"]


def test_translation_against_a_baseline(folder):
    (folder / "old.txt").write_text("Eva sings\n\n")
    options = "--baseline", "old.txt", "--metrics", "wer,METEOR", "--lowercase"
    lines = run_annoport("score", "translation", "a.txt", "-", *options, cwd=folder, stdin="ana sings").stdout.split(
        "\n"
    )
    assert lines[1].split() == ["WER", "0.00", "0.00-0.00", "50.00", "-50.00", "-50.00", "to", "-50.00", "1.0000"]
    assert "METEOR  nrefs:1|case:lc|tok:13a|stages:exact+stem(english)|synonyms:no" in lines


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["trees", "gold", "other.conllu"], 1, "other.conllu, line 1: this sentence has 'Eva sings' where gold"),
        (["trees", "gold", "a.txt"], 1, "a.txt: is plain text"),
        (["links", "gold.links", "gold"], 1, "gold, line 1: expected links"),
        (["trees", "gold", "gold", "--lowercase"], 1, "`score trees` takes no lowercase"),
        (["translation", "a.txt", "gold.conll", "--metrics", "rouge"], 1, "'rouge' is not a metric"),
        (["words", "gold", "gold"], 2, "'links', 'trees'"),
    ],
)
def test_bad_input_gets_a_message(folder, arguments, status, message):
    result = run_annoport("score", *arguments, cwd=folder)
    assert (result.returncode, result.stdout) == (status, "")
    assert message in result.stderr
