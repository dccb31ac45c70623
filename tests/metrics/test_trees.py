import io
import random
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from support import parse_conllu, shared_text
from udtools import udeval

from annoport import Corpus, InputError
from annoport.corpus.layers import erase, fill
from annoport.metrics import score_trees

NAMES = "Tokens Sentences Words UPOS XPOS UFeats AllTags Lemmas UAS LAS CLAS MLAS BLEX"
RELATIONS = ["nsubj", "nsubj:pass", "det", "case", "punct", "obj", "foreign"]
FEATS = ["_", "Case=Nom", "Case=Nom|Typo=Yes", "Typo=Yes"]
GOLD = """\
1\tDogs\tdog\tNOUN\t_\t_\t3\tnsubj\t_\t_
2\toften\toften\tADV\t_\t_\t3\tadvmod\t_\t_
3\tbark\tbark\tVERB\t_\t_\t0\troot\t_\t_
4\t.\t.\tPUNCT\t_\t_\t3\tpunct\t_\t_
"""


def assert_agrees_with_udeval(gold, system):
    official = udeval.evaluate(*(udeval.load_conllu(io.StringIO(text), "file", {}) for text in (gold, system)))
    ours = score_trees(parse_conllu(gold), parse_conllu(system))
    assert " ".join(ours) == NAMES
    for name, score in ours.items():
        theirs = official[name]
        counts = theirs.correct, theirs.gold_total, theirs.system_total
        assert (name, score.correct, score.gold, score.system) == (name, *counts)
        assert (score.precision, score.recall, score.f1) == (theirs.precision, theirs.recall, theirs.f1)
        assert (score.aligned_accuracy or 0) == (theirs.aligned_accuracy or 0)
    return ours


def pieces(items, rate, rng):
    cuts = [0, *(cut for cut in range(1, len(items)) if rng.random() < rate), len(items)]
    return [items[start:stop] for start, stop in pairwise(cuts)]


def random_analysis(text, rng):
    """Few letters and labels, so that two analyses often agree by chance."""
    lines = []
    for tokens in pieces(pieces(text, 0.6, rng), 0.2, rng):
        forms, ranges = [], {}
        for token in tokens:
            if rng.random() < 0.25:
                words = rng.choices(["a", "b", "A", "ab", "a b"], k=rng.randint(2, 3))
                ranges[len(forms) + 1] = f"{len(forms) + 1}-{len(forms) + len(words)}\t{token}" + "\t_" * 8
                forms += words
            else:
                forms.append(" ".join(token) if rng.random() < 0.1 else token)
        for word, form in enumerate(forms, 1):
            head = word - 1 if word < 3 or rng.random() < 0.8 else rng.randrange(1, word)
            options = (["x", "y", "_"], ["NOUN", "VERB"], ["_", "N"], FEATS, [head], RELATIONS)
            labels = [values[0] if rng.random() < 0.6 else rng.choice(values) for values in options]
            lines += [ranges[word]] if word in ranges else []
            lines.append("\t".join(map(str, [word, form, *labels, "_", "_"])))
        lines.append("")
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("seed", range(25))
def test_agrees_with_udeval_on_any_two_analyses(seed):
    rng = random.Random(seed)
    text = "".join(rng.choices("ab", k=rng.choice([3, 30, 600])))
    assert_agrees_with_udeval(random_analysis(text, rng), random_analysis(text, rng))


def perturbed(treebank, rng):
    """Wrong labels and heads, multiword tokens left as tokens of other forms, and sentences run together."""
    sentences = []
    for block in treebank.strip().split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if line[0] != "#" and "." not in line.split("\t")[0]]
        words = [row for row in rows if row[0].isdigit()]
        root = next(row[0] for row in words if row[6] == "0")
        for row in words:
            row[8] = "_"
            for column in (2, 3, 4, 5, 7):
                row[column] = rng.choice(words)[column] if rng.random() < 0.08 else row[column]
            row[6] = root if row[6] != "0" and rng.random() < 0.1 else row[6]
        for row in [row for row in rows if "-" in row[0] and rng.random() < 0.5]:
            first, last = map(int, row[0].split("-"))
            if len(row[1]) > last - first:
                rows.remove(row)
                for word, form in zip(
                    words[first - 1 : last], [*row[1][: last - first], row[1][last - first :]], strict=True
                ):
                    word[1] = form
        if sentences and rng.random() < 0.15:
            shift = int(sentences[-1][-1][0])
            for row in rows:
                row[0] = "-".join(str(int(number) + shift) for number in row[0].split("-"))
                row[6] = row[6] if row[6] == "_" else str(int(row[6]) + shift)
            sentences[-1] += rows
        else:
            sentences.append(rows)
    return "".join("".join("\t".join(row) + "\n" for row in rows) + "\n" for rows in sentences)


@pytest.mark.parametrize("name", ["de_gsd-dev", "wo_wtb-dev", "en_ewt-dev"])
def test_agrees_with_udeval_on_perturbed_treebanks(name):
    gold = "\n\n".join(shared_text(f"treebanks/{name}.conllu").split("\n\n")[:200]) + "\n\n"
    scores = assert_agrees_with_udeval(gold, perturbed(gold, random.Random(0)))
    assert all(0.3 < score.f1 < 1 for score in scores.values())
    low, high = scores["LAS"].f1_interval
    assert scores["LAS"].f1 - 0.03 < low < scores["LAS"].f1 < high < scores["LAS"].f1 + 0.03


def test_an_unknown_system_head_is_wrong_but_spares_annotated_precision():
    gold = parse_conllu(GOLD)
    score = score_trees(gold, replace(gold, head=np.array([3, 1, -1, -1], np.int32)))["LAS"]
    assert (score.f1, score.annotated_precision, score.coverage) == (0.25, 0.5, 0.5)


def test_an_unknown_gold_head_is_not_scored():
    system = parse_conllu(GOLD)
    score = score_trees(replace(system, head=np.array([3, 1, -1, -1], np.int32)), system)["UAS"]
    assert (score.correct, score.gold, score.system) == (1, 2, 2)


def test_marked_layers_get_a_calibration_error():
    gold = parse_conllu(GOLD)
    system = fill(erase(gold, "head"), "head", np.array([3, 1, 0, 3]), np.array([0.9, 0.9, 0.7, 0.7]))
    calibration = score_trees(gold, system).calibration
    assert list(calibration) == ["head"]
    assert calibration["head"].error == pytest.approx((0.4 + 0.3) / 2)
    assert (calibration["head"].accuracy, calibration["head"].words) == (0.75, 4)


def test_accents_and_invisible_characters_do_not_make_another_text():
    scores = score_trees(Corpus.of_words([["cafe\u0301", "so\xadft"]]), Corpus.of_words([["café", "soft"]]))
    assert scores["Words"].f1 == 1


@pytest.mark.parametrize(
    ("system", "message"),
    [
        (GOLD.replace("bark", "bite"), r"line 1: this sentence has 'bite \.' where test.conllu \(line 1\) has 'bark"),
        (GOLD + "\n" + GOLD, "line 6: this sentence has 'Dogs often.* ends"),
        ("", "no words"),
    ],
)
def test_another_text_is_refused(system, message):
    with pytest.raises(InputError, match=message):
        score_trees(parse_conllu(GOLD), parse_conllu(system))
