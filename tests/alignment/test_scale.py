"""Texts of many blocks, pruned tables and clusters, all at the size of a toy."""

import os
import pickle
import random
import tracemalloc

import numpy as np
import pytest
from cluster_support import Killer, client  # noqa: F401
from support import run_annoport

from annoport import Aligner, AnnoportError, Links, align
from annoport.alignment.duplicates import distinct_numbers
from annoport.alignment.tape import Tape
from annoport.alignment.training import plan
from annoport.formats import pharaoh


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr("annoport.workflows.parallel_reading.BLOCK_SIZE", 9000)
    monkeypatch.setattr("annoport.alignment.tape._TAPE_MEMORY", 500)
    monkeypatch.setattr("annoport.alignment.duplicates._AT_ONCE", 50)
    monkeypatch.setattr("annoport.alignment.guidance._SMALL_PART", 500)


def alike(first, second):
    """The same but for the order in which sums were rounded."""
    return list(first) == list(second) and first.weight == pytest.approx(second.weight, abs=0.01)


def test_a_tape_reads_as_an_array_does_in_memory_and_on_disk(small_blocks):
    rng, tape, plain = np.random.default_rng(0), Tape(np.int64), []
    for size in [0, *rng.integers(0, 30, 20)]:
        tape.append(values := rng.integers(0, 2**62, size))
        plain += values.tolist()
        bounds = np.sort(rng.integers(0, len(plain) + 1, 9))
        order = np.append(np.arange(8), rng.permutation(8))
        starts, lengths = bounds[order], np.diff(bounds)[order]
        expected = [value for start, n in zip(starts, lengths, strict=True) for value in plain[start : start + n]]
        assert tape.read(starts, lengths).tolist() == expected


def test_pieces_are_numbered_as_a_dict_would_number_them(small_blocks):
    rng, numbers = np.random.default_rng(0), {}
    pool = np.append(rng.integers(0, 2**64, 300, np.uint64), np.array([0, 2**64 - 1] * 9, np.uint64))
    blocks = [rng.choice(pool, size) for size in (0, 200, 1, 0, 300, 150)]
    for block, (found, firsts) in zip(blocks, distinct_numbers(blocks), strict=True):
        before = len(numbers)
        expected = [numbers.setdefault(value, len(numbers)) for value in block.tolist()]
        assert found.tolist() == expected
        assert firsts.tolist() == [expected.index(number) for number in range(before, len(numbers))]


@pytest.mark.parametrize("sampled", [False, True])
def test_many_blocks_give_what_one_gives(toy, request, monkeypatch, tmp_path, sampled):
    if sampled:
        monkeypatch.setattr("annoport.alignment.training.SMALL", 3000)
    source, target = ([*side[:200], "", *side[150:250], *side[:9]] for side in toy[:2])
    options = {
        "known_links": Links.of_pairs([[(0, 3)] * (number == 280) for number in range(len(source))]),
        "extra": [(toy[0][200:], toy[1][200:])],
        "word_lists": [[(toy[0][0].split()[0], toy[1][0].split()[0])]],
    }
    whole = align(source, target, **options, tokens=tmp_path / "whole")
    request.getfixturevalue("small_blocks")
    cut, again = (align(source, target, **options, tokens=tmp_path / "cut", threads=threads) for threads in (1, 3))
    assert len(cut.aligner.memory.fingerprints) < 70
    assert alike(cut.links, whole.links) and np.array_equal(cut.links.weight, again.links.weight)
    assert (0, 3, 1) in cut[280].links and str(cut[-1]) == str(cut[8])
    assert (tmp_path / "cut").read_text() == (tmp_path / "whole").read_text()
    assert [entry[:5] for entry in cut.lexicon()] == [entry[:5] for entry in whole.lexicon()]
    assert [pair[:2] + pair[3:6] for pair in cut.scored_pairs()] == [
        pair[:2] + pair[3:6] for pair in whole.scored_pairs()
    ]
    assert list(pickle.loads(pickle.dumps(cut))) == list(cut)


def test_a_saved_model_streams_too(toy, aligned, files, small_blocks):
    aligned.aligner.save(files / "m")
    chunks = []
    align(files / "a.txt", files / "b.txt", chunks.extend, model=Aligner.load(files / "m"))
    assert len(chunks) > 4 and "".join(chunks) == "".join(pharaoh.render(aligned.links))


