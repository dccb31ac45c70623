"""The finished stages of a job, kept until it ends so that an interrupted run need not repeat them."""

import dataclasses
import hashlib
import json
import os
from collections.abc import Callable, Mapping, Set
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ..formats.model_file import State, read_model, write_model
from ..runtime import InputError, PathLike, Progress

Result = TypeVar("Result")

STAGES = "stages"
_KIND, _VERSION = "stage", 1
_NAME_LENGTH = 16


@dataclasses.dataclass(frozen=True)
class Stages:
    """A stage is reused only if all that it depends on is the same. With no `folder`, nothing is kept."""

    folder: Path | None = None
    progress: Progress | None = None
    key: str = ""

    @classmethod
    def within(cls, output: PathLike | None, progress: Progress) -> "Stages":
        return NOT_KEPT if output is None else cls(Path(output) / STAGES, progress, _release())

    def given(self, *inputs: object) -> "Stages":
        """The stages that also depend on these values."""
        return self if self.folder is None else dataclasses.replace(self, key=fingerprint(self.key, *inputs))

    def run(
        self, name: str, make: Callable[[], Result], state: Callable[[Result], Any], restore: Callable[[Any], Result]
    ) -> Result:
        if (result := self.recall(name, restore)) is None:
            result = make()
            if result is not None:
                self.keep(name, lambda: state(result))
        return result

    def recall(self, name: str, restore: Callable[[Any], Result]) -> Result | None:
        if self.progress is None or not self._file(name).exists():
            return None

        def if_current(stored: State) -> Result | None:
            return restore(stored["result"]) if stored["key"] == self.key else None

        try:
            result = read_model(self._file(name), _KIND, _VERSION, if_current)
        except InputError:  # Damaged, so it is made again.
            return None
        changed = f"The inputs or options have changed since the unfinished run, so this is done again: {name}."
        self.progress.note(changed if result is None else f"Resumed from the unfinished run: {name}.")
        return result

    def keep(self, name: str, state: Callable[[], Any]) -> None:
        if self.folder is not None:
            write_model(self._file(name), _KIND, _VERSION, {"key": self.key, "result": state()})

    def clear(self) -> None:
        if self.folder is not None:
            for file in self.folder.glob("[0-9a-f]" * _NAME_LENGTH + ".stage"):
                file.unlink()
            with suppress(OSError):  # It was never made, or the user has files in it.
                self.folder.rmdir()

    def _file(self, name: str) -> Path:
        assert self.folder is not None
        return self.folder / f"{hashlib.sha256(name.encode()).hexdigest()[:_NAME_LENGTH]}.stage"


NOT_KEPT = Stages()


def fingerprint(*values: object) -> str:
    """A digest of plain values, arrays and dataclasses. That of plain values is stored, and must never change."""
    digests: dict[int, tuple[object, str]] = {}  # Holding each object keeps its id from being reused.

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return [value.dtype.str, value.shape, hashlib.sha256(np.ascontiguousarray(value).data).hexdigest()]
        if dataclasses.is_dataclass(value):
            if id(value) not in digests:
                digests[id(value)] = value, digest([getattr(value, field.name) for field in dataclasses.fields(value)])
            return digests[id(value)][1]
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        return sorted(value) if isinstance(value, Set) else list(value)

    def digest(value: object) -> str:
        return hashlib.sha256(json.dumps(value, default=plain).encode()).hexdigest()

    return digest(values)


@cache
def _release() -> str:
    return version("annoport")
