"""Time and peak memory of `annotate` and `mt translate` on one thread, for a text and for ten times as much.

    python benchmarks/streaming.py DATA

No line is repeated. The text to annotate is Bibles in several languages, so its vocabulary keeps growing.
"""

import argparse
import lzma
import tempfile
from itertools import islice
from pathlib import Path

from timing import run

VERSES, LINES, TRAINING_PAIRS = 8000, 2800, 10_000


def rows(path):
    with lzma.open(path, "rt", encoding="utf-8", newline="\n") as file:
        yield from (line.rstrip("\n").split("\t") for line in file)


def write(path, lines):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(line + "\n" for line in lines)


def verses(data):
    for language in "en", "de", "es", "nl":
        yield from (f"{language} {key}\t{text}" for key, text in rows(data / f"bibles/{language}.tsv.xz"))


def measure(data, folder):
    pairs = data / "parallel/tatoeba-zh-en.tsv.xz"
    for name, column in ("zh.txt", 1), ("en.txt", 2):
        write(folder / name, (row[column] for row in islice(rows(pairs), 3000, 3000 + TRAINING_PAIRS)))
    run(["mt", "train", "zh.txt", "en.txt", "-o", "translator", "--rounds", "0"], folder)
    run(["train", str(data / "treebanks/pud-en.conllu.xz"), "-o", "model"], folder)
    print("| Command | Input, MB | CPU s | Peak MB |\n|---|--:|--:|--:|")
    for times in 0.01, 1, 10:  # The first is to compile.
        write(folder / "verses.tsv", islice(verses(data), int(VERSES * times)))
        write(folder / "lines.txt", (row[1] for row in islice(rows(pairs), int(LINES * times))))
        run(["convert", "verses.tsv", "words.conllu"], folder)
        for command in "annotate model verses.tsv", "annotate model words.conllu", "mt translate translator lines.txt":
            cost = run([*command.split(), "--threads", "1"], folder)
            size = (folder / command.split()[-1]).stat().st_size / 1e6
            if times >= 1:
                print(f"| `{command}` | {size:.1f} | {cost.cpu:.1f} | {cost.peak_mb:.0f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    with tempfile.TemporaryDirectory() as work:
        measure(parser.parse_args().data.resolve(), Path(work))
