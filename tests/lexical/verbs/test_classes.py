import numpy as np
import pytest
from scipy import stats

from annoport import AnnoportError, verbs
from annoport.formats.verb_tables import FeatureTable
from annoport.lexical.verbs.groups import groups_of
from annoport.lexical.verbs.validation import folds_of

RANDOM = np.random.default_rng(0)
TRUTH = {f"v{number}": "abc"[number % 3] for number in range(30)}
KNOWN = dict(list(TRUTH.items())[:24])
SIGNAL = np.tile(np.eye(3), (10, 1)) * 0.7 + RANDOM.random((30, 3)) * 0.1
TABLE = FeatureTable(
    list(TRUTH),
    ["count", "zh.tag:VA", "zh.tag:VC", "zh.tag:VH", "ANIM", "near:x", "near:y", "zh.passive", "zh.count"],
    np.column_stack([np.arange(30, 0, -1) * 3, SIGNAL, RANDOM.random((30, 5))]),
)


@pytest.mark.parametrize("learner", ["ridge", "tree"])
@pytest.mark.parametrize("select", [False, True])
def test_unlabelled_verbs_get_their_class_and_rare_ones_are_marked(learner, select):
    verdicts = verbs.classify(TABLE, KNOWN, learner=learner, select=select)
    assert {verdict.verb: verdict.label for verdict in verdicts} == dict(list(TRUTH.items())[24:])
    assert all(0.7 < verdict.confidence < 1 for verdict in verdicts)
    assert [verdict.rare for verdict in verdicts] == [False] * 3 + [True] * 3


def test_a_class_with_few_examples_is_not_crowded_out():
    known = {verb: label for verb, label in KNOWN.items() if label != "c" or verb == "v2"}
    assert all(verdict.label == TRUTH[verdict.verb] for verdict in verbs.classify(TABLE, known))


def test_a_verb_with_no_values_gets_little_confidence():
    values = np.vstack([TABLE.values, np.full(9, np.nan)])
    [verdict] = verbs.classify(FeatureTable([*TRUTH, "new"], TABLE.columns, values), TRUTH)
    assert verdict.rare
    assert verdict.confidence < 0.5


@pytest.mark.parametrize("learner", ["ridge", "tree"])
def test_an_account_names_the_telling_feature_and_ignores_the_verbs_own_label(learner):
    [verdict] = verbs.classify(TABLE, TRUTH | {"v0": "b"}, explain=["v0"], learner=learner)
    assert verdict.label == "a"
    assert "zh.tag:V" in verdict.reasons[0]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["paper"], ["zh.tag", "ANIM", "zh.passive"]),
        (["en"], ["ANIM", "near"]),
        (["zh.paper"], ["zh.tag", "zh.passive"]),
        (["anim", "near:x"], ["ANIM", "near"]),
    ],
)
def test_features_by_name(names, expected):
    assert list(groups_of(TABLE, names)) == expected


def test_folds_test_each_verb_once_and_spread_the_classes():
    labels = np.arange(30) % 3
    folds = list(folds_of(labels, 10, np.random.default_rng(1)))
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(30))
    assert all(sorted(labels[test]) == [0, 1, 2] and not set(test) & set(training) for training, test in folds)


def test_feature_sets_are_compared_for_each_task():
    tasks = verbs.evaluate(TABLE, TRUTH, feature_sets=[["zh.tag"], ["near"]], pairwise=True, repeats=4)
    assert [task.classes for task in tasks] == [list("abc"), list("ab"), list("ac"), list("bc")]
    signal, noise = tasks[0].accuracies
    assert (signal.accuracy, signal.standard_error, tasks[1].baseline) == (1, 0, 0.5)
    assert noise.standard_error == pytest.approx(stats.sem(noise.repeats))
    # For two sets, the analysis of variance and its post-test are one test.
    assert tasks[0].differences[0].p_value == pytest.approx(tasks[0].anova_p_value, abs=1e-9)
    assert tasks[0].anova_p_value < 0.001


@pytest.mark.parametrize("options", [{}, {"select": True, "folds": 3}])
def test_noise_stays_at_chance_since_labels_are_used_only_inside_the_folds(options):
    columns = [f"noise{group}:{number}" for group in range(12) for number in range(4)]
    table = FeatureTable(list(TRUTH), columns, np.random.default_rng(2).random((30, 48)))
    [task] = verbs.evaluate(table, TRUTH, repeats=2, **options)
    assert task.accuracies[0].accuracy < 0.5


@pytest.mark.parametrize("learner", ["ridge", "tree"])
def test_one_example_of_each_class_is_enough_to_run(learner):
    labels = {"v0": "a", "v1": "b"}
    assert len(verbs.classify(TABLE, labels, learner=learner, select=True)) == 28
    assert verbs.evaluate(TABLE, labels, learner=learner, select=True, repeats=2)[0].verbs == 2


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        ({"v0": "a", "other": "b"}, {}, "fewer than two classes"),
        (KNOWN, {"features": ["CKIP"]}, "choose from all, paper, zh.tag, ANIM"),
        (KNOWN, {"learner": "forest"}, "not a learner"),
    ],
)
def test_bad_requests_are_refused(labels, options, message):
    with pytest.raises(AnnoportError, match=message):
        verbs.classify(TABLE, labels, **options)
