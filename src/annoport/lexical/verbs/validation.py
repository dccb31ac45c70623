"""Repeated cross-validation, the choice of features inside its folds, and the comparison of feature sets."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ...runtime.arrays import Floats, Ints
from .learners import Examples, Learner

_INNER_FOLDS = 5


@dataclass(frozen=True)
class Accuracy:
    features: str
    accuracy: float
    standard_error: float  # Over the repeats, as in the paper: how much the choice of folds matters.
    verb_error: float  # The standard error over the verbs: how much other verbs might differ.
    repeats: list[float]


@dataclass(frozen=True)
class Difference:
    first: str
    second: str
    difference: float
    p_value: float  # Of the Tukey-Kramer test.


@dataclass(frozen=True)
class Evaluation:
    """The results of telling some classes apart, with each set of features."""

    classes: list[str]
    verbs: int
    baseline: float  # The share of the largest class.
    accuracies: list[Accuracy]
    anova_p_value: float | None
    differences: list[Difference]


def folds_of(labels: Ints, folds: int, random: np.random.Generator) -> Iterator[tuple[Ints, Ints]]:
    """The training and test examples of each fold. The classes are spread evenly."""
    shuffled = random.permutation(len(labels))
    order = shuffled[np.argsort(labels[shuffled], kind="stable")]
    for fold in range(min(folds, len(labels))):
        yield np.setdiff1d(order, order[fold::folds]), order[fold::folds]


def cross_validated(learner: Learner, examples: Examples, folds: int, seed: Sequence[int], select: bool) -> Floats:
    """The probabilities of each example's classes, from the other folds alone."""
    found = np.zeros((len(examples.rows), len(examples.classes)))
    for training, test in folds_of(examples.labels, folds, np.random.default_rng(seed)):
        known = examples.take(training)
        own = selected(learner, known, seed) if select else learner
        found[test] = own.probabilities(known, examples.rows[test])
    return found


def selected(learner: Learner, known: Examples, seed: Sequence[int]) -> Learner:
    """The learner on some of its groups, added one by one while cross-validation on these examples improves."""

    def narrowed(names: list[str]) -> Learner:
        return type(learner)(learner.table, {name: learner.groups[name] for name in names})

    def right(names: list[str]) -> int:
        found = cross_validated(narrowed(names), known, _INNER_FOLDS, seed, select=False)
        return int((found.argmax(1) == known.labels).sum())

    if len(known.rows) < _INNER_FOLDS:  # Too few to choose by.
        return learner
    chosen, best = list[str](), -1
    while trials := [(right([*chosen, name]), name) for name in learner.groups if name not in chosen]:
        score, name = max(trials, key=lambda trial: trial[0])
        if score <= best:
            break
        chosen, best = [*chosen, name], score
    return narrowed(chosen)


def evaluation_of(examples: Examples, outcomes: Mapping[str, Sequence[Floats]]) -> Evaluation:
    """Sum up each feature set's probabilities, of which there is an array for each repeat."""
    accuracies = []
    for name, repeats in outcomes.items():
        right = np.array(repeats).argmax(2) == examples.labels
        by_repeat, by_verb = right.mean(1), right.mean(0)
        accuracies.append(Accuracy(name, float(right.mean()), _error(by_repeat), _error(by_verb), by_repeat.tolist()))
    baseline = float(np.bincount(examples.labels).max() / len(examples.labels))
    return Evaluation(list(examples.classes), len(examples.labels), baseline, accuracies, *_compared(accuracies))


def _error(values: Floats) -> float:
    return float(values.std(ddof=1) / np.sqrt(len(values)))


def _compared(accuracies: list[Accuracy]) -> tuple[float | None, list[Difference]]:
    """One-way analysis of variance over the repeats, and its post-tests."""
    if len(accuracies) < 2:
        return None, []
    from scipy import stats

    samples = [own.repeats for own in accuracies]
    if np.ptp(samples, axis=1).any():
        overall, p_values = stats.f_oneway(*samples).pvalue, stats.tukey_hsd(*samples).pvalue
    else:  # With no variance at all, any difference is certain.
        p_values = np.equal.outer(*[[sample[0] for sample in samples]] * 2)
        overall = p_values.all()
    return float(overall), [
        Difference(first.features, second.features, first.accuracy - second.accuracy, float(p_values[i, j]))
        for (i, first), (j, second) in combinations(enumerate(accuracies), 2)
    ]
