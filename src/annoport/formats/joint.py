"""Both sides of a parallel text in one file, as `source ||| target` lines."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ..corpus import Text
from ..runtime import InputError, PathLike, Problems, read_lines
from ..runtime.errors import excerpt
from ..runtime.files import display_name
from ..runtime.lines import stream_lines

SEPARATOR = "|||"
_SEPARATOR = re.compile(r"\|\|\|(?<!\S\|\|\|)(?!\S)")


def read(path: PathLike, encoding: str = "utf-8", problems: Problems | None = None) -> tuple[Text, Text]:
    return parse(read_lines(path, encoding, problems), display_name(path), problems)


def stream(path: PathLike, encoding: str = "utf-8", problems: Problems | None = None) -> Iterator[tuple[str, str]]:
    """The pairs of a file of any size, in bounded memory."""
    return pairs(stream_lines(path, encoding, problems), display_name(path), problems)


def parse(lines: Iterable[str], name: str, problems: Problems | None = None, first_line: int = 1) -> tuple[Text, Text]:
    sources, targets = [], []
    for source, target in pairs(lines, name, problems, first_line):
        sources.append(source)
        targets.append(target)
    return Text(sources, name=name), Text(targets, name=name)


def pairs(
    lines: Iterable[str], name: str, problems: Problems | None = None, first_line: int = 1
) -> Iterator[tuple[str, str]]:
    """The source and target of each line. A line that is skipped gives two blank sides; blank lines at the end none."""
    problems, blanks = problems or Problems(), 0
    for number, line in enumerate(lines, first_line):
        sides = _SEPARATOR.split(line)
        if len(sides) == 1 and not line.strip():
            blanks += 1
            continue
        if blanks:
            for blank in range(number - blanks, number):
                problems.report(_unsplit("", 0, name, blank))
                yield "", ""
            blanks = 0
        if len(sides) != 2:
            problems.report(_unsplit(line, len(sides) - 1, name, number))
            sides = ["", ""]
        yield sides[0].strip(), sides[1].strip()


def _unsplit(line: str, separators: int, name: str, number: int) -> InputError:
    problem = f"expected one ` {SEPARATOR} ` between source and target, but found {separators} in {excerpt(line)}"
    return InputError(name, f"{problem}; mend the line, or give the two sides as two files", number)


def render(pairs: Iterable[tuple[Sequence[str], Sequence[str]]]) -> Iterator[str]:
    """A line for each pair of word lists. So that positions hold, a space in a word becomes `_`, and `|||` `¦¦¦`."""
    for pair in pairs:
        sides = (" ".join("¦¦¦" if word == SEPARATOR else "_".join(word.split()) for word in words) for words in pair)
        yield f" {SEPARATOR} ".join(sides) + "\n"
