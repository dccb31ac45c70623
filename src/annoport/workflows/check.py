"""Finding every problem in some files before a long job does."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, repeat

from .. import formats
from ..corpus import Corpus, Text
from ..formats import joint
from ..formats.choice import LINKS, extension_of, load
from ..formats.columns import Selection, Table
from ..formats.several import read_several
from ..pairing import pair
from ..runtime import AnnoportError, PathLike, Problems, Progress, Runtime
from ..runtime.files import STANDARD_INPUT, display_name
from .checking.models import MODEL, model_content
from .checking.pairs import examine
from .checking.result import REMARK, Check, Content, Finding
from .checking.segments import with_lines
from .checking.texts import content_of, findings_in
from .inputs import ColumnNames, Reader, listed
from .link_files import read_links

_SAMPLE = 20


def check(
    files: PathLike | Text | Corpus | Sequence[PathLike | Text | Corpus],
    *,
    separately: bool = False,
    columns: ColumnNames = None,
    format: str | None = None,
    encoding: str = "utf-8",
    tokenized: bool = False,
    link_base: int | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Check:
    """Read texts, corpora, `.links` files and `.annoport` models, and list what is wrong with them.

    Unless they are checked `separately`, the first text is paired with each of the others, and the files of links
    belong to those pairs in their order.
    """
    if not (given := listed(files)):
        raise AnnoportError("name at least one file to check")
    of_kind: dict[str, list[PathLike]] = {LINKS: [], MODEL: []}
    texts = []
    for file in given:
        if (
            isinstance(file, str | os.PathLike)
            and (kind := LINKS if format == LINKS else extension_of(file)) in of_kind
        ):
            of_kind[kind].append(file)
        else:
            texts.append(file)
    if texts and format:
        formats.format_of("", format)
    checker = _Checker(Reader(format, encoding, tokenized, columns))
    corpora = [checker.examine_text(*found) for found in checker.read(texts)]
    with Runtime(threads, progress=progress) as runtime:
        pairs = [checker.examine_pair(corpora[0], other, runtime) for other in corpora[1:] if not separately]
    for file, sides in zip(of_kind[LINKS], chain(pairs, repeat(pairs[0] if len(pairs) == 1 else [])), strict=False):
        checker.examine_links(file, link_base, sides)
    for file in of_kind[MODEL]:
        with checker.listing("model", str(file)):
            checker.result.contents.append(model_content(file))
    return checker.result.in_order()


@dataclass
class _Checker:
    reader: Reader
    result: Check = field(default_factory=lambda: Check([], [], []))

    @contextmanager
    def listing(self, kind: str, file: str) -> Iterator[Problems]:
        """List what the block reports, and the error that stops it."""
        problems = Problems(lenient=True, bad_bytes=True)
        try:
            yield problems
        except AnnoportError as error:
            self.result.findings.append(Finding.of(error, kind, file))
        self.result.findings.extend(Finding.of(error, kind) for error in problems.found)
        for note in problems.notes:
            self.result.findings.append(Finding(REMARK, "assumed", file if note.startswith(file) else "", None, note))

    def read(self, files: Sequence[PathLike | Text | Corpus]) -> Iterator[tuple[Text | Corpus | None, str]]:
        """Each text with its format. None holds the place of a file that could not be read."""
        selection = Selection.parse(self.reader.columns)
        # As in other commands, a format that is given beside standard input is meant for that alone.
        piped = [isinstance(file, str) and file == STANDARD_INPUT for file in files]
        asked = [self.reader.format if own or not any(piped) else None for own in piped]
        loaded = [self._load(file, format, selection) for file, format in zip(files, asked, strict=True)]
        format_of = {content.name: format for content, format in loaded if content is not None}
        # Tables share out the columns that are named. Otherwise one table's fault need not stop the next.
        shared = any((selection.names, selection.key, selection.sheet)) and all(one is not None for one, _ in loaded)
        for group in [[one for one, _ in loaded]] if shared and loaded else [[one] for one, _ in loaded]:
            found: Sequence[Text | Corpus | None] = [None if isinstance(one, Table) else one for one in group]
            if contents := [content for content in group if content is not None]:
                with self.listing("reading", contents[0].name) as problems:
                    own = selection if shared else Selection()
                    found = read_several(contents, self.reader.encoding, own, problems, every_column=True)
            for text in found:
                format = "" if text is None else format_of.get(text.name) or format_of[text.name.rpartition("[")[0]]
                yield from self._sides(text, format)

    def _load(
        self, file: PathLike | Text | Corpus, format: str | None, selection: Selection
    ) -> tuple[Text | Corpus | Table | None, str]:
        with self.listing("reading", file.name if isinstance(file, Text | Corpus) else display_name(file)) as problems:
            if not isinstance(file, str | os.PathLike):
                return Reader().read(file), "in memory"
            format = formats.format_of(file, format)
            return load(file, format, self.reader.encoding, selection, problems), format
        return None, ""

    def _sides(self, text: Text | Corpus | None, format: str) -> list[tuple[Text | Corpus | None, str]]:
        """A plain text of `source ||| target` lines is two texts."""
        if isinstance(text, Text) and format == "txt":
            if text.keys is not None:
                return [(text, "eBible")]
            sample = [segment for segment in text.segments[:_SAMPLE] if segment.strip()]
            if 2 * sum(joint.SEPARATOR in segment.split() for segment in sample) > len(sample):
                with self.listing("reading", text.name) as problems:
                    sides = zip(joint.parse(text.segments, text.name, problems), ("source", "target"), strict=True)
                    return [(replace(side, name=f"{text.name}[{role}]"), "joint") for side, role in sides]
        return [(text, format)]

    def examine_text(self, text: Text | Corpus | None, format: str) -> Corpus | None:
        if text is not None:
            with self.listing("long sentence", text.name):
                words = with_lines(self.reader.words(text), text)
                self.result.contents.append(content_of(words, format))
                self.result.findings.extend(findings_in(text, words))
                return words if words.word_count else None
        return None

    def examine_pair(self, first: Corpus | None, other: Corpus | None, runtime: Runtime) -> list[Corpus]:
        """The two texts, if they pair."""
        if first is None or other is None:
            return []
        with self.listing("pairing", other.name):
            try:
                text = pair(other, first)
            except AnnoportError as error:
                raise AnnoportError(f"{error}; if they are no translations, check them with --separately") from None
            paired, findings = examine(text, runtime)
            self.result.pairings.append(paired)
            self.result.findings.extend(findings)
            return [first, other]
        return []

    def examine_links(self, file: PathLike, base: int | None, texts: list[Corpus]) -> None:
        """`align` takes the source first and `project` the target, so either text may be the source."""
        name, attempts = display_name(file), []
        for ordered in [texts, texts[::-1]] if texts else [texts]:
            attempt = _Checker(self.reader)
            with attempt.listing("links", name) as problems:
                links = read_links(file, self.reader, base, pair(*ordered) if ordered else None, problems)
                attempt.result.contents.append(Content(name, LINKS, len(links), links=len(links.weight)))
                if ordered is not texts:
                    problems.note(f"{name} has {ordered[0].name} as its source, and {ordered[1].name} as its target.")
            attempts.append(attempt.result)
            if not attempt.result.errors:
                break
        best = min(attempts, key=lambda attempt: len(attempt.errors))
        self.result.contents.extend(best.contents)
        self.result.findings.extend(best.findings)
