"""Tokenizer, tagger, parser and the other layers, and the model that holds them."""

from .model import Model
from .tokenizer import Tokenizer
from .training import Curriculum, train_components
from .vocabulary import Vocabulary

__all__ = ["Curriculum", "Model", "Tokenizer", "Vocabulary", "train_components"]
