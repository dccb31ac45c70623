"""Plain text, a segment a line."""

import re
from collections.abc import Iterator
from itertools import islice

from ..corpus import Corpus, Text
from ..runtime import InputError, Problems
from .ebible import RANGE

_SAMPLE = 20
_RUN_LINES = 100  # Enough to tell what kind of file it is.
_KEYED_LINE = re.compile(r"(?:\S+ ){0,3}(?=\S*\d)\S+\t[^\t]+")
_TAGGED_LINE = re.compile(r"(?:\S+(?: +\S+){0,3} +|(?:[^\t]+\t){1,4})(?:O|[BIESLUM]-\S+)")
VERSE_LINE = re.compile(r"([A-Z\d][A-Z]{2} \d{1,3}:\d{1,3}(?:-\d{1,3})?)(?: +|$)(.*)")
_OPENINGS = {"usfm": re.compile(r"\\id \w{3}\b"), "tmx": re.compile(r"<tmx\b"), "jsonl": re.compile(r'\{"\w+": ?.*\}$')}
_COLUMNS = (_TAGGED_LINE, "entity tags", "conll"), (_KEYED_LINE, "keys", "tsv"), (VERSE_LINE, "references", "tsv")


def parse_lines(lines: list[str], name: str, problems: Problems | None = None) -> Text:
    for number, line in enumerate(lines[:_SAMPLE], 1):
        if line.startswith("1\t") and line.count("\t") == 9:
            raise InputError(name, "this is CoNLL-U, not plain text; name it .conllu or use --format conllu", number)
    sample = [line.strip() for line in lines[:_SAMPLE] if line.strip()]
    for format, opening in _OPENINGS.items():
        if any(map(opening.match, sample[: 3 if format == "tmx" else 1])):
            raise InputError(name, f"is not plain text; name it .{format} or use --format {format}")
    rows = sample[2:] if len(sample) > 4 else sample  # A title and a header may come first.
    for layout, kind, format in _COLUMNS:
        if len(rows) > 2 and all(layout.fullmatch(line) for line in rows):
            raise InputError(name, f"has a column of {kind}; name it .{format} or use --format {format}")
    _refuse_ranges(lines, name)
    return Text(lines, name=name)


def checked_lines(lines: Iterator[str], name: str, problems: Problems) -> Iterator[str]:
    """A stream of lines, under the checks of `parse_lines`."""
    parse_lines(run := list(islice(lines, _RUN_LINES)), name, problems)
    first = 1
    while run:
        yield from run
        first, run = first + len(run), list(islice(lines, _RUN_LINES))
        _refuse_ranges(run, name, first)


def _refuse_ranges(lines: list[str], name: str, first_line: int = 1) -> None:
    """Such a Bible would pair wrongly without its references."""
    for number, line in enumerate(lines, first_line):
        if RANGE in line and line.strip() == RANGE:
            advice = "put its vref.txt beside it or in ../metadata, or name that with --columns vref=FILE"
            raise InputError(name, f"{RANGE} marks merged verses in the eBible layout; {advice}", number)


def render_lines(text: Text) -> Iterator[str]:
    return (segment.replace("\n", " ") + "\n" for segment in text.segments)


def text_of(corpus: Text | Corpus) -> Text:
    """The corpus as raw segments, under its segment keys or else its sentence ids."""
    if isinstance(corpus, Text):
        return corpus
    keys = corpus.keys or corpus.sentence_keys("sent_id")
    return Text([corpus.segment_text(index) for index in range(corpus.segment_count)], keys, corpus.name)
