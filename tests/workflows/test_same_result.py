"""However a file was saved, commands give the clean file's result."""

import unicodedata
from importlib import resources

import pytest

import annoport

DEMO = resources.files("annoport.workflows") / "demo_text"
SAVINGS = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n").removesuffix("\r\n"),
    "spaces": lambda text: text.replace(" ", "  ").replace("a  ", "a\u2028").replace("o  ", "o \x85") + "\n \n",
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
}


def results(folder, saving):
    folder.mkdir()
    for name in ("en.txt", "es.txt"):
        lines = (DEMO / name).read_text("utf-8").splitlines(keepends=True)[:60]
        (folder / name).write_bytes(saving("".join(lines)).encode())
    annoport.align(folder / "en.txt", folder / "es.txt", folder / "links")
    annoport.annotate("en", folder / "es.txt", folder / "es.conllu")
    corpus = annoport.read(folder / "es.conllu")
    return corpus, {
        "links": (folder / "links").read_text(),
        "sentences": corpus.sentence_offsets.tolist(),
        "trees": (corpus.upos.strings(), corpus.head.tolist(), corpus.deprel.strings()),
        "matches": len(annoport.search(corpus, 'pattern { X [form=re".*á.*"] }')),
    }


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return results(tmp_path_factory.mktemp("same") / "clean", str)


@pytest.mark.parametrize("saving", SAVINGS)
def test_results_are_those_of_the_clean_file(clean, tmp_path, saving):
    corpus, found = results(tmp_path / saving, SAVINGS[saving])
    assert found == clean[1]
    assert found["matches"]
    assert annoport.score("trees", clean[0], corpus)["LAS"].f1 == 1
    form = "NFD" if saving == "decomposed" else "NFC"
    assert corpus.form.strings() == [unicodedata.normalize(form, word) for word in clean[0].form.strings()]
