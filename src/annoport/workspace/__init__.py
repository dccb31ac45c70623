"""The folder that `transfer` writes, and the corrections that are kept in it."""

from .folder import Folder, LinkedSource, StoredSource
from .reading import Contents, read_folder

__all__ = ["Contents", "Folder", "LinkedSource", "StoredSource", "read_folder"]
