"""Reading lines, and writing files that appear whole or not at all."""

import gzip
import lzma
import os
import secrets
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any, TypeAlias

from .errors import AnnoportError, InputError

PathLike: TypeAlias = str | os.PathLike[str]

STANDARD_INPUT = "-"
COMPRESSED_SUFFIXES = (".gz", ".xz")
MAX_BYTES = 2**31


def display_name(path: PathLike) -> str:
    return "standard input" if str(path) == STANDARD_INPUT else str(path)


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


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """Yield a temporary path, which takes the place of `path` only if the block ends well."""
    final = Path(path)
    temporary = None
    try:
        if final.exists() and not final.is_file():  # A device or pipe must be written to, not replaced.
            yield final
            return
        final = final.resolve()
        final.parent.mkdir(parents=True, exist_ok=True)
        temporary = final.with_name(f".annoport-{secrets.token_hex(6)}.part")
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        if final.exists():
            shutil.copymode(final, temporary)
        temporary.replace(final)
    except OSError as error:
        raise InputError(path, f"cannot be written: {error.strerror or error}") from None
    finally:
        if temporary:
            temporary.unlink(missing_ok=True)


def write_text(path: PathLike, chunks: Iterable[str]) -> None:
    """Write UTF-8, compressed if the name ends in .gz or .xz."""
    with atomic_path(path) as temporary, temporary.open("wb") as raw, _compressing(raw, Path(path)) as stream:
        for chunk in chunks:
            stream.write(chunk.encode())


def _compressing(raw: IO[bytes], path: Path) -> AbstractContextManager[Any]:
    if path.suffix.lower() == ".gz":
        # No name or time in the header, so that the same content gives the same bytes.
        return gzip.GzipFile("", "wb", compresslevel=6, fileobj=raw, mtime=0)
    return lzma.open(raw, "wb", preset=2) if path.suffix.lower() == ".xz" else nullcontext(raw)


def refuse_to_overwrite(output: PathLike | None, inputs: Iterable[object]) -> None:
    """Check, before long work, that `output` can be written and is none of the inputs that are files."""
    if output is None:
        return
    if output == STANDARD_INPUT:
        raise AnnoportError("this result cannot go to standard output; name a file")
    target = Path(output)
    if target.is_dir():
        raise InputError(output, "is a folder; name a file to write")
    if target.is_file():
        for source in inputs:
            if isinstance(source, str | os.PathLike) and Path(source).exists() and target.samefile(source):
                raise InputError(output, "is also an input; choose another name for the output")
    elif target.exists():
        return
    folder = next(parent for parent in target.resolve().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(output, f"cannot be written, because {folder} is not a writable folder")


def folder_path(path: PathLike) -> Path:
    if str(path) == STANDARD_INPUT:
        raise InputError("-", "cannot take a folder's files; name a folder")
    return Path(path)
