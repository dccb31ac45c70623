"""The groups of a table's columns, and the names by which a user picks them."""

from collections.abc import Sequence

from ...formats.verb_tables import COUNT, FeatureTable
from ...runtime import InputError
from ...runtime.errors import excerpt

Groups = dict[str, list[int]]
"""The columns of each group."""

ENGLISH = "en"
_PAPER = "ANIM", "TRANS", "PASS", "VBN", "CAUS"
_PAPER_OTHER = "tag", "pattern"


def groups_of(table: FeatureTable, chosen: Sequence[str] = ("all",)) -> Groups:
    """Each name is `all`, `paper`, a language, `LANGUAGE.paper`, a group or a column. Counts are no features."""
    groups: Groups = {}
    names = [_names_of(column) for column in table.columns]
    wanted = {name.lower() for name in chosen}
    for position, column in enumerate(table.columns):
        if names[position] & wanted:
            groups.setdefault(column.partition(":")[0], []).append(position)
    if unknown := sorted(wanted.difference(*names)):
        present = dict.fromkeys(column.partition(":")[0] for column in table.columns if _names_of(column))
        choices = ", ".join(["all", "paper", *list(present)[:60]])
        raise InputError(table.name, f"has no features called {excerpt(unknown[0])}; choose from {choices}")
    return groups


def _names_of(column: str) -> set[str]:
    group, colon, _ = column.partition(":")
    language, _, kind = group.rpartition(".")
    if kind == COUNT:
        return set()
    names = {"all", language or ENGLISH, group, column}
    if (kind in _PAPER_OTHER or not colon) if language else kind in _PAPER:
        names |= {"paper", f"{language or ENGLISH}.paper"}
    return {name.lower() for name in names}
