"""A row of words with their tags, and the arcs above or below it."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from .lettering import drawn_width, runs_right_to_left, shortened
from .nodes import ROOT, Node, with_confidence
from .svg import INK, MARGIN, MUTED, PENS, SMALL, Canvas

_WORD_SIZE = 15
_WORD_LINE = 26
_TAG_LINE = 15
_WORD_GAP = 13
_LEVEL = 17
_FIRST_LEVEL = 22
_FOOT_GAP = 5.5
_CORNER = 6


class _Arc(NamedTuple):
    word: int
    head: int  # The word itself, for a root.
    level: int


class Row:
    """`name`, and the position of the `first` word, are for a live picture."""

    def __init__(self, nodes: Sequence[Node], name: str = "", first: int = 0) -> None:
        self.nodes, self.name, self.first = nodes, name, first
        self.right_to_left = runs_right_to_left(node.form for node in nodes)
        self._arcs = _stacked_arcs(nodes)
        self._feet = _feet(self._arcs)
        self._tag_line = _TAG_LINE if any(node.tag for node in nodes) else 0
        self._reach = max((_rise(arc) + 7 for arc in self._arcs), default=0)
        self.height = self._reach + self._tag_line + _WORD_LINE
        self.centres, self.width = self._place_words()

    def stretch(self, width: float) -> None:
        """Spread the words towards `width`, so that links to a longer row stay steep, and centre them in it."""
        scale = min((width - 2 * MARGIN) / max(self.width - 2 * MARGIN, 1), 1.8)
        self.centres = [width / 2 + (centre - self.width / 2) * scale for centre in self.centres]
        self.width = width

    def echo(self, canvas: Canvas, top: float) -> float:
        """Draw the words alone, faintly, and return the height that they take."""
        for word in range(len(self.nodes)):
            self._draw_word(canvas, word, top + _WORD_LINE / 2, MUTED)
        return _WORD_LINE

    def draw(self, canvas: Canvas, top: float, arcs_above: bool) -> None:
        """The tags stand between the words and the arcs."""
        base, outward = (top + self._reach, -1) if arcs_above else (top + self.height - self._reach, 1)
        for arc in self._arcs:
            self._draw_arc(canvas, arc, base, outward)
        # Labels come after all lines, so that no line runs through one.
        for arc in self._arcs:
            if label := self._label(arc):
                confidence = self.nodes[arc.word].arc_confidence
                with canvas.tooltip(self._describe(arc), **self._data(arc.word, "deprel"), sure=confidence is None):
                    colour = canvas.pen(confidence).colour
                    canvas.label(sum(self._ends(arc)) / 2, base + outward * _rise(arc), label, colour)
        for word, (node, x) in enumerate(zip(self.nodes, self.centres, strict=True)):
            self._draw_word(canvas, word, base - outward * (self._tag_line + _WORD_LINE / 2), INK)
            if node.tag:
                pen, middle = canvas.pen(node.tag_confidence), base - outward * (_TAG_LINE / 2 + 1)
                with canvas.tooltip(_tagged(node), **self._data(word, "upos"), sure=node.tag_confidence is None):
                    canvas.text(x, middle, shortened(node.tag), SMALL - 1, MUTED if pen is PENS[0] else pen.colour)

    def _draw_word(self, canvas: Canvas, word: int, middle: float, colour: str) -> None:
        form, x = shortened(self.nodes[word].form), self.centres[word]
        with canvas.tooltip(_tagged(self.nodes[word]), **self._data(word, "form")):
            canvas.handle(x, middle, drawn_width(form, _WORD_SIZE) + _WORD_GAP - 3, _WORD_LINE - 4)
            canvas.text(x, middle, form, _WORD_SIZE, colour, self.right_to_left)

    def _data(self, word: int, layer: str) -> dict[str, object]:
        return {"row": self.name, "word": self.first + word, "layer": layer}

    def _draw_arc(self, canvas: Canvas, arc: _Arc, base: float, outward: int) -> None:
        confidence = self.nodes[arc.word].head_confidence
        pen = canvas.pen(confidence)
        (start, end), far, back = self._ends(arc), base + outward * _rise(arc), base + outward * 6
        with canvas.tooltip(self._describe(arc), **self._data(arc.word, "head"), sure=confidence is None):
            if arc.head == arc.word:
                canvas.line("M{}L{}", [(end, far), (end, back)], pen)
            else:
                turn, near = _CORNER if end > start else -_CORNER, far - outward * _CORNER
                points = [(start, base), (start, near), (start, far), (start + turn, far)]
                points += [(end - turn, far), (end, far), (end, near), (end, back)]
                canvas.line("M{}L{}Q{} {}L{}Q{} {}L{}", points, pen)
            canvas.arrowhead(end, base, back, pen.colour)

    def _ends(self, arc: _Arc) -> tuple[float, float]:
        return self.centres[arc.head] + self._feet[arc, arc.head], self.centres[arc.word] + self._feet[arc, arc.word]

    def _label(self, arc: _Arc) -> str:
        node = self.nodes[arc.word]
        return shortened(node.relation or ("root" if node.head == ROOT else ""))

    def _describe(self, arc: _Arc) -> str:
        node = self.nodes[arc.word]
        head = with_confidence("ROOT" if node.head == ROOT else self.nodes[arc.head].form, node.head_confidence)
        return f"{node.form}: {with_confidence(node.relation or '_', node.relation_confidence)} of {head}"

    def _place_words(self) -> tuple[list[float], float]:
        """Each word's centre, and the row's width. Words move apart until every label fits on its arc."""
        widths = [
            max(drawn_width(shortened(node.form), _WORD_SIZE), drawn_width(shortened(node.tag or ""), SMALL - 1))
            for node in self.nodes
        ]
        for (arc, word), offset in self._feet.items():
            root_label = drawn_width(self._label(arc), SMALL) if arc.head == arc.word else 0
            widths[word] = max(widths[word], 2 * abs(offset) + root_label)
        steps = [(before + own) / 2 + _WORD_GAP for before, own in zip([0, *widths], widths, strict=False)]
        for arc in sorted(self._arcs, key=lambda arc: abs(arc.head - arc.word)):
            left, right = sorted((arc.head, arc.word))
            room = sum(steps[left + 1 : right + 1]) + self._feet[arc, right] - self._feet[arc, left]
            lacking = max(drawn_width(self._label(arc), SMALL) + 2 * _CORNER + 6 - room, 0)
            for word in range(left + 1, right + 1):
                steps[word] += lacking / (right - left)
        centres = [x + MARGIN - _WORD_GAP for x in accumulate(steps)]
        return centres, (centres[-1] + widths[-1] / 2 if centres else MARGIN) + MARGIN


def _tagged(node: Node) -> str:
    return with_confidence(f"{node.form} {node.tag or ''}".rstrip(), node.tag_confidence)


def _rise(arc: _Arc) -> float:
    return _FIRST_LEVEL + _LEVEL * arc.level


def _stacked_arcs(nodes: Sequence[Node]) -> list[_Arc]:
    """Put each arc just beyond the shorter ones that it overlaps, and a root beyond all that touch its word."""
    pairs = [(word, head) for word, node in enumerate(nodes) if (head := node.head) is not None]
    pairs = [(word, head) for word, head in pairs if head not in (ROOT, word)]
    free = [0] * (len(nodes) + 1)  # The lowest free level in the gap before each word.
    arcs = []
    for word, head in sorted(pairs, key=lambda pair: abs(pair[0] - pair[1])):
        gaps = slice(min(word, head) + 1, max(word, head) + 1)
        arcs.append(_Arc(word, head, max(free[gaps])))
        free[gaps] = [arcs[-1].level + 1] * abs(word - head)
    loose = (word for word, node in enumerate(nodes) if node.head in (ROOT, word))
    return arcs + [_Arc(word, word, max(free[word : word + 2])) for word in loose]


def _feet(arcs: list[_Arc]) -> dict[tuple[_Arc, int], float]:
    """How far from a word's centre each of its arcs stands. Low arcs go outside, so that none cross there."""
    places: dict[int, list[tuple[int, int, _Arc]]] = {}
    for arc in arcs:
        for word, other in {arc.word: arc.head, arc.head: arc.word}.items():
            side = (other > word) - (other < word)
            places.setdefault(word, []).append((side, -side * arc.level, arc))
    return {
        (arc, word): (rank - (len(own) - 1) / 2) * _FOOT_GAP
        for word, own in places.items()
        for rank, (_, _, arc) in enumerate(sorted(own))
    }
