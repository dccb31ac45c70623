"""Fit the link classifiers that ship with the aligner. Needs PyTorch; takes about 10 minutes on one core.

    python scripts/train_link_classifier.py DATA

`DATA/links` holds czenali-en-cs, ges-en-sv and kftt-en-ja as `.tsv.xz`, with the columns split, source, target and
gold links. Only the links of `dev` rows are learned from. Run this again after any change to the candidates' features.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import regex
import torch

from annoport.alignment.aligner import bitext_of, vocabularies_of
from annoport.alignment.candidates import CELL_FEATURES, WORD_FEATURES, find_candidates
from annoport.alignment.classifier import KIND, SENDERS, SHIPPED, VERSION, Classifier
from annoport.alignment.comparison import Gauge
from annoport.alignment.decoding import with_similarities
from annoport.alignment.guidance import Part, Segments
from annoport.alignment.lattice import fill_lattice
from annoport.alignment.shards import Shard
from annoport.alignment.training import Material, Pass, estimate, plan
from annoport.corpus import Corpus
from annoport.formats import pharaoh
from annoport.formats.model_file import write_model
from annoport.runtime import Runtime, read_lines

SETS = "czenali-en-cs", "ges-en-sv", "kftt-en-ja"
PAIRS_PER_STEP = 12
CIPHER = str.maketrans("abcdefghijklmnopqrstuvwxyz", "ifghoklmunpqrsatvwxzebcdyj")
PARTICLE = regex.compile(r"\p{Hiragana}{1,2}")


class Row(NamedTuple):
    source: list[str]
    target: list[str]
    gold: set[tuple[int, int]] | None
    vectors: tuple[np.ndarray, np.ndarray] | None = None  # An encoder's, for the source's words and the target's.


def read_rows(path: Path) -> list[Row]:
    table = [line.split("\t") for line in read_lines(path)]
    gold = pharaoh.parse([cells[3] for cells in table], str(path))
    return [
        Row(source.split(), target.split(), set(links) if split == "dev" else None)
        for (split, source, target, _), links in zip(table, gold, strict=True)
    ]


def with_suffixes(rows: list[Row], rng: random.Random) -> list[Row]:
    """An agglutinating target: particles join the word before them, other short common words the word after."""
    counts = Counter(word.lower() for row in rows for word in row.target)
    clitics = {
        word for word, _ in counts.most_common(60) if regex.fullmatch(r"\p{Latin}{1,4}", word) and rng.random() < 0.7
    }
    glued = []
    for row in rows:
        words, places, suffix = [], [], ""
        for word, following in zip(row.target, [*row.target[1:], ""], strict=True):
            if words and words[-1].isalpha() and len(words[-1]) < 7 and PARTICLE.fullmatch(word):
                words[-1] += word
            elif not suffix and word.lower() in clitics and following.isalpha():
                suffix = word.lower()
            else:
                words.append(word + suffix)
                suffix = ""
            places.append(len(words) - (not suffix))
        vectors = row.vectors and (row.vectors[0], mean_by_place(row.vectors[1], np.array(places)))
        glued.append(Row(row.source, words, row.gold and {(i, places[j]) for i, j in row.gold}, vectors))
    return glued


def mean_by_place(vectors: np.ndarray, places: np.ndarray) -> np.ndarray:
    starts = np.flatnonzero(np.diff(places, prepend=-1))
    return np.add.reduceat(vectors, starts) / np.bincount(places).astype(np.float16)[:, None, None]


def mismatched(row: Row, rows: list[Row], rng: random.Random) -> Row:
    other = rng.choice([one for one in rows if one.vectors] if row.vectors else rows)
    return Row(row.source, other.target, row.gold and set(), row.vectors and (row.vectors[0], other.vectors[1]))


def swapped(row: Row) -> Row:
    return Row(row.target, row.source, row.gold and {(j, i) for i, j in row.gold}, row.vectors and row.vectors[::-1])


def variants(rows: list[Row], rng: random.Random) -> Iterator[list[Row]]:
    """The text as other pairs of languages and other sizes would have it, each with some mismatched pairs."""
    for number in range(8):
        text = with_suffixes(rows, rng) if number & 2 else rows
        if number in (4, 7):  # No cognates but names.
            text = [
                row._replace(target=[w if w[0].isupper() else w.translate(CIPHER) for w in row.target]) for row in text
            ]
        if number >= 4:
            labelled = [row for row in text if row.gold is not None]
            text = rng.sample(labelled, min(300 if number in (5, 6) else 700, len(labelled)))
        text = [mismatched(row, rows, rng) if rng.random() < 0.03 else row for row in text]
        yield list(map(swapped, text)) if number & 1 else text


def examples(
    rows: list[Row], passes: list[Pass], least: float, rng: random.Random, gauge: Gauge | None = None
) -> Iterator[list[torch.Tensor]]:
    """Train an aligner on the rows, and give the labelled rows' candidates in batches.

    With a gauge, the rows that have vectors must come first.
    """
    part = Part(*(Segments.of(Corpus.of_words([row[side] for row in rows])) for side in (0, 1)), None)
    source, target = vocabularies_of([part])
    bitext = bitext_of((source, target), part)
    if gauge:
        bitext = replace(bitext, similarities=gauge.similarities(bitext, (row.vectors for row in rows if row.vectors)))
    material = Material([bitext])
    statistics, ledger = estimate(material, passes, (source.unit_count, target.unit_count), Runtime(1))
    numbers, pieces = material.numbers[0]
    labelled = [piece for piece in pieces.tolist() if rows[bitext.pair[piece]].gold is not None]
    rng.shuffle(labelled)
    for shard in np.array_split(np.array(labelled), len(labelled) // PAIRS_PER_STEP):
        shard = np.sort(shard) if gauge else shard
        (batch,) = Shard.of(bitext, [shard], ledger.recall(numbers[shard])).batches()
        lattice = fill_lattice(batch, statistics, passes[-1].beam)
        found = find_candidates(lattice, statistics, least)
        found = with_similarities(found, lattice) if gauge else found
        links = zip(bitext.pair[shard], *bitext.origins(shard), lattice.links_at(found.cells, found.cells), strict=True)
        right = [(row + i, column + j) in rows[pair].gold for pair, row, column, own in links for i, j in own]
        words, neighbours = found.words % (len(found.word_features) + 1), found.neighbours % (len(right) + 1)
        arrays = found.cell_features, found.word_features, words, neighbours, np.array(right, np.float32)
        yield [torch.from_numpy(array) for array in arrays]


def all_examples(texts: list[list[Row]], passes: list[Pass], least: float, seed: int) -> list[list[torch.Tensor]]:
    rng = random.Random(seed)
    return [batch for rows in texts for text in variants(rows, rng) for batch in examples(text, passes, least, rng)]


class Network(torch.nn.Module):
    """The same function as `Classifier`, with gradients."""

    def __init__(self, width: int, word_width: int, message_width: int, updates: int, more: int = 0) -> None:
        super().__init__()
        shapes = [(WORD_FEATURES, word_width), (CELL_FEATURES + more + 6 * word_width, width)]
        shapes += [(width + SENDERS * message_width, width)] * updates + [(width, 1)]
        self.layers = torch.nn.ModuleList(torch.nn.Linear(*shape) for shape in shapes)
        self.message_width = message_width

    def forward(self, cell_features, word_features, words, neighbours):
        def gathered(values, indices):
            padded = torch.nn.functional.pad(values, (0, 0, 0, 1))
            return padded.index_select(0, indices.view(-1)).view(len(indices), -1)

        word_layer, cell_layer, *updates, last = self.layers
        state = cell_layer(torch.cat([cell_features, gathered(word_layer(word_features).relu(), words)], 1)).relu()
        for layer in updates:
            messages = state[:, : self.message_width].contiguous()
            pooled = torch.zeros(len(word_features), self.message_width)
            pooled = pooled.index_add(0, words[:, 0], messages).index_add(0, words[:, 1], messages)
            state = state + layer(torch.cat([state, gathered(messages, neighbours), gathered(pooled, words)], 1)).relu()
        return last(state)[:, 0]

    def fit(self, batches: list[list[torch.Tensor]], steps: int, least: float, rate: float = 5e-3) -> Classifier:
        optimizer = torch.optim.AdamW(self.parameters(), weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, total_steps=steps, pct_start=0.1)
        for *inputs, right in random.Random(0).choices(batches, k=steps):
            loss = torch.nn.functional.binary_cross_entropy_with_logits(self(*inputs), right, reduction="sum")
            optimizer.zero_grad()
            (loss / 1500).backward()
            torch.nn.utils.clip_grad_norm_(self.parameters(), 1)
            optimizer.step()
            schedule.step()
        layers = [torch.cat([layer.weight.T, layer.bias[None]]).detach().numpy().copy() for layer in self.layers]
        return Classifier(layers, least)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--steps", type=int, default=30_000)
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED)
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    texts = [read_rows(options.data / "links" / f"{name}.tsv.xz") for name in SETS]

    # The deep classifier is used both before and after its own links are counted, so it learns from both states.
    deep, before = Network(48, 12, 8, 3), all_examples(texts, plan(0, None), 0.01, seed=0)
    after = all_examples(texts, plan(0, deep.fit(before, options.steps // 4, 0.01)), 0.01, seed=1)
    quick = [*plan(0, None)[:-1], Pass(1, 3e-3, 0.05)]
    classifiers = {
        "deep": deep.fit(before + after, options.steps, 0.01),
        "light": Network(16, 4, 4, 1).fit(all_examples(texts, quick, 0.03, seed=2), options.steps, 0.03),
    }
    write_model(options.output, KIND, VERSION, {name: one.state() for name, one in classifiers.items()})


if __name__ == "__main__":
    main()
