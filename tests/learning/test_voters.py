import numpy as np
import pytest
from scipy import sparse

from annoport.learning.boosting import train_boosting
from annoport.learning.examples import binary_examples, number_features, with_bias
from annoport.learning.features import Items
from annoport.learning.kernel_pca import neighbour_votes, train_components
from annoport.learning.maximum_entropy import normalized, train_maximum_entropy
from annoport.learning.naive_bayes import label_counts, label_prior, train_naive_bayes
from annoport.learning.sparse_weights import SparseWeights, find_key
from annoport.learning.svm import train_svm
from annoport.learning.transformations import Transformations


def problem(seed=0, size=120):
    """Examples, with their dense matrix. Each of five slots has four keys, and the first two tell the label."""
    random = np.random.default_rng(seed)
    slots = random.integers(4, size=(size, 5))
    labels = np.where(random.random(size) < 0.85, (slots[:, 0] + (slots[:, 1] > 2)) % 3, random.integers(3, size=size))
    examples, _ = binary_examples(with_bias((slots + 1 + 4 * np.arange(5)).astype(np.uint32)), labels, 3)
    return examples, sparse.csr_array((examples.values, examples.features, examples.offsets)).toarray().astype(float)


def test_rare_features_and_padding_are_left_out():
    keys, values = np.array([[0, 7, 9], [0, 7, 8], [0, 9, 9]], np.uint32), np.float32([[1, 2, 3], [1, 4, 5], [1, 0, 0]])
    examples, kept = number_features(keys, values, np.array([0, 1, 0]), 2, fewest=2, most=10)
    assert kept.tolist() == [0, 7]
    assert (examples.offsets.tolist(), examples.values.tolist()) == ([0, 2, 4, 5], [1, 2, 1, 4, 1])


def test_sparse_weights_sum_like_their_matrices():
    random = np.random.default_rng(1)
    keys = [np.sort(random.choice(30, size, replace=False)).astype(np.uint32) for size in (5, 0, 12)]
    matrices = [random.normal(size=(len(own), 4)) * (random.random((len(own), 4)) < 0.6) for own in keys]
    table = SparseWeights.from_state(
        SparseWeights.concatenate(list(map(SparseWeights.of_matrix, keys, matrices))).state()
    )
    problems, asked = random.integers(3, size=50), random.integers(30, size=(50, 6))
    expected = [
        (row[:, None] == keys[own]).sum(axis=0) @ matrices[own] for own, row in zip(problems, asked, strict=True)
    ]
    assert table.scores(asked, 4, problems) == pytest.approx(np.array(expected), abs=0.01)
    assert [find_key(table.keys, 0, 5, key) for key in keys[0]] == list(range(5))
    with pytest.raises(ValueError, match="out of order"):
        SparseWeights.from_state(table.state() | {"key_offsets": table.key_offsets[::-1]})


def test_naive_bayes_multiplies_smoothed_evidence():
    examples, matrix = problem()
    counts = label_counts(examples)
    prior = label_prior(counts)
    given = (counts + 2 * prior) / (counts.sum(axis=1, keepdims=True) + 2)
    expected = np.log(prior) + matrix[:, 1:] @ np.log(given[1:] / prior)
    assert normalized(matrix @ train_naive_bayes(counts, 2.0, 1.0)) == pytest.approx(normalized(expected), abs=1e-4)


def test_maximum_entropy_matches_the_observed_feature_counts():
    examples, matrix = problem()
    chances = np.exp(normalized(matrix @ train_maximum_entropy(examples, 600, 0.1, np.random.default_rng(0))))
    assert matrix.T @ chances == pytest.approx(label_counts(examples), abs=0.2)


@pytest.mark.parametrize("seed", range(3))
def test_boosting_equals_a_plain_reference(seed):
    examples, matrix = problem(seed)
    signs, expected = np.where(np.eye(3)[examples.labels], 1, -1), np.zeros((matrix.shape[1], 3))
    for round_ in range(21):
        mass = np.exp(-signs * (matrix @ expected))
        right, wrong = (matrix.T @ (mass * (signs == sign)) + 0.5 for sign in (1, -1))
        chosen = ((right**0.5 - wrong**0.5) ** 2).sum(axis=1).argmax() if round_ else 0
        expected[chosen] += 0.5 * np.log(right / wrong)[chosen] * (0.7 if round_ else 1)
    assert train_boosting(examples, 20, 0.7, 0.5) == pytest.approx(expected, abs=1e-4)


def test_the_svm_reaches_the_minimum_of_its_objective():
    examples, matrix = problem()
    weights, signs = train_svm(examples, 0.1, 60, np.random.default_rng(0)), np.where(np.eye(3)[examples.labels], 1, -1)
    gradient = weights - 0.2 * matrix.T @ (signs * np.maximum(1 - signs * (matrix @ weights), 0))
    assert np.abs(gradient).max() < 1e-3 < np.abs(weights).max()


def test_kernel_components_keep_the_centred_kernel_and_find_neighbours():
    examples, matrix = problem(size=40)
    found = train_components(examples, np.ones(matrix.shape[1], np.float32), 40, 40, 40)
    rows = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    gram, centring = (1 + rows @ rows.T) ** 2, np.eye(40) - 1 / 40
    places = np.column_stack([(1 + rows @ found.landmarks) ** 2, np.ones(40)]) @ found.projection
    assert places @ places.T == pytest.approx(centring @ gram @ centring, abs=0.01)

    votes, labels = np.zeros(3, np.float32), examples.labels.astype(np.uint16)
    neighbour_votes(
        np.float32(rows[0] @ found.landmarks), found.projection.ravel(), found.exemplars.ravel(), labels, votes
    )
    cosines = places @ places[0] / np.linalg.norm(places, axis=1) / np.linalg.norm(places[0])
    nearest = np.argsort(-cosines)[:15]
    assert votes == pytest.approx(np.bincount(labels[nearest], np.maximum(cosines[nearest], 0) ** 2, 3), abs=0.05)


def test_rules_build_on_the_labels_that_earlier_rules_gave():
    def sample(seed):
        """Word 2 opens a span, which the words 3 after it continue."""
        words, labels = np.random.default_rng(seed).integers(2, 6, size=400), np.zeros(400, np.int64)
        for item in range(400):
            labels[item] = 1 if words[item] == 2 else 2 * (words[item] == 3 and item % 4 > 0 and labels[item - 1] > 0)
        return Items(np.arange(0, 401, 4), {"word": words}), labels

    items, gold = sample(0)
    rules = Transformations.train(items, np.zeros_like(gold), gold, ["word", "word label@-1"])
    items, gold = sample(1)
    assert (Transformations.from_state(rules.state(), 3).apply(items, np.zeros_like(gold)) == gold).all()
