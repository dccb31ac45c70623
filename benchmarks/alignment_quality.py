"""How far the aligner's links, confidences and pair scores can be trusted, on the `test` rows of gold tables.

    python benchmarks/alignment_quality.py DATA/links/xlwa-*.tsv.xz

A table's columns are split, source, target and gold links. All its rows are aligned, as text without links.
"""

import argparse
import random
from pathlib import Path

import numpy as np
from scipy.stats import mannwhitneyu

from annoport import align
from annoport.formats import pharaoh
from annoport.runtime import read_lines

THRESHOLDS = 0.2, 0.45, 0.7, 0.9
BINS = [0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 1.01]
LEAST_SCORE = 0.6


def judged_links(rows: list[list[str]]) -> tuple[np.ndarray, int]:
    """Each test link's confidence and whether it is sure and possible; and the number of sure gold links."""
    found = align([row[1] for row in rows], [row[2] for row in rows], threshold=BINS[0])
    gold = pharaoh.parse([row[3] for row in rows], "gold")
    sure, tests = gold.above(1), [number for number, row in enumerate(rows) if row[0] == "test"]
    judged = []
    for pair in tests:
        certain, possible = set(sure[pair]), set(gold[pair])
        judged += [(link.confidence, link[:2] in certain, link[:2] in possible) for link in found[pair].links]
    return np.array(judged), sum(len(sure[pair]) for pair in tests)


def scores_when_spoiled(rows: list[list[str]]) -> list[np.ndarray]:
    """Pair scores of intact pairs, of a tenth given another pair's target, and of a tenth with half their target."""
    rng, targets = random.Random(0), [row[2] for row in rows]
    order, tenth = rng.sample(range(len(rows)), len(rows)), len(rows) // 10
    shuffled, halved, intact = order[:tenth], order[tenth : 2 * tenth], order[2 * tenth :]
    for pair, other in zip(shuffled, [*shuffled[1:], shuffled[0]], strict=True):
        targets[pair] = rows[other][2]
    for pair in halved:
        words = targets[pair].split()
        targets[pair] = " ".join(words[: len(words) // 2])
    scores = align([row[1] for row in rows], targets).scores
    return [scores[pairs] for pairs in (intact, shuffled, halved)]


def rates(judged: np.ndarray, sure: int, threshold: float) -> tuple[float, float, float]:
    """Precision, recall and error rate."""
    kept = judged[judged[:, 0] >= threshold]
    return 100 * kept[:, 2].mean(), 100 * kept[:, 1].sum() / sure, 100 - 100 * kept[:, 1:].sum() / (len(kept) + sure)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", type=Path, nargs="+")
    links, sure, scores = [], 0, []
    for table in parser.parse_args().tables:
        rows = [line.split("\t") for line in read_lines(table)]
        judged, own_sure = judged_links(rows)
        print(f"{table.name}: error {rates(judged, own_sure, 0.45)[2]:.1f}", flush=True)
        links.append(judged)
        sure += own_sure
        scores.append(scores_when_spoiled(rows))
    judged = np.concatenate(links)
    for threshold in THRESHOLDS:
        print(
            "threshold {}: precision {:.1f}, recall {:.1f}, error {:.1f}".format(
                threshold, *rates(judged, sure, threshold)
            )
        )
    for number, low in enumerate(BINS[:-1], 1):
        own = judged[np.digitize(judged[:, 0], BINS) == number]
        print(f"confidence from {low}: {len(own)} links, mean {own[:, 0].mean():.2f}, right {own[:, 2].mean():.2f}")
    intact, *spoiled = map(np.concatenate, zip(*scores, strict=True))
    for name, own in zip(("intact", "shuffled", "halved"), (intact, *spoiled), strict=True):
        area = mannwhitneyu(intact, own).statistic / len(intact) / len(own)
        below = 100 * (own < LEAST_SCORE).mean()
        print(f"{name}: median score {np.median(own):.2f}, {below:.1f}% below {LEAST_SCORE}, area under ROC {area:.3f}")


if __name__ == "__main__":
    main()
