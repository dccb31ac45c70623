"""`annoport mt` beside Moses: BLEU and CPU time on one thread, and our language model against KenLM's.

    pip install systran-align
    python benchmarks/translation_moses.py DATA MOSES --sets tatoeba-zh-en multi30k-de-en

MOSES is a built checkout, with `bin` and `scripts`. It gets text that annoport has tokenized and lower-cased, which is
not timed; fast_align with grow-diag-final-and; a 5-gram model; msd-bidirectional-fe reordering; kbmira; and cube
pruning with a pop limit of 400. Its BLEU is the better of tuned and untuned. Every figure is from whole processes.
Loading is the time to translate one line, and is taken off the time to translate the test text.
"""

import argparse
import math
import re
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np
from alignment import ANNOPORT, FAST_ALIGN, timed
from translation import SETS, is_tokenized, read_set

import annoport
from annoport.corpus import Corpus
from annoport.formats import arpa
from annoport.formats.phrase_table import escape, unescape
from annoport.translation.exchange import from_ngrams
from annoport.translation.kneser_ney import estimate_language_model
from annoport.translation.text import Sentences, Vocabulary
from annoport.workflows.inputs import Reader

CUBE_PRUNING = ["-search-algorithm", "1", "-cube-pruning-pop-limit", "400", "-s", "400", "-threads", "1", "-v", "0"]
REPEATS = 5  # Of the test text, when we translate it, so that the time stands clear of loading.


def write(path: Path, lines: list[str]) -> None:
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")


