import gzip
import io
import subprocess
import sys
from dataclasses import replace

import pytest
from cluster_support import Killer
from support import bare, run_annoport
from toy_language import parallel

import annoport
from annoport import AnnoportError, InputError
from annoport.formats import render
from annoport.runtime import Runtime
from annoport.workflows.annotate import annotated

_, TOY = parallel(150)
LINES = [" ".join(word.form for word in sentence) for sentence in TOY]
RAW = [
    f"{line} {line.capitalize()}" if number % 7 == 0 else line * (number % 11 > 0) for number, line in enumerate(LINES)
]
WORDS = "".join(render(bare(TOY)))
FILES = {
    "raw.txt": "\n".join([*RAW, "", ""]),
    # The keys give the same ids, in parts far apart.
    "keyed.tsv": "".join(f"A{' /_'[n // 50]}{n % 50}\t{line}\n" for n, line in enumerate(RAW)),
    "no keys.csv": "text\n" + "".join(f'"{line}"\n' for line in LINES),
    "words.conllu": WORDS,
    "some ids.conllu": WORDS + "# sent_id = 3\n" + WORDS,
    "partly tagged.conllu": "".join(render(replace(bare(TOY), upos=TOY.upos))) + WORDS,
    "entities.conll": "".join("".join(f"{word}\tO\n" for word in line.split()) + "\n" for line in LINES),
    "empty.txt": "",
}


@pytest.fixture(scope="module")
def model():
    return annoport.train(TOY)


@pytest.fixture
def small_parts(monkeypatch):
    return lambda words=60: monkeypatch.setattr("annoport.workflows.annotate.PART_WORDS", words)


def streamed(function, *arguments, **options):
    chunks = []
    assert function(*arguments, chunks.extend, **options) is None
    return "".join(chunks)


@pytest.mark.parametrize("name", FILES)
def test_the_bytes_depend_neither_on_parts_nor_on_threads(name, model, small_parts, tmp_path):
    (path := tmp_path / name).write_text(FILES[name])
    expected = "".join(render(annoport.annotate(model, path)))
    for words, threads in (60, 1), (300, 3):
        small_parts(words)
        assert streamed(annoport.annotate, model, path, threads=threads) == expected
        assert streamed(annoport.annotate, model, annoport.read(path), threads=threads) == expected
        assert "".join(render(annoport.annotate(model, path, threads=threads))) == expected


def test_a_corpus_made_in_parts_is_the_one_that_the_model_gives(model, small_parts):
    small_parts()
    corpus = replace(bare(TOY), keys=[f"k{number}" for number in range(len(TOY))], texts=LINES)
    found = annotated(model, corpus, Runtime(2))
    assert (found.keys, found.texts, found.name) == (corpus.keys, LINES, corpus.name)
    assert "".join(render(found)) == "".join(render(model.apply(corpus, Runtime(1))))


def test_a_late_fault_is_told_by_its_line_and_leaves_the_old_output(model, small_parts, tmp_path):
    small_parts()
    (output := tmp_path / "out.conllu").write_text("old")
    (tmp_path / "long.txt").write_text("\n".join([*LINES, "word " * 6000]))
    with pytest.raises(InputError, match="line 151: this sentence has 6000 words"):
        annoport.annotate(model, tmp_path / "long.txt", output, tokenized=True)
    assert output.read_text() == "old"


def test_a_skipped_sentence_keeps_its_place(model, small_parts, tmp_path):
    (path := tmp_path / "bad.conllu").write_text(f"{WORDS}1\tbad\n\n{WORDS}")
    expected = "".join(render(annoport.annotate(model, path, lenient=True)))
    small_parts()
    assert streamed(annoport.annotate, model, path, lenient=True) == expected
    assert "# segment = 1/301\n" in expected
    assert "# segment = 151/301\n" not in expected


def test_the_command_streams_from_standard_input_and_between_compressed_files(model, tmp_path):
    model.save(tmp_path / "model")
    expected = "".join(render(annoport.annotate(model, [*RAW, ""])))
    assert run_annoport("annotate", tmp_path / "model", "-", stdin=FILES["raw.txt"]).stdout == expected
    (tmp_path / "in.txt.gz").write_bytes(gzip.compress(FILES["raw.txt"].encode()))
    annoport.annotate(model, tmp_path / "in.txt.gz", tmp_path / "out.conllu.gz")
    assert gzip.decompress((tmp_path / "out.conllu.gz").read_bytes()).decode() == expected


def test_workers_annotate_as_threads_do_though_one_is_killed(model, small_parts, client, tmp_path):
    (path := tmp_path / "words.conllu").write_text(WORDS * 2)
    expected, killer = streamed(annoport.annotate, model, path), Killer(client, "Annotating")
    small_parts(100)
    assert streamed(annoport.annotate, model, path, cluster=client, progress=killer) == expected
    assert not killer.victims


@pytest.mark.parametrize("output", [[].append, io.StringIO()])
def test_an_output_that_would_take_no_text_is_refused(model, output):
    with pytest.raises(AnnoportError, match="writelines"):
        annoport.annotate(model, LINES, output)


def test_the_file_behind_standard_input_is_not_overwritten(tmp_path):
    (file := tmp_path / "news.txt").write_text("It rains.\n")
    with file.open() as stdin:
        command = [sys.executable, "-m", "annoport", "annotate", "en", "-", "-o", file]
        run = subprocess.run(command, stdin=stdin, capture_output=True, text=True, check=False)
    assert "is also an input" in run.stderr and file.read_text() == "It rains.\n"


def test_progress_must_be_a_listener(model):
    with pytest.raises(AnnoportError, match="subclass"):
        annoport.annotate(model, LINES, progress=True)
