"""Numbers and dates, carried over by rule into the way that the target text writes them."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext
from itertools import accumulate

import regex

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_DIGITS = dict(zip("〇零一二两三四五六七八九", (0, 0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_SMALL, _LARGE = {"十": 10, "百": 100, "千": 1000}, {"万": 10**4, "亿": 10**8, "億": 10**8}
_HAN = f"[{''.join([*_DIGITS, *_SMALL, *_LARGE])}]"
_COUNT = rf"(?:\d{{1,4}}|{_HAN}{{1,4}})"
_DATE = regex.compile(
    rf"(?:(?P<year>{_COUNT}) ?[年년] ?)?(?P<month>{_COUNT}) ?[月월] ?(?:(?P<day>{_COUNT}) ?[日号일])?"
)
_NUMBER = regex.compile(rf"\d+(?:[.,:٫٬'’]\d+)*(?:{_HAN}\d*)*|{_HAN}{{2,}}")
_ANY = regex.compile(rf"\d|{_HAN}")
# Two digits side by side mean "about that many", and a bare power is often a figure of speech.
_ROUGH = regex.compile(r"[一二两三四五六七八九]{2}[十百千万]?|[百千万].*")
_FRACTION = regex.compile(r"\d+([.,])\d\d?")
_LONGEST = 30
_PRECISION = 2 * _LONGEST  # With the usual 28 digits, a long number would be rounded, or could not be divided.


@dataclass(frozen=True)
class Numbers:
    source_point: str  # The decimal mark.
    target_point: str
    english: bool  # Other languages get dates as 2006-11-27.

    @classmethod
    def train(cls, source_words: Iterable[str], target_words: Iterable[str], english: bool) -> "Numbers":
        """With no sign of its own, a text is taken to write numbers as the other does, so they stay as they are."""
        source, target = _decimal_mark(source_words), "." if english else _decimal_mark(target_words)
        return cls(source or target or ".", target or source or ".", english)

    def translate(self, units: Sequence[str], spaced: Sequence[bool]) -> Iterator[tuple[int, int, str]]:
        """The runs of units that are a number or a date, each with a translation."""
        pieces = [unit + " " * space for unit, space in zip(units, spaced, strict=True)]
        if not _ANY.search(text := "".join(pieces)):
            return
        starts = {place: unit for unit, place in enumerate(accumulate(map(len, pieces[:-1]), initial=0))}
        stops = {place + len(units[unit]): unit + 1 for place, unit in starts.items()}
        for pattern, render in (_DATE, self._date), (_NUMBER, self._number):
            for match in pattern.finditer(text):
                start, stop = starts.get(match.start()), stops.get(match.start() + len(match[0].rstrip()))
                if start is not None and stop and len(match[0]) <= _LONGEST:
                    yield from ((start, stop, written) for written in render(match))

    def _date(self, match: regex.Match[str]) -> list[str]:
        year, month, day = (int(han_value(match[part] or "0")) for part in ("year", "month", "day"))
        if not (1 <= month <= 12 and day <= 31 and (year or day)):
            return []
        if self.english:
            return [_MONTHS[month - 1] + f" {day}" * bool(day) + "," * bool(day and year) + f" {year}" * bool(year)]
        return [f"{year}-{month:02}" + f"-{day:02}" * bool(day)] if year else []

    def _number(self, match: regex.Match[str]) -> list[str]:
        text = regex.sub(r"\d", lambda digit: str(unicodedata.digit(digit[0])), match[0])
        point, other = self.source_point, "," if self.source_point == "." else "."
        text = text.replace("٫", point).replace("٬", other)
        swap = str.maketrans(",.", ".,")
        if not regex.search(_HAN, text):
            plain = regex.fullmatch(rf"(?:\d{{1,3}}(?:[{other}]\d{{3}})+|\d+)(?:[{point}]\d+)?", text)
            return [text.translate(swap) if plain and point != self.target_point else text]
        text = text.replace(other, "").replace(point, ".")
        if not regex.fullmatch(rf"(?:\d+(?:\.\d+)?)?(?:{_HAN}\d*)*", text) or _ROUGH.fullmatch(text):
            return []
        with localcontext(prec=_PRECISION):
            value = han_value(text).normalize()
        found = [f"{value:{',' * (value >= 10**4)}f}"]
        for size, name in (10**9, "billion"), (10**6, "million"):
            if self.english and size <= value < 1000 * size and not value % (size // 100):
                found.append(f"{(value / size).normalize():f} {name}")
        return [written.translate(swap) if self.target_point == "," else written for written in found]


def han_value(text: str) -> Decimal:
    """The value of Chinese numerals, which may be mixed with digits: 三千五百, 二〇〇六, 1.5万."""
    total = section = digits = Decimal(0)
    last_power = 0
    for part in regex.findall(r"\d+(?:\.\d+)?|.", text):
        if part in _SMALL:
            section, digits, last_power = section + (digits or 1) * _SMALL[part], Decimal(0), _SMALL[part]
        elif part in _LARGE:
            last_power = _LARGE[part]
            below = total % last_power
            total += ((below + section + digits) or 1) * last_power - below
            section = digits = Decimal(0)
        else:
            digits = digits * 10 + _DIGITS[part] if part in _DIGITS else Decimal(part)
            last_power *= digits != 0
    # A lone digit straight after a power counts in the next lower one: 三百五 is 350.
    return total + section + digits * (last_power // 10 if last_power and digits < 10 else 1)


def _decimal_mark(words: Iterable[str]) -> str:
    marks = [match[1] for word in words if (match := _FRACTION.fullmatch(word))]
    return max(".,", key=marks.count) if marks else ""
