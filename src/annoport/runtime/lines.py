"""Reading the lines of a file."""

import gzip
import lzma
import sys
import zlib
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from .errors import InputError
from .files import STANDARD_INPUT, PathLike, display_name

MAX_BYTES = 2**31


def read_lines(path: PathLike, encoding: str = "utf-8") -> list[str]:
    """The lines of a plain or compressed file, or of standard input for `-`.

    Only LF and CRLF end a line (CR too, in a file with no inner LF), so no stray character can shift later lines.
    """
    name = display_name(path)
    data = _read_bytes(path)
    try:
        text = data.decode(encoding)
    except LookupError:
        raise InputError(name, f"{encoding!r} is no known encoding; give --encoding a name such as cp1252") from None
    except UnicodeDecodeError as error:
        problem = f"byte 0x{data[error.start]:02x} is not {encoding}; name the file's encoding with --encoding"
        raise InputError(name, problem, data.count(b"\n", 0, error.start) + 1) from None
    del data
    if "\0" in text:
        problem = "found a NUL character; if this is UTF-16 text, use --encoding utf-16"
        raise InputError(name, problem, text.count("\n", 0, text.index("\0")) + 1)
    # Files that were joined with `cat` have byte order marks at the start of inner lines too.
    text = text.lstrip("\ufeff").replace("\n\ufeff", "\n")
    if text.find("\n") in (-1, len(text) - 1):
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = text.split("\n")
    if "\r" in text:
        lines = [line.rstrip("\r") for line in lines]
    return lines if lines[-1] else lines[:-1]


def _read_bytes(path: PathLike) -> bytearray:
    data = bytearray()
    try:
        with _open_binary(path) as stream:
            if str(path) != STANDARD_INPUT and Path(path).stat().st_size > MAX_BYTES:
                raise _too_large(path)
            while block := stream.read(2**24):
                data += block
                if len(data) > MAX_BYTES:
                    raise _too_large(path)
    except FileNotFoundError:
        raise InputError(path, "no such file; check its name and folder") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(display_name(path), f"cannot be read: {getattr(error, 'strerror', None) or error}") from None
    return data


def _too_large(path: PathLike) -> InputError:
    return InputError(display_name(path), f"holds more than {MAX_BYTES >> 30} GiB of text; split it into parts")


def _open_binary(path: PathLike) -> AbstractContextManager[Any]:
    if str(path) == STANDARD_INPUT:
        return nullcontext(sys.stdin.buffer)
    suffix = Path(path).suffix.lower()
    return gzip.open(path) if suffix == ".gz" else lzma.open(path) if suffix == ".xz" else Path(path).open("rb")
