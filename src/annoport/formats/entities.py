"""Entity files: `.conll` (word, tab, tag) and Universal NER's `.iob2` (ID, word, tag, two notes)."""

import re
from collections.abc import Iterator, Sequence

from ..corpus import UNKNOWN, Column, Corpus, Frame
from ..corpus.layers import ENTITIES, confidence_mark
from ..runtime import InputError, Problems
from ..runtime.arrays import offsets_of
from ..runtime.errors import excerpt
from .blocks import blocks_of, with_emptied_segments
from .segments import with_recorded_segments

_TAG = re.compile(r"O|_|[BI]-[^\s|]+")
# The last two columns of `.iob2`: an annotator's free label, and who annotated. `-` is none.
_NOTES = ("NERNote", "NERAnnotator")
_DRAFT = "annoport:"  # As the annotator, before a confidence.


def parse_conll(lines: Sequence[str], name: str, problems: Problems | None = None, first_line: int = 1) -> Corpus:
    return _parse(lines, name, problems or Problems(), first_line, numbered=False)


def parse_iob2(lines: Sequence[str], name: str, problems: Problems | None = None, first_line: int = 1) -> Corpus:
    return _parse(lines, name, problems or Problems(), first_line, numbered=True)


def _parse(lines: Sequence[str], name: str, problems: Problems, first_line: int, numbered: bool) -> Corpus:
    rows: list[list[str]] = []
    frames: list[Frame] = []
    lengths, skipped = [], set()
    comments: list[str] = []
    for start, block in blocks_of(lines, first_line):
        before = len(rows)
        for number, line in enumerate(block, start):
            if numbered and line.startswith("#"):
                comments.append(line)
                continue
            if line.startswith("-DOCSTART-"):  # The CoNLL 2003 mark between documents is not a word.
                continue
            try:
                rows.append(_cells(line, len(rows) - before + 1 if numbered else None))
            except ValueError as problem:
                problems.report(InputError(name, str(problem), number))
                rows.append([UNKNOWN] * 4)
                skipped.add(len(frames))
        if len(rows) > before:
            frames.append(Frame(tuple(comments), line=start))
            lengths.append(len(rows) - before)
            comments = []
    form, tags, *notes = (Column.encode([row[position] for row in rows]) for position in range(4))
    attributes = {ENTITIES: tags}
    for item, note in zip(_NOTES, notes, strict=True):
        attributes[item] = note.map(lambda value: UNKNOWN if value in ("-", "") else value.replace("|", "/"))
    marks = attributes[_NOTES[1]].map(lambda who: who.removeprefix(_DRAFT) if who.startswith(_DRAFT) else UNKNOWN)
    if marks.known.any():
        attributes[confidence_mark(ENTITIES)] = marks
        attributes[_NOTES[1]] = attributes[_NOTES[1]].map(lambda who: UNKNOWN if who.startswith(_DRAFT) else who)
    corpus = Corpus.of_forms(form, offsets_of(lengths), frames=frames, attributes=attributes, name=name)
    return with_emptied_segments(with_recorded_segments(corpus), skipped)


def _cells(line: str, expected_id: int | None) -> list[str]:
    """The word, the tag and the two notes."""
    cells = [cell.strip(" ") for cell in line.rstrip().split("\t")]
    if expected_id is None:
        if len(cells) != 2 or not cells[0]:
            raise ValueError(f"expected a word, a tab and a tag (_ if unknown), but found {excerpt(line)}")
    elif cells.pop(0) != str(expected_id) or not 2 <= len(cells) <= 4 or not cells[0]:
        raise ValueError(f"expected the ID {expected_id}, a word and a tag, with tabs, but found {excerpt(line)}")
    if not _TAG.fullmatch(cells[1]):
        raise ValueError(f"the tag {excerpt(cells[1])} is not O, B-TYPE, I-TYPE or _; convert the tags to IOB2")
    return [*cells, "-", "-"][:4]


def render_conll(corpus: Corpus) -> Iterator[str]:
    forms, tags = corpus.form.strings(), corpus.attribute(ENTITIES).strings()
    for sentence in corpus:
        yield "".join(f"{forms[word]}\t{tags[word]}\n" for word in sentence.word_indices) + "\n"


def render_iob2(corpus: Corpus) -> Iterator[str]:
    note, who = (corpus.attribute(item).map(lambda value: "-" if value == UNKNOWN else value) for item in _NOTES)
    marks = corpus.attribute(confidence_mark(ENTITIES))
    columns = [corpus.form, corpus.attribute(ENTITIES), note, marks.map(_DRAFT.__add__).where(marks.known, who)]
    rows = list(map("\t".join, zip(*(column.strings() for column in columns), strict=True)))
    for sentence in corpus:
        numbered = (f"{id_}\t{rows[word]}" for id_, word in enumerate(sentence.word_indices, 1))
        yield "\n".join([*sentence.frame.comments, *numbered, "\n"])
