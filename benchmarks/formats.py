"""Time writing and reading a whole Bible in each text format, and check that it comes back the same.

python benchmarks/formats.py DATA
"""

import re
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import annoport
from annoport.workflows.inputs import Reader


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), f"{time.process_time() - start:.2f}"


def read_back(path, texts):
    columns = "en,de" if len(texts) > 1 else None
    (first, rest), seconds = timed(Reader(columns=columns).read_all, path)
    assert [replace(own, name="") for own in (first, *rest)] == [replace(own, name="") for own in texts], path
    return seconds


def with_strongs_numbers(verse):
    return verse[1] + re.sub(r"\w+", r'\\w \g<0>|strong="H1234"\\w*', verse[2])


def main(data, folder):
    english = annoport.read(data / "bibles/en.tsv.xz")
    both = annoport.convert(english, translations=[data / "bibles/de.tsv.xz"])
    print("| Format | Write | Read |\n|---|---|---|")
    files = [("keyed", "tsv", english), *(("table", own, both) for own in ("tsv", "csv", "jsonl", "tmx", "xlsx"))]
    for kind, extension, content in [*files, ("Bible", "usfm", english)]:
        _, seconds = timed(annoport.write, content, path := folder / f"{kind}.{extension}")
        print(f"| {kind} `.{extension}` | {seconds} | {read_back(path, both if content is both else [english])} |")
    tagged = re.sub(r"(?m)^(\\v \d+ )(.*)", with_strongs_numbers, path.read_text(encoding="utf-8"))
    path.write_text(tagged, encoding="utf-8")
    print(f"| the same with a Strong's number on each word | | {read_back(path, [english])} |")
    annoport.write(annoport.Text(english.keys), folder / "vref.txt")
    annoport.write(english, path := folder / "en.txt")
    print(f"| eBible | | {read_back(path, [english])} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
