"""Feed damaged files to every parser. Anything but a result or an `AnnoportError` is a fault, as is a slow answer.

    python benchmarks/fuzz.py [--seconds 300] [--seed 0] [--only NAME] [--keep FOLDER]

Each parser starts from the samples in `fuzz_targets.py`. A mutant that draws a new kind of answer becomes a sample too.
The exit status is 1 if there was a fault. It needs POSIX, for its timer and its cap on memory.
"""

import argparse
import random
import re
import resource
import signal
import sys
import tempfile
import time
import traceback
import warnings
from pathlib import Path

from fuzz_targets import TARGETS

from annoport import AnnoportError

MEMORY, PATIENCE, LONGEST, MOST_SAMPLES = 2_000_000 * 1024, 5, 100_000, 300
PIECES = [
    *"\t\n\r \"'#|_-.,;:=\\/<>&[]{}()*?^$%@~!0123456789",
    *"\0\x0b\x1c\x85\xa0\xad\u0301\u200b\u200d\u2028\ufeff\u3000²٣ßİ中𐐷",
    *("\n\n", "\r\n", "|||", '""', "-1", "1.1", "1-2", "nan", "inf", "1e999", "2147483648", "9" * 9, "9" * 5000),
    *("\\ud800", "&#0;", "&#xD800;", "null", "true", "[]", "{}"),
]
PIECES = [piece.encode() for piece in PIECES] + [b"\xff", b"\xc3", b"\xed\xa0\x80"]
UNITS = re.compile(rb"[^\n]*\n?"), re.compile(rb"[\w\x80-\xff]+|.", re.DOTALL), re.compile(rb".", re.DOTALL)


class Hang(BaseException):
    pass


def mutated(data, others, rng):
    """Change a few lines, words or bytes."""
    for _ in range(rng.choice([1, 1, 2, 3, 6])):
        unit = rng.choice(UNITS)
        parts = unit.findall(data) or [b""]
        start = rng.randrange(len(parts))
        stop = start + rng.choice([0, 1, 1, 2, 5])
        own, choice = b"".join(parts[start:stop]), rng.random()
        if choice < 0.4:
            parts[start:stop] = [rng.choice(PIECES)]
        elif choice < 0.65:
            parts[start:stop] = [rng.choice(unit.findall(rng.choice(others)) or [b""])]
        elif choice < 0.8:
            del parts[start:stop]
        elif choice < 0.925:
            parts[start:stop] = [own * rng.choice([2, 3, 12])]
        elif choice < 0.93:  # Long repeats find work that is more than linear, and deep nesting.
            parts[start:stop] = [own * (LONGEST // max(len(own), 2))]
            return b"".join(parts)
        elif choice < 0.97:
            parts = [rng.choice(PIECES) if part == own else part for part in parts] if len(parts) < 999 else parts
        else:
            del parts[start:]
        data = b"".join(parts)[:LONGEST]
    return data


def answer(target, data, folder):
    """The kind of answer, and the traceback if it is a fault."""
    signal.setitimer(signal.ITIMER_PROF, PATIENCE)
    try:
        target.run(target.save(data, folder))
    except AnnoportError as error:
        str(error).encode()
        return re.sub(r"'.*'|\".*\"|\d+", "", getattr(error, "problem", str(error)))[:40], None
    except (Exception, Hang) as error:
        place = traceback.extract_tb(error.__traceback__)[-1 - isinstance(error, Hang)]
        return f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}", traceback.format_exc(-6)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return "read", None


def fuzz(name, seconds, seed, folder, keep):
    target, rng = TARGETS[name], random.Random(f"{seed} {name}")
    samples = [sample.encode() for sample in target.samples]
    for sample in samples:
        target.run(target.save(sample, folder))
    kinds, cases, read, faults, deadline = set(), 0, 0, 0, time.process_time() + seconds
    while time.process_time() < deadline:
        data = mutated(rng.choice(samples[: rng.choice([len(target.samples), None])]), samples, rng)
        kind, fault = answer(target, data, folder)
        cases, read = cases + 1, read + (kind == "read")
        if fault and kind not in kinds:
            faults += 1
            print(f"{name}: {kind} on {data[:300]!r}\n{fault[-1500:]}", file=sys.stderr)
            if keep:
                keep.mkdir(parents=True, exist_ok=True)
                (keep / f"{name}-{faults}").write_bytes(data)
        elif not fault and len(data) < 2000 and len(samples) < MOST_SAMPLES and (kind not in kinds or not cases % 50):
            samples.append(data)
        kinds.add(kind)
    return cases, read, faults


def hang(*_):
    raise Hang


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=300, help="of CPU time, shared among the parsers")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", action="append", choices=TARGETS)
    parser.add_argument("--keep", type=Path, help="a folder for the inputs that cause faults")
    options = parser.parse_args()
    names, totals = options.only or list(TARGETS), []
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, resource.getrlimit(resource.RLIMIT_AS)[1]))
    signal.signal(signal.SIGPROF, hang)
    warnings.simplefilter("error")  # A warning would reach the user's terminal.
    print("| Parser | Inputs | Read | Faults |\n|---|---|---|---|")
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            totals.append(fuzz(name, options.seconds / len(names), options.seed, Path(folder), options.keep))
        print("| {} | {:,} | {:,} | {} |".format(name, *totals[-1]), flush=True)
    print("| all | {:,} | {:,} | {} |".format(*map(sum, zip(*totals, strict=True))))
    sys.exit(any(faults for *_, faults in totals))


if __name__ == "__main__":
    main()
