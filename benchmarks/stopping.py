"""How soon each long command ends after Ctrl-C, and whether it leaves anything behind.

    python benchmarks/stopping.py DATA [--only transfer] [--after 1 3 8] [--cold] [--library]

With --cold no kernel is compiled yet, as in a first run. With --library the time is until KeyboardInterrupt reaches
the caller of the function.
"""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

COMMANDS = {
    "transfer": "transfer {data}/bibles/nl.tsv.xz --from {data}/bibles/en.tsv.xz -o out",
    "align": "align {data}/bibles/en.tsv.xz {data}/bibles/nl.tsv.xz -o out",
    "train": "train {data}/treebanks/en_ewt-train.conllu.xz -o out",
    "annotate": "annotate en {data}/bibles/en.tsv.xz -o out.conllu",
    "cluster": "annotate en {data}/bibles/en.tsv.xz -o out.conllu --cluster local",
    "mt": "mt train {data}/bibles/nl.tsv.xz {data}/bibles/en.tsv.xz -o out",
}
UNWATCHED = "import os; from annoport.cli import app; os._exit(app(standalone_mode=False) or 0)"


def cpu_seconds(process):
    parent = psutil.Process(process.pid)
    with suppress(psutil.NoSuchProcess):
        return sum(sum(one.cpu_times()[:2]) for one in (parent, *parent.children(recursive=True)))
    return 0


def interrupted(words, after, cold, library):
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as kernels:
        environment = os.environ | {"TMPDIR": folder} | ({"NUMBA_CACHE_DIR": kernels} if cold else {})
        command = [sys.executable, *(["-c", UNWATCHED] if library else ["-m", "annoport"]), *words]
        with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True) as process:
            while process.poll() is None and cpu_seconds(process) < after:
                time.sleep(0.1)
            if process.poll() is not None:
                return f"had ended with status {process.returncode}"
            workers = psutil.Process(process.pid).children(recursive=True)
            sent = time.monotonic()
            process.send_signal(signal.SIGINT)
            said = process.communicate()[1]
        seconds = time.monotonic() - sent
        litter = [file.name for file in Path(folder).rglob(".*")]
        litter += [one.name() for one in psutil.wait_procs(workers, 1)[1] if one.status() != psutil.STATUS_ZOMBIE]
        return f"{seconds:.2f} s, ending in {said[-9:]!r}, traceback: {'Traceback' in said}, left: {litter}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=COMMANDS, default=COMMANDS)
    parser.add_argument("--after", nargs="+", type=float, default=[0.5, 2, 5, 12], help="CPU seconds of work")
    parser.add_argument("--cold", action="store_true")
    parser.add_argument("--library", action="store_true")
    given = parser.parse_args()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background would pass on ignoring it.
    for name in given.only:
        words = [word.format(data=given.data.resolve()) for word in COMMANDS[name].split()]
        for after in given.after:
            print(f"{name} after {after} s: {interrupted(words, after, given.cold, given.library)}", flush=True)


if __name__ == "__main__":
    main()
