import json
from importlib import resources

import pytest
from support import run_annoport

import annoport
from annoport.formats.model_file import write_model

DEMO = resources.files("annoport.workflows") / "demo_text"


@pytest.fixture
def check(tmp_path, monkeypatch):
    """Check files with these contents, named with `_` for the dot."""
    monkeypatch.chdir(tmp_path)

    def run(options=None, **files):
        for name, text in files.items():
            (tmp_path / name.replace("_", ".")).write_bytes(text.encode(errors="surrogateescape"))
        return annoport.check([name.replace("_", ".") for name in files], **options or {})

    return run


def places(findings):
    return [(finding.kind, finding.file, finding.line) for finding in findings]


def tree(name, heads, tag="X"):
    rows = (f"{id_}\ta\t_\t{tag}\t_\t_\t{head}\t_\t_\t_\n" for id_, head in enumerate(heads, 1))
    return f"# sent_id = {name}\n{''.join(rows)}\n"


def test_a_clean_translation_has_no_findings_and_two_slips_that_cancel_out_are_found(check):
    spanish, english = ((DEMO / name).read_text("utf-8").splitlines(keepends=True) for name in ("es.txt", "en.txt"))
    clean = check(es_txt="".join(spanish), en_txt="".join(english))
    assert (clean.findings, clean.pairings[0].pairs) == ([], len(spanish))
    slipped = [*english[:100], *english[101:171], "Nothing stands here in the other text.\n", *english[171:]]
    (error,) = check(es_txt="".join(spanish), en_txt="".join(slipped)).errors
    assert (error.kind, error.file) == ("out of step", "es.txt")
    assert abs(error.line - 101) <= 2


def test_every_bad_sentence_is_listed_with_its_line(check):
    trees = [tree("a", "01"), tree("b", "09"), tree("c", "21"), tree("d", "00"), tree("a", "01", "NN")]
    result = check(t_conllu="".join(trees) + tree("e", "_" * 5001))
    assert [error.line for error in result.errors] == [7, 9, 13, 21]
    assert places(result.remarks) == [("duplicate id", "t.conllu", 17), ("label", "t.conllu", 17)]
    content = result.contents[0]
    assert (content.segments, content.sentences, content.words, content.layers) == (6, 2, 4, {"upos": 1, "head": 1})


def test_odd_segments_are_remarks_and_bad_bytes_are_errors(check):
    copy = "Four words stand here"
    first = ["caf\udce9", "so\xadft", copy, copy, "", "na\udcefve", "cafÃ©", "cafe\u0301", "a\u200db"]
    second = ["uno", "dos", copy, "Aquí hay cuatro palabras", "tres", "seis", "siete", "ocho", "largo " * 30]
    result = check(a_txt="\n".join(first), b_txt="\n".join(second))
    assert [error.line for error in result.errors] == [1, 6]
    assert places(result.remarks) == [
        ("invisible character", "a.txt", 2),
        ("untranslated", "a.txt", 3),
        ("duplicate", "a.txt", 4),
        ("garbled", "a.txt", 7),
        ("decomposed accents", "a.txt", 8),
        ("length", "a.txt", 9),
        ("blank side", "b.txt", 5),
    ]


def test_keyed_texts_and_columns_pair(check):
    result = check({"columns": "nl"}, a_tsv="A 1:1\tx\nA 1:2\ty\nA 1:3\tz\n", b_csv="id,en,nl\nA 1:1,p,q\nA 1:3,r,\n")
    (paired,) = result.pairings
    assert (paired.texts, paired.paired_by) == (("a.tsv", "b.csv[nl]"), "key")
    assert (paired.pairs, paired.unpaired, paired.opposite_blank) == (1, (1, 0), (1, 0))


def test_unequal_counts_are_an_error_unless_the_texts_are_checked_separately(check):
    assert "2 segments but a.txt has 1" in check(a_txt="a\n", b_txt="b\nc\n").errors[0].message
    assert not check({"separately": True}, a_txt="a\n", b_txt="b\nc\n").findings


def test_links_are_held_against_the_texts_in_either_order(check):
    texts = {"j_txt": "a b c ||| d\ne f ||| g\nh ||| i\n"}
    assert not check(**texts, x_links="0-0 2-0\n1-0\n\n").findings
    assert "j.txt[target] as its source" in check(**texts, x_links="0-0 0-2\n0-1\n\n").remarks[0].message
    assert "one-based" in check(**texts, x_links="3-1\n\n\n").remarks[0].message
    assert [error.line for error in check(**texts, x_links="0-0 7-7\nx\n0-4\n").errors] == [1, 2, 3]


def test_an_unreadable_file_does_not_stop_the_others(check, tmp_path):
    write_model(tmp_path / "good.annoport", "task", 1, {})
    write_model(tmp_path / "hollow.annoport", "senses", 1, {})
    files = ["absent.txt", annoport.Text(["a"]), "good.annoport", "hollow.annoport"]
    result = annoport.check(files)
    assert places(result.errors) == [("reading", "absent.txt", None), ("model", "hollow.annoport", None)]
    assert [(content.words, content.model) for content in result.contents] == [(1, None), (None, "task")]


def test_the_command_gives_every_line_and_fails_only_on_errors(tmp_path):
    (tmp_path / "a.txt").write_text("a\x1b[2Jb\n" * 9)
    run = run_annoport("check", "a.txt", cwd=tmp_path)
    assert run.returncode == 0
    assert "and 6 more, on lines 4-9" in run.stdout
    assert run.stdout.endswith("0 errors, 9 remarks.\n")
    run = run_annoport("check", "a.txt", "absent.txt", "--json", cwd=tmp_path)
    assert (run.returncode, json.loads(run.stdout)["errors"], len(json.loads(run.stdout)["findings"])) == (1, 1, 10)


def test_a_format_beside_standard_input_is_meant_for_that_alone(tmp_path):
    (tmp_path / "en.txt").write_text("Dogs\n")
    run = run_annoport("check", "-", "en.txt", "--format", "conll", "--json", cwd=tmp_path, stdin="Honden\tO\n")
    assert [content["format"] for content in json.loads(run.stdout)["contents"]] == ["conll", "txt"]
