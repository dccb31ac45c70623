"""Results that are tables: for pandas, and for a notebook."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeAlias

from .errors import AnnoportError

if TYPE_CHECKING:
    import pandas

Table: TypeAlias = tuple[Sequence[str], Iterable[Sequence[Any]]]
"""The names of the columns, and the rows. What is unknown is None."""

_SHOWN_ROWS = 20


class Tabular:
    __slots__ = ()

    def as_table(self) -> Table:
        raise NotImplementedError

    def to_pandas(self) -> "pandas.DataFrame":
        try:
            import pandas
        except ImportError:
            raise AnnoportError(
                "this needs pandas: pip install pandas. `as_table()` gives the rows without it"
            ) from None
        columns, rows = self.as_table()
        return pandas.DataFrame(list(rows), columns=list(columns))

    def _repr_html_(self) -> str:
        columns, rows = self.as_table()
        shown = list(islice(rows, _SHOWN_ROWS + 1))
        lines = [_row("th", columns), *(_row("td", row) for row in shown[:_SHOWN_ROWS])]
        more = "The first rows; to_pandas() gives all." if len(shown) > _SHOWN_ROWS else ""
        return notebook_html([f"<table>{''.join(lines)}</table>"], more)


def notebook_html(parts: Iterable[str], caption: str) -> str:
    """The classes keep a notebook from reading text between dollar signs as a formula."""
    boxes = "".join(f'<div style="overflow-x: auto">{part}</div>' for part in parts)
    return f'<div class="tex2jax_ignore mathjax_ignore">{boxes}<p>{escape(caption)}</p></div>'


def _row(tag: str, cells: Iterable[Any]) -> str:
    texts = ("" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    return f"<tr>{''.join(f'<{tag}>{escape(text)}</{tag}>' for text in texts)}</tr>"
