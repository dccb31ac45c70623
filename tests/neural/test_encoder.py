import json
import shutil
import subprocess
import sys
import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from support import run_annoport

from annoport import AnnoportError, InputError
from annoport.corpus import Corpus
from annoport.neural import cache
from annoport.neural.encoder import Encoder
from annoport.runtime import Runtime

SENTENCES = [["The", "unbelievably", "old", "café", "closed", "."], ["Rain", "!"], ["A", "dog", "barked", "twice"]]


def vectors(encoder, sentences, threads=1):
    return encoder.vectors(Corpus.of_words(sentences), Runtime(threads))


def test_a_word_is_the_mean_of_its_subwords_in_the_whole_model(small):
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model, expected = AutoTokenizer.from_pretrained(small.name), AutoModel.from_pretrained(small.name), []
    for words in SENTENCES:
        inputs = tokenizer(words, is_split_into_words=True, return_tensors="pt")
        states = model(**inputs, output_hidden_states=True).hidden_states
        chosen = torch.stack([states[layer][0] for layer in small.layers], 1).detach().numpy()
        expected += [chosen[np.array(inputs.word_ids()) == word].mean(0) for word in range(len(words))]
    found, expected = vectors(small, SENTENCES).astype(np.float32), np.array(expected)
    cosines = (found * expected).sum(2) / np.linalg.norm(found, axis=2) / np.linalg.norm(expected, axis=2)
    assert small.layers == [2, 4] and cosines.min() > 0.99


def test_vectors_depend_on_neither_threads_nor_composition(small, monkeypatch):
    monkeypatch.setenv("ANNOPORT_CACHE", "")
    many = [[*SENTENCES[n % 3], str(n)] for n in range(200)]
    decomposed = [[unicodedata.normalize("NFD", word) for word in words] for words in many]
    assert np.array_equal(vectors(small, many), vectors(small, decomposed, threads=3))


def test_a_sentence_does_not_depend_on_its_companions_and_so_not_on_the_cache(small, monkeypatch):
    if pytest.importorskip("torch").backends.cpu.get_cpu_capability() != "AVX2":
        pytest.skip("other processors may sum in other orders")
    monkeypatch.setenv("ANNOPORT_CACHE", "")
    words = [word for sentence in SENTENCES for word in sentence] * 4
    sentences = [words[length % 5 :][:length] for length in (*range(1, 18), 25, 40)]
    assert np.array_equal(vectors(small, sentences), np.concatenate([vectors(small, [one]) for one in sentences]))


def test_odd_words_get_one_vector_each(small):
    odd = ["\u200b", "[SEP]", "a-" * 900, "New York", "_", "𒀀"]
    found = vectors(small, [odd, [], ["x"]])
    assert found.shape == (7, 2, 384) and np.isfinite(found).all()
    assert small._transformer.tokenizer.sep_token_id not in small._transformer.split([odd])[0][0]


def test_windows_keep_each_subword_once_and_away_from_their_edges(tiny_folder):
    encoder = Encoder.open(tiny_folder)
    transformer = encoder.load(integers=False)
    for length in range(1, 150):
        windows = transformer.windows([list(range(length))])
        assert [subword for window in windows for subword in window.subwords[window.kept]] == list(range(length))
        assert all(len(window.subwords) == min(length, 32) for window in windows)
        assert all(window.kept.start >= 4 for window in windows[1:])
    assert vectors(encoder, [["abc"] * 500]).shape == (500, 2, 32)


def test_cached_sentences_need_no_model(small):
    first, again = vectors(small, SENTENCES), Encoder.open(small.name)
    assert np.array_equal(vectors(again, SENTENCES[::-1])[:4], first[-4:])
    assert "_transformer" not in vars(again)
    other_layers = replace(small, layers=[1, 4])
    assert not np.array_equal(vectors(other_layers, SENTENCES), first)


def test_a_damaged_cache_is_made_again(tiny_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("ANNOPORT_CACHE", str(tmp_path))
    (tmp_path / "vectors-1.sqlite").write_text("not a database" * 100)
    expected = vectors(Encoder.open(tiny_folder), SENTENCES)
    assert np.array_equal(vectors(again := Encoder.open(tiny_folder), SENTENCES), expected)
    assert "_transformer" not in vars(again)


def test_a_cache_folder_that_cannot_be_made_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    for folder in tmp_path / "file", "~no-such-user/cache":
        monkeypatch.setenv("ANNOPORT_CACHE", str(folder))
        with pytest.raises(InputError, match="; set ANNOPORT_CACHE"):
            cache.vector_cache().find([b"a"])


def test_half_a_character_is_read_as_an_unknown_one(tiny_folder):
    encoder = Encoder.open(tiny_folder)
    assert np.array_equal(vectors(encoder, [["a\ud800b", "c"]]), vectors(encoder, [["a\ufffdb", "c"]]))


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(AnnoportError, match=r"pip install 'annoport\[neural\]'"):
        Encoder.open("any")


def test_a_name_that_leads_nowhere_says_what_to_do(tmp_path, monkeypatch):
    pytest.importorskip("transformers")
    for name, problem in (tmp_path / "gone", "is not a folder"), (tmp_path, "has no config.json"), (" ", "empty name"):
        with pytest.raises(InputError, match=problem):
            Encoder.open(name)
    with pytest.raises(InputError, match="check the name"):
        Encoder.open("no/such/model")

    (tmp_path / "pairs.txt").write_text("a ||| b\n")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    run = run_annoport("align", tmp_path / "pairs.txt", "--encoder", "some/model")
    assert run.returncode == 1 and "connect once to download it" in " ".join(run.stderr.split())


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"model_type": "own", "auto_map": {"AutoConfig": "own.A", "AutoModel": "own.B"}}, "no code of its own"),
        ({"num_hidden_layers": 9}, "has no weights for"),
    ],
)
def test_code_is_not_run_and_missing_weights_are_not_made_up(tiny_folder, tmp_path, change, problem):
    folder = shutil.copytree(tiny_folder, tmp_path / "model")
    (folder / "config.json").write_text(json.dumps(json.loads((folder / "config.json").read_text()) | change))
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(InputError, match=problem):
        vectors(Encoder.open(folder), SENTENCES)
    assert not (tmp_path / "ran").exists()


def test_torch_is_not_imported_without_an_encoder():
    code = "import annoport, sys; annoport.align, annoport.transfer, annoport.train, annoport.annotate; "
    code += "sys.exit(bool({'torch', 'transformers', 'huggingface_hub'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
