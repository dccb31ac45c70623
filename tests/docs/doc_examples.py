"""The examples in the docs and in `--help`."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

import typer.main
from markdown_it import MarkdownIt

from annoport.cli import app

ROOT = Path(__file__).resolve().parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
_OPERATORS = {"|", "<", ">", ">>", "&&", ";", "&", "2>"}


class Example(NamedTuple):
    text: str
    is_python: bool = False


def markdown(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def examples_of(page):
    for block in markdown(page):
        if block.info == "python":
            yield Example(block.content, is_python=True)
        elif block.type in ("fence", "code_block"):
            yield from map(Example, command_lines(block.content))
        elif page.name == "papers.md":  # Its tables hold whole commands. Elsewhere, running text has only fragments.
            spans = (token.content for token in block.children or () if token.type == "code_inline")
            yield from map(Example, command_lines("\n".join(spans)))


def command_lines(text):
    """The lines that run annoport, each with those that continue it after a backslash or inside quotes."""
    lines = iter(text.replace("\\\n", " ").splitlines())
    for line in lines:
        if re.search(r"(^|\|)\s*(\w+=\S+ )*annoport [a-z-]", line):
            while not _is_whole(line):
                line += "\n" + next(lines)
            yield line.strip()


def _is_whole(line):
    try:
        return bool(words_of(line))
    except ValueError:
        return False


def words_of(line):
    return shlex.split(line, comments=True)


def arguments_of(line):
    """What annoport gets, without pipes and redirections."""
    words = words_of(line)
    words = words[words.index("annoport") + 1 :]
    return words[: next((at for at, word in enumerate(words) if word in _OPERATORS), None)]


def commands(command=None, path=()):
    """Each command and group of commands, by its words."""
    command = command or typer.main.get_command(app)
    found = {path: command}
    for name, own in getattr(command, "commands", {}).items():
        found |= commands(own, (*path, name))
    return found


COMMANDS = commands()


def path_of(arguments):
    return max((path for path in COMMANDS if tuple(arguments[: len(path)]) == path), key=len)


def check_usage(line):
    """Parse the line as the command would, and run nothing."""
    arguments = arguments_of(line)
    path = path_of(arguments)
    if hasattr(COMMANDS[path], "commands") or "--help" in arguments:  # Such options act as they are parsed.
        known = {"--help", *(name for option in COMMANDS[path].params for name in option.opts)}
        assert known.issuperset(arguments[len(path) :]), line
    else:
        COMMANDS[path].make_context(" ".join(path), arguments[len(path) :])
