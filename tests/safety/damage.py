"""Damage the stored model files in every way, and apply each. All must work, or be refused with a message.

The work is done in other processes, so that a crash or a hang is a finding like any other.
"""

import contextlib
import faulthandler
import json
import os
import resource
import shutil
import subprocess
import sys
import traceback
import warnings
import zlib
from collections import Counter
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
PATIENCE = 60  # Seconds.
MEMORY = 3 * 2**30
# Each file, and which of the functions in `stored_results` uses it.
USES = {
    "treebank.annoport": "treebank model",
    "tokenizer.annoport": "tokenizer",
    "delexicalized.annoport": "delexicalized model",
    "induced.annoport": "induced model",
    "encoded.annoport": "encoder model",
    "project/model.annoport": "transferred model",
    "aligner.annoport": "aligner",
    "translator.annoport": "translator",
    "ensemble.annoport": "translator with an ensemble",
    "senses.annoport": "senses",
    "task.annoport": "task",
    "bootstrap/bootstrap.annoport": "bootstrap record",
    "project/sources/1.links.annoport": "project folder",
    "project/cache/corpus.conllu.annoport": "project folder",
    "project/retrained/draft.annoport": "project folder",
}


def latest_release():
    return max((TESTS / "stored").glob("*/results.json"), key=lambda file: file.parent.name.split(".")).parent


def outcomes(release, scratch, files, share=1.0, seed=0, environment=None):
    """How often each outcome came, and a line for each failure. `share` is that of the changes which is tried."""
    counts, failures, done = Counter(), [], 0
    environment = os.environ | {"ANNOPORT_CACHE": str(scratch), "OPENBLAS_NUM_THREADS": "1"} | (environment or {})
    while True:
        shutil.rmtree(folder := scratch / "stored", ignore_errors=True)
        shutil.copytree(release, folder)
        command = [sys.executable, __file__, json.dumps([list(files), share, seed, done])]
        run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
        for line in run.stdout.splitlines():
            case, _, outcome = line.partition("\t")
            outcome = outcome or f"failed: ended with status {run.returncode}: {run.stderr[:300]!r}"
            counts[outcome.partition(":")[0]] += 1
            failures += [f"{case}: {outcome}"] * outcome.startswith("failed")
            done += 1
        if not run.returncode:
            return counts, failures
        if not run.stdout or run.stdout.endswith("\n"):
            raise RuntimeError(f"a file fails even undamaged:\n{run.stderr}")


def _cases(files, share, seed):
    """A part that several models have, such as a classifier, is damaged in the same way only once in each role."""
    from mutations import mutations, stored_state

    seen = set()
    for file in files:
        kind, version, state = stored_state(file)
        for place, name, change in mutations(state):
            role = [state["components"][place[1]][0], *place[2:]] if place[0] == "components" and place[1:] else place
            likeness = repr([role[-3:], name])
            if likeness not in seen and zlib.crc32(f"{seed} {likeness}".encode()) < share * 2**32:
                seen.add(likeness)
                yield file, kind, version, state, place, name, change


def _work(files, share, seed, skipped):
    sys.path += [str(TESTS), str(TESTS / "stored")]
    from mutations import changed
    from stored_results import APPLIED, READ

    from annoport import AnnoportError
    from annoport.formats.model_file import write_model

    warnings.simplefilter("ignore")
    ready = set()
    for file, kind, version, state, place, name, change in list(_cases(files, share, seed))[skipped:]:
        use, original = (APPLIED | READ)[USES[file]], Path(file).read_bytes()
        if file not in ready:
            use()  # Compiles.
            ready.add(file)
        print(f"{file} {list(place)!r} {name}", end="", flush=True)
        write_model(file, kind, version, changed(state, place, change))
        try:
            with _limited():
                use()
            outcome = "worked"
        except AnnoportError:
            outcome = "refused"
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            outcome = f"failed: {error!r:.150} in {Path(frame.filename).name}, {frame.name}"
            if Path(frame.filename).name == "stored_results.py":  # It only got another result than it expects.
                outcome = "worked"
        print(f"\t{outcome}", flush=True)
        Path(file).write_bytes(original)


@contextlib.contextmanager
def _limited():
    limits = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, limits[1]))
    faulthandler.dump_traceback_later(PATIENCE, exit=True)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()
        resource.setrlimit(resource.RLIMIT_DATA, limits)


if __name__ == "__main__":
    _work(*json.loads(sys.argv[1]))
