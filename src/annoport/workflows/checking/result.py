"""What `check` found."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

from ...runtime import AnnoportError, InputError
from ...runtime.tabular import Table, Tabular

ERROR, REMARK = "error", "remark"
VERSION = 1


class Finding(NamedTuple):
    severity: str  # An error stops a command, or makes its result wrong. A remark is worth a look.
    kind: str
    file: str
    line: int | None
    message: str

    @classmethod
    def of(cls, error: AnnoportError, kind: str, file: str = "") -> "Finding":
        if isinstance(error, InputError):
            return cls(ERROR, kind, error.where, error.line, error.problem)
        return cls(ERROR, kind, file, None, str(error))

    def __str__(self) -> str:
        named = self.line is None and self.message.startswith(self.file)
        return f"{self.severity}: {self.message if named else InputError(self.file, self.message, self.line)}"


@dataclass(frozen=True)
class Content:
    """What was read from a file, or from one of its columns. A segment of a file of links is a line."""

    name: str
    format: str
    segments: int | None = None
    blank_segments: int | None = None  # With those that could not be read.
    sentences: int | None = None
    words: int | None = None
    layers: dict[str, float] = field(default_factory=dict)  # The share of the words that have each.
    keys: tuple[str, str] | None = None  # The first and the last.
    links: int | None = None
    model: str | None = None  # What it is a model for.


@dataclass(frozen=True)
class Paired:
    """How two texts pair. Each tuple has a value for the first text, and one for the other."""

    texts: tuple[str, str]
    paired_by: str
    pairs: int  # With words on both sides.
    unpaired: tuple[int, int]  # Segments that the other text lacks.
    opposite_blank: tuple[int, int]  # Segments that the other text has, but without words.
    out_of_step: int  # Pairs.


@dataclass(frozen=True, repr=False)
class Check(Tabular):
    contents: list[Content]
    pairings: list[Paired]
    findings: list[Finding]

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == ERROR]

    @property
    def remarks(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == REMARK]

    def __repr__(self) -> str:
        return f"<Check with {len(self.errors)} errors and {len(self.remarks)} remarks>"

    def in_order(self) -> "Check":
        """The findings by file and line, each once. A line with a bad byte is not called garbled as well."""
        place = {content.name: number for number, content in enumerate(self.contents)}
        faulty = {(error.file, error.line) for error in self.errors}
        kept = (one for one in self.findings if one.kind != "garbled" or (one.file, one.line) not in faulty)
        return replace(
            self, findings=sorted(dict.fromkeys(kept), key=lambda one: (place.get(one.file, -1), one.line or 0))
        )

    def as_table(self) -> Table:
        return Finding._fields, self.findings

    def as_dict(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            "errors": len(self.errors),
            "remarks": len(self.remarks),
            "contents": list(map(asdict, self.contents)),
            "pairings": list(map(asdict, self.pairings)),
            "findings": [finding._asdict() for finding in self.findings],
        }
