"""Tables 2 and 3 of Ramasamy, Mareček and Žabokrtský (2014) on PUD, and what they leave open, as Markdown tables.

    python benchmarks/without_parallel_text.py DATA projection delexicalized tagsets machine

DATA has `treebanks/` and `parallel/`. A cell is UAS, punctuation included, unless its table says otherwise. Models
learn from the first 800 sentences and are tested on the other 200. `machine` needs the `neural` extra.
"""

import argparse
import functools
import lzma
import tempfile
from dataclasses import replace
from pathlib import Path

import annotation
import numpy as np
from annotation import OTHERS, TEST, TRAIN, TUNED, bare, header, pud, row, scored, treebank

import annoport

NEURAL_MODEL = "google/flan-t5-small"
TAGSET_LANGUAGES = ("de", "hi", "id", "ru")
OTHER_TREEBANKS = ("nl_alpino-dev", "wo_wtb-train", "zh_gsd-dev")


def attachment(language, model, given=bare):
    gold = pud(language, TEST)
    return scored(gold, annoport.annotate(model, given(gold)), ["UAS"])[0]


def with_tags(gold):
    return replace(bare(gold), upos=gold.upos)


@functools.cache
def english():
    """PUD's English sentences, which are human work, as the built-in model parses them."""
    return annoport.annotate("en", bare(pud("en")))


def projected(language, source=None):
    """The result of `transfer`, and its trees with no tags."""
    result = annoport.transfer(bare(pud(language, TRAIN)), source or english().take_sentences(TRAIN), layers=["tree"])
    return result, replace(bare(result.corpus), head=result.corpus.head, deprel=result.corpus.deprel)


def by_language(cells_of, *names):
    header("PUD", *names)
    found = []
    for language in sorted(TUNED + OTHERS):
        found.append(cells_of(language))
        row(language, *("" if np.isnan(cell) else cell for cell in found[-1]))
    row("Mean", *np.nanmean(found, axis=0))


def projection():
    """Table 2."""

    def cells(language):
        gold, test = pud(language, TRAIN), pud(language, TEST)
        result, trees = projected(language)
        universal = annoport.train(replace(trees, upos=gold.upos))
        own = annoport.train(replace(trees, upos=gold.xpos)) if gold.xpos.known.any() else None
        direct = annoport.project(bare(pud(language)), english(), method="direct", layers=["tree"])
        baselines = annoport.score("trees", test, test).baselines
        return [
            *(100 * baselines[name].f1 for name in ("Left-branching", "Right-branching")),
            attachment(language, annoport.induce(bare(gold))),
            attachment(language, annoport.induce(with_tags(gold))),
            attachment(language, annoport.train(trees, induced_tags=40)),
            100 * (direct.take_sentences(TEST).head == test.head).mean(),
            attachment(language, result.model),
            attachment(language, universal),
            attachment(language, own) if own else np.nan,
            attachment(language, universal, with_tags),
            attachment(language, annoport.train(gold, layers=["tree"])),
        ]

    names = "Left", "Right", "Induced, no tags", "Induced, UPOS", "unsup40", "dir proj", "transfer", "univ", "sup"
    by_language(cells, *names, "gold", "Supervised")


@functools.cache
def tagger(language):
    return annoport.train(pud(language, TRAIN), layers=["upos"])


def tagged_by_model(language):
    return lambda gold: annoport.annotate(tagger(language), bare(gold))


def delexicalized():
    """Table 3."""
    sources = [treebank("en_ewt-train")], [english().take_sentences(TRAIN)]
    sources += ([*sources[0], *map(treebank, OTHER_TREEBANKS)],)
    models = [annoport.train(source, delexicalized=True) for source in sources]

    def cells(language):
        predicted = [attachment(language, model, tagged_by_model(language)) for model in models]
        return [*predicted, attachment(language, models[0], with_tags)]

    by_language(cells, "English treebank", "Parsed translations", "Four treebanks", "English treebank, gold tags")


def tagsets():
    header("Induced tags", "Many-to-one", "V-measure", "UAS")
    trees = {language: projected(language)[1] for language in TAGSET_LANGUAGES}
    for size in (20, 40, 80, 160):
        found = []
        for language in TAGSET_LANGUAGES:
            gold = pud(language, TEST)
            result = annoport.annotate(annoport.train(trees[language], induced_tags=size), bare(gold))
            tags = annoport.score("tags", gold, result, column="xpos")
            found.append([100 * tags.many_to_one, 100 * tags.v_measure, *scored(gold, result, ["UAS"])])
        row(str(size), *np.mean(found, axis=0))


def own_translator(folder):
    """A German to English model from the news and parliamentary text."""
    pairs = []
    for name in ("ntrex-zh-en-de-nl-ar-ja", "europarl-nl-en-de"):
        text = lzma.decompress((annotation.DATA / "parallel" / f"{name}.tsv.xz").read_bytes()).decode()
        columns = [name.split("-").index(language) for language in ("de", "en")]
        pairs += [[line.split("\t")[column] for column in columns] for line in text.removesuffix("\n").split("\n")]
    annoport.mt.train(*map(list, zip(*pairs, strict=True)), folder / "de-en.annoport", rounds=0)
    return f"mt:{folder / 'de-en.annoport'}"


def machine():
    """German from human and machine translations. The last column is Table 3's for the same translations."""
    header("English by", "BLEU", "UPOS", "UAS", "LAS", "Delexicalized UAS")
    gold, human = pud("de", TRAIN), pud("en", TRAIN)
    text, references = replace(bare(gold), misc=gold.misc), [sentence.text for sentence in human]
    with tempfile.TemporaryDirectory() as folder:
        engines = {NEURAL_MODEL: f"hf:{NEURAL_MODEL}", "`mt`": own_translator(Path(folder))}
        for name, engine in {"People": None, **engines}.items():
            how = {"translate_with": engine, "language": "German", "cache": CACHE} if engine else {}
            result = annoport.transfer(text, [] if engine else [references], layers=["tree"], **how)
            source, test = result.sources[0].corpus, pud("de", TEST)
            lines = [source.segment_text(segment) for segment in range(source.segment_count)]
            row(
                name,
                annoport.score("translation", references, lines)["BLEU"].value if engine else "",
                *scored(test, annoport.annotate(result.model, bare(test)), ("UPOS", "UAS", "LAS")),
                attachment("de", annoport.train(source, delexicalized=True), tagged_by_model("de")),
            )


if __name__ == "__main__":
    tables = {table.__name__: table for table in (projection, delexicalized, tagsets, machine)}
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    options.add_argument("data", type=Path)
    options.add_argument("tables", nargs="+", choices=tables)
    options.add_argument("--cache", type=Path, help="A file that keeps the machine translations between runs.")
    arguments = options.parse_args()
    annotation.DATA, CACHE = arguments.data, arguments.cache
    for table in arguments.tables:
        tables[table]()
