"""Fit the link classifier that `align --encoder` uses. Needs the `neural` extra; takes about 4 minutes on one core.

    python scripts/train_encoder_classifier.py DATA

It starts from the shipped deep classifier, so run it again after `train_link_classifier.py`, whose data it shares.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from train_link_classifier import SETS, Network, Row, examples, read_rows, variants

from annoport.alignment.candidates import CELL_FEATURES
from annoport.alignment.classifier import KIND, SHIPPED_FOR_ENCODER, VERSION, shipped_classifier
from annoport.alignment.comparison import Gauge
from annoport.alignment.similarity import SIMILARITY_FEATURES
from annoport.alignment.training import plan
from annoport.corpus import Corpus
from annoport.formats.model_file import write_model
from annoport.neural.encoder import Encoder
from annoport.neural.repository import RECOMMENDED
from annoport.runtime import Runtime

LABELLED = 600
# For each variant of a text: the share of words that the encoder is made not to know, and the noise on the others.
HANDICAPS = (0, 0), (0, 0), (0, 0), (0, 0), (0.5, 1), (0, 0), (0.25, 0.5), (0.1, 1.5)


def encoded(rows: list[Row], encoder: Encoder) -> list[Row]:
    """The first labelled rows with their vectors, and then the unlabelled ones."""
    labelled = [row for row in rows if row.gold is not None][:LABELLED]
    sides = [Corpus.of_words([row[side] for row in labelled]) for side in (0, 1)]
    vectors = (np.split(encoder.vectors(side, Runtime(1)), side.segment_word_offsets[1:-1]) for side in sides)
    labelled = [row._replace(vectors=pair) for row, pair in zip(labelled, zip(*vectors, strict=True), strict=True)]
    return labelled + [row for row in rows if row.gold is None]


def handicapped(rows: list[Row], unknown: float, noise: float, rng: np.random.Generator) -> Iterator[Row]:
    """The rows as a weaker encoder would see them, so that the classifier serves other encoders and languages too."""
    pool = np.concatenate([row.vectors[1] for row in rows if row.vectors]).astype(np.float32)
    centre, strangers = pool.mean(0), {}
    for row in rows:
        if row.vectors:
            drawn = [strangers.setdefault(word, rng.integers(len(pool))) for word in row.target]
            target = np.where((np.array(drawn) % 100 < 100 * unknown)[:, None, None], pool[drawn], row.vectors[1])
            target += noise * (pool[rng.integers(len(pool), size=(4, len(target)))] - centre).sum(0) / 2
            row = row._replace(vectors=(row.vectors[0], target))
        yield row


def all_examples(texts: list[list[Row]]) -> Iterator[list[torch.Tensor]]:
    rng, deep = random.Random(0), shipped_classifier("deep")
    for rows in texts:
        for text, handicap in zip(variants(rows, rng), HANDICAPS, strict=True):
            text = list(handicapped(text, *handicap, np.random.default_rng(0))) if any(handicap) else text
            gauge = Gauge.learn([(row.source, row.target) for row in text[:200]], [row.vectors for row in text[:200]])
            if gauge.trust:
                yield from examples(text, plan(0, deep), deep.least, rng, gauge)


def starting_network() -> Network:
    """The deep classifier, with weights of zero for the new features."""
    network, layers = Network(48, 12, 8, 3, SIMILARITY_FEATURES), list(shipped_classifier("deep").layers)
    layers[1] = np.insert(layers[1], [CELL_FEATURES] * SIMILARITY_FEATURES, 0, axis=0)
    for linear, layer in zip(network.layers, layers, strict=True):
        linear.load_state_dict({"weight": torch.tensor(layer[:-1].T), "bias": torch.tensor(layer[-1])})
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--steps", type=int, default=3000)
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED_FOR_ENCODER)
    options = parser.parse_args()
    torch.set_num_threads(1)
    encoder = Encoder.open(RECOMMENDED)
    texts = [encoded(read_rows(options.data / "links" / f"{name}.tsv.xz"), encoder) for name in SETS]
    batches = list(all_examples(texts))
    classifier = starting_network().fit(batches, options.steps, shipped_classifier("deep").least, rate=3e-3)
    write_model(options.output, KIND, VERSION, classifier.state())


if __name__ == "__main__":
    main()
