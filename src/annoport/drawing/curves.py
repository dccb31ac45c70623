"""Learning curves."""

import math
from collections.abc import Mapping, Sequence
from itertools import cycle

from .lettering import drawn_width
from .svg import INK, MUTED, SMALL, Canvas, Pen, Svg

_LEFT, _TOP, _WIDTH, _HEIGHT = 48, 34, 480, 260
_GRID = Pen(0, "#dde2e7", "none", "")
_COLOURS = ("#2b5c8a", "#b26a00", "#2e7d4f", "#c5283d", "#6b4c9a")
_DASHES = ("none", "6 2.5", "2 2.5")


def curves_svg(curves: Mapping[str, Sequence[tuple[float, float]]], across: str, up: str) -> Svg:
    """A line through each curve's (x, y) points. `across` and `up` name the axes."""
    points = [point for curve in curves.values() for point in curve]
    xs, ys = (_ticks(min(values), max(values)) for values in zip(*points, strict=True))
    canvas = Canvas(_LEFT + _WIDTH + 56 + max(drawn_width(name, SMALL) for name in curves), mirrored=False)

    def place(x: float, y: float) -> tuple[float, float]:
        return _LEFT + _WIDTH * (x - xs[0]) / (xs[-1] - xs[0]), _TOP + _HEIGHT * (ys[-1] - y) / (ys[-1] - ys[0])

    for y in ys:
        canvas.line("M{}L{}", [place(xs[0], y), place(xs[-1], y)], _GRID)
        canvas.text(_LEFT - 22, place(xs[0], y)[1], f"{y:g}", SMALL, MUTED)
    for x in xs:
        canvas.text(place(x, ys[0])[0], _TOP + _HEIGHT + 14, f"{x:,.10g}", SMALL, MUTED)
    canvas.text(12 + drawn_width(up, 13) / 2, 14, up, 13, INK)
    canvas.text(_LEFT + _WIDTH / 2, _TOP + _HEIGHT + 36, across, 13, INK)
    styles = zip(cycle(_COLOURS), cycle(_DASHES))
    for row, ((name, curve), (colour, dashes)) in enumerate(zip(curves.items(), styles, strict=False)):
        pen, x, y = Pen(0, colour, dashes, name), _LEFT + _WIDTH + 16, _TOP + 18 * row
        canvas.line("M{}" + "L{}" * (len(curve) - 1), [place(*point) for point in curve], pen)
        canvas.line("M{}L{}", [(x, y), (x + 22, y)], pen)
        canvas.text(x + 28 + drawn_width(name, SMALL) / 2, y, name, SMALL, colour)
    return canvas.finish(_TOP + _HEIGHT + 52, f"{up} by {across}")


def _ticks(low: float, high: float) -> list[float]:
    """A few round numbers that span the range."""
    rough = (high - low or 1) / 6
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    first = math.floor(low / step)
    return [round(step * number, 10) for number in range(first, max(math.ceil(high / step), first + 1) + 1)]
