"""The time and memory of every command and its Python function, as a Markdown table.

    python benchmarks/timing.py DATA
    python benchmarks/timing.py DATA --commands mt 'score trees' --sizes usual tenfold --ways cli --work inputs

DATA has `bibles/`, `parallel/`, `senses/` and `verbs/`. The ways are `cli`, a whole process; `python`, one call in a
process that has made the call before; and `first-run`, the small input with no compiled kernels.
"""

import argparse
import multiprocessing
import os
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from timing_cases import CASES, MAKERS
from timing_inputs import SIZES, TEXTS, line_count, write_as_gold, write_text

WAYS = ("cli", "python", "first-run")
TOLERATED_GROWTH = 13  # For ten times the input: sorting, and caches that no longer fit, cost a little.
NOISE = 0.05  # CPU seconds.
_MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


class Cost(NamedTuple):
    wall: float
    cpu: float
    peak_mb: float

    def __str__(self):
        digits = 2 if self.wall < 1 else 1
        return f"{self.wall:.{digits}f} ({self.cpu:.{digits}f})"


def in_new_process(function, *arguments):
    """This process must stay small, since a child's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def run(words, folder, **environment):
    """The cost of a whole command. `review` is stopped when it prints its address."""
    with tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "annoport", *words],
            cwd=folder,
            env=os.environ | environment,
            stdout=subprocess.PIPE if words[0] == "review" else subprocess.DEVNULL,
            stderr=errors,
        )
        if served := process.stdout and process.stdout.readline():
            process.terminate()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        message = errors.read()
    # `check` also ends with 1 when it has found something, as it does in these Bibles.
    found_errors = words[0] == "check" and process.returncode == 1 and "error" not in message.lower()
    if status and not (served or found_errors):
        sys.exit(f"annoport {shlex.join(words)} failed in {folder}:\n{message}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / _MAXRSS_PER_MB)


def calls(name, folders):
    """The cost of a call in each folder, from the smallest input up."""
    costs = []
    for folder in folders:
        os.chdir(folder)
        remove(folder / CASES[name].output)
        start, cpu = time.perf_counter(), time.process_time()
        CASES[name].call()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _MAXRSS_PER_MB
        costs.append(Cost(time.perf_counter() - start, time.process_time() - cpu, peak))
    return costs


def remove(path):
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def provide(words, output, folder, data):
    """Make whichever of the inputs that a command names are missing."""
    for path in ((folder / word).resolve() for word in words if word != output):
        if path.exists():
            continue
        if path.name in TEXTS:
            in_new_process(write_text, path, data)
        elif path.name in MAKERS:
            maker = shlex.split(MAKERS[path.name])
            provide(maker, path.name, path.parent, data)
            run(maker, path.parent)
        elif path.name == "treebank.conllu":
            provide(["treebank.draft.conllu"], None, path.parent, data)
            in_new_process(write_as_gold, path, path.with_name("treebank.draft.conllu"))


def growth(costs):
    """The tenfold input's CPU time over the usual one's, each less the fixed cost that the small one shows."""
    if set(costs) != set(SIZES):
        return ""
    small, usual, tenfold = (costs[size].cpu for size in SIZES)
    if usual - small < NOISE:
        return ""
    ratio = (tenfold - small) / (usual - small)
    return f"**{ratio:.0f}, above linear**" if ratio > TOLERATED_GROWTH and tenfold > 20 * NOISE else f"{ratio:.0f}"


def rows(name, sizes, ways, work, data):
    case = CASES[name]
    sizes = [size for size in SIZES if size in sizes] if case.lines else ["small"]
    for size in ["small", *sizes]:
        provide(case.words, case.output, work / size, data)

    def command(size, **environment):
        remove(work / size / case.output)
        return run(case.words, work / size, **environment)

    def row(way, costs, first_run=""):
        lines = " / ".join(f"{line_count(case.lines, size):,}" for size in sizes) if case.lines else ""
        peaks = " / ".join(f"{cost.peak_mb:.0f}" for cost in costs.values())
        return [way, lines, *(costs.get(size, "") for size in SIZES), growth(costs), peaks, first_run]

    first_run = ""
    if "first-run" in ways:
        with tempfile.TemporaryDirectory() as empty:
            first_run = command("small", NUMBA_CACHE_DIR=empty)
    if "cli" in ways:
        command("small")  # Compiles, if need be.
    if "cli" in ways or first_run:
        yield row(f"`{name}`", {size: command(size) for size in sizes if "cli" in ways}, first_run)
    if "python" in ways:
        _, *costs = in_new_process(calls, name, [work / size for size in ["small", *sizes]])
        yield row(f"`{name}` in Python", dict(zip(sizes, costs, strict=True)))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    choices = list(dict.fromkeys(choice for name in CASES for choice in (name.split()[0], name)))
    parser.add_argument("--commands", nargs="+", choices=choices, default=choices, metavar="NAME")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    parser.add_argument("--work", type=Path, help="A folder that keeps the inputs for the next run.")
    options = parser.parse_args()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As the command line does for itself.
    with tempfile.TemporaryDirectory() as scratch:
        work = (options.work or Path(scratch)).resolve()
        for size in SIZES:
            (work / size).mkdir(parents=True, exist_ok=True)
        start_up = min(run(["--help"], work) for _ in range(3))
        print(f"Times are wall (CPU) seconds, with {os.cpu_count()} cores. `annoport --help` takes {start_up}.\n")
        print("| Command | Lines | Small | Usual | Tenfold | Growth | Peak MB | First run |")
        print("|---|--:|--:|--:|--:|--:|--:|--:|")
        for name in CASES:
            if name in options.commands or name.split()[0] in options.commands:
                for cells in rows(name, options.sizes, options.ways, work, options.data.resolve()):
                    print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
