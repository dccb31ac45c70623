"""Naming files, and writing ones that appear whole or not at all."""

import gzip
import lzma
import os
import re
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias

from .errors import AnnoportError, InputError
from .leftovers import temporary_in, uninterrupted

PathLike: TypeAlias = str | os.PathLike[str]

STANDARD_INPUT = "-"
COMPRESSED_SUFFIXES = (".gz", ".xz")
_DESCRIPTOR = re.compile(r"/dev/std(out|err)|/(dev|proc/self)/fd/\d+")


class _Group(NamedTuple):
    stack: ExitStack
    moves: list[tuple[Path, Path]]


_group: ContextVar[_Group | None] = ContextVar("group", default=None)


def display_name(path: PathLike) -> str:
    return "standard input" if str(path) == STANDARD_INPUT else str(path)


@contextmanager
def atomic_path(path: PathLike, *, durable: bool = True) -> Iterator[Path]:
    """Yield a temporary path, which takes the place of `path` only if the block ends well."""
    with writing_to(path), ExitStack() as own:
        final = Path(path)
        if _is_stream(final):
            yield final
            return
        final, group = _resolved(final), _group.get() if durable else None
        final.parent.mkdir(parents=True, exist_ok=True)
        temporary = (group.stack if group else own).enter_context(temporary_in(final.parent))
        if final.exists():  # Now, since the content may be private.
            temporary.chmod(final.stat().st_mode | stat.S_IRUSR | stat.S_IWUSR)
        yield temporary
        if durable:
            with temporary.open("rb+") as written:
                os.fsync(written.fileno())
        if final.exists():
            shutil.copymode(final, temporary)
        if group:
            group.moves.append((temporary, final))
        else:
            temporary.replace(final)


@contextmanager
def written_together() -> Iterator[None]:
    """The files that this thread writes in the block appear at its end: all of them or, after a failure, none."""
    if _group.get():
        yield
        return
    with ExitStack() as stack:
        stack.callback(_group.reset, _group.set(group := _Group(stack, [])))
        yield
        with uninterrupted():
            for temporary, final in group.moves:
                with writing_to(final):
                    temporary.replace(final)


@contextmanager
def writing_to(path: PathLike) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # The reader has seen enough, which is no fault.
        raise
    except OSError as error:
        raise InputError(path, f"cannot be written: {error.strerror or error}") from None
    except UnicodeEncodeError as error:
        found = error.object[error.start]
        raise InputError(path, f"cannot hold {found!r}, which is half a character; mend the text or name") from None


def write_text(path: PathLike, chunks: Iterable[str]) -> None:
    """Write UTF-8, compressed if the name ends in .gz or .xz."""
    with atomic_path(path) as temporary, temporary.open("ab") as raw, _compressing(raw, Path(path)) as stream:
        for chunk in chunks:
            stream.write(chunk.encode())


def _compressing(raw: IO[bytes], path: Path) -> AbstractContextManager[Any]:
    if path.suffix.lower() == ".gz":
        # No name or time in the header, so that the same content gives the same bytes.
        return gzip.GzipFile("", "wb", compresslevel=6, fileobj=raw, mtime=0)
    return lzma.open(raw, "wb", preset=2) if path.suffix.lower() == ".xz" else nullcontext(raw)


def refuse_to_overwrite(outputs: PathLike | Iterable[PathLike | None] | None, inputs: Iterable[object]) -> None:
    """Check, before long work, that one output or several can be written, differ, and are none of the inputs.

    Inputs that are not paths are passed over. A folder stands for the files directly in it.
    """
    paths = [source for source in inputs if isinstance(source, str | os.PathLike)]
    taken: set[Path] = set()
    for output in [outputs] if isinstance(outputs, str | os.PathLike) else filter(None, outputs or ()):
        if output == STANDARD_INPUT:
            raise AnnoportError("this result cannot go to standard output; name a file")
        with writing_to(output):
            target = Path(output)
            if target.is_dir():
                raise InputError(output, "is a folder; name a file to write")
            if target.is_file():
                _refuse_if_input(output, paths)
            if _is_stream(target):
                continue
            if (target := _resolved(target)) in taken:
                raise InputError(output, "is named for two results; give each its own file")
            taken.add(target)
            folder = next(parent for parent in target.parents if parent.exists())
            if not folder.is_dir() or not os.access(folder, os.W_OK):
                raise InputError(output, f"cannot be written, because {folder} is not a writable folder")


def _refuse_if_input(output: PathLike, inputs: Iterable[PathLike]) -> None:
    if Path(output).name == "vref.txt":
        raise InputError(output, "is an input to any Bible near it, though no option names it; choose another name")
    identity = Path(output).stat()

    def same(file: PathLike) -> bool:
        with suppress(OSError, ValueError):
            return os.path.samestat(identity, os.fstat(0) if str(file) == STANDARD_INPUT else Path(file).stat())
        return False

    for source in inputs:
        if same(source):
            raise InputError(output, "is also an input; choose another name for the output")
        if os.path.isdir(source) and any(map(same, Path(source).iterdir())):  # noqa: PTH112 (a Path refuses long names)
            raise InputError(output, f"is a file of the input folder {source}; write to another place")


def _is_stream(path: Path) -> bool:
    """Such a thing is added to, not replaced, even where the shell has put a file behind it with `>>`."""
    return bool(_DESCRIPTOR.fullmatch(path.as_posix())) or (path.exists() and not path.is_file())


def _resolved(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `resolve` raises RuntimeError at a link that leads to itself.


def folder_path(path: PathLike) -> Path:
    if str(path) == STANDARD_INPUT:
        raise InputError("-", "cannot take a folder's files; name a folder")
    return Path(path)
