"""What `timing.py` runs: each command, and the call of its Python function that does the same."""

import shlex
from collections.abc import Callable
from typing import NamedTuple

import annoport


class Case(NamedTuple):
    command: str  # Run in the folder of one size. `../usual/FILE` is an input that does not grow.
    call: Callable[[], object]
    lines: str | None  # The key of `timing_inputs.LINES` that gives its sizes, if it takes an input.
    output: str = "out"  # Removed before each run. Other cases may name it as an input.

    @property
    def words(self):
        return shlex.split(self.command)


def _open_review():
    def stop(address):
        raise KeyboardInterrupt

    annoport.review("polish", port=0, browser=False, ready=stop)


def _verb_features():
    chinese = annoport.verbs.Language("zh.conllu", "cedict.txt")
    annoport.verbs.features("verbs.txt", "wiki.conllu", "features.tsv", others=[chinese])


def _score(kind, gold, system, lines):
    return Case(f"score {kind} {gold} {system}", lambda: annoport.score(kind, gold, system), lines)


_REQUEST = "pattern { V [upos=VERB]; V -[obj]-> O } without { V -[nsubj]-> S }"
CASES = {
    "demo": Case("demo -o out", lambda: annoport.demo("out"), None),
    "transfer": Case(
        "transfer pl.tsv --from en.tsv -o polish",
        lambda: annoport.transfer("pl.tsv", "en.tsv", "polish"),
        "verses",
        "polish",
    ),
    "project": Case(
        "project pl.tsv --from en.tsv -o out", lambda: annoport.project("pl.tsv", "en.tsv", "out"), "verses"
    ),
    "review": Case("review polish --no-browser --port 0", _open_review, "verses"),
    "export": Case("export polish -o out", lambda: annoport.export("polish", "out"), "verses"),
    "annotate": Case(
        "annotate en wiki.txt -o wiki.conllu",
        lambda: annoport.annotate("en", "wiki.txt", "wiki.conllu"),
        "wiki",
        "wiki.conllu",
    ),
    "train": Case(
        "train treebank.conllu -o model.annoport",
        lambda: annoport.train("treebank.conllu", "model.annoport"),
        "treebank",
        "model.annoport",
    ),
    "bootstrap": Case(
        "bootstrap train.en --gold ../small/treebank.conllu --method self --layer upos --rounds 3 -o out",
        lambda: annoport.bootstrap(
            "train.en",
            output="out",
            knowledge=annoport.Knowledge(gold=["../small/treebank.conllu"]),
            method="self",
            layer="upos",
            rounds=3,
        ),
        "training",
    ),
    "induce": Case("induce treebank.conllu -o out", lambda: annoport.induce("treebank.conllu", "out"), "treebank"),
    "search": Case(
        f"search wiki.conllu '{_REQUEST}' -o out.tsv",
        lambda: annoport.search("wiki.conllu", _REQUEST, "out.tsv"),
        "wiki",
        "out.tsv",
    ),
    "valency": Case("valency wiki.conllu -o out", lambda: annoport.valency("wiki.conllu", "out"), "wiki"),
    "convert": Case(
        "convert bible.pl.tsv out.conllu", lambda: annoport.convert("bible.pl.tsv", "out.conllu"), "bible", "out.conllu"
    ),
    "check": Case("check bible.pl.tsv bible.en.tsv", lambda: annoport.check(["bible.pl.tsv", "bible.en.tsv"]), "bible"),
    "pair": Case(
        "pair document.en.txt document.pl.txt --no-split -o out.tsv",
        lambda: annoport.pair("document.en.txt", "document.pl.txt", "out.tsv", split=False),
        "bible",
        "out.tsv",
    ),
    "align": Case(
        "align it.txt en.txt -o forward.links",
        lambda: annoport.align("it.txt", "en.txt", "forward.links"),
        "parliament",
        "forward.links",
    ),
    "symmetrize": Case(
        "symmetrize forward.links reverse.links --swapped -o both.links",
        lambda: annoport.symmetrize("forward.links", "reverse.links", "both.links", swapped=True),
        "parliament",
        "both.links",
    ),
    "score links": _score("links", "forward.links", "both.links", "parliament"),
    **{
        f"score {kind}": _score(kind, "treebank.conllu", "parsed.conllu", "treebank")
        for kind in ("trees", "entities", "features", "arguments", "number", "tags")
    },
    "score translation": _score("translation", "reference.txt", "system.txt", "references"),
    "mt train": Case(
        "mt train train.it train.en --dev dev.it dev.en -o it-en.annoport",
        lambda: annoport.mt.train("train.it", "train.en", "it-en.annoport", dev=("dev.it", "dev.en")),
        "training",
        "it-en.annoport",
    ),
    "mt translate": Case(
        "mt translate ../usual/it-en.annoport test.it -o out",
        lambda: annoport.mt.translate("../usual/it-en.annoport", "test.it", "out"),
        "held-out",
    ),
    "mt export": Case(
        "mt export it-en.annoport --arpa out.arpa --phrase-table out",
        lambda: annoport.mt.export("it-en.annoport", arpa="out.arpa", phrase_table="out"),
        "training",
    ),
    "senses train": Case(
        "senses train samples.tsv -o senses.annoport",
        lambda: annoport.senses.train("samples.tsv", "senses.annoport"),
        "senses",
        "senses.annoport",
    ),
    "senses apply": Case(
        "senses apply ../usual/senses.annoport unknown.tsv -o out",
        lambda: annoport.senses.apply("../usual/senses.annoport", "unknown.tsv", "out"),
        "senses",
    ),
    "verbs features": Case(
        "verbs features verbs.txt --corpus wiki.conllu --other zh.conllu --dictionary cedict.txt -o features.tsv",
        _verb_features,
        "wiki",
        "features.tsv",
    ),
    "verbs classify": Case(
        "verbs classify features.tsv --labels classes.tsv",
        lambda: annoport.verbs.classify("features.tsv", "classes.tsv"),
        "verbs",
    ),
    "verbs evaluate": Case(
        "verbs evaluate features.tsv --labels classes.tsv --repeats 5",
        lambda: annoport.verbs.evaluate("features.tsv", "classes.tsv", repeats=5),
        "verbs",
    ),
}
# The command that makes each input that is no plain text.
MAKERS = {case.output: case.command for case in CASES.values() if not case.output.startswith("out")} | {
    "reverse.links": "align en.txt it.txt -o reverse.links",
    "treebank.draft.conllu": "annotate en treebank.txt -o treebank.draft.conllu",
    "parsed.conllu": "annotate ../small/model.annoport treebank.txt -o parsed.conllu",
}
