import pytest

from annoport.neural.encoder import Encoder


@pytest.fixture(scope="session")
def vector_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("vectors")


@pytest.fixture(autouse=True)
def private_cache(vector_cache, monkeypatch):
    monkeypatch.setenv("ANNOPORT_CACHE", str(vector_cache))


@pytest.fixture(scope="session")
def small():
    """A real encoder of English, of 90 MB."""
    pytest.importorskip("transformers")
    return Encoder.open("sentence-transformers/all-MiniLM-L6-v2")


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    """An untrained encoder of letters, which reads 32 at a time."""
    transformers = pytest.importorskip("transformers")
    folder, letters = tmp_path_factory.mktemp("tiny"), "abcdefghijklmnopqrstuvwxyz."
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    transformers.BertTokenizer({piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
    transformers.set_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 32}
    config = transformers.BertConfig(vocab_size=len(pieces), max_position_embeddings=36, **sizes)
    transformers.BertModel(config).save_pretrained(folder)
    return folder
