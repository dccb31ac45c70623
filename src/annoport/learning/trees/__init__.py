"""A graph-based dependency learner: second-order, non-projective, and trained from votes on heads."""

from .model import TreeInput, TreeModel, TreeTemplates

__all__ = ["TreeInput", "TreeModel", "TreeTemplates"]
