"""What a sentence has besides its words, and the `Name=Value|...` lists of FEATS and MISC."""

from collections.abc import Container
from typing import NamedTuple

from .column import UNKNOWN

NO_SPACE = "SpaceAfter=No"


class Multiword(NamedTuple):
    """One written token that stands for the words with IDs `first` to `last`."""

    first: int
    last: int
    form: str
    misc: str = UNKNOWN
    between: str = "\t".join(UNKNOWN * 7)  # The columns from LEMMA to DEPS, as read.


class Frame(NamedTuple):
    comments: tuple[str, ...] = ()  # Whole lines, with their `#`.
    multiwords: tuple[Multiword, ...] = ()
    empty_nodes: tuple[tuple[int, str], ...] = ()  # The ID of the word before, and the whole line.
    line: int | None = None  # Where the sentence starts in its file.

    def comment(self, name: str) -> str | None:
        """The value of the comment `# name = value`."""
        for line in self.comments:
            if name in line:
                key, equals, value = line[1:].partition("=")
                if equals and key.strip() == name:
                    return value.strip()
        return None

    def with_comment(self, name: str, value: str | None) -> "Frame":
        """Set a comment, or remove it with None."""
        comments = self.comments
        if name in "".join(comments):
            comments = tuple(line for line in comments if line[1:].partition("=")[0].strip() != name)
        comments += () if value is None else (f"# {name} = {value}",)
        return Frame(comments, self.multiwords, self.empty_nodes, self.line)


def parse_items(field: str) -> dict[str, str]:
    if field == UNKNOWN:
        return {}
    return {name: value for name, _, value in (item.partition("=") for item in field.split("|"))}


def has_space_after(misc: str) -> bool:
    return NO_SPACE not in misc or NO_SPACE not in misc.split("|")


def format_features(features: dict[str, str]) -> str:
    """FEATS in the order that UD prescribes."""
    return "|".join(sorted((f"{name}={value}" for name, value in features.items()), key=str.lower)) or UNKNOWN


def item_value(field: str, name: str) -> str:
    """The value of one item, or `_`."""
    return f"|{field}".partition(f"|{name}=")[2].partition("|")[0] or UNKNOWN


def without_items(field: str, names: Container[str]) -> str:
    return "|".join(item for item in field.split("|") if item.partition("=")[0] not in names) or UNKNOWN
