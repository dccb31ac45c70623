"""Text before it has words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

SKIPPED_ROW = "skipped row "  # With its line, the key of a row whose own could not be read.
_IN_BRACKETS = str.maketrans("[]/\\", "()__")


@dataclass(frozen=True)
class Text:
    """Raw segments: lines, verses or paragraphs, with their keys if they have any."""

    segments: Sequence[str]
    keys: Sequence[str] | None = None
    name: str = "the text"
    lines: Sequence[int] | None = field(default=None, compare=False)  # Where each begins, unless it is one a line.

    def __len__(self) -> int:
        return len(self.segments)

    def line_of(self, segment: int) -> int:
        """The line of its file, or the row of its sheet, on which a segment begins."""
        return segment + 1 if self.lines is None else self.lines[segment]


def column_name(file: str, column: str) -> str:
    """What a text is called that is one column of a file."""
    return f"{file}[{column.translate(_IN_BRACKETS)}]"


def short_name(name: str) -> str:
    """`en` for `bibles/en.tsv.xz`, and for `table.csv[en]`."""
    file = PurePath(name).name
    return file[file.rindex("[") + 1 : -1] if file.endswith("]") and "[" in file else file.partition(".")[0]
