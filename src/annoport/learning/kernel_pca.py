"""Nearest neighbours among kernel principal components (Wu, Su and Carpuat 2004).

The kernel is the square of one plus the cosine. The components are those of a sample of the examples, the landmarks.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..runtime.arrays import Floats, Ints, group_sums
from ..runtime.kernels import kernel
from .examples import Examples
from .naive_bayes import label_prior

_NEIGHBOURS = 15
_LEVELS = 127


class Components(NamedTuple):
    landmarks: Floats  # [features, landmarks]: times an example's values and over its length, the cosines.
    projection: Floats  # [landmarks + 1, components], of the kernel's values and a constant.
    exemplars: Ints  # int8 [exemplars, components]: the directions of the first examples.


def train_components(
    examples: Examples, relevance: Floats, landmarks: int, components: int, exemplars: int
) -> Components:
    """The examples must be in random order. `relevance` is the scale of each feature in the cosine."""
    offsets = examples.offsets[: exemplars + 1]
    features = examples.features[: offsets[-1]]
    values = examples.values[: offsets[-1]] * relevance[features]
    values /= np.repeat(np.sqrt(group_sums(values**2, offsets) + 1e-9), np.diff(offsets))
    rows = sparse.csr_array((values, features, offsets), (len(offsets) - 1, examples.feature_count))
    basis = np.ascontiguousarray(rows[:landmarks].toarray().T)
    gram = (1 + rows @ basis) ** 2
    means = gram[:landmarks].mean(axis=0)
    spread, axes = np.linalg.eigh(gram[:landmarks] - means - means[:, None] + means.mean())
    spread, axes = spread[-components:], axes[:, -components:]
    axes = axes * np.where(spread > 1e-3, np.maximum(spread, 1e-3) ** -0.5, 0)
    places = (gram - means) @ axes
    places *= _LEVELS / (np.linalg.norm(places, axis=1, keepdims=True) + 1e-9)
    projection = np.vstack([axes, -means @ axes]).astype(np.float32)
    return Components(basis * relevance[:, None], projection, np.rint(places).astype(np.int8))


def feature_relevance(counts: Floats) -> Floats:
    """How far each feature moves the labels from their prior. Unscaled, irrelevant features drown the neighbours."""
    prior = label_prior(counts)
    given = (counts + 4 * prior) / (counts.sum(axis=1, keepdims=True) + 4)
    return np.sqrt(np.abs(given - prior).sum(axis=1)).astype(np.float32)


@kernel
def neighbour_votes(cosines: Floats, projection: Floats, exemplars: Ints, labels: Ints, votes: Floats) -> None:
    """Add to `votes` those of the exemplars nearest to an example. The matrices come flattened."""
    size = len(projection) // (len(cosines) + 1)
    place, length = np.zeros(size, np.float32), 1e-9
    for landmark in range(len(cosines) + 1):
        value = np.float32((1 + cosines[landmark]) ** 2 if landmark < len(cosines) else 1.0)
        for component in range(size):
            place[component] += value * projection[np.uint64(landmark * size + component)]
    for component in range(size):
        length += place[component] ** 2
    nearness, nearest = np.zeros(_NEIGHBOURS, np.float32), np.zeros(_NEIGHBOURS, np.int64)
    for exemplar in range(len(labels)):
        product = np.float32(0)
        for component in range(size):
            product += place[component] * np.float32(exemplars[np.uint64(exemplar * size + component)])
        rank = _NEIGHBOURS - 1
        if product > nearness[rank]:
            while rank and product > nearness[rank - 1]:
                nearness[rank], nearest[rank] = nearness[rank - 1], nearest[rank - 1]
                rank -= 1
            nearness[rank], nearest[rank] = product, labels[exemplar]
    for rank in range(_NEIGHBOURS):
        votes[nearest[rank]] += (nearness[rank] / (_LEVELS * math.sqrt(length))) ** 2
