"""The classic ways to combine a forward and a reverse alignment (Koehn, Och and Marcu 2003).

Links are visited in the order that fast_align's `atools` uses, so the results are the same as its.
"""

import numpy as np

from ..corpus import Links
from ..runtime import AnnoportError
from ..runtime.arrays import Bools, Ints
from ..runtime.kernels import kernel
from .linksets import best_for_each, ordered, side_by_side

METHODS = ("forward", "reverse", "intersection", "union", "grow-diag", "grow-diag-final", "grow-diag-final-and")
ONE_WAY_THRESHOLD = 0.25  # A word whose strongest link is weaker has no link in its own direction.
_FORWARD, _REVERSE, _BOTH = 1, 2, 3


def check_method(method: str) -> None:
    if method not in METHODS:
        raise AnnoportError(f"{method!r} is no way to symmetrize; choose from {', '.join(METHODS)}")


def one_way_links(links: Links) -> tuple[Links, Links]:
    """Forward links, the strongest of each target word, and reverse links, the strongest of each source word."""
    return best_for_each(links, links.target), best_for_each(links, links.source)


def symmetrized(forward: Links, reverse: Links, method: str) -> Links:
    """Combine two alignments of the same pairs, both with the source position first."""
    check_method(method)
    union, first = ordered(side_by_side(forward, reverse))
    # Sorted again with each link's direction as its weight, the same cells come in the same order.
    ways = [
        Links(links.offsets, links.source, links.target, np.full(len(links.weight), way, np.float32))
        for links, way in ((forward, _FORWARD), (reverse, _REVERSE))
    ]
    found = np.bitwise_or.reduceat(ordered(side_by_side(*ways))[0].weight.astype(np.uint8), np.flatnonzero(first))
    union = union.keep(first)
    if method == "union":
        return union
    if method in ("forward", "reverse"):
        return union.keep(found & (_FORWARD if method == "forward" else _REVERSE) > 0)
    chosen = found == _BOTH
    if method != "intersection":
        pair = union.pair_of_link() << 32
        rows, columns = (np.unique(pair | side, return_inverse=True)[1] for side in (union.source, union.target))
        taken_at_most = {"grow-diag": -1, "grow-diag-final": 1, "grow-diag-final-and": 0}[method]
        _grow(union.offsets, union.source, union.target, rows, columns, found, taken_at_most, chosen)
    return union.keep(chosen)


@kernel
def _grow(
    offsets: Ints, source: Ints, target: Ints, rows: Ints, columns: Ints, found: Ints, final: int, chosen: Bools
) -> None:
    """Add links beside chosen ones that bring in a new word; then any of which at most `final` words are taken."""
    row_taken, column_taken = np.zeros(len(rows), np.uint8), np.zeros(len(rows), np.uint8)
    for pair in range(len(offsets) - 1):
        first, last = offsets[pair], offsets[pair + 1]
        for link in range(first, last):
            if chosen[link]:
                row_taken[rows[link]] = column_taken[columns[link]] = 1
        growing = True
        while growing:
            growing, near = False, first
            for link in range(first, last):
                while source[near] < source[link] - 1:
                    near += 1
                if row_taken[rows[link]] and column_taken[columns[link]]:
                    continue
                for other in range(near, last):
                    if source[other] > source[link] + 1:
                        break
                    if chosen[other] and abs(target[other] - target[link]) <= 1:
                        chosen[link] = growing = True
                        row_taken[rows[link]] = column_taken[columns[link]] = 1
                        break
        for way in (_FORWARD, _REVERSE):
            for link in range(first, last):
                if found[link] & way and row_taken[rows[link]] + column_taken[columns[link]] <= final:
                    chosen[link] = True
                    row_taken[rows[link]] = column_taken[columns[link]] = 1
