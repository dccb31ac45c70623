"""The command line: a module for each command, and the only code that prints or exits.

Commands reach the library through `annoport.NAME` when they run, so that starting up imports nothing heavy.
"""

from typing import Annotated

import typer

from .align import align
from .annotate import annotate
from .bootstrap import bootstrap
from .check import check
from .convert import convert
from .demo import demo
from .export import export
from .induce import induce
from .mt import mt
from .pair import pair
from .project import project
from .review import review
from .score import score
from .search import search
from .senses import senses
from .symmetrize import symmetrize
from .train import train
from .transfer import transfer
from .valency import valency
from .verbs import verbs

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
for command in (
    *(demo, check, transfer, annotate, review, search, pair, align, symmetrize, project),
    *(train, bootstrap, induce, valency, export, convert, score),
):
    # Left to itself, the list of commands cuts each summary off at the end of the line.
    app.command(short_help=(command.__doc__ or "").partition("\n")[0])(command)
for name, group in {"mt": mt, "senses": senses, "verbs": verbs}.items():
    app.add_typer(group, name=name)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"annoport {version('annoport')}")
        raise typer.Exit


@app.callback()
def annoport(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """A treebank, tagger and parser for any language, from translations alone.

    \b
    Examples:
      annoport demo
      annoport check nl.tsv en.tsv
      annoport transfer nl.tsv --from en.tsv -o dutch
      annoport --install-completion
    """
