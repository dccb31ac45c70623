"""BLEU with and without word senses and names, and on simulated speech transcripts.

    python benchmarks/translation.py DATA advisers
    python benchmarks/translation.py DATA speech --sets tatoeba-zh-en multi30k-de-en

Each set is DATA/parallel/NAME.tsv.xz, with the columns split, source and target. Models are trained on the `train`
rows, tuned on `dev` and scored on `test`, in lower case. p is from a paired test against the set's first row.
"""

import argparse
import lzma
import random
import time
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import regex
from anyascii import anyascii

import annoport
from annoport.pairing import pair
from annoport.runtime import Runtime
from annoport.translation.names import NameAdviser
from annoport.translation.preparation import Material, prepare
from annoport.translation.senses import SenseAdviser
from annoport.translation.training import Settings, train_decoder, tuned_translator
from annoport.workflows.inputs import Reader

SETS = ["tatoeba-zh-en", "tatoeba-ar-en", "europarl-it-en", "tanaka-ja-en", "multi30k-de-en"]
ERROR_RATES = 0, 0.1, 0.2
SPOKEN = regex.compile(r"\p{Han}|[[\p{L}\p{M}\p{N}']--\p{Han}]+", regex.VERSION1)


def read_set(data: Path, name: str) -> dict[str, tuple[list[str], list[str]]]:
    """The source and target lines of each split."""
    splits = defaultdict(lambda: ([], []))
    with lzma.open(data / "parallel" / f"{name}.tsv.xz", "rt", encoding="utf-8", newline="\n") as lines:
        for split, source, target in (line.rstrip("\n").split("\t") for line in lines):
            splits[split][0].append(source)
            splits[split][1].append(target)
    return splits


def is_tokenized(name: str) -> bool:
    return name.startswith("tanaka")


def scored(references: list[str], system: list[str], baseline: list[str] | None = None) -> str:
    scores = annoport.score(
        "translation", references, system, baseline=baseline, metrics=["bleu", "nist"], lowercase=True
    )
    significance = f"{scores['BLEU'].p_value:.3f}" if baseline else ""
    return f"{scores['BLEU'].value:.2f} | {significance} | {scores['NIST'].value:.2f}"


def compare_advisers(name: str, splits: dict, runtime: Runtime) -> None:
    """The four systems share all other models, which gives what four runs of `mt train` would."""
    reader, (sources, references) = Reader(tokenized=is_tokenized(name)), splits["test"]
    texts = (pair(*(reader.words(reader.read(side)) for side in splits[split])) for split in ("train", "dev"))
    prepared = prepare(Material(*texts, tokenized=reader.tokenized), runtime)
    settings = Settings(advisers={"senses": SenseAdviser.train, "names": partial(NameAdviser.train, english=True)})
    decoder, baseline = train_decoder(prepared, settings, runtime), None
    for chosen in (), ("senses",), ("names",), ("senses", "names"):
        advised = replace(decoder, advisers={adviser: decoder.advisers[adviser] for adviser in chosen})
        translator, start = tuned_translator(prepared, advised, settings, runtime), time.process_time()
        lines = list(map(str, annoport.mt.translate(translator, sources, tokenized=reader.tokenized, threads=1)))
        speed = len(lines) / (time.process_time() - start)
        print(f"| {name} | {' and '.join(chosen) or 'neither'} | {scored(references, lines, baseline)} | {speed:.0f} |")
        baseline = baseline or lines


def transcripts(lines: list[str], training: list[str], rate: float) -> list[str]:
    """No case or punctuation, and errors in a share of the words (of the characters, in Chinese).

    Seven errors in ten put a word of the training text that romanizes most alike, two drop a word and one adds one.
    """
    chance, running = random.Random(0), [word for line in training for word in SPOKEN.findall(line.lower())]
    alike = defaultdict(list)
    for word in running:
        sound = anyascii(word).lower()
        for length in range(len(sound) + 1):
            alike[len(sound), sound[:length]].append(word)

    def misheard(word: str) -> str:
        sound = anyascii(word).lower()
        for length in range(len(sound), -1, -1):
            if others := [other for other in alike[len(sound), sound[:length]][:2000] if other != word]:
                return chance.choice(others)
        return chance.choice(running)

    def heard(word: str) -> list[str]:
        draw = chance.random()
        if draw >= rate:
            return [word]
        return [misheard(word)] if draw < 0.7 * rate else [] if draw < 0.9 * rate else [word, chance.choice(running)]

    joined = (" ".join(word for said in SPOKEN.findall(line.lower()) for word in heard(said)) for line in lines)
    return [regex.sub(r"(?<=\p{Han}) (?=\p{Han})", "", line) for line in joined]


def compare_speech(name: str, splits: dict, runtime: Runtime) -> None:
    (sources, references), tokenized = splits["test"], is_tokenized(name)
    train = partial(
        annoport.mt.train, *splits["train"], dev=splits["dev"], tokenized=tokenized, threads=runtime.threads
    )
    models = {kind: train(speech=kind == "speech", senses=False, names=False) for kind in ("text", "speech")}
    inputs = {f"{rate:.0%} errors": transcripts(sources, splits["train"][0], rate) for rate in ERROR_RATES}
    for condition, lines in ({"as written": sources} | inputs).items():
        baseline = None
        for kind, model in models.items():
            found = list(map(str, annoport.mt.translate(model, lines, tokenized=tokenized, threads=runtime.threads)))
            print(f"| {name} | {condition} | {kind} | {scored(references, found, baseline)} |")
            baseline = found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("experiment", choices=["advisers", "speech"])
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    if options.experiment == "advisers":
        print("| Set | Advisers | BLEU | p | NIST | Lines a CPU second |\n|---|---|--:|--:|--:|--:|")
    else:
        print("| Set | Input | Trained for | BLEU | p | NIST |\n|---|---|---|--:|--:|--:|")
    compare = compare_advisers if options.experiment == "advisers" else compare_speech
    for name in options.sets:
        compare(name, read_set(options.data, name), Runtime(options.threads))


if __name__ == "__main__":
    main()
