import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import all_trees, assert_valid_ud, bare, corpus_of, parse_conllu, shared_file
from toy_language import parallel

import annoport
from annoport import InputError, Model
from annoport.annotation.punctuation import with_punctuation_by_rule
from annoport.corpus.layers import erase
from annoport.formats import render
from annoport.formats.model_file import read_model, write_model


@pytest.fixture(scope="module")
def model():
    return annoport.train(parallel(300)[0], misc=["Role"])


@pytest.fixture(scope="module")
def english():
    return Model.load("en")


def text_of(corpus):
    return "".join(render(corpus))


def test_every_layer_is_learned(model):
    gold = parallel(50, seed=1)[0]
    found = annoport.annotate(model, bare(gold))
    assert found.head.tolist() == gold.head.tolist()
    for layer in ("upos", "deprel", "lemma"):
        assert getattr(found, layer).strings() == getattr(gold, layer).strings()
    for item in ("NER", "Role"):
        assert found.attribute(item).strings() == gold.attribute(item).strings()
    assert annoport.score("features", gold, found)["Number"].f1 == 1


def test_a_saved_model_annotates_alike_and_is_the_same_at_any_thread_count(model, tmp_path):
    model.save(tmp_path / "usual")
    annoport.train(parallel(300)[0], tmp_path / "single", misc=["Role"], threads=1)
    assert (tmp_path / "usual").read_bytes() == (tmp_path / "single").read_bytes()
    text = ["The old dogs followed Maria near the unicorns."]
    assert text_of(annoport.annotate(tmp_path / "usual", text)) == text_of(annoport.annotate(model, text))


def test_a_model_with_a_wrong_table_size_is_refused(model, tmp_path):
    model.save(tmp_path / "model")
    state = read_model(tmp_path / "model", "annotation", 1, dict)
    state["components"][0][1]["classifier"]["weights"]["bits"] = 60
    write_model(tmp_path / "model", "annotation", 1, state)
    with pytest.raises(InputError, match="damaged"):
        Model.load(tmp_path / "model")


@given(st.data())
def test_any_partial_tree_is_kept_and_completed(model, data):
    length = data.draw(st.integers(1, 9) | st.just(150))
    random = np.random.default_rng(data.draw(st.integers(0, 1000)))
    order, heads = random.permutation(length), np.zeros(length, np.int32)
    for place, word in enumerate(order[1:], 1):
        heads[word] = order[random.integers(place)] + 1
    heads[random.random(length) < data.draw(st.sampled_from([0.05, 0.5]))] = -1
    corpus = replace(corpus_of(" ".join(random.choice(["the", "dog", "helped", "."], length))), head=heads)
    found = annoport.annotate(model, corpus)
    assert all_trees(found)
    assert (found.head == heads)[heads >= 0].all()
    assert (found.attribute("HeadConf").known == (heads < 0)).all()


def test_a_given_relation_decides_the_root(model):
    found = annoport.annotate(model, corpus_of("the dog/_/_/root helped/_/_/acl", "Maria helped/_/_/acl the cat"))
    assert found[0][1].head == 0
    assert found[1][1].head != 0
    assert all_trees(found)


@pytest.mark.parametrize(("sentence", "problem"), [("a/X/2 b/X/1 c", "cycle"), ("a/X/0 b/X/0", "more than one root")])
def test_impossible_heads_are_refused_unless_overwritten(model, sentence, problem):
    with pytest.raises(InputError, match=f"line 1.*{problem}"):
        annoport.annotate(model, corpus_of(sentence))
    assert all_trees(annoport.annotate(model, corpus_of(sentence), overwrite=True))


def test_very_long_sentences_are_parsed_up_to_the_limit(model):
    assert all_trees(annoport.annotate(model, ["the dog helped " * 400], tokenized=True))
    with pytest.raises(InputError, match="limit is 5000"):
        annoport.annotate(model, ["dog " * 5001], tokenized=True)


def test_a_draft_is_unchanged_by_annotating_it_again(model):
    draft = text_of(annoport.annotate(model, ["The cats lift the stone."]))
    assert text_of(annoport.annotate(model, parse_conllu(draft))) == draft


def test_partial_annotation_is_enough():
    gold, random = parallel(400)[1], np.random.default_rng(0)
    partial = gold
    for layer in ("upos", "head", "deprel"):
        partial = erase(partial, layer, random.random(gold.word_count) < 0.7)
    assert annoport.score("trees", gold, annoport.annotate(annoport.train(partial), bare(gold)))["LAS"].f1 > 0.97


