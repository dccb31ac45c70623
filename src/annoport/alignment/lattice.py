"""Both directions' posteriors for every cell of a batch."""

from typing import NamedTuple

import numpy as np

from ..corpus import Links
from ..runtime.arrays import Floats, Ints
from ..runtime.kernels import kernel
from .emissions import Usage, emit, hint_factors, leave_out, measure_usage, prior_odds
from .hmm import Chain, chain_posteriors, diagonal_posteriors
from .shards import Batch
from .statistics import JUMP_SHAPE, Statistics
from .table import look_up
from .vocabulary import LEVELS

_UNLINKED = 0.25


class Lattice(NamedTuple):
    batch: Batch
    usage: tuple[Usage, Usage]
    counts: Floats  # (LEVELS, cells), from the other pieces.
    emissions: Floats  # (2, cells)
    posteriors: Floats  # (2, cells): of each target word's choice, and of each source word's.
    jump_counts: Floats

    def agreed_links(self, least: float, *, strict: bool = False) -> Links:
        """Links weighted by the geometric mean of the two posteriors or, if `strict`, by their product.

        Counting only what both directions find makes them agree (Liang, Taskar and Klein 2006).
        """
        products = self.posteriors[0] * self.posteriors[1]
        cells = np.flatnonzero(products > (least if strict else least**2))
        return self.links_at(cells, products[cells] if strict else np.sqrt(products[cells]))

    def links_at(self, cells: Ints, weights: Floats) -> Links:
        offsets = np.searchsorted(cells, self.batch.cell_offsets)
        source, target = np.empty((2, len(cells)), np.int32)
        _positions(cells, offsets, self.batch.cell_offsets, self.batch.target_offsets, source, target)
        return Links(offsets, source, target, weights)


def fill_lattice(batch: Batch, statistics: Statistics, beam: float | None, *, count_jumps: bool = True) -> Lattice:
    """Run the HMMs within `beam` or, for None, the simpler model that starts training."""
    source, target, rows, columns, cell_offsets, hints, own, seen, nested, similarities = batch
    own = _within(own, rows, columns)
    usage = Usage.empty(rows[-1]), Usage.empty(columns[-1])
    for side, (words, offsets, positions) in enumerate([(source, rows, own.source), (target, columns, own.target)]):
        totals, size = statistics.totals[side], statistics.sizes[side]
        measure_usage(words.units, offsets, totals, size, seen, (own.offsets, positions, own.weight), usage[side])

    block = np.empty((LEVELS + 5, cell_offsets[-1]), np.float32)
    counts, prior, emissions, posteriors = block[:LEVELS], block[LEVELS], block[-4:-2], block[-2:]
    look_up(statistics.table, source.units, target.units, rows, columns, nested, counts)
    leave_out(counts, (own.offsets, own.source, own.target, own.weight), rows, columns, usage[0].twins, usage[1].twins)
    prior_odds(
        (rows, source.kind, source.spelling), (columns, target.kind, target.spelling), statistics.affinity, prior
    )
    emit(counts, prior, rows, columns, *usage, emissions)
    if len(hints.weight):
        piece = hints.pair_of_link()
        cells = cell_offsets[piece] + hints.source * np.diff(columns)[piece] + hints.target
        emissions[:, cells] *= hint_factors(hints.weight)
    if similarities:
        emissions *= np.exp(similarities.log_prior.T)

    source_unlinked, target_unlinked = (np.maximum(1 - side.link_rate, 0.05) * _UNLINKED for side in usage)
    chains = [
        Chain(columns, rows, target.role, source.role, False, emissions[0], target_unlinked),
        Chain(rows, columns, source.role, target.role, True, emissions[1], source_unlinked),
    ]
    jump_counts = np.zeros(JUMP_SHAPE if count_jumps else (2, 0, 0, 0), np.float32)
    for direction, chain in enumerate(chains):
        if beam is None:
            diagonal_posteriors(chain, posteriors[direction])
        else:
            chain_posteriors(chain, statistics.jumps[direction], beam, posteriors[direction], jump_counts[direction])
    return Lattice(batch, usage, counts, emissions, posteriors, jump_counts)


def _within(links: Links, rows: Ints, columns: Ints) -> Links:
    """Stored links come from a file, and kernels check no bounds."""
    sizes = np.diff(links.offsets)
    inside = (links.source < np.repeat(np.diff(rows), sizes)) & (links.target < np.repeat(np.diff(columns), sizes))
    return links if inside.all() else links.keep(inside)


@kernel
def _positions(cells: Ints, offsets: Ints, cell_offsets: Ints, columns: Ints, source: Ints, target: Ints) -> None:
    for piece in range(len(offsets) - 1):
        width = np.uint32(columns[piece + 1] - columns[piece])
        for link in range(offsets[piece], offsets[piece + 1]):
            cell = np.uint32(cells[link] - cell_offsets[piece])
            source[link], target[link] = cell // width, cell % width
