"""A program that turns lines into lines."""

import shlex
import subprocess
from collections.abc import Sequence
from subprocess import PIPE

from ...runtime import AnnoportError, InputError, Runtime
from ...runtime.errors import excerpt
from ...runtime.leftovers import if_stopped
from .engine import Engine, Reply


class Command(Engine):
    """No shell is involved: the text goes to the program's standard input, and nowhere else."""

    def __init__(self, command: str) -> None:
        try:
            self._arguments = shlex.split(command)
        except ValueError as error:
            raise AnnoportError(f"the engine's command cannot be read ({error}); check its quotes") from None
        if "=" in self._arguments[0]:  # It may be a key, so it is not repeated.
            raise AnnoportError(
                "the engine's command is run without a shell; export NAME=VALUE before running annoport"
            )
        self.name, self.identity = self._arguments[0], ["command", *self._arguments]
        if {"|", "&&", "<", ">", ";"}.intersection(self._arguments):
            raise InputError(self.name, "is run without a shell; put pipes and redirections in a script, and name that")

    def translate(self, requests: Sequence[str], runtime: Runtime) -> list[Reply]:
        given = "".join(request + "\n" for request in requests).encode()
        try:
            run = subprocess.Popen(self._arguments, stdin=PIPE, stdout=PIPE, stderr=PIPE)
        except OSError as error:
            raise InputError(self.name, f"cannot be run: {error.strerror}; check the program's name") from None
        with run, if_stopped(run.kill):
            try:
                replies, complaints = run.communicate(given)
            finally:
                run.kill()
        if run.returncode:
            said = complaints.decode(errors="replace").strip().rpartition("\n")[2]
            raise InputError(self.name, f"failed with status {run.returncode}" + f": {excerpt(said, 200)}" * bool(said))
        try:
            lines = replies.decode("utf-8-sig").split("\n")
        except UnicodeDecodeError:
            raise InputError(self.name, "wrote text that is not UTF-8; make it read and write UTF-8") from None
        if not lines[-1]:
            lines.pop()
        if not "".join(lines[len(requests) :]).strip():
            del lines[len(requests) :]
        return [Reply(line) for line in lines]
