import pickle

import numpy as np
import pytest
import safetensors.numpy

from annoport import InputError
from annoport.formats.model_file import read_model, require, write_model

STATE = {
    "labels": ["é", "_"],
    "layers": [{"weights": np.arange(12, dtype=np.float32).reshape(3, 4).T}],
    "n": np.int64(3),
}


@pytest.fixture
def path(tmp_path):
    write_model(tmp_path / "model", "annotation", 2, STATE)
    return tmp_path / "model"


def load(path, kind="annotation", version=2):
    return read_model(path, kind, version, lambda state: state)


def test_a_state_is_read_back_and_always_gives_the_same_bytes(path):
    np.testing.assert_equal(load(path), STATE)
    assert load(path)["layers"][0]["weights"].dtype == np.float32
    write_model(again := path.with_name("again"), "annotation", 2, load(path))
    assert again.read_bytes() == path.read_bytes()


def test_every_truncation_is_refused(path):
    data = path.read_bytes()
    for length in range(len(data)):
        path.write_bytes(data[:length])
        with pytest.raises(InputError, match="damaged"):
            load(path)


def test_every_flipped_byte_is_refused(path):
    data = path.read_bytes()
    for position in range(len(data)):
        path.write_bytes(data[:position] + bytes([data[position] ^ 0x04]) + data[position + 1 :])
        with pytest.raises(InputError):
            load(path)


@pytest.mark.parametrize(
    "data", [pickle.dumps(STATE), b"1\ta\n" * 9, safetensors.numpy.save({"a": np.ones(2)})], ids=len
)
def test_a_foreign_file_is_refused(path, data):
    path.write_bytes(data)
    with pytest.raises(InputError, match="not an annoport model"):
        load(path)


def test_a_newer_other_or_missing_model_is_named_as_such(path):
    with pytest.raises(InputError, match="version 2, from a newer annoport"):
        load(path, version=1)
    with pytest.raises(InputError, match="holds a model for annotation"):
        load(path, kind="alignment")
    with pytest.raises(InputError, match="no such model file"):
        load(path.parent)


def test_a_failed_check_is_reported_as_damage(path):
    with pytest.raises(InputError, match=r"damaged \(too few labels\)"):
        read_model(path, "annotation", 2, lambda state: require(len(state["labels"]) > 2, "too few labels"))


def test_a_mapped_file_reads_the_same_and_is_never_written(path):
    state = STATE | {"more": [np.array([True]), np.ones(3, np.float16), np.zeros((1, 2), np.uint8), np.arange(3)]}
    write_model(path, "annotation", 2, state)
    data, mapped = path.read_bytes(), read_model(path, "annotation", 2, lambda state: state, mapped=True)
    np.testing.assert_equal(mapped, state)
    assert [array.dtype for array in mapped["more"]] == [array.dtype for array in state["more"]]
    mapped["more"][3][0] = 9
    assert path.read_bytes() == data
    for position in range(len(data)):
        path.with_name(str(position)).write_bytes(
            data[:position] + bytes([data[position] ^ 0x04]) + data[position + 1 :]
        )
        with pytest.raises(InputError):
            read_model(path.with_name(str(position)), "annotation", 2, lambda state: state, mapped=True)
