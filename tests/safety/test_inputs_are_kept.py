"""Every output of every command is refused if it is one of that command's inputs, or another of its outputs."""

import re
from itertools import combinations, product

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from annoport import InputError
from annoport.cli import app

KNOWLEDGE = (
    "--gold < --word-tags < --labels < --splits < --raw < --usual-numbers < --word-list < --known-links < "
    "--extra < --extra-source < --extra-target <"
)
# `<` is an input file, `</` an input folder, `>` an output, and `>NAME` a folder that gets a file of that name.
COMMANDS = [
    f"transfer < --from < -o >corpus.conllu {KNOWLEDGE}",
    "transfer < --from < -o >project.json",
    "transfer < --from < -o >sources/1.conllu.gz",
    "transfer < --translate-with command:cat -o folder --cache >",
    f"bootstrap < --from < --oracle < --test < -o >curve.tsv {KNOWLEDGE}",
    f"project < --from < --links < -o > {KNOWLEDGE}",
    "project </ --from </ --encoder </ -o >",
    "annotate < < --encoder </ -o >",
    "search < request.req -o >",
    "pair < < -o > --sides > >",
    "align < < --word-list < --known-links < --extra < --extra-source < --extra-target < --encoder </ "
    "-o > --svg > --show 1",
    "align < < -o > --save > --kept > --scores > --lexicon > --svg > --show 1 --tokenize --tokens >",
    "align < < --model < -o >",
    "align < < --via < -o >",
    "symmetrize < < -o >",
    "train < < --raw < --encoder </ -o >",
    "induce < --raw < -o >",
    "valency < -o >",
    "export < --overwrite -o >train.conllu",
    "convert < >",
    "convert </ >",
    "mt train < < --dev < < --target-text < --gazetteer < --entities < -o >",
    "mt train < < --arpa < --phrase-table < -o >",
    "mt translate < < -o >",
    "mt export < --arpa > --phrase-table >",
    "senses train < --annotator < -o >",
    "senses apply < < -o >",
    "verbs features < --corpus < --other < --dictionary < --particles < -o >",
]
WITHOUT_BOTH = {"demo", "review", "score", "check", "verbs classify", "verbs evaluate"}


def test_every_command_is_listed():
    groups = {name: getattr(own, "commands", [""]) for name, own in get_command(app).commands.items()}
    names = {f"{group} {name}".strip() for group, own in groups.items() for name in own}
    assert names - WITHOUT_BOTH == {re.match("[a-z ]+", command)[0].strip() for command in COMMANDS}


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[:40])
def test_no_output_replaces_an_input(command, tmp_path_factory, monkeypatch):
    words = command.split()
    inputs, outputs = ([place for place, word in enumerate(words) if word[0] == mark] for mark in "<>")
    missed = []
    for first, output in (*product(inputs, outputs), *combinations(outputs, 2)):
        monkeypatch.chdir(folder := tmp_path_factory.mktemp("kept"))
        files = {place: folder / str(place) / (words[place][1:].strip("/") or "a.tsv") for place in inputs + outputs}
        for place, file in files.items():
            file.parent.mkdir(parents=True)
            if place in inputs:
                file.write_text("kept")
        files[output].symlink_to(files[first])
        names = [
            word if place not in files else str(files[place]) if len(word) == 1 else str(place)
            for place, word in enumerate(words)
        ]
        error = CliRunner().invoke(app, names).exception
        if not (isinstance(error, InputError) and re.search("an input|input folder|two results", str(error))):
            missed.append(f"{words[first - 1]} and {words[output - 1]}: {error!r}")
        assert all(files[place].read_text() == "kept" for place in inputs)
    assert not missed, "\n".join(missed)
