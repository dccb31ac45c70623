"""Translating a recognized name by its type."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import regex
from anyascii import anyascii

from .spelling import LATIN, Speller

_HAN = regex.compile(r"\p{Han}+")
_PARTS = regex.compile(r"[\p{L}\p{M}]+")
_MOST_SPELLINGS = 3
_TRUST = {"PER": 0.5, "LOC": 0.3, "ORG": 0.1}  # That such a name is spelled out, rather than translated.
_OTHER_TRUST = 0.3
_ROMANIZED = 0.01  # How likely pinyin is for what looks like a foreign name, and the reverse.

Run = tuple[int, int, str, float]  # The start and stop of some units, a translation, and its probability.


class Mention(NamedTuple):
    start: int  # In units.
    type: str
    units: Sequence[str]  # With a space after those that end a word, if the text has one.
    written: str


def translate_names(names: Sequence[Mention], speller: Speller, familiar: Collection[str]) -> Iterator[Run]:
    """What a run leaves out of its name is for the phrase table."""
    runs = [(name, *run) for name in names if speller.is_foreign(name.written) for run in _runs(name)]
    parts = [_PARTS.findall("".join(name.units[start:stop])) for name, start, stop in runs]
    distinct = list(dict.fromkeys(part for own in parts for part in own))
    spellings = dict(zip(distinct, speller.spell(distinct, familiar), strict=True))
    for (name, start, stop), own in zip(runs, parts, strict=True):
        found = [("", 1.0)]
        for part in own:
            options = spellings[part][:_MOST_SPELLINGS] or [(anyascii(part), 1.0)]
            longer = [(f"{text} {speller.as_name(more)}", p * q) for text, p in found for more, q in options]
            found = sorted(longer, key=lambda spelling: -spelling[1])[:_MOST_SPELLINGS]
        if len(own) == 1 and speller.scripts[:1] == [LATIN] and _HAN.fullmatch(own[0]) and len(own[0]) <= 3:
            native = _ROMANIZED if speller.phonetic.issuperset(own[0]) else 1 - _ROMANIZED
            found = [
                *((text, chance * (1 - native)) for text, chance in found),
                (_romanized(own[0], name.type), native),
            ]
        for text, chance in found if own else ():
            yield name.start + start, name.start + stop, text.strip(), chance * _TRUST.get(name.type, _OTHER_TRUST)
    for name in names:
        if not speller.is_foreign(name.written):
            yield name.start, name.start + len(name.units), name.written, _TRUST.get(name.type, _OTHER_TRUST)


def _runs(name: Mention) -> list[tuple[int, int]]:
    """A person is spelled whole. A place may end or begin with a common noun, and an organization holds several."""
    size = len(name.units)
    if any(character.isdigit() for character in name.written):
        return []
    runs = [(0, size)]
    if name.type != "PER" and size > 1:
        runs += [(0, size - 1), (1, size)]
    if name.type == "ORG":
        ends = [unit + 1 for unit in range(size) if name.units[unit].endswith(" ")]
        runs += zip([0, *ends], [*ends, size], strict=True)
        runs += [(0, stop) for stop in range(2, min(size, 5))]
    return list(dict.fromkeys(run for run in runs if run[0] < run[1]))


def _romanized(name: str, kind: str) -> str:
    """A Chinese name in pinyin, where a person's first character is the surname."""
    words = (name[:1], name[1:]) if kind == "PER" else (name,)
    return " ".join(anyascii(word).capitalize() for word in words)