def test_memory_does_not_grow_with_the_text(toy, aligned, tmp_path, small_blocks, monkeypatch):
    monkeypatch.setattr("annoport.workflows.parallel_reading.BLOCK_SIZE", 60_000)
    monkeypatch.setattr("annoport.alignment.training.SMALL", 50_000)
    monkeypatch.setattr("annoport.alignment.duplicates._AT_ONCE", 500)
    monkeypatch.setattr("annoport.alignment.aligner.LARGE", 0)
    rng, held = random.Random(0), []

    def watch(chunks):
        held.append(max(tracemalloc.get_traced_memory()[0] for _ in chunks))

    for size in 2000, 6000:
        chosen = [rng.sample(range(300), 2) for _ in range(size)]
        lines = (" ||| ".join(side[a] + " " + side[b] for side in toy[:2]) + "\n" for a, b in chosen)
        (tmp_path / "pairs").write_text("".join(lines))
        tracemalloc.start()
        align(tmp_path / "pairs", output=watch, threads=1)
        tracemalloc.stop()
    assert held[1] - held[0] < 4000 * 60  # The words of a pair alone take 130 bytes, and its links 200.


@pytest.mark.parametrize(("extra", "message"), [("\n \n", None), ("\nmore\n", "has 300 segments but .* has 302")])
def test_counts_are_compared_before_any_output(files, aligned, small_blocks, extra, message):
    (files / "b.txt").write_text((files / "b.txt").read_text() + extra)
    chunks = []
    if message is None:
        assert len(align(files / "a.txt", files / "b.txt", model=aligned.aligner)) == 300
    else:
        with pytest.raises(AnnoportError, match=message):
            align(files / "a.txt", files / "b.txt", chunks.extend, model=aligned.aligner)
        assert not chunks


def test_standard_input_and_tables_give_the_links_of_files(toy, aligned, tmp_path):
    lines = "".join(f"{a} ||| {b}\n" for a, b in zip(*toy[:2], strict=True))
    assert run_annoport("align", "-", stdin=lines).stdout == "".join(pharaoh.render(aligned.links))
    (tmp_path / "t.csv").write_text("nl,en\n" + lines.replace(" ||| ", ","))
    assert list(align(tmp_path / "t.csv", columns="nl,en").links) == list(aligned.links)
    with pytest.raises(AnnoportError, match="cannot be both"):
        align("-", "-")


def test_a_skipped_line_shifts_nothing(toy, aligned, tmp_path):
    lines = [f"{a} ||| {b}\n" for a, b in zip(*toy[:2], strict=True)]
    (tmp_path / "t").write_text("".join([lines[0], "no bars\n", *lines[1:]]))
    found = list(align(tmp_path / "t", lenient=True).links)
    assert found.pop(1) == [] and found == list(aligned.links)


def test_a_book_on_one_line_is_refused_by_its_number(toy, small_blocks):
    with pytest.raises(AnnoportError, match="the target: segment 301 has 100,001 words"):
        align([*toy[0], "a"], [*toy[1], "b " * 100_001])


def test_a_huge_text_is_sampled_in_even_steps():
    for cells in 10**8 + 1, 343 * 10**6, 7 * 10**8, 10**11:
        assert [one.stride for one in plan(cells, None)][-3:] == [49, 7, 1]


def test_a_folder_with_no_room_is_named_and_a_small_text_needs_none(toy, aligned, request, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", os.devnull)
    assert len(align(toy[0], toy[1])) == 300
    request.getfixturevalue("small_blocks")
    with pytest.raises(AnnoportError, match="TMPDIR"):
        align(toy[0], toy[1])


def test_a_pruned_table_keeps_its_bound_and_the_links(toy, aligned, f1, small_blocks, monkeypatch):
    monkeypatch.setattr("annoport.alignment.tally.ENTRIES", 400)
    monkeypatch.setattr("annoport.alignment.tally.ENTRIES_PER_UNIT", 0)
    pruned = align(toy[0], toy[1])
    assert len(pruned.aligner.statistics.keys) <= 400 < len(aligned.aligner.statistics.keys)
    assert f1(list(pruned.links), toy[2]) > 0.9


def test_huge_counts_are_carried_without_loss(toy, aligned, small_blocks, monkeypatch):
    monkeypatch.setattr("annoport.alignment.tally._HUGE", 8)
    assert alike(align(toy[0], toy[1]).links, aligned.links)


@pytest.mark.parametrize("stage", ["Training", "Aligning"])
def test_workers_give_the_bytes_of_threads_though_one_is_killed(toy, client, monkeypatch, tmp_path, stage):  # noqa: F811
    monkeypatch.setattr("annoport.workflows.parallel_reading.BLOCK_SIZE", 12_000)
    monkeypatch.setattr("annoport.alignment.training.SMALL", 20_000)
    killer = Killer(client, stage)
    for name, way in ("threads", {}), ("workers", {"cluster": client, "progress": killer}):
        align(toy[0], toy[1], scores=tmp_path / name, save=tmp_path / f"{name}.model", **way)
    assert not killer.victims
    for suffix in "", ".model":
        assert (tmp_path / f"threads{suffix}").read_bytes() == (tmp_path / f"workers{suffix}").read_bytes()
