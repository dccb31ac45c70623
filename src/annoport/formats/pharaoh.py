"""Pharaoh links: a line for each pair, with zero-based `i-j`, source first. Gold files mark possible links `i?j`."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from ..corpus import Links
from ..runtime import InputError, PathLike, Problems, read_lines, shard_ranges
from ..runtime.arrays import Ints, offsets_of
from ..runtime.errors import excerpt
from ..runtime.files import display_name
from .link_positions import Lengths, zero_based

POSSIBLE = 0.5  # The weight of a link that is marked possible; a sure one has 1.
_LINK = re.compile(r"[0-9]{1,9}[-?pP][0-9]{1,9}")
_LINE = re.compile(rf"(?:\s*+{_LINK.pattern}(?!\S))*+\s*")
_MARKS = re.compile(r"[-?pP]")


def read(
    path: PathLike,
    encoding: str = "utf-8",
    problems: Problems | None = None,
    *,
    base: int | None = None,
    lengths: Lengths | None = None,
) -> Links:
    """Zero-based links. Unless `base` says where the file starts counting, its links or the texts must show it."""
    name, problems = display_name(path), problems or Problems()
    return zero_based(parse(read_lines(path, encoding, problems), name, problems), name, base, lengths, problems)


def parse(lines: Sequence[str], name: str, problems: Problems | None = None) -> Links:
    """The positions as they are written. A line that is skipped has no links."""
    lines = list(lines)
    for index, line in enumerate(lines):
        if not _LINE.fullmatch(line):
            found = next(link for link in line.split() if not _LINK.fullmatch(link))
            problem = f"expected links such as 0-0 1-2, but found {excerpt(found)}"
            (problems or Problems()).report(InputError(name, problem, index + 1))
            lines[index] = ""
    text = " ".join(lines)
    cells = np.array(_MARKS.sub(" ", text).split(), np.int32).reshape(-1, 2)
    weight = np.where(np.array(_MARKS.findall(text), "U1") == "-", 1, POSSIBLE).astype(np.float32)
    return Links(offsets_of([len(line.split()) for line in lines]), cells[:, 0].copy(), cells[:, 1].copy(), weight)


def render(links: Links) -> Iterator[str]:
    """Every link as `i-j`, whatever its weight."""
    for first, last in shard_ranges(links.offsets, 200_000):
        own = slice(links.offsets[first], links.offsets[last])
        sizes = np.diff(links.offsets[first : last + 1])
        # A row of bytes for each link, with NUL for padding. A line with no links gets a blank row.
        rows = np.concatenate([_digits(links.source[own], "-"), _digits(links.target[own], " ")], 1)
        rows = np.insert(rows, offsets_of(sizes)[:-1][sizes == 0], 0, 0) if not sizes.all() else rows
        rows[np.cumsum(np.maximum(sizes, 1)) - 1, -1] = ord("\n")
        yield rows.tobytes().translate(None, b"\0").decode()


def _digits(numbers: Ints, end: str) -> Ints:
    width = len(str(numbers.max(initial=0)))
    rows = np.full((len(numbers), width + 1), ord(end), np.uint8)
    for place in range(width):
        leading = numbers // 10**place
        rows[:, width - 1 - place] = (leading % 10 + ord("0")) * ((leading > 0) | (place == 0))
    return rows
