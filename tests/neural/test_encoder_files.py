"""Encoders as people really have them: moved, half downloaded, damaged, or out of the network's reach."""

import json
import shutil
import socket
from dataclasses import replace

import numpy as np
import pytest

import annoport
from annoport import InputError
from annoport.corpus import Corpus
from annoport.neural.encoder import Encoder
from annoport.runtime import Runtime

transformers = pytest.importorskip("transformers")
torch = pytest.importorskip("torch")

COMMIT = "1" * 40


@pytest.fixture
def folder(tiny_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("ANNOPORT_CACHE", "")
    return shutil.copytree(tiny_folder, tmp_path / "encoder")


@pytest.fixture
def snapshot(folder, tmp_path, monkeypatch):
    """The folder as the download of `some/model`, from a hub that is now a closed port."""
    home = tmp_path / "hub" / "models--some--model"
    (home / "refs").mkdir(parents=True)
    (home / "refs" / "main").write_text(COMMIT)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = f"http://127.0.0.1:{closed.getsockname()[1]}"
        template = hub + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", hub)
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(home.parent))
        monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", hub)
        monkeypatch.setattr("time.sleep", lambda _: pytest.fail("it waited to try again"))
        yield shutil.copytree(folder, home / "snapshots" / COMMIT)


def vectors(encoder):
    encoder = encoder if isinstance(encoder, Encoder) else Encoder.open(encoder)
    return encoder.vectors(Corpus.of_words([["ab", "xyz"] * 4, ["c"]]), Runtime(1))


def pickle_weights(folder, **more):
    torch.save(transformers.AutoModel.from_pretrained(folder).state_dict() | more, folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()


def test_with_no_network_nothing_is_waited_for(snapshot, folder):
    assert np.array_equal(vectors("some/model"), vectors(folder))
    (snapshot / "model.safetensors").unlink()
    for name in "some/model", "some/other":
        with pytest.raises(InputError, match="connect once"):
            vectors(name)


def test_a_copied_snapshot_stands_in_for_the_hub(snapshot, folder, tmp_path):
    encoder = Encoder.open("some/model")
    moved = encoder.moved_to(shutil.copytree(snapshot, tmp_path / COMMIT))
    assert moved.revision == COMMIT and np.array_equal(vectors(moved), vectors(encoder))
    with pytest.raises(InputError, match=f"snapshot folder, named {COMMIT}"):
        encoder.moved_to(folder)


def test_pickled_weights_load_and_no_conversion_is_asked_for(snapshot, folder, monkeypatch):
    pickle_weights(snapshot)
    asked = []
    monkeypatch.delenv("DISABLE_SAFETENSORS_CONVERSION", raising=False)
    monkeypatch.setattr("transformers.modeling_utils.auto_conversion", lambda name, **_: asked.append(name))
    assert np.array_equal(vectors("some/model"), vectors(folder)) and not asked


def test_pickled_code_is_not_run_and_damaged_weights_are_named(folder, tmp_path):
    class Code:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    pickle_weights(folder, code=Code())
    with pytest.raises(InputError, match="hold code, which is never run"):
        vectors(folder)
    assert not (tmp_path / "ran").exists()
    (folder / "model.safetensors").write_text("a pointer that git left in place of the file")
    with pytest.raises(InputError, match="download them again"):
        vectors(folder)


def test_weights_that_do_not_work_are_refused(folder):
    model = transformers.AutoModel.from_pretrained(folder)
    model.embeddings.LayerNorm.weight.data = torch.full((32,), torch.nan)
    model.save_pretrained(folder)
    with pytest.raises(InputError, match="not numbers"):
        vectors(folder)
    model.config.vocab_size = 10
    transformers.BertModel(model.config).save_pretrained(folder)
    with pytest.raises(InputError, match="another model's tokenizer"):
        vectors(folder)


def test_settings_for_other_uses_change_nothing(folder):
    expected, config = vectors(folder), folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"return_dict": False, "chunk_size_feed_forward": 7}))
    assert np.array_equal(vectors(folder), expected)


def test_stray_files_are_no_part_of_the_revision(folder):
    encoder = Encoder.open(folder)
    for name in "notes.txt", "._config.json":
        (folder / name).write_text("anything")
    assert np.array_equal(vectors(replace(encoder)), vectors(encoder))
    (folder / "vocab.txt").write_text("anything")
    assert Encoder.open(folder).revision != encoder.revision


def test_names_that_no_path_can_have_get_a_message():
    for name in "~no-such-user/model", "x" * 300:
        with pytest.raises(InputError, match="is not a folder"):
            Encoder.open(name)


def test_a_saved_aligner_finds_a_moved_encoder(folder, tmp_path):
    pair, model = (["ab cd"], ["cd ab"]), tmp_path / "aligner"
    expected = annoport.align(*pair, encoder=folder, save=model, threshold=0.02).links.weight
    moved = folder.rename(tmp_path / "moved")
    with pytest.raises(InputError, match="give its new place"):
        annoport.align(*pair, model=model)
    found = annoport.align(*pair, model=model, encoder=moved, threshold=0.02).links.weight
    assert expected.size and np.array_equal(found, expected)
