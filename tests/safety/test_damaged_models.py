"""A sample of `benchmarks/damaged_models.py`, with the kernels that are compiled already."""

import json
import zlib

import numpy as np
import pytest
import safetensors.numpy
from safety.damage import USES, latest_release, outcomes

from annoport import InputError
from annoport.formats.model_file import read_model, write_model


def test_a_damaged_model_works_or_is_refused(tmp_path):
    counts, failures = outcomes(latest_release(), tmp_path, [file for file in USES if "encoded" not in file], 0.02)
    assert not failures
    assert counts["refused"] > 50 and counts["worked"] > 5


def with_document(path, text):
    document = np.frombuffer(zlib.compress(text), np.uint8)
    array = np.zeros(1, np.uint8)
    header = {"kind": "any", "version": 1, "checksum": zlib.crc32(document, zlib.crc32(array))}
    path.write_bytes(safetensors.numpy.save({"a0": array, "document": document}, {"annoport": json.dumps(header)}))
    return path


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b'{"a": "' + b" " * 10**7 + b'"}', "unpacks to too much"),
        (b"[" * 100_000, "recursion"),
        (b'{"a": "\\ud800"}', "a text is malformed"),
        (b'{"a": {"$array": ["a0"]}, "b": {"$array": ["a0"]}}', "'a0' is missing"),
    ],
    ids=["large", "deep", "half a character", "an array twice"],
)
def test_a_small_file_cannot_ask_for_much(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read_model(with_document(tmp_path / "model", text), "any", 1, dict)


def test_whatever_we_write_is_within_the_limits(tmp_path):
    write_model(tmp_path / "model", "any", 1, state := {"a": " " * 10**7, "b": "\\ud800 \0"})
    assert read_model(tmp_path / "model", "any", 1, dict) == state
