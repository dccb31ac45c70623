"""The CPU time of searches once the corpus is loaded, as a Markdown table.

    python benchmarks/search.py DATA [FOLDER]

DATA has `treebanks/`; the English Web Treebank's training set is repeated to a million words. FOLDER, if given, is
searched instead: a transfer whose source is `en`.
"""

import argparse
import time
from pathlib import Path

import annoport
from annoport.query import Index
from annoport.workspace import read_folder

REQUESTS = [
    ("pattern { V -[nsubj]-> S }", ""),
    ("pattern { V [upos=VERB]; V -[obj]-> O } without { V -[nsubj]-> S }", ""),
    ("pattern { N [Number=Plur]; N -> A; A < N }", ""),
    ("pattern { X [form=/.*(ing|en)/i] }", ""),
    ("pattern { V [upos=VERB]; P [upos=PRON]; V ->> P }", ""),
    ("pattern { X [upos=NOUN]; Y [upos=NOUN]; X.lemma = Y.lemma }", ""),
    ("pattern { e: A -> B; f: C -> D; e >< f }", ""),
    ("global { is_not_projective }", ""),
    ("pattern { V -[nsubj]-> S; V -[obj]-> O }", "V#S#O"),
    ("pattern { e: X -> Y }", "X.lemma, e.label, Y.lemma"),
]
ACROSS_LINKS = [
    ("pattern { X [HeadConf < 0.5] }", ""),
    ("pattern { E@en -[aux:pass]-> *; E ~ V } without { V -[aux]-> * }", ""),
    ("pattern { E@en [] ; E ~ X }", "E.upos, X.upos"),
]


def timed(index, request, keys):
    start = time.process_time()
    matches = index.search(request, time_limit=None)
    _ = matches.groups(keys) if keys else list(matches.lines(0, 50))
    return matches.count, 1000 * (time.process_time() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", nargs="?")
    arguments = parser.parse_args()
    start = time.process_time()
    if arguments.folder:
        corpus, sources = read_folder(arguments.folder)
    else:
        treebank = annoport.read(arguments.data / "treebanks" / "en_ewt-train.conllu.xz")
        corpus, sources = annoport.Corpus.concatenate([treebank] * (1_000_000 // treebank.word_count + 1)), ()
    print(f"{corpus.word_count:,} words, loaded in {time.process_time() - start:.1f} s\n")
    print("| Request | Keys | Matches | First, ms | Again, ms |\n|---|---|--:|--:|--:|")
    for request, keys in REQUESTS + ACROSS_LINKS * bool(sources):
        index = Index(corpus, sources)
        (count, first), (_, again) = timed(index, request, keys), timed(index, request, keys)
        shown = request.replace("|", "\\|")
        print(f"| `{shown}` | {keys and f'`{keys}`'} | {count:,} | {first:.0f} | {again:.0f} |")


if __name__ == "__main__":
    main()
