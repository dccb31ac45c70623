"""Naming a folder for each of many targets."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from ..corpus import Corpus, Text
from ..corpus.text import short_name
from ..runtime import AnnoportError
from ..runtime.errors import excerpt
from ..workspace.stages import STAGES
from .inputs import TextLike

SUMMARY = "summary.tsv"
_UNFIT = re.compile(r'^[.\s]|[<>:"/\\|?*\x00-\x1f]|[.\s]$')


def folder_names(targets: Sequence[TextLike]) -> list[str]:
    """The plainest names that tell the targets apart: `nl` for `nl.tsv`, else `bible.nl`, else `nl-bible`."""
    if not all(isinstance(target, str | os.PathLike | Text | Corpus) for target in targets):
        raise AnnoportError("targets that are lists of segments need names; give a mapping from name to text")
    paths = [Path(target.name if isinstance(target, Text | Corpus) else str(target)).absolute() for target in targets]
    written = (
        [short_name(path.name) for path in paths],
        [Path(path.name.removesuffix(".gz").removesuffix(".xz")).stem for path in paths],
        [f"{path.parent.name}-{short_name(path.name)}" for path in paths],
    )
    choices = [[_UNFIT.sub("_", name) for name in names] for names in written]
    return checked_names(next((names for names in choices if _first_unfit(names) is None), choices[0]))


def checked_names(names: Sequence[str]) -> list[str]:
    if not all(isinstance(name, str) for name in names):
        raise AnnoportError("the names of the targets must be strings")
    if (name := _first_unfit(names)) is not None:
        raise AnnoportError(f"a target's folder cannot be called {excerpt(name)}; give each a plain name of its own")
    return list(names)


def _first_unfit(names: Sequence[str]) -> str | None:
    taken = {"", STAGES, SUMMARY}
    for name in names:
        if name.casefold() in taken or _UNFIT.search(name):  # Many disks ignore letter case.
            return name
        taken.add(name.casefold())
    return None
