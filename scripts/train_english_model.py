"""Rebuild the built-in English model.

    python scripts/train_english_model.py en_ewt-ud-train.conllu en_ewt-ud-dev.conllu --entities en_ewt-ud-dev.iob2

The files are the English Web Treebank and its Universal NER annotation. Leave out their test parts.
"""

import argparse
from pathlib import Path

import annoport

MODEL = Path(__file__).resolve().parents[1] / "src" / "annoport" / "annotation" / "english.annoport"
MAX_BYTES = 15_000_000

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("treebanks", nargs="+")
    parser.add_argument("--entities", nargs="+", required=True)
    arguments = parser.parse_args()
    model = annoport.train([*arguments.treebanks, *arguments.entities], MODEL)
    print(model, f"{MODEL.stat().st_size / 1e6:.1f} MB")
    if MODEL.stat().st_size > MAX_BYTES:
        raise SystemExit("The model is too large to ship.")
