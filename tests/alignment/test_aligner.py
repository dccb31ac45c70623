import random
from dataclasses import replace

import numpy as np
import pytest
from support import shared_text

from annoport import Aligner, AnnoportError, Corpus, InputError, Links, align
from annoport.alignment import Guidance, link_posteriors, training
from annoport.alignment.bitext import LONGEST
from annoport.corpus import ParallelText
from annoport.formats import pharaoh
from annoport.formats.model_file import read_model, write_model
from annoport.pairing import pair
from annoport.runtime import Runtime


def corpus(lines):
    return Corpus.of_words([line.split() for line in lines])


def same(first, second):
    return list(first) == list(second) and np.array_equal(first.weight, second.weight)


def test_finds_the_links_of_a_toy_language(toy, aligned, f1):
    assert f1(list(aligned.links), toy[2]) > 0.97


def test_error_on_real_text(f1):
    rows = [line.split("\t") for line in shared_text("links/xlwa-en-et.tsv").splitlines()]
    links = align([row[1] for row in rows], [row[2] for row in rows]).links
    dev = [number for number, row in enumerate(rows) if row[0] == "dev"]
    gold = pharaoh.parse([rows[number][3] for number in dev], "gold")
    assert f1([links[number] for number in dev], [set(own) for own in gold]) > 0.8


@pytest.mark.parametrize("thorough", [False, True])
def test_the_way_with_large_texts_is_sound_and_ignores_the_thread_count(toy, f1, monkeypatch, thorough):
    monkeypatch.setattr("annoport.alignment.bitext.BATCH_CELLS", 2000)
    for module in "training", "aligner":
        monkeypatch.setattr(f"annoport.alignment.{module}.SMALL", 8000)
        monkeypatch.setattr(f"annoport.alignment.{module}.LARGE", 9000)
    assert training.plan(25_000, None)[0].stride > 1
    one, three = (align(toy[0], toy[1], threads=threads, thorough=thorough).links for threads in (1, 3))
    assert same(one, three)
    assert f1(list(one), toy[2]) > 0.9


def test_a_saved_model_repeats_its_training_links_in_any_company(toy, aligned, tmp_path):
    aligned.aligner.save(tmp_path / "m")
    loaded = Aligner.load(tmp_path / "m")
    assert same(align(toy[0], toy[1], model=loaded).links, aligned.links)
    alone = loaded.align_pair(toy[0][7], toy[1][7].split())
    assert str(alone) == str(aligned[7])
    assert alone.score == pytest.approx(aligned[7].score, abs=1e-5)


def test_unseen_words_are_linked_by_spelling_and_place(toy, aligned):
    source, target = toy[0][0].split(), toy[1][0].split()
    found = aligned.aligner.align_pair(["Amsterdam", "Anna", "xyz", *source], ["Анна", "Амстердам", "qqq", *target])
    assert str(found).startswith("0-1 1-0 2-2 ")
    assert aligned.aligner.align_pair("", "word").links == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda state: state["statistics"].update(keys=state["statistics"]["keys"] << np.uint64(9)),
        lambda state: state["statistics"].update(link_offsets=state["statistics"]["link_offsets"][::-1]),
        lambda state: state["statistics"].update(counts=state["statistics"]["counts"] * np.nan),
        lambda state: state["source"]["words"].pop(),
        lambda state: state["classifier"]["layers"].pop(),
    ],
)
def test_a_model_whose_parts_do_not_fit_is_refused(aligned, tmp_path, damage):
    aligned.aligner.save(tmp_path / "m")
    damage(state := read_model(tmp_path / "m", "alignment", 1, dict))
    write_model(tmp_path / "m", "alignment", 1, state)
    with pytest.raises(InputError, match="damaged"):
        Aligner.load(tmp_path / "m")


def test_empty_sides_shift_nothing(toy, aligned):
    found = align(["", "word", *toy[0], "", "end"], ["word", "", *toy[1], "", ""], model=aligned.aligner)
    assert list(found.links) == [[], [], *aligned.links, [], []]
    assert found.scores[0] == 0


@pytest.mark.parametrize(
    ("source", "target"), [([], []), (["", "a"], ["b", ""]), (["_"], ["_"]), (["a"], ["b " * 900])]
)
def test_texts_with_next_to_nothing_in_them(source, target, tmp_path):
    found = align(source, target, save=tmp_path / "m", lexicon=tmp_path / "l", symmetrize="grow-diag")
    assert len(found) == len(source)
    assert list(align(source, target, model=tmp_path / "m", symmetrize="grow-diag").links) == list(found.links)


