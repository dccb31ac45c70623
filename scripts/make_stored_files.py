"""Write a small file of each stored format, and what it gives, to `tests/stored/VERSION`. Needs torch.

    python scripts/make_stored_files.py

All are made from the demo text. Run this before a release that adds or changes a format. A released folder never
changes: every later release must open it.
"""

import contextlib
import json
import os
import shutil
import sys
import tempfile
from dataclasses import replace
from importlib import metadata
from pathlib import Path

import numpy as np

import annoport
from annoport.runtime import Runtime
from annoport.translation.engines import Reply, translate_segments
from annoport.workflows.reviewing import Place, Review, edits
from annoport.workflows.reviewing.retraining import retrain
from annoport.workspace import Workspace

TESTS = Path(__file__).resolve().parents[1] / "tests"
sys.path += [str(TESTS), str(TESTS / "stored")]

from stored_results import APPLIED, DEFINITE, READ, SilentEngine, bootstrapped  # noqa: E402
from support import bare, demo_lines, without_marks  # noqa: E402

SENTENCES = 12
ENGLISH, SPANISH = demo_lines()


def write_lines(name, lines):
    Path(name).write_text("".join(line + "\n" for line in lines), "utf-8")


def make_annotation_models(english):
    few = english.take_sentences(np.arange(SENTENCES))
    annoport.write(few, "en.conllu")
    annoport.write(replace(bare(few), upos=few.upos).take_sentences(np.arange(3)), "en.tags.conllu")
    layers = ["upos", "xpos", "tree", "feats", "entities", "lemma", "arguments"]
    annoport.train(few, "treebank.annoport", layers=layers)
    annoport.train(few, "delexicalized.annoport", delexicalized=True)
    annoport.induce(ENGLISH[:SENTENCES], "induced.annoport", induced_tags=4)
    # Words are learned from 50 sentences and their ends from 500.
    annoport.train(english.take_sentences(np.arange(520) % 20), "tokenizer.annoport", layers=["lemma"])

    make_encoder("encoder")
    model = annoport.train(few, encoder="encoder", layers=["upos"])
    voter, *others = model.components
    # In place of the folder's full path.
    replace(model, components=[replace(voter, encoder=replace(voter.encoder, name="encoder")), *others]).save(
        "encoded.annoport"
    )


def make_encoder(folder):
    """An untrained encoder of letters."""
    import transformers

    letters = "abcdefghijklmnopqrstuvwxyz."
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    transformers.BertTokenizer({piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
    transformers.set_seed(0)
    sizes = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 1, "intermediate_size": 8}
    config = transformers.BertConfig(vocab_size=len(pieces), max_position_embeddings=64, **sizes)
    transformers.BertModel(config).save_pretrained(folder)


def correct(path, changes):
    with Review(path) as review:
        for segment, change in changes:
            place = Place(segment, 0)
            review.edit(place, review.sheet(place).revision, change)


def make_project():
    result = annoport.transfer("es.txt", "en.conllu", "project")
    spanish = without_marks(result.corpus)
    annoport.write(spanish, "es.conllu")
    annoport.write(bare(spanish), "es.words.conllu")
    DEFINITE.train(result).save("task.annoport")
    accept = edits.Accept(("upos", "head", "deprel"))
    correct(
        "project",
        [
            (0, edits.Label(2, "lemma", "pueblo")),
            (0, edits.Label(2, "feats", "Gender=Masc|Number=Sing")),
            (0, edits.Attach(1, 2)),
            (0, edits.Argument(2, 3, "nsubj")),
            (1, edits.SplitWord(8, ("de", "el"))),
            (1, edits.Entity(1, 1, "PER")),
            (2, edits.Link(2, "en", 0, True)),
            (3, edits.MergeWords(6)),
            (4, edits.SplitSentence(5)),
            (5, edits.Skip()),
            *((segment, accept) for segment in range(6, SENTENCES)),
        ],
    )
    retrain(Workspace("project"), Runtime(1))
    correct("project", [(2, edits.Label(1, "upos", "X"))])
    annoport.write(spanish.take_sentences(np.arange(3)), "reviewed.conllu")
    correct("reviewed.conllu", [(0, edits.Label(1, "upos", "X")), (1, edits.MergeSentences())])


def make_translation_files():
    class Answering(SilentEngine):
        def translate(self, requests, runtime):
            return [Reply(ENGLISH[number]) for number in range(len(requests))]

    translate_segments(annoport.read("es.words.conllu"), Answering(), "translations.sqlite", Runtime(1))
    annoport.align(ENGLISH[:40], SPANISH[:40], save="aligner.annoport", tokenize=True)
    annoport.align("new.en.txt", "new.es.txt", model="aligner.annoport", tokenize=True, scores="scores.jsonl")
    write_lines("places.tsv", ["Toledo	Toledo	LOC"])
    names = {"entities": annoport.read("en.conllu"), "gazetteers": ["places.tsv"], "rounds": 0}
    annoport.mt.train(SPANISH[:40], ENGLISH[:40], "translator.annoport", **names)
    annoport.mt.train(SPANISH[:10], ENGLISH[:10], "ensemble.annoport", senses=False, recognizer="ensemble", **names)
    Path("places.tsv").unlink()


def make_senses():
    """The senses of `the` are the Spanish articles that begin the same line."""
    pairs = ((english, spanish.split()[0]) for english, spanish in zip(ENGLISH, SPANISH, strict=True))
    rows = [f"the\t{article}\t0\t{line}" for line, article in pairs if line[:4] == "The " and article in ("El", "La")]
    write_lines("senses.tsv", rows[:16])
    annoport.senses.train("senses.tsv", "senses.annoport")


def make_all():
    write_lines("es.txt", SPANISH[:SENTENCES])
    for name, lines in (("new.en.txt", ENGLISH), ("new.es.txt", SPANISH)):
        write_lines(name, [lines[1], f"{lines[3]} {lines[SENTENCES]}", lines[SENTENCES + 1]])
    make_annotation_models(without_marks(annoport.annotate("en", ENGLISH[:20])))
    make_project()
    bootstrapped()
    make_translation_files()
    make_senses()
    for lock in Path().rglob("*.lock"):
        lock.unlink()


def main():
    with tempfile.TemporaryDirectory() as scratch:
        made, tried = Path(scratch, "made"), Path(scratch, "tried")
        os.environ["ANNOPORT_CACHE"] = scratch
        made.mkdir()
        with contextlib.chdir(made):
            make_all()
        with contextlib.chdir(shutil.copytree(made, tried)):
            results = [f"{json.dumps(name)}: {json.dumps(rows())}" for name, rows in (APPLIED | READ).items()]
        (made / "results.json").write_text("{\n" + ",\n".join(results) + "\n}\n")
        folder = TESTS / "stored" / metadata.version("annoport")
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(made, folder)


if __name__ == "__main__":
    main()
