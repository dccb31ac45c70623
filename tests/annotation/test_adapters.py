import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from support import parse_conllu

from annoport import AnnoportError, Corpus, Text
from annoport.annotation.adapters import load_adapter
from annoport.corpus import Column
from annoport.formats import render
from annoport.formats.segments import with_sentence_comments
from annoport.runtime import Runtime

TREEBANK = """\
1 Ana Ana PROPN _ _ 2 nsubj _ NER=B-PER
2 va ir VERB _ Mood=Ind 0 root _ NER=O
3-4 al _ _ _ _ _ _ _ _
3 a a ADP _ _ 5 case _ NER=O
4 el el DET _ _ 5 det _ NER=O
5 molino molino NOUN _ _ 2 obl _ SpaceAfter=No|NER=O
6 . . PUNCT _ _ 2 punct _ NER=O

1 Luis Luis PROPN _ _ 3 nsubj _ NER=B-PER
2 Gil Gil PROPN _ _ 1 flat _ NER=I-PER
3 canta cantar VERB _ Mood=Ind 0 root _ SpaceAfter=No|NER=O
4 . . PUNCT _ _ 3 punct _ NER=O

""".replace(" ", "\t")
GOLD = parse_conllu(TREEBANK)
WORDS = Corpus.of_words([[word.form for word in sentence] for sentence in GOLD])


@pytest.fixture(scope="module")
def udpipe(tmp_path_factory):
    library = pytest.importorskip("ufal.udpipe")
    reader, sentences = library.InputFormat.newConlluInputFormat(), library.Sentences()
    reader.setText(TREEBANK * 20)
    while reader.nextSentence(sentence := library.Sentence()):
        sentences.append(sentence)
    tokenizer = "epochs=2;dimension=16;segment_size=20;batch_size=5;learning_rate=0.02"
    options = tokenizer, "iterations=3", "iterations=5;hidden_layer=20;structured_interval=0"
    model = library.Trainer.train("morphodita_parsito", sentences, library.Sentences(), *options)
    path = tmp_path_factory.mktemp("udpipe") / "tiny.udpipe"
    path.write_bytes(model)
    return load_adapter(f"udpipe:{path}")


@pytest.fixture(scope="module")
def spacy(tmp_path_factory):
    library = pytest.importorskip("spacy")
    library.util.fix_random_seed(0)
    pipeline = library.blank("xx")
    pipeline.add_pipe("morphologizer")
    pipeline.add_pipe("parser", config={"min_action_freq": 1})
    pipeline.add_pipe("ner")
    examples = []
    for part in (GOLD.take_sentences(np.array(order)) for order in ([0], [1], [0, 1], [1, 1], [1, 0])):
        annotation = {
            "pos": part.upos.strings(),
            "morphs": [feats.strip("_") for feats in part.feats.strings()],
            "heads": np.where(part.head > 0, part.head_words(), np.arange(part.word_count)).tolist(),
            "deps": [relation.replace("root", "ROOT") for relation in part.deprel.strings()],
            "ents": part.attribute("NER").strings(),
        }
        bare, gold = (library.tokens.Doc(pipeline.vocab, part.form.strings(), **own) for own in ({}, annotation))
        examples.append(library.training.Example(bare, gold))
    optimizer = pipeline.initialize(lambda: examples)
    for _ in range(25):
        pipeline.update(examples, sgd=optimizer)
    pipeline.to_disk(folder := tmp_path_factory.mktemp("spacy"))
    return load_adapter(f"spacy:{folder}")


@pytest.fixture(params=["udpipe", "spacy"])
def adapter(request):
    return request.getfixturevalue(request.param)


def test_given_words_are_annotated_and_marked(adapter):
    corpus = adapter.annotate(WORDS, Runtime())
    assert corpus.head.tolist() == GOLD.head.tolist()
    for layer in ("form", "upos", "feats", "deprel"):
        assert getattr(corpus, layer).strings() == getattr(GOLD, layer).strings()
    for mark in ("UposConf", "FeatsConf", "HeadConf", "DeprelConf"):
        assert set(corpus.attribute(mark).strings()) == {"0.90"}


def test_raw_segments_survive(adapter):
    text = Text(["Luis Gil canta.  Luis Gil canta.", " ", "Ana va al molino.", ""], list("abcd"))
    corpus = adapter.annotate(text, Runtime())
    assert (corpus.keys, corpus.texts) == (text.keys, text.segments)
    assert corpus.segment_offsets.tolist() == [0, 2, 2, 3, 3]
    assert [sentence.text for sentence in corpus] == ["Luis Gil canta.", "Luis Gil canta.", "Ana va al molino."]
    assert [word.head for word in corpus[1]] == [3, 1, 0, 3]
    assert parse_conllu("".join(render(with_sentence_comments(corpus)))).keys == ["a", "c"]
    assert len(adapter.annotate(Text([]), Runtime())) == 0


def test_a_given_sentence_gets_one_root_even_if_the_tool_sees_two(adapter):
    corpus = adapter.annotate(Corpus.of_words([WORDS.form.strings()]), Runtime())
    assert (corpus.head == 0).sum() == corpus.deprel.isin("root").sum() == 1
    assert corpus.head.min() == 0


