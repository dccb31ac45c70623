"""Small files, made from the demo text, for the names that the docs' examples use."""

import re
import shutil
from dataclasses import replace
from functools import cached_property

import numpy as np
from support import bare, demo_lines, without_marks

import annoport

LINES, TEST_LINES = 30, 6
_SINGLE_SENTENCES = [pair for pair in zip(*demo_lines(), strict=True) if not re.search("[.?!] ", "".join(pair))]
ENGLISH, SPANISH = map(list, zip(*_SINGLE_SENTENCES[:LINES], strict=True))
VERBS = {"have": "state", "live": "state", "be": "state", "sleep": "state", "work": "act", "open": "act", "buy": "act"}
_SENSES = [
    "line\tcord\t3\tHe cut the line with a knife .",
    "line\tcord\t3\tShe tied the line to the boat .",
    "line\tphone\t2\tThe phone line was busy .",
    "line\tphone\t3\tHe called the line twice .",
]


def lines(rows):
    return lambda _, path: path.write_text("".join(row + "\n" for row in rows), "utf-8")


def verses(text):
    return lines([f"GEN 1:{number}\t{line}" for number, line in enumerate(text, 1)])


def corpus(choose):
    return lambda stock, path: annoport.write(choose(stock), path)


def _translator(_, path):
    annoport.mt.train(SPANISH[5:], ENGLISH[5:], path, dev=(SPANISH[:5], ENGLISH[:5]), rounds=1, names=False)


def _folder(stock, path):
    annoport.transfer(stock.file("nl.tsv"), stock.file("en.tsv"), path)


def _table(_, path):
    texts = {"nl": SPANISH, "en": ENGLISH, "de": ENGLISH}
    annoport.write([annoport.Text(text, name=language) for language, text in texts.items()], path)


def _usfm(_, path):
    path.mkdir()
    rows = [f"\\v {number} {line}" for number, line in enumerate(SPANISH, 1)]
    lines(["\\id GEN", "\\c 1", "\\p", *rows])(_, path / "GEN.usfm")


def _ebible(_, path):
    path.mkdir()
    lines(ENGLISH)(_, path / "en.txt")
    lines([f"GEN 1:{number + 1}" for number in range(LINES)])(_, path / "vref.txt")


def _links(_, path):
    annoport.align(ENGLISH, SPANISH, path)


# The first pattern that matches a whole name makes its file. Spanish plays every language but English.
MAKERS = {
    r"en\.tsv": verses(ENGLISH),
    r"(\w\w|genesis)\.tsv": verses(SPANISH),
    r"(en|english|reference|old|new|book\.en)\.txt|\w+\.en": lines(ENGLISH),
    r"tags\.txt": lines(["la DET PRON", "no ADV"]),
    r"verbs\.txt": lines([*VERBS, "melt"]),
    r"cedict\.txt": lines(["have\ttiene", "live\tvive", "work\ttrabaja", "open\tabre"]),
    r"(\w\w|text|news|more|chinese|wolof|book\.nl)\.txt|\w+\.(nl|wo|xx)": lines(SPANISH),
    r"classes\.tsv": lines(["verb\tclass", *map("\t".join, VERBS.items())]),
    r"places\.tsv": lines(["Toledo\tToledo\tLOC"]),
    r"samples\.tsv": lines(_SENSES),
    r"new\.tsv": lines(["line\t_\t2\tThe phone line was dead ."]),
    r"objects\.req": lines(["pattern { V -[obj]-> O }"]),
    r"(en|english)\.conllu": corpus(lambda stock: stock.english),
    r"\w\w-words\.conllu": corpus(lambda stock: bare(stock.spanish)),
    r"tagged\.conllu": corpus(lambda stock: replace(bare(stock.spanish), upos=stock.spanish.upos)),
    r"(checked|seed|\w+-test|test)\.conllu": corpus(lambda stock: stock.spanish.take_sentences(np.arange(TEST_LINES))),
    r"(\w\w|\w\w-gold|gold|parsed|treebank|train|dutch|other)\.conllu|\w+\.iob2": corpus(lambda stock: stock.spanish),
    r"(forward|reverse|gold|found)\.links": _links,
    r"\w\w-en\.annoport": _translator,
    r"zh\.annoport": lambda stock, path: annoport.train(stock.spanish, path, layers=["upos"]),
    "dutch": _folder,
    r"\w+-usfm": _usfm,
    r"news\.csv|\w+\.(xlsx|tmx)": _table,
    r"verses\.csv": lines(["Verse,en", *(f'GEN 1:{number},"{line}"' for number, line in enumerate(ENGLISH, 1))]),
    r"\w+\.en\.gz": corpus(lambda _: annoport.Text(ENGLISH)),
    r"\w+\.nl\.gz": corpus(lambda _: annoport.Text(SPANISH)),
    "ebible": _ebible,
}


class Stock:
    """Each file is made once, when an example first names it."""

    def __init__(self, folder):
        self._folder = folder

    @cached_property
    def english(self):
        return without_marks(annoport.annotate("en", ENGLISH))

    @cached_property
    def spanish(self):
        return without_marks(annoport.project(SPANISH, self.english))

    def file(self, name):
        """None for a name that has no stand-in."""
        path = self._folder / name
        maker = next((maker for pattern, maker in MAKERS.items() if re.fullmatch(pattern, name)), None)
        if maker and not path.exists():
            maker(self, path)
        return maker and path

    def provide(self, names, folder):
        for name in (name.partition("/")[0] for name in names):
            if name and len(name) < 40 and not (folder / name).exists() and (file := self.file(name)):
                (shutil.copytree if file.is_dir() else shutil.copy)(file, folder / name)
