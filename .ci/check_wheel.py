"""Check the files in `dist`. `make wheel` runs this where only the wheel is installed, with no extras."""

import ast
import importlib
import re
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

import annoport

ROOT, INSTALLED = Path(__file__).resolve().parents[1], Path(annoport.__file__).parent
BESIDE_THE_SOURCE = {".gitignore", "CHANGELOG.md", "LICENSE", "NOTICE.md", "PKG-INFO", "README.md", "pyproject.toml"}
# The modules that may import an extra's package as they load.
NEEDING_EXTRAS = re.compile(r"annoport\.(neural\.|runtime\.\w*cluster)")


def files_under(folder):
    found = (file for file in (ROOT / folder).rglob("*") if file.is_file() and "__pycache__" not in file.parts)
    return {file.relative_to(ROOT).as_posix() for file in found}


def check_contents(dist):
    [wheel], [sdist] = dist.glob("*.whl"), dist.glob("*.tar.gz")
    with zipfile.ZipFile(wheel) as archive:
        packed = {f"src/{name}" for name in archive.namelist() if ".dist-info/" not in name}
    assert not (odd := packed ^ files_under("src")), f"in only one of the wheel and the source: {odd}"
    with tarfile.open(sdist) as archive:
        packed = {name.partition("/")[2] for name in archive.getnames()}
    expected = files_under("src") | files_under("docs") | BESIDE_THE_SOURCE
    assert not (odd := packed ^ expected), f"missing from the sdist, or out of place there: {odd}"


def imported_packages(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def check_dependencies():
    for_users = (line for line in metadata.requires("annoport") if not re.search(r"extra == .(test|dev)", line))
    declared = {re.match(r"[\w-]+", line)[0].lower().replace("-", "_") for line in for_users}
    for file in INSTALLED.rglob("*.py"):
        for package in set(imported_packages(file)) - sys.stdlib_module_names:
            assert package in declared or find_spec(package), f"{file.name} imports {package}, which is not declared"
        module = ".".join(file.relative_to(INSTALLED.parent).with_suffix("").parts).removesuffix(".__init__")
        if file.stem != "__main__" and not NEEDING_EXTRAS.match(module):
            importlib.import_module(module)


def check_commands():
    text = INSTALLED / "workflows" / "demo_text"
    with tempfile.TemporaryDirectory() as elsewhere:

        def run(*words):
            command = [Path(sys.executable).with_name("annoport"), *words, "--quiet"]
            return subprocess.run(command, cwd=elsewhere, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout

        assert "nsubj" in run("demo")
        run("transfer", text / "es.txt", "--from", text / "en.txt", "-o", "spanish")
        assert "<svg" in Path(elsewhere, "spanish", "report.html").read_text("utf-8")
        assert "\tVERB\t" in run("annotate", "spanish/model.annoport", text / "new.txt")
        assert int(run("search", "spanish", "pattern { V -[nsubj]-> S }", "--count")) > 100


if __name__ == "__main__":
    assert INSTALLED.is_relative_to(sys.prefix), "annoport is not installed from the wheel"
    check_contents(Path(sys.argv[1]))
    check_dependencies()
    check_commands()
