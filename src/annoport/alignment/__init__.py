"""Word alignment, symmetrization and lexicons."""

from .guidance import Guidance
from .posteriors import link_posteriors

__all__ = ["Guidance", "link_posteriors"]
