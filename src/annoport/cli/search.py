import shutil
import sys
from collections.abc import Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

import annoport

from .options import Encoding, Format, Json, Lenient, Output, Quiet
from .output import file_or_none, print_chunks

if TYPE_CHECKING:
    from ..query import Groups, Line

_ON_A_TERMINAL = 50
_MEASURED_LINES = 1000  # The columns' widths are taken from this many.


def search(
    corpus: Annotated[str, Argument(metavar="CORPUS", help="An annotated file, or a folder that `transfer` wrote.")],
    request: Annotated[str, Argument(metavar="REQUEST", help="A request in Grew's language, or a .req file.")],
    count: Annotated[bool, Option("--count", help="Print the number of matches alone.")] = False,
    by: Annotated[
        list[str] | None,
        Option(metavar="KEY", help="Count by a key: X.lemma, e.label, 'whether { X << Y }'. May be repeated."),
    ] = None,
    limit: Annotated[
        int | None,
        Option(min=0, metavar="N", help=f"Give N matches or groups; 0 is all. [default: {_ON_A_TERMINAL} on screen]"),
    ] = None,
    output: Output = None,
    output_format: Annotated[
        str | None, Option(metavar="NAME", help="tsv, conllu or json. [default: by extension, else aligned text]")
    ] = None,
    as_json: Json = False,
    time_limit: Annotated[float, Option(min=0, metavar="SECONDS", help="Stop after this long; 0 is never.")] = 10,
    format: Format = None,
    encoding: Encoding = "utf-8",
    lenient: Lenient = False,
    quiet: Quiet = False,
) -> None:
    """Search trees, and their links to the sources, with Grew's request language.

    \b
    Examples:
      annoport search dutch 'pattern { V [upos=VERB]; V -[obj]-> O }'
      annoport search dutch 'pattern { V -[nsubj]-> S; V -[obj]-> O }' --by 'V#S#O'
      annoport search dutch 'pattern { E@en -[aux:pass]-> *; E ~ V }
                             without { V -[aux]-> * }' -o actives.tsv
    """
    from ..query import Groups
    from ..query.exports import exported_count
    from ..workflows.search import render

    notes: list[str] = []

    class Notes(annoport.Progress):  # Not `shown_progress`: that loads Numba, which a search does without.
        def note(self, message: str) -> None:
            notes.append(message)

    file, output_format = file_or_none(output), output_format or ("json" if as_json else None)
    if count and (by or file):
        raise BadParameter("--count prints one number; leave it out to use --by or --output")
    if limit is None and not (file or output_format) and sys.stdout.isatty():
        limit = _ON_A_TERMINAL
    limit = limit or None
    result = annoport.search(
        corpus,
        request,
        file,
        by=by or (),
        limit=limit,
        output_format=output_format,
        time_limit=time_limit or None,
        format=format,
        encoding=encoding,
        lenient=lenient,
        progress=Notes(),
    )
    if isinstance(result, Groups):
        size, total = len(result.rows), sum(number for _, number in result.rows)
        summary = f"{_counted(total, 'match', 'es')} in {_counted(size, 'group')}"
    else:
        size = result.count
        summary = f"{_counted(size, 'match', 'es')} in {_counted(len(result.sentences), 'sentence')}"
    if count:
        print_chunks([f"{size}\n"])
    elif file is None and output_format:
        print_chunks(render(result, output_format, limit))
    elif file is None and isinstance(result, Groups):
        print_chunks(_group_table(result, limit))
    elif file is None and not isinstance(result, Groups):
        print_chunks(_concordance(result.lines(0, exported_count(result, limit))))
    if not quiet:
        summary += f"; these are the first {limit:,}, and --limit 0 gives all." if limit and limit < size else "."
        sys.stderr.writelines(f"{note}\n" for note in [*notes, *result.notes, *([] if count else [summary])])


def _counted(number: int, noun: str, ending: str = "s") -> str:
    return f"{number:,} {noun}{'' if number == 1 else ending}"


def _group_table(groups: "Groups", limit: int | None) -> Iterator[str]:
    from ..drawing.lettering import printable, terminal_width

    total = sum(count for _, count in groups.rows)
    rows = ([str(count), f"{count / total:.1%}", *map(str, values)] for values, count in groups.rows[:limit])
    first = [["count", "share", *groups.keys], *islice(rows, _MEASURED_LINES)]
    widths = [max(map(terminal_width, column)) for column in zip(*first, strict=True)]
    for row in chain(first, rows):
        cells = (_padded(printable(cell), widths[column], column < 2) for column, cell in enumerate(row))
        yield "  ".join(cells).rstrip() + "\n"


def _concordance(lines: Iterator["Line"]) -> Iterator[str]:
    """The first node stands in one column. Every word that matched is in square brackets."""
    from ..drawing.lettering import printable

    first = list(islice(lines, _MEASURED_LINES))
    columns = shutil.get_terminal_size((140, 0)).columns
    id_width = min(max((len(line.sent_id) for line in first), default=0), columns // 5)
    room = max(columns - id_width - 3, 30)
    for line in chain(first, lines):
        left, right, seen = "", "", 0
        for text, matched in line.pieces:
            shown = printable(f"[{text}]" if matched else text)
            left, right = (left + shown, right) if seen < len(line.left) else (left, right + shown)
            seen += len(text)
        before = room * 2 // 5 if line.match else 0
        name = _padded(_clipped(printable(line.sent_id), id_width, from_left=True), id_width)
        left = _padded(_clipped(left, before, from_left=True), before, right_aligned=True)
        yield f"{name}  {left}{_clipped(right, room - before)}\n"
        own = any(word.source is None for word in line.words.values()) or not line.words
        for source, text in line.translations.items() if own else [("=", line.text)]:
            found = " ".join(f"[{word.form}]" for word in line.words.values() if word.source == source)
            yield f"{source:>{id_width}}  {_clipped(printable(f'{found}  {text}'.strip()), room)}\n"


def _clipped(text: str, width: int, from_left: bool = False) -> str:
    from ..drawing.lettering import terminal_width

    size = width
    while size > 0 and (spare := terminal_width(text[-size:] if from_left else text[:size]) - width) > 0:
        size -= (spare + 1) // 2
    if len(text) <= size:
        return text
    return "…" + text[len(text) - size + 1 :] if from_left else text[: size - 1] + "…"


def _padded(text: str, width: int, right_aligned: bool = False) -> str:
    from ..drawing.lettering import terminal_width

    padding = " " * (width - terminal_width(text))
    return padding + text if right_aligned else text + padding
