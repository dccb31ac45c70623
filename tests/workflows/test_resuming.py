from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from toy_language import parallel

import annoport
from annoport.workspace.stages import Stages, fingerprint

ENGLISH, TARGET = ([sentence.text for sentence in side] for side in parallel(150))
LAYERS = ["tree", "feats", "entities", "lemma", "arguments"]


class Watch(annoport.Progress):
    """Presses Ctrl-C when a stage begins."""

    def __init__(self, stop_at=None):
        self.stop_at, self.stages, self.notes = stop_at, [], []

    def start(self, stage, total):
        if self.stop_at and stage.startswith(self.stop_at):
            raise KeyboardInterrupt
        self.stages.append(stage)

    def note(self, message):
        self.notes.append(message)


def run(folder, watch=None, target=TARGET, **options):
    annoport.transfer(target, [ENGLISH], folder, layers=LAYERS, progress=watch, **options)
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def interrupt(folder, stage):
    with pytest.raises(KeyboardInterrupt):
        run(folder, Watch(stage))


@pytest.fixture(scope="module")
def uninterrupted(tmp_path_factory):
    return run(tmp_path_factory.mktemp("whole"))


@pytest.mark.parametrize(
    ("stage", "finished"),
    [
        ("Learning word classes", "Annotating"),
        ("Learning trees", "Learning tags"),
        ("Writing", ("Learning", "Aligning", "Annotating")),
    ],
)
def test_a_resumed_run_skips_finished_stages_and_gives_the_same_bytes(tmp_path, uninterrupted, stage, finished):
    interrupt(tmp_path, stage)
    assert run(tmp_path, watch := Watch()) == uninterrupted
    assert not [name for name in watch.stages if name.startswith(finished)]
    assert any("Resumed" in note for note in watch.notes)
    assert not (tmp_path / "stages").exists()


@pytest.mark.parametrize("change", [{"seed": 3}, {"target": [*TARGET[:-1], TARGET[0]]}, {"induced_tags": 12}])
def test_changed_inputs_and_options_are_noticed(tmp_path, change):
    interrupt(tmp_path / "resumed", "Writing")
    assert run(tmp_path / "resumed", watch := Watch(), **change) == run(tmp_path / "fresh", **change)
    assert any("changed" in note for note in watch.notes)
    assert "Annotating" not in watch.stages  # The source is as it was.


def test_damaged_stages_are_made_again(tmp_path, uninterrupted):
    interrupt(tmp_path, "Writing")
    for file in (tmp_path / "stages").iterdir():
        file.write_bytes(file.read_bytes()[:-9])
    assert run(tmp_path) == uninterrupted


def test_fingerprints_follow_content():
    @dataclass
    class Box:
        content: object

    def values(last):
        return Box([np.array([1, last]), {"b", "a"}, Path("x"), range(2)])

    assert fingerprint(values(2)) == fingerprint(values(2))
    assert fingerprint(values(2)) != fingerprint(values(3))
    assert fingerprint(np.zeros((2, 1))) != fingerprint(np.zeros(2))


def test_clearing_spares_the_users_files(tmp_path):
    (stages := Stages.within(tmp_path, Watch())).keep("ours", lambda: 1)
    (tmp_path / "stages/first.stage").write_text("mine")
    stages.clear()
    assert [file.name for file in (tmp_path / "stages").iterdir()] == ["first.stage"]
