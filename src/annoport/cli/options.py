"""Options that mean the same in every command."""

from typing import Annotated

from typer import Option

Output = Annotated[str | None, Option("--output", "-o", metavar="FILE", help="Write here, not to standard output.")]
Threads = Annotated[int | None, Option(min=1, metavar="N", help="Threads to use. [default: all cores]")]
Seed = Annotated[int, Option(min=0, metavar="N", help="Seed of all random choices.")]
Encoding = Annotated[str, Option(metavar="NAME", help="Encoding of the input files.")]
Format = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="Input format: conllu, conll, iob2, txt, tsv, csv, xlsx, jsonl, tmx, usfm. [default: by extension]",
    ),
]
OutputFormat = Annotated[str | None, Option(metavar="NAME", help="Output format. [default: by extension, else conllu]")]
_COLUMNS = "A table's columns by header or number, one for each text; also key=COLUMN, sheet=NAME or vref=FILE."
Columns = Annotated[str | None, Option(metavar="LIST", help=_COLUMNS)]
Lenient = Annotated[bool, Option("--lenient", help="Skip and count the sentences or rows that cannot be read.")]
_CLUSTER = "A Dask scheduler's address, or local to start one on this computer."
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help=_CLUSTER)]
Tokenized = Annotated[bool, Option("--tokenized", help="Plain text is already split into words by spaces.")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Show no progress or notes.")]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Raw = Annotated[list[str] | None, Option(metavar="FILE", help="More raw text, to learn word classes and affixes from.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace the input's own annotation, not just fill its gaps.")]
_ENCODER = "A pretrained encoder: a folder, or a Hugging Face name such as sentence-transformers/LaBSE."
Encoder = Annotated[str | None, Option(metavar="NAME", help=_ENCODER)]
FineTune = Annotated[bool, Option("--fine-tune", help="Also train the encoder's weights. Slow without a GPU.")]


def comma_list(text: str | None) -> list[str] | None:
    return None if text is None else text.replace(",", " ").split()
