"""Plain text, a segment a line, and keyed text, `key TAB text`."""

import re
from collections.abc import Iterator

from ..corpus import Corpus, Text
from ..runtime import InputError, Problems
from ..runtime.errors import excerpt
from .tables import QUOTED, unquoted

_SAMPLE = 20
_KEYED_LINE = re.compile(r"(?:\S+ ){0,3}(?=\S*\d)\S+\t[^\t]+")
_TAGGED_LINE = re.compile(r"[^\t]+\t(?:O|[BI]-\S+)")
_PROSE = re.compile(r"(?!.*\d)(?:(?:\S+ ){3}.*|.*[.?!。？！।])")


def parse_lines(lines: list[str], name: str, problems: Problems | None = None) -> Text:
    for number, line in enumerate(lines[:_SAMPLE], 1):
        if line.startswith("1\t") and line.count("\t") == 9:
            raise InputError(name, "this is CoNLL-U, not plain text; name it .conllu or use --format conllu", number)
    sample = [line.rstrip() for line in lines[:_SAMPLE] if line.strip()]
    for layout, kind, format in ((_TAGGED_LINE, "entity tags", "conll"), (_KEYED_LINE, "keys", "tsv")):
        if len(sample) > 2 and all(layout.fullmatch(line) for line in sample):
            raise InputError(name, f"has a column of {kind}; name it .{format} or use --format {format}")
    return Text(lines, name=name)


def parse_keyed(lines: list[str], name: str, problems: Problems | None = None) -> Text:
    segments, line_of_key = [], dict[str, int]()
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        key, tab, text = line.partition("\t")
        key, text = " ".join(key.split()), text.strip()
        if not tab or not key:
            raise InputError(name, f"expected a key, a tab and the text, but found {excerpt(line)}", number)
        if "\t" in text:
            raise InputError(name, "found more than two columns; keep only the key and the text", number)
        if key in line_of_key:
            problem = f"the key {excerpt(key)} is also on line {line_of_key[key]}; give each segment its own key"
            raise InputError(name, problem, number)
        line_of_key[key] = number
        segments.append(text)
    keys = list(line_of_key)
    if _quoted_by_spreadsheet(keys, segments):
        keys, segments = ([unquoted(cell).strip() for cell in cells] for cells in (keys, segments))
    prose = [key for key in keys[:_SAMPLE] if _PROSE.fullmatch(key)]
    if 2 * len(prose) > len(keys[:_SAMPLE]):
        problem = f"the first column holds text, such as {excerpt(prose[0])}; put a key first and the text second"
        raise InputError(name, problem)
    return Text(segments, keys, name)


def _quoted_by_spreadsheet(keys: list[str], segments: list[str]) -> bool:
    """Whether all quotation marks follow CSV's rules, and some can be nothing else: around a key, or doubled."""
    quoted = [cell for cell in (*keys, *segments) if '"' in cell]
    telling = any('"' in key for key in keys) or any('""' in cell[1:-1] for cell in quoted)
    return telling and all(map(QUOTED.fullmatch, quoted))


def render_lines(text: Text) -> Iterator[str]:
    return (segment.replace("\n", " ") + "\n" for segment in text.segments)


def render_keyed(text: Text) -> Iterator[str]:
    for key, segment in zip(text.keys or range(1, len(text) + 1), text.segments, strict=True):
        yield "\t".join(str(cell).replace("\t", " ").replace("\n", " ") for cell in (key, segment)) + "\n"


def text_of(corpus: Corpus) -> Text:
    """The corpus as raw segments, under its segment keys or else its sentence ids."""
    keys = corpus.keys or corpus.sentence_keys("sent_id")
    return Text([corpus.segment_text(index) for index in range(corpus.segment_count)], keys, corpus.name)
