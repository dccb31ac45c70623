"""XML markup that offers translations: `<n translation="Paris||the capital" prob="0.8||0.2">巴黎</n>`."""

import math
from collections.abc import Sequence
from typing import NamedTuple
from xml.parsers import expat

import numpy as np

from ..corpus import Corpus, Text
from ..runtime import InputError
from ..runtime.arrays import offsets_of
from ..runtime.errors import excerpt
from ..segmentation.words import BREAK, clean

_SEPARATOR = "||"
_WORD_BREAK = "\u200b"
_MOST_TRANSLATIONS, _LONGEST_TRANSLATION = 100, 1000


class Mark(NamedTuple):
    segment: int
    start: int  # In characters of the segment without its tags, or in words of the corpus once it is `placed`.
    stop: int
    translations: Sequence[tuple[str, float]]


def markup_error(text: Text | Corpus, segment: int, problem: str) -> InputError:
    if text.keys:
        return InputError(f"{text.name}, key {excerpt(text.keys[segment])}", problem)
    return InputError(text.name, problem, segment + 1)


def strip_markup(text: Text, tokenized: bool) -> tuple[Text, list[Mark]]:
    """The text without its tags, each of which leaves a word break."""
    segments, marks = [], list[Mark]()
    for number, line in enumerate(text.segments):
        try:
            segments.append(_parse(line, number, tokenized, marks) if "<" in line or "&" in line else line)
        except expat.ExpatError as error:
            problem = (
                f"broken markup ({expat.ErrorString(error.code)}); close each tag, and write < and & as &lt; and &amp;"
            )
            raise markup_error(text, number, problem) from None
        except ValueError as error:
            raise markup_error(text, number, str(error)) from None
    return Text(segments, text.keys, text.name), marks


def placed(marks: Sequence[Mark], corpus: Corpus) -> list[Mark]:
    """The marks in words of the corpus that their text was split into."""
    ends = offsets_of(corpus.form.per_word(len, np.int64))
    firsts = ends[corpus.segment_word_offsets]
    bounds = [
        np.searchsorted(ends, firsts[mark.segment] + np.array([mark.start, mark.stop])).tolist() for mark in marks
    ]
    return [mark._replace(start=start, stop=stop) for mark, (start, stop) in zip(marks, bounds, strict=True)]


def _parse(line: str, segment: int, tokenized: bool, marks: list[Mark]) -> str:
    pieces, pending, opened, position = list[str](), list[str](), list[tuple[int, list[tuple[str, float]]]](), 0

    def reach_tag() -> int:
        """Positions count the characters that end up in words."""
        nonlocal position
        pieces.append(piece := "".join(pending))
        pending.clear()
        position += sum(map(len, (piece if tokenized else clean(piece).replace(BREAK, "")).split()))
        return position

    def start(name: str, attributes: dict[str, str]) -> None:
        opened.append((reach_tag(), _translations(name, attributes) if opened else []))

    def end(name: str) -> None:
        (first, translations), last = opened.pop(), reach_tag()
        if translations and first == last:
            raise ValueError(f"<{name}> has no words inside it; put the source words between its tags")
        if translations:
            marks.append(Mark(segment, first, last, translations))

    def refuse(*_: str) -> None:
        raise ValueError("found an XML comment or instruction, which would be lost; write < as &lt;")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, pending.append
    parser.CommentHandler = parser.ProcessingInstructionHandler = refuse
    parser.Parse(f"<line>{line}</line>", True)
    return (" " if tokenized else _WORD_BREAK).join(filter(None, pieces))


def _translations(name: str, attributes: dict[str, str]) -> list[tuple[str, float]]:
    if "translation" not in attributes or not attributes.keys() <= {"translation", "prob"}:
        raise ValueError(f'<{name}> must have translation="…", and may have prob="…"; write a plain < as &lt;')
    texts = [text.strip() for text in attributes["translation"].split(_SEPARATOR)]
    if not all(texts):
        raise ValueError(f"<{name}> offers an empty translation; give it words")
    if len(texts) > _MOST_TRANSLATIONS or max(map(len, texts)) > _LONGEST_TRANSLATION:
        raise ValueError(
            f"<{name}> may offer at most {_MOST_TRANSLATIONS} translations of {_LONGEST_TRANSLATION} characters"
        )
    given = attributes.get("prob")
    try:
        probabilities = [1 / len(texts)] * len(texts) if given is None else list(map(float, given.split(_SEPARATOR)))
    except ValueError:
        probabilities = [math.nan]
    if len(probabilities) != len(texts) or not all(0 < probability <= 1 for probability in probabilities):
        raise ValueError(
            f"expected {len(texts)} number(s) above 0 and up to 1, parted by ||, in prob={excerpt(given or '')}"
        )
    return list(zip(texts, probabilities, strict=True))
