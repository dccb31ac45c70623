"""Time, memory and error of `align` on texts whose vocabulary grows, under several limits on the table.

    python benchmarks/alignment_scale.py DATA --texts 1 10 20 mixed

A number is so many copies of the Hansards sample. Rarer words are respelled from copy to copy so that Heaps' law
holds, and each side of a copied pair loses a word, so that few pairs repeat. The test rows are not copied.
`mixed` is real text alone: English beside all the other languages of the data, as if they were one.
"""

import argparse
import json
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from pathlib import Path

import regex
from alignment import timed

from annoport.runtime import read_lines

HEAPS = 0.6
COMMON = 100  # Words that occur this often are never respelled.
LETTERS = "abcdefghijklmnopqrstuvwxyz"
WORD = regex.compile(r"\p{Han}|\p{Kana}+|\p{Hira}+|\w+|\S")
ALIGN = """
import json, sys
from itertools import islice
import annoport
from annoport.alignment import tally
from annoport.formats import pharaoh
from annoport.metrics import score_links

limits = {"default": (tally.ENTRIES, tally.ENTRIES_PER_UNIT), "tight": (1_000_000, 2), "none": (2**62, 0)}
tally.ENTRIES, tally.ENTRIES_PER_UNIT = limits[sys.argv[1]]
aligner = annoport.align("source", "target", "links", threads=int(sys.argv[2])).aligner
gold = pharaoh.read("gold")
error = 100 * score_links(gold, pharaoh.parse([line.strip() for line in islice(open("links"), len(gold))], "")).aer
words = len(aligner.source.words) + len(aligner.target.words)
json.dump([words, len(aligner.statistics.keys), error], open("figures", "w"))
"""

Row = tuple[str, str, str | None]  # A source, a target and, in a test row, their gold links. Test rows come first.


def table(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in read_lines(path)]


def linked(path: Path) -> list[Row]:
    return [(source, target, gold if split == "test" else None) for split, source, target, gold in table(path)]


def respelled(word: str, variant: int) -> str:
    """Its letters shifted through the alphabet, the first by another step, so that its stems are new too."""
    steps = chain([variant // 26 + variant], [variant] * len(word))
    return "".join(
        LETTERS[(LETTERS.index(letter) + step) % 26] if letter in LETTERS else letter
        for letter, step in zip(word, steps, strict=False)
    )


def copies(data: Path, count: int) -> Iterator[Row]:
    rows, rng = linked(data / "links/hansards-en-fr.tsv.xz"), random.Random(0)
    yield from rows
    pairs = [(source.split(), target.split()) for source, target, gold in rows if gold is None]
    rare = [
        {word: rng.random() for word, n in Counter(chain.from_iterable(side)).items() if n < COMMON}
        for side in zip(*pairs, strict=True)
    ]
    for copy in range(2, count + 1):
        spellings = [{word: respelled(word, int(copy**HEAPS + lag) - 1) for word, lag in own.items()} for own in rare]
        for pair in pairs:
            source, target = (list(map(own.get, words, words)) for words, own in zip(pair, spellings, strict=True))
            for words in source, target:
                if len(words) > 1:
                    del words[rng.randrange(len(words))]
            yield " ".join(source), " ".join(target), None


def mixed(data: Path) -> Iterator[Row]:
    rows = [row for path in sorted(data.glob("links/[xh]*")) for row in linked(path)]
    yield from sorted(rows, key=lambda row: row[2] is None)
    english = dict(table(data / "bibles/en.tsv.xz"))
    for path in sorted(data.glob("bibles/*")):
        if not path.name.startswith("en."):
            yield from (split(english[key], text) for key, text in table(path) if key in english)
    for path in sorted(data.glob("parallel/*")):
        column = path.name.partition(".")[0].split("-").index("en")
        yield from (split(row[column], row[1 if column > 1 else 2]) for row in table(path))


def split(source: str, target: str) -> Row:
    return " ".join(WORD.findall(source)), " ".join(WORD.findall(target)), None


def write(rows: Iterator[Row], folder: Path) -> int:
    files, count = [(folder / name).open("w", encoding="utf-8") for name in ("source", "target", "gold")], 0
    for row in rows:
        count += 1
        for cell, file in zip(row, files, strict=True):
            if cell is not None:
                print(cell, file=file)
    for file in files:
        file.close()
    return count


def prepare(data: Path, text: str, folder: Path) -> int:
    return write(mixed(data) if text == "mixed" else copies(data, int(text)), folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--texts", nargs="+", default=["1", "10", "20", "mixed"])
    parser.add_argument("--limits", nargs="+", choices=["default", "tight", "none"], default=["default", "tight"])
    parser.add_argument("--threads", default="1")
    options = parser.parse_args()
    print("| Text | Pairs | Words | Limit | Entries | Error | CPU s | Peak MB |\n|---|--:|--:|---|--:|--:|--:|--:|")
    for text in options.texts:
        # Another process writes the text, since a child's peak memory starts from its parent's.
        with tempfile.TemporaryDirectory() as name, ProcessPoolExecutor(1) as pool:
            pairs = pool.submit(prepare, options.data, text, Path(name)).result()
            for limit in options.limits:
                _, cpu, peak = timed([sys.executable, "-c", ALIGN, limit, options.threads], Path(name))
                words, entries, error = json.loads(Path(name, "figures").read_text())
                cells = text, f"{pairs:,}", f"{words:,}", limit, f"{entries:,}", f"{error:.2f}", f"{cpu:.0f}"
                print("|", " | ".join(cells), f"| {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
