"""annoport beside the usual recipe and UDPipe 1.

    pip install eflomal ufal.udpipe
    python benchmarks/annotation_peers.py DATA recipe udpipe

The recipe is eflomal with four-letter stems, grow-diag-final-and, and direct projection. UDPipe trains with its
default settings, on one thread, which takes some minutes for each language.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import annotation as ours
import numpy as np

import annoport
from annoport.formats import conllu, render


def recipe_for(language, sentences=None):
    source, target = ours.pud("en", sentences), ours.bare(ours.pud(language, sentences))
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch) / name for name in ("source", "target", "forward", "reverse")]
        for file, side in zip(files, (source, target), strict=False):
            lines = (" ".join(word.form.lower().replace(" ", "_")[:4] for word in sentence) for sentence in side)
            file.write_text("\n".join(lines) + "\n", encoding="utf-8")
        options = [item for pair in zip(("-s", "-t", "-f", "-r"), files, strict=True) for item in pair]
        subprocess.run([Path(sys.executable).with_name("eflomal-align"), *options], check=True, capture_output=True)
        links = annoport.symmetrize(*files[2:], method="grow-diag-final-and")
    return annoport.project(target, source, links=[links], layers=["tree"], method="direct")


def recipe():
    """Our own plain methods are shown too. For consensus, the second figure is the share of words with a head."""

    def cells(language):
        gold = ours.pud(language)
        sources = [ours.pud(source) for source in ("en", "es", "ru") if source != language][:2]
        direct = annoport.project(ours.bare(gold), sources[0], layers=["tree"], method="direct")
        agreed = annoport.project(ours.bare(gold), sources, layers=["tree"], method="consensus")
        sure = annoport.score("trees", gold, agreed)["UAS"]
        consensus = 100 * np.array([sure.annotated_precision, sure.coverage])
        return ours.scored(gold, recipe_for(language)), ours.scored(gold, direct), consensus

    ours.by_language(cells, "The recipe", "`direct`", "`consensus` of two: UAS / coverage")


def udpipe(languages):
    """The whole usual pipeline on 800 pairs, tested on 200 other sentences."""
    import ufal.udpipe as u

    ours.header("PUD", "Recipe and UDPipe", "CPU s to train", "annoport", "CPU s to align and train")
    for language in languages:
        reader, sentences, sentence = u.InputFormat.newConlluInputFormat(), u.Sentences(), u.Sentence()
        reader.setText("".join(render(recipe_for(language, ours.TRAIN))))
        while reader.nextSentence(sentence):
            sentences.append(sentence)
            sentence = u.Sentence()
        start = time.process_time()
        trained = u.Trainer.train("morphodita_parsito", sentences, u.Sentences(), "none", "", "")
        middle = time.process_time()
        model = ours.learned(language).model
        seconds = middle - start, time.process_time() - middle

        gold = ours.pud(language, ours.TEST)
        with tempfile.TemporaryDirectory() as scratch:
            (file := Path(scratch) / "model").write_bytes(trained)
            theirs = u.Model.load(str(file))
        parsed = u.Pipeline(theirs, "conllu", "", "", "conllu").process("".join(render(ours.bare(gold))))
        found = conllu.parse(parsed.split("\n"), "UDPipe")
        ours.row(language, ours.scored(gold, found), seconds[0], ours.tested(model, gold), seconds[1])


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    options.add_argument("data", type=Path)
    options.add_argument("tables", nargs="+", choices=["recipe", "udpipe"])
    options.add_argument("--udpipe-languages", nargs="+", default=["de", "fi"])
    arguments = options.parse_args()
    ours.DATA = arguments.data
    if "recipe" in arguments.tables:
        recipe()
    if "udpipe" in arguments.tables:
        udpipe(arguments.udpipe_languages)
