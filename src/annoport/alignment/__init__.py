"""Word alignment, symmetrization and lexicons."""

from .aligner import Aligner
from .guidance import Guidance
from .pairs import AlignedPair
from .posteriors import link_posteriors
from .result import Alignment

__all__ = ["AlignedPair", "Aligner", "Alignment", "Guidance", "link_posteriors"]
