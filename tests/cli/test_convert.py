import subprocess
import sys
from pathlib import Path

import pytest
from support import run_annoport

import annoport

INPUTS = {
    "a.txt": "It rains.  Doesn't it?\n\n他来了。她走了。\ncafé\u2028noir\n",
    "a.tsv": "GEN 1:1\tIt rains. Yes!\nGEN 1/2\t(No.)\n",
    "a.conll": "Ana\tB-PER\n#\tO\n\nYes\t_\n",
    "a.iob2": "# text = Ana's here.\n1\tAna\tB-PER\n2\t's\tO\n3\there\tO\n4\t.\tO\n\n"
    "# text = zum\n1\tzu\tO\n2\tdem\tO\n",
}


@pytest.fixture
def folder(tmp_path):
    for name, content in INPUTS.items():
        (tmp_path / name).write_text(content, encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize("name", INPUTS)
def test_conllu_output_lacks_nothing_but_annotation(folder, name):
    annoport.convert(folder / name, output := folder / "out.conllu")
    rows = [line.split("\t") for line in output.read_text(encoding="utf-8").split("\n")]
    for row in (row for row in rows if len(row) == 10):
        row[3], row[6], row[7] = ("X", "0", "root") if row[0] == "1" else ("X", "1", "dep")
    output.write_text("\n".join(map("\t".join, rows)), encoding="utf-8")
    command = [Path(sys.executable).with_name("udvalidate"), "--lang", "ud", "--level", "2", output]
    assert "PASSED" in subprocess.run(command, capture_output=True, text=True, check=False).stderr


@pytest.mark.parametrize("name", ["a.tsv", "a.conll"])
def test_a_file_survives_a_trip_through_compressed_conllu(folder, name):
    annoport.convert(folder / name, folder / "b.conllu.xz")
    annoport.convert(folder / "b.conllu.xz", back := folder / f"back-{name}")
    assert back.read_text(encoding="utf-8").rstrip() == INPUTS[name].rstrip()


def test_pipes():
    result = run_annoport("convert", "-", "-", "--tokenized", "--output-format", "conll", stdin="é.b c\n")
    assert (result.returncode, result.stdout, result.stderr) == (0, "é.b\t_\nc\t_\n\n", "")


def test_links_pass_through_with_their_marks(tmp_path):
    (tmp_path / "a.links").write_bytes(b"0-0  1p2\r\n\r\n3?3")
    annoport.convert(tmp_path / "a.links", tmp_path / "b.links.gz")
    assert run_annoport("convert", "b.links.gz", "-", cwd=tmp_path).stdout == "0-0 1?2\n\n3?3\n"
    with pytest.raises(annoport.InputError, match="holds links"):
        annoport.convert(tmp_path / "a.links", tmp_path / "b.conllu")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.txt", "b.conllu"], "absent.txt: no such file"),
        (["a.txt", "a.txt"], "a.txt: is also an input"),
        (["b.tsv", "c.tsv", "a.tsv"], "a.tsv: exists, and may be meant as an input"),
        (["a.txt", "b.links"], "b.links: is named as a file of links"),
        (["a.tsv", "b.txt", "--format", "conllu"], "a.tsv, line 1: expected 10 columns"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(folder, arguments, message):
    result = run_annoport("convert", *arguments, cwd=folder)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert result.stderr.startswith(f"error: {message}")
    assert {file.name: file.read_text(encoding="utf-8") for file in folder.iterdir()} == INPUTS
