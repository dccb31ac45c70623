import gzip
import lzma
import os
import stat

import pytest

from annoport.runtime import InputError, atomic_path, lines, read_lines, refuse_to_overwrite, write_text


@pytest.mark.parametrize(
    "saved",
    ["a\n\nb\n", "a\n\nb", "a\r\n\r\nb\r\n", "a\r\rb\r", "a\r\rb\n", "a\r\r\n\r\r\nb\r\r\n", "\ufeffa\n\n\ufeffb\n"],
)
def test_line_ends_and_byte_order_marks_change_nothing(tmp_path, saved):
    (path := tmp_path / "a.txt").write_bytes(saved.encode())
    assert read_lines(path) == ["a", "", "b"]


@pytest.mark.parametrize("stray", "\r\x0b\x0c\x1c\x85\u2028\u2029")
def test_a_stray_separator_does_not_shift_lines(tmp_path, stray):
    (path := tmp_path / "a.txt").write_bytes(f"a{stray}b\nc\n".encode())
    assert read_lines(path) == [f"a{stray}b", "c"]


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".XZ", lzma)])
def test_compressed_files_are_standard_repeatable_and_checked(tmp_path, suffix, module):
    first, second = tmp_path / f"a{suffix}", tmp_path / f"b{suffix}"
    for path in (first, second):
        write_text(path, ["é\n", "b\n"])
    assert first.read_bytes() == second.read_bytes()
    assert module.decompress(first.read_bytes()) == "é\nb\n".encode()
    assert read_lines(first) == ["é", "b"]
    for damaged in (first.read_bytes()[:-6], b"plain text, not compressed\n"):
        second.write_bytes(damaged)
        with pytest.raises(InputError, match="cannot be read"):
            read_lines(second)


@pytest.mark.parametrize(
    ("data", "encoding", "message"),
    [
        (b"a\nb\xe9\n", "utf-8", "line 2: byte 0xe9 is not utf-8.*--encoding"),
        ("a\n".encode("utf-16-le"), "utf-8", "--encoding utf-16"),
        (b"a", "latin-99", "no known encoding"),
    ],
)
def test_a_wrong_encoding_is_named(tmp_path, data, encoding, message):
    (path := tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_lines(path, encoding)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_named_encoding_is_read(tmp_path, encoding):
    (path := tmp_path / "a.txt").write_bytes("é\r\nb\r\n".encode(encoding))
    assert read_lines(path, encoding) == ["é", "b"]


def test_missing_and_oversized_files_are_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="no such file"):
        read_lines(tmp_path / "absent")
    with pytest.raises(InputError, match="cannot be read"):
        read_lines(tmp_path)
    monkeypatch.setattr(lines, "MAX_BYTES", 1000)
    for name in ("a.txt", "a.txt.gz"):
        write_text(tmp_path / name, ["a" * 2000])
        with pytest.raises(InputError, match="split it"):
            read_lines(tmp_path / name)


@pytest.mark.parametrize(
    ("failure", "raised"), [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "full"), InputError)]
)
def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, failure, raised):
    (path := tmp_path / "a.txt").write_text("old")
    with pytest.raises(raised), atomic_path(path) as temporary:
        temporary.write_text("half")
        raise failure
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a.txt", "old")]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and links")
def test_writing_keeps_the_mode_and_follows_a_link(tmp_path):
    write_text(path := tmp_path / "new" / "a.txt", ["old"])
    path.chmod(0o600)
    (link := tmp_path / "link.txt").symlink_to(path)
    write_text(link, ["new"])
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode), link.is_symlink()) == ("new", 0o600, True)


def test_an_unusable_output_is_refused_early(tmp_path):
    (path := tmp_path / "a.txt").write_text("a")
    refuse_to_overwrite(path, [tmp_path / "b.txt", ["a list"], "-"])
    for output, message in [(path, "also an input"), (tmp_path, "is a folder"), (path / "b", "not a writable folder")]:
        with pytest.raises(InputError, match=message):
            refuse_to_overwrite(output, [f"{tmp_path}/./a.txt"])


def test_a_file_behind_a_descriptor_is_added_to(tmp_path):
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open("a") as opened:
        write_text(f"/dev/fd/{opened.fileno()}", ["new\n"])
    assert log.read_text() == "earlier\nnew\n"
