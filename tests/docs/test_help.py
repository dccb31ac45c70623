import pytest
from doc_examples import COMMANDS, ROOT, arguments_of, check_usage, command_lines, path_of
from typer.testing import CliRunner

from annoport.cli import app


@pytest.mark.parametrize("path", COMMANDS, ids=" ".join)
def test_help_has_an_example_that_the_command_accepts(path):
    shown = CliRunner().invoke(app, [*path, "--help"]).output
    examples = list(command_lines(shown.partition("Example")[2]))
    assert any(tuple(arguments_of(example)[: len(path)]) == path for example in examples), shown
    for example in examples:
        check_usage(example)


def test_every_command_is_timed(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from timing_cases import CASES

    for case in CASES.values():
        check_usage(f"annoport {case.command}")
    timed = {path_of(case.words) for case in CASES.values()}
    assert timed == {path for path, command in COMMANDS.items() if not hasattr(command, "commands")}
