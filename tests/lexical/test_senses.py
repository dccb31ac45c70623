import numpy as np
import pytest
from support import run_annoport

from annoport import InputError, senses
from annoport.learning.features import Items
from annoport.lexical.senses import Contexts, FeatureSet
from annoport.runtime import Runtime

CUES = {"oever": ["rivier", "water", "boot"], "geld": ["rente", "lening", "kluis"], "zetel": ["kussen", "kamer"]}
FILLERS = ["de", "een", "bij", "naast", "oude", "daar", "zonder", "grote"]


def samples(count, seed):
    """The sense of `bank` shows in a word somewhere near it, and that of `slot` in the next word."""
    random, rows = np.random.default_rng(seed), []
    for _ in range(count):
        sense, words = str(random.choice(list(CUES))), random.choice(FILLERS, 6).tolist()
        cue, target = random.choice(6, 2, replace=False).tolist()
        words[cue], words[target] = str(random.choice(CUES[sense])), "bank"
        rows.append(("bank", sense, target, " ".join(words)))
        after = str(random.choice(["van", "op"]))
        rows.append(("Slot", {"van": "einde", "op": "grendel"}[after], 2, f"van op slot {after} {words[0]}"))
    return rows


def hidden(rows):
    return [(lemma, "_", *rest) for lemma, _, *rest in rows]


@pytest.fixture(scope="module")
def model():
    return senses.train(samples(300, 0))


def test_every_voter_learns_both_kinds_of_cue(model):
    rows = senses.apply(model, samples(50, 1))
    gold = np.array([model.senses[row.lemma.lower()].index(row.sense) for row in rows])
    opinions = model.opinions(rows, Runtime(1))
    assert np.exp(opinions).sum(axis=2) == pytest.approx(1, abs=1e-4)
    assert ((opinions.argmax(axis=2) == gold[:, None]).mean(axis=0) > 0.9).all()
    for majority in False, True:
        assert [row.sense for row in senses.apply(model, hidden(samples(50, 1)), majority=majority)] == [
            r.sense for r in rows
        ]


def test_given_senses_and_strange_lemmas_stay(model):
    rows = [("bank", "geld", 1, "rivier bank water"), ("kop", "_", 0, "kop")]
    assert [row.sense for row in senses.apply(model, rows)] == ["geld", "_"]
    assert [row.sense for row in senses.apply(model, rows, overwrite=True)] == ["oever", "_"]
    assert senses.apply(model, []) == []


def test_predictions_are_not_learned_from(model):
    with pytest.raises(InputError, match="no row with a sense"):
        senses.train(senses.apply(model, hidden(samples(3, 1))))


def test_one_sample_is_enough():
    model = senses.train([("bank", "geld", 0, "bank")], annotator=None)
    assert senses.apply(model, [("BANK", "_", 1, "de bank")])[0].sense == "geld"


def test_threads_do_not_change_the_file(tmp_path):
    rows = [(f"{lemma}{number % 40}", *rest) for number, (lemma, *rest) in enumerate(samples(1700, 2))]
    for threads in 1, 2:
        senses.train(rows, tmp_path / f"{threads}.annoport", threads=threads)
    assert (tmp_path / "1.annoport").read_bytes() == (tmp_path / "2.annoport").read_bytes()


def test_english_rows_get_trees():
    rows = [
        ("line", sense, 3, text)
        for sense, text in {"cord": "He cut the line .", "queue": "They joined the line ."}.items()
    ]
    model = senses.train(rows * 3)
    assert model.features.dependents
    assert senses.apply(model, [("line", "_", 3, "She cuts a line")])[0].sense == "cord"


def test_the_features_of_a_span_stay_in_its_sentence_and_outside_it():
    chosen = FeatureSet({"word@-1": 1.0}, {"word@1": 1.0}, [("word@-1", "word@1")], {"word": 1.0}, {}, 5, {})

    def features(words, start, stop):
        contexts = Contexts(
            Items(np.array([0, 1, len(words)]), {"word": np.array(words)}), chosen, np.ones(9, np.float32)
        )
        keys, values = contexts.features(np.array([start]), np.array([stop]))
        return dict(zip(keys[values > 0].tolist(), values[values > 0].tolist(), strict=True))

    assert features([2, 3, 4, 5, 6, 3], 2, 4) == features([7, 3, 8, 6, 3], 2, 3) != features([7, 6, 8, 3, 3], 2, 3)


def test_saved_predictions_are_not_taken_for_gold(tmp_path):
    model = senses.train(samples(60, 0), annotator=None)
    senses.apply(model, samples(20, 1), tmp_path / "out.tsv", overwrite=True)
    with pytest.raises(InputError, match="no row with a sense"):
        senses.train(tmp_path / "out.tsv")


def test_bad_rows_are_skipped_only_if_lenient():
    rows = [*samples(60, 0), ("bank", "geld", 9, "too short")]
    with pytest.raises(InputError, match="line 121"):
        senses.train(rows, annotator=None)
    assert len(senses.apply(senses.train(rows, annotator=None, lenient=True), rows, lenient=True)) == len(rows) - 1


def test_the_commands_print_rows(tmp_path):
    (tmp_path / "rows.tsv").write_text("".join("\t".join(map(str, row)) + "\n" for row in samples(60, 0)))
    assert run_annoport("senses", "train", "rows.tsv", "-o", "model", cwd=tmp_path).returncode == 0
    run = run_annoport("senses", "apply", "model", "-", "--confidence", cwd=tmp_path, stdin="bank\t_\t0\tbank rente\n")
    assert run.stdout.startswith("bank\tgeld\t0\tbank rente\t0.")
