"""Error, time and peak memory of `annoport align` beside other aligners, on the first pairs of a text.

    pip install systran-align eflomal sil-thot
    python benchmarks/alignment.py DATA/links/hansards-en-fr.tsv.xz

The table's columns are split, source, target and gold links, with the `test` rows first. Each aligner runs as one
whole process, from text to links in both directions. The others get lower-cased text, and the best of three
symmetrizations, chosen on the test rows and not timed.
"""

import argparse
import json
import lzma
import os
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

ANNOPORT = [sys.executable, "-m", "annoport"]
EFLOMAL = [str(Path(sys.executable).with_name("eflomal-align")), "-i", "joint", "-f", "forward", "-r", "reverse"]
READ_PAIRS = """
sources, targets = ([line.lower().split() for line in open(name, encoding="utf-8")] for name in ("source", "target"))
"""
FAST_ALIGN = f"""
import systran_align
systran_align.generate_alignment_probabilities(
    "joint", "f.probs", "r.probs", favor_diagonal=True, optimize_tension=True, variational_bayes=True)
{READ_PAIRS}
aligner = systran_align.Aligner("f.probs", "r.probs")
with open("links", "w") as out:  # The package gives grow-diag-final-and alone.
    for source, target in zip(sources, targets):
        print(*("%d-%d" % link for link in aligner.align(source, target)["alignments"]), file=out)
"""
THOT = f"""
from thot.alignment import HmmAlignmentModel, Ibm1AlignmentModel
{READ_PAIRS}
def trained(model):
    model.start_training()
    for _ in range(5):
        model.train()
    model.end_training()
    return model

for name, ours, theirs, way in ("forward", sources, targets, 1), ("reverse", targets, sources, -1):
    first = Ibm1AlignmentModel()
    for pair in zip(ours, theirs):
        first.add_sentence_pair(*pair)
    model = trained(HmmAlignmentModel(trained(first)))
    with open(name, "w") as out:
        for _, matrix in model.get_best_alignments(ours, theirs):
            print(*("%d-%d" % link[::way] for link in zip(*matrix.to_numpy().nonzero())), file=out)
"""
COMMANDS = {
    "annoport": [*ANNOPORT, "align", "source", "target", "-o", "links"],
    "annoport-thorough": [*ANNOPORT, "align", "source", "target", "-o", "links", "--thorough"],
    "fast_align": [sys.executable, "-c", FAST_ALIGN],
    "eflomal": EFLOMAL,
    "eflomal-stems": [*EFLOMAL, "--source-prefix", "4", "--target-prefix", "4"],
    "thot-hmm": [sys.executable, "-c", THOT],
}


def write_inputs(table: Path, size: int, folder: Path) -> int:
    """Return the number of test pairs. Rows are streamed, since a child's peak memory starts from its parent's."""
    files = {name: (folder / name).open("w", encoding="utf-8") for name in ("source", "target", "joint", "gold")}
    tests = 0
    with lzma.open(table, "rt", encoding="utf-8", newline="\n") as lines:
        rows = (line.rstrip("\n").split("\t") for line in lines)
        for split, source, target, gold in islice((row for row in rows if row[1] and row[2]), size):
            print(source, file=files["source"])
            print(target, file=files["target"])
            print(f"{source} ||| {target}".lower(), file=files["joint"])
            if split == "test":
                print(gold, file=files["gold"])
                tests += 1
    for file in files.values():
        file.close()
    return tests


def timed(command: list[str], folder: Path) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds, and the peak megabytes of the largest process."""
    start = time.perf_counter()
    with (folder / "log").open("w") as log:
        child = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit((folder / "log").read_text()[-2000:])
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def error_rate(folder: Path, tests: int) -> float:
    def annoport(*arguments: str) -> str:
        return subprocess.run([*ANNOPORT, *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout

    def error() -> float:
        return json.loads(annoport("score", "links", "gold", "links", "--json"))["aer"]

    for path in (folder / name for name in ("links", "forward", "reverse") if (folder / name).exists()):
        with path.open() as lines:
            test_lines = "".join(islice(lines, tests))
        path.write_text(test_lines)
    if (folder / "links").exists():
        return error()
    errors = []
    for method in "intersection", "grow-diag", "grow-diag-final-and":
        annoport("symmetrize", "forward", "reverse", "--method", method, "-o", "links")
        errors.append(error())
    return min(errors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 30_000, 100_000])
    parser.add_argument("--aligners", nargs="+", choices=COMMANDS, default=list(COMMANDS))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:  # Compile the kernels, which happens once for an installation.
        write_inputs(options.table, 200, Path(name))
        timed(COMMANDS["annoport"], Path(name))
    print("| Pairs | Aligner | Error | Wall s | CPU s | Peak MB |\n|--:|---|--:|--:|--:|--:|")
    for size in options.sizes:
        for aligner in options.aligners:
            with tempfile.TemporaryDirectory() as name:
                tests = write_inputs(options.table, size, Path(name))
                wall, cpu, peak = timed(COMMANDS[aligner], Path(name))
                error = 100 * error_rate(Path(name), tests)
            print(f"| {size:,} | {aligner} | {error:.1f} | {wall:.1f} | {cpu:.1f} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
