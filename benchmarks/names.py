"""The two name recognizers on Chinese, the built-in transliterator, and new names in translated sentences.

    python benchmarks/names.py DATA

DATA holds entities/zh_gsdsimp-{train,dev,test}.iob2.xz and parallel/{names,tatoeba}-{zh,ar}-en.tsv.xz. The
recognizers get the corpus's own words. The ensemble's gazetteer is the Chinese names of the training rows, as persons.
"""

import argparse
import re
import time
from difflib import get_close_matches
from pathlib import Path
from tempfile import TemporaryDirectory

from anyascii import anyascii

import annoport
from annoport.corpus import Column, Corpus
from annoport.corpus.layers import ENTITIES
from annoport.corpus.spans import spans_of
from annoport.formats.gazetteer import Name
from annoport.runtime import Runtime, read_lines, write_text
from annoport.translation.names.ensemble import Ensemble
from annoport.translation.names.gazetteer import Gazetteer
from annoport.translation.names.recognition import bare_words, train_recognizer
from annoport.translation.names.transliterator import Transliterator
from annoport.translation.units import normalized


def name_pairs(data: Path, language: str, split: str) -> list[list[str]]:
    rows = (line.split("\t") for line in read_lines(data / f"parallel/names-{language}-en.tsv.xz"))
    return [pair for own, *pair in rows if own == split]


def f1(found: list, gold: Corpus) -> str:
    wanted = set(spans_of(gold.attribute(ENTITIES), gold.sentence_offsets))
    return f"{200 * len(wanted.intersection(found)) / (len(wanted) + len(found)):.1f}"


def compare_recognizers(data: Path) -> None:
    splits = {split: annoport.read(data / f"entities/zh_gsdsimp-{split}.iob2.xz") for split in ("train", "dev", "test")}
    train, empty = splits.pop("train"), Gazetteer.of([])
    persons = Gazetteer.of(Name(source, "", "PER") for source, _ in name_pairs(data, "zh", "train"))
    for method, gazetteer in ("tagger", empty), ("ensemble", empty), ("ensemble", persons):
        start = time.process_time()
        recognizer = train_recognizer(train, method, gazetteer, Runtime(1))
        print(f"{method}, {len(gazetteer.entries)} listed names: trained in {time.process_time() - start:.1f} s")
        for split, gold in splits.items():
            words = bare_words(gold.form, gold.sentence_offsets)
            print(f"  {split}: F1 {f1(recognizer.find(words, gazetteer), gold)}")
            if isinstance(recognizer, Ensemble):
                tags = (Column.of_labels(own, recognizer.labels) for own in recognizer.opinions(words, gazetteer))
                print("    boosting, SVM, rules:", *(f1(spans_of(own, gold.sentence_offsets), gold) for own in tags))


def measure_transliteration(data: Path) -> None:
    model = Transliterator.built_in()
    for language in "zh", "ar":
        pairs = [
            (normalized(source), anyascii(target).lower()) for source, target in name_pairs(data, language, "test")
        ]
        spelled = [[text for text, _ in spellings] for spellings in model.spell([source for source, _ in pairs])]
        guesses = {
            "romanized": [[anyascii(source).lower()] for source, _ in pairs],
            "first": [texts[:1] for texts in spelled],
            "among ten": spelled,
        }
        for name, found in guesses.items():
            right = sum(target in texts for (_, target), texts in zip(pairs, found, strict=True))
            print(f"{language}, {name}: {100 * right / len(pairs):.1f}% exactly right")


def measure_new_names(data: Path, language: str, toms: list[str]) -> None:
    """Put a name from the test rows in place of Tom in each dev sentence that has him, and look for it."""
    rows = [line.split("\t") for line in read_lines(data / f"parallel/tatoeba-{language}-en.tsv.xz")]
    train, dev = (
        tuple([row[side] for row in rows if row[0] == split] for side in (1, 2)) for split in ("train", "dev")
    )
    found = [(line, tom) for line in dev[0] for tom in toms if tom in line]
    names = name_pairs(data, language, "test")[: len(found)]
    lines = [line.replace(tom, source) for (line, tom), (source, _) in zip(found, names, strict=True)]
    with TemporaryDirectory() as folder:
        write_text(file := Path(folder, "names.tsv"), (f"{source}\t{target}\tPER\n" for source, target in names))
        for label, options in {"off": {"names": False}, "on": {}, "listed": {"gazetteers": [file]}}.items():
            model = annoport.mt.train(*train, dev=dev, fold_dev=False, senses=False, **{"names": True} | options)
            outputs = [re.findall(r"[\w-]+", own.text.lower()) for own in annoport.mt.translate(model, lines)]
            pairs = [(target, words) for (_, target), words in zip(names, outputs, strict=True)]
            exact, near = (sum(bool(get_close_matches(*pair, 1, least)) for pair in pairs) for least in (1, 0.65))
            print(f"{language}, names {label}: of {len(lines)}, {exact} exact and {near} recognizable")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data
    compare_recognizers(folder)
    measure_transliteration(folder)
    measure_new_names(folder, "zh", ["汤姆", "湯姆"])
    measure_new_names(folder, "ar", ["توم"])
