"""The accuracy of each sense voter, of their majority and of their pool, with and without a tagger and parser.

    python benchmarks/senses.py DATA

DATA holds senses/lexical-sample.tsv.xz, whose columns are split, lemma, sense, word index and tokens.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from annoport import senses
from annoport.formats import sense_rows
from annoport.lexical.senses import VOTERS
from annoport.runtime import Runtime, read_lines

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    lines = [line.split("\t", 1) for line in read_lines(parser.parse_args().data / "senses/lexical-sample.tsv.xz")]
    train, test = (sense_rows.parse([row for own, row in lines if own == split], split) for split in ("train", "test"))
    for annotator in "en", None:
        start = time.process_time()
        model = senses.train(train, annotator=annotator, threads=1)
        trained = time.process_time()
        opinions, committee = model.opinions(test, Runtime(1)), model.committee
        print(
            f"annotator {annotator}: training {trained - start:.1f} s, applying {time.process_time() - trained:.1f} s"
        )
        choices = dict(zip(VOTERS, opinions.argmax(axis=2).T, strict=True))
        choices |= {"majority": committee.majority(opinions), "pooled": committee.pooled(opinions).argmax(axis=1)}
        gold = np.array([model.senses[row.lemma].index(row.sense) for row in test])
        for name, chosen in choices.items():
            print(f"  {name:16} {100 * np.mean(chosen == gold):.1f}")
