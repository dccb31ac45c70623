import json

import pytest
from support import corpus_of, run_annoport

import annoport

CLASSES = {
    "walk": "motion",
    "march": "motion",
    "jump": "motion",
    "melt": "=change",
    "cool": "=change",
    "burn": "=change",
}
USES = {"motion": "she/PRON/2/nsubj {}ed/VERB/0/root", "=change": "sun/NOUN/2/nsubj {}ed/VERB/0/root it/PRON/2/obj"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("verbs")
    annoport.write(corpus_of(*(USES[label].format(verb) for verb, label in CLASSES.items())), folder / "en.conllu")
    annoport.write(corpus_of("被/ADP 融化/VERB", "走/VERB"), folder / "zh.conllu")
    (folder / "cedict.txt").write_text("融化 融化 [rong2 hua4] /to melt/\n走 走 [zou3] /to walk/\n", "utf-8")
    (folder / "verbs.txt").write_text("\n".join(CLASSES))
    (folder / "labels.tsv").write_text("verb\tclass\nwalk\tmotion\nmarch\tmotion\nmelt\t=change\ncool\t=change\n")
    options = "--corpus", "en.conllu", "--other", "zh.conllu", "--dictionary", "cedict.txt", "-o", "features.tsv"
    result = run_annoport("verbs", "features", "verbs.txt", *options, cwd=folder)
    assert "Not in cedict.txt: 'march'" in result.stderr
    return folder


def run(folder, command, *options):
    return run_annoport("verbs", command, "features.tsv", "--labels", "labels.tsv", *options, cwd=folder)


def test_classify_prints_three_columns_and_reports_rare_verbs(folder):
    result = run(folder, "classify")
    rows = [line.split("\t") for line in result.stdout.splitlines()]
    assert [(verb, label) for verb, label, _ in rows] == [("jump", "motion"), ("burn", "'=change")]
    assert "fewer than 10 times: 'jump', 'burn'" in result.stderr


def test_explain(folder):
    lines = run(folder, "classify", "--explain", "jump", "--features", "TRANS").stdout.splitlines()
    assert lines[1] == "  occurrences: 1, too few to rely on"
    assert lines[2].endswith("TRANS is 0, against 0 in motion and 1 in =change")


def test_evaluate(folder):
    options = "--features", "TRANS", "--features", "ANIM,zh.passive", "--repeats", "2"
    assert "TRANS less ANIM,zh.passive" in run(folder, "evaluate", *options).stdout
    [task] = json.loads(run(folder, "evaluate", "--features", "TRANS", "--json").stdout)
    assert task["accuracies"][0]["repeats"] == [1] * 50


def test_a_language_needs_its_dictionary(folder):
    result = run_annoport("verbs", "features", "verbs.txt", "--corpus", "en.conllu", "--other", "zh.conllu", cwd=folder)
    assert result.returncode == 2
    assert "one --dictionary for each --other" in result.stderr
