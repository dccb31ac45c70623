"""Tokenizer, tagger, parser and the other layers, and the model that holds them."""

from .model import Model
from .tokenizer import Tokenizer
from .vocabulary import Vocabulary

__all__ = ["Model", "Tokenizer", "Vocabulary"]
