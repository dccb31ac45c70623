"""Plain text, a segment a line, and keyed text, `key TAB text`."""

from collections.abc import Iterator

from ..corpus import Corpus, Text
from ..runtime import InputError
from ..runtime.errors import excerpt


def parse_lines(lines: list[str], name: str) -> Text:
    for number, line in enumerate(lines[:20], 1):
        if line.startswith("1\t") and line.count("\t") == 9:
            raise InputError(name, "this is CoNLL-U, not plain text; name it .conllu or use --format conllu", number)
    return Text(lines, name=name)


def parse_keyed(lines: list[str], name: str) -> Text:
    segments, line_of_key = [], dict[str, int]()
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        key, tab, text = line.partition("\t")
        key, text = key.strip(), text.strip()
        if not tab or not key:
            raise InputError(name, f"expected a key, a tab and the text, but found {excerpt(line)}", number)
        if "\t" in text:
            raise InputError(name, "found more than two columns; keep only the key and the text", number)
        if key in line_of_key:
            problem = f"the key {excerpt(key)} is also on line {line_of_key[key]}; give each segment its own key"
            raise InputError(name, problem, number)
        line_of_key[key] = number
        segments.append(text)
    return Text(segments, list(line_of_key), name)


def render_lines(text: Text) -> Iterator[str]:
    return (segment.replace("\n", " ") + "\n" for segment in text.segments)


def render_keyed(text: Text) -> Iterator[str]:
    for key, segment in zip(text.keys or range(1, len(text) + 1), text.segments, strict=True):
        yield "\t".join(str(cell).replace("\t", " ").replace("\n", " ") for cell in (key, segment)) + "\n"


def text_of(corpus: Corpus) -> Text:
    """The corpus as raw segments, under its segment keys or else its sentence ids."""
    keys = corpus.keys or corpus.sentence_keys("sent_id")
    return Text([corpus.segment_text(index) for index in range(corpus.segment_count)], keys, corpus.name)
