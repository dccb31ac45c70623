"""The inputs of `timing.py`: text that no speed work was tuned on, cut to three sizes."""

import lzma
import random
import re
from collections import Counter
from functools import cache, partial

# Lines in the small and the usual input. The tenfold one has ten times as many different lines.
LINES = {
    "bible": (50, 3000),
    "verses": (50, 600),
    "parliament": (100, 5000),
    "training": (100, 1500),
    "references": (100, 1000),
    "dev": (10, 30),
    "held-out": (10, 200),
    "wiki": (20, 2000),
    "treebank": (20, 600),
    "senses": (50, 500),
    "verbs": (20, 60),
}
SIZES = ("small", "usual", "tenfold")


def line_count(kind, size):
    small, usual = LINES[kind]
    return {"small": small, "usual": usual, "tenfold": 10 * usual}[size]


@cache
def _lines(path):
    return lzma.decompress(path.read_bytes()).decode().rstrip("\n").split("\n")


def _rows(path):
    return [line.split("\t") for line in _lines(path)]


def _sample(rows, count, block=10):
    """Stretches from all over the text, in its order, so that the sizes differ in length and not in kind."""
    assert count <= len(rows), "the data is too short"
    starts = random.Random(0).sample(range(0, len(rows), block), -(-count // block))
    return [row for start in sorted(starts) for row in rows[start : start + block]][:count]


def _verses(kind, side, data, size):
    texts = [dict(_rows(data / "bibles" / f"{language}.tsv.xz")) for language in ("pl", "en")]
    keys = _sample([key for key in texts[0] if key in texts[1]], line_count(kind, size), 50)
    return [f"{key}\t{texts[side][key]}" for key in keys]


def _document(side, data, size):
    """Verses without their keys, of which each side lacks a few."""
    verses = enumerate(_verses("bible", side, data, size))
    return [verse.partition("\t")[2] for number, verse in verses if number % 43 != 7 + 20 * side]


def _europarl(kind, splits, column, data, size):
    rows = [row for row in _rows(data / "parallel" / "europarl-it-en.tsv.xz") if row[0] in splits]
    return [row[column] for row in _sample(rows, line_count(kind, size))]


def _wikipedia(kind, data, size):
    return _sample(_lines(data / "verbs" / "english.txt.xz"), line_count(kind, size))


def _chinese(data, size):
    """A tagged sentence for each four English ones."""
    sentences = "\n".join(_lines(data / "verbs" / "sinica-tags.conllu.xz")).split("\n\n")
    return [sentence + "\n" for sentence in _sample(sentences, line_count("wiki", size) // 4)]


def _senses(known, data, size):
    rows = _sample(_rows(data / "senses" / "lexical-sample.tsv.xz"), line_count("senses", size), 1)
    return ["\t".join([lemma, sense if known else "_", *rest]) for _, lemma, sense, *rest in rows]


def _verbs(labelled, data, size):
    """Verbs that the dictionary glosses. Their classes are arbitrary, since only the time matters."""
    found = re.findall(r"/to ([a-z]{3,})/", "\n".join(_lines(data / "verbs" / "cedict.txt.xz")))
    counts = Counter(" ".join(_lines(data / "verbs" / "english.txt.xz")).split())
    verbs = sorted(set(found), key=lambda verb: (-counts[verb + "ed"], verb))[: line_count("verbs", size)]
    classes = [f"{verb}\t{'abc'[number % 3]}" for number, verb in enumerate(verbs[: len(verbs) * 3 // 4])]
    return ["verb\tclass", *classes] if labelled else verbs


def _translations(data, size):
    """A stand-in for a system's translations: the reference with every third word left out."""
    lines = TEXTS["reference.txt"](data, size)
    return [" ".join(word for number, word in enumerate(line.split()) if number % 3 < 2) for line in lines]


# The lines of each file, from the data folder and the size.
TEXTS = {
    "bible.pl.tsv": partial(_verses, "bible", 0),
    "bible.en.tsv": partial(_verses, "bible", 1),
    "pl.tsv": partial(_verses, "verses", 0),
    "en.tsv": partial(_verses, "verses", 1),
    "document.pl.txt": partial(_document, 0),
    "document.en.txt": partial(_document, 1),
    "it.txt": partial(_europarl, "parliament", ["train"], 1),
    "en.txt": partial(_europarl, "parliament", ["train"], 2),
    "reference.txt": partial(_europarl, "references", ["train"], 2),
    "system.txt": _translations,
    "train.it": partial(_europarl, "training", ["train"], 1),
    "train.en": partial(_europarl, "training", ["train"], 2),
    "dev.it": partial(_europarl, "dev", ["dev"], 1),
    "dev.en": partial(_europarl, "dev", ["dev"], 2),
    "test.it": partial(_europarl, "held-out", ["test"], 1),
    "wiki.txt": partial(_wikipedia, "wiki"),
    "treebank.txt": partial(_wikipedia, "treebank"),
    "zh.conllu": _chinese,
    "cedict.txt": lambda data, size: _lines(data / "verbs" / "cedict.txt.xz"),
    "verbs.txt": partial(_verbs, False),
    "classes.tsv": partial(_verbs, True),
    "samples.tsv": partial(_senses, True),
    "unknown.tsv": partial(_senses, False),
}


def write_text(path, data):
    """Write one of `TEXTS`, at the size that its folder is named after."""
    path.write_text("".join(line + "\n" for line in TEXTS[path.name](data, path.parent.name)), "utf-8")


def write_as_gold(path, draft):
    """A draft without its marks stands in for a treebank, since the data has no unused one that is large enough."""
    marks = r"\|\w+(Conf|From)=[^|\n]*"
    lines = (line.rpartition("\t") for line in draft.read_text("utf-8").split("\n"))
    kept = (head + tab + (re.sub(marks, "", "|" + misc)[1:] or "_") if tab else misc for head, tab, misc in lines)
    path.write_text("\n".join(kept), "utf-8")
