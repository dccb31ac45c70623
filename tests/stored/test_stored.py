"""Files that earlier releases wrote must open whole. If this fails, migrate them as they load: never remake them."""

import ast
import json
import shutil
import sqlite3
from contextlib import closing
from importlib import import_module
from pathlib import Path

import pytest
import safetensors
from stored_results import APPLIED, READ

import annoport
from annoport.annotation import model
from annoport.formats.model_file import read_model

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/results.json"))
PACKAGE = Path(annoport.__file__).parent
# Room for another processor's rounding, which may tip a close decision.
TOLERANCE, LEAST_AGREEMENT = 0.03, 0.95

# The modules with a format version that need no stored file.
NOT_KEPT = {
    "alignment.classifier": "ships with the code",
    "translation.names.transliterator": "ships with the code, or is part of a translator",
    "neural.cache": "a cache",
    "workspace.snapshot": "a cache",
    "workspace.stages": "a cache",
    "query.exports": "written for other programs, and never read",
    "workflows.checking.result": "written for other programs, and never read",
}
# The stored file of each format that is no model file.
OTHER_FILES = {
    "formats.scored_links": "scores.jsonl",
    "runtime.disk_cache": "translations.sqlite",
    "workspace.folder": "project/project.json",
    "workspace.store": "project/corrections.sqlite",
}


def recorded(release):
    return json.loads((release / "results.json").read_text())


@pytest.fixture
def copy(release, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(release, tmp_path / "stored"))
    monkeypatch.setenv("ANNOPORT_CACHE", str(tmp_path / "vectors"))


@pytest.mark.usefixtures("copy")
@pytest.mark.parametrize(
    ("release", "name"),
    [pytest.param(release, name, id=f"{release.name} {name}") for release in RELEASES for name in recorded(release)],
)
def test_a_stored_file_gives_what_it_gave(release, name):
    if "encoder" in name:
        pytest.importorskip("transformers")
    expected, found = recorded(release)[name], (APPLIED | READ)[name]()
    assert expected
    if name in READ:
        assert found == expected
    else:
        pairs = zip(expected, found, strict=True)
        differing = [(old, new) for old, new in pairs if old[0] != new[0] or abs(old[1] - new[1]) > TOLERANCE]
        assert len(differing) <= (1 - LEAST_AGREEMENT) * len(expected), differing


@pytest.mark.usefixtures("copy")
@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_scored_links_keep_their_fields(release):
    annoport.align("new.en.txt", "new.es.txt", model="aligner.annoport", tokenize=True, scores="today.jsonl")
    old, new = (json.loads(Path(name).read_bytes().splitlines()[0]) for name in ("scores.jsonl", "today.jsonl"))
    assert new["version"] > old["version"] or old.keys() <= new.keys()
    assert new["version"] > old["version"] or (old["source"], old["target"]) == (new["source"], new["target"])


def model_files():
    """Each stored model file, with its kind and version."""
    for file in (file for release in RELEASES for file in release.rglob("*.annoport")):
        with safetensors.safe_open(file, "numpy") as opened:
            header = json.loads(opened.metadata()["annoport"])
        yield file, header["kind"], header["version"]


def version_of(file):
    if file.suffix == ".sqlite":
        with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as database:
            return database.execute("PRAGMA user_version").fetchone()[0]
    return json.JSONDecoder().raw_decode(file.read_text("utf-8"))[0]["version"]


def formats_in_the_code():
    """Each module that has a format version, with its versions, and the kinds of model file that it writes."""
    for file in PACKAGE.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
        assigned = [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
        constants = [name for name in assigned if name.endswith("VERSION")]
        calls = [node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) == "write_model"]
        name = ".".join(file.relative_to(PACKAGE).with_suffix("").parts)
        if (constants or calls) and name not in NOT_KEPT:
            names = vars(import_module(f"annoport.{name}"))
            kinds = {tuple(eval(ast.unparse(argument), names) for argument in call.args[1:3]) for call in calls}
            yield name, {names[constant] for constant in constants}, kinds


def test_every_format_and_version_has_a_stored_file():
    stored = {(kind, version) for _, kind, version in model_files()}
    advice = "add it to scripts/make_stored_files.py if it is new, and run that"
    for name, versions, kinds in formats_in_the_code():
        assert kinds or name in OTHER_FILES, f"{name} has a format with no stored file: {advice}"
        assert kinds <= stored, f"{kinds - stored} has no stored file: {advice}"
        if name in OTHER_FILES:
            files = [file for release in RELEASES if (file := release / OTHER_FILES[name]).exists()]
            assert versions <= set(map(version_of, files)), f"{name} has a version with no stored file: {advice}"


def test_every_component_is_in_a_stored_model():
    states = (read_model(file, kind, version, dict) for file, kind, version in model_files() if kind == "annotation")
    assert {name for state in states for name, _ in state["components"]} >= set(model._COMPONENTS)
