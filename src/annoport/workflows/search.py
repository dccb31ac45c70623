"""Searching a file or a transfer's folder with Grew's request language."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from ..corpus import Corpus
from ..formats.choice import extension_of
from ..query import TIME_LIMIT, Groups, Index, Matches, parse_request, render_groups, render_matches
from ..query.exports import check_format
from ..query.parsing import parse_keys
from ..runtime import InputError, PathLike, Progress, read_lines, refuse_to_overwrite, write_text
from ..workspace import read_folder
from .inputs import Reader, files_of

if TYPE_CHECKING:
    from .transfer import Transfer

Searchable: TypeAlias = "PathLike | Corpus | Transfer | Index"

_REQUEST_FILE = re.compile(r"[^{}%]+\.(req|grew|txt)", re.IGNORECASE)


def load_index(
    corpus: Searchable,
    *,
    with_sources: bool = True,
    format: str | None = None,
    encoding: str = "utf-8",
    lenient: bool = False,
    progress: Progress | None = None,
) -> Index:
    """Read a file or a `transfer` folder once, for any number of searches."""
    if isinstance(corpus, Index):
        return corpus
    if not isinstance(corpus, str | os.PathLike | Corpus):
        return Index(corpus.corpus, corpus.sources)
    if not isinstance(corpus, Corpus) and Path(corpus).is_dir():
        return Index(*read_folder(corpus, with_sources=with_sources, encoding=encoding, progress=progress))
    return Index(Reader(format, encoding, lenient=lenient, progress=progress).annotated(corpus))


def search(
    corpus: Searchable,
    request: PathLike,
    output: PathLike | None = None,
    *,
    by: str | Sequence[str] = (),
    limit: int | None = None,
    output_format: str | None = None,
    time_limit: float | None = TIME_LIMIT,
    format: str | None = None,
    encoding: str = "utf-8",
    lenient: bool = False,
    progress: Progress | None = None,
) -> Matches | Groups:
    """Find the matches of a request, given as text or as a UTF-8 `.req` file; with `by`, count them by those keys.

    `output` gets the first `limit` matches or groups, as `tsv`, `conllu` or `json`: by its extension, unless
    `output_format` says. Reading the corpus does not count toward `time_limit`, which is in seconds.
    """
    file = request if not isinstance(request, str) or _REQUEST_FILE.fullmatch(request) else None
    if output is not None:
        refuse_to_overwrite(output, [file, *files_of(corpus)])
        output_format = output_format or extension_of(output) or "tsv"
    if output_format is not None:
        check_format(output_format, grouped=bool(by))
    text = "\n".join(read_lines(file, "utf-8")) if file else str(request)
    if not text.strip() and not by:  # More likely an unset shell variable than a wish for every sentence.
        raise InputError(file or "the request", "is empty; a request looks like pattern { X [upos=VERB] }")
    parse_keys(by or (), parse_request(text))  # A slip should show before a long read.
    with_sources = any(sign in "".join([text, *by]) for sign in "@~")
    index = load_index(
        corpus, with_sources=with_sources, format=format, encoding=encoding, lenient=lenient, progress=progress
    )
    matches = index.search(text, time_limit=time_limit)
    result = matches.groups(by) if by else matches
    if output is not None:
        write_text(output, render(result, output_format or "", limit))
    return result


def render(result: Matches | Groups, format: str, limit: int | None) -> Iterator[str]:
    return render_groups(result, format, limit) if isinstance(result, Groups) else render_matches(result, format, limit)
