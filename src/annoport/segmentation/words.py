"""Word breaks for any script, with no training."""

import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

import regex
from icu4py.breakers import WordBreaker

from ..corpus.column import composed

# Marks a break that has no space. No reader lets this character through.
BREAK = "\0"
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

# Unicode does not call these letters, but spelling does: joiners, tone marks, and a font's private characters.
_LIKE_LETTERS = r"\u200c\u200d\u180e\u02c2-\u02ff\ua700-\ua721\ua789\ua78a\p{Co}׳՚՛՜՞_"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}{_LIKE_LETTERS}]--[{UNSPACED}]]"
_TOKEN = regex.compile(
    rf"""
      (?:https?://|www\.)[!-~]*[A-Za-z0-9/]
    | [A-Za-z0-9][A-Za-z0-9._+\-]{{0,63}}@[A-Za-z0-9\-]+(?:\.[A-Za-z0-9\-]+)+
    | (?P<unspaced>[[{UNSPACED}]&&[\p{{L}}\p{{M}}]][[[{UNSPACED}]&&[\p{{L}}\p{{M}}]]\p{{M}}]*)
    | (?:[\p{{Lu}}\p{{Ll}}]\.){{2,}}
    | \p{{Nd}}+(?:[.,:]\p{{Nd}}+)+
    | \p{{Nd}}+(?=[\-‐]\p{{Nd}})
    | `` | '' | ,,(?=\w)
    | ['’]?{_LETTER}+(?:(?:['’‘`´\-‐‑·״]|:(?=\p{{Ll}})){_LETTER}+)*(?:['’](?!')|[་༌])?
    | \.{{2,}} | …+ | -{{2,}} | —+ | ―+ | [!?]+
    | \p{{Regional_Indicator}}{{1,2}}  # \X would count back through a whole run of flags for each one.
    | \X
    """,
    regex.VERBOSE | regex.VERSION1,
)
_UNSPACED_CHARACTER = regex.compile(f"[{UNSPACED}]")
# Soft hyphens, byte order marks, word joiners and direction marks shape a page, not a word.
_INVISIBLE = regex.compile(r"[\xad\ufeff\u2060\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_CONTROL = regex.compile(r"\p{Cc}")
_EDGE_APOSTROPHE = regex.compile(r"(?P<opens>(?<![\w.,;:!?'])['‘](?=\w))|(?<=\S)['’](?!\w)")


def clean(segment: str) -> str:
    """Without invisible characters. A zero-width space becomes a `BREAK`."""
    if segment.isprintable():
        return segment
    return _CONTROL.sub(" ", _INVISIBLE.sub("", segment)).replace("\u200b", BREAK)


def as_written(tokens: Sequence[str], written: str) -> Sequence[str]:
    """The tokens of a composed text, with their accents as the text had them before."""
    # However it is composed, a text has the same length when all is taken apart.
    ends = list(accumulate(len(unicodedata.normalize("NFD", character)) for character in written))
    cuts = [bisect_right(ends, end) for end in accumulate(len(unicodedata.normalize("NFD", one)) for one in tokens)]
    pieces = [written[start:stop] for start, stop in pairwise([0, *cuts])]
    return pieces if list(map(composed, pieces)) == list(tokens) else tokens


def is_unspaced(character: str) -> bool:
    """Whether the character's script is written without spaces between words."""
    return bool(_UNSPACED_CHARACTER.match(character))


def detach_quotes(segment: str) -> str:
    """Break single quotation marks off their words. An apostrophe with no partner is a letter (`'t`, `ka'`).

    Where there is such a letter, two straight ones are a quotation only if the second follows punctuation.
    """
    if "'" not in segment and "‘" not in segment:
        return segment
    marks = list(_EDGE_APOSTROPHE.finditer(segment))
    pairs = [(first, second) for first, second in pairwise(marks) if first["opens"] and not second["opens"]]
    paired = {mark.start() for pair in pairs for mark in pair}
    if any(mark[0] == "'" and mark.start() not in paired and _touches_word(mark) for mark in marks):
        pairs = [(first, second) for first, second in pairs if first[0] != "'" or not _touches_word(second)]
    cuts = [0, *(cut for first, second in pairs for cut in (first.end(), second.start()))]
    return BREAK.join(segment[start:stop] for start, stop in zip(cuts, [*cuts[1:], None], strict=True))


def _touches_word(mark: "regex.Match[str]") -> bool:
    return bool(mark["opens"]) or unicodedata.category(mark.string[mark.start() - 1])[0] in "LM"


def split_chunk(chunk: str) -> list[str]:
    """The tokens of a run of characters that has no spaces."""
    tokens: list[str] = []
    for piece in chunk.split(BREAK):
        for match in _TOKEN.finditer(piece):
            if match["unspaced"]:
                tokens.extend(WordBreaker(match[0], "und"))  # ICU's dictionaries know these scripts' words.
            else:
                tokens.append(match[0])
    return tokens
