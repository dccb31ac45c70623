from enum import StrEnum
from typing import Annotated

import typer
from typer import Argument, Option

import annoport

from .options import Cluster, Columns, Encoding, Format, Lenient, Output, Quiet, Seed, Threads, Tokenized
from .output import file_or_none, print_chunks

_HELP = """Train a phrase-based translator, and translate with it.

\b
Example:
  annoport mt train wolof.txt english.txt -o wo-en.annoport
  annoport mt translate wo-en.annoport news.txt
"""
mt = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help=_HELP)
Model = Annotated[str, Argument(metavar="MODEL", help="A model from `annoport mt train`.")]


class Recognizer(StrEnum):
    tagger = "tagger"
    ensemble = "ensemble"


@mt.command()
def train(
    source: Annotated[str, Argument(metavar="SOURCE", help="Text in the language to translate from.")],
    output: Annotated[str, Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    target: Annotated[
        str | None,
        Argument(metavar="[TARGET]", help="Its translation, unless SOURCE is a table or TMX file with both."),
    ] = None,
    dev: Annotated[
        tuple[str, str] | None, Option(metavar="SOURCE TARGET", help="Text to tune on. [default: pairs held out]")
    ] = None,
    target_text: Annotated[list[str] | None, Option(metavar="FILE", help="More text for the language model.")] = None,
    senses: Annotated[bool, Option(help="Choose among translations with word sense classifiers.")] = True,
    names: Annotated[bool, Option(help="Translate names, numbers and unknown words.")] = True,
    gazetteer: Annotated[
        list[str] | None, Option(metavar="FILE", help="Names: name TAB translation or _ [TAB type].")
    ] = None,
    entities: Annotated[str | None, Option(metavar="FILE", help="Source-language text with its names marked.")] = None,
    recognizer: Annotated[Recognizer, Option(help="How to find names.")] = Recognizer.tagger,
    speech: Annotated[bool, Option("--speech", help="Train for transcripts with no punctuation or case.")] = False,
    split: Annotated[bool, Option(help="Cut rare source words into clitics, stems and characters.")] = True,
    order: Annotated[int, Option(metavar="N", help="Order of the language model.")] = 5,
    rounds: Annotated[int, Option(min=0, metavar="N", help="Rounds of tuning; 0 keeps the usual weights.")] = 3,
    fold_dev: Annotated[bool, Option(help="After tuning, add the tuning pairs to the tables.")] = True,
    arpa: Annotated[str | None, Option(metavar="FILE", help="Use this ARPA language model.")] = None,
    phrase_table: Annotated[str | None, Option(metavar="FILE", help="Use this Moses phrase table.")] = None,
    format: Format = None,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    tokenized: Tokenized = False,
    lenient: Lenient = False,
    threads: Threads = None,
    seed: Seed = 0,
    quiet: Quiet = False,
) -> None:
    """Align, extract phrases, estimate and tune, in one go.

    \b
    Example:
      annoport mt train train.wo train.en --dev dev.wo dev.en -o wo-en.annoport
      annoport mt train memory.tmx --columns wo,en -o wo-en.annoport
    """
    from .progress import shown_progress

    with shown_progress(quiet) as progress:
        translator = annoport.mt.train(
            source,
            target,
            output,
            dev=dev,
            target_text=target_text or (),
            senses=senses,
            names=names,
            gazetteers=gazetteer or (),
            entities=entities,
            recognizer=recognizer.value,
            speech=speech,
            split=split,
            order=order,
            rounds=rounds,
            fold_dev=fold_dev,
            arpa=arpa,
            phrase_table=phrase_table,
            format=format,
            columns=columns,
            encoding=encoding,
            tokenized=tokenized,
            lenient=lenient,
            threads=threads,
            seed=seed,
            progress=progress,
        )
        progress.note(f"Wrote {output}, a translator with {len(translator.decoder.table):,} phrase pairs.")


@mt.command()
def translate(
    model: Model,
    text: Annotated[str, Argument(metavar="INPUT", help="The text to translate, or - for standard input.")],
    output: Output = None,
    markup: Annotated[bool, Option("--markup", help='Read <n translation="a||b" prob="0.8||0.2">…</n> tags.')] = False,
    nbest: Annotated[int | None, Option(metavar="N", help="Print the N best of each line, with their scores.")] = None,
    links: Annotated[bool, Option("--links", help="Add word links, and the words that they count.")] = False,
    trace: Annotated[bool, Option("--trace", help="List the phrases used under each translation.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print all of that, as a JSON object for each line.")] = False,
    beam: Annotated[int, Option(metavar="N", help="Hypotheses to keep at each step.")] = 50,
    distortion_limit: Annotated[int, Option(metavar="N", help="How far to reorder; 0 keeps the order.")] = 12,
    format: Format = None,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
    tokenized: Annotated[bool, Option("--tokenized", help="Input and output are words parted by spaces.")] = False,
    lenient: Lenient = False,
    threads: Threads = None,
    cluster: Cluster = None,
    seed: Seed = 0,  # Translation is not random, but scripts may pass one seed to every command.
    quiet: Quiet = False,
) -> None:
    """Translate a text, a line out for each line in.

    \b
    Example:
      annoport mt translate wo-en.annoport news.txt --trace
    """
    from .progress import shown_progress

    file = file_or_none(output)
    with shown_progress(quiet, prints=file is None) as progress:
        annoport.mt.translate(
            model,
            text,
            file or print_chunks,
            markup=markup,
            nbest=nbest,
            links=links,
            trace=trace,
            json=as_json,
            beam=beam,
            distortion_limit=distortion_limit,
            format=format,
            columns=columns,
            encoding=encoding,
            tokenized=tokenized,
            lenient=lenient,
            threads=threads,
            cluster=cluster,
            progress=progress,
        )


@mt.command()
def export(
    model: Model,
    arpa: Annotated[str | None, Option(metavar="FILE", help="Write the language model here.")] = None,
    phrase_table: Annotated[str | None, Option(metavar="FILE", help="Write the phrase table here.")] = None,
) -> None:
    """Write the ARPA language model or the Moses phrase table.

    \b
    Example:
      annoport mt export wo-en.annoport --arpa english.arpa --phrase-table phrases.gz
    """
    annoport.mt.export(model, arpa=arpa, phrase_table=phrase_table)
