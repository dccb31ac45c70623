"""The accuracy of transferred annotation, as Markdown tables.

    python benchmarks/annotation.py DATA corpus model ablation gold bibles supervised entities

DATA has `treebanks/`, `bibles/` and `entities/`. A cell is UPOS / LAS unless its table says otherwise.
"""

import argparse
import contextlib
import functools
from pathlib import Path
from unittest import mock

import numpy as np

import annoport
from annoport.annotation import parser, templates, vocabulary
from annoport.projection import Projector, function_words
from annoport.projection.realignment import articles
from annoport.workflows import job

# Settings were chosen on the first seven.
TUNED, OTHERS = ("ar", "de", "es", "fi", "hi", "ja", "zh"), ("cs", "fr", "id", "ru", "sv", "tr")
BIBLE_TESTS = {
    "de": "pud-de",
    "es": "pud-es",
    "fi": "pud-fi",
    "hi": "pud-hi",
    "nl": "nl_alpino-test",
    "tl": "tl_ugnayan-test",
    "zh": "zh_gsdsimp-test",
}
TRAIN, TEST = np.arange(800), np.arange(800, 1000)
DATA = Path()


@functools.cache
def treebank(name):
    return annoport.read(DATA / "treebanks" / f"{name}.conllu.xz")


def pud(language, sentences=None):
    whole = treebank(f"pud-{language}")
    return whole if sentences is None else whole.take_sentences(sentences)


def bare(gold):
    return annoport.Corpus.of_forms(gold.form, gold.sentence_offsets, frames=gold.frames)


def scored(gold, found, metrics=("UPOS", "LAS")):
    scores = annoport.score("trees", gold, found)
    return [100 * scores[metric].f1 for metric in metrics]


def tested(model, gold):
    return scored(gold, annoport.annotate(model, bare(gold)))


def from_raw_text(model, gold):
    """Five sentences make a segment, so that sentences must be found too."""
    texts = [sentence.text for sentence in gold]
    raw = [" ".join(texts[start : start + 5]) for start in range(0, len(texts), 5)]
    return scored(gold, annoport.annotate(model, raw), ("Words", "UPOS", "LAS"))


def row(name, *cells):
    shown = (cell if isinstance(cell, str) else " / ".join(f"{x:.1f}" for x in np.atleast_1d(cell)) for cell in cells)
    print("|", " | ".join([name, *shown]), "|", flush=True)


def header(*names):
    print()
    row(*names)
    print("|---" + "|--:" * (len(names) - 1) + "|")


def by_language(cells_of, *names):
    header("PUD", *names)
    found = {}
    for language in sorted(TUNED + OTHERS):
        found[language] = cells_of(language)
        row(language, *found[language])
    for title, languages in (("Mean", list(found)), ("Mean of the other six", OTHERS)):
        row(title, *(np.mean(cells, axis=0) for cells in zip(*(found[one] for one in languages), strict=True)))


def corpus():
    """The annotated text itself, from gold sources, and the calibration error of its tags, heads and relations."""

    def cells(language):
        gold = pud(language)
        others = [pud(source) for source in ("en", "es", "ru", "sv") if source != language]
        one, four = (annoport.project(bare(gold), sources, layers=["tree"]) for sources in (others[:1], others))
        errors = [100 * layer.error for layer in annoport.score("trees", gold, one).calibration.values()]
        return scored(gold, one), scored(gold, four), errors

    by_language(cells, "From en", "From en, es, ru, sv", "Calibration error from en")


def learned(language, gold=0):
    knowledge = annoport.Knowledge(gold=[pud(language, TRAIN[:gold])] * bool(gold))
    return annoport.transfer(bare(pud(language, TRAIN)), pud("en", TRAIN), layers=["tree"], knowledge=knowledge)


def model():
    """A model from 800 pairs, on 200 other sentences."""

    def cells(language):
        found = learned(language).model
        return tested(found, pud(language, TEST)), from_raw_text(found, pud(language, TEST))

    by_language(cells, "Gold words", "Raw text: words / UPOS / LAS")


