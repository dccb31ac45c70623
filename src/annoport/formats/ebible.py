"""The eBible corpus's layout: a verse a line, with the references on the same lines of `vref.txt`."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from ..corpus import Text
from ..runtime import InputError, PathLike, Problems, read_lines
from ..runtime.errors import excerpt
from ..runtime.files import STANDARD_INPUT

RANGE = "<range>"  # This verse is part of the one before.
_REFERENCE = re.compile(r"(\w{3}) (\d+):(\d+)")
_LEAST_CUT_SHORT = 1000


def references_near(path: PathLike) -> Path | None:
    file = Path(os.path.abspath(path))  # noqa: PTH100 (a link's own folder counts, not its target's)
    places = (file.parent / "vref.txt", file.parent.parent / "metadata" / "vref.txt")
    if str(path) == STANDARD_INPUT or file.name.lower() == "vref.txt":
        return None
    return next(filter(os.path.isfile, places), None)


def parse(lines: Sequence[str], name: str, vref: PathLike, problems: Problems, required: bool) -> Text | None:
    """The verses that have text. None if the file seems to be just another one that lies near `vref`."""
    references = [" ".join(line.split()) for line in read_lines(vref)]
    while references and not references[-1]:
        references.pop()
    lines = [line.strip() for line in lines]
    required = required or RANGE in lines
    filled = max((number for number, line in enumerate(lines, 1) if line), default=0)
    if not _fits(filled, len(lines), references):
        counts = f"has {len(lines):,} lines, but {vref} has {len(references):,}"
        if required:
            raise InputError(name, f"{counts}; each reference needs its line, which is blank if the verse is missing")
        problems.note(f"{name} {counts}, so those are not taken for its keys.")
        return None
    segments, keys, numbers = list[str](), list[str](), list[int]()
    line_of_key, opening = dict[str, int](), None
    for number, (line, key) in enumerate(zip(lines, references, strict=False), 1):
        if not (verse := _REFERENCE.fullmatch(key)) or line_of_key.setdefault(key, number) != number:
            raise InputError(vref, f"expected a new reference such as GEN 1:1, but found {excerpt(key)}", number)
        if line == RANGE and opening and opening[1] == verse[1]:
            keys[-1] = f"{opening[0]}-{verse[3] if opening[2] == verse[2] else f'{verse[2]}:{verse[3]}'}"
        elif line and line != RANGE:
            segments.append(line)
            keys.append(key)
            numbers.append(number)
            opening = verse
        else:
            opening = None
    problems.note(f"{name}: its {len(keys):,} verses take their references from {vref}.")
    return Text(segments, keys, name, numbers)


def _fits(filled: int, count: int, references: Sequence[str]) -> bool:
    """A file may stop where a book does, as those without the deuterocanon do."""
    if filled <= len(references) <= count:
        return True
    ends = (end for end in (filled, count) if _LEAST_CUT_SHORT <= end < len(references))
    return any(references[end - 1][:3] != references[end][:3] for end in ends)
