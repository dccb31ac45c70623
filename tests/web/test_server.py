import os
import signal
import socket

import httpx
import pytest
from fastapi.testclient import TestClient
from review_support import serving, toy_folder
from support import run_annoport

from annoport.web import accounts
from annoport.web.app import create_app
from annoport.web.guard import MAX_BODY
from annoport.web.views import LAYERS
from annoport.workflows.reviewing import Review
from annoport.workspace import read_folder

FIRST = {"place": [0, 0]}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with Review(toy_folder(tmp_path_factory.mktemp("server"))) as review:
        yield TestClient(create_app(review, lambda client: True), base_url="http://127.0.0.1:8470")


def save(client, edit):
    revision = client.post("/api/sentence", json=FIRST).json()["revision"]
    return client.post("/api/edit", json=FIRST | {"revision": revision, "edit": edit})


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://127.0.0.1:8470", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "other.example:8470"}, 403),
        ({"Host": "127.0.0.1.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:9000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Content-Type": "text/plain"}, 415),
        ({"Content-Length": str(MAX_BODY + 1)}, 413),
    ],
)
def test_only_the_page_itself_is_answered(client, headers, status):
    answer = client.post("/api/sentence", json=FIRST, headers=headers)
    assert answer.status_code == status
    assert answer.headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")


@pytest.mark.parametrize(
    ("edit", "problem"),
    [
        ({"kind": "label", "word": 0, "layer": "upos", "value": "X"}, "no word 0"),
        ({"kind": "label", "word": 1, "layer": "form", "value": "X"}, "layer"),
        ({"kind": "attach", "word": 1, "head": 99}, "no word 99"),
        ({"kind": "entity", "word": 1, "last": 10**12, "type": "PER"}, "no word"),
        ({"kind": "entity", "word": 1, "last": 1, "type": "A|B=c"}, "cannot be an entity type"),
        ({"kind": "link", "word": 1, "source": "fr", "position": 0, "linked": True}, "called 'fr'"),
        ({"kind": "split word", "word": 1, "parts": ["a", " "]}, "parts"),
        ({"kind": "paint"}, "paint"),
    ],
)
def test_a_bad_edit_is_explained(client, edit, problem):
    answer = save(client, edit)
    assert answer.status_code == 422
    assert problem in answer.json()["error"]


@pytest.mark.parametrize("layer", LAYERS)
def test_every_layer_can_be_explained(client, layer):
    assert client.post("/api/why", json=FIRST | {"word": 1, "layer": layer}).json()["counterparts"]


def test_sentences_are_found_by_name(client):
    assert client.post("/api/find", json={"name": " 7"}).json() == [6, 0]
    assert "No sentence is called" in client.post("/api/find", json={"name": "700"}).json()["error"]
    assert client.post("/api/sentence", json={"place": [700, 0]}).status_code == 422


def test_an_export_of_no_accepted_sentences_is_refused(client):
    answer = client.get("/api/export?accepted=true")
    assert answer.status_code == 422
    assert "has no accepted sentences" in answer.json()["error"]


def test_the_preview_of_a_head_shows_each_new_head(client):
    likeness = save(client, {"kind": "attach", "word": 4, "head": 5}).json()["likeness"]
    lines = client.post("/api/like", json={"likeness": likeness}).json()["lines"]
    assert lines
    assert [line["head"] for line in lines] == [line["right"].split()[0] for line in lines]


def test_an_exported_table_has_no_formula(client):
    save(client, {"kind": "label", "word": 1, "layer": "lemma", "value": "=1+1"})
    asked = {"request": 'pattern { X [lemma="=1+1"] }', "keys": "X.lemma", "format": "tsv", "counts": True}
    assert client.post("/api/search/export", json=asked).text.splitlines()[1] == "'=1+1\t1"


def test_an_acknowledged_edit_survives_a_kill(tmp_path):
    folder = toy_folder(tmp_path)
    with serving(folder) as (process, address), httpx.Client(base_url=address, trust_env=False) as client:
        assert address.startswith("http://127.0.0.1:")
        assert save(client, {"kind": "label", "word": 1, "layer": "lemma", "value": "kept"}).is_success
        process.kill()
    assert read_folder(folder).corpus[0][0].lemma == "kept"
    with serving(folder) as (process, address), httpx.Client(base_url=address, trust_env=False) as client:
        assert client.post("/api/sentence", json=FIRST).json()["words"][0]["decided"] == ["lemma"]
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0


def test_another_account_is_refused(tmp_path):
    with Review(toy_folder(tmp_path)) as review:
        stranger = TestClient(create_app(review, lambda client: False), base_url="http://127.0.0.1:8470")
        for answer in stranger.post("/api/sentence", json=FIRST), stranger.get("/api/export"):
            assert answer.status_code == 403
            assert "--any-account" in answer.json()["error"]


@pytest.mark.skipif(not os.path.exists("/proc/net/tcp"), reason="needs Linux")  # noqa: PTH110
@pytest.mark.parametrize(
    ("ours", "closes", "any_account", "admitted"),
    [(True, False, False, True), (False, False, False, False), (True, True, False, False), (False, False, True, True)],
)
def test_a_connection_is_admitted_by_its_owner(monkeypatch, ours, closes, any_account, admitted):
    if not ours:
        monkeypatch.setattr(os, "geteuid", lambda: -1)
        monkeypatch.setattr(accounts, "_ROOT", -1)
    listener = accounts.Listener(socket.create_server(("127.0.0.1", 0)), any_account=any_account)
    with listener, socket.create_connection(listener.getsockname()) as client:
        if closes:
            client.close()
        connection, address = listener.accept()
        connection.close()
        assert listener.admits(address) == admitted


def test_a_busy_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        run = run_annoport("review", toy_folder(tmp_path), "--port", busy.getsockname()[1], "--no-browser")
    assert run.returncode == 1
    assert "choose another with --port" in run.stderr
