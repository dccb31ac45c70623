"""Naming files, and writing ones that appear whole or not at all."""

import gzip
import lzma
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any, TypeAlias

from .errors import AnnoportError, InputError

PathLike: TypeAlias = str | os.PathLike[str]

STANDARD_INPUT = "-"
COMPRESSED_SUFFIXES = (".gz", ".xz")


def display_name(path: PathLike) -> str:
    return "standard input" if str(path) == STANDARD_INPUT else str(path)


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
