"""Working through a text a part at a time, so that memory does not grow with it."""

import inspect
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeAlias, TypedDict, TypeVar

from .. import formats
from ..formats.choice import TABLES
from ..formats.columns import Selection
from ..formats.parts import Part, Parts
from ..runtime import AnnoportError, Cluster, PathLike, Problems, Progress, Runtime, write_text
from ..runtime.files import display_name
from ..runtime.lines import stream_lines
from .inputs import ColumnNames, Reader, TextLike

Output: TypeAlias = PathLike | Callable[[Iterable[str]], object]
"""A file, which appears whole or not at all, or a function such as `sys.stdout.writelines` to take text as it comes."""

_OUTPUTS = "the output must be a file's name, or a function that takes many strings, such as a file's `writelines`"

Job = TypeVar("Job")
Result = TypeVar("Result")


class StreamOptions(TypedDict, total=False):
    """For the overloads of functions that return their result only if they have no output."""

    format: str | None
    columns: ColumnNames
    encoding: str
    tokenized: bool
    lenient: bool
    threads: int | None
    cluster: "Cluster | None"
    progress: Progress | None


def file_of(output: Output | None) -> PathLike | None:
    if not (output is None or callable(output) or isinstance(output, str | os.PathLike)):
        raise AnnoportError(_OUTPUTS)
    return None if callable(output) else output


def deliver(output: Output, chunks: Iterable[str]) -> None:
    """Work is done only as the chunks are taken, so a function that takes none would silently get nothing."""
    if not callable(output):
        return write_text(output, chunks)
    output(offered := (chunk for chunk in chunks))
    if inspect.getgeneratorstate(offered) == inspect.GEN_CREATED:
        raise AnnoportError(_OUTPUTS)


def read_into(parts: Parts, text: TextLike, reader: Reader, runtime: Runtime, *, counted: bool) -> None:
    """Formats that cannot be read a line at a time, such as a workbook, are read whole."""
    if not isinstance(text, str | os.PathLike):
        return parts.take(reader.read(text))
    format, name, problems = formats.format_of(text, reader.format), display_name(text), Problems(reader.lenient)
    if format in ("tsv", "csv"):
        selection = Selection.parse(reader.columns)
        table = TABLES[format].parse(stream_lines(text, reader.encoding), name, selection, problems)
        parts.read_column(table, selection, problems)
    elif formats.needs_whole_file(text, format, reader.columns):
        parts.take(reader.read(text))
    else:
        parts.read(stream_lines(text, reader.encoding), name, format, problems, runtime, counted=counted)
    reader.note(problems)


def through_parts(
    work: Callable[[Job, Part, Runtime], Result],
    job: Job,
    parts: Parts,
    runtime: Runtime,
    stage: str,
    *,
    one_at_a_time: bool = False,
) -> Iterator[Result]:
    """Yield `work(job, part, its runtime)` in order. Parts share out the threads, or go to the cluster's workers."""
    rest, threads = iter(parts), 1
    head = list(islice(rest, runtime.threads + 1))
    if runtime.cluster is None:
        if len(head) < 2:
            return (work(job, part, runtime) for part in head)
        threads = runtime.threads if one_at_a_time else -(-runtime.threads // len(head))
        runtime = Runtime(1, runtime.seed, runtime.progress) if one_at_a_time else runtime
    return runtime.spread(_on_threads, (work, job, threads), chain(iter(head), rest), stage, parts.count)


def _on_threads(shared: tuple[Callable[[Any, Part, Runtime], Result], Any, int], part: Part) -> Result:
    work, job, threads = shared
    return work(job, part, Runtime(threads))
