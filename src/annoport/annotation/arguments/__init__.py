"""Finding and labelling verbs' arguments (Spreyer et al. 2008)."""

from .component import Arguments
from .features import FEATURE_GROUPS

__all__ = ["FEATURE_GROUPS", "Arguments"]
