"""The options that `transfer`, `project` and `bootstrap` share, declared once."""

import functools
import inspect
from collections.abc import Callable
from enum import StrEnum
from typing import Annotated, Any

from typer import Argument, Option

import annoport

from .align_options import Extra, ExtraSources, ExtraTargets, KnownLinks, WordLists, extra_texts
from .link_options import LinkBase
from .options import (
    Cluster,
    Columns,
    Encoder,
    Encoding,
    FineTune,
    Format,
    Lenient,
    Overwrite,
    Raw,
    Seed,
    Threads,
    Tokenized,
    comma_list,
)

Target = Annotated[str, Argument(metavar="TARGET", help="The text to annotate: raw, or with words or some annotation.")]
Sources = Annotated[
    list[str] | None,
    Option("--from", metavar="SOURCE", help="A translation: English, or annotated. Repeat for several."),
]
_LAYERS = (
    "Among upos,tree,feats,entities,lemma,arguments, or MISC items. [default: the first five, if sources have them]"
)
_RELATIONS = "The relations that are arguments. [default: nsubj,obj,iobj,csubj,ccomp,xcomp]"
_CONSENSUS = "Use only arguments that all sources agree on, and drop each disputed word, or its sentence."
_WITHOUT = "Feature groups of arguments, or features of number, to switch off."
_UNALIGNED = "The texts are documents whose sentences are not matched yet: match them first."
_KEEP_PAIRS = "Take the pairs as given, and do not repair stretches that are out of step."
_BY_RULE = "Call a noun plural if any linked noun is, and otherwise singular."


class Dropped(StrEnum):
    word = "word"
    sentence = "sentence"


def _job_arguments(
    layers: Annotated[str | None, Option(metavar="LIST", help=_LAYERS)] = None,
    gold: Annotated[list[str] | None, Option(metavar="FILE", help="Annotated sentences, whole or partial.")] = None,
    word_tags: Annotated[str | None, Option(metavar="FILE", help="A word and its possible tags, a line each.")] = None,
    labels: Annotated[str | None, Option(metavar="FILE", help="The tags, relations and features to use.")] = None,
    splits: Annotated[str | None, Option(metavar="FILE", help="A token and its words, a line each.")] = None,
    raw: Raw = None,
    usual_numbers: Annotated[list[str] | None, Option(metavar="FILE", help="More CoNLL-U that has Number.")] = None,
    word_lists: WordLists = None,
    known_links: KnownLinks = None,
    link_base: LinkBase = None,
    extra: Extra = None,
    extra_sources: ExtraSources = None,
    extra_targets: ExtraTargets = None,
    relations: Annotated[str | None, Option(metavar="LIST", help=_RELATIONS)] = None,
    consensus: Annotated[Dropped | None, Option(help=_CONSENSUS)] = None,
    prior: Annotated[float | None, Option(min=0, help="Inverse variance of the weights for arguments.")] = None,
    cutoff: Annotated[int | None, Option(min=0, help="Ignore features of arguments that occur less often.")] = None,
    without: Annotated[str | None, Option(metavar="LIST", help=_WITHOUT)] = None,
    number_by_rule: Annotated[bool, Option("--number-by-rule", help=_BY_RULE)] = False,
    encoder: Encoder = None,
    fine_tune: FineTune = False,
    overwrite: Overwrite = False,
    unaligned: Annotated[bool, Option("--unaligned", help=_UNALIGNED)] = False,
    keep_pairs: Annotated[bool, Option("--keep-pairs", help=_KEEP_PAIRS)] = False,
    format: Format = None,
    encoding: Encoding = "utf-8",
    tokenized: Tokenized = False,
    columns: Columns = None,
    lenient: Lenient = False,
    threads: Threads = None,
    cluster: Cluster = None,
    seed: Seed = 0,
) -> dict[str, Any]:
    knowledge = annoport.Knowledge(
        gold=gold or (),
        word_tags=word_tags,
        labels=labels,
        splits=splits,
        raw=raw or (),
        usual_numbers=usual_numbers or (),
        word_lists=word_lists or (),
        known_links=known_links or (),
        link_base=link_base,
        extra=extra_texts(extra, extra_sources, extra_targets),
    )
    chosen: dict[str, Any] = {"relations": comma_list(relations), "without": comma_list(without), "prior": prior}
    chosen |= {"cutoff": cutoff, "consensus": consensus and consensus.value, "number_by_rule": number_by_rule}
    reading = {"format": format, "encoding": encoding, "tokenized": tokenized, "columns": columns, "lenient": lenient}
    return reading | {
        "layers": comma_list(layers),
        "knowledge": knowledge,
        "settings": annoport.Settings(**{name: value for name, value in chosen.items() if value is not None}),
        "encoder": encoder,
        "fine_tune": fine_tune,
        "overwrite": overwrite,
        "unaligned": unaligned,
        "keep_pairs": keep_pairs,
        "threads": threads,
        "cluster": cluster,
        "seed": seed,
    }


def with_job_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the shared options. It receives them in `**job`, as the library's keyword arguments."""
    shared = inspect.signature(_job_arguments).parameters
    own = [parameter for parameter in inspect.signature(command).parameters.values() if parameter.name != "job"]

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        job = _job_arguments(**{name: arguments.pop(name) for name in shared})
        command(**arguments, **job)

    run.__signature__ = inspect.Signature([*own, *shared.values()])  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *shared.values())}
    return run
