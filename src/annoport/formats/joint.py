"""Both sides of a parallel text in one file, as `source ||| target` lines."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ..corpus import Text
from ..runtime import InputError, PathLike, read_lines
from ..runtime.errors import excerpt
from ..runtime.files import display_name

SEPARATOR = "|||"
_SEPARATOR = re.compile(r"\|\|\|(?<!\S\|\|\|)(?!\S)")


def read(path: PathLike, encoding: str = "utf-8") -> tuple[Text, Text]:
    return parse(read_lines(path, encoding), display_name(path))


def parse(lines: Sequence[str], name: str) -> tuple[Text, Text]:
    filled = len(lines)
    while filled and not lines[filled - 1].strip():
        filled -= 1
    sources, targets = [], []
    for number, line in enumerate(lines[:filled], 1):
        sides = _SEPARATOR.split(line)
        if len(sides) != 2:
            problem = (
                f"expected one ` {SEPARATOR} ` between source and target, but found {len(sides) - 1} in "
                f"{excerpt(line)}; mend the line, or give the two sides as two files"
            )
            raise InputError(name, problem, number)
        sources.append(sides[0].strip())
        targets.append(sides[1].strip())
    return Text(sources, name=name), Text(targets, name=name)


def render(pairs: Iterable[tuple[Sequence[str], Sequence[str]]]) -> Iterator[str]:
    """A line for each pair of word lists. So that positions hold, a space in a word becomes `_`, and `|||` `¦¦¦`."""
    for pair in pairs:
        sides = (" ".join("¦¦¦" if word == SEPARATOR else "_".join(word.split()) for word in words) for words in pair)
        yield f" {SEPARATOR} ".join(sides) + "\n"
