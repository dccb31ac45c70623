"""Reading the lines of a file."""

import codecs
import gzip
import io
import lzma
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Any

from .errors import InputError, excerpt
from .files import STANDARD_INPUT, PathLike, display_name
from .problems import Problems

MAX_BYTES = 2**31  # Of a file that is read whole.
MAX_LINE = 10_000_000  # Characters. A whole Bible has about half as many.
MAX_BLANK_LINES = 1_000_000  # In stretches with less than a word for every ten lines.
MAX_MARKS = 1000  # On one letter. Composing accents takes time that grows with the square of their number.
# Text and treebanks pack to between a third and a thirtieth of their size; decompression bombs to a thousandth.
MAX_EXPANSION, FREE_EXPANSION = 200, 2**26
_BLOCK = 2**18
_UNPACKERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}

# A byte that cannot be decoded becomes a NUL and a lone surrogate, so that one quick search finds every fault.
_MARK_FAULTS, _SURROGATES = "annoport-mark", 0xDC00
_FAULT = re.compile("\0([\udc00-\udcff])?")


def _mark_fault(error: Any) -> tuple[str, int]:
    return "\0" + chr(_SURROGATES + error.object[error.start]), error.end


codecs.register_error(_MARK_FAULTS, _mark_fault)


def read_lines(path: PathLike, encoding: str = "utf-8", problems: Problems | None = None) -> list[str]:
    """The lines of a plain or compressed file, or of standard input for `-`.

    Only LF and CRLF end a line (CR too, in a file with no inner LF), so no stray character can shift later lines.
    If `problems` lists bad bytes, each line with some is reported, and has U+FFFD in their place.
    """
    passages, lines = list[str](), list[str]()
    try:
        # Lines take several times the memory of their text, so all limits are checked before any is made.
        passages += _passages(path, encoding, problems, MAX_BYTES)
        passages.reverse()
        while passages:
            lines += _split(passages.pop())
    except MemoryError:
        del passages, lines
        raise _too_large(path) from None
    return lines


def stream_lines(path: PathLike, encoding: str = "utf-8", problems: Problems | None = None) -> Iterator[str]:
    """The same lines as `read_lines` gives, in bounded memory and from a file of any size."""
    return chain.from_iterable(map(_split, _passages(path, encoding, problems, None)))


def read_bytes(path: PathLike) -> bytes:
    try:
        return b"".join(_stream_bytes(path, MAX_BYTES))
    except MemoryError:
        raise _too_large(path) from None


def _too_large(path: PathLike) -> InputError:
    return InputError(display_name(path), "is too large for the memory at hand; split it into parts")


def _stream_bytes(path: PathLike, limit: int | None) -> Iterator[bytes]:
    """A file's content in blocks, unpacked if its name ends in .gz or .xz. More than `limit` bytes are refused."""
    name, size, piped = display_name(path), 0, str(path) == STANDARD_INPUT
    unpack = _UNPACKERS.get(Path(path).suffix.lower())
    try:
        with nullcontext(sys.stdin.buffer) if piped else Path(path).open("rb") as raw:
            stream, stored = unpack(raw) if unpack else raw, 0 if piped else Path(path).stat().st_size
            while block := stream.read(_BLOCK):
                size += len(block)
                if limit and max(size, stored) > limit:
                    raise InputError(name, f"holds more than {limit / 2**30:g} GiB of text; split it into parts")
                if unpack and size > FREE_EXPANSION and raw.seekable() and size > MAX_EXPANSION * raw.tell():
                    problem = f"unpacks to more than {MAX_EXPANSION} times its size, which no ordinary text does"
                    raise InputError(name, f"{problem}; if you trust it, unpack it first")
                yield block
    except FileNotFoundError:
        if " " in Path(path).name and not Path(path).suffix[1:].isalnum():
            raise InputError(
                excerpt(name), "no such file; in Python, give a text itself as a list of strings"
            ) from None
        raise InputError(path, "no such file; check its name and folder") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(name, f"cannot be read: {getattr(error, 'strerror', None) or error}") from None


