"""Rebuild the built-in transliterator, from Chinese and Arabic script into Latin letters.

    python scripts/train_transliterator.py DATA

DATA holds parallel/names-zh-en.tsv.xz and parallel/names-ar-en.tsv.xz: personal names from Wikidata (CC0), as
collected by Merhav and Ash (2018). Only their training rows are used.
"""

import argparse
from pathlib import Path

from anyascii import anyascii

from annoport.runtime import Runtime, read_lines
from annoport.translation.names.transliterator import Transliterator
from annoport.translation.units import normalized

MODEL = Path(__file__).resolve().parents[1] / "src" / "annoport" / "translation" / "names" / "latin.annoport"
MAX_BYTES = 4_000_000

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data / "parallel"
    rows = [
        line.split("\t") for language in ("zh", "ar") for line in read_lines(folder / f"names-{language}-en.tsv.xz")
    ]
    pairs = [(normalized(source), anyascii(target).lower()) for split, source, target in rows if split == "train"]
    model = Transliterator.train(list(dict.fromkeys(pair for pair in pairs if not pair[0].isascii())), Runtime())
    model.save(MODEL)
    print(f"{model.pairs} pairs, {MODEL.stat().st_size / 1e6:.1f} MB")
    if MODEL.stat().st_size > MAX_BYTES:
        raise SystemExit("The model is too large to ship.")
