"""Sentence alignment of parallel texts in which lines were deleted and merged, beside Gale and Church's method.

    python benchmarks/pairing.py DATA [--split dev] [--disturbed 0.2] [--lines 30] [--missing 500] [--gale-church]

A pair counts only if both its sides have exactly the right lines. Settings were chosen on `--split dev`.
"""

import argparse
import random
import time
from pathlib import Path

import numpy as np

import annoport
from annoport.runtime import read_lines

NTREX, ITALIAN, DUTCH, BIBLE = "ntrex-zh-en-de-nl-ar-ja", "europarl-it-en", "europarl-nl-en-de", "bibles"
# The file, its split or book, and the two languages. NTREX has no dev rows, so other texts stand in for its scripts.
SETS = {
    "dev": [
        (ITALIAN, "dev", "en", "it"),
        (DUTCH, "dev", "en", "nl"),
        ("tatoeba-ar-en", "dev", "en", "ar"),
        ("tatoeba-zh-en", "dev", "en", "zh"),
        ("tanaka-ja-en", "dev", "en", "ja"),
        *((BIBLE, "ACT", "en", language) for language in ("fi", "hi", "sw", "zh")),
    ],
    "test": [
        *((NTREX, "test", "en", language) for language in ("ar", "de", "ja", "nl", "zh")),
        (NTREX, "test", "zh", "ar"),
        (ITALIAN, "test", "en", "it"),
        (DUTCH, "test", "en", "nl"),
        (DUTCH, "test", "en", "de"),
    ],
    "train": [(ITALIAN, "train", "en", "it")],
}
Bead = tuple[tuple[int, ...], tuple[int, ...]]


def read_pairs(data: Path, name: str, split: str, *languages: str) -> list[tuple[str, ...]]:
    if name == BIBLE:
        own, other = (dict(row.split("\t") for row in read_lines(data / name / f"{one}.tsv.xz")) for one in languages)
        return [(text, other[key]) for key, text in own.items() if key.startswith(split) and key in other]
    rows = (line.split("\t") for line in read_lines(data / "parallel" / f"{name}.tsv.xz"))
    return [tuple(row[name.split("-").index(one)] for one in languages) for row in rows if row[0] == split]


def disturb(pairs, share: float, missing: int, rng: random.Random) -> tuple[list[str], list[str], set[Bead]]:
    """Each line, with chance `share`, is deleted or merged with the next, on one side. The four are equally likely.

    With `missing`, the source also lacks so many lines at its start, and the target as many after its middle.
    """
    sides, gold, at = ([], []), set(), 0
    while at < len(pairs):
        taken, side = [pairs[at]], rng.randrange(2)
        change = rng.choice(["delete", "merge"]) if rng.random() < share else None
        if at < missing or 0 <= at - len(pairs) // 2 < missing:
            change, side = "delete", int(at >= missing)
        if change == "merge":
            taken = pairs[at : at + 2]
        lines = [list(own) for own in zip(*taken, strict=True)]
        if change:
            lines[side] = [" ".join(lines[side])] if change == "merge" else []
        if all(lines):
            gold.add(tuple(tuple(range(len(own), len(own) + len(new))) for own, new in zip(sides, lines, strict=True)))
        for own, new in zip(sides, lines, strict=True):
            own += new
        at += len(taken)
    return *sides, gold


def ours(source: list[str], target: list[str]) -> set[Bead]:
    found = annoport.pair(source, target, split=False, threads=1)
    sides = ((pair.source_lines, pair.target_lines) for pair in found if pair.source and pair.target)
    return {tuple(tuple(line - 1 for line in lines) for lines in both) for both in sides}


def gale_church(source: list[str], target: list[str]) -> set[Bead]:
    """NLTK's. The target's lengths are scaled to the source's mean, without which it fails on Chinese and Japanese."""
    from nltk.translate.gale_church import align_blocks

    lengths = [np.array(list(map(len, side))) for side in (source, target)]
    beads: list[tuple[set[int], set[int]]] = []
    for i, j in sorted(align_blocks(lengths[0].tolist(), (lengths[1] * lengths[0].sum() / lengths[1].sum()).tolist())):
        if not beads or (i not in beads[-1][0] and j not in beads[-1][1]):
            beads.append((set(), set()))
        beads[-1][0].add(i)
        beads[-1][1].add(j)
    return {(tuple(sorted(own)), tuple(sorted(other))) for own, other in beads}


def measure(aligner, documents) -> tuple[float, float, float, float]:
    """Precision, recall, F1 and CPU seconds."""
    start = time.process_time()
    results = [(aligner(source, target), gold) for source, target, gold in documents]
    seconds = time.process_time() - start
    right, found, wanted = np.sum([(len(beads & gold), len(beads), len(gold)) for beads, gold in results], axis=0)
    return right / max(found, 1), right / wanted, 2 * right / (found + wanted), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=SETS, default="test")
    parser.add_argument("--disturbed", type=float, default=0.05, help="the share of lines deleted or merged")
    parser.add_argument("--lines", type=int, help="cut each text into documents of so many lines, aligned one by one")
    parser.add_argument("--documents", type=int, help="use only the first so many documents of each text")
    parser.add_argument("--missing", type=int, default=0, help="the length of a passage that each side lacks")
    parser.add_argument("--gale-church", action="store_true", help="also run NLTK's, which takes quadratic time")
    options = parser.parse_args()
    aligners = [ours, *[gale_church] * options.gale_church]
    ours(["Compiling is not timed."], ["Kompilieren zählt nicht."])
    print("set", *(f"{one.__name__} {what}" for one in aligners for what in ("P", "R", "F1", "s")), sep="\t")
    rows = []
    for name, split, *languages in SETS[options.split]:
        pairs, rng = read_pairs(options.data, name, split, *languages), random.Random(0)
        size = options.lines or len(pairs)
        parts = [pairs[start : start + size] for start in range(0, len(pairs), size)][: options.documents]
        documents = [disturb(part, options.disturbed, options.missing, rng) for part in parts]
        rows.append([figure for aligner in aligners for figure in measure(aligner, documents)])
        print(f"{name.split('-')[0]} {'-'.join(languages)}", *(f"{x:.3f}" for x in rows[-1]), sep="\t", flush=True)
    print("mean", *(f"{x:.3f}" for x in np.mean(rows, axis=0)), sep="\t")


if __name__ == "__main__":
    main()
