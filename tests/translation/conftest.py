from types import SimpleNamespace

import pytest
from toy_language import parallel

import annoport


def written(corpus):
    """Raw lines with a capital and a full stop, as people write them."""
    lines = (" ".join(word.form for word in sentence).replace(" .", ".") for sentence in corpus)
    return [line[0].upper() + line[1:] for line in lines]


@pytest.fixture(scope="session")
def toy_text():
    english, toy = map(written, parallel(900))
    return SimpleNamespace(
        train=(toy[:760], english[:760]), dev=(toy[760:840], english[760:840]), test=(toy[840:], english[840:])
    )


@pytest.fixture(scope="session")
def toy_model(toy_text, tmp_path_factory):
    """The path of a translator from the toy language into English."""
    path = tmp_path_factory.mktemp("translation") / "toy.annoport"
    annoport.mt.train(*toy_text.train, path, dev=toy_text.dev, senses=False, names=False, rounds=1, threads=2)
    return path