def read(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").split("\n")[:-1]


def cpu(folder: Path, *command: object) -> float:
    return timed(list(map(str, command)), folder)[1]


def bleu(references: list[str], lines: list[str]) -> float:
    return annoport.score("translation", references, lines, metrics=["bleu"], lowercase=True)["BLEU"].value


def for_moses(lines: list[str], tokenized: bool) -> list[str]:
    reader = Reader(tokenized=tokenized)
    words = reader.words(reader.read(lines))
    forms, bounds = words.form.map(lambda form: escape(form.lower())).strings(), words.segment_word_offsets
    return [" ".join(forms[start:stop]) for start, stop in pairwise(bounds)]


def run_moses(moses: Path, splits: dict, tokenized: bool, folder: Path, rounds: int) -> list[float]:
    """BLEU; seconds of training, of that with tuning, and of loading; and lines a second."""
    for split, sides in splits.items():
        for extension, lines in zip("fe", sides, strict=True):
            write(folder / f"{split}.{extension}", for_moses(lines, tokenized))
    source, target = read(folder / "train.f"), read(folder / "train.e")
    joint, first_line = list(map("{} ||| {}".format, source, target)), read(folder / "test.f")[:1]
    for name, lines in {"source": source, "target": target, "joint": joint, "one.f": first_line}.items():
        write(folder / name, lines)
    training = cpu(folder, sys.executable, "-c", FAST_ALIGN)
    (folder / "model").mkdir()
    (folder / "links").rename(folder / "aligned.grow-diag-final-and")
    training += cpu(
        folder, moses / "bin/lmplz", "-o", 5, "-S", "200M", "-T", folder, "--text", "train.e", "--arpa", "lm"
    )
    training += cpu(
        *(folder, "perl", moses / "scripts/training/train-model.perl"),
        *("-root-dir", folder, "-first-step", 4, "-cores", 1),
        *("-corpus", "train", "-f", "f", "-e", "e", "-alignment-file", "aligned", "-alignment", "grow-diag-final-and"),
        *("-reordering", "msd-bidirectional-fe", "-lm", f"0:5:{folder}/lm:8"),
    )
    configurations, tuning = ["model/moses.ini"], math.nan
    if rounds:
        tuning = cpu(
            *(folder, "perl", moses / "scripts/training/mert-moses.pl", folder / "dev.f", folder / "dev.e"),
            *(moses / "bin/moses", folder / "model/moses.ini", "--mertdir", moses / "bin", "--batch-mira"),
            *("--return-best-dev", "--maximum-iterations", rounds, "--decoder-flags", " ".join(CUBE_PRUNING)),
        )
        configurations.append("mert-work/moses.ini")
    results = []
    for configuration in configurations:
        decode = folder, "sh", "-c", '"$@" > best', "sh", moses / "bin/moses", "-f", configuration, *CUBE_PRUNING, "-i"
        loading, seconds = cpu(*decode, "one.f"), cpu(*decode, "test.f")
        lines = [unescape(line).strip() for line in read(folder / "best")]
        results.append(
            [bleu(splits["test"][1], lines), training, training + tuning, loading, len(lines) / (seconds - loading)]
        )
    return max(results)


def run_annoport(splits: dict, tokenized: bool, folder: Path, advisers: list[str]) -> list[float]:
    for split, sides in splits.items():
        for side, lines in zip(("source", "target"), sides, strict=True):
            write(folder / f"{split}.{side}.txt", lines * (REPEATS if split == "test" else 1))
    write(folder / "one.txt", splits["test"][0][:1])
    options = "--threads", 1, *["--tokenized"] * tokenized
    train = folder, *ANNOPORT, "mt", "train", "train.source.txt", "train.target.txt", "-o", "ours", *options, *advisers
    training = cpu(*train, "--rounds", 0)
    with_tuning = cpu(*train, "--dev", "dev.source.txt", "dev.target.txt")
    decode = folder, *ANNOPORT, "mt", "translate", "ours", "-o", "out.txt", *options
    loading, seconds = cpu(*decode, "one.txt"), cpu(*decode, "test.source.txt")
    lines, references = read(folder / "out.txt"), splits["test"][1]
    return [
        bleu(references, lines[: len(references)]),
        training,
        with_tuning,
        loading,
        len(lines) / (seconds - loading),
    ]


def check_language_model(moses: Path, folder: Path) -> str:
    """Sentence scores of the test text by KenLM's `query`, by our estimate, and by our reading of lmplz's file."""
    cpu(folder, "sh", "-c", '"$0" -v sentence lm < test.e > scores', moses / "bin/query")
    theirs = np.array(re.findall(r"Total: (\S+)", (folder / "scores").read_text()), float)
    train, test = (
        Corpus.of_words(unescape(line).split() for line in read(folder / name)) for name in ("train.e", "test.e")
    )
    vocabulary = Vocabulary.of(train.form.table)
    train, test = (Sentences(vocabulary.ids(text.form), text.segment_word_offsets) for text in (train, test))
    models = estimate_language_model(train, len(vocabulary), 5), from_ngrams(arpa.read(folder / "lm"), vocabulary)
    estimated, imported = (np.abs(model.score(test) / math.log(10) - theirs).max() for model in models)
    return f"most log10 off KenLM in {len(theirs)} lines: {estimated:.1e} estimated, {imported:.1e} imported"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("moses", type=Path)
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument(
        "--systems", nargs="+", choices=["moses", "plain", "advised"], default=["moses", "plain", "advised"]
    )
    parser.add_argument("--moses-rounds", type=int, default=10, help="the most rounds of tuning; 0 for none")
    options = parser.parse_args()
    moses, notes = options.moses.resolve(), []
    print("| Set | System | BLEU | Training s | With tuning s | Loading s | Lines a second |\n|---|---|" + "--:|" * 5)
    for name in options.sets:
        splits, tokenized = read_set(options.data, name), is_tokenized(name)
        for system in options.systems:
            with tempfile.TemporaryDirectory() as folder:
                if system == "moses":
                    figures = run_moses(moses, splits, tokenized, Path(folder), options.moses_rounds)
                    notes.append(f"{name}: {check_language_model(moses, Path(folder))}")
                else:
                    advisers = ["--senses", "--names"] if system == "advised" else ["--no-senses", "--no-names"]
                    figures = run_annoport(splits, tokenized, Path(folder), advisers)
            print("| {} | {} | {:.1f} | {:.1f} | {:.1f} | {:.1f} | {:.0f} |".format(name, system, *figures), flush=True)
    print("", *notes, sep="\n")


if __name__ == "__main__":
    main()