def gold():
    """The same, where some of the 800 are annotated."""
    header("Gold sentences", "With transfer", "Alone")
    for count in (0, 20, 50, 200):
        both = [tested(learned(one, count).model, pud(one, TEST)) for one in TUNED + OTHERS]
        alone = [tested(annoport.train(pud(one, TRAIN[:count])), pud(one, TEST)) for one in TUNED + OTHERS if count]
        row(str(count), np.mean(both, axis=0), np.mean(alone, axis=0) if count else "")


def ablation():
    """Each idea left out in turn."""
    without = {
        "Nothing": contextlib.nullcontext(),
        "Aligning again with the source's trees": mock.patch.object(job, "realigned", lambda source, *_: source),
        "The test for articles": mock.patch.object(articles, "_LEAST_FACTOR", 1),
        "Votes for unlinked function words": mock.patch.object(function_words, "_LEAST_FREQUENCY", 1),
        "The prior on which tags attach": mock.patch.object(Projector, "tag_affinity", lambda *_: None),
        "Punctuation by rule": mock.patch.object(parser, "_LEAST_GOLD_MARKS", 0),
        "Second-order features": mock.patch.object(templates, "TREES", (*templates.TREES[:2], [])),
        "Word classes": mock.patch.object(vocabulary, "_CLASS_COUNTS", (1, 1)),
    }
    header("Left out", "Corpus", "Model")
    for name, patch in without.items():
        with patch:
            results = {language: learned(language) for language in TUNED + OTHERS}
        on_text = [scored(pud(language, TRAIN), result.corpus) for language, result in results.items()]
        on_new = [tested(result.model, pud(language, TEST)) for language, result in results.items()]
        row(name, np.mean(on_text, axis=0), np.mean(on_new, axis=0))


def bibles():
    """A model from two raw Bibles, on a modern treebank."""
    header("Bible", "Tested on", "Gold words", "Raw text: words / UPOS / LAS")
    english = annoport.annotate("en", DATA / "bibles" / "en.tsv.xz")
    for language, test in BIBLE_TESTS.items():
        found = annoport.transfer(DATA / "bibles" / f"{language}.tsv.xz", english, layers=["tree"]).model
        row(language, test, tested(found, treebank(test)), from_raw_text(found, treebank(test)))


def supervised():
    header("Trained on", "Tested on", "Gold words", "Raw text: words / UPOS / LAS", "Calibration error")
    for name, test in (("en_ewt", "en_ewt-test"), ("wo_wtb", "wo_wtb-test"), ("en", "en_ewt-test"), ("en", "pud-en")):
        found = annoport.Model.load(name) if name == "en" else annoport.train(treebank(f"{name}-train"))
        gold = treebank(test)
        calibration = annoport.score("trees", gold, annoport.annotate(found, bare(gold))).calibration
        errors = [100 * layer.error for layer in calibration.values()]
        row("Built-in" if name == "en" else name, test, tested(found, gold), from_raw_text(found, gold), errors)


def entities():
    def f1(name, annotate):
        gold = annoport.read(DATA / "entities" / f"{name}.xz")
        return 100 * annoport.score("entities", gold, annotate(bare(gold)))["All"].f1

    header("Entities", "F1")
    for name in ("pud-de", "pud-ru", "pud-sv", "pud-zh", "europarl-de", "europarl-es"):
        source = DATA / "entities" / f"{name.partition('-')[0]}-en.conll.xz"
        row(f"{name}, from gold English", f1(f"{name}.conll", functools.partial(annoport.project, sources=source)))
    for name in ("en_ewt-test.iob2", "pud-en.conll"):
        row(f"{name.partition('.')[0]}, by the built-in model", f1(name, functools.partial(annoport.annotate, "en")))


if __name__ == "__main__":
    tables = {table.__name__: table for table in (corpus, model, gold, ablation, bibles, supervised, entities)}
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    options.add_argument("data", type=Path)
    options.add_argument("tables", nargs="+", choices=tables)
    arguments = options.parse_args()
    DATA = arguments.data
    for table in arguments.tables:
        tables[table]()
