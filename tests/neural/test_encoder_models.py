import shutil
from dataclasses import replace

import numpy as np
import pytest
from review_support import TREE, edit, words_at
from support import all_trees, bare, corpus_of, run_annoport
from toy_language import parallel

import annoport
from annoport import AnnoportError, InputError, Model
from annoport.corpus.layers import ENTITIES
from annoport.formats import render
from annoport.metrics import score_trees
from annoport.runtime import Runtime
from annoport.workflows.relearning import relearn
from annoport.workflows.reviewing import Review
from annoport.workflows.reviewing.edits import Accept, Attach, Label
from annoport.workflows.reviewing.retraining import retrain
from annoport.workspace import Workspace

pytest.importorskip("transformers")
torch = pytest.importorskip("torch")

ENGLISH, TOY = parallel(60)
TEST = parallel(20, seed=1)[1]


@pytest.fixture(autouse=True)
def few_epochs(monkeypatch):
    monkeypatch.setattr("annoport.neural.fitting._EPOCHS", (6, 6))
    monkeypatch.setattr("annoport.neural.fitting._BATCH_WORDS", 100)


def test_a_real_encoder_tags_words_that_training_never_saw(small):
    def sentences(**words):
        return corpus_of(*(f"{word}/{tag}" for tag, own in words.items() for word in own.split()))

    known = sentences(
        NOUN="dog table river doctor window apple city horse chair garden teacher bottle kitchen island",
        NUM="two three five six eight ten eleven twenty thirty fifty hundred thousand sixteen eighty",
    )
    new = sentences(NOUN="cat forest lawyer door pencil", NUM="four seven nine twelve million")
    found = annoport.annotate(annoport.train(known, encoder=small.name), bare(new))
    assert found.upos.strings() == new.upos.strings()


def test_transfer_learns_every_layer_and_its_model_records_the_encoder(small, tmp_path):
    result = annoport.transfer(bare(TOY), ENGLISH, tmp_path / "toy", encoder=small.name)
    assert all_trees(result.corpus) and score_trees(TOY, result.corpus)["LAS"].f1 > 0.8
    model = Model.load(tmp_path / "toy" / "model.annoport")
    assert (model.encoder.name, model.encoder.revision) == (small.name, small.revision)
    assert set(model.components[0].labels) == {"upos", "head", "deprel", ENTITIES}
    found = annoport.annotate(model, bare(TEST))
    assert score_trees(TEST, found)["LAS"].f1 > 0.8
    assert found.attribute(ENTITIES).strings() == TEST.attribute(ENTITIES).strings()

    annoport.write(bare(TEST), tmp_path / "test.conllu")
    run = run_annoport("annotate", tmp_path / "toy" / "model.annoport", tmp_path / "test.conllu")
    assert run.stdout == "".join(render(annoport.annotate(result.model, tmp_path / "test.conllu")))


def test_given_values_bind_the_encoder_too(tiny_folder):
    model = annoport.train(TOY, encoder=tiny_folder)
    first = TEST.ids == 1
    given = replace(bare(TEST), head=np.where(first, 0, -1).astype(np.int32))
    given = replace(given, upos=TEST.upos.map(lambda _: "PUNCT").where(first, given.upos))
    found = annoport.annotate(model, given)
    assert all_trees(found) and not found.head[first].any() and found.upos.take(first).values() == ["PUNCT"]
    assert all_trees(annoport.annotate(model, ["ka", "ka mo " * 300], tokenized=True))


def test_threads_change_nothing(tiny_folder):
    one, three = (annoport.project(bare(TOY), ENGLISH, encoder=tiny_folder, threads=n) for n in (1, 3))
    assert "encoder" in (text := "".join(render(one))) and text == "".join(render(three))


