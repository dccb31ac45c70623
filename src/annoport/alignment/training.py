"""The passes over a text that estimate its `Statistics`."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..runtime import Runtime
from ..runtime.arrays import Floats, Ints
from ..runtime.spool import Spool
from .bitext import Bitext
from .classifier import Classifier
from .decoding import classified_links
from .duplicates import distinct_numbers
from .lattice import fill_lattice
from .linksets import merged
from .own_links import Ledger, Memory, PackedLinks
from .shards import Shard, grouped
from .statistics import JUMP_SHAPE, Statistics
from .tally import Tally

SMALL = 2_000_000  # Cells, in about 4,000 pairs of sentences.
LARGE = 10_000_000  # Cells, past which time counts for more than the last tenths of a point.
_HUGE = 100_000_000
_GROWTH = 7


class Pass(NamedTuple):
    stride: int  # The pass reads every `stride`th piece.
    beam: float | None  # None before there is an HMM.
    least: float  # The weight of the weakest link that is counted.
    classifier: Classifier | None = None  # Weighs the links, in place of the two directions' agreement.


QUICK = [Pass(2, None, 0.003)] * 4 + [Pass(1, 3e-3, 0.03)] * 2


def plan(cells: int, classifier: Classifier | None) -> list[Pass]:
    """A large text is learned from a growing sample, since its common words need only a small part of it.

    With a classifier, spend the time that it takes to count the classifier's own links in the last passes.
    """
    stride = -(-cells // SMALL) or 1
    if stride == 1:
        passes = [Pass(1, None, 0.002)] * 4 + [Pass(1, 1e-3, 0.01)] * 3
        return passes + [Pass(1, 1e-3, 0.01, classifier)] * (4 if classifier else 0)
    stride = -(-2 * cells // SMALL)
    passes = [Pass(stride, None, 0.003)] * 3 + [Pass(stride, 3e-3, 0.03)] * 2
    while stride > 1:
        # Were a huge text's strides not powers, its last sample could be half of it.
        stride = max(stride // _GROWTH, 1) if cells <= _HUGE else _GROWTH ** int(math.log(stride - 0.5, _GROWTH))
        passes.append(Pass(stride, 3e-3, 0.05) if stride > 1 or cells <= LARGE else Pass(1, 1e-2, 0.08))
    return passes + ([Pass(1, 1e-3, 0.02), Pass(1, 1e-3, 0.02, classifier)] if classifier else [])


class Material:
    """A training text as bitexts, in which each piece has its number among the distinct ones.

    Only first copies are counted: a second would vouch for the first one's mistakes.
    """

    def __init__(self, bitexts: Iterable[Bitext]) -> None:
        self.bitexts = Spool(bitexts)
        self.numbers = Spool(distinct_numbers(bitext.fingerprints(np.arange(len(bitext))) for bitext in self.bitexts))
        self.pieces = self.cells = 0  # Of the first copies.
        for bitext, _, firsts in self:
            self.pieces += len(firsts)
            self.cells += int(bitext.cells(firsts).sum())

    def __iter__(self) -> Iterator[tuple[Bitext, Ints, Ints]]:
        """Each bitext, its pieces' numbers, and the pieces that are first copies."""
        return ((bitext, *numbers) for bitext, numbers in zip(self.bitexts, self.numbers, strict=True))

    def memory(self, ledger: Ledger) -> Memory:
        """What a model keeps of a pass over every piece: the first block alone, so that its size is bounded."""
        bitext, numbers, firsts = next(iter(self))
        return Memory(bitext.fingerprints(firsts), ledger.recall(numbers[firsts]).links)


def estimate(
    material: Material,
    passes: list[Pass],
    unit_counts: tuple[int, int],
    runtime: Runtime,
    start: tuple[Statistics, Memory] | None = None,
) -> tuple[Statistics, Ledger]:
    """Make the passes, starting from a model's counts or from nothing."""
    own: Memory | Ledger
    statistics, own = start or (Tally(unit_counts).finish(), Memory.empty())
    with runtime.stage("Training the aligner", sum(-(-material.pieces // one.stride) for one in passes)) as advance:
        for one in passes:
            tally, ledger, sent = Tally(unit_counts), Ledger(one.stride), deque[Shard]()
            for links, jump_counts in runtime.spread(_expect, (statistics, one), _shards(material, one, own, sent)):
                tally.add(sent.popleft(), links, jump_counts)
                ledger.append(links)
                advance(len(links.offsets) - 1)
            del statistics  # Make room for the next.
            statistics, own = tally.finish(), ledger
    return statistics, ledger


def _shards(material: Material, one: Pass, own: Memory | Ledger, sent: deque[Shard]) -> Iterator[Shard]:
    """The pass's shards. Each also joins `sent`, to be counted there when its links come back."""
    for bitext, numbers, firsts in material:
        batches = bitext.batches(firsts[numbers[firsts] % one.stride == 0])
        for group in grouped(batches, material.cells // one.stride):
            pieces = np.concatenate(group)
            names = numbers[pieces] if isinstance(own, Ledger) else bitext.fingerprints(pieces)
            sent.append(Shard.of(bitext, group, own.recall(names)))
            yield sent[-1]


def _expect(shared: tuple[Statistics, Pass], shard: Shard) -> tuple[PackedLinks, Floats]:
    """The shard's expected links and jumps."""
    statistics, one = shared
    parts, jump_counts = [], np.zeros(JUMP_SHAPE)
    for batch in shard.batches():
        lattice = fill_lattice(batch, statistics, one.beam)
        if one.classifier:
            links = classified_links(lattice, statistics, one.classifier, one.least)
        else:
            links = lattice.agreed_links(one.least, strict=one.beam is None)
        parts.append(PackedLinks.of(merged(links, batch.hints.above(1))))
        jump_counts += lattice.jump_counts
    return PackedLinks.concatenate(parts), jump_counts
