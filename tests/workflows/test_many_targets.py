import textwrap

import pytest
from review_support import edit
from support import run_annoport
from toy_language import parallel

import annoport
from annoport import AnnoportError
from annoport.workflows.folder_names import folder_names
from annoport.workflows.reviewing import Review
from annoport.workflows.reviewing.edits import Label

ENGLISH, TOY = ([sentence.text for sentence in side] for side in parallel(120))
RESULTS = ("corpus.conllu", "model.annoport", "report.html")


class Watch(annoport.Progress):
    def __init__(self):
        self.stages = []

    def start(self, stage, total):
        self.stages.append(stage)


@pytest.fixture
def texts(tmp_path):
    for name, lines in {"en": ENGLISH, "toy": TOY, "loud": map(str.upper, TOY), "short": TOY[:-5]}.items():
        (tmp_path / f"{name}.txt").write_text("\n".join(lines) + "\n")
    return tmp_path


def results(folder):
    return [(folder / name).read_bytes() for name in RESULTS]


def test_each_language_gets_what_it_would_alone_and_the_source_is_annotated_once(texts):
    targets = [texts / f"{name}.txt" for name in ("en", "loud", "toy")]
    outcomes = annoport.transfer_many(targets, texts / "en.txt", texts / "all", progress=(watch := Watch()))
    assert [(outcome.name, outcome.error) for outcome in outcomes] == [("loud", None), ("toy", None)]
    assert sum(stage.endswith("Annotating") for stage in watch.stages) == 1
    alone = annoport.transfer(texts / "toy.txt", texts / "en.txt", texts / "alone")
    assert results(texts / "all/toy") == results(texts / "alone")
    assert outcomes[1].words == alone.corpus.word_count
    assert sorted(file.name for file in (texts / "all").iterdir()) == ["loud", "summary.tsv", "toy"]


def test_a_failure_stops_no_other_language_and_only_it_is_tried_again(texts):
    targets = [texts / f"{name}.txt" for name in ("short", "absent", "toy")]
    short, absent, toy = annoport.transfer_many(targets, texts / "en.txt", texts / "all")
    assert "115" in short.error and "no such file" in absent.error and toy.error is None
    assert "no such file" in (texts / "all/summary.tsv").read_text()

    (texts / "short.txt").write_text("\n".join(TOY))
    outcomes = annoport.transfer_many(targets[::2], texts / "en.txt", texts / "all", progress=(watch := Watch()))
    assert outcomes[0].error is None and outcomes[1] == toy
    assert {stage.partition(":")[0] for stage in watch.stages} == {"Languages", "short"}


def test_workers_give_the_same_bytes_and_the_command_reports_a_failure(texts):
    run = run_annoport(
        "transfer", "toy.txt", "short.txt", "--from", "en.txt", "--cluster", "local", "-o", "all", cwd=texts
    )
    assert run.returncode == 1
    assert "1 of 2 languages failed (short)" in run.stderr and "Traceback" not in run.stderr
    annoport.transfer(texts / "toy.txt", texts / "en.txt", texts / "alone")
    assert results(texts / "all/toy") == results(texts / "alone")


def test_knowledge_of_one_language_is_refused_for_many(texts):
    run = run_annoport("transfer", "toy.txt", "loud.txt", "--from", "en.txt", "--raw", "toy.txt", "-o", "x", cwd=texts)
    assert run.returncode == 2 and "one language" in run.stderr


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (["a/nl.tsv.xz", "b/de.tsv"], ["nl", "de"]),
        (["bible.nl.txt", "bible.de.txt.gz"], ["bible.nl", "bible.de"]),
        (["nl/bible.txt", "de/Bible.txt"], ["nl-bible", "de-Bible"]),
    ],
)
def test_folders_get_the_plainest_names_that_differ(files, names):
    assert folder_names(files) == names


@pytest.mark.parametrize("targets", [["a.txt", "a.txt"], {"../up": TOY}, {"stages": TOY}, [TOY, TOY], {1: TOY}])
def test_targets_with_no_fit_name_are_refused(tmp_path, targets):
    with pytest.raises(AnnoportError, match="name"):
        annoport.transfer_many(targets, [ENGLISH], tmp_path / "all")
    assert not (tmp_path / "all").exists()


def finished_beside_a_failure(texts):
    def run():
        return annoport.transfer_many([texts / "toy.txt", texts / "short.txt"], texts / "en.txt", texts / "all")

    assert [outcome.error is None for outcome in run()] == [True, False]
    return run


def test_a_finished_language_learns_from_corrections_made_since(texts):
    run_again = finished_beside_a_failure(texts)
    with Review(texts / "all/toy") as review:
        edit(review, 0, Label(1, "upos", "INTJ"))
    run_again()
    assert annoport.read(texts / "all/toy/corpus.conllu")[0][0].upos == "INTJ"


def test_a_finished_language_is_done_again_if_another_run_replaced_its_results(texts):
    run_again, before = finished_beside_a_failure(texts), results(texts / "all/toy")
    annoport.transfer(texts / "loud.txt", texts / "en.txt", texts / "all/toy", layers=["upos"])
    run_again()
    assert results(texts / "all/toy") == before


def test_a_summary_that_is_not_ours_is_kept(texts):
    (texts / "summary.tsv").write_text("my\tnotes\n")
    with pytest.raises(AnnoportError, match="not a summary"):
        annoport.transfer_many([texts / "toy.txt"], texts / "en.txt", texts)
    assert (texts / "summary.tsv").read_text() == "my\tnotes\n"


def test_wrapped_lines_of_an_unaligned_source_are_joined(texts):
    (texts / "en.txt").write_text(textwrap.fill(" ".join(ENGLISH), 70))
    options = {"unaligned": True, "layers": ["upos"]}
    annoport.transfer_many([texts / "toy.txt"], texts / "en.txt", texts / "all", **options)
    annoport.transfer(texts / "toy.txt", texts / "en.txt", texts / "alone", **options)
    assert results(texts / "all/toy") == results(texts / "alone")


def test_the_references_of_an_ebible_are_no_language(texts):
    (texts / "vref.txt").write_text("".join(f"GEN 1:{verse + 1}\n" for verse in range(len(TOY))))
    targets = [texts / f"{name}.txt" for name in ("en", "vref", "toy")]
    outcomes = annoport.transfer_many(targets, texts / "en.txt", texts / "all", layers=["upos"])
    assert [(outcome.name, outcome.error) for outcome in outcomes] == [("toy", None)]
    with pytest.raises(AnnoportError, match="every target is also a source"):
        annoport.transfer_many(targets[:2], texts / "en.txt", texts / "all")


def test_a_wrong_option_is_refused_once_and_not_for_each_language(texts):
    with pytest.raises(AnnoportError, match="--fine-tune needs"):
        annoport.transfer_many([texts / "toy.txt"], texts / "en.txt", texts / "all", fine_tune=True)