def test_fine_tuned_weights_are_stored_and_used(tiny_folder, tmp_path):
    annoport.train(TOY, tmp_path / "model", layers=["tree"], encoder=tiny_folder, fine_tune=True)
    model = Model.load(tmp_path / "model")
    tuned, frozen = model.encoder, replace(model.encoder, changes={})
    assert "encoder.layer.0.output.dense.weight" in tuned.changes
    assert not np.array_equal(tuned.vectors(TEST, Runtime(1)), frozen.vectors(TEST, Runtime(1)))
    assert score_trees(TEST, annoport.annotate(model, bare(TEST)))["LAS"].f1 > 0.9


def test_relearning_and_bootstrapping_keep_the_encoder(tiny_folder):
    options = {"layer": "upos", "layers": ["upos"], "oracle": TOY, "rounds": 1, "encoder": tiny_folder}
    result = annoport.bootstrap(bare(TOY), ENGLISH, **options)
    again = relearn(result.corpus, [], Runtime(1), result.model).model
    assert again.encoder.name == result.model.encoder.name == str(tiny_folder.resolve())


def test_review_decodes_and_retrains_with_the_encoder(tiny_folder, tmp_path):
    annoport.transfer([sentence.text for sentence in TOY], ENGLISH, tmp_path, layers=["tree"], encoder=tiny_folder)

    def particle(segment):
        return [word.form for word in TOY[segment]].index("wo")

    with Review(tmp_path, threads=1) as review:
        edit(review, 20, Attach(1, 0))
        assert [word.head for word in words_at(review, 20)].count(0) == 1
        for segment in range(10):
            edit(review, segment, Label(particle(segment) + 1, "upos", "PART"), Accept(TREE))
        retrain(Workspace(tmp_path), Runtime(1))
        review.take_up_draft()
        assert words_at(review, 30)[particle(30)].upos == "PART"
    assert Model.load(Workspace(tmp_path).model_file).encoder.name == str(tiny_folder.resolve())


def test_a_moved_encoder_is_found_again_and_a_changed_one_is_refused(tiny_folder, tmp_path):
    folder = shutil.copytree(tiny_folder, tmp_path / "old")
    expected = annoport.annotate(annoport.train(TOY, tmp_path / "model", layers=["upos"], encoder=folder), bare(TEST))
    folder = folder.rename(tmp_path / "new")
    with pytest.raises(InputError, match="give its new place"):
        annoport.annotate(tmp_path / "model", bare(TEST))
    assert annoport.annotate(tmp_path / "model", bare(TEST), encoder=folder).upos.strings() == expected.upos.strings()
    (folder / "config.json").write_text((folder / "config.json").read_text().replace("gelu", "relu"))
    with pytest.raises(InputError, match="not the encoder that the model was trained with"):
        annoport.annotate(tmp_path / "model", bare(TEST), encoder=folder)


def test_a_tagger_scores_no_arcs_so_that_any_length_fits_in_memory(tiny_folder):
    model = annoport.train(TOY, layers=["upos"], encoder=tiny_folder)
    assert annoport.annotate(model, annoport.Corpus.of_words([["a"] * 3000])).upos.known.all()
    scores = model.components[0]._network(torch.zeros(1, 3, 64), torch.tensor([3]), torch.zeros(1))
    assert set(scores.options) == {"upos"}


def test_missing_weights_are_found_before_any_training(tiny_folder, tmp_path, monkeypatch):
    folder = shutil.copytree(tiny_folder, tmp_path / "model", ignore=shutil.ignore_patterns("*.safetensors"))
    monkeypatch.setattr("annoport.annotation.training.Tagger.train", None)
    with pytest.raises(InputError, match="cannot be loaded"):
        annoport.train(TOY, encoder=folder)


def test_options_that_do_not_go_together_are_refused():
    with pytest.raises(AnnoportError, match="--fine-tune needs an encoder"):
        annoport.train(TOY, fine_tune=True)
    with pytest.raises(AnnoportError, match="--induced-tags"):
        annoport.transfer(bare(TOY), ENGLISH, encoder="any", induced_tags=10)
    with pytest.raises(InputError, match="trained with no encoder"):
        annoport.annotate("en", ["Hello."], encoder="any")
