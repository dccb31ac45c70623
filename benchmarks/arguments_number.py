"""Spreyer et al.'s Table 1 and Figures 3 to 6, Baran and Xue's Tables 2 and 3, and active learning, on our data.

    python benchmarks/arguments_number.py DATA -o FOLDER [PART...]

Tables are printed as Markdown, and figures are written to FOLDER as SVG.
"""

import argparse
import lzma
from dataclasses import replace
from pathlib import Path

import numpy as np

import annoport
from annoport import Corpus, Knowledge, Settings
from annoport.annotation import Model
from annoport.annotation.arguments import Arguments
from annoport.annotation.model import first_draft
from annoport.annotation.number import OTHER_FEATURES, PAPER_FEATURES
from annoport.annotation.training import Curriculum, train_layers
from annoport.corpus.arguments import ARGUMENT_RELATIONS, PairVotes
from annoport.corpus.layers import ARGUMENTS, NUMBER
from annoport.corpus.witness import Witness
from annoport.drawing.curves import curves_svg
from annoport.learning.weights import Prior
from annoport.projection import Projector, Rules, project_plainly
from annoport.runtime import Runtime
from annoport.workflows.assignment import Assignment
from annoport.workflows.inputs import Reader
from annoport.workflows.job import Job

PAPER = ("parser", "votes", "joint")
SEED, TEST = np.arange(200), np.arange(750, 1000)
RUNTIME = Runtime()


def treebank(data, name):
    return replace(annoport.read(data / "treebanks" / f"{name}.conllu.xz"), name=name.removeprefix("pud-"))


def bare(corpus):
    return Corpus.of_forms(corpus.form, corpus.sentence_offsets)


def row(*cells):
    print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def header(title, *names):
    print(f"\n{title}\n")
    row(*names)
    row("---", *["--:"] * (len(names) - 1))


def parsed(target, sources, layers):
    """The job's lesson, and the tagger, the parser and their draft, which all variants share."""
    asked = Assignment.read(
        target, sources, Reader(), RUNTIME, layers=layers, knowledge=Knowledge(), settings=Settings()
    )
    lesson = Job.prepare(asked, RUNTIME).lesson(RUNTIME)
    draft = first_draft(lesson.corpus, lesson.vocabulary, lesson.projector, keep_beliefs=True)
    return lesson, *train_layers(draft, ["upos", "head"], Curriculum(), RUNTIME)


class FirstSentences(Witness):
    """A projector's votes on the first sentences, and its translations of all."""

    def __init__(self, projector, words):
        self.projector, self.words, self.counterparts = projector, words, projector.counterparts

    def argument_votes(self):
        return {
            name: PairVotes(pairs.take(self.words[pairs.word]), verbs * self.words, words * self.words)
            for name, (pairs, verbs, words) in self.projector.argument_votes().items()
        }


def arguments(data, folder, language):
    gold = treebank(data, f"pud-{language}")
    lesson, _, draft = parsed(bare(gold), [treebank(data, "pud-de"), treebank(data, "pud-en")], ["arguments"])
    german, english = both = lesson.projector.sources

    def scores(corpus):
        found = annoport.score("arguments", gold.take_sentences(TEST), corpus.take_sentences(TEST))["Given verbs"]
        return 100 * found.recall, 100 * found.precision, 100 * found.f1

    def learned(sources, sentences=TEST[0], consensus="word", without=PAPER, prior=1, cutoff=0):
        projector = Projector(sources, [ARGUMENTS], rules=Rules(consensus=consensus))
        taught = replace(draft, witness=FirstSentences(projector, gold.sentence_of_word < sentences))
        model = Arguments.train(taught, ARGUMENT_RELATIONS, without, Prior(prior, cutoff), RUNTIME)
        return scores(model.apply(replace(draft, witness=projector), RUNTIME).corpus)

    header(f"Spreyer et al., Table 1 ({language})", "", "R", "P", "F")
    for name, sources in {"German": [german], "English": [english], "consensus": both}.items():
        row(f"Projection: {name}", *scores(project_plainly(sources, bare(gold), [ARGUMENTS], Rules(), consensus=True)))
    for name, sources in {"German": [german], "English": [english], "consensus": both}.items():
        row(f"Classifier: {name}", *learned(sources))
    row("Classifier: consensus, dropping sentences", *learned(both, consensus="sentence"))
    row("The parser's tree", *scores(draft.corpus))
    row("Default, without `joint`", *learned(both, consensus=None, without=["joint"]))
    row("Default", *learned(both, consensus=None, without=()))

    sizes, curves = (50, 150, 350, 750), {}
    header("Figure 3: F by training sentences", "", *sizes)
    for name, options in {
        "λ=1": {},
        "λ=50": {"prior": 50},
        "λ=1, θ=5": {"cutoff": 5},
        "λ=1, θ=20": {"cutoff": 20},
        "λ=1, no alignment features": {"without": (*PAPER, "alignment")},
    }.items():
        curves[name] = [(size, learned(both, size, **options)[2]) for size in sizes]
        row(name, *(score for _, score in curves[name]))
    (folder / "figure-3.svg").write_text(curves_svg(curves, "training sentences", "F"), encoding="utf-8")


