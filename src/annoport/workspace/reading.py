"""A folder as it stands now."""

from typing import NamedTuple

from ..corpus import Corpus
from ..runtime import PathLike
from .folder import Folder, StoredSource


class Contents(NamedTuple):
    corpus: Corpus
    sources: list[StoredSource]  # Each `text.target` is `corpus`.


def read_folder(path: PathLike, *, with_sources: bool = True) -> Contents:
    """A transfer's corpus with its corrections, and its sources with their links."""
    folder = Folder(path)
    corpus, _ = folder.read_corpus()
    return Contents(corpus, folder.read_sources(corpus) if with_sources else [])
