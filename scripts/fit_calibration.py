"""Fit the scaling of confidence in `annoport/annotation/settings.py`, and print the table to put there.

    python scripts/fit_calibration.py DATA

DATA has `treebanks/` and `bibles/`. Only openly licensed treebanks are used, and no test part. Models learned from
gold trees give the first column, and models learned from a quarter of a Bible the second.
"""

import sys
import zlib
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

import annoport
from annoport.annotation import settings
from annoport.corpus.layers import confidence_of
from annoport.corpus.universal import base_relation
from annoport.learning.calibration import calibrated

OPEN_TREEBANKS = {"de": "de_gsd-dev", "nl": "nl_alpino-dev", "zh": "zh_gsdsimp-dev"}
UNSCALED = {"upos": [0.0, 1.0], "head": [0.0, 1.0], "deprel": [0.0, 1.0, 0.0]}


def treebank(name):
    return annoport.read(Path(sys.argv[1]) / "treebanks" / f"{name}.conllu.xz")


def quarter_bible(language):
    bible = annoport.read(Path(sys.argv[1]) / "bibles" / f"{language}.tsv.xz")
    verses = [n for n, key in enumerate(bible.keys) if zlib.crc32(key.partition(":")[0].encode()) % 4 == 0]
    return annoport.Text([bible.segments[n] for n in verses], [bible.keys[n] for n in verses], language)


def gold_trials():
    for name in ("en_ewt", "wo_wtb"):
        yield annoport.train(treebank(f"{name}-train")), treebank(f"{name}-dev")
    for whole in map(treebank, OPEN_TREEBANKS.values()):
        learned, tested = np.split(np.arange(len(whole)), [len(whole) * 2 // 3])
        yield annoport.train(whole.take_sentences(learned)), whole.take_sentences(tested)


def soft_trials():
    english = annoport.annotate("en", quarter_bible("en"))
    for language, name in OPEN_TREEBANKS.items():
        yield annoport.transfer(quarter_bible(language), english, layers=["tree"]).model, treebank(name)


def outcomes(model, gold):
    """For each layer, rows of whether a word is right, and of its unscaled confidences."""
    found = annoport.annotate(model, gold, overwrite=True)
    tags, relations = (
        np.equal(*(np.array(getattr(side, layer).map(base_relation).strings()) for side in (gold, found)))
        for layer in ("upos", "deprel")
    )
    # Marks have two decimals: 1.00 stands for what lies above 0.995.
    upos, head, deprel = (np.minimum(confidence_of(found, layer), 0.9985) for layer in UNSCALED)
    by_model = ~found.upos.isin("PUNCT") | (not model.components[1].punctuation_by_rule)
    return {
        "upos": np.array([tags, upos]),
        "head": np.array([gold.head == found.head, head])[:, by_model],
        "deprel": np.array([relations, deprel, head])[:, found.head > 0],
    }


def fitted(rows):
    right, *confidences = rows.astype(float)

    def loss(coefficients):
        return -np.log(np.abs(1 - right - calibrated(coefficients, *confidences)) + 1e-12).mean()

    return minimize(loss, np.zeros(len(rows))).x


if __name__ == "__main__":
    settings.calibration = lambda layer, soft: UNSCALED[layer]
    columns = []
    for trials in (gold_trials, soft_trials):
        found = [outcomes(*trial) for trial in trials()]
        column = {layer: fitted(np.hstack([one[layer] for one in found])) for layer in UNSCALED}
        # In use, a relation's confidence is scaled with its head's scaled confidence, not the raw one.
        (head_bias, head_slope), share = column["head"], column["deprel"][2] / column["head"][1]
        column["deprel"] += [-share * head_bias, 0, share - share * head_slope]
        columns.append(column)
    for layer in UNSCALED:
        print(f'    "{layer}": {tuple(column[layer].round(2).tolist() for column in columns)},')
