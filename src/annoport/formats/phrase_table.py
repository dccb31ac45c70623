"""Moses phrase tables: `source ||| target ||| p(f|e) lex(f|e) p(e|f) lex(e|f) ||| links ||| counts`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..runtime import InputError, PathLike, read_lines
from ..runtime.errors import excerpt
from ..runtime.files import display_name

MAX_PHRASE = 60
_ESCAPES = {"&": "&amp;", "|": "&#124;", "<": "&lt;", ">": "&gt;", "[": "&#91;", "]": "&#93;"}
_ESCAPING = str.maketrans(_ESCAPES)
_UNESCAPES = {code: character for character, code in _ESCAPES.items()} | {"&apos;": "'", "&quot;": '"'}
_ESCAPED = re.compile("|".join(_UNESCAPES))
_LINK = re.compile(r"([0-9]{1,4})-([0-9]{1,4})")


class PhrasePair(NamedTuple):
    source: Sequence[str]
    target: Sequence[str]
    probabilities: Sequence[float]  # Four, in the file's order.
    links: Sequence[tuple[int, int]]
    seen: float | None  # How often the pair was extracted.


def escape(text: str) -> str:
    """Spell the characters that Moses reserves as its tokenizer does."""
    return text.translate(_ESCAPING)


def unescape(text: str) -> str:
    return _ESCAPED.sub(lambda match: _UNESCAPES[match[0]], text) if "&" in text else text


def read(path: PathLike, encoding: str = "utf-8") -> list[PhrasePair]:
    name, pairs = display_name(path), []
    for number, line in enumerate(read_lines(path, encoding), 1):
        if line.strip():
            try:
                pairs.append(_parse(line))
            except ValueError as error:
                raise InputError(name, f"expected {error}", number) from None
    if not pairs:
        raise InputError(name, "holds no phrase pairs")
    return pairs


def _parse(line: str) -> PhrasePair:
    source, target, scores, links, counts, *_ = (*line.split("|||"), "", "", "", "")
    ours, theirs = unescape(source).split(), unescape(target).split()
    if not (ours and theirs and scores.strip()):
        raise ValueError(f"source ||| target ||| probabilities, but found {excerpt(line)}")
    if max(len(ours), len(theirs)) > MAX_PHRASE:
        raise ValueError(f"phrases of at most {MAX_PHRASE} words, but found {max(len(ours), len(theirs))}")
    # A fifth score is the constant phrase penalty of older tables. Rounding can leave a probability just over 1.
    probabilities = _numbers(scores)[:4]
    if len(probabilities) < 4 or not all(0 <= probability <= 1.01 for probability in probabilities):
        raise ValueError(f"four probabilities from 0 to 1, but found {excerpt(scores.strip())}")
    cells = [(int(match[1]), int(match[2])) for link in links.split() if (match := _LINK.fullmatch(link))]
    if len(cells) < len(links.split()) or any(i >= len(ours) or j >= len(theirs) for i, j in cells):
        raise ValueError(f"links such as 0-0 1-2 within the phrases, but found {excerpt(links.strip())}")
    seen = _numbers(counts)[2:3]
    return PhrasePair(ours, theirs, probabilities, cells, seen[0] if seen and seen[0] > 0 else None)


def _numbers(field: str) -> list[float]:
    try:
        return list(map(float, field.split()))
    except ValueError:
        raise ValueError(f"numbers, but found {excerpt(field.strip())}") from None


def render(pairs: Iterable[PhrasePair]) -> Iterator[str]:
    """The counts of the two phrases alone are not kept, and are written as 0."""
    for source, target, probabilities, links, seen in pairs:
        fields = (
            escape(" ".join(source)),
            escape(" ".join(target)),
            " ".join(map("{:.4g}".format, probabilities)),
            " ".join(f"{i}-{j}" for i, j in links),
            f"0 0 {seen:.3g}" if seen else "",
        )
        yield " ||| ".join(fields) + "\n"
