"""The verse text of Bibles in USFM, read with the format's reference parser."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from ..corpus import Text
from ..runtime import InputError, PathLike, Problems, read_lines
from ..runtime.errors import excerpt
from ..runtime.files import display_name

EXTENSIONS = ("usfm", "sfm", "ptx")
MAX_CHAPTER, MAX_MARKERS = 500_000, 20_000  # Psalm 119, the longest chapter, has some 13,000 characters.
_FILE = re.compile(rf"[^.].*\.(?:{'|'.join(EXTENSIONS)})(?:\.gz|\.xz)?", re.IGNORECASE)

# Tags on every word would take the parser twenty times as long as the text, so they go first. Lines are kept.
_ATTRIBUTES = re.compile(r'\|[^\\\n|]*+(?=\\\+?(?:w|rb|xt|jmp|k|ref|z\w*)?\*)|\| *[\w-]+ *= *"[^\\\n|]*+')
_WORD_TAGS = re.compile(r"\\\+?w(?:\*| |(?=\n))|\\[a-z\d]+-[se]\b *(?:\\\*)?|\\(?:s5|pb)\b|\\ts *\\\*")
_UNSPACED = re.compile(r"(\\[cv](?=\d)|\\[a-z\d]++(?=\\(?!\*))|\\[cv] \d+(?=\\))|(\\[cv])[^\S\n ]")
_BAR = "\0"  # Any other bar is text, often typed for a danda. The parser would drop the rest of its line.
_PART = re.compile(r"\\(id|c)\s+(\S*)")
_VERSES = re.compile(r"(\d{1,4})([^\W\d]?)(?:[-–,](?:\d{1,4}[^\W\d]?,)*(\d{1,4})([^\W\d]?))?\.?")
_ASIDES = {"note", "figure", "sidebar", "periph", "book"}
_ASIDE_STYLES = {"rq", "fm", "xt", "va", "vp", "ca", "cp", "cat", "ndx", "pro", "wg", "wh", "wa"}
_KEY = re.compile(r"(\w{3}) (\d+):(\d+(?:-\d+)?)")


@dataclass
class _Verse:
    chapter: int
    first: int
    last: int
    line: int
    open_ended: bool  # Whether it ends with a part, such as 3a.
    pieces: list[str] = field(default_factory=list)

    def key(self, book: str) -> str:
        return f"{book} {self.chapter}:{self.first}" + f"-{self.last}" * (self.last > self.first)


def read(path: PathLike, encoding: str, problems: Problems) -> Text:
    """A file, or those of a folder, with the books in the canon's order. Glossaries and prefaces are left out."""
    from usfmtc.reference import books as canon

    books, files = dict[str, list[_Verse]](), dict[str, str]()
    for file in _book_files(Path(path)) if Path(path).is_dir() else [path]:
        name = display_name(file)
        for book, line, chapters in _books("\n".join(read_lines(file, encoding, problems)), name, problems):
            if book in files:
                problems.report(InputError(name, f"the book {book} is also in {files[book]}; keep one", line))
            elif book in canon and not re.fullmatch("XX.|BAK|OTH|INT|CNC|GLO|TDX|NDX", book):
                books[book], files[book] = _verses(chapters, book, name, problems), name
            elif book not in canon and book != "FRT":
                problems.report(InputError(name, f"{excerpt(book)} is no book's code, as GEN or MAT is; mend it", line))
    segments, keys, lines = [], [], []
    for book in sorted(books, key=canon.get):
        for verse in books[book]:
            if text := re.sub(r"[ \t\r\n]+", " ", "".join(verse.pieces)).strip():
                segments.append(text.replace(_BAR, "|").replace("~", "\xa0").replace("\\\\", "\\"))
                keys.append(verse.key(book))
                lines.append(verse.line)
    if not segments:
        raise InputError(display_name(path), r"has no verses; USFM marks them with \id, \c and \v")
    return Text(segments, keys, display_name(path), lines)


def _book_files(folder: Path) -> list[Path]:
    if not (files := sorted(file for file in folder.glob("*") if _FILE.fullmatch(file.name) and file.is_file())):
        raise InputError(
            folder, "is a folder with no .usfm or .sfm files; name a file, or the folder of a Bible's books"
        )
    return files


def _books(text: str, name: str, problems: Problems) -> list[tuple[str, int, list[tuple[str, int, str]]]]:
    """Each book's code, line and chapters: their number, line and content. The parser slows on longer pieces."""
    text = _WORD_TAGS.sub("", _ATTRIBUTES.sub("", _UNSPACED.sub(r"\1\2 ", text))).replace("|", _BAR)
    books: list[tuple[str, int, list[tuple[str, int, str]]]] = []
    line, counted = 1, 0
    for part, following in pairwise([*_PART.finditer(text), None]):
        assert part
        line, counted = line + text.count("\n", counted, part.start()), part.start()
        content = text[part.end() : following.start() if following else None]
        if part[1] == "id":
            # A book of one chapter may have no chapter number. The rest of this line is a remark.
            opening = content[len(content.partition("\n")[0]) :]
            books.append((part[2][:3].upper(), line, [("1", line, opening)] if "\\v " in opening else []))
        elif books:
            books[-1][2].append((part[2], line, content))
        else:
            break
    if not books and text.strip():
        problems.report(InputError(name, r"does not begin with its book's code; add a first line such as \id MAT", 1))
    return books


