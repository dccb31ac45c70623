"""Entity files: `.conll` (word, tab, tag) and Universal NER's `.iob2` (ID, word, tag, two notes).

Both are read with any columns and in any usual tagging scheme, and written in IOB2.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from ..corpus import UNKNOWN, Column, Corpus, Frame
from ..corpus.layers import ENTITIES, confidence_mark
from ..runtime import InputError, Problems
from ..runtime.arrays import Ints, offsets_of
from ..runtime.errors import excerpt
from .blocks import blocks_of, in_segments, overlong, with_unusable
from .entity_layout import DOCUMENT_MARK, TAG, Layout, layout_of
from .fixed_columns import MOST_TITLES

# The last two columns of `.iob2`: an annotator's free label, and who annotated. `-` is none.
_NOTES = ("NERNote", "NERAnnotator")
_DRAFT = "annoport:"  # As the annotator, before a confidence.
_HEADING = re.compile(r"(?i)(?:(?:ner?|entity|bio|iob2?)[ _-]?)?(?:tags?|labels?)|ner?|entity|bio|iob2?")
_SKIPPED = (UNKNOWN,) * 4


def parse_conll(lines: Sequence[str], name: str, problems: Problems | None = None, first_line: int = 1) -> Corpus:
    return in_segments(*sentences(lines, name, problems, first_line, numbered=False))


def parse_iob2(lines: Sequence[str], name: str, problems: Problems | None = None, first_line: int = 1) -> Corpus:
    return in_segments(*sentences(lines, name, problems, first_line, numbered=True))


def sentences(
    lines: Sequence[str],
    name: str,
    problems: Problems | None = None,
    first_line: int = 1,
    *,
    numbered: bool,
    layout: Layout | None = None,
) -> tuple[Corpus, set[int]]:
    """Each sentence as a segment, and the bad ones. `numbered` is for `.iob2`; `layout` for the parts of a file."""
    problems, layout = problems or Problems(), layout or layout_of(lines, name, numbered)
    has_notes = numbered and layout.first_id is not None and layout.tag == 2
    if first_line == 1 and layout.width > 2 and not has_notes:
        problems.note(f"{name}: read the words from column {layout.word + 1} and the tags from {layout.tag + 1}.")
    header = _header_length(lines, layout) if first_line == 1 else 0
    if header:
        problems.note(f"{name}: skipped the header, which ends on line {header}.")
    # A spreadsheet fills blank rows with separators. The CoNLL 2003 mark between documents is no word.
    blank = layout.separator + " "
    lines = [line if line.strip(blank) and not line.startswith(DOCUMENT_MARK) else "" for line in lines[header:]]
    rows: list[tuple[str, ...]] = []
    frames: list[Frame] = []
    lengths, skipped, comments = list[int](), set[int](), list[str]()
    for start, block in blocks_of(lines, first_line + header):
        before = len(rows)
        if error := overlong(block, name, start):
            problems.report(error)
            block = []
            rows.append(_SKIPPED)
            skipped.add(len(frames))
        for number, line in enumerate(block, start):
            try:
                rows.append(_row(line, layout, len(rows) - before, has_notes, len(frames) in skipped))
            except ValueError as problem:
                if _is_comment(line, layout, len(rows) == before):
                    comments.append(line)
                else:
                    problems.report(InputError(name, str(problem), number))
                    rows.append(_SKIPPED)
                    skipped.add(len(frames))
        if len(rows) > before:
            frames.append(Frame(tuple(comments), line=start))
            lengths.append(len(rows) - before)
            comments = []
    offsets = offsets_of(lengths)
    form, tags, *notes = (Column.encode([row[position] for row in rows]) for position in range(4))
    attributes = {ENTITIES: as_iob2(tags, offsets), **_note_attributes(notes)}
    corpus = Corpus.of_forms(form, offsets, frames=frames, attributes=attributes, name=name)
    return corpus, with_unusable(corpus, skipped, problems)


def _header_length(lines: Sequence[str], layout: Layout) -> int:
    """The lines up to a row that names the column of tags, if that comes before any word."""
    for number, line in enumerate(lines[:MOST_TITLES], 1):
        cell = "".join(layout.cells(line)[layout.tag : layout.tag + 1])
        if TAG.fullmatch(cell):
            break
        if _HEADING.fullmatch(cell) and line[0] != "#":
            return number
    return 0


def _row(line: str, layout: Layout, position: int, has_notes: bool, after_fault: bool) -> tuple[str, ...]:
    """The word, the tag and the two notes."""
    cells = layout.cells(line)
    # Where spaces part the columns, a surplus cell may be half of the word.
    fits = len(cells) > max(layout.word, layout.tag) if "\t" in line else len(cells) == layout.width
    if not fits or not cells[layout.word]:
        wanted = "a word and a tag (_ if unknown)" if layout.width == 2 else f"{layout.width} columns, as on most lines"
        raise ValueError(f"expected {wanted}, but found {excerpt(line)}")
    if layout.first_id is not None:
        expected = str(layout.first_id + position)
        if cells[0] != expected and not (after_fault and cells[0].isdecimal()):
            raise ValueError(f"expected the ID {expected}, a word and a tag, but found {excerpt(line)}")
    if not TAG.fullmatch(tag := cells[layout.tag]):
        raise ValueError(f"the tag {excerpt(tag)} is not O, _, or one of B I E S L U with a type, such as B-PER")
    return (cells[layout.word], tag, *cells[3:5], "-", "-") if has_notes else (cells[layout.word], tag, "-", "-")


def _is_comment(line: str, layout: Layout, before_words: bool) -> bool:
    """For a line that is no good row. `#` and `#hashtag` are words too, so one with a bad tag must not pass."""
    if line[0] != "#" or layout.first_id is not None:
        return line[0] == "#"
    shaped_as_row = len(layout.cells(line)) == layout.width and "=" not in line
    return before_words and not shaped_as_row and (line[1:2].isspace() or "=" in line)


def as_iob2(tags: Column, sentence_offsets: Ints) -> Column:
    """From IOB1, IOB2, IOE, BIOES, BILOU or BMES. After a word whose tag is unknown, an entity may still go on."""
    types = tags.map(lambda tag: tag[2:] or UNKNOWN)
    may_continue = tags.per_word(lambda tag: tag[0] in "IMEL", bool)
    left_open = np.roll(tags.per_word(lambda tag: tag[0] in "BIM", bool), 1) & (types.codes == np.roll(types.codes, 1))
    continues = may_continue & (left_open | np.roll(~tags.known, 1))
    continues[sentence_offsets[:-1]] = False
    opening = tags.map(lambda tag: "B" + tag[1:] if tag[1:] else tag)
    return types.map("I-".__add__).where(continues, opening).compact()


def _note_attributes(notes: list[Column]) -> dict[str, Column]:
    attributes = {
        item: note.map(lambda value: UNKNOWN if value in ("-", "") else value.replace("|", "/"))
        for item, note in zip(_NOTES, notes, strict=True)
    }
    marks = attributes[_NOTES[1]].map(lambda who: who.removeprefix(_DRAFT) if who.startswith(_DRAFT) else UNKNOWN)
    if marks.known.any():
        attributes[confidence_mark(ENTITIES)] = marks
        attributes[_NOTES[1]] = attributes[_NOTES[1]].map(lambda who: UNKNOWN if who.startswith(_DRAFT) else who)
    return attributes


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