def test_the_english_model_splits_as_ud_does(english, tmp_path):
    text = ["Dr. Smith doesn't like John's dogs. They live in New York.", "", "Why?"]
    corpus = annoport.annotate(english, text)
    annoport.write(corpus, tmp_path / "out.conllu")
    assert [word.form for word in corpus[0]] == ["Dr.", "Smith", "does", "n't", "like", "John", "'s", "dogs", "."]
    assert [token.form for token in corpus[0].frame.multiwords] == ["doesn't", "John's"]
    dogs = corpus[0][7]
    assert (dogs.lemma, dogs.upos, dogs.feats, dogs.head, dogs.deprel) == ("dog", "NOUN", {"Number": "Plur"}, 5, "obj")
    assert [word.misc["NER"] for word in corpus[1]] == ["O", "O", "O", "B-LOC", "I-LOC", "O"]
    assert np.diff(annoport.read(tmp_path / "out.conllu").segment_offsets).tolist() == [2, 0, 1]
    assert_valid_ud(tmp_path / "out.conllu")


@given(st.lists(st.text(st.characters(exclude_categories=["Cs"]), max_size=30), max_size=4))
def test_any_text_gives_trees_that_spell_it(english, segments):
    corpus = annoport.annotate(english, segments)
    assert all_trees(corpus)
    for index in range(len(segments)):
        spelled = "".join(token.form for sentence in corpus.segment(index) for token in sentence.tokens())
        assert spelled == "".join(corpus.segment_text(index).split())
    assert parse_conllu(text_of(corpus)).form.strings() == corpus.form.strings()


def test_half_a_surrogate_pair_is_a_character_like_any_other(english):
    assert annoport.annotate(english, ["A cut \ud83d emoji"])[0].text == "A cut \ud83d emoji"


def test_predicted_entities_fit_the_given_ones(english):
    found = annoport.annotate(english, corpus_of("Barack/_/_/_/_/NER=B-MISC Obama spoke", "the dog/_/_/_/_/NER=I-PET"))
    assert found.attribute("NER").strings() == ["B-MISC", "I-MISC", "O", "B-PET", "I-PET"]


def test_multiword_tokens_are_learned():
    sentence = "1-2\tzum\t_\t_\t_\t_\t_\t_\t_\t_\n1\tzu\t_\tADP\t_\t_\t_\t_\t_\t_\n2\tdem\t_\tDET\t_\t_\t_\t_\t_\t_\n\n"
    found = annoport.annotate(annoport.train(parse_conllu(sentence * 5)), ["Zum Haus"])
    assert [word.form for word in found[0]] == ["Zu", "dem", "Haus"]
    assert found[0].text == "Zum Haus"


def test_segmented_chinese_teaches_the_splitting_of_raw_chinese():
    train, test = (annoport.read(shared_file(f"treebanks/zh_gsdsimp-{part}.conllu")) for part in ("dev", "test"))
    raw = [sentence.text for sentence in test]
    learned = annoport.annotate(annoport.train(replace(bare(train), upos=train.upos)), raw)
    assert (
        annoport.score("trees", test, learned)["Words"].f1
        > annoport.score("trees", test, annoport.convert(raw))["Words"].f1 + 0.05
    )


def test_punctuation_goes_to_the_phrase_that_it_sets_off():
    corpus = corpus_of(
        "If/SCONJ/2/mark so/ADV/4/advcl ,/PUNCT/1/punct go/VERB/0/root (/PUNCT/1/punct now/ADV/4/advmod "
        ")/PUNCT/1/punct ,/PUNCT/1/punct and/CCONJ/10/cc stay/VERB/4/conj ./PUNCT/1/punct"
    )
    found = with_punctuation_by_rule(corpus, corpus.upos.isin("PUNCT"))
    assert [word.head for word in found[0] if word.upos == "PUNCT"] == [2, 6, 6, 10, 4]


def test_a_sentence_is_annotated_alike_alone_among_others_and_by_a_pickled_model(english):
    text = ["The dogs that barked were Mary's.", "Stop!", "Three glorps were blicking quietly in Paris, he said."]
    together = annoport.annotate(english, text)
    pickled = pickle.dumps(english)
    assert len(pickled) < 20e6  # The unpacked weights take 70 MB.
    copy = pickle.loads(pickled)

    def analysis(sentence):
        return [(word.lemma, word.upos, word.feats, word.head, word.deprel, word.misc) for word in sentence]

    assert [analysis(annoport.annotate(copy, [line])[0]) for line in text] == list(map(analysis, together))
