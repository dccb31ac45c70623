import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from annoport.corpus.evidence import Votes
from annoport.learning.classifier import Classifier
from annoport.learning.features import Items
from annoport.learning.weights import Prior, Schedule
from annoport.runtime import Runtime

RANDOM = np.random.default_rng(0)
KINDS = np.append(RANDOM.integers(6, size=3000), [6] * 4)
LABELS = np.where(KINDS == 6, 1, RANDOM.random(len(KINDS)) < (KINDS + 1) / 7)
ITEMS = Items(np.arange(len(KINDS) + 1), {"kind": KINDS + 2})


def learned(prior):
    classifier = Classifier.train(
        *(ITEMS, Votes.certain(LABELS), ["no", "yes"], ["kind"], Runtime(1)),
        stage="Learning",
        schedule=Schedule(30, 0.1, 0.0),
        prior=prior,
    )
    return classifier.probabilities(ITEMS, Runtime(1))[:, 1]


@pytest.mark.parametrize("precision", [5, 200])
def test_the_gaussian_prior_gives_the_penalized_optimum(precision):
    # Two labels' weights are opposite, so their difference has half the precision.
    features = np.eye(7)[KINDS]
    exact = LogisticRegression(C=2 / precision, fit_intercept=False).fit(features, LABELS).predict_proba(features)[:, 1]
    assert learned(Prior(precision)) == pytest.approx(exact, abs=0.03)


def test_features_below_the_cut_off_get_no_weight():
    assert learned(Prior(0, 4))[-1] > 0.8
    assert learned(Prior(0, 5))[-1] == 0.5
