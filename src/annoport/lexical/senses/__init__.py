"""Word senses: four voters for each word or phrase, over features of its context (Carpuat et al. 2006)."""

from .committee import VOTERS, Committee, Settings
from .contexts import Contexts, FeatureSet
from .model import SenseModel

__all__ = ["VOTERS", "Committee", "Contexts", "FeatureSet", "SenseModel", "Settings"]
