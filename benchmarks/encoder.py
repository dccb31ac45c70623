"""What a pretrained encoder gives, beside SimAlign and beside zero-shot transfer with the same encoder.

    python benchmarks/encoder.py DATA simalign    # Needs `pip install simalign`.
    python benchmarks/encoder.py DATA links
    python benchmarks/encoder.py DATA cipher
    python benchmarks/encoder.py DATA models

DATA has `links/` and `treebanks/`. Everything runs on one thread. `simalign` starts with an empty cache of vectors.
"""

import argparse
import os
import tempfile
import time
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np

import annoport
from annoport.alignment.aligner import THRESHOLD
from annoport.corpus import Corpus, Links, ParallelText
from annoport.formats import pharaoh
from annoport.metrics import score_links, score_trees
from annoport.neural.encoder import Encoder
from annoport.neural.repository import RECOMMENDED
from annoport.runtime import Runtime, read_lines

XLWA = "da", "es", "et", "hu", "nl", "ru"
TIMED_PAIRS, CIPHER_PAIRS, TRAINING_SENTENCES = 200, 350, 800
CIPHER = str.maketrans("abcdefghijklmnopqrstuvwxyz", "ifghoklmunpqrsatvwxzebcdyj")


def xlwa(data: Path, language: str) -> list[list[str]]:
    """Rows of split, source, target and gold links. The `test` rows come first."""
    return [line.split("\t") for line in read_lines(data / "links" / f"xlwa-en-{language}.tsv.xz")]


def error(rows: list[list[str]], links: Links | list) -> str:
    gold = pharaoh.parse([row[3] for row in rows if row[0] == "test"], "gold")
    return f"{100 * score_links(gold, Links.of_pairs(list(links)[: len(gold)])).aer:.1f}"


def aligned(rows: list[list[str]], encoder: Encoder | None) -> tuple[Links, float]:
    """The links, and the trust that the encoder got."""
    numbers, runtime = np.arange(len(rows)), Runtime(1)
    text = ParallelText(*(Corpus.of_words([row[side].split() for row in rows]) for side in (1, 2)), numbers, numbers)
    aligner = annoport.Aligner.train(text, runtime, encoder=encoder)
    return aligner.apply(text, runtime).above(THRESHOLD), aligner.comparison.gauge.trust if aligner.comparison else 0


def simalign(data: Path, name: str, languages: list[str]) -> None:
    """Each tool gets the same few pairs and nothing else. Both have their model loaded before the clock starts."""
    from simalign import SentenceAligner

    cache = tempfile.TemporaryDirectory()
    os.environ["ANNOPORT_CACHE"] = cache.name
    ours, theirs = Encoder.open(name), SentenceAligner(name, matching_methods="ai")
    for language in languages or ["et"]:
        rows = xlwa(data, language)[:TIMED_PAIRS]
        aligned(xlwa(data, language)[-4:], ours)
        start = time.process_time()
        links = aligned(rows, ours)[0]
        print(language, "annoport", error(rows, links), f"{time.process_time() - start:.1f} CPU s", flush=True)
        start = time.process_time()
        found = [theirs.get_word_aligns(row[1].split(), row[2].split()) for row in rows]
        errors = {method: error(rows, [pair[method] for pair in found]) for method in found[0]}
        print(language, "SimAlign", errors, f"{time.process_time() - start:.1f} CPU s", flush=True)


def links(data: Path, name: str, languages: list[str]) -> None:
    encoder = Encoder.open(name)
    for language in languages or XLWA:
        rows = xlwa(data, language)
        print(language, "without", error(rows, aligned(rows, None)[0]), "with", error(rows, aligned(rows, encoder)[0]))


def cipher(data: Path, name: str, languages: list[str]) -> None:
    """A share of the target's distinct words get their letters changed. Names stay, as in a real unknown language."""
    encoder = Encoder.open(name)

    def enciphered(word: str, percent: int) -> str:
        return word.translate(CIPHER) if word.islower() and zlib.crc32(word.encode()) % 100 < percent else word

    for language in languages or ["et"]:
        for percent in 0, 50, 75, 100:
            rows = [
                [split, source, " ".join(enciphered(word, percent) for word in target.split()), gold]
                for split, source, target, gold in xlwa(data, language)[:CIPHER_PAIRS]
            ]
            (plain, _), (helped, trust) = aligned(rows, None), aligned(rows, encoder)
            print(
                language, f"{percent}%: trust {trust:.2f}", "without", error(rows, plain), "with", error(rows, helped)
            )


def zero_shot(model: annoport.Model, words: Corpus) -> annoport.Model:
    """The English model at its best on another language: centred on its text, and the network overruling the rest."""
    voter, *others = model.components
    weights = {name: own * 6 if name.startswith(("arcs.", "labels.")) else own for name, own in voter.weights.items()}
    weights["centre"] = voter.encoder.vectors(words, Runtime(1)).mean(0, np.float32).ravel()
    return replace(model, components=[replace(voter, weights=weights), *others])


def models(data: Path, name: str, languages: list[str]) -> None:
    """UPOS, UAS and LAS on the last 200 sentences of PUD, after learning from the first 800 of the English."""

    def parts(language: str) -> list[Corpus]:
        corpus = annoport.read(data / "treebanks" / f"pud-{language}.conllu.xz")
        return [corpus.take_sentences(part) for part in np.split(np.arange(len(corpus)), [TRAINING_SENTENCES])]

    english, options = parts("en")[0], {"layers": ["tree"], "threads": 1}
    of_english = annoport.train(english, encoder=name, **options)
    for language in languages or ["de", "fi", "hi", "zh"]:
        known, test = parts(language)
        words = Corpus.of_forms(known.form, known.sentence_offsets)
        for system, model in {
            "zero-shot": zero_shot(of_english, words),
            "transfer": annoport.transfer(words, english, **options).model,
            "transfer --encoder": annoport.transfer(words, english, encoder=name, **options).model,
        }.items():
            scores = score_trees(test, annoport.annotate(model, test, overwrite=True, threads=1))
            print(language, system, *(f"{100 * scores[kind].f1:.1f}" for kind in ("UPOS", "UAS", "LAS")), flush=True)


def main() -> None:
    benchmarks = {benchmark.__name__: benchmark for benchmark in (simalign, links, cipher, models)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("languages", nargs="*")
    parser.add_argument("--encoder", default=RECOMMENDED)
    options = parser.parse_args()
    benchmarks[options.benchmark](options.data, options.encoder, options.languages)


if __name__ == "__main__":
    main()
