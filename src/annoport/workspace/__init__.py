"""The folder that `transfer` writes, and the corrections that are kept in it."""

from .folder import Folder, LinkedSource, StoredSource
from .store import ConflictError
from .workspace import Contents, Workspace, corrected_links, read_folder, with_corrections

__all__ = [
    "ConflictError",
    "Contents",
    "Folder",
    "LinkedSource",
    "StoredSource",
    "Workspace",
    "corrected_links",
    "read_folder",
    "with_corrections",
]
