"""What each stored file gives when it is opened and applied. `scripts/make_stored_files.py` records the same.

Each function runs in a copy of one release's folder, and returns rows of a label and a number.
"""

import json

import annoport
from annoport.runtime import Runtime
from annoport.translation.engines import Engine, translate_segments
from annoport.workspace import Workspace

DEFINITE = annoport.Task(
    "Definite",
    candidates=lambda word: word.upos == "NOUN",
    label=lambda word: any(child.lemma == "the" for child in word.children),
    features=lambda word: {"form": word.form, "children": " ".join(child.form for child in word.children)},
)


class SilentEngine(Engine):
    name, identity = "the stored engine", ("stored",)

    def translate(self, requests, runtime):
        raise AssertionError(f"the cache has lost {requests}")


class Notes(annoport.Progress):
    def __init__(self):
        self.notes = []

    def note(self, message):
        self.notes.append(message)


def bootstrapped(progress=None):
    options = {"layer": "upos", "layers": ["upos"], "oracle": "es.conllu", "rounds": 2, "step": 9}
    return annoport.bootstrap("es.words.conllu", "en.conllu", "bootstrap", progress=progress, **options)


def word_rows(corpus):
    rows = []
    for word in (word for sentence in corpus for word in sentence):
        feats = sorted(dict(word.feats or {}).items())
        rows.append([f"{word.id} {word.form} {word.lemma} {word.upos} {word.xpos} {feats}", 0])
        rows.append([f"{word.head} {word.deprel}", 0])
        # As many rows for every word, so that one decision does not shift the rest.
        labels = sorted(f"{name}={value}" for name, value in word.misc.items() if not name.endswith("Conf"))
        marks = [value for name, value in word.misc.items() if name.endswith("Conf") and value != "certain"]
        rows.append(["|".join(labels), round(sum(map(float, marks)), 2)])
    return rows


def _annotated(model, text, **options):
    return lambda: word_rows(annoport.annotate(model, text, **options))


def _links():
    """A row for each source word, so that one link more or less does not shift the rest."""
    rows = []
    for pair in annoport.align("new.en.txt", "new.es.txt", model="aligner.annoport", tokenize=True):
        for position, word in enumerate(pair.source):
            own = [link for link in pair.links if link.source == position]
            rows.append([f"{word} {[link.target for link in own]}", round(sum(link.confidence for link in own), 3)])
    return rows


def _translations(model):
    def rows():
        found = annoport.mt.translate(model, "es.txt") + annoport.mt.translate(model, "new.es.txt")
        # A tie between two orders may fall either way.
        return [[" ".join(sorted(one.words)).lower(), round(one.score / 10, 3)] for one in found]

    return rows


def _senses():
    rows = annoport.senses.apply("senses.annoport", "senses.tsv", overwrite=True)
    return [[row.sense, round(row.confidence, 3)] for row in rows]


def _bootstrap_record():
    curve = bootstrapped(progress := Notes()).curve
    resumed = [[note, 0] for note in progress.notes if note.startswith("Resuming")]
    return resumed + [[f"{point.words} words, {point.changed} changed", 0] for point in curve]


def _cached_translations():
    text = annoport.read("es.words.conllu")
    return [[reply.text, 0] for reply in translate_segments(text, SilentEngine(), "translations.sqlite", Runtime(1))]


def _workspace(path):
    def rows():
        workspace = Workspace(path)
        corpus, sources = workspace.contents()
        assert not workspace.misfits()
        comments = [[f"{sentence.sent_id} {sentence.text}", 0] for sentence in corpus]
        links = [
            [f"{source.name} {first}-{second}", round(weight, 3)]
            for source in sources
            for first, second, weight in zip(
                source.links.source.tolist(), source.links.target.tolist(), source.links.weight.tolist(), strict=True
            )
        ]
        history = [[json.dumps(report, sort_keys=True), 0] for report in workspace.history]
        return [*comments, *word_rows(corpus), *links, *history]

    return rows


def _accepted():
    annoport.export("project", "exported", shares=(100, 0, 0), accepted_only=True)
    return [[sentence.text, 0] for sentence in annoport.read("exported/train.conllu")]


# These compute, so that another processor may round a close decision the other way.
APPLIED = {
    "treebank model": _annotated("treebank.annoport", "new.en.txt"),
    "tokenizer": _annotated("tokenizer.annoport", "new.en.txt"),
    "delexicalized model": _annotated("delexicalized.annoport", "en.tags.conllu"),
    "induced model": _annotated("induced.annoport", "new.en.txt"),
    "encoder model": _annotated("encoded.annoport", "new.en.txt", encoder="encoder"),
    "transferred model": _annotated("project/model.annoport", "new.es.txt"),
    "retrained model": _annotated("project/retrained/model.annoport", "new.es.txt"),
    "aligner": _links,
    "translator": _translations("translator.annoport"),
    "translator with an ensemble": _translations("ensemble.annoport"),
    "senses": _senses,
    "task": lambda: word_rows(DEFINITE.load("task.annoport").apply(annoport.read("reviewed.conllu"))),
}
# These only read, so that nothing may differ.
READ = {
    "bootstrap record": _bootstrap_record,
    "translation cache": _cached_translations,
    "project folder": _workspace("project"),
    "accepted sentences": _accepted,
    "reviewed file": _workspace("reviewed.conllu"),
}
