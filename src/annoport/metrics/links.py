"""Word links against sure and possible gold links (Och and Ney 2003)."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ..corpus import Links
from ..runtime import AnnoportError
from .bootstrap import Bootstrap, interval_of
from .scores import ratio


@dataclass(frozen=True)
class LinkScores:
    precision: float
    recall: float
    f1: float
    aer: float
    aer_interval: tuple[float, float]
    sure: int
    possible: int  # Without the sure ones.
    system: int

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def score_links(
    gold: Links, system: Links, seed: int = 0, names: tuple[str, str] = ("the gold", "the system")
) -> LinkScores:
    """A gold link with a weight below 1 is possible. All of the system's links count, whatever their weight."""
    pair = np.concatenate([gold.pair_of_link(), system.pair_of_link()])
    pairs = min(len(gold), len(system))
    if pair.max(initial=-1) >= pairs:  # Blank lines at the end of the longer side are harmless.
        raise AnnoportError(
            f"{names[0]} has links for {len(gold)} pairs but {names[1]} has {len(system)}; "
            "keep just the lines that have gold links, in the same order"
        )
    cell = np.concatenate([links.source.astype(np.int64) << 32 | links.target for links in (gold, system)])
    cells, cell_code = np.unique(cell, return_inverse=True)
    keys = pair * len(cells) + cell_code
    gold_keys, system_keys = np.split(keys, [len(gold.weight)])
    sure, allowed, found = np.unique(gold_keys[gold.weight >= 1]), np.unique(gold_keys), np.unique(system_keys)
    if not sure.size:
        raise AnnoportError(f"{names[0]} has no sure links to score against; give the gold file first")
    found_sure, found_allowed = found[np.isin(found, sure)], found[np.isin(found, allowed)]

    precision, recall = ratio(len(found_allowed), len(found)), ratio(len(found_sure), len(sure))
    bootstrap = Bootstrap(pairs, seed)
    hits, total = np.append(found_sure, found_allowed), np.append(found, sure)
    totals = bootstrap.totals(total // len(cells))
    return LinkScores(
        precision,
        recall,
        f1=ratio(2 * precision * recall, precision + recall),
        aer=1 - len(hits) / len(total),
        aer_interval=interval_of(totals - bootstrap.totals(hits // len(cells)), totals),
        sure=len(sure),
        possible=len(allowed) - len(sure),
        system=len(found),
    )