def test_only_gaps_are_filled(adapter):
    heads = np.full(10, -1, np.int32)
    heads[[5, 7]] = 5, 0  # The first fits the tool's tree. The second would make a second root.
    corpus = adapter.annotate(replace(WORDS, head=heads, upos=Column.encode(["X", *"_" * 9])), Runtime())
    assert corpus.head.tolist() == [2, 0, 5, 5, 2, 5, -1, 0, -1, -1]
    assert corpus.deprel.strings()[4:] == ["obl", "dep", "_", "_", "_", "_"]
    assert (corpus[0][0].upos, corpus[0][1].upos) == ("X", "VERB")
    assert "UposConf" not in corpus[0][0].misc
    assert "HeadConf" not in corpus[0][5].misc


def test_a_cycle_is_never_completed(udpipe):
    heads = np.full(10, -1, np.int32)
    heads[6] = 2
    assert udpipe.annotate(replace(WORDS, head=heads), Runtime()).head.tolist()[6:] == [2, -1, -1, -1]


def test_udpipe_gives_multiword_tokens_and_lemmas(udpipe):
    sentence = udpipe.annotate(Text(["Ana va al molino."]), Runtime())[0]
    assert [word.lemma for word in sentence] == ["Ana", "ir", "a", "el", "molino", "."]
    assert sentence.tokens()[2] == ("al", 3, 4, True)


def test_spacy_gives_entities_that_fit_the_given_ones(spacy):
    assert spacy.annotate(WORDS, Runtime()).attribute("NER").strings() == GOLD.attribute("NER").strings()
    partly = WORDS.with_attributes({"NER": Column.encode(list("______O___"))})
    assert spacy.annotate(partly, Runtime()).attribute("NER").strings()[6:8] == ["O", "B-PER"]


class StanzaStandIn:
    """Has the part of the interface of Stanza's Pipeline that we use."""

    def __init__(self, language, *, download_method, logging_level, tokenize_pretokenized):
        assert download_method is None
        if language != "es":
            raise FileNotFoundError("no such model")
        self.tokenized = tokenize_pretokenized

    def __call__(self, sentences, processors):
        assert self.tokenized
        return self.document([[(form, [form], None) for form in forms] for forms in sentences])

    def bulk_process(self, texts, processors):
        assert not self.tokenized
        tokens = [("Ana", ["Ana"], "S-PER"), ("Al", ["A", "el"], "B-LOC"), ("Sur", ["Sur"], "E-LOC"), (".", ["."], "O")]
        return [self.document([tokens]) for _ in texts]

    @staticmethod
    def document(sentences):
        def token(position, text, forms, ner):
            labels = {"lemma": None, "upos": "X", "xpos": None, "feats": None, "deprel": "flat"}
            words = [SimpleNamespace(text=form, head=min(position, 1), **labels) for form in forms]
            return SimpleNamespace(text=text, words=words, ner=ner)

        tokens = ([token(position, *own) for position, own in enumerate(sentence)] for sentence in sentences)
        return SimpleNamespace(sentences=[SimpleNamespace(tokens=own) for own in tokens])


def test_stanza_through_a_stand_in(monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", SimpleNamespace(Pipeline=StanzaStandIn))
    stanza = load_adapter("stanza:es")
    corpus = stanza.annotate(Text(["Ana Al Sur."]), Runtime())
    assert [(token.form, token.last, token.space_after) for token in corpus[0].tokens()][1:3] == [
        ("Al", 3, True),
        ("Sur", 4, False),
    ]
    assert corpus.attribute("NER").strings() == ["B-PER", "B-LOC", "I-LOC", "I-LOC", "O"]
    assert stanza.annotate(WORDS, Runtime()).deprel.strings()[6:] == ["root", "flat", "flat", "flat"]
    with pytest.raises(AnnoportError, match=r"stanza\.download\('xx'\)"):
        load_adapter("stanza:xx").annotate(WORDS, Runtime())


@pytest.mark.parametrize("spec", ["en", "spacy", "model.annoport", r"C:\models\spacy:x"])
def test_other_names_are_not_adapters(spec):
    assert load_adapter(spec) is None


@pytest.mark.parametrize(("tool", "module"), [("spacy", "spacy"), ("stanza", "stanza"), ("udpipe", "ufal.udpipe")])
def test_a_missing_library_names_its_extra(monkeypatch, tool, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(AnnoportError, match=rf"pip install 'annoport\[{tool}\]'"):
        load_adapter(f"{tool}:x")


@pytest.mark.parametrize(
    ("module", "spec", "message"),
    [
        ("spacy", "spacy:absent_model", "spacy download absent_model"),
        ("spacy", "spacy:", "names no model"),
        ("ufal.udpipe", "udpipe:absent.udpipe", "no such UDPipe model"),
        ("ufal.udpipe", f"udpipe:{__file__}", "is not a UDPipe 1 model"),
    ],
    ids=["spacy", "empty", "absent", "foreign"],
)
def test_a_missing_model_gets_advice(module, spec, message):
    pytest.importorskip(module)
    with pytest.raises(AnnoportError, match=message):
        load_adapter(spec)
