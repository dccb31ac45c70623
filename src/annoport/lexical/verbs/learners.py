"""Learners for a few dozen labelled verbs. Each is built once for a table, and then fitted to any of its labels."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...formats.verb_tables import FeatureTable
from ...runtime.arrays import Floats, Ints
from .groups import Groups

if TYPE_CHECKING:
    from sklearn.tree import DecisionTreeClassifier

_PENALTY = 8.0  # In units of the typical similarity of two verbs.
_SHARPNESS = np.geomspace(0.1, 30, 60)
_REASONS = 6
_PRUNING = 0.08  # The bits for each training verb that a split must gain.


class Examples(NamedTuple):
    rows: Ints
    labels: Ints  # Indices into `classes`.
    classes: Sequence[str]

    def take(self, chosen: Ints) -> "Examples":
        return Examples(self.rows[chosen], self.labels[chosen], self.classes)


class Learner(ABC):
    def __init__(self, table: FeatureTable, groups: Groups) -> None:
        self.table, self.groups = table, groups

    @abstractmethod
    def probabilities(self, known: Examples, rows: Ints) -> Floats:
        """Learn from the examples, and give (rows, classes)."""

    @abstractmethod
    def reasons(self, known: Examples, row: int, chosen: int, rival: int) -> list[str]:
        """Why a verb gets one class rather than the next best."""


class Ridge(Learner):
    """Ridge regression on all groups, each weighted by how well its similarities follow the training labels."""

    def __init__(self, table: FeatureTable, groups: Groups) -> None:
        super().__init__(table, groups)
        self._blocks = [_scaled(table.values[:, columns]) for columns in groups.values()]

    def probabilities(self, known: Examples, rows: Ints) -> Floats:
        weights, dual, sharpness = self._fit(known)
        return _softmax(sharpness * self._similarity(weights, rows, known.rows) @ dual)

    def reasons(self, known: Examples, row: int, chosen: int, rival: int) -> list[str]:
        weights, dual, _ = self._fit(known)
        pull = dual[:, chosen] - dual[:, rival]
        parts = [w * block[row] * (pull @ block[known.rows]) for w, block in zip(weights, self._blocks, strict=True)]
        by_group = sorted(zip(map(np.sum, parts), self.groups, parts, strict=True), key=lambda entry: -abs(entry[0]))
        reasons = []
        for total, group, own in by_group[:_REASONS]:
            if total:
                column = self.groups[group][int((own * total).argmax())]
                values = self.table.values[:, column]
                means = (
                    f"{_mean(values[known.rows[known.labels == label]]):.2g} in {known.classes[label]}"
                    for label in (chosen, rival)
                )
                value = "unknown" if np.isnan(values[row]) else f"{values[row]:.2g}"
                fact = f"{self.table.columns[column]} is {value}, against {' and '.join(means)}"
                reasons.append(f"{total:+.2f} from {group}: {fact}")
        nearest = np.argsort(-self._similarity(weights, np.array([row]), known.rows)[0], kind="stable")[:3]
        alike = (f"{self.table.verbs[known.rows[own]]} ({known.classes[known.labels[own]]})" for own in nearest)
        return [*reasons, f"most like {', '.join(alike)}"]

    def _similarity(self, weights: Floats, rows: Ints, others: Ints) -> Floats:
        parts = (weight * block[rows] @ block[others].T for weight, block in zip(weights, self._blocks, strict=True))
        return sum(parts, np.zeros((len(rows), len(others))))

    def _fit(self, known: Examples) -> tuple[Floats, Floats, float]:
        """The groups' weights, each example's pull toward each class, and what turns scores into log odds."""
        size, classes = len(known.rows), len(known.classes)
        truth = np.eye(classes)[known.labels]
        centred = truth - truth.mean(0)
        same_class = centred @ centred.T
        weights, kernel = np.zeros(len(self._blocks)), np.zeros((size, size))
        for number, block in enumerate(self._blocks):
            own = block[known.rows] @ block[known.rows].T
            between = own - np.diag(own.diagonal())  # A verb's likeness to itself tells nothing.
            # The floor keeps equal weights where no group follows the labels at all.
            weights[number] = max((between * same_class).sum() / (np.linalg.norm(between) + 1e-12), 1e-9)
            kernel += weights[number] * own
        # How many examples someone thought of is no prior, so each class weighs the same and there is no intercept.
        slack = _PENALTY * (truth @ truth.sum(0)) * classes / size
        inverse = np.linalg.inv(kernel / weights.sum() + np.diag(slack))
        dual = inverse @ (truth - 1 / classes)
        left_out = truth - dual / inverse.diagonal()[:, None]
        # One imagined error keeps a handful of examples from yielding certainty.
        softened = (truth * size + 1 / classes) / (size + 1)
        fit = (softened * np.log(_softmax(_SHARPNESS[:, None, None] * left_out))).sum((1, 2))
        return weights / weights.sum(), dual, _SHARPNESS[fit.argmax()]


class Tree(Learner):
    """A pruned decision tree that splits by information gain."""

    def __init__(self, table: FeatureTable, groups: Groups) -> None:
        super().__init__(table, groups)
        self._columns = [column for columns in groups.values() for column in columns]
        self._values = _filled(table.values[:, self._columns]).astype(np.float32)

    def probabilities(self, known: Examples, rows: Ints) -> Floats:
        tree = self._fit(known).tree_
        counts = np.ones((tree.node_count, len(known.classes)))  # Laplace's rule.
        np.add.at(counts, (tree.apply(self._values[known.rows]), known.labels), 1)
        return (counts / counts.sum(1, keepdims=True))[tree.apply(self._values[rows])]

    def reasons(self, known: Examples, row: int, chosen: int, rival: int) -> list[str]:
        tree = self._fit(known).tree_
        *path, leaf = tree.decision_path(self._values[[row]]).indices
        reasons = []
        for feature, threshold in zip(tree.feature[path], tree.threshold[path], strict=True):
            column, value = self._columns[feature], self._values[row, feature]
            found = "unknown, so taken as the mean, " * bool(np.isnan(self.table.values[row, column])) + f"{value:.3g}"
            side = "above" if value > threshold else "not above"
            reasons.append(f"{self.table.columns[column]} is {found}, {side} {threshold:.3g}")
        there = known.labels[tree.apply(self._values[known.rows]) == leaf]
        return [*reasons, f"{(there == chosen).sum()} of the {len(there)} such verbs are {known.classes[chosen]}"]

    def _fit(self, known: Examples) -> "DecisionTreeClassifier":
        from sklearn.tree import DecisionTreeClassifier

        tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, ccp_alpha=_PRUNING, random_state=0)
        return tree.fit(self._values[known.rows], known.labels, check_input=False)


LEARNERS: dict[str, type[Learner]] = {"ridge": Ridge, "tree": Tree}


def _scaled(values: Floats) -> Floats:
    """A group's values, centred, and scaled so that the products of different rows have a mean square of 1."""
    # Roots of shares keep the largest ones from drowning the rest (Hellinger's distance).
    block = _filled(values if (values < 0).any() else np.sqrt(values))
    block = np.where(np.ptp(block, axis=0) > 0, block - block.mean(0), 0)
    gram = block @ block.T if len(block) < block.shape[1] else block.T @ block
    between = ((gram**2).sum() - ((block**2).sum(1) ** 2).sum()) / len(block) ** 2
    return block / between**0.25 if between > 0 else block


def _mean(values: Floats) -> Floats:
    return np.nansum(values, 0) / np.maximum((~np.isnan(values)).sum(0), 1)


def _filled(values: Floats) -> Floats:
    return np.where(np.isnan(values), _mean(values), values)


def _softmax(scores: Floats) -> Floats:
    odds = np.exp((scores - scores.max(-1, keepdims=True)).clip(-50))
    return odds / odds.sum(-1, keepdims=True)
