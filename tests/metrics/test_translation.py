import random
from collections import Counter
from types import SimpleNamespace

import jiwer
import pytest
import sacrebleu
from nltk.stem.snowball import SnowballStemmer
from nltk.translate.meteor_score import meteor_score
from nltk.translate.nist_score import corpus_nist
from scipy.stats import binomtest

from annoport import AnnoportError, Text, score

WORDS = ["the", "cat", "cats", "Sat", "sat", "walked", "walking", "on", "a", "mat", "dog", "quickly"]


def garbled(lines, seed, rate=0.3):
    choose = random.Random(seed)

    def change(word):
        return choose.choices(WORDS, k=choose.choice([0, 0, 1, 2])) if choose.random() < rate else [word]

    return [" ".join(new for word in line.split() for new in change(word)) for line in lines]


REFERENCE = [" ".join(random.Random(seed).choices(WORDS, k=6 + seed % 7)) for seed in range(30)]
SYSTEM = garbled(REFERENCE, 1)


def values(*texts, **options):
    return {name: row.value for name, row in score("translation", *texts, **options).items()}


@pytest.mark.parametrize("lowercase", [False, True])
def test_sacrebleus_metrics_with_two_references(lowercase):
    references = [REFERENCE, garbled(REFERENCE, 2)]
    scores = score("translation", REFERENCE, SYSTEM, references=references[1:], lowercase=lowercase)
    theirs = sacrebleu.BLEU(lowercase=lowercase), sacrebleu.CHRF(lowercase=lowercase), sacrebleu.TER()
    for name, metric in zip(("BLEU", "chrF", "TER"), theirs, strict=True):
        assert scores[name].value == pytest.approx(metric.corpus_score(SYSTEM, references).score)
        assert scores[name].signature == str(metric.get_signature())
    assert all(row.interval[0] < row.value < row.interval[1] for row in scores.values())


def test_nist_wer_and_per_equal_other_implementations():
    found = values(REFERENCE, SYSTEM, metrics=["nist", "wer", "per"])
    references, outputs = ([line.split() for line in text] for text in (REFERENCE, SYSTEM))
    assert found["NIST"] == pytest.approx(corpus_nist([[words] for words in references], outputs))
    assert found["WER"] == pytest.approx(100 * jiwer.wer(REFERENCE, SYSTEM))
    bags = zip(map(Counter, references), map(Counter, outputs), strict=True)
    errors = sum(max((ours - theirs).total(), (theirs - ours).total()) for ours, theirs in bags)
    assert found["PER"] == pytest.approx(100 * errors / sum(map(len, references)))


@pytest.mark.parametrize("seed", range(12))
def test_meteor_equals_nltks_without_synonyms(seed):
    choose = random.Random(seed)
    words = ["cats", "sat", "walked", "on", "the", "mat", "dogs", "quickly"]
    references = [choose.sample(words, 6), words]
    output = [{"cats": "cat", "walked": "Walking"}.get(word, word) for word in words if choose.random() < 0.8]
    no_synonyms = SimpleNamespace(synsets=lambda word: [])
    expected = meteor_score(references, output, stemmer=SnowballStemmer("english"), wordnet=no_synonyms)
    first, second, line = ([" ".join(own)] for own in (*references, output))
    assert values(first, line, references=[second], metrics="meteor")["METEOR"] == pytest.approx(100 * expected)


def test_meteor_keeps_runs_together_where_words_repeat():
    found = values(["the cat sat on the mat"], ["on the mat the cat sat"], metrics="meteor", stemmer="none")
    assert found["METEOR"] == pytest.approx(100 * (1 - 0.5 * (2 / 6) ** 3))


def test_the_nearest_reference_counts_and_a_blank_one_does_not():
    found = values(["a b c d", "e f g h"], ["a b", "x"], references=[["a b x", ""]], metrics="wer")
    assert found["WER"] == pytest.approx(100 * 5 / 7)


def test_randomization_agrees_with_the_sign_test_where_that_is_exact():
    system, baseline = ["a"] * 14 + ["b"] * 6, ["b"] * 14 + ["a"] * 6
    row = score("translation", ["a"] * 20, system, baseline=baseline, metrics="wer")["WER"]
    assert (row.value, row.baseline) == (30, 70)
    assert row.p_value == pytest.approx(binomtest(14, 20).pvalue, abs=0.01)


def test_a_better_system_is_significant_and_an_equal_one_is_not():
    for row in score("translation", REFERENCE, SYSTEM, baseline=garbled(REFERENCE, 3, 0.9)).values():
        assert row.p_value < 0.001
        assert row.difference_interval[0] * row.difference_interval[1] > 0
    same = score("translation", REFERENCE, SYSTEM, baseline=SYSTEM, metrics="bleu")["BLEU"]
    assert (same.p_value, same.difference_interval) == (1, (0, 0))


@pytest.mark.parametrize(("line", "name"), [("我喜欢猫。", "zh"), ("猫が好きです", "char"), ("ฉันรักแมว", "char")])
def test_scripts_without_spaces_are_split(line, name):
    row = score("translation", [line], [line], metrics="bleu")["BLEU"]
    assert f"tok:{name}" in row.signature
    assert row.value == pytest.approx(100)


def test_keys_pair_and_empty_output_scores_nothing():
    assert values(Text(["a", "b"], ["x", "y"]), Text(["b", "a"], ["y", "x"]), metrics="wer") == {"WER": 0}
    assert values(["a b"], [""]) == {"BLEU": 0, "chrF": 0, "TER": 100, "NIST": 0, "METEOR": 0, "WER": 100, "PER": 100}


@pytest.mark.parametrize(
    ("gold", "system", "options", "message"),
    [
        (["a"], ["a", "b"], {}, "has 2 lines but the reference has 1"),
        ([], [], {}, "no text"),
        (["a"], ["a " * 2001], {}, "line 1: has more than 2000 words"),
        (["a"], ["a"], {"tokenizer": "flores200"}, "not a tokenizer"),
        (["a"], ["a"], {"stemmer": "klingon"}, "not a stemmer"),
        (Text(["a"], ["x"]), Text(["a"], ["y"]), {}, "lacks the key 'x'"),
    ],
)
def test_bad_input_is_refused(gold, system, options, message):
    with pytest.raises(AnnoportError, match=message):
        score("translation", gold, system, **options)


def test_decomposed_accents_are_equal():
    scores = score("translation", ["el niño comió más pan"], ["el nin\u0303o comio\u0301 ma\u0301s pan"])
    assert (round(scores["BLEU"].value), scores["WER"].value) == (100, 0)
