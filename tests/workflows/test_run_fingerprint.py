import pytest
from toy_language import parallel

import annoport
from annoport import InputError, Knowledge
from annoport.workflows import job

ENGLISH, TOY = ([sentence.text for sentence in side] for side in parallel(40))


def run(folder, source=ENGLISH, **options):
    options = {"method": "self", "layer": "upos", "layers": ["upos"], "rounds": 1, "step": 5} | options
    return annoport.bootstrap(TOY, [source], folder, **options)


def test_a_run_resumes_though_our_model_now_annotates_the_source_otherwise(tmp_path, monkeypatch):
    first, annotate = run(tmp_path), job.annotated_source

    def later_release(*arguments):
        source = annotate(*arguments)
        return source.with_attributes({"Later": source.upos})

    monkeypatch.setattr(job, "annotated_source", later_release)
    assert run(tmp_path, rounds=2).curve[:2] == first.curve


@pytest.mark.parametrize(
    "change",
    [{"source": ENGLISH[::-1]}, {"layers": ["tree"]}, {"keep_pairs": True}, {"knowledge": Knowledge(raw=[TOY])}],
)
def test_other_inputs_or_options_are_noticed(tmp_path, change):
    run(tmp_path)
    with pytest.raises(InputError, match="other texts or options"):
        run(tmp_path, **change)


def test_a_helping_file_may_move_but_not_change(tmp_path):
    for name, pair in {"first": "dog\ta", "moved": "dog\ta", "changed": "dog\tb"}.items():
        (tmp_path / f"{name}.tsv").write_text(pair)
    for name in ("first", "moved"):
        run(tmp_path / "run", knowledge=Knowledge(word_lists=[tmp_path / f"{name}.tsv"]))
    with pytest.raises(InputError, match="other texts or options"):
        run(tmp_path / "run", knowledge=Knowledge(word_lists=[tmp_path / "changed.tsv"]))
