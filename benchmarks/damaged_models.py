"""Damage a model file of every kind in thousands of ways, and apply it with every kernel checking its indices.

    python benchmarks/damaged_models.py SCRATCH [--share 0.2] [--only translator.annoport]

The models are those in `tests/stored`. The checking kernels are compiled into SCRATCH, which takes minutes once.
"""

import argparse
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "safety"))

from damage import USES, latest_release, outcomes


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--only", nargs="+", choices=USES, default=USES)
    parser.add_argument("--share", type=float, default=1.0)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--stored", type=Path, help="another folder from scripts/make_stored_files.py")
    given = parser.parse_args()
    scratch = given.scratch.resolve()
    checking = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(scratch / "kernels")}
    counts, failures = outcomes(
        given.stored or latest_release(), scratch, given.only, given.share, given.seed, checking
    )
    print(*failures, dict(counts), sep="\n")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