def test_a_very_long_pair_is_aligned_in_pieces(toy, aligned, f1):
    gold, start = set(), 0
    for links in toy[2]:
        gold |= {(start + i, start + j) for i, j in links}
        start += len(links)
    assert start > 8 * LONGEST
    found = align(
        [" ".join(toy[0])], [" ".join(toy[1])], model=aligned.aligner, known_links=Links.of_pairs([[(0, 2000)]])
    )
    assert f1(list(found.links), [gold]) > 0.93
    assert (0, 2000) in found.links[0]


def test_the_pair_score_finds_shuffled_and_half_translated_pairs(toy):
    long = [number for number, line in enumerate(toy[1]) if len(line.split()) > 8]
    shuffled, halved, targets = long[:10], long[10:20], list(toy[1])
    for number in shuffled:
        targets[number] = toy[1][number + 150]
    for number in halved:
        targets[number] = " ".join(targets[number].split()[:4])
    found = align(toy[0], targets, min_score=0.6)
    dropped = {number for number, links in enumerate(found.links) if not links}
    assert len(dropped ^ {*shuffled, *halved}) <= 3


def test_a_higher_threshold_keeps_fewer_links(toy):
    low, high = (align(toy[0][:20], toy[1][:20], threshold=threshold) for threshold in (0.02, 0.9))
    assert len(low.links.weight) > len(high.links.weight)
    assert same(low.links.above(0.9), high.links)


def test_word_lists_and_extra_text_help_a_tiny_text(toy, f1):
    source, target, gold = (part[:8] for part in toy)
    words = [(a.split()[i], b.split()[j]) for a, b, links in zip(*toy, strict=True) for i, j in links]
    alone = f1(list(align(source, target).links), gold)
    for help in {"word_lists": [words]}, {"extra": [(toy[0][8:], toy[1][8:])]}:
        assert f1(list(align(source, target, **help).links), gold) > max(alone + 0.05, 0.9)
    with pytest.raises(InputError, match="source word first"):
        align(target, source, word_lists=[words])


def test_known_links_are_kept_and_must_fit(toy):
    known = [[(0, 3)], *[[]] * 29]
    assert (0, 3, 1) in align(toy[0][:30], toy[1][:30], known_links=Links.of_pairs(known))[0].links
    with pytest.raises(AnnoportError, match="line 2: the link 0-99 is outside"):
        align(toy[0][:30], toy[1][:30], known_links=Links.of_pairs([[], [(0, 99)], *known[2:]]))


@pytest.mark.parametrize(("kind", "weight"), [(np.int64, 1.0), (np.uint8, 1), (np.int32, np.float32(5))])
def test_known_links_may_come_in_arrays_of_any_type(toy, kind, weight):
    sides, usual = [side[:20] for side in toy[:2]], Links.of_pairs([[(0, 2)], *[[]] * 18, [(1, 0)]])
    own = Links(usual.offsets, usual.source.astype(kind), usual.target.astype(kind), np.full(2, weight))
    assert list(align(*sides, known_links=own)) == list(align(*sides, known_links=usual))


def test_a_slice_gives_a_list_of_pairs(aligned):
    assert aligned[-3::2] == [aligned[297], aligned[299]]


def test_a_model_of_tagged_text_also_aligns_text_without_tags(toy, f1, tmp_path):
    source, target = corpus(toy[0]), corpus(toy[1])
    tags = source.form.map(lambda word: ("NOUN", "VERB", "ADJ", "_")[len(word) % 4])
    trained = align(replace(source, upos=tags), target, save=tmp_path / "m")
    assert trained.aligner.source.tags is not None
    assert f1(list(align(source, target, model=tmp_path / "m").links), toy[2]) > 0.97


def test_a_close_relative_of_the_target_helps_though_it_lacks_segments(toy, f1):
    rng = random.Random(0)
    source, target, gold = corpus(toy[0][:40]), corpus(toy[1][:40]), toy[2][:40]
    # Each of its words is spelled half like the source's and half like the target's.
    bridge = [
        " ".join(a.split()[i] + b.split()[j] for i, j in sorted(links, key=lambda _: rng.random()))
        for a, b, links in zip(*(part[3:40] for part in toy), strict=True)
    ]
    texts = [pair(source, target), ParallelText(corpus(bridge[::-1]), target, np.arange(37)[::-1], np.arange(3, 40))]
    (alone,) = link_posteriors(texts[:1], Runtime())
    helped, other = link_posteriors(texts, Runtime(), [Guidance(), Guidance()])
    assert (len(helped), len(other)) == (40, 37)
    assert f1(list(helped.above(0.45)), gold) > f1(list(alone.above(0.45)), gold)
