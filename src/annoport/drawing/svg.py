"""The few SVG shapes that we draw, and how doubt looks.

A picture has no ids, style sheet or script, so any number of them can stand in one page.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import NamedTuple

from .lettering import drawn_width, printable

INK = "#1c2733"
MUTED = "#66727f"
SMALL = 11
MARGIN = 14
_FONTS = "system-ui, 'Segoe UI', 'Noto Sans', Helvetica, Arial, sans-serif"


class Svg(str):
    """A self-contained picture. A notebook shows it; a page should put it in a box that scrolls sideways."""

    def _repr_svg_(self) -> str:
        return str(self)


class Pen(NamedTuple):
    """How values with at least this confidence are drawn. Dashes repeat what colour says, for those who miss it."""

    least: float
    colour: str
    dashes: str
    meaning: str


PENS = (
    Pen(0.8, "#2b5c8a", "none", "0.8 or more"),
    Pen(0.5, "#b26a00", "6 2.5", "0.5 to 0.8"),
    Pen(0.0, "#c5283d", "2 2.5", "below 0.5"),
)
_LEGEND_TITLE = "confidence"
_LEGEND_HEIGHT = 24


class Canvas:
    """Collects shapes. With `mirrored`, x is measured from the right edge.

    A `live` picture is for a page that makes it answer to the mouse, and has its own legend and style sheet.
    """

    def __init__(self, width: float, mirrored: bool, live: bool = False) -> None:
        self._width, self._mirrored, self._live = width, mirrored, live
        self._shapes: list[str] = []
        self._shows_doubt = False

    def pen(self, confidence: float | None) -> Pen:
        pen = PENS[0] if confidence is None else next((pen for pen in PENS if confidence >= pen.least), PENS[-1])
        self._shows_doubt |= pen is not PENS[0]
        return pen

    @contextmanager
    def tooltip(self, text: str, **data: object) -> Iterator[None]:
        """A group of shapes. In a live picture, `data` tells the page what they stand for."""
        shown = {name: value for name, value in data.items() if self._live and value is not False}
        attributes = "".join(f' data-{name}="{escape(printable(str(value)))}"' for name, value in shown.items())
        self._shapes.append(f"<g{attributes}><title>{escape(printable(text))}</title>")
        yield
        self._shapes.append("</g>")

    def handle(self, x: float, middle: float, width: float, height: float) -> None:
        """In a live picture, an invisible box that takes clicks and can be lit up."""
        if self._live:
            place = f'x="{self._x(x) - width / 2:.1f}" y="{middle - height / 2:.1f}"'
            size = f'width="{width:.1f}" height="{height}"'
            self._shapes.append(f'<rect class="handle" {place} {size} rx="4" fill="transparent"/>')

    def text(self, x: float, middle: float, text: str, size: float, colour: str, rtl: bool = False) -> None:
        place = f'x="{self._x(x):.1f}" y="{middle + 0.35 * size:.1f}"' + ' direction="rtl"' * rtl
        self._shapes.append(f'<text {place} font-size="{size}" fill="{colour}">{escape(printable(text))}</text>')

    def label(self, x: float, middle: float, text: str, colour: str) -> None:
        """Small text that hides the lines behind it."""
        width = drawn_width(text, SMALL) + 4
        place = f'x="{self._x(x) - width / 2:.1f}" y="{middle - 6:.1f}"'
        self._shapes.append(f'<rect {place} width="{width:.1f}" height="12" fill="#fff"/>')
        self.text(x, middle - 0.5, text, SMALL, colour)

    def line(self, commands: str, points: list[tuple[float, float]], pen: Pen, opacity: float = 1) -> None:
        """A path. `commands` has a `{}` for each point."""
        stroke = f'stroke="{pen.colour}" stroke-width="1.2" stroke-dasharray="{pen.dashes}" opacity="{opacity:.2f}"'
        path = f'd="{self._path(commands, points)}" fill="none"'
        self._shapes.append(f"<path {path} {stroke}/>")
        if self._live:
            self._shapes.append(f'<path class="handle" {path} stroke="transparent" stroke-width="7"/>')

    def arrowhead(self, x: float, tip: float, back: float, colour: str) -> None:
        outline = self._path("M{}L{}L{}Z", [(x, tip), (x - 2.8, back), (x + 2.8, back)])
        self._shapes.append(f'<path d="{outline}" fill="{colour}"/>')

    def finish(self, height: float, description: str) -> Svg:
        """The picture, with a legend below it if anything in it is doubtful."""
        width, shapes = self._width, self._shapes
        style = "" if self._live else 'style="max-width:none" '
        if self._shows_doubt and not self._live:
            legend, legend_width = _legend(height + 4)
            shapes, width, height = shapes + legend, max(width, legend_width), height + _LEGEND_HEIGHT
        return Svg(
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
            f'viewBox="0 0 {width:.0f} {height:.0f}" {style}role="img" '
            f'aria-label="{escape(printable(description))}" font-family="{_FONTS}" text-anchor="middle" '
            f'direction="ltr"><rect width="100%" height="100%" rx="6" fill="#fff"/>{"".join(shapes)}</svg>'
        )

    def _x(self, x: float) -> float:
        return self._width - x if self._mirrored else x

    def _path(self, commands: str, points: list[tuple[float, float]]) -> str:
        return commands.format(*(f"{self._x(x):.1f} {y:.1f}" for x, y in points))


def _legend(middle: float) -> tuple[list[str], float]:
    canvas, x = Canvas(0, mirrored=False), float(MARGIN)
    for pen, text in [(None, _LEGEND_TITLE), *((pen, pen.meaning) for pen in PENS)]:
        if pen:
            canvas.line("M{}L{}", [(x, middle), (x + 22, middle)], pen)
            x += 24
        width = drawn_width(text, SMALL)
        canvas.text(x + width / 2, middle, text, SMALL, pen.colour if pen else MUTED)
        x += width + MARGIN
    return canvas._shapes, x