def bootstrapping(data, folder, language, rounds=8):
    gold = treebank(data, f"pud-{language}")
    sources = [treebank(data, "pud-de"), treebank(data, "pud-en")]
    for number, method in ((4, "self"), (5, "co"), (6, "corrected")):
        curves = {}
        header(f"Figure {number}: {method} ({language})", "p, view", "Seed", "Lowest", "Highest", "Last")
        for positives in (0.1, 0.5, 0.9):
            result = annoport.bootstrap(
                *(bare(gold), sources),
                **{"method": method, "layer": "arguments", "rounds": rounds, "step": 200, "pool": 200},
                **{"positives": positives, "seed_only": True, "settings": Settings(without=PAPER)},
                knowledge=Knowledge(gold=gold.take_sentences(SEED)),
                oracle=gold if method == "corrected" else None,
                test=gold.take_sentences(TEST),
            )
            for view in result.curve[0].scores:
                curves[name := f"p={positives}, {view}"] = [(p.words, p.scores[view]) for p in result.curve]
                found = [score for _, score in curves[name]]
                row(name, found[0], min(found), max(found), found[-1])
        (folder / f"figure-{number}.svg").write_text(curves_svg(curves, "words added", "F"), encoding="utf-8")


def active(data, folder, languages=("cs", "fr", "id"), step=400, rounds=6):
    """Half of each treebank is the text, and the other half the test. Random choice gets twice the words."""
    curves, text, rest = {}, np.arange(500), np.arange(500, 1000)
    for select, unit in (("random", "word"), ("uncertainty", "word"), ("uncertainty", "sentence")):
        found = []
        for gold in (treebank(data, f"pud-{language}") for language in languages):
            result = annoport.bootstrap(
                *(bare(gold.take_sentences(text)), treebank(data, "pud-en").take_sentences(text)),
                **{"select": select, "unit": unit, "step": step * (1 + (select == "random")), "rounds": rounds},
                oracle=gold.take_sentences(text),
                test=gold.take_sentences(rest),
            )
            found.append([(point.words, point.scores["model"]) for point in result.curve])
        curves[f"{select}, by {unit}"] = np.mean(found, axis=0).tolist()
    budgets, (words, scores) = range(0, step * rounds + 1, step), zip(*curves["random, by word"], strict=True)
    header(f"Active learning: mean LAS of {', '.join(languages)} by words corrected", "", *budgets)
    for name, curve in curves.items():
        row(name, *np.interp(budgets, *zip(*curve, strict=True)).tolist())
    needed = np.interp([score for _, score in curves["uncertainty, by word"]], scores, words, right=np.inf)
    row("Random words for the same LAS as the second row", *(f"{count:.0f}" for count in needed))
    (folder / "active.svg").write_text(curves_svg(curves, "words corrected", "LAS"), encoding="utf-8")


def number(data):
    rows = [
        line.rstrip("\n").split("\t")
        for name in ("ntrex-zh-en-de-nl-ar-ja", "captions-zh-en", "tatoeba-zh-en")
        for line in lzma.decompress((data / "parallel" / f"{name}.tsv.xz").read_bytes()).decode().split("\n")[:-1]
    ]
    lesson, syntax, draft = parsed([cells[1] for cells in rows], [[cells[2] for cells in rows]], ["tree", "feats"])
    gold = treebank(data, "pud-zh-number")
    test = Model(None, lesson.vocabulary, syntax).apply(bare(gold), RUNTIME)

    def scores(without=(), by_rule=False):
        projector = Projector(lesson.projector.sources, ["feats"], rules=Rules(number_by_rule=by_rule))
        taught = replace(draft, witness=projector if by_rule else lesson.projector)
        parts = train_layers(taught, [NUMBER], Curriculum(without=without), RUNTIME)[0]
        return annoport.score("number", gold, Model(None, lesson.vocabulary, [*syntax, *parts]).apply(test, RUNTIME))

    kinds, papers = ("Noun", "Number", "Plural", "Singular"), scores([OTHER_FEATURES])
    header("Baran and Xue, Table 2: P / R / F1", "", *kinds)
    for name, found in {
        "All singular": annoport.score("number", gold, test),
        "The mapping rule, fifteen features": scores([OTHER_FEATURES], by_rule=True),
        "Soft votes, fifteen features": papers,
        "Default": scores(),
    }.items():
        row(name, *(" / ".join(f"{100 * x:.1f}" for x in (s.precision, s.recall, s.f1)) for s in map(found.get, kinds)))
    header("Table 3: the change in F1 without each of the fifteen features", "", *kinds)
    for feature in PAPER_FEATURES:
        found = scores([OTHER_FEATURES, feature])
        row(feature, *(f"{100 * (found[kind].f1 - papers[kind].f1):+.1f}" for kind in kinds))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help="arguments, bootstrapping, active or number; the default is all")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--language", default="sv", help="the PUD language whose arguments are sought")
    chosen = parser.parse_intermixed_args()
    chosen.output.mkdir(parents=True, exist_ok=True)
    parts = {
        "arguments": lambda: arguments(chosen.data, chosen.output, chosen.language),
        "bootstrapping": lambda: bootstrapping(chosen.data, chosen.output, chosen.language),
        "active": lambda: active(chosen.data, chosen.output),
        "number": lambda: number(chosen.data),
    }
    for part in chosen.parts or parts:
        parts[part]()
