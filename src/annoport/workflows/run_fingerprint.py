"""Telling whether a stored run had the same inputs and options as this one.

Later releases must find the same digest. So it is made of what the user gave, in forms that do not follow our classes
or our models, and leaves out the options that are not used.
"""

import os
from collections.abc import Mapping
from pathlib import Path

from ..corpus import Corpus, Links, Text
from ..formats import render
from ..workspace.folder import checksum
from ..workspace.stages import fingerprint
from .assignment import Assignment
from .settings import Settings

_HELPING_FILES = "raw", "usual_numbers", "word_lists", "known_links", "extra"


def run_fingerprint(assignment: Assignment, settings: Settings, others: Mapping[str, object]) -> str:
    """The target counts as it was split into words, since a run's labels are stored word by word."""
    use, usual = assignment.curriculum.encoder, Settings()
    given = {
        "target": assignment.target.training,
        "tokenized": assignment.reader.tokenized,
        "word_tags": sorted(assignment.curriculum.word_tags.items()),
        "labels": assignment.allowed_labels,
        "encoder": use and [use.encoder.revision, use.fine_tune],
        **{name: list(map(_by_checksum, getattr(assignment.knowledge, name))) for name in _HELPING_FILES},
        **{name: [value] for name, value in vars(settings).items() if value != getattr(usual, name)},
        **others,
    }
    used = {name: value for name, value in given.items() if value is not None and value is not False and value != []}
    return fingerprint([[name, _content(used[name])] for name in sorted(used)])


def _by_checksum(given: object) -> object:
    """A file may move. A pipe or a folder is not read again."""
    if isinstance(given, tuple):
        return list(map(_by_checksum, given))
    if isinstance(given, str | os.PathLike):
        return checksum(Path(given)) if os.path.isfile(given) else None  # noqa: PTH113 (a Path refuses long names)
    return given


def _content(value: object) -> object:
    if isinstance(value, Corpus):
        return fingerprint("".join(render(value)))
    if isinstance(value, Text):
        return fingerprint(value.segments, value.keys)
    if isinstance(value, Links):
        return list(value)
    return list(map(_content, value)) if isinstance(value, list | tuple) else value
