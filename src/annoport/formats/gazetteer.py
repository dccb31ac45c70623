"""Gazetteers: a name on each line, then a tab and its translation or `_`, and optionally a tab and its type."""

from typing import NamedTuple

from ..corpus import UNKNOWN
from ..runtime import InputError, PathLike, read_lines
from ..runtime.errors import excerpt
from ..runtime.files import display_name
from .fixed_columns import rows_of

UNTYPED = "NAME"
_TYPES = {"PERSON": "PER", "LOCATION": "LOC", "GPE": "LOC", "ORGANIZATION": "ORG", "ORGANISATION": "ORG"}
_HEADINGS = "name source", "translation target", "type kind class category tag label"
_LAYOUT = "a name, a tab, its translation or _, and optionally a tab and its type"


class Name(NamedTuple):
    source: str
    target: str  # Empty if the name is listed only to be recognized.
    type: str = UNTYPED


def name_type(written: str) -> str:
    """`PER`, `LOC` or `ORG` for their usual other spellings."""
    return _TYPES.get(written.upper(), written.upper())


def read_gazetteer(path: PathLike, encoding: str = "utf-8") -> list[Name]:
    """Empty lines, comments after `# ` and a header are passed over."""
    names: list[Name] = []
    for number, line, cells in rows_of(read_lines(path, encoding), _HEADINGS, required=2):
        if line.startswith("# "):
            continue
        if len(cells) not in (2, 3) or not cells[0]:
            raise InputError(display_name(path), f"expected {_LAYOUT}, but found {excerpt(line)}", number)
        source, target, kind = ("" if cell == UNKNOWN else " ".join(cell.split()) for cell in [*cells, ""][:3])
        if kind not in _TYPES.values() and not {source, target}.isdisjoint(_TYPES.values()):
            problem = f"a type stands in the wrong column of {excerpt(line)}; write {_LAYOUT}"
            raise InputError(display_name(path), problem, number)
        names.append(Name(source, target, name_type(kind) or UNTYPED))
    if not names:
        raise InputError(display_name(path), f"holds no names; write {_LAYOUT}")
    return names
