"""What drift repair finds, what it leaves alone, and what it gains.

python benchmarks/drift.py bibles DATA    the stretches of each Bible against the English one
python benchmarks/drift.py slips DATA     clean texts, and two slips that cancel out after 70 pairs
python benchmarks/drift.py model DATA [--books psalms] [--seed N]    Russian from English, with and without repair
    python benchmarks/drift.py stretch DATA   the trees projected on a stretch of PUD, with and without repair
"""

import argparse
import time
from pathlib import Path

import numpy as np
from pairing import SETS, read_pairs

import annoport
from annoport import Corpus, Text, formats
from annoport.corpus import ParallelText
from annoport.metrics.bootstrap import Bootstrap, interval_of
from annoport.pairing import pair
from annoport.pairing.drift import repair_drift
from annoport.runtime import Runtime
from annoport.segmentation import split_text

PAIRS, SLIP, WRONG = 750, 300, 70
# The target lacks one line, and has a stray one later.
SLIPPED = np.r_[:SLIP, SLIP + 1 : SLIP + WRONG, PAIRS, SLIP + WRONG : PAIRS]
_BOOKS = "for `model`: the whole Bible, the New Testament with the Psalms, or the Psalms alone"


def timed_repair(text: ParallelText):
    start = time.process_time()
    return *repair_drift(text, Runtime(1)), time.process_time() - start


def bibles(options) -> None:
    english = split_text(formats.read(options.data / "bibles" / "en.tsv.xz"))
    for file in sorted((options.data / "bibles").iterdir()):
        _, stretches, seconds = timed_repair(pair(english, split_text(formats.read(file))))
        totals = (
            f"{sum(getattr(one, what) for one in stretches)} {what}" for what in ("pairs", "repaired", "left_out")
        )
        print(file.name, f"{len(stretches)} stretches", *totals, f"{seconds:.1f} s", sep="\t", flush=True)
        print("".join(f"    {one}\n" for one in stretches), end="")


def slips(options) -> None:
    texts = {f"{one[0]} {one[2]}-{one[3]}": read_pairs(options.data, *one) for one in SETS["test"]}
    treebanks = {file.name[4:6]: formats.read(file) for file in sorted(options.data.glob("treebanks/pud-??.conllu.xz"))}
    english = [sentence.text for sentence in treebanks.pop("en")]
    for language, treebank in treebanks.items():
        texts[f"pud en-{language}"] = list(zip(english, (sentence.text for sentence in treebank), strict=True))
    print("text", "changed when clean", "s", "still wrong", "right but unpaired", sep="\t")
    for name, pairs in texts.items():
        source, target = (split_text(Text(side)) for side in zip(*pairs, strict=True))
        _, stretches, seconds = timed_repair(pair(source, target))
        mended = timed_repair(pair(source.take_segments(np.arange(PAIRS)), target.take_segments(SLIPPED)))[0]
        right = sum(
            source.segment_text(SLIPPED[own]) in mended.source.segment_text(other)
            for other, own in zip(mended.source_segments, mended.target_segments, strict=True)
        )
        changed = sum(one.pairs for one in stretches)
        print(name, changed, f"{seconds:.2f}", len(mended) - right, PAIRS - 1 - right, sep="\t", flush=True)


def model(options) -> None:
    """PUD has gold trees. The Psalms have none, so they are compared with those of a model trained on PUD."""

    def bible(language: str) -> Text:
        text = formats.read(options.data / "bibles" / f"{language}.tsv.xz")
        start = {"all": 0, "testament": text.keys.index("MAT 1:1"), "psalms": len(text)}[options.books]
        rows = zip(text.segments, text.keys, strict=True)
        rows = [row for number, row in enumerate(rows) if number >= start or row[1].startswith("PSA")]
        return Text(*zip(*rows, strict=True), name=language)

    def psalms(corpus: Corpus) -> Corpus:
        return corpus.take_segments(np.flatnonzero([key.startswith("PSA") for key in corpus.keys]))

    def parsed(by: annoport.Model, corpus: Corpus) -> Corpus:
        return annoport.annotate(by, Corpus.of_forms(corpus.form, corpus.sentence_offsets), threads=1)

    shared = {"threads": 1, "seed": options.seed}
    english, gold = (
        annoport.annotate("en", bible("en"), threads=1),
        formats.read(options.data / "treebanks/pud-ru.conllu.xz"),
    )
    found = []
    for keep_pairs in (True, False):
        done = annoport.transfer(bible("ru"), english, layers=["upos", "tree"], keep_pairs=keep_pairs, **shared)
        found.append((parsed(done.model, gold), psalms(done.corpus), parsed(done.model, psalms(done.corpus))))
    silver = parsed(annoport.train([gold], **shared), found[0][1])
    references = {"PUD": gold, "Psalms in the corpus": silver, "Psalms by the model": silver}
    for (name, reference), *systems in zip(references.items(), *found, strict=True):
        compare(name, reference, systems)


def stretch(options) -> None:
    english, russian = (formats.read(options.data / f"treebanks/pud-{one}.conllu.xz") for one in ("en", "ru"))
    source, gold = english.take_segments(np.arange(PAIRS)), russian.take_segments(SLIPPED)
    target, wrong = Corpus.of_forms(gold.form, gold.sentence_offsets), np.arange(SLIP, SLIP + WRONG)
    given = {"layers": ["upos", "tree"], "threads": 1, "seed": options.seed}
    found = [annoport.project(target, source, keep_pairs=keep_pairs, **given) for keep_pairs in (True, False)]
    compare("The stretch", gold.take_segments(wrong), [one.take_segments(wrong) for one in found])
    compare("The whole text", gold, found)


def compare(name: str, reference: Corpus, systems: list[Corpus]) -> None:
    bootstrap, sentences = Bootstrap(len(reference), 0), reference.sentence_of_word
    for measure, before, after in zip(("UPOS", "LAS"), *(correct(reference, one) for one in systems), strict=True):
        gains = bootstrap.totals(sentences[after]) - bootstrap.totals(sentences[before])
        low, high = interval_of(100 * gains, bootstrap.totals(sentences))
        print(f"{name} {measure}: {before.mean():.2%} to {after.mean():.2%}; 95% interval {low:+.2f} to {high:+.2f}")


def correct(gold: Corpus, system: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """The words that have the right tag, and the right head and relation without its subtype."""
    tags = [np.array(own.upos.strings()) for own in (gold, system)]
    relations = [own.deprel.per_word(lambda relation: relation.partition(":")[0], object) for own in (gold, system)]
    return tags[0] == tags[1], (gold.head == system.head) & (relations[0] == relations[1])


def main() -> None:
    parts = {part.__name__: part for part in (bibles, slips, model, stretch)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("data", type=Path)
    parser.add_argument("--books", choices=("all", "testament", "psalms"), default="all", help=_BOOKS)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    parts[options.part](options)


if __name__ == "__main__":
    main()
