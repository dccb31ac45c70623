"""How many edits a simulated reviewer needs to reach gold, and how fast the page answers.

    python benchmarks/review.py edits ../shared/data
    python benchmarks/review.py speed FOLDER

`speed` needs Chromium and Linux. It works on a copy of the transfer's folder.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import annoport
from annoport import Corpus
from annoport.corpus.layers import COLUMN_LAYERS, erase
from annoport.runtime import Runtime
from annoport.workflows.reviewing import Place, Review
from annoport.workflows.reviewing.edits import Accept, Attach, Label
from annoport.workflows.reviewing.retraining import retrain
from annoport.workspace import Workspace
from annoport.workspace.passage import passage_of

LAYERS = ("upos", "head", "deprel")
SENTENCES, RETRAIN_AFTER = 100, (10, 25, 50, 75)
REPEATS = 15


def mistakes(sentence, gold):
    """The edits that it still needs: tags, then heads from the root down, then relations."""
    pairs = list(enumerate(zip(sentence.words, gold.words, strict=True), 1))
    arcs = sorted(pairs, key=lambda pair: len(gold.ancestry(pair[0])))
    return [
        *(Label(id_, "upos", right.upos) for id_, (word, right) in pairs if word.upos != right.upos),
        *(Attach(id_, right.head, swap=True) for id_, (word, right) in arcs if word.head != right.head),
        # Making a word the root gives it its relation.
        *(
            Label(id_, "deprel", right.deprel)
            for id_, (word, right) in arcs
            if right.head and word.deprel != right.deprel
        ),
    ]


def simulate(path, golds, retraining):
    """The edits that each sentence takes. What the model spoils after an edit has to be mended too."""
    counts = []
    with Review(path, threads=1) as review:
        for segment, gold in golds.items():
            if retraining and len(counts) in RETRAIN_AFTER:
                retrain(Workspace(path), Runtime(1))
                review.take_up_draft()
            sheet, count = review.sheet(Place(segment, 0)), 0
            while needed := mistakes(sheet.sentence, gold):
                sheet, count = review.edit(sheet.place, sheet.revision, needed[0]).sheet, count + 1
            review.edit(sheet.place, sheet.revision, Accept(LAYERS))
            counts.append(count)
    return counts


def count_edits(data, language, scratch):
    english, gold = (annoport.read(data / "treebanks" / f"pud-{name}.conllu.xz") for name in ("en", language))
    bare = gold
    for layer in COLUMN_LAYERS:
        bare = erase(bare, layer)
    chosen = np.random.default_rng(0).permutation(len(gold))[:SENTENCES].tolist()
    golds = {segment: passage_of(gold, range(segment, segment + 1))[0] for segment in chosen}

    def as_they_are(corpus: Corpus):
        return [len(mistakes(passage_of(corpus, range(at, at + 1))[0], right)) for at, right in golds.items()]

    annoport.write(bare, scratch / "bare.conllu")
    drafts = annoport.transfer(bare, english, scratch / "first", layers=["tree"], threads=1).corpus
    shutil.copytree(scratch / "first", scratch / "retrained")
    results = {
        "from nothing": as_they_are(bare),
        "trained on the finished sentences only": simulate(scratch / "bare.conllu", golds, retraining=True),
        "drafts": as_they_are(drafts),
        "drafts, decoded again after each edit": simulate(scratch / "first", golds, retraining=False),
        "drafts, decoded again, retrained": simulate(scratch / "retrained", golds, retraining=True),
    }
    words, late = np.array([len(right.words) for right in golds.values()]), slice(SENTENCES // 2, None)
    print(f"{language}: edits per 100 words, over all {words.sum()} words and over the second half of the sentences")
    for name, counts in results.items():
        print(f"  {name:40}{100 * sum(counts) / words.sum():6.0f}{100 * sum(counts[late]) / words[late].sum():6.0f}")


# From a key to the first frame after the page has its answer.
TIMED_KEY = """key => new Promise(resolve => {
    const start = performance.now();
    new MutationObserver((_, observer) => {
        if (document.body.ariaBusy === "true") return;
        observer.disconnect();
        requestAnimationFrame(() => resolve(performance.now() - start));
    }).observe(document.body, { attributeFilter: ["aria-busy"] });
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
})"""
FIRST_PICTURE = """() => new Promise(function look(resolve) {
    requestAnimationFrame(() => document.querySelector("#picture svg") ? resolve() : look(resolve));
})"""

STEPS = {
    "next sentence": ([], "n"),
    "save a lemma": (["l", "x"], "Enter"),
    "save a head, and decode again": (["h", "ArrowDown"], "Enter"),
    "accept, and show the queue's next": ([], "y"),
}


def time_steps(page, server_cpu):
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu():
        metrics = {metric["name"]: metric["value"] for metric in tools.send("Performance.getMetrics")["metrics"]}
        return 1000 * np.array([server_cpu(), metrics["TaskDuration"]])

    for name, (keys, last) in STEPS.items():
        times, spent = [], []
        for _ in range(REPEATS):
            if keys:
                page.evaluate(TIMED_KEY, "n")
            for key in keys:
                page.keyboard.press(key)
            time.sleep(0.8)
            before = cpu()
            times.append(page.evaluate(TIMED_KEY, last))
            spent.append(cpu() - before)
        server, browser = np.mean(spent, axis=0)
        print(f"{name}: median {np.median(times):.0f} ms, slowest {max(times):.0f} ms;", end=" ")
        print(f"CPU {server:.0f} ms in the server, {browser:.0f} ms in the page")


def time_page(folder, scratch):
    from playwright.sync_api import sync_playwright

    def server_cpu():
        fields = Path(f"/proc/{server.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    folder = shutil.copytree(folder, scratch / "copy")
    os.sync()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"]).new_page()
        start = time.perf_counter()
        command = [sys.executable, "-m", "annoport", "review", folder, "--port", "0", "--no-browser", "--quiet"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                page.goto(server.stdout.readline().strip())
                page.evaluate(FIRST_PICTURE)
                print(f"command to first sentence: {time.perf_counter() - start:.2f} s; CPU {server_cpu():.2f} s")
                time.sleep(5)
                time_steps(page, server_cpu)
                print(f"load in the last minute: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
            finally:
                server.terminate()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["edits", "speed"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--languages", nargs="+", default=["de", "fi", "zh"])
    arguments = parser.parse_args()
    for language in arguments.languages if arguments.what == "edits" else [None]:
        with tempfile.TemporaryDirectory() as scratch:
            if language:
                count_edits(arguments.folder, language, Path(scratch))
            else:
                time_page(arguments.folder, Path(scratch))


if __name__ == "__main__":
    main()