def _split(passage: str) -> list[str]:
    lines = passage.split("\n")
    lines.pop()
    return [line.rstrip("\r") for line in lines] if "\r" in passage else lines


def _passages(path: PathLike, encoding: str, problems: Problems | None, limit: int | None) -> Iterator[str]:
    """The text in runs of whole lines, each line with its LF."""
    name, number, blank = display_name(path), 1, 0
    pending, pending_size = list[str](), 0
    for text in _with_line_feeds(_decoded(path, encoding, limit)):
        end = text.rfind("\n") + 1
        if pending_size + (text.find("\n") if end else len(text)) > MAX_LINE:
            raise InputError(name, f"this line has more than {MAX_LINE:,} characters; break it into lines", number)
        if not end:
            pending.append(text)
            pending_size += len(text)
            continue
        passage = "".join([*pending, text[:end]])
        pending, pending_size = [text[end:]], len(text) - end
        if "\0" in passage:
            passage = _without_faults(
                passage, name, number, encoding, problems if problems and problems.bad_bytes else Problems()
            )
        if "\ufeff" in passage:  # Files that were joined with `cat` have byte order marks on inner lines too.
            passage = re.sub("(?m)^\ufeff+", "", passage)
        count = passage.count("\n")
        if len(passage.split(None, count // 10)) <= count // 10 and (blank := blank + count) > MAX_BLANK_LINES:
            problem = f"has more than {MAX_BLANK_LINES:,} blank lines with hardly any text between; remove them"
            raise InputError(name, problem)
        _refuse_heaped_marks(passage, name, number)
        number += count
        yield passage


def _refuse_heaped_marks(passage: str, name: str, first_line: int) -> None:
    """Looking at every thousandth character finds any heap of twice the limit."""
    for start in range(0, 0 if passage.isascii() else len(passage), MAX_MARKS):
        if _is_mark(passage[start]) and all(map(_is_mark, passage[start : start + MAX_MARKS + 1])):
            problem = f"one letter has more than {MAX_MARKS:,} accents; remove them"
            raise InputError(name, problem, first_line + passage.count("\n", 0, start))


def _is_mark(character: str) -> bool:
    return unicodedata.category(character) == "Mn"


def _decoded(path: PathLike, encoding: str, limit: int | None) -> Iterator[str]:
    name = display_name(path)
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)  # Unlike `codecs`, this knows that `hex` is no encoding of text.
        yield from codecs.iterdecode(_stream_bytes(path, limit), encoding, _MARK_FAULTS)
    except LookupError:
        raise InputError(name, f"{encoding!r} is no known encoding; give --encoding a name such as cp1252") from None
    except UnicodeError as error:
        raise InputError(name, f"is not {encoding} ({error}); name the file's encoding with --encoding") from None


def _with_line_feeds(texts: Iterator[str]) -> Iterator[str]:
    """End the last line, and turn CR into LF if the first block has it for its only line end."""
    first = next(texts, "")
    old_mac = "\r" in first[:-1] and "\n" not in first[:-1]
    newlines, unended = io.IncrementalNewlineDecoder(None, translate=True), False
    for text in chain([first], texts):
        if last := text.rstrip("\ufeff")[-1:]:
            unended = last != "\n"
        yield newlines.decode(text) if old_mac else text
    if unended:
        yield "\n"


def _without_faults(passage: str, name: str, first_line: int, encoding: str, problems: Problems) -> str:
    for number, line in enumerate(passage.split("\n"), first_line):
        if fault := _FAULT.search(line):
            problem = "found a NUL character; if this is UTF-16 text, use --encoding utf-16-le"
            if fault[1]:
                byte = ord(fault[1]) - _SURROGATES
                problem = f"byte 0x{byte:02x} is not {encoding}; name the file's encoding with --encoding"
            problems.report(InputError(name, problem, number))
    return _FAULT.sub("\ufffd", passage)