def _verses(chapters: Sequence[tuple[str, int, str]], book: str, name: str, problems: Problems) -> list[_Verse]:
    from usfmtc.usfmparser import Grammar, USFMParser
    from usfmtc.xmlutils import ParentElement

    grammar = Grammar()
    walk = _Walk(book, name, grammar.marker_categories, problems)
    for number, line, content in chapters:
        if not re.fullmatch(r"\d{1,4}", number):
            problems.report(
                InputError(name, rf"expected a number after \c, but found {excerpt(number)}; mend it", line)
            )
            continue
        if len(content) > MAX_CHAPTER or content.count("\\") + content.count("//") > MAX_MARKERS:
            problem = f"this chapter has more than {MAX_CHAPTER:,} characters or {MAX_MARKERS:,} markers"
            raise InputError(name, rf"{problem}; divide it with \c", line)
        try:
            parser = USFMParser(f"\\c 1 {content}\n", factory=ParentElement, grammar=grammar, version=[3, 1])
            walk.chapter(parser.parse(), int(number), line)
        except InputError:
            raise
        except Exception:  # The parser fails in many ways on markers that are out of place.
            problems.report(InputError(name, "this chapter's markers do not nest as USFM asks; mend them", line))
    if walk.unknown:
        markers = ", ".join(f"\\{marker[:20]}" for marker in sorted(walk.unknown)[:5])
        problems.note(f"{name}: the text after markers that USFM does not have ({markers}) is kept.")
    if lines := walk.unnumbered:
        where = f"line {lines[0]}" + f" and {len(lines) - 1} more" * (len(lines) > 1)
        problems.note(rf"{name}, {where}: text between \c and the first \v is left out; number it to keep it.")
    return walk.verses


class _Walk:
    """Gathers verses from parsed chapters. Whatever follows a verse's number in its paragraph is verse text."""

    def __init__(self, book: str, name: str, categories: dict[str, str], problems: Problems) -> None:
        self.book, self.name, self.categories, self.problems = book, name, categories, problems
        self.verses, self.unknown = list[_Verse](), set[str]()
        self.unnumbered = list[int]()  # The lines of chapters that have text before their first verse.
        self.line_of_verse = dict[tuple[int, int], int]()

    def chapter(self, root: Any, number: int, line: int) -> None:
        self.number, self.line, self.in_text = number, line, True
        self.pieces = opening = list[str]()
        self._visit(root)
        if any(map(str.isalpha, "".join(opening))):
            self.unnumbered.append(line)

    def _visit(self, node: Any) -> None:
        style = node.get("style", "")
        if node.tag in _ASIDES or style in _ASIDE_STYLES:
            if (verse := node.find(".//verse")) is not None and node.tag != "sidebar":
                problem = f"a verse begins inside \\{style}, which is not closed; add \\{style}* before it"
                self.problems.report(InputError(self.name, problem, self.line + verse.pos.l))
                self.pieces = []
            return
        if node.tag == "verse":
            self.pieces, self.in_text = self._begin(node.get("number", ""), self.line + node.pos.l), True
        elif node.tag in ("para", "row"):  # A psalm's title is part of the psalm only if it has a verse number.
            self.in_text = node.tag == "row" or (self.categories.get(style) in ("versepara", "list") and style != "d")
        elif node.get("x-bare"):
            self.unknown.add(style)
        if node.tag in ("para", "cell", "optbreak"):
            self.pieces.append(" ")
        self._add(node.text)
        for child in node:
            self._visit(child)
            self._add(child.tail)

    def _add(self, text: str | None) -> None:
        if text and self.in_text:
            self.pieces.append(text)

    def _begin(self, numbers: str, line: int) -> list[str]:
        """Where the text goes that follows: parts of a verse are joined, and what is skipped goes nowhere."""
        found = _VERSES.fullmatch(re.sub("[\u200e\u200f]", "", numbers))
        if not found or not 0 <= int(found[3] or found[1]) - int(found[1]) < 200:
            problem = rf"expected a number such as 3, 3a or 3-4 and a space after \v, but found {excerpt(numbers)}"
            self.problems.report(InputError(self.name, problem, line))
            return []
        first, last = int(found[1]), int(found[3] or found[1])
        verse = _Verse(self.number, first, last, line, bool(found[4] if found[3] else found[2]))
        before = self.verses[-1] if self.verses else None
        goes_on = before and (before.chapter, before.last) == (self.number, first) and (found[2] or before.open_ended)
        for number in range(first + bool(goes_on), last + 1):
            if earlier := self.line_of_verse.get((self.number, number)):
                problem = (
                    f"{self.book} {self.number}:{number} is also on line {earlier}; mend a verse or chapter number"
                )
                self.problems.report(InputError(self.name, problem, line))
                return []
            self.line_of_verse[self.number, number] = line
        if before and goes_on:
            before.last, before.open_ended = last, verse.open_ended
            before.pieces.append(" ")
        else:
            self.verses.append(verse)
        return self.verses[-1].pieces


def render(text: Text) -> Iterator[str]:
    """Books follow one another in the one file."""
    book = chapter = None
    for key, segment in zip(text.keys or map(str, range(1, len(text) + 1)), text.segments, strict=True):
        if not (verse := _KEY.fullmatch(key.upper())):
            raise InputError(
                text.name, f"has the key {excerpt(key)}, but USFM needs verses such as GEN 1:1; write .tsv"
            )
        if mark := re.search(r"\\|~|//", segment):
            raise InputError(text.name, f"has {mark[0]} in {key}, which USFM would take for markup; remove it")
        if verse[1] != book:
            book, chapter = verse[1], None
            yield f"\\id {book}\n"
        if verse[2] != chapter:
            chapter = verse[2]
            yield f"\\c {chapter}\n\\p\n"
        yield f"\\v {verse[3]} {segment.replace(chr(10), ' ')}\n"
