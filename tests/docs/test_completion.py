"""Tab completion in real shells, after `annoport --install-completion`."""

import os
import pty
import select
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

# What is typed before Tab, and the last word afterwards.
COMPLETIONS = {
    "annoport transf": "transfer",
    "annoport mt transl": "translate",
    "annoport transfer --fro": "--from",
    "annoport mt train --gazet": "--gazetteer",
    "annoport transfer dut": "dutch.tsv",
    "annoport transfer dutch.tsv --from texts/eng": "texts/english.tsv",
    "annoport mt train a b --dev dutch.tsv dut": "dutch.tsv",
    "annoport project a --method dir": "direct",
}
_PATIENCE = 60


@pytest.fixture
def installed(shell, tmp_path):
    """The arguments for starting a process in a home folder in which completion has been installed."""
    if not shutil.which(shell) and not os.environ.get("CI"):
        pytest.skip(f"{shell} is not installed")
    (tmp_path / "texts").mkdir()
    for name in ("dutch.tsv", "texts/english.tsv"):
        (tmp_path / name).touch()
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    home = {"cwd": tmp_path, "env": {"HOME": str(tmp_path), "PATH": path, "TERM": "xterm", "LANG": "C.UTF-8"}}
    # The command finds its shell among its parents, so the shell must outlive it.
    subprocess.run([shell, "-c", "annoport --install-completion && true"], check=True, capture_output=True, **home)
    if shell == "zsh":  # As the tutorial advises. Without it, the first Tab in each shell only loads the script.
        with (tmp_path / ".zshrc").open("a") as settings:
            settings.write("source ~/.zfunc/_annoport\n")
    return home


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_tab_completes_commands_options_choices_and_file_names(shell, installed):
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [shell, "-i"], stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True, **installed
    ) as process:
        try:
            for number, typed in enumerate(COMPLETIONS):
                # Keys that come before the prompt would reach the terminal's own editor, not the shell's.
                prompt = f"ready{number}>"
                os.write(ours, f"PS1=ready'{number}>'\n".encode())
                read_until(ours, prompt)
                os.write(ours, f"{typed}\t >> typed\x01echo \n".encode())
                read_until(ours, "typed")
            os.write(ours, b"echo do''ne\n")
            read_until(ours, "done")
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    lines = (installed["cwd"] / "typed").read_text().splitlines()
    assert [line.split()[-1] for line in lines] == list(COMPLETIONS.values())


def read_until(terminal, text):
    shown = b""
    while text.encode() not in shown:
        assert select.select([terminal], [], [], _PATIENCE)[0], shown
        shown += os.read(terminal, 4096)


@pytest.mark.parametrize("shell", ["fish"])
def test_fish_offers_commands_options_choices_and_file_names(shell, installed):
    for typed, expected in COMPLETIONS.items():
        run = subprocess.run([shell, "-c", f"complete -C '{typed}'"], capture_output=True, text=True, **installed)
        assert [line.partition("\t")[0] for line in run.stdout.splitlines()] == [expected]
