"""Tables of figures for a terminal."""


def table(rows: list[list[str]]) -> str:
    """Names on the left and figures on the right. A column with nothing under its heading is left out."""
    from ..drawing.lettering import printable

    names, *figures = (list(map(printable, column)) for column in zip(*rows, strict=True) if any(column[1:]))
    columns = [[name.ljust(max(map(len, names))) for name in names]]
    columns += [[cell.rjust(max(map(len, column))) for cell in column] for column in figures]
    return "".join("  ".join(row).rstrip() + "\n" for row in zip(*columns, strict=True))


def tables(*several: list[list[str]]) -> str:
    """Those that have a row under their headings, with blank lines between."""
    return "\n".join(table(rows) for rows in several if len(rows) > 1)


def percent(fraction: float | None) -> str:
    return "" if fraction is None else f"{100 * fraction:.2f}"
