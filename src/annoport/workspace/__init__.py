"""The folder that `transfer` writes."""

from .folder import Folder, LinkedSource

__all__ = ["Folder", "LinkedSource"]
