"""Word senses: four voters for each word or phrase, over features of its context (Carpuat et al. 2006)."""

from .committee import Committee, Settings
from .contexts import Contexts, FeatureSet
from .model import SenseModel
from .voting import VOTERS

__all__ = ["VOTERS", "Committee", "Contexts", "FeatureSet", "SenseModel", "Settings"]
