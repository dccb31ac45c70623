import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

import annoport

from .link_options import LinkBase
from .options import Columns, Encoding, Format, Json, Quiet, Threads, Tokenized
from .output import print_chunks

if TYPE_CHECKING:
    from ..workflows.checking.result import Check, Content, Finding, Paired

_IN_FULL = {"error": 20, "remark": 3}
_MOST_RANGES = 30


def check(
    files: Annotated[list[str], Argument(metavar="FILES", help="Texts, corpora, .links files and .annoport models.")],
    separately: Annotated[bool, Option("--separately", help="The texts are no translations of each other.")] = False,
    in_full: Annotated[bool, Option("--all", help="Spell out every finding, however many are alike.")] = False,
    as_json: Json = False,
    columns: Columns = None,
    format: Format = None,
    encoding: Encoding = "utf-8",
    tokenized: Tokenized = False,
    link_base: LinkBase = None,
    threads: Threads = None,
    quiet: Quiet = False,
) -> None:
    """Show what is read from each file, how the first text pairs with the others, and every problem with its line.

    The exit status is 1 if there is an error, and 0 if there are only remarks.

    \b
    Examples:
      annoport check nl.tsv en.tsv
      annoport check sheet.xlsx --columns nl,en --json
    """
    from ..drawing.lettering import printable
    from .progress import shown_progress

    with shown_progress(quiet, compiles=False) as progress:
        result = annoport.check(
            files,
            separately=separately,
            columns=columns,
            format=format,
            encoding=encoding,
            tokenized=tokenized,
            link_base=link_base,
            threads=threads,
            progress=progress,
        )
    if as_json:
        print_chunks([json.dumps(result.as_dict(), indent=2), "\n"])
    else:
        print_chunks(printable(line) + "\n" for line in _report(result, in_full))
    if result.errors:
        raise Exit(1)


def _report(result: "Check", in_full: bool) -> Iterator[str]:
    for content in result.contents:
        yield from _content_lines(content)
    yield from map(_pairing_line, result.pairings)
    for findings in filter(None, (result.remarks, result.errors)):  # The errors stay in sight, at the end.
        yield ""
        yield from map(str, findings) if in_full else _in_short(findings)
    yield ""
    yield f"{_counted(len(result.errors), 'error')}, {_counted(len(result.remarks), 'remark')}."


def _content_lines(content: "Content") -> Iterator[str]:
    counts = {
        "segment" if content.links is None else "line": content.segments,
        "sentence": content.sentences,
        "word": content.words,
        "link": content.links,
    }
    parts = [_counted(count, unit) for unit, count in counts.items() if count is not None]
    if content.blank_segments:
        parts[0] += f" ({content.blank_segments:,} blank or unreadable)"
    yield f"{content.name}: {', '.join([f'a model for {content.model}' if content.model else content.format, *parts])}"
    if content.layers:
        shares = (name if share == 1 else f"{name} ({int(100 * share)}%)" for name, share in content.layers.items())
        yield f"  layers: {', '.join(shares)}"
    if content.keys:
        yield "  keys: {} to {}".format(*content.keys)


def _pairing_line(paired: "Paired") -> str:
    parts = [f"{_counted(paired.pairs, 'pair')} by {paired.paired_by}"]
    parts += [f"{count:,} only in {name}" for count, name in zip(paired.unpaired, paired.texts, strict=True) if count]
    blanks = zip(paired.opposite_blank, paired.texts[::-1], strict=True)
    parts += [f"{count:,} blank in {name}" for count, name in blanks if count]
    parts += [f"{paired.out_of_step:,} out of step"] * bool(paired.out_of_step)
    return f"{' and '.join(paired.texts)}: {', '.join(parts)}"


def _in_short(findings: list["Finding"]) -> Iterator[str]:
    """Of many findings of one kind in one file, the first in full and the rest by their lines."""
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.file, finding.kind].append(finding)
    for group in groups.values():
        shown = _IN_FULL[group[0].severity]
        shown += len(group) == shown + 1
        yield from map(str, group[:shown])
        if rest := group[shown:]:
            lines = _ranges(sorted({finding.line for finding in rest if finding.line}))
            yield f"  and {len(rest):,} more{f', on lines {lines}' if lines else ''} (--all shows each)"


def _ranges(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    written = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_MOST_RANGES]]
    return ", ".join(written + ["…"] * (len(runs) > _MOST_RANGES))


def _counted(count: int, unit: str) -> str:
    return f"{count:,} {unit}{'s' * (count != 1)}"
