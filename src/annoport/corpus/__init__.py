"""The data types that every other package shares."""

from .column import UNKNOWN, Column
from .corpus import NO_HEAD, Corpus
from .frame import Frame, Multiword
from .links import Links
from .parallel import ParallelText
from .text import Text
from .views import Sentence, Token, Word

__all__ = [
    "NO_HEAD",
    "UNKNOWN",
    "Column",
    "Corpus",
    "Frame",
    "Links",
    "Multiword",
    "ParallelText",
    "Sentence",
    "Text",
    "Token",
    "Word",
]
