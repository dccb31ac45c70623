"""Scores against gold annotation. Each is a sum of per-sentence counts, which gives it a bootstrap interval."""

from .arguments import score_arguments
from .calibration import Calibration, calibration_of, expected_calibration_error
from .entities import score_entities
from .features import score_features
from .links import LinkScores, score_links
from .number import score_number
from .scores import Score, Scores
from .tags import TagScores, score_tags
from .translation import TranslationScore, TranslationScores, score_translation
from .trees import score_trees

__all__ = [
    "Calibration",
    "LinkScores",
    "Score",
    "Scores",
    "TagScores",
    "TranslationScore",
    "TranslationScores",
    "calibration_of",
    "expected_calibration_error",
    "score_arguments",
    "score_entities",
    "score_features",
    "score_links",
    "score_number",
    "score_tags",
    "score_translation",
    "score_trees",
]
