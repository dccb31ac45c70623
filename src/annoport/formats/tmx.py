"""TMX translation memories, as a table with a column for each language."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.metadata import version
from pyexpat import ExpatError, ParserCreate
from typing import Any

from ..runtime import AnnoportError, InputError, Problems
from ..runtime.errors import excerpt
from .columns import Fault, Selection, Table, check_width
from .headers import label

_CODES = {"bpt", "ept", "it", "ph", "ut"}  # These hold the original file's markup, not text.
_GAP = "\0"  # Where a code stood alone: between two words, it was a line break or the like.
_GAP_BETWEEN_WORDS = re.compile(r"(?<=[\w.,;:!?])\0+(?=\w)")
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{1,8})*")
_NOT_IN_XML = re.compile("[\0-\x08\x0a-\x1f\ufffe\uffff]")
_MAX_DEPTH = 100


def parse(data: bytes, name: str, selection: Selection, problems: Problems) -> Table:
    """Expat follows the encoding that the file declares, and fetches nothing."""
    units = _Units(name)
    content = data.lstrip()
    skipped = data.count(b"\n", 0, len(data) - len(content))
    try:
        units.parser.Parse(content, True)
    except (ExpatError, ValueError, LookupError) as error:
        problem = f"is not well-formed XML in the encoding that it declares ({str(error).partition(':')[0]})"
        raise InputError(
            name, f"{problem}; mend it, or export it again", units.parser.ErrorLineNumber + skipped
        ) from None
    ids = {tuid for _, tuid, _ in units.found}
    keyed = "" not in ids and len(ids) == len(units.found)
    header = [*units.header, "tuid"] if keyed else units.header
    for _, tuid, texts in units.found if keyed else ():
        texts[len(units.header)] = tuid
    return Table.of_records(name, header, [(line + skipped, texts) for line, _, texts in units.found])


class _Units:
    """Collects each unit's line, id and texts from the parser's events."""

    def __init__(self, name: str) -> None:
        self.name, self.header, self.column_of = name, list[str](), dict[str, int]()
        self.found: list[tuple[int, str, dict[int, str]]] = []
        self.open, self.pieces, self.column = list[str](), list[str](), 0
        self.parser = ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.CharacterDataHandler = self._text
        self.parser.EntityDeclHandler = self.parser.SkippedEntityHandler = self._entity

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if not self.open and tag != "tmx":
            raise self._error(f"is not TMX: it begins with the element {excerpt(tag)}")
        if len(self.open) > _MAX_DEPTH:
            raise self._error(f"is not TMX: its elements lie more than {_MAX_DEPTH} deep")
        self.open.append(tag)
        if tag == "tu":
            self.found.append((self.parser.CurrentLineNumber, attributes.get("tuid", "").strip(), {}))
        elif tag == "tuv":
            language = attributes.get("xml:lang") or attributes.get("lang") or "und"
            self.column, self.pieces = self.column_of.setdefault(label(language), len(self.header)), []
            if self.column == len(self.header):
                self.header.append(language)
                check_width(len(self.header), self.name)
        elif tag == "ph":
            self.pieces.append(_GAP)

    def _end(self, _: str) -> None:
        if self.open.pop() == "tuv" and "tu" in self.open:
            text, texts = "".join(self.pieces), self.found[-1][2]
            if _GAP in text:
                text = _GAP_BETWEEN_WORDS.sub(" ", text).replace(_GAP, "")
            if texts.setdefault(self.column, text) != text:
                texts[self.column] = Fault(f"this unit has two texts in {excerpt(self.header[self.column])}; keep one")

    def _text(self, text: str) -> None:
        if "seg" in self.open and _CODES.isdisjoint(self.open):
            self.pieces.append(text)

    def _entity(self, entity: str, *_: Any) -> None:
        raise self._error(
            f"has the XML entity {excerpt(entity)}, and none is ever expanded; write its text in its place"
        )

    def _error(self, problem: str) -> InputError:
        return InputError(self.name, problem, self.parser.CurrentLineNumber)


def render(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    rows = iter(rows)
    _, *names = next(rows)
    if wrong := [name for name in names if not _LANGUAGE.fullmatch(name)]:
        raise AnnoportError(f"TMX needs language codes, and {excerpt(wrong[0])} is none; give them as in --names en,de")
    languages = [name.replace("_", "-") for name in names]
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="annoport" creationtoolversion="{version("annoport")}" segtype="sentence" '
        f'o-tmf="annoport" adminlang="en" srclang="{languages[0]}" datatype="plaintext"/>\n<body>\n'
    )
    for row in rows:
        key, *cells = (_NOT_IN_XML.sub(" ", cell) for cell in row)
        variants = "".join(
            f'  <tuv xml:lang="{language}"><seg>{escape(cell, quote=False)}</seg></tuv>\n'
            for language, cell in zip(languages, cells, strict=True)
        )
        yield f'<tu tuid="{escape(key)}">\n{variants}</tu>\n'
    yield "</body>\n</tmx>\n"
