"""Counts of what occurs with each verb, and the features that are made of them."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy import linalg, sparse

from ...corpus import Column
from ...runtime.arrays import Floats, Ints

Features: TypeAlias = dict[str, Floats]
"""Columns by name, with a value for each listed verb. NaN stands where there was nothing to count."""
Sparse: TypeAlias = Any

_MOST_SHARES = 40
_MOST_WORDS = 300
_AXES = 30
_LANDMARKS = 1500  # The commonest verbs, among which the axes are found.


class Tally(NamedTuple):
    """`pooling`, in the methods, says how much each owner counts for each listed verb: (verbs, owners)."""

    counts: Sparse  # (owners, values)
    values: Sequence[str]

    @classmethod
    def of(cls, owner: Ints, owners: int, values: Column, weights: Floats | float = 1.0) -> "Tally":
        """Count each value for its owner. Unknown values are passed over."""
        counts = sparse.csr_array((values.known * 1.0 * weights, (owner, values.codes)), (owners, len(values.table)))
        counts.eliminate_zeros()
        return cls(counts, values.table)

    def shares(self, group: str, pooling: Sparse, totals: Floats | None = None) -> Features:
        """The commonest values, as shares of `totals` or else of all values."""
        pooled = pooling @ self.counts
        totals = pooled.sum(1) if totals is None else totals
        shares = divided(pooled, totals)
        return self._columns(group, shares, shares.sum(0), _MOST_SHARES, totals > 0)

    def typical(self, group: str, pooling: Sparse) -> Features:
        """The values that are likelier with a verb than with owners at large, weighted by how much.

        A value that only one listed verb has could not relate it to another, and is left out.
        """
        pooled = pooling @ self.counts
        weights = _associations(pooled, self.counts.sum(0))
        squares = weights * weights
        in_common = (weights.sum(0) ** 2 - squares.sum(0)) * ((weights > 0).sum(0) > 1)
        return self._columns(group, squares, in_common, _MOST_WORDS, pooled.sum(1) > 0)

    def _columns(self, group: str, matrix: Sparse, merit: Floats, most: int, known: Floats) -> Features:
        chosen = sorted(np.flatnonzero(merit > 0).tolist(), key=lambda code: (-merit[code], self.values[code]))[:most]
        columns = np.where(known[:, None], matrix[:, chosen].toarray(), np.nan).T
        return {f"{group}:{self.values[code]}": column for code, column in zip(chosen, columns, strict=True)}


def axes(group: str, counts: Sparse, names: Sequence[str], frequency: Floats, pooling: Sparse) -> Features:
    """Each listed verb's place along the main ways in which all verbs' counts differ (latent semantic analysis).

    That relates two verbs which share no context but keep similar company. An axis is named by the verbs at its ends.
    """
    landmarks = np.argsort(-frequency, kind="stable")[: min(_LANDMARKS, np.count_nonzero(frequency))]
    if len(landmarks) < 2:
        return {}
    counts = counts @ sparse.diags_array(((counts > 0).sum(0) > 1) * 1.0)
    background = counts.sum(0)
    known, listed = _associations(counts[landmarks], background), _associations(pooling @ counts, background)
    wanted = max(len(landmarks) - _AXES, 0), len(landmarks) - 1
    strengths, directions = linalg.eigh((known @ known.T).toarray(), subset_by_index=wanted)
    directions = directions[:, strengths > 1e-6] / np.sqrt(strengths[strengths > 1e-6])
    directions *= np.sign(directions[np.abs(directions).argmax(0), np.arange(directions.shape[1])])
    places = listed @ (known.T @ directions)
    places *= share_of(np.ones(len(places)), np.linalg.norm(places, axis=1))[:, None]
    features = {}
    for number, (direction, column) in enumerate(zip(directions.T[::-1], places.T[::-1], strict=True), 1):
        ranked = [names[owner] for owner in landmarks[np.argsort(-direction, kind="stable")]]
        features[f"{group}:{number} {'/'.join(ranked[:2])} vs {'/'.join(ranked[:-3:-1])}"] = column
    return features


def selection(verbs: Sequence[str], table: Sequence[str]) -> Sparse:
    """The pooling under which each verb has just the owner of its own name, if there is one."""
    code = Column.encode(verbs).indices_in(table)
    return sparse.csr_array(((code > 0) * 1.0, (np.arange(len(verbs)), code.clip(0))), (len(verbs), len(table)))


def share_of(part: Floats, whole: Floats) -> Floats:
    return np.divide(part, whole, out=np.full(len(whole), np.nan), where=whole > 0)


def divided(matrix: Sparse, totals: Floats) -> Sparse:
    return sparse.diags_array(np.nan_to_num(share_of(np.ones(len(totals)), totals))) @ matrix


def _associations(counts: Sparse, background: Floats) -> Sparse:
    """Positive pointwise mutual information, in rows of unit length."""
    weights = divided(counts, counts.sum(1)).tocsr()
    weights.eliminate_zeros()
    # Flattening the background keeps rare values from looking typical.
    expected = background[weights.indices] ** 0.75 / (background**0.75).sum()
    weights.data = np.log(weights.data / expected).clip(0)
    return divided(weights, np.sqrt((weights * weights).sum(1))).tocsr()
