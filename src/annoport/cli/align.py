from typing import Annotated

from typer import Argument, BadParameter, Option

import annoport

from .align_options import Extra, ExtraSources, ExtraTargets, KnownLinks, Method, WordLists, extra_texts
from .link_options import LinkBase
from .options import Cluster, Columns, Encoder, Encoding, Format, Lenient, Output, Quiet, Seed, Threads
from .output import file_or_none, print_chunks


def align(
    source: Annotated[str, Argument(metavar="SOURCE", help="The source text, or one file with both sides.")],
    target: Annotated[str | None, Argument(metavar="TARGET", help="Its translation.")] = None,
    output: Output = None,
    save: Annotated[str | None, Option(metavar="MODEL", help="Save the trained aligner.")] = None,
    model: Annotated[str | None, Option("--model", metavar="MODEL", help="Use a saved aligner; do not train.")] = None,
    threshold: Annotated[
        float | None,
        Option(min=0.02, max=1, metavar="P", help="Keep links this probable; raise it for precision. [default: 0.45]"),
    ] = None,
    symmetrize: Annotated[Method | None, Option(help="Give one of the classic outputs instead.")] = None,
    min_score: Annotated[
        float, Option(min=0, max=1, metavar="S", help="Give no links to pairs that score less; try 0.6.")
    ] = 0,
    kept: Annotated[str | None, Option(metavar="FILE", help="Write the pairs that have links, as ||| lines.")] = None,
    scores: Annotated[
        str | None, Option(metavar="FILE", help="Write pair scores, link confidence and offsets as JSON Lines.")
    ] = None,
    lexicon: Annotated[str | None, Option(metavar="FILE", help="Write a bilingual lexicon as TSV.")] = None,
    show: Annotated[int | None, Option(min=1, metavar="N", help="Print a picture of pair N, not the links.")] = None,
    svg: Annotated[str | None, Option(metavar="FILE", help="Also write that picture as SVG.")] = None,
    word_lists: WordLists = None,
    known_links: KnownLinks = None,
    link_base: LinkBase = None,
    extra: Extra = None,
    extra_sources: ExtraSources = None,
    extra_targets: ExtraTargets = None,
    via: Annotated[
        list[str] | None, Option(metavar="FILE", help="Another translation of the text, as further evidence.")
    ] = None,
    thorough: Annotated[bool, Option("--thorough", help="On a large text, take more time for better links.")] = False,
    encoder: Encoder = None,
    tokenize: Annotated[bool, Option("--tokenize", help="The texts are raw: split them into words.")] = False,
    tokenized: Annotated[bool, Option("--tokenized", hidden=True)] = False,
    tokens: Annotated[str | None, Option(metavar="FILE", help="Write each pair's words, as ||| lines.")] = None,
    format: Format = None,
    encoding: Encoding = "utf-8",
    columns: Columns = None,
    lenient: Lenient = False,
    threads: Threads = None,
    cluster: Cluster = None,
    seed: Seed = 0,
    quiet: Quiet = False,
) -> None:
    """Link the words of a text and its translation: a line of zero-based i-j for each pair, source first.

    Words are whatever stands between spaces, unless you give --tokenize. One file may hold both sides, as
    source ||| target lines or as two --columns of a table.

    \b
    Examples:
      annoport align en.txt nl.txt -o en-nl.links --save en-nl.annoport
      annoport align new.en new.nl --model en-nl.annoport --show 1
      annoport align web.en.gz web.nl.gz -o web.links.gz --cluster tcp://HOST:8786
    """
    from ..runtime import AnnoportError, refuse_to_overwrite, write_text
    from .progress import shown_progress

    if svg and not show:
        raise BadParameter("--svg needs --show, to say which pair to draw")
    if tokenize and tokenized:
        raise BadParameter("give --tokenize for raw text or --tokenized for split text, not both")
    if len(known_links or []) > 1:
        raise BadParameter("give --known-links once")
    if "-" in (save, kept, scores, lexicon, svg, tokens):
        raise BadParameter("only the links can go to standard output; name a file, such as /dev/stdout")
    file = file_or_none(output)
    inputs = [source, target, model, encoder, word_lists, known_links, extra, extra_sources, extra_targets, via]
    paths = [path for given in inputs for path in (given if isinstance(given, list) else [given])]
    refuse_to_overwrite([svg, file, save, kept, scores, lexicon, tokens], paths)
    with shown_progress(quiet, prints=file is None and not show) as progress:
        result = annoport.align(
            source,
            target,
            file or (None if show else print_chunks),
            save=save,
            model=model,
            threshold=threshold,
            symmetrize=symmetrize.value if symmetrize else None,
            min_score=min_score,
            scores=scores,
            lexicon=lexicon,
            tokens=tokens,
            kept=kept,
            word_lists=word_lists or [],
            known_links=known_links[0] if known_links else None,
            link_base=link_base,
            extra=extra_texts(extra, extra_sources, extra_targets),
            via=via or [],
            thorough=thorough,
            encoder=encoder,
            tokenize=tokenize,
            format=format,
            encoding=encoding,
            columns=columns,
            lenient=lenient,
            threads=threads,
            cluster=cluster,
            progress=progress,
        )
    if show:
        if show > len(result):
            raise AnnoportError(f"there is no pair {show} to show: the text has {len(result)}")
        if svg:
            write_text(svg, [result[show - 1].svg()])
        print_chunks([result[show - 1].grid(), "\n"])
