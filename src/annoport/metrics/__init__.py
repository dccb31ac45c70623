"""Scores against gold annotation. Each is a sum of per-sentence counts, which gives it a bootstrap interval."""

from .calibration import Calibration, calibration_of, expected_calibration_error
from .entities import score_entities
from .features import score_features
from .links import LinkScores, score_links
from .scores import Score, Scores
from .trees import score_trees

__all__ = [
    "Calibration",
    "LinkScores",
    "Score",
    "Scores",
    "calibration_of",
    "expected_calibration_error",
    "score_entities",
    "score_features",
    "score_links",
    "score_trees",
]
